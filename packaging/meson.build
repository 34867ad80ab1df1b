# What is installed. cli/system/layout.h says what lies in `home`.

# Each build gives gnarl-cc its programs in parts, for a user's pass to be linked in.
parts_folder = home / (engine == 'none' ? '' : engine) / 'parts'
own_target = static_library('own-target', '../fuzz/targets/own_pass.c', c_args: without_coverage,
                            include_directories: root)
parts = {}
if engine == 'none'
  parts += {'command': [files('../cli/own_pass.c'), gnarl.extract_all_objects(recursive: false)],
            'mutator': [[], afl_mutator.extract_all_objects(recursive: false)]}
else
  parts += {'harness': [case_adapter_sources, harness.extract_all_objects(recursive: false)]}
endif
if engine == 'libfuzzer'
  parts += {'worker': [[], worker.extract_all_objects(recursive: false)]}
endif

installed = programs
foreach name, part : parts
  installed += static_library(name, part[0], objects: part[1], link_whole: own_target,
                              include_directories: root, install: true, install_dir: parts_folder)
endforeach
whole_library = static_library('gnarl', link_whole: libgnarl, install: true,
                               install_dir: engine == 'none' ? get_option('libdir') : parts_folder)
installed += whole_library

sanitizers = ['-fsanitize=' + get_option('b_sanitize'), '-fno-sanitize-recover=all',
              '-fno-omit-frame-pointer']
configure_file(
  output: 'compiler',
  command: ['printf', '%s\\n',
            engine == 'none' ? 'cc' : [cc.cmd_array(), sanitizers, with_coverage], '-O2', '-g'],
  capture: true,
  install_dir: parts_folder,
)

if engine != 'none'
  alias_target('installed', installed)
  subdir_done()
endif

# meson has one C compiler to a build folder, so each engine has a folder of its own within this
# one. They are the same that `./run build` makes.
stage = find_program('stage')
foreach name : get_option('engine_builds')
  installed += custom_target(
    output: name,
    command: [stage, 'engine', '@OUTPUT@', meson.project_build_root() / name,
              '-Dtests=@0@'.format(get_option('tests'))],
    build_always_stale: true,
    console: true,
    install: true,
    install_dir: home,
  )
endforeach

installed += custom_target(
  'headers',
  output: 'gnarl',
  command: [stage, 'headers', '@OUTPUT@'],
  build_always_stale: true,
  install: true,
  install_dir: get_option('includedir'),
)
import('pkgconfig').generate(
  name: 'gnarl',
  description: 'A shader IR with its passes, a Midgard backend, a generator and oracles',
  subdirs: 'gnarl',
  libraries: ['-L${libdir}', '-lgnarl', '-lm'],
)

data = get_option('datadir')
gnarl_cc = files('gnarl-cc')
install_data(gnarl_cc, install_dir: home)
install_data('gnarl.bash', rename: 'gnarl', install_dir: data / 'bash-completion/completions')
install_subdir('../corpus', install_dir: data / 'gnarl')
install_subdir('../examples', install_dir: data / 'gnarl')
install_subdir('../docs', install_dir: data / 'doc/gnarl')
install_data('../README.md', '../LICENSE', install_dir: data / 'doc/gnarl')
installed += custom_target(
  output: 'gnarl.1',
  command: [find_program('manual.py'), gnarl, gnarl_cc],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

# Relative, so that the prefix can be moved.
links = [
  [get_option('bindir'), 'gnarl', home / 'gnarl'],
  [get_option('bindir'), 'gnarl-cc', home / 'gnarl-cc'],
  [home, 'seeds', data / 'gnarl/corpus'],
  [home, 'include', get_option('includedir') / 'gnarl'],
  [parts_folder, 'libgnarl.a', get_option('libdir') / 'libgnarl.a'],
]
foreach link : links
  path = run_command('realpath', '-ms', '--relative-to', get_option('prefix') / link[0],
                     get_option('prefix') / link[2], check: true)
  install_symlink(link[1], install_dir: link[0], pointing_to: path.stdout().strip())
endforeach

alias_target('installed', installed)
