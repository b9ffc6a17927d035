core_sources += files('args.c', 'note.c', 'row.c', 'trace.c')
