#include "base/json/merge.h"

#include "base/json/value.h"
#include "base/json/writer.h"

typedef struct
{
  SlText text; /* with its key */
  SlValue value;
  gboolean is_merged;
} Member;

/* Two objects: what is left of the first, and all of the second. */
typedef struct
{
  SlArgsIter first;
  SlInterner *keys;
  SL_ARRAY (Member) second; /* by id in `keys`, less one */
} Level;

/* With its opening quote, no key is the interner's empty text. */
static SlText
from_quote (const SlValue *key, const char *end)
{
  return (SlText){ key->raw.bytes - 1, (size_t) (end - key->raw.bytes) + 1 };
}

static Level
open_level (SlArgsIter first, SlArgsIter second)
{
  Level level = { first, sl_interner_new () };
  SlValue key, value;

  while (sl_args_iter_next (&second, &key, &value))
    if (sl_interner_add (level.keys, from_quote (&key, key.raw.bytes + key.raw.length)) > level.second.len)
      *sl_array_add (&level.second) = (Member){ from_quote (&key, second.at), value };
  return level;
}

static void
close_level (Level *level, GString *out)
{
  for (uint64_t i = 0; i < level->second.len; i++)
    if (!level->second.items[i].is_merged)
      sl_json_add_raw (out, NULL, level->second.items[i].text);
  sl_interner_free (level->keys);
  sl_array_clear (&level->second);
}

static Member *
find_rival (const Level *level, const SlValue *key)
{
  uint32_t id;

  return sl_interner_find (level->keys, from_quote (key, key->raw.bytes + key->raw.length), &id)
             ? &level->second.items[id - 1]
             : NULL;
}

void
sl_json_merge_args (GString *out, const char *first, const char *second)
{
  Level levels[SL_MAX_MERGE_DEPTH];
  SlArgsIter of_first, of_second;
  SlValue key, value;

  sl_args_iter_init_stored (&of_first, first);
  sl_args_iter_init_stored (&of_second, second);
  levels[0] = open_level (of_first, of_second);
  for (uint32_t depth = 1; depth > 0;)
    {
      Level *level = &levels[depth - 1];
      if (!sl_args_iter_next (&level->first, &key, &value))
        {
          close_level (level, out);
          if (--depth > 0)
            sl_json_close (out, '}');
          continue;
        }

      Member *rival = find_rival (level, &key);
      if (!rival)
        sl_json_add_raw (out, NULL, from_quote (&key, level->first.at));
      else if (value.type == SL_VALUE_OBJECT && rival->value.type == SL_VALUE_OBJECT && !rival->is_merged
               && depth < SL_MAX_MERGE_DEPTH)
        {
          rival->is_merged = TRUE;
          sl_json_add_raw (out, NULL, from_quote (&key, key.raw.bytes + key.raw.length + 1));
          g_string_append (out, ":{");
          sl_args_iter_init_value (&of_first, &value);
          sl_args_iter_init_value (&of_second, &rival->value);
          levels[depth++] = open_level (of_first, of_second);
        }
    }
}
