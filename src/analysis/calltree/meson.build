core_sources += files(
  'call-builder.c',
  'call-collect.c',
  'call-labeller.c',
  'call-search.c',
  'call-tree.c',
  'flame-graph.c',
  'flame-grower.c',
)
