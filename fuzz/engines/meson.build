# protocol.h says how these are run.
engine_programs = []

if engine == 'none'
  engine_programs += shared_module('afl-mutator', 'afl_mutator.c', name_prefix: '',
                                   dependencies: gnarl_dep)
  subdir_done()
endif

harness = static_library('harness', 'harness.c', c_args: without_coverage, dependencies: gnarl_dep)

foreach target : fuzz_targets + ['formats']
  takes_cases = target != 'formats'
  engine_programs += executable(
    'fuzz-' + target,
    'target.c',
    engine + '.c',
    takes_cases and engine == 'libfuzzer' ? ['libfuzzer_mutator.c'] : [],
    c_args: '-DGN_HARNESS_TARGET=' + (takes_cases ? '&gn_target_' + target : 'NULL'),
    link_whole: harness,
    # afl-clang-fast takes this to mean its own driver.
    link_args: '-fsanitize=fuzzer',
    dependencies: gnarl_dep,
  )
endforeach
