fuzz_sources = files(
  'finding.c',
)

# What only judges the compiler. Its coverage would tell an engine nothing, so it is built without.
fuzz_checker_sources = files(
)

# The names in GN_TARGETS.
fuzz_targets = ['structurize', 'sweep', 'midgard', 'pipeline']
