test('flamegraph-svg', python, args: files('test_flamegraph_svg.py'), depends: spanlane_cli,
  env: test_env, suite: 'browser', timeout: 180)
