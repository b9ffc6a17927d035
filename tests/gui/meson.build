probe = shared_module('probe', 'probe.c', 'probe-actions.c', dependencies: [core_deps, gtk_deps])

gui_env = test_env
gui_env.set('SPANLANE_PROBE_DIR', meson.current_build_dir())

foreach name : ['window', 'views', 'files', 'timeline', 'panes', 'flame', 'repeats', 'live', 'meanwhile', 'keeping', 'comparing', 'builds', 'profiles', 'sql']
  test('gui-' + name, python, args: files('test_@0@.py'.format(name)),
    env: gui_env, depends: [probe, spanlane, spanlane_cli, compiled_schemas], suite: 'gui', timeout: 600)
endforeach

run_target('screenshots', command: [python, files('screenshots.py'), meson.project_source_root() / 'docs' / 'images'],
  env: gui_env, depends: [probe, spanlane, compiled_schemas])
