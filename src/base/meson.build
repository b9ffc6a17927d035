core_sources += files('error.c', 'interner.c', 'job.c', 'json-text.c', 'locale.c', 'memory.c', 'output.c', 'parallel.c')
