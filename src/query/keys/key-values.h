/* A key's value for every span of a trace, as a dense id.
 *
 * The key is evaluated once per distinct name, argument set, thread or row, or for `during` per host, so a span costs a
 * table look-up. Once made it never changes, and threads share it. */
#pragma once

#include "base/job.h"
#include "query/keys/key.h"

typedef enum
{
  SL_KEYED_BY_NAME,
  SL_KEYED_BY_ARGS,
  SL_KEYED_BY_NAME_AND_ARGS,
  SL_KEYED_BY_THREAD,
  SL_KEYED_BY_ROW,
  SL_KEYED_BY_SPAN,
} SlKeyedBy;

/* For `detail`: an argument set's value in spans of one name. A set's list ends with the name SL_NONE, for any. */
typedef struct
{
  uint32_t name_text, id;
} SlNamedValue;

#define SL_DEPENDS_ON_NAME (1u << 31)

typedef struct
{
  const SlTrace *trace; /* borrowed, since the trace may own these values; only looking up a span reads it */
  SlKey *key;
  /* The rest is private. */
  SlKeyedBy keyed_by;
  uint32_t *ids; /* or, with SL_DEPENDS_ON_NAME, an index into `named` */
  SL_ARRAY (SlNamedValue) named;
  uint64_t *row_starts; /* in `ids`, where each span has its own */
  SlInterner *texts;
} SlKeyValues;

/* Always works them out. Most callers want sl_key_cache_get(). */
SlKeyValues *sl_key_values_new (const SlTrace *trace, const char *key, SlJob *job, GError **error);
SlKeyValues *sl_key_values_ref (const SlKeyValues *values);
void sl_key_values_unref (SlKeyValues *values);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlKeyValues, sl_key_values_unref)

/* Called from several threads at once. Where a span lacks an argument, `text.bytes` is NULL. */
typedef gboolean (*SlTextTest) (SlText text, gconstpointer data);

/* For filters: a span's id is 1 where its value passes `test`, and 0 elsewhere. No text is kept. */
SlKeyValues *sl_key_values_new_tested (const SlTrace *trace, const SlKey *key, SlTextTest test, gconstpointer data,
                                       SlJob *job, GError **error);

/* Ids are below this. Some may belong to no span. */
uint32_t sl_key_values_count (const SlKeyValues *values);

/* The text ends with a NUL and lasts as long as `values`. Id 0 is the empty text: the span lacks the key. */
SlText sl_key_values_text (const SlKeyValues *values, uint32_t id);

/* The id of a span whose address is at hand. */
static inline uint32_t
sl_key_values_of_span (const SlKeyValues *values, SlSpanRef ref, SlSpan span)
{
  if (values->keyed_by == SL_KEYED_BY_NAME)
    return values->ids[span.name];
  if (values->keyed_by == SL_KEYED_BY_ROW)
    return values->ids[sl_span_ref_row (ref)];
  if (values->keyed_by == SL_KEYED_BY_SPAN)
    return values->ids[values->row_starts[sl_span_ref_row (ref)] + sl_span_ref_index (ref)];
  if (values->keyed_by == SL_KEYED_BY_THREAD)
    return values->ids[MIN (sl_trace_span_thread (values->trace, ref), values->trace->tracks.len)];

  uint32_t id = values->ids[span.args];
  if (!(id & SL_DEPENDS_ON_NAME))
    return id;

  const SlNamedValue *named = &values->named.items[id & ~SL_DEPENDS_ON_NAME];
  while (named->name_text != SL_NONE && named->name_text != sl_trace_name (values->trace, span)->name_text)
    named++;
  return named->id;
}

static inline uint32_t
sl_key_values_of (const SlKeyValues *values, SlSpanRef ref)
{
  return sl_key_values_of_span (values, ref, sl_trace_span (values->trace, ref));
}
