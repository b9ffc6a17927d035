/* What an outline holds: an entry for each heading and track. */
#pragma once

#include "timeline/layout/zoom-index.h"

typedef enum
{
  SL_ENTRY_HEADING,
  SL_ENTRY_SPANS,
  SL_ENTRY_COUNTER,
} SlEntryType;

/* Entries are in the order shown, so an entry's descendants are those after it, up to `end`. */
typedef struct
{
  SlEntryType type;
  const char *id;     /* says what the track is, not its pid or tid, so that it fits the next run's trace too */
  const char *title;  /* this and the tag are one short line */
  const char *tag;    /* such as "async", or "" */
  const char *folded; /* both, with the case folded */
  uint32_t parent, end;
  uint32_t first_display_row, n_display_rows;
  uint32_t first_source, n_sources; /* the trace's tracks that it shows */
  uint32_t counter;
  uint32_t coloring;    /* 0, or for an added track one more than its place in the view */
  uint32_t usual_depth; /* the display rows to show of a very deep track */
  uint64_t n_spans;     /* with its descendants' */
  SlRange extent;
  gboolean starts_collapsed, has_children;
} SlEntry;

static inline gboolean
sl_entry_can_collapse (const SlEntry *entry)
{
  return entry->type != SL_ENTRY_SPANS || entry->n_display_rows > 1 || entry->has_children;
}

typedef struct
{
  SlZoomIndex *zoom_index;
  SL_ARRAY (SlEntry) entries;
  SL_ARRAY (SlDisplayRow) display_rows; /* by entry; coloured by name, with no filter */
  SL_ARRAY (uint32_t) sources;
  uint32_t busiest; /* the entry of the main thread, or else of the one with the most spans, or SL_NONE */
  GStringChunk *texts;
  GHashTable *by_id;
} SlOutline;
