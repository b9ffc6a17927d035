/* The paths of a ninja build. The log, the manifest and the dependencies share their ids. */
#pragma once

#include "base/interner.h"

/* The id of a path without its "./", "//" and "folder/../", as valid UTF-8. */
uint32_t sl_ninja_add_path (SlInterner *paths, SlText path);

/* Something for each path: SL_NONE until it is set. All zeroes is empty. */
typedef SL_ARRAY (uint32_t) SlByPath;

uint32_t sl_by_path_get (const SlByPath *table, uint32_t path);
void sl_by_path_set (SlByPath *table, uint32_t path, uint32_t value);
