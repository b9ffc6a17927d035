core_sources += files(
  'draw-counter.c', 'draw-header.c', 'draw-ruler.c', 'draw-scene.c', 'draw-strip.c', 'icons.c', 'list.c', 'masks.c',
  'paint-pixels.c', 'paint-vectors.c', 'palette.c', 'scene.c', 'theme.c', 'ticks.c', 'viewport.c',
)
