memory_sources = files(
  'memory/error.c',
  'memory/heap.c',
  'memory/map.c',
  'memory/tree.c',
  'memory/vector.c',
)

ir_checker_sources = files('interpret.c', 'validate.c')

ir_sources = files(
  'analysis/dominance.c',
  'builder.c',
  'clone.c',
  'formats/binary.c',
  'formats/bytes.c',
  'formats/cfg.c',
  'formats/export.c',
  'formats/export_c.c',
  'formats/export_dot.c',
  'formats/export_llvm.c',
  'formats/identifier.c',
  'formats/lexer.c',
  'formats/listing.c',
  'formats/parse.c',
  'formats/print.c',
  'formats/settle.c',
  'formats/sketch.c',
  'formats/standard_body.c',
  'formats/symbols.c',
  'graph.c',
  'ir.c',
  'ops.c',
  'outline.c',
)
