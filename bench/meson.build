workload = static_library('workload', 'workload.c', dependencies: gnarl_dep,
                          build_by_default: false)
bench_programs = []
foreach name : ['costs', 'enumerate', 'library', 'measure', 'memory', 'prove', 'shapes']
  bench_programs += executable(name, name + '.c', link_with: [workload, test_support],
                               dependencies: [gnarl_dep, dependency('threads')],
                               build_by_default: false)
endforeach

agree = executable('agree', 'agree.c', link_with: workload, dependencies: [gnarl_dep, vulkan_runner],
                   build_by_default: false)
bench_programs += agree
foreach tool : ['gcc', 'clang', 'lli', 'spirv-val', 'spirv-opt', 'lavapipe']
  test('agreement/' + tool, agree, args: [tool, '1', '16'], workdir: meson.current_build_dir(),
       timeout: 120)
endforeach

alias_target('bench-programs', bench_programs)
