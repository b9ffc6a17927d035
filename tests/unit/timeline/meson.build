unit_tests += {
  'timeline-layout': files('test-layout.c'),
  'timeline-scene': files('test-scene.c'),
  'timeline-zoom': files('test-zoom.c'),
}
