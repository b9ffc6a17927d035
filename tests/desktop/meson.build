desktop_env = test_env
desktop_env.set('SPANLANE_DESKTOP_FILE', desktop_file.full_path())
desktop_env.set('SPANLANE_METAINFO', metainfo_file.full_path())

foreach name : ['help', 'metadata', 'mime']
  test('desktop-' + name, python, args: files('test_@0@.py'.format(name)),
    depends: [desktop_file, metainfo_file, spanlane, spanlane_cli], env: desktop_env, suite: 'desktop', timeout: 120)
endforeach
