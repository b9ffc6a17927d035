foreach engine : ['ruby', 'jruby']
  test('recorder-' + engine, python, args: [files('test_recorder.py'), engine],
    env: test_env, depends: spanlane_cli, suite: engine, timeout: 300)
endforeach
