#include "model/args.h"

#include "base/json/text.h"
#include "base/json/writer.h"

void
sl_args_iter_init (SlArgsIter *iter, const SlTrace *trace, uint32_t args)
{
  sl_args_iter_init_stored (iter, trace->arg_sets.items[args]);
}

gboolean
sl_args_lookup (const SlTrace *trace, uint32_t args, const char *const *path, SlValue *value)
{
  SlArgsIter iter;

  sl_args_iter_init (&iter, trace, args);
  for (; *path; path++)
    {
      if (!sl_args_iter_find (&iter, sl_text (*path), value))
        return FALSE;
      sl_args_iter_init_value (&iter, value);
    }
  return TRUE;
}

gboolean
sl_args_detail (const SlTrace *trace, uint32_t args, const char *span_name, SlValue *value)
{
  const SlText keys[] = { sl_text (span_name), SL_TEXT ("detail"), SL_TEXT ("arg0") };
  size_t best = G_N_ELEMENTS (keys);
  SlArgsIter iter;
  SlValue key, candidate;

  sl_args_iter_init (&iter, trace, args);
  while (best > 0 && sl_args_iter_next (&iter, &key, &candidate))
    for (size_t rank = 0; rank < best; rank++)
      if (sl_value_is (&key, keys[rank]))
        {
          best = rank;
          *value = candidate;
        }
  return best < G_N_ELEMENTS (keys);
}

uint64_t
sl_args_room (const SlTrace *trace, uint32_t args)
{
  const char *start = trace->arg_sets.items[args], *end = rawmemchr (start, (uint8_t) SL_ARGS_END);
  SlText stored = { start, end - start };

  /* A string with escapes is first copied without them. */
  return sl_json_room_for (stored) + 2 * stored.length;
}

void
sl_args_append_json (const SlTrace *trace, uint32_t args, GString *out)
{
  SlArgsIter iter;
  SlValue key, value;

  sl_json_open (out, NULL, '{');
  sl_args_iter_init (&iter, trace, args);
  while (sl_args_iter_next (&iter, &key, &value))
    sl_json_add_member (out, &key, &value);
  sl_json_close (out, '}');
}
