memory_sources = files(
  'memory/error.c',
  'memory/heap.c',
  'memory/map.c',
  'memory/tree.c',
  'memory/vector.c',
)

interpreter_sources = files(
  'interpreter/alu.c',
  'interpreter/control.c',
  'interpreter/cycles.c',
  'interpreter/storage.c',
)

validator_sources = files(
  'validator/declarations.c',
  'validator/structure.c',
  'validator/types.c',
)

binary_sources = files(
  'formats/binary.c',
  'formats/bytes.c',
  'formats/sketch/dominance.c',
  'formats/sketch/of_shader.c',
  'formats/sketch/settle.c',
  'formats/sketch/settle_fields.c',
  'formats/sketch/sketch.c',
  'formats/sketch/to_shader.c',
)

ir_sources = files(
  'analysis/dominance.c',
  'analysis/liveness.c',
  'analysis/loops.c',
  'builder.c',
  'clone.c',
  'clone_region.c',
  'evaluate.c',
  'expand.c',
  'formats/cfg.c',
  'formats/export/c.c',
  'formats/export/dot.c',
  'formats/export/export.c',
  'formats/export/harness.c',
  'formats/export/identifier.c',
  'formats/export/llvm.c',
  'formats/export/scalars.c',
  'formats/export/spirv/accesses.c',
  'formats/export/spirv/floats.c',
  'formats/export/spirv/flow.c',
  'formats/export/spirv/functions.c',
  'formats/export/spirv/module.c',
  'formats/export/spirv/operations.c',
  'formats/export/spirv/variables.c',
  'formats/export/spirv/words.c',
  'formats/export/terms.c',
  'formats/lexer.c',
  'formats/spirv/reader/arithmetic.c',
  'formats/spirv/reader/build.c',
  'formats/spirv/reader/extended.c',
  'formats/spirv/reader/floats.c',
  'formats/spirv/reader/flow.c',
  'formats/spirv/reader/import.c',
  'formats/spirv/reader/integers.c',
  'formats/spirv/reader/interface.c',
  'formats/spirv/reader/matrices.c',
  'formats/spirv/reader/memory.c',
  'formats/spirv/reader/module.c',
  'formats/spirv/reader/types.c',
  'formats/spirv/reader/values.c',
  'formats/spirv/reader/variables.c',
  'formats/standard_body.c',
  'formats/text/parse.c',
  'formats/text/parse_declarations.c',
  'formats/text/print.c',
  'formats/text/print_declarations.c',
  'formats/text/symbols.c',
  'graph.c',
  'instr.c',
  'ops.c',
  'outline.c',
  'prune_outline.c',
  'rewire.c',
  'shader.c',
  'type.c',
  'variable.c',
)

# The names by which the importer refuses what it cannot read.
spirv_folder = dependency('SPIRV-Headers').get_variable('includedir') / 'spirv/unified1'
configure_file(
  output: 'spirv_names.inc',
  capture: true,
  command: ['sed', '-nEf', files('formats/spirv/reader/names.sed'), spirv_folder / 'spirv.h',
            spirv_folder / 'GLSL.std.450.h', spirv_folder / 'OpenCL.std.h'],
)
