/* What was going on meanwhile: the innermost span of some name that is open at a time, on a track or on the lanes of
 * its process. A span is open from its start until just before its end. */
#pragma once

#include "base/job.h"
#include "model/trace.h"

/* For one span, by searching each row. It is never `ref` itself, and may be SL_NO_SPAN. */
SlSpanRef sl_during_search (const SlTrace *trace, const char *name, SlSpanRef ref);

/* The innermost span of any name that is open on a track, or SL_NO_SPAN. */
SlSpanRef sl_during_search_track (const SlTrace *trace, uint32_t track, int64_t time);

/* For many: an index of the spans of one name, which are its hosts. Threads share it. */
typedef struct SlDuring SlDuring;

SlDuring *sl_during_new (const SlTrace *trace, const char *name, SlJob *job, GError **error);
void sl_during_free (SlDuring *during);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDuring, sl_during_free)

uint32_t sl_during_count_hosts (const SlDuring *during);
SlSpanRef sl_during_host (const SlDuring *during, uint32_t host);

/* Asks about one track, for times that never fall. Its fields are private. */
typedef struct
{
  const SlDuring *during;
  struct
  {
    uint64_t next, end;
    uint32_t host;
  } sources[2];
} SlDuringReader;

SlDuringReader sl_during_read (const SlDuring *during, uint32_t track);

/* A host other than the span `except`, or SL_NONE. */
uint32_t sl_during_next (SlDuringReader *reader, int64_t time, SlSpanRef except);
