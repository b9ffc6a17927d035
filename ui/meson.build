# Each folder adds its files, named from here, such as 'panes/details.ui'. They appear under
# /io/github/spanlane/Spanlane/, and the application loads every style sheet among them.
ui_files = [
  'command-palette.ui',
  'facts.ui',
  'key-picker.ui',
  'pane-area.ui',
  'progress.ui',
  'search-bar.ui',
  'shortcuts.ui',
  'toast.ui',
  'views-popover.ui',
  'window.css',
  'window.ui',
  'workspace.ui',
]
subdir('panes')
subdir('timeline')
subdir('flame')

entries = []
foreach file : ui_files
  entries += '<file>@0@</file>'.format(file)
endforeach
resource_list = configure_file(
  input: 'spanlane.gresource.xml.in',
  output: 'spanlane.gresource.xml',
  configuration: {'FILES': '\n    '.join(entries)},
)
app_sources += gnome.compile_resources('ui-resources', resource_list, c_name: 'sl_ui')
