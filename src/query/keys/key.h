/* Keys: the properties of a span that views group, label, summarise and filter by.
 *
 * Views and most functions hold a key as text, such as `name` or `arg."avg ms"`. For the value of many spans at
 * once, see key-values.h. */
#pragma once

#include "model/trace.h"

typedef enum
{
  SL_KEY_NAME,
  SL_KEY_CAT,
  SL_KEY_DETAIL,
  SL_KEY_KIND,
  SL_KEY_THREAD,
  SL_KEY_PROCESS,
  SL_KEY_FILE,
  SL_KEY_PID,
  SL_KEY_TID,
  SL_KEY_TRACK,
  SL_KEY_TRACK_PATH,
  SL_KEY_DEPTH,
  SL_KEY_FULL_NAME,
  SL_KEY_FULL_THREAD,
  SL_KEY_FULL_PROCESS,
  SL_KEY_ITEM,
  SL_KEY_ARG, /* this and the next have a path */
  SL_KEY_DURING,
} SlKeyType;

typedef struct
{
  SlKeyType type;
  GStrv path; /* of an argument, or the one name of `during`; NULL otherwise */
  char *text; /* the one way to write it */
} SlKey;

/* Fails with SL_ERROR_USAGE. */
SlKey *sl_key_parse (const char *text, GError **error);
void sl_key_free (SlKey *key);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlKey, sl_key_free)

/* Reads the key that `text` starts with, and says where it ends. NULL if there is none. */
SlKey *sl_key_scan (const char *text, const char **end);

/* Splits `a,arg."b,c"` into keys, each written the one way and given once. Join them again with ",". */
GStrv sl_key_split (const char *text, GError **error);

/* The same keys, but with the full one in place of each whose values stand for different things in this trace.
 * Ids differ between runs, so for `comparing` threads and processes stay as they are. */
GStrv sl_keys_in_full (const SlTrace *trace, const char *const *keys, gboolean comparing);

/* The key of an argument, quoted where it must be. `path` ends with NULL. */
char *sl_key_for_argument (const char *const *path);

/* `during.NAME`, in the same way. */
char *sl_key_for_during (const char *name);

/* Sets the SL_ERROR_USAGE for text that is no key. `others` starts the list of what it could have been. */
void sl_key_refuse (const char *text, const char *others, GError **error);

/* How a key without a path is written. */
const char *sl_key_type_name (SlKeyType type);

/* A translated heading: "Category" for `cat`, and the bare path for an argument. */
char *sl_key_title (const char *key);

/* One span's value, which is empty if it lacks the key. The result points into the trace or into `scratch`. */
SlText sl_key_text (const SlKey *key, const SlTrace *trace, SlSpanRef ref, GString *scratch);

/* What `during` gives for a span that is open: its detail, or else its name. */
SlText sl_key_subject (const SlTrace *trace, SlSpanRef ref, GString *scratch);

/* Values of `thread` and `tid`, and for the keys that all spans of a row share. */
SlText sl_key_thread_text (SlKeyType type, const SlTrace *trace, uint32_t thread);
SlText sl_key_row_text (SlKeyType type, const SlTrace *trace, uint32_t row_index, GString *scratch);
