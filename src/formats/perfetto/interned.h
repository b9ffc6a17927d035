/* The entries that sequences intern, by table and iid.
 *
 * A generation is the life of one sequence from a reset to the next. Old ones are kept, and so are the old meanings of
 * an iid, because arguments with typed fields may have to wait for the end of the file. */
#pragma once

#include "formats/perfetto/values.h"

/* An iid was defined again. */
typedef struct
{
  uint32_t entry, before, after;
} SlPfChange;

typedef struct
{
  SlInterner *texts;
  SlPairIndex keys;            /* of a generation with a table, and an iid */
  SL_ARRAY (uint32_t) entries; /* ids in `texts`, by index in `keys` */
  SL_ARRAY (SlPfChange) changes;
  uint64_t n_undone; /* of the last changes */
} SlPfInterned;

void sl_pf_interned_init (SlPfInterned *interned);
void sl_pf_interned_clear (SlPfInterned *interned);

/* Gives TRUE if an iid now stands for something else than before. */
gboolean sl_pf_interned_add (SlPfInterned *interned, uint32_t generation, SlText data);

/* Gives each iid the meaning that it had after so many changes. Nothing is added afterwards. */
void sl_pf_interned_go_to (SlPfInterned *interned, uint64_t n_changes);

/* Gives the entry's text, which may not be valid, or for a source location its message. */
gboolean sl_pf_interned_find (const SlPfInterned *interned, uint32_t generation, uint32_t table, uint64_t iid,
                              SlText *entry);
