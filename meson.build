project(
  'gnarl', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'libdir=lib',
                    'pkgconfig.relocatable=true'],
)

cc = meson.get_compiler('c')
add_project_arguments('-D_GNU_SOURCE', '-DXXH_INLINE_ALL', language: 'c')

root = include_directories('.')
libm = cc.find_library('m')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

home = get_option('libexecdir') / 'gnarl'
engine = get_option('engine')
engine_library = get_option('engine_library').split()
with_coverage = []
without_coverage = []
unsanitized = []
left_to_asan = []
if engine_library != []
  add_languages('cpp', native: false)
elif engine != 'none'
  assert(get_option('b_sanitize') != 'none', 'An engine needs -Db_sanitize, or it sees no fault')
  add_project_arguments('-fno-sanitize-recover=all', language: 'c')
  # These would put a branch at every pointer, and double the edges that an engine tracks.
  left_to_asan = ['-fno-sanitize=null,alignment,object-size,pointer-overflow']
endif
if engine != 'none'
  # MemorySanitizer must see every write.
  unsanitized = ['-fno-sanitize=address,undefined']
endif
if engine == 'libfuzzer'
  # Only libFuzzer's own byte mutation could use traced comparisons, and they are slow.
  with_coverage = ['-fsanitize=fuzzer-no-link',
                   '-fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls']
  without_coverage = engine_library != [] ? ['-fno-sanitize=fuzzer-no-link'] : []
elif engine == 'afl'
  assert(cc.get_define('__AFL_COMPILER') != '', '-Dengine=afl needs CC=afl-clang-fast')
  without_coverage = ['--afl-noopt']
endif

subdir('ir')
subdir('passes')
subdir('backend')
subdir('fuzz')

# An engine's build instruments each source for the part that it plays. The compiler has coverage
# and the sanitizers.
under_test = static_library(
  'under-test',
  ir_sources, passes_sources, backend_sources, fuzz_sources,
  c_args: with_coverage + left_to_asan,
  dependencies: xxhash,
)
# The allocator poisons the pools, and the validator is the first to follow each pointer.
guards = static_library(
  'guards',
  memory_sources, validator_sources,
  c_args: without_coverage + (engine == 'none' ? [] : ['-fno-sanitize=undefined']),
  dependencies: xxhash,
)
# What makes cases and judges them runs at full speed: instrumented, it would take most of the time.
readers = [binary_sources, case_bytes_sources, backend_checker_sources]
judges = [interpreter_sources, fuzz_checker_sources, generator_sources]
libgnarl = static_library(
  'gnarl',
  readers, judges,
  c_args: without_coverage + unsanitized,
  link_whole: [under_test, guards],
  dependencies: [libm, xxhash],
)
# These take the place of the library's copies: the readers wherever raw bytes are the input, and
# both in the tests.
sanitized_readers = []
sanitized_judges = []
if engine != 'none'
  sanitized_readers = static_library('sanitized-readers', readers, c_args: with_coverage,
                                     dependencies: xxhash)
  sanitized_judges = static_library('sanitized-judges', judges, dependencies: xxhash,
                                    build_by_default: false)
endif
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
  gnarl = executable('gnarl', cli_sources, c_args: version, install: true, install_dir: home,
                     dependencies: [gnarl_dep, dependency('jansson')])
  programs += gnarl
  # Where cli/system/layout.h says.
  run_command('ln', '-sfnr', meson.current_source_dir() / 'corpus',
              meson.current_build_dir() / 'seeds', check: true)
elif engine == 'libfuzzer'
  worker = executable('gnarl-worker', worker_sources,
                      link_whole: sanitized_readers, dependencies: gnarl_dep)
  programs += worker
endif
alias_target('programs', programs)
alias_target('engine-programs', engine_programs)

subdir('packaging')
if get_option('tests') and engine != 'afl'
  subdir('tests')
endif
if get_option('tests') and engine == 'none'
  subdir('bench')
endif
