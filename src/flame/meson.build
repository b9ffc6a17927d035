core_sources += files(
  'flame-boxes.c',
  'flame-colors.c',
  'flame-frames.c',
  'flame-graph.c',
  'flame-grower.c',
  'flame-picture.c',
  'flame-text.c',
)
