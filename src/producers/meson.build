core_sources += files(
  'clang.c',
  'collapse.c',
  'demangle.c',
  'parts.c',
  'phases.c',
  'report.c',
  'rustc-items.c',
  'rustc-queries.c',
  'symbols.c',
)
