project(
  'gnarl', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DXXH_INLINE_ALL', language: 'c')

root = include_directories('.')
libm = cc.find_library('m')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

subdir('ir')
subdir('backend')

libgnarl = static_library('gnarl', memory_sources, ir_sources, ir_checker_sources, backend_sources, dependencies: [libm, xxhash])
gnarl_dep = declare_dependency(
  link_with: libgnarl,
  include_directories: root,
  dependencies: [libm, xxhash],
)

subdir('tests')
