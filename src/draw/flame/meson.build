core_sources += files(
  'flame-boxes.c',
  'flame-colors.c',
  'flame-picture.c',
  'flame-text.c',
)
