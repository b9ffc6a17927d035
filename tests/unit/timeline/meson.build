unit_tests += {
  'timeline-layout': files('test-layout.c'),
  'timeline-scene': files('test-scene.c'),
  'timeline-shades': files('test-shades.c'),
  'timeline-zoom': files('test-zoom.c'),
}
