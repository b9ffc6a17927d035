/* Reads valid JSON and stored sets of arguments, on demand and without allocating.
 *
 * A stored set ends with SL_ARGS_END. One that starts with SL_ARGS_JSON holds the members of a valid JSON object,
 * without the braces. Any other holds the texts of arg0, arg1, … with SL_ARGS_SEPARATOR between them. */
#pragma once

#include "base/interner.h"

#define SL_ARGS_JSON '\xFE'
#define SL_ARGS_END '\xFF'
#define SL_ARGS_SEPARATOR '\x1E'
#define SL_ARGS_EMPTY "\xFE\xFF"

typedef enum
{
  SL_VALUE_STRING,
  SL_VALUE_NUMBER,
  SL_VALUE_LITERAL, /* true, false or null */
  SL_VALUE_OBJECT,
  SL_VALUE_ARRAY,
} SlValueType;

typedef struct
{
  SlValueType type;
  gboolean escaped; /* `raw` has JSON escapes in it */
  SlText raw;       /* a string without its quotes; anything else as written */
} SlValue;

/* The value as text. The result points into the trace or into `scratch`, which is overwritten. */
SlText sl_value_text (const SlValue *value, GString *scratch);

/* The most memory that sl_value_text() takes. */
uint64_t sl_value_text_room (const SlValue *value);

/* Appends the value as JSON with no white space. */
void sl_value_append_json (const SlValue *value, GString *out);

/* A value that was read from JSON, as it stands there: a string has its quotes. */
static inline SlText
sl_value_source (const SlValue *value)
{
  size_t quotes = value->type == SL_VALUE_STRING;

  return (SlText){ value->raw.bytes - quotes, value->raw.length + 2 * quotes };
}

/* Reads one value from text that is known to be valid JSON. */
SlValue sl_value_from_json (const char *json);

typedef struct
{
  const char *at;
  uint32_t position;
  enum
  {
    SL_ITER_MEMBERS,
    SL_ITER_ITEMS,
    SL_ITER_TEXTS,
    SL_ITER_DONE
  } shape;
  char key[16];
} SlArgsIter;

void sl_args_iter_init_stored (SlArgsIter *iter, const char *stored);

/* Walks an object's members or an array's items, whose keys are "0", "1", …. Any other value has none. */
void sl_args_iter_init_value (SlArgsIter *iter, const SlValue *value);

/* `key` is a string, and lasts until the next call. */
gboolean sl_args_iter_next (SlArgsIter *iter, SlValue *key, SlValue *value);

/* Whether a string is this text. */
static inline gboolean
sl_value_is (const SlValue *key, SlText wanted)
{
  if (G_LIKELY (!key->escaped))
    return sl_text_equal (key->raw, wanted);

  g_autoptr (GString) scratch = g_string_new (NULL);
  return sl_text_equal (sl_value_text (key, scratch), wanted);
}

/* Advances to the member with this key. */
gboolean sl_args_iter_find (SlArgsIter *iter, SlText key, SlValue *value);

/* An object's member or an array's item. */
gboolean sl_value_member (const SlValue *container, const char *key, SlValue *value);
