core_sources += gnome.compile_resources('views-resources', 'views.gresource.xml', c_name: 'sl_views')
