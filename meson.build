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

# An engine gets coverage from the code under test alone. That of the allocator, the checkers and
# the mutator would cost time, and reward cases for nothing.
engine = get_option('engine')
with_coverage = []
without_coverage = []
if engine != 'none'
  assert(get_option('b_sanitize') != 'none', 'An engine needs -Db_sanitize, or it sees no fault')
  add_project_arguments('-fno-sanitize-recover=all', language: 'c')
endif
if engine == 'libfuzzer'
  # Only libFuzzer's own byte mutation could use traced comparisons, and they are slow.
  with_coverage = ['-fsanitize=fuzzer-no-link',
                   '-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls']
elif engine == 'afl'
  assert(cc.get_define('__AFL_COMPILER') != '', '-Dengine=afl needs CC=afl-clang-fast')
  without_coverage = ['--afl-noopt']
endif

subdir('ir')
subdir('passes')
subdir('backend')
subdir('fuzz')

under_test = static_library(
  'under-test',
  ir_sources, passes_sources, backend_sources, fuzz_sources,
  c_args: with_coverage,
  dependencies: xxhash,
)
libgnarl = static_library(
  'gnarl',
  memory_sources, ir_checker_sources, backend_checker_sources, fuzz_checker_sources,
  generator_sources,
  c_args: without_coverage,
  link_whole: under_test,
  dependencies: [libm, xxhash],
)
gnarl_dep = declare_dependency(
  link_with: libgnarl,
  include_directories: root,
  dependencies: [libm, xxhash],
)

subdir('fuzz/engines')
subdir('cli')

# Defined here, so that they are at the top of the build folder.
version = '-DGNARL_VERSION="@0@"'.format(meson.project_version())
programs = engine_programs
if engine == 'none'
  gnarl = executable('gnarl', cli_sources, c_args: version,
                     dependencies: [gnarl_dep, dependency('jansson')])
  programs += gnarl
  # Where cli/system/layout.h says.
  run_command('ln', '-sfnr', meson.current_source_dir() / 'corpus',
              meson.current_build_dir() / 'seeds', check: true)
elif engine == 'libfuzzer'
  sanitizer = '-DGNARL_SANITIZER="@0@"'.format(get_option('b_sanitize').replace(',', '-'))
  programs += executable('gnarl-worker', worker_sources, c_args: [version, sanitizer],
                         dependencies: gnarl_dep)
endif
alias_target('programs', programs)

if engine != 'afl'
  subdir('tests')
endif
if engine == 'none'
  subdir('bench')
endif
