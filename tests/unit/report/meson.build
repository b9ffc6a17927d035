unit_tests += {
  'chrome': files('test-chrome.c', 'rows.c'),
  'diff': files('test-diff.c', 'rows.c'),
  'report': files('test-report.c', 'rows.c'),
  'symbols': files('test-symbols.c'),
}
