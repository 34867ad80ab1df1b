cmocka = dependency('cmocka')

test_support = static_library(
  'test-support',
  'support/assemble.c',
  'support/cases.c',
  'support/compiled.c',
  'support/enumerate.c',
  'support/passes.c',
  'support/support.c',
  'support/tools.c',
  c_args: '-DGN_SOURCE_DIR="@0@"'.format(meson.project_source_root()),
  dependencies: [gnarl_dep, cmocka],
)

vulkan_runner = declare_dependency(
  link_with: static_library('vulkan-runner', 'support/vulkan.c', include_directories: root,
                            dependencies: dependency('vulkan')),
)

unit_tests = [
  'backend/allocation',
  'backend/check',
  'backend/compile',
  'backend/disassemble',
  'backend/features',
  'backend/floating',
  'backend/operations',
  'backend/pressure',
  'backend/programs',
  'backend/random_code',
  'backend/simulate',
  'backend/vectors',
  'fuzz/edge_proof',
  'fuzz/execution',
  'fuzz/exported_programs',
  'fuzz/fit',
  'fuzz/load',
  'fuzz/oracles',
  'fuzz/portable',
  'fuzz/reducer',
  'fuzz/replay',
  'fuzz/run',
  'fuzz/case_bytes',
  'fuzz/formats',
  'fuzz/generator',
  'fuzz/mutate',
  'ir/binary',
  'ir/clone',
  'ir/dominance',
  'ir/evaluate',
  'ir/export',
  'ir/import',
  'ir/interpret',
  'ir/memory',
  'ir/text',
  'ir/validate',
  'passes/calls_and_phis',
  'passes/flow',
  'passes/flow_generated',
  'passes/generated',
  'passes/lanes',
  'passes/rewrites',
  'passes/simplify',
  'passes/variables',
  'passes/ssa',
  'passes/structure',
  'passes/structurize',
  'passes/sweep',
]

# Too slow to repeat under the sanitizers.
if engine == 'none'
  unit_tests += 'passes/enumeration'
endif

foreach name : unit_tests
  program = executable(
    name.underscorify(),
    name + '.c',
    link_with: test_support,
    link_whole: [sanitized_readers, sanitized_judges],
    link_args: name == 'fuzz/oracles' ? '-Wl,--wrap=gn_run_pass' : [],
    dependencies: [gnarl_dep, cmocka],
  )
  test(name, program, protocol: 'tap', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}, timeout: 120)
endforeach

example = executable('example_structurize', '../examples/structurize.c', dependencies: gnarl_dep)
test('examples/structurize', example)

if engine != 'none'
  subdir_done()
endif

shaders = executable('fuzz_shaders', 'fuzz/shaders.c', link_with: test_support,
                     dependencies: [gnarl_dep, cmocka, vulkan_runner])
test('fuzz/shaders', shaders, protocol: 'tap', env: {'CMOCKA_MESSAGE_OUTPUT': 'TAP'}, timeout: 600)

# From replay on they need the sanitized programs of `./run build`, and are skipped without them.
python = find_program('python3')
foreach name : ['structurized_c', 'packages', 'inputs', 'commands', 'replay', 'fuzz', 'engines',
                'stored', 'check', 'shown_commands', 'install', 'tutorial', 'services']
  test('cli/' + name, python, args: ['-B', files('cli' / name + '.py')], depends: programs,
       env: {'GNARL': gnarl.full_path()}, priority: 1, timeout: 900)
endforeach

# These plant faults in copies of the builds that `./run` makes.
planted = executable('planted', 'fuzz/planted.c', link_with: test_support,
                     dependencies: [gnarl_dep, cmocka])
if meson.project_build_root() == meson.project_source_root() / 'build'
  foreach name : ['cli/faults', 'cli/measuring', 'cli/mutating', 'cli/triage', 'fuzz/planted']
    test(name, python, args: ['-B', files(name + '.py')], depends: [programs, planted],
         env: {'GNARL': gnarl.full_path(),
               'PYTHONPATH': meson.project_source_root() / 'bench/faults'},
         priority: 1, timeout: 900)
  endforeach
endif
