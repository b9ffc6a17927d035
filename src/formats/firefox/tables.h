/* The tables of Firefox's profiles. The processed format has a list for each column, and Gecko's a schema and rows. */
#pragma once

#include "formats/shared/document.h"

/* Overwrites `cells` with a column. A table that lacks it gives none. */
void sl_fx_read_column (SlValue table, const char *name, SlValues *cells);

/* One of a profile's processes. */
typedef struct
{
  SlSink *sink;
  const SlWholeFile *file;
  SlValues libraries, categories;
  SlValue sources;
  int64_t start; /* of its clock, on that of the outermost process */
  int64_t interval;
  int32_t cpu_decimals; /* of a nanosecond in its CPU times, or −1 if those are no times */
} SlFxProcess;

/* The strings and stacks of one thread, or of all. All zeroes is empty. */
typedef struct
{
  SlValues strings;
  SL_ARRAY (uint32_t) stacks; /* the sink's */
} SlFxStacks;

/* `owner` is a thread, or the member "shared". Gives FALSE, and leaves `stacks` be, if it has none. */
gboolean sl_fx_read_strings (SlValue owner, SlFxStacks *stacks);
gboolean sl_fx_read_stacks (const SlFxProcess *process, SlValue owner, SlFxStacks *stacks);
void sl_fx_stacks_clear (SlFxStacks *stacks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlFxStacks, sl_fx_stacks_clear)

/* The item of `list` that a cell is the index of. */
static inline SlValue
sl_fx_look_up (const SlValues *list, SlValue cell)
{
  return sl_item (list, sl_scaled (cell, 0, -1));
}
