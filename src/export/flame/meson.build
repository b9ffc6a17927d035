core_sources += files(
  'folded.c',
  'svg-heading.c',
  'svg-text.c',
  'svg.c',
)
core_sources += gnome.compile_resources('flame-svg-resources', 'flame-svg.gresource.xml', c_name: 'sl_flame_svg')
