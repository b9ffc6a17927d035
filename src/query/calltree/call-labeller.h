/* Gives spans their labels in a call tree, on one thread. The text of a label is put together only once. */
#pragma once

#include "query/keys/key-values.h"

typedef struct
{
  SlKeyValues *const *keys;
  uint32_t n_keys;
  gboolean comparing; /* labels are to match those of another run */
  SlInterner *labels;
  /* These hold a label plus one, or 0 until it is first needed. */
  uint32_t *of_name;
  uint32_t *of_value;           /* with one key */
  SL_ARRAY (uint32_t) of_tuple; /* with several */
  SlInterner *tuples;
  uint32_t *tuple;
  GString *scratch;
} SlCallLabeller;

/* `keys` holds at least one SlKeyValues. It and `labels` are borrowed. */
void sl_call_labeller_init (SlCallLabeller *labeller, const GPtrArray *keys, gboolean comparing, SlInterner *labels);

void sl_call_labeller_clear (SlCallLabeller *labeller);

uint32_t sl_call_labeller_work_out (SlCallLabeller *labeller, SlSpanRef ref);

/* The span's values joined by spaces, or its name if it has none, as an id in `labels`. */
static inline uint32_t
sl_call_labeller_get (SlCallLabeller *labeller, SlSpanRef ref, SlSpan span)
{
  uint32_t known = labeller->n_keys == 1 ? labeller->of_value[sl_key_values_of_span (labeller->keys[0], ref, span)] : 0;

  return known != 0 ? known - 1 : sl_call_labeller_work_out (labeller, ref);
}
