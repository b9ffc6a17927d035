/* Reads the graph in build.ninja and the files that it includes. It never looks at a command. */
#pragma once

#include "formats/ninja/paths.h"
#include "import/sink-steps.h"

/* One `build` statement. */
typedef struct
{
  uint32_t rule, output; /* among the paths; the output is its first */
  uint32_t first_input, n_inputs;
  uint32_t n_explicit; /* the inputs that come first, before the implicit and the order-only ones */
} SlNinjaEdge;

/* All zeroes is empty. */
typedef struct
{
  SL_ARRAY (SlNinjaEdge) edges;
  SL_ARRAY (uint32_t) inputs;
  SlByPath makers; /* the edge that has each path as an output */
} SlNinjaManifest;

/* FALSE if there is none. What cannot be read of it is noted. */
gboolean sl_ninja_read_manifest (SlSink *sink, SlInterner *paths, SlNinjaManifest *manifest);

void sl_ninja_manifest_clear (SlNinjaManifest *manifest);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlNinjaManifest, sl_ninja_manifest_clear)
