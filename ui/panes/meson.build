ui_files += [
  'panes/panes.css',
  'panes/call-tree-pane.ui',
  'panes/compare-pane.ui',
  'panes/notes-pane.ui',
  'panes/source-pane.ui',
  'panes/sql-pane.ui',
  'panes/summary-pane.ui',
  'panes/table-pane.ui',
  'panes/table-view.ui',
  'panes/text-window.ui',
]
