datadir = get_option('datadir')
po_dir = meson.project_source_root() / 'po'

subdir('icons')
subdir('views')

# Exec is absolute because a desktop session's PATH often lacks the prefix.
desktop_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.desktop.in.in',
    output: '@BASENAME@',
    configuration: {'bindir': prefix / get_option('bindir')},
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: po_dir,
  install: true,
  install_dir: datadir / 'metainfo',
)

install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime' / 'packages')

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0' / 'schemas')
compiled_schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

install_data('recorders/spanlane.rb', install_dir: pkgdatadir / 'recorders')
install_man('man/spanlane.1', 'man/spanlane-cli.1')

# bash-completion looks for a file named after the command.
completion_dir = datadir / 'bash-completion' / 'completions'
install_data('completion/spanlane-cli', install_dir: completion_dir)
install_symlink('spanlane', pointing_to: 'spanlane-cli', install_dir: completion_dir)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
