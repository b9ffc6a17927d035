/* Keeps the values of a trace's most recently used keys, so that they are not worked out again.
 *
 * One key can take hundreds of megabytes, so values are kept only while someone who expects to ask again holds the
 * cache. A command that asks once frees them as soon as it is done with them. Any thread may call these. */
#pragma once

#include "query/keys/key-values.h"

enum
{
  SL_CACHED_KEYS = 4
};

/* Like sl_key_values_new(), but it may give a reference to values that others use too. */
SlKeyValues *sl_key_cache_get (const SlTrace *trace, const char *key, SlJob *job, GError **error);

/* The last release empties the cache. A hold that is to last as long as the trace needs no release. */
void sl_key_cache_hold (const SlTrace *trace);
void sl_key_cache_release (const SlTrace *trace);
