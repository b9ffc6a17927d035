core_sources += files(
  'args.c',
  'block.c',
  'edges.c',
  'format.c',
  'full-names.c',
  'hue.c',
  'invariants.c',
  'note.c',
  'row.c',
  'steps.c',
  'trace.c',
  'track.c',
)
