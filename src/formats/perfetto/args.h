/* Writes an event's debug annotations and typed fields as a set of arguments. */
#pragma once

#include "formats/perfetto/interned.h"
#include "formats/perfetto/schema.h"

typedef struct SlPfArgs SlPfArgs;

typedef enum
{
  SL_PF_FLAW_TEXT = 1 << 0,
  SL_PF_FLAW_DAMAGE = 1 << 1,
  SL_PF_FLAW_MISSING = 1 << 2, /* an iid has no entry */
  SL_PF_FLAW_UNKNOWN = 1 << 3, /* a field is not in the schema, and is left out */
} SlPfFlaws;

SlPfArgs *sl_pf_args_new (SlSink *sink, const SlPfInterned *interned, SlPfSchema *schema);
void sl_pf_args_free (SlPfArgs *args);

/* Gives a stored set, which lasts until the next call, and adds to `flaws`. Past a limit it fails the load. */
SlText sl_pf_args_write (SlPfArgs *args, SlText event, uint32_t generation, uint32_t *flaws);

/* Counts the unknown fields of the last set, which so many events have. */
void sl_pf_args_count_unknown (SlPfArgs *args, uint64_t offset, uint64_t n_events);
