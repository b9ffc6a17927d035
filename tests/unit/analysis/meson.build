unit_tests += {
  'during': files('test-during.c'),
  'filter': files('test-filter.c'),
  'format': files('test-format.c'),
  'key-cache': files('test-key-cache.c', 'random-trace.c'),
  'pattern': files('test-pattern.c'),
  'scope': files('test-scope.c', 'random-trace.c'),
  'sql': files('test-sql.c', 'random-trace.c'),
  'state': files('test-state.c'),
  'summary': files('test-summary.c', 'random-trace.c'),
  'view': files('test-view.c'),
}
