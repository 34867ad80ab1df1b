bench_programs = []
foreach name : ['enumerate', 'prove', 'shapes']
  bench_programs += executable(name, name + '.c', link_with: test_support,
                               dependencies: [gnarl_dep, dependency('threads')])
endforeach
alias_target('bench-programs', bench_programs)
