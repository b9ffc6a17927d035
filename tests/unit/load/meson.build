describe_source = files('describe.c')
foreach name : ['oddities', 'properties', 'scanner', 'sink', 'stopping']
  unit_tests += {'load-' + name: files(name + '.c') + describe_source}
endforeach
foreach name : ['excerpt', 'measureme', 'runs']
  unit_tests += {'load-' + name: files(name + '.c', 'profile.c') + describe_source}
endforeach
unit_tests += {'load-perfetto': files('perfetto.c', 'wire.c') + describe_source}
unit_tests += {'blocks': files('blocks.c')}
unit_tests += {'file-cache': files('file-cache.c')}

test('load-inputs', python, args: files('test_inputs.py'), env: test_env, depends: spanlane_cli, suite: 'cli',
  timeout: 300)
