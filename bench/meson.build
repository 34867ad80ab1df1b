workload = static_library('workload', 'workload.c', dependencies: gnarl_dep,
                          build_by_default: false)
bench_programs = []
foreach name : ['costs', 'enumerate', 'memory', 'prove', 'shapes']
  bench_programs += executable(name, name + '.c', link_with: [workload, test_support],
                               dependencies: [gnarl_dep, dependency('threads')],
                               build_by_default: false)
endforeach
alias_target('bench-programs', bench_programs)
