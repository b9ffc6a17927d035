core_sources += files(
  'arrangement.c', 'atlas.c', 'bundle.c', 'dye.c', 'grouping.c', 'layout.c', 'outline-builder.c', 'outline.c',
  'profile.c', 'series.c', 'strip-index.c', 'strip.c',
)
