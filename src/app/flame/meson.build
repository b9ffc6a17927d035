app_sources += files(
  'flame-actions.c',
  'flame-pane.c',
  'flame-request.c',
  'flame-view-input.c',
  'flame-view.c',
)
