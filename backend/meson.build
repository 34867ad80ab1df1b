backend_sources = files(
  'isa.c',
)
