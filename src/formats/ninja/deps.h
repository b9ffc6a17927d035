/* Reads .ninja_deps, which has the files that each compilation turned out to read. */
#pragma once

#include "formats/ninja/paths.h"
#include "import/sink-steps.h"

/* All zeroes is empty. */
typedef struct
{
  GBytes *bytes;
  SL_ARRAY (uint32_t) paths; /* for each of the file's own numbers */
  SlByPath records;          /* where each output's last is, in words of four bytes */
} SlNinjaDeps;

/* A build need not have the file. What cannot be read of it is noted. */
void sl_ninja_read_deps (SlSink *sink, SlInterner *paths, SlNinjaDeps *deps);

void sl_ninja_deps_clear (SlNinjaDeps *deps);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlNinjaDeps, sl_ninja_deps_clear)

uint32_t sl_ninja_count_deps (const SlNinjaDeps *deps, uint32_t output);

/* A path, or 0 where the file is damaged. */
uint32_t sl_ninja_get_dep (const SlNinjaDeps *deps, uint32_t output, uint32_t index);
