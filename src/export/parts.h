/* Which parts of a trace a conversion writes, and the ids that it gives processes and threads. */
#pragma once

#include "query/scope/scope.h"

typedef struct
{
  gboolean everything; /* then totals and tallies are written too: they would mislead beside a part of a run */
  uint8_t *has_track;  /* it, or one below it, has something to write */
  uint8_t *has_row;    /* its stack has */
} SlExportParts;

void sl_export_parts_init (SlExportParts *parts, const SlScope *scope);
void sl_export_parts_clear (SlExportParts *parts);

/* An id for each process and thread, by track, and "" for other tracks. Each keeps its own if no earlier one has it,
 * and if it passes `is_usable`, which may be NULL. The others get unused numbers. */
GStrv sl_export_distinct_ids (const SlTrace *trace, gboolean (*is_usable) (const char *id));
