#include "query/calltree/call-labeller.h"

#include "query/compare/diff.h"

void
sl_call_labeller_init (SlCallLabeller *labeller, const GPtrArray *keys, gboolean comparing, SlInterner *labels)
{
  const SlKeyValues *first = keys->pdata[0];

  *labeller = (SlCallLabeller){
    .keys = (SlKeyValues *const *) keys->pdata,
    .n_keys = keys->len,
    .comparing = comparing,
    .labels = labels,
    .of_name = sl_new0 (uint32_t, first->trace->names.len),
    .of_value = sl_new0 (uint32_t, sl_key_values_count (first)),
    .tuples = sl_interner_new (),
    .tuple = g_new (uint32_t, keys->len),
    .scratch = g_string_new (NULL),
  };
}

void
sl_call_labeller_clear (SlCallLabeller *labeller)
{
  sl_free (labeller->of_name);
  sl_free (labeller->of_value);
  sl_free (labeller->of_tuple.items);
  sl_interner_free (labeller->tuples);
  g_free (labeller->tuple);
  g_string_free (labeller->scratch, TRUE);
}

static uint32_t
label_of_name (SlCallLabeller *labeller, SlSpan span)
{
  const SlTrace *trace = labeller->keys[0]->trace;
  uint32_t *known = &labeller->of_name[span.name];

  if (*known == 0)
    *known = 1 + sl_interner_add (labeller->labels, sl_text (sl_trace_name (trace, span)->name));
  return *known - 1;
}

static uint32_t *
memory_of_tuple (SlCallLabeller *labeller)
{
  if (labeller->n_keys == 1)
    return &labeller->of_value[labeller->tuple[0]];

  SlText bytes = { (const char *) labeller->tuple, labeller->n_keys * sizeof *labeller->tuple };
  uint32_t id = sl_interner_add (labeller->tuples, bytes);
  while (labeller->of_tuple.len <= id)
    *sl_array_add (&labeller->of_tuple) = 0;
  return &labeller->of_tuple.items[id];
}

static SlText
join_tuple (SlCallLabeller *labeller)
{
  GString *joined = g_string_truncate (labeller->scratch, 0);

  for (uint32_t key = 0; key < labeller->n_keys; key++)
    {
      SlText value = sl_key_values_text (labeller->keys[key], labeller->tuple[key]);
      if (value.length > 0 && joined->len > 0)
        g_string_append_c (joined, ' ');
      if (labeller->comparing)
        sl_diff_append_value (joined, labeller->keys[key]->key->text, value.bytes);
      else
        g_string_append_len (joined, value.bytes, (gssize) value.length);
    }
  return (SlText){ joined->str, joined->len };
}

uint32_t
sl_call_labeller_work_out (SlCallLabeller *labeller, SlSpanRef ref)
{
  SlSpan span = sl_trace_span (labeller->keys[0]->trace, ref);
  gboolean has_value = FALSE;

  for (uint32_t key = 0; key < labeller->n_keys; key++)
    {
      labeller->tuple[key] = sl_key_values_of_span (labeller->keys[key], ref, span);
      has_value |= labeller->tuple[key] != 0;
    }
  if (!has_value)
    return label_of_name (labeller, span);

  uint32_t *known = memory_of_tuple (labeller);
  if (*known == 0)
    *known = 1 + sl_interner_add (labeller->labels, join_tuple (labeller));
  return *known - 1;
}
