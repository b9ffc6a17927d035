/* Works out which steps of a run waited for which, through phony targets and what was already up to date. */
#pragma once

#include "formats/ninja/deps.h"
#include "formats/ninja/manifest.h"

typedef struct
{
  SlSink *sink;
  SlInterner *paths;
  SlNinjaManifest manifest;
  SlNinjaDeps deps;
  SlSteps steps;
  SL_ARRAY (uint32_t) edges; /* the manifest's for each step, or SL_NONE */
} SlNinjaBuild;

/* Adds to its steps' needs, and adds joins to the steps. */
void sl_ninja_find_needs (SlNinjaBuild *build);
