core_sources += files(
  'cgroup.c',
  'descriptors.c',
  'error.c',
  'interner.c',
  'job.c',
  'json-text.c',
  'kernel-file.c',
  'locale.c',
  'memory.c',
  'output.c',
  'parallel.c',
)
