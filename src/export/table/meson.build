core_sources += files(
  'table-export.c',
  'table-text.c',
)
