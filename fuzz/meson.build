fuzz_sources = files(
  'finding.c',
)

# What only judges the compiler. Its coverage would tell an engine nothing, so it is built without.
fuzz_checker_sources = files(
  'oracles/edge_proof.c',
  'oracles/proof/routing.c',
  'oracles/proof/travellers.c',
)

# The names in GN_TARGETS.
fuzz_targets = ['structurize', 'sweep', 'midgard', 'pipeline']
