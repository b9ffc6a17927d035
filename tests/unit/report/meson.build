unit_tests += {
  'chrome': files('test-chrome.c', 'round-trip.c', 'rows.c'),
  'diff': files('test-diff.c', 'rows.c'),
  'perfetto-export': files('test-perfetto-export.c', 'round-trip.c', 'rows.c'),
  'report': files('test-report.c', 'rows.c'),
  'symbols': files('test-symbols.c'),
}
