core_sources += files(
  'icons.c',
  'list.c',
  'masks.c',
  'paint-pixels.c',
  'paint-vectors.c',
  'palette.c',
  'shades.c',
  'theme.c',
)
