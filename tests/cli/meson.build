foreach name : ['during', 'expected', 'less', 'commands', 'memory', 'output', 'views', 'comparing', 'sharing', 'builds', 'includes', 'profiles', 'sql', 'sql_dialect']
  test('cli-' + name, python, args: files('test_' + name + '.py'),
    env: test_env, depends: spanlane_cli, suite: 'cli', timeout: 300)
endforeach
