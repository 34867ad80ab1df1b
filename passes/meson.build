passes_sources = files(
  'pass.c',
)
