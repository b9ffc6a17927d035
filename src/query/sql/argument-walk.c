#include "query/sql/argument-walk.h"

static GString *
append (GString *out, SlText text)
{
  return g_string_append_len (out, text.bytes, (gssize) text.length);
}

static SlArgsIter *
descend (SlArgumentWalk *walk)
{
  SlArgumentLevel *level = sl_array_add (&walk->levels);

  level->key_length = walk->key->len;
  level->flat_key_length = walk->flat_key->len;
  return &level->iter;
}

void
sl_argument_walk_start (SlArgumentWalk *walk, const SlTrace *trace, uint32_t set, SlText prefix)
{
  walk->key = append (walk->key ? g_string_truncate (walk->key, 0) : g_string_new (NULL), prefix);
  walk->flat_key = append (walk->flat_key ? g_string_truncate (walk->flat_key, 0) : g_string_new (NULL), prefix);
  walk->levels.len = 0;
  sl_args_iter_init (descend (walk), trace, set);
}

static void
name_value (SlArgumentWalk *walk, const SlArgumentLevel *level, gboolean is_item, SlText name)
{
  g_string_truncate (walk->key, level->key_length);
  g_string_truncate (walk->flat_key, level->flat_key_length);
  if (is_item)
    {
      g_string_append_c (append (g_string_append_c (walk->key, '['), name), ']');
      return;
    }
  if (walk->levels.len > 1)
    {
      g_string_append_c (walk->key, '.');
      g_string_append_c (walk->flat_key, '.');
    }
  append (walk->key, name);
  append (walk->flat_key, name);
}

gboolean
sl_argument_walk_next (SlArgumentWalk *walk, GString *scratch)
{
  while (walk->levels.len > 0)
    {
      SlArgumentLevel *level = sl_array_last (&walk->levels);
      gboolean is_item = level->iter.shape == SL_ITER_ITEMS;
      SlValue name;

      if (!sl_args_iter_next (&level->iter, &name, &walk->value))
        {
          walk->levels.len--;
          continue;
        }
      name_value (walk, level, is_item, sl_value_text (&name, scratch));
      if (walk->value.type != SL_VALUE_OBJECT && walk->value.type != SL_VALUE_ARRAY)
        return TRUE;
      sl_args_iter_init_value (descend (walk), &walk->value);
    }
  return FALSE;
}

void
sl_argument_walk_clear (SlArgumentWalk *walk)
{
  if (walk->key)
    {
      g_string_free (walk->key, TRUE);
      g_string_free (walk->flat_key, TRUE);
    }
  sl_array_clear (&walk->levels);
}
