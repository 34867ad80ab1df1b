passes_sources = files(
  'bypass.c',
  'cleanup.c',
  'copy_prop.c',
  'cse.c',
  'dce.c',
  'fold.c',
  'from_ssa.c',
  'pass.c',
  'remove_phis.c',
  'sweep.c',
  'to_ssa.c',
)
