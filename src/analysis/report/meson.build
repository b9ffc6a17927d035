core_sources += files(
  'clang.c',
  'costs.c',
  'counter-diff.c',
  'counters.c',
  'demangle.c',
  'diff.c',
  'parts.c',
  'phases.c',
  'report.c',
  'rustc-items.c',
  'rustc-queries.c',
  'symbols.c',
)
