# protocol.h says how these are run.
engine_programs = []

if engine == 'none'
  engine_programs += shared_module('afl-mutator', 'afl_mutator.c', name_prefix: '',
                                   dependencies: gnarl_dep)
  subdir_done()
endif

harness = static_library('harness', 'harness.c', 'sightings.c', 'unchecked.c',
                         c_args: without_coverage, dependencies: gnarl_dep)

foreach target : case_targets + byte_targets
  takes_cases = target in case_targets
  engine_programs += executable(
    'fuzz-' + target,
    'target.c',
    engine + '.c',
    takes_cases and engine == 'libfuzzer' ? ['libfuzzer_mutator.c'] : [],
    c_args: '-DGN_HARNESS_TARGET=&gn_target_' + target,
    link_whole: [harness, takes_cases ? [] : sanitized_readers],
    # afl-clang-fast takes this to mean its own driver.
    link_args: '-fsanitize=fuzzer',
    dependencies: gnarl_dep,
  )
endforeach

# Without the mutator, for `./run faults --mode bytes`.
if engine == 'libfuzzer'
  executable('bytes-pipeline', 'target.c', 'libfuzzer.c',
             c_args: '-DGN_HARNESS_TARGET=&gn_target_pipeline', link_whole: harness,
             link_args: '-fsanitize=fuzzer', dependencies: gnarl_dep, build_by_default: false)
endif
