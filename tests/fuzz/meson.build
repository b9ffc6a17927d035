# With -Dlibfuzzer=true these are fuzzers (see the script `run` here). Otherwise they replay their corpus as tests.
fuzz_targets = {
  'json': ['loader.c', '"["'],
  'measureme': ['loader.c', '"MMPD"'],
  'swift': ['loader.c', '"log "'],
  'perfetto': ['loader.c', '""'],
  'ninja': ['loader.c', '"# ninja log v"'],
  'cargo': ['loader.c', '"<title>Cargo Build Timings"'],
  'folded': ['loader.c', '"main;a 1"'],
  'perf': ['loader.c', '"app 1 1.0: 1 cycles:"'],
  'pprof': ['loader.c', '""'],
  'speedscope': ['loader.c', '""'],
  'firefox': ['loader.c', '""'],
  'container': ['loader.c', '""'],
  'filter': ['filter.c', '""'],
  'sql': ['sql.c', '""'],
  'state': ['state.c', '""'],
}
foreach name, target : fuzz_targets
  program = executable('fuzz-' + name, target[0], describe_source, get_option('libfuzzer') ? [] : 'replay.c',
    c_args: '-DPREFIX=' + target[1],
    link_args: get_option('libfuzzer') ? '-fsanitize=fuzzer' : [],
    include_directories: '../unit/load',
    dependencies: core_dep,
  )
  folders = [meson.current_source_dir() / 'corpus' / name]
  if name == 'container'
    folders += meson.current_source_dir() / '../data/cases'
  endif
  test('fuzz-' + name, program, args: folders, env: test_env, suite: 'fuzz', timeout: 120)
endforeach
