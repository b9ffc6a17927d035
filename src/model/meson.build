core_sources += files(
  'args.c',
  'format.c',
  'note.c',
  'row.c',
  'trace.c',
)
