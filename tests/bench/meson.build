make_trace = executable('make-trace', 'make-trace.c')
serial = executable('serial', 'serial.c', dependencies: core_dep,
  link_args: ['-Wl,--wrap=sl_parallel_for', '-Wl,--wrap=sl_parallel_pipeline'])
bench_window = executable('window', 'window.c', 'stopwatch.c', dependencies: app_dep)
empty_window = executable('empty-window', 'empty-window.c', 'stopwatch.c', dependencies: gtk_deps)

bench_env = {
  'PYTHONDONTWRITEBYTECODE': '1',
  'GSETTINGS_SCHEMA_DIR': meson.project_build_root() / 'data',
}

benchmark('commands', python, args: [files('commands.py'), spanlane_cli, make_trace, serial],
  env: bench_env, timeout: 0, verbose: true)
benchmark('window', python,
  args: [files('window.py'), bench_window, empty_window, make_trace, files('../data/traces/clang19.json')],
  env: bench_env, depends: compiled_schemas, timeout: 0, verbose: true)
benchmark('scaling', python, args: [files('scaling.py'), spanlane_cli, make_trace],
  env: bench_env, timeout: 0, verbose: true)
benchmark('recorded', python, args: [files('recorded.py'), spanlane_cli], env: bench_env, timeout: 0, verbose: true)
benchmark('builds', python, args: [files('builds.py'), spanlane_cli, files('../data/traces/clang-before.json.gz')],
  env: bench_env, timeout: 0, verbose: true)
benchmark('profiles', python, args: [files('profiles.py'), spanlane_cli], env: bench_env, timeout: 0, verbose: true)
benchmark('sql', python, args: [files('sql.py'), spanlane_cli, make_trace], env: bench_env, timeout: 0, verbose: true)
