/* Adds entries to an outline, one inside the other, and gives each an id that no other has. */
#pragma once

#include "timeline/layout/entries.h"
#include "timeline/layout/merged-track.h"

enum
{
  SL_LANE_DEPTH = 8, /* async lanes and added tracks stand above the threads, and must leave them room */
};

typedef struct
{
  SlOutline *outline;
  uint32_t open; /* the entry that new ones go into, or SL_NONE */
  uint32_t coloring;
  uint32_t without_id; /* an entry that is no part of the ids beneath it, or SL_NONE */
  GHashTable *uses;    /* how often each id has been asked for */
} SlOutlineBuilder;

/* What an entry is called. Only `name` is part of its id. */
typedef struct
{
  const char *kind, *name;
  const char *title, *tag;
} SlEntryName;

void sl_outline_builder_init (SlOutlineBuilder *builder, SlOutline *outline);
void sl_outline_builder_clear (SlOutlineBuilder *builder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlOutlineBuilder, sl_outline_builder_clear)

/* The entry lasts until the next is opened. */
SlEntry *sl_outline_open (SlOutlineBuilder *builder, SlEntryType type, const SlEntryName *name);

/* An entry that is still empty is dropped. Its id stays used, so that its namesakes keep theirs. */
void sl_outline_close (SlOutlineBuilder *builder);

/* Moves the display rows of one group from the merged track to the open entry. */
void sl_outline_take_display_rows (SlOutlineBuilder *builder, SlMergedTrack *merged, uint8_t group);

/* Makes an entry that of a counter's track. */
void sl_entry_show_counter (SlEntry *entry, const SlTrace *trace, const SlTrack *track);
