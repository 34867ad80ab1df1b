project('own-pass')

custom_target(
  input: 'pass.c',
  output: 'gnarl',
  depfile: 'gnarl.d',
  command: [find_program('gnarl-cc'), '-o', '@OUTDIR@', '@INPUT@'],
  build_by_default: true,
)
