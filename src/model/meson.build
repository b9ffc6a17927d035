core_sources += files(
  'args.c',
  'block.c',
  'edges.c',
  'format.c',
  'invariants.c',
  'note.c',
  'row.c',
  'trace.c',
  'track.c',
)
