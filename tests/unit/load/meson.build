describe_source = files('describe.c')
foreach name : ['measureme', 'oddities', 'properties', 'scanner']
  unit_tests += {'load-' + name: files(name + '.c') + describe_source}
endforeach

test('load-inputs', python, args: files('test_inputs.py'), env: test_env, depends: spanlane_cli, suite: 'cli',
  timeout: 300)
