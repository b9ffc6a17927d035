core_sources += files(
  'draw-counter.c', 'draw-header.c', 'draw-ruler.c', 'draw-scene.c', 'draw-strip.c', 'scene.c', 'ticks.c', 'viewport.c',
)
