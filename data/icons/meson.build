app_sources += gnome.compile_resources('app-icons', 'icons.gresource.xml', c_name: 'sl_app_icons')

icon_dir = datadir / 'icons' / 'hicolor'
install_data(app_id + '.svg', install_dir: icon_dir / 'scalable' / 'apps')
install_data(app_id + '-symbolic.svg', install_dir: icon_dir / 'symbolic' / 'apps')
