#include "timeline/layout/coloring.h"

#include "model/args.h"
#include "model/format.h"
#include "model/full-names.h"
#include "query/keys/key-cache.h"

enum
{
  LABEL_BYTES = 2048, /* more than the widest box shows */
};

gboolean
sl_coloring_set_labels (SlColoring *coloring, const SlTrace *trace, const SlTrace *model, const char *key,
                        const GPtrArray *chosen, SlJob *job, GError **error)
{
  if (!key)
    return TRUE;
  coloring->labels = sl_key_cache_get (trace, key, job, error);
  g_autoptr (SlKeyValues) of_model = coloring->labels ? sl_key_cache_get (model, key, job, error) : NULL;
  if (!of_model)
    return FALSE;

  uint32_t count = sl_key_values_count (coloring->labels);
  uint8_t *shades = sl_new (uint8_t, count);
  g_autoptr (SlShades) chooser = sl_shades_new (model, chosen);
  sl_shades_rank_spans (chooser, of_model);
  for (uint32_t id = 0; id < count && (id % 65536 != 0 || !sl_job_cancelled (job)); id++)
    shades[id] = sl_shades_of_label (chooser, sl_key_values_text (coloring->labels, id));
  coloring->label_store = g_bytes_new_with_free_func (shades, count, sl_free, shades);
  coloring->label_shades = shades;
  return sl_job_check (job, error);
}

void
sl_coloring_share_labels (SlColoring *coloring, const SlColoring *other)
{
  if (!other->labels)
    return;
  coloring->labels = sl_key_values_ref (other->labels);
  coloring->label_store = g_bytes_ref (other->label_store);
  coloring->label_shades = other->label_shades;
}

void
sl_coloring_clear (SlColoring *coloring)
{
  g_clear_pointer (&coloring->labels, sl_key_values_unref);
  g_clear_pointer (&coloring->label_store, g_bytes_unref);
  g_clear_pointer (&coloring->matches, sl_scope_unref);
  g_clear_pointer (&coloring->own_name_shades, sl_free);
}

/* Cuts between characters. */
static SlText
cut (SlText text)
{
  if (text.length <= LABEL_BYTES)
    return text;
  for (text.length = LABEL_BYTES; (text.bytes[text.length] & 0xc0) == 0x80;)
    text.length--;
  return text;
}

static SlText
to_read (const SlTrace *trace, SlText value, GString *scratch)
{
  SlText item = sl_item_of (trace, value, scratch);

  return item.length > 0 ? item : sl_shorten_path (value, scratch);
}

void
sl_coloring_label (const SlColoring *coloring, const SlTrace *trace, SlSpanRef ref, GString *scratch[3], SlText *label,
                   SlText *detail)
{
  SlSpan span = sl_trace_span (trace, ref);
  const SlName *name = sl_trace_name (trace, span);
  uint32_t id = coloring->labels ? sl_key_values_of_span (coloring->labels, ref, span) : 0;
  SlValue value;

  *label = id ? to_read (trace, cut (sl_key_values_text (coloring->labels, id)), scratch[0])
              : cut (sl_full_name (trace, name, scratch[2]));
  *detail = SL_TEXT ("");
  if (!id && span.args && sl_args_detail (trace, span.args, name->name, &value))
    {
      value.raw = cut (value.raw);
      *detail = to_read (trace, sl_value_text (&value, scratch[0]), scratch[1]);
    }
}
