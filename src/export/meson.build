core_sources += files(
  'parts.c',
  'chrome/chrome.c',
  'chrome/header.c',
  'chrome/spans.c',
  'chrome/writer.c',
  'flame/folded.c',
  'flame/svg-heading.c',
  'flame/svg-text.c',
  'flame/svg.c',
  'table/table-export.c',
  'table/table-text.c',
  'timeline/picture.c',
)
core_sources += gnome.compile_resources('flame-svg-resources', 'flame/flame-svg.gresource.xml', source_dir: 'flame',
  c_name: 'sl_flame_svg')
