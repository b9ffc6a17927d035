project('spanlane', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'io.github.spanlane.Spanlane'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')
prefix = get_option('prefix')
pkgdatadir = prefix / get_option('datadir') / 'spanlane'

config = configuration_data()
config.set_quoted('SL_APP_ID', app_id)
config.set_quoted('SL_VERSION', meson.project_version())
config.set_quoted('SL_LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('SL_PKGDATADIR', pkgdatadir)
config.set_quoted('SL_SCHEMADIR', prefix / get_option('datadir') / 'glib-2.0' / 'schemas')
configure_file(output: 'config.h', configuration: config)

# The version macros are pinned, so newer libraries neither warn nor offer what Debian 12 lacks.
add_project_arguments(
  '-D_GNU_SOURCE', '-DGETTEXT_PACKAGE="spanlane"', '-DG_LOG_DOMAIN="spanlane"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74', '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8', '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2', '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DPANGO_VERSION_MIN_REQUIRED=PANGO_VERSION_1_50', # the headers of 1.56 do not compile with an older maximum
  '-DJSON_VERSION_MIN_REQUIRED=JSON_VERSION_1_6', '-DJSON_VERSION_MAX_ALLOWED=JSON_VERSION_1_6',
  cc.get_supported_arguments(
    '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wold-style-definition', '-Wshadow', '-Wvla', '-Wundef',
    '-Wformat=2', '-Wno-format-nonliteral', '-Wwrite-strings', '-Wpointer-arith', '-Wimplicit-fallthrough',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

core_deps = [
  dependency('gio-2.0', version: '>= 2.74', include_type: 'system'),
  dependency('gio-unix-2.0', include_type: 'system'),
  dependency('json-glib-1.0', version: '>= 1.6', include_type: 'system'),
  dependency('libarchive', version: '>= 3.6', include_type: 'system'),
  dependency('libpcre2-8', include_type: 'system'),
  dependency('libzstd', version: '>= 1.4', include_type: 'system'),
  dependency('pangocairo', version: '>= 1.50', include_type: 'system'),
  dependency('sqlite3', version: '>= 3.40', include_type: 'system'),
  dependency('threads'),
  cc.find_library('iberty', has_headers: 'libiberty/demangle.h'),
  cc.find_library('m'),
]
gtk_deps = [
  dependency('gtk4', version: '>= 4.8', include_type: 'system'),
  dependency('gtksourceview-5', version: '>= 5.6', include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', include_type: 'system'),
]
includes = include_directories('.', 'src')

# Each folder adds its files to one of these lists.
core_sources = []
cli_sources = []
app_sources = []

subdir('data')
subdir('ui')
subdir('src')
subdir('po')
subdir('tests')
