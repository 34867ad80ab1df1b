fuzz_sources = files(
  'case_bytes.c',
  'case_text.c',
  'draft.c',
  'load.c',
  'path_inputs.c',
  'targets/allocator.c',
)

# What only judges the compiler. Its coverage would tell an engine nothing, so it is built without.
fuzz_checker_sources = files(
  'case.c',
  'default_inputs.c',
  'finding.c',
  'round_trip.c',
  'run.c',
  'schedule.c',
  'shape.c',
  'targets/formats.c',
  'targets/midgard.c',
  'targets/pipeline.c',
  'targets/structurize.c',
  'targets/sweep.c',
  'targets/target.c',
  'oracles/balance.c',
  'oracles/census.c',
  'oracles/dominance.c',
  'oracles/edge_proof.c',
  'oracles/execution.c',
  'oracles/inventory.c',
  'oracles/pointer_audit.c',
  'oracles/proof/routing.c',
  'oracles/proof/travellers.c',
  'oracles/scratch.c',
  'oracles/simulation.c',
  'oracles/stores.c',
)

generator_sources = files(
  'generate.c',
  'generator/code.c',
  'generator/edit_blocks.c',
  'generator/edit_code.c',
  'generator/edit_edges.c',
  'generator/edit_settings.c',
  'generator/editor.c',
  'generator/edits.c',
  'generator/promote.c',
  'generator/prune.c',
  'generator/shapes.c',
  'generator/steer.c',
  'generator/structured.c',
  'mutate.c',
)

# The names in GN_TARGETS.
case_targets = ['structurize', 'sweep', 'midgard', 'pipeline']
byte_targets = ['formats', 'allocator']
