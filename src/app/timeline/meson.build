app_sources += files(
  'actions.c', 'drag.c', 'keys.c', 'menus.c', 'motion.c', 'pointer.c', 'selection.c', 'timeline.c',
  'tip.c', 'tracks.c',
)
