/* Which entries of an outline are on show, in what order and how tall. It is quick enough for the main thread. */
#pragma once

#include "timeline/layout/outline.h"

/* In logical pixels. */
enum
{
  SL_DISPLAY_ROW_HEIGHT = 19,
  SL_TRACK_PADDING = 3,
  SL_LINE_HEIGHT = SL_DISPLAY_ROW_HEIGHT + 2 * SL_TRACK_PADDING, /* of a heading, and of a collapsed track */
  SL_COUNTER_HEIGHT = 2 * SL_LINE_HEIGHT,
  SL_MORE_HEIGHT = 18, /* the foot of a very deep track, which extends or shortens it */
};

typedef struct
{
  uint32_t entry;
  uint32_t parent; /* the slot above it in the tree, or SL_NONE */
  int64_t top;
  int32_t height;
  uint32_t n_display_rows; /* on show at full height */
  uint8_t level;
  guint collapsed : 1;
  guint deep : 1; /* it has a foot */
  guint rate : 1;
} SlSlot;

typedef enum
{
  SL_SHELF_PINNED,
  SL_SHELF_MAIN,
  SL_N_SHELVES,
} SlShelfType;

typedef struct
{
  SL_ARRAY (SlSlot) slots;
  int64_t height;
} SlShelf;

typedef struct
{
  SlShelf shelves[SL_N_SHELVES];
  uint32_t n_hidden;
} SlArrangement;

/* Unless `search` is NULL or empty, only the tracks with it in their or their headings' names are shown, hidden or
 * not, beside the pinned ones. */
SlArrangement *sl_arrangement_new (const SlOutline *outline, const SlView *view, const char *search);
void sl_arrangement_free (SlArrangement *arrangement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlArrangement, sl_arrangement_free)

/* The first slot that ends below `y`, or the number of slots. */
uint32_t sl_shelf_slot_at (const SlShelf *shelf, int64_t y);

/* An entry's slot and shelf, or NULL. */
const SlSlot *sl_arrangement_find (const SlArrangement *arrangement, uint32_t entry, SlShelfType *shelf);

/* These edit a view. */
void sl_view_collapse_entry (SlView *view, const SlEntry *entry, gboolean collapsed);
void sl_view_collapse_processes (SlView *view, const SlOutline *outline, gboolean collapsed);
void sl_view_show_rate (SlView *view, const SlEntry *entry, gboolean rate);

/* Moves the slot `from` to the place of its sibling `to`. */
void sl_view_move_slot (SlView *view, const SlOutline *outline, const SlShelf *shelf, uint32_t from, uint32_t to);
