# protocol.h says how these are run.
engine_programs = []

if engine == 'none'
  afl_mutator = shared_module('afl-mutator', 'afl_mutator.c', name_prefix: '',
                              dependencies: gnarl_dep,
                              install: true, install_dir: home / 'fuzz/engines')
  engine_programs += afl_mutator
  subdir_done()
endif

harness = static_library('harness', 'harness.c', 'sightings.c', 'unchecked.c', 'watchdog.c',
                         c_args: without_coverage, dependencies: gnarl_dep)

adapter_sources = files(engine + '.c')
case_adapter_sources = [adapter_sources, engine == 'libfuzzer' ? files('libfuzzer_mutator.c') : []]

foreach target : case_targets + byte_targets
  takes_cases = target in case_targets
  engine_programs += executable(
    'fuzz-' + target,
    'target.c',
    takes_cases ? case_adapter_sources : adapter_sources,
    c_args: '-DGN_HARNESS_TARGET=&gn_target_' + target,
    link_whole: [harness, takes_cases ? [] : sanitized_readers],
    # afl-clang-fast takes this to mean its own driver.
    link_args: engine_library != [] ? engine_library : '-fsanitize=fuzzer',
    link_language: engine_library != [] ? 'cpp' : 'c',
    dependencies: gnarl_dep,
  )
endforeach

# Without the mutator, for `./run faults --mode bytes`.
if engine == 'libfuzzer'
  executable('bytes-pipeline', 'target.c', 'libfuzzer.c',
             c_args: '-DGN_HARNESS_TARGET=&gn_target_pipeline', link_whole: harness,
             link_args: '-fsanitize=fuzzer', dependencies: gnarl_dep, build_by_default: false)
endif
