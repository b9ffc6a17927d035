unit_tests += {
  'call-tree': files('test-call-tree.c', 'flame-support.c'),
  'flame-graph': files('test-flame-graph.c', 'flame-support.c'),
  'flame-export': files('test-flame-export.c', 'flame-support.c'),
}
