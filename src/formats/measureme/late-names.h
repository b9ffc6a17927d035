/* Names events that reached the sink before their strings came.
 *
 * Until then each has a token: the low half of its text's id, above the number of a prefix. */
#pragma once

#include "formats/measureme/string-table.h"

#define SL_RECENT_PREFIX_BITS 8

/* A profile has a handful. */
typedef struct
{
  uint64_t kind, high; /* an id, and the high half of one */
} SlIdPrefix;

typedef struct
{
  SlStringTable *strings;
  SlInterner *index;
  SL_ARRAY (SlIdPrefix) prefixes;
  uint32_t recent[1 << SL_RECENT_PREFIX_BITS]; /* by a hash */
} SlLateNames;

void sl_late_names_init (SlLateNames *names, SlStringTable *strings);
void sl_late_names_clear (SlLateNames *names);

uint32_t sl_late_names_add_prefix (SlLateNames *names, SlIdPrefix prefix);

static inline uint64_t
sl_late_names_token (SlLateNames *names, uint64_t kind, uint64_t id)
{
  uint32_t *recent = &names->recent[(kind ^ (id >> 32)) * 0x9e3779b97f4a7c15 >> (64 - SL_RECENT_PREFIX_BITS)];

  if (G_UNLIKELY (names->prefixes.items[*recent].kind != kind || names->prefixes.items[*recent].high != id >> 32))
    *recent = sl_late_names_add_prefix (names, (SlIdPrefix){ kind, id >> 32 });
  return id << 32 | *recent;
}

/* Turns the sink's tokens into labels, on all cores, and `n` others in place. */
gboolean sl_late_names_resolve (SlLateNames *names, uint64_t *others, uint64_t n);
