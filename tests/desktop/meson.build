desktop_env = gui_env
desktop_env.set('SPANLANE_LOCALEDIR', meson.project_build_root() / 'po')
desktop_env.set('SPANLANE_DESKTOP_FILE', desktop_file.full_path())
desktop_env.set('SPANLANE_METAINFO', metainfo_file.full_path())

foreach name : ['help', 'metadata', 'mime', 'translation']
  test('desktop-' + name, python, args: files('test_@0@.py'.format(name)),
    depends: [desktop_file, metainfo_file, probe, spanlane, spanlane_cli, compiled_schemas, translations[0]],
    env: desktop_env, suite: 'desktop', timeout: 120)
endforeach
