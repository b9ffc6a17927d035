ui_files += [
  'panes/panes.css',
  'panes/compare-pane.ui',
  'panes/notes-pane.ui',
  'panes/summary-pane.ui',
  'panes/table-pane.ui',
  'panes/table-view.ui',
  'panes/text-window.ui',
]
