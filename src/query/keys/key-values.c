#include "query/keys/key-values.h"

#include "base/parallel.h"
#include "model/args.h"
#include "model/full-names.h"
#include "query/keys/during.h"

enum
{
  BATCH_SETS = 8192,
  PREFETCH_AHEAD = 12,
};

/* A value in an argument set. A set gives those for particular span names, then the one for any name. */
typedef struct
{
  SlText text;
  uint32_t name_text; /* SL_NONE for any name */
  uint32_t code;      /* the text's hash, or the test's result */
} Found;

typedef struct
{
  uint64_t first, end;
  SL_ARRAY (Found) found;
  GString *scratch;
  GStringChunk *copies; /* of the texts that are not in the trace as they are */
  GError *error;
  char padding[64]; /* keeps the next worker's batch off this one's cache line */
} Batch;

typedef struct
{
  SlKeyValues *values;
  SlTextTest test;
  gconstpointer test_data;
  SlJob *job;
  GError *error;
  SlInterner *span_names;
  SL_ARRAY (uint32_t) span_name_texts; /* by id in `span_names` */
  Batch *batches;
  uint64_t next_set;
} Builder;

static uint32_t
id_of (const Builder *builder, SlText text)
{
  return builder->test ? builder->test (text, builder->test_data) != FALSE
                       : sl_interner_add (builder->values->texts, text);
}

/* The text may be copied once more: to be kept, or by the test. */
static gboolean
has_room_for (const Builder *builder, Batch *batch, const SlValue *value)
{
  return !batch->error
         && sl_job_reserve_text (builder->job, sl_value_text_room (value) + value->raw.length, &batch->error);
}

static void
add_found (const Builder *builder, Batch *batch, uint32_t name_text, const SlValue *value)
{
  SlText text
      = value && has_room_for (builder, batch, value) ? sl_value_text (value, batch->scratch) : (SlText){ NULL, 0 };
  uint32_t code = 0;

  if (builder->values->key->type == SL_KEY_ITEM)
    text = sl_item_of (builder->values->trace, text, batch->scratch);

  if (builder->test)
    code = id_of (builder, text);
  else if (text.length > 0)
    {
      code = sl_text_hash (text);
      if (text.bytes == batch->scratch->str)
        text.bytes = g_string_chunk_insert_len (batch->copies, text.bytes, (gssize) text.length);
    }
  *sl_array_add (&batch->found) = (Found){ text, name_text, code };
}

/* What sl_args_detail() gives, for every span name at once. */
static void
find_details (const Builder *builder, Batch *batch, uint32_t set)
{
  gboolean has_detail = FALSE, has_fallback = FALSE;
  SlValue key, value, fallback;
  SlArgsIter iter;

  sl_args_iter_init (&iter, builder->values->trace, set);
  while (sl_args_iter_next (&iter, &key, &value))
    {
      SlText text = sl_value_text (&key, batch->scratch);
      gboolean is_detail = sl_text_equal (text, SL_TEXT ("detail"));
      uint32_t name;

      if (is_detail ? !has_detail : !has_fallback && sl_text_equal (text, SL_TEXT ("arg0")))
        {
          fallback = value;
          has_fallback = TRUE;
          has_detail = is_detail;
        }
      if (sl_interner_find (builder->span_names, text, &name))
        add_found (builder, batch, builder->span_name_texts.items[name], &value);
    }
  add_found (builder, batch, SL_NONE, has_fallback ? &fallback : NULL);
}

static gboolean
fetch_sets (uint32_t worker, gpointer data)
{
  Builder *builder = data;
  Batch *batch = &builder->batches[worker];

  batch->first = builder->next_set;
  batch->end = builder->next_set = MIN (batch->first + BATCH_SETS, builder->values->trace->arg_sets.len);
  return batch->first < batch->end;
}

static void
read_sets (uint32_t worker, gpointer data)
{
  const Builder *builder = data;
  const SlKeyValues *values = builder->values;
  const char *const *path = (const char *const *) values->key->path;
  Batch *batch = &builder->batches[worker];
  SlValue value;

  batch->found.len = 0;
  g_string_chunk_clear (batch->copies);
  for (uint64_t set = batch->first; set < batch->end && (set % 16 != 0 || !sl_job_cancelled (builder->job)); set++)
    if (path)
      add_found (builder, batch, SL_NONE, sl_args_lookup (values->trace, set, path, &value) ? &value : NULL);
    else
      find_details (builder, batch, set);
}

static gboolean
number_values (uint32_t worker, gpointer data)
{
  Builder *builder = data;
  SlKeyValues *values = builder->values;
  Batch *batch = &builder->batches[worker];
  uint64_t set = batch->first, list = values->named.len;

  if ((builder->error = g_steal_pointer (&batch->error)))
    return FALSE;
  for (uint64_t i = 0; i < batch->found.len; i++)
    {
      const Found *found = &batch->found.items[i];

      if (!builder->test && !sl_job_reserve_text (builder->job, found->text.length, &builder->error))
        return FALSE;
      if (!builder->test && i + PREFETCH_AHEAD < batch->found.len)
        sl_interner_prefetch (values->texts, found[PREFETCH_AHEAD].code);
      uint32_t id = builder->test ? found->code : sl_interner_add_hashed (values->texts, found->text, found->code);
      if (found->name_text != SL_NONE || values->named.len > list)
        *sl_array_add (&values->named) = (SlNamedValue){ found->name_text, id };
      if (found->name_text == SL_NONE)
        {
          values->ids[set++] = values->named.len > list ? SL_DEPENDS_ON_NAME | (uint32_t) list : id;
          list = values->named.len;
        }
    }
  return sl_job_check (builder->job, &builder->error);
}

static void
index_span_names (Builder *builder)
{
  const SlTrace *trace = builder->values->trace;

  builder->span_names = sl_interner_new ();
  *sl_array_add (&builder->span_name_texts) = 0;
  for (uint64_t i = 0; i < trace->names.len; i++)
    {
      uint32_t text = trace->names.items[i].name_text;
      if (sl_interner_add (builder->span_names, sl_interner_get (trace->texts, text)) == builder->span_name_texts.len)
        *sl_array_add (&builder->span_name_texts) = text;
    }
}

static void
evaluate_sets (Builder *builder)
{
  static const SlPipeline steps = { fetch_sets, read_sets, number_values };
  uint32_t n_workers = sl_parallel_workers ();

  if (builder->values->keyed_by == SL_KEYED_BY_NAME_AND_ARGS)
    index_span_names (builder);
  builder->batches = g_new0 (Batch, n_workers);
  for (uint32_t i = 0; i < n_workers; i++)
    {
      builder->batches[i].scratch = g_string_new (NULL);
      builder->batches[i].copies = g_string_chunk_new (1 << 16);
    }
  sl_parallel_pipeline (&steps, builder);
  for (uint32_t i = 0; i < n_workers; i++)
    {
      g_string_free (builder->batches[i].scratch, TRUE);
      g_string_chunk_free (builder->batches[i].copies);
      sl_array_clear (&builder->batches[i].found);
      g_clear_error (&builder->batches[i].error);
    }
  g_free (builder->batches);
  sl_interner_free (builder->span_names);
  sl_array_clear (&builder->span_name_texts);
}

static SlText
entry_text (const SlKeyValues *values, uint32_t index, GString *scratch)
{
  const SlTrace *trace = values->trace;
  SlKeyType type = values->key->type;

  if (values->keyed_by == SL_KEYED_BY_ROW)
    return sl_key_row_text (type, trace, index, scratch);
  if (values->keyed_by == SL_KEYED_BY_THREAD)
    return sl_key_thread_text (type, trace, index);

  const SlName *name = &trace->names.items[index];
  if (type == SL_KEY_FULL_NAME)
    return sl_full_name (trace, name, scratch);
  return sl_interner_get (trace->texts, type == SL_KEY_NAME ? name->name_text : name->cat_text);
}

static void
evaluate_entries (Builder *builder, uint64_t n_entries)
{
  g_autoptr (GString) scratch = g_string_new (NULL);

  for (uint64_t i = 0; i < n_entries && (i % 256 != 0 || sl_job_check (builder->job, &builder->error)); i++)
    {
      SlText text = entry_text (builder->values, i, scratch);

      if (!sl_job_reserve_text (builder->job, text.length, &builder->error))
        return;
      builder->values->ids[i] = id_of (builder, text);
    }
}

typedef struct
{
  const Builder *builder;
  const SlDuring *during;
  const uint32_t *ids; /* for no host, and then for each */
} Hosting;

static void
host_row (uint64_t index, uint32_t worker, gpointer data)
{
  const Hosting *hosting = data;
  const SlKeyValues *values = hosting->builder->values;
  const SlRow *row = &values->trace->rows.items[index];
  SlDuringReader reader = sl_during_read (hosting->during, row->track);
  uint32_t *ids = values->ids + values->row_starts[index];

  for (uint64_t i = 0; i < row->n_spans && (i % BATCH_SETS != 0 || !sl_job_cancelled (hosting->builder->job)); i++)
    ids[i] = hosting->ids[sl_during_next (&reader, sl_row_start (row, i), sl_span_ref ((uint32_t) index, i)) + 1];
}

static void
evaluate_spans (Builder *builder)
{
  SlKeyValues *values = builder->values;
  const SlTrace *trace = values->trace;
  g_autoptr (SlDuring) during = sl_during_new (trace, values->key->path[0], builder->job, &builder->error);
  g_autoptr (GString) scratch = g_string_new (NULL);

  if (!during)
    return;

  sl_autofree uint32_t *ids = sl_new (uint32_t, sl_during_count_hosts (during) + 1);
  ids[0] = id_of (builder, SL_TEXT (""));
  for (uint32_t i = 0; i < sl_during_count_hosts (during); i++)
    {
      SlSpanRef host = sl_during_host (during, i);

      if ((i % 256 == 0 && !sl_job_check (builder->job, &builder->error))
          || !sl_job_reserve_text (builder->job, sl_args_room (trace, sl_trace_span (trace, host).args),
                                   &builder->error))
        return;
      ids[i + 1] = id_of (builder, sl_key_subject (trace, host, scratch));
    }
  values->row_starts = sl_new0 (uint64_t, trace->rows.len + 1);
  for (uint64_t row = 0; row < trace->rows.len; row++)
    values->row_starts[row + 1] = values->row_starts[row] + trace->rows.items[row].n_spans;
  sl_parallel_for (trace->rows.len, host_row, &(Hosting){ builder, during, ids });
  sl_job_check (builder->job, &builder->error);
}

static SlKeyedBy
keyed_by (SlKeyType type)
{
  switch (type)
    {
    case SL_KEY_NAME:
    case SL_KEY_FULL_NAME:
    case SL_KEY_CAT:
      return SL_KEYED_BY_NAME;
    case SL_KEY_ARG:
      return SL_KEYED_BY_ARGS;
    case SL_KEY_DURING:
      return SL_KEYED_BY_SPAN;
    case SL_KEY_DETAIL:
    case SL_KEY_ITEM:
      return SL_KEYED_BY_NAME_AND_ARGS;
    case SL_KEY_THREAD:
    case SL_KEY_FULL_THREAD:
    case SL_KEY_TID:
      return SL_KEYED_BY_THREAD;
    default:
      return SL_KEYED_BY_ROW;
    }
}

/* With those on the tracks of queries, which sl_trace_n_spans() leaves out. */
static uint64_t
count_stored_spans (const SlTrace *trace)
{
  uint64_t n = 0;

  for (uint64_t row = 0; row < trace->rows.len; row++)
    n += trace->rows.items[row].n_spans;
  return n;
}

static SlKeyValues *
build (const SlTrace *trace, const char *key, Builder *builder, GError **error)
{
  g_autoptr (SlKeyValues) values = builder->values = g_atomic_rc_box_new0 (SlKeyValues);
  const uint64_t n_entries[] = {
    [SL_KEYED_BY_NAME] = trace->names.len,
    [SL_KEYED_BY_ARGS] = trace->arg_sets.len,
    [SL_KEYED_BY_NAME_AND_ARGS] = trace->arg_sets.len,
    [SL_KEYED_BY_THREAD] = trace->tracks.len + 1,
    [SL_KEYED_BY_ROW] = trace->rows.len,
    [SL_KEYED_BY_SPAN] = count_stored_spans (trace),
  };

  values->trace = trace;
  values->texts = sl_interner_new ();
  values->key = sl_key_parse (key, error);
  if (!values->key)
    return NULL;
  values->keyed_by = keyed_by (values->key->type);
  if (!sl_job_reserve (builder->job, n_entries[values->keyed_by] * sizeof (uint32_t), error))
    return NULL;

  values->ids = sl_new (uint32_t, n_entries[values->keyed_by]);
  if (values->keyed_by == SL_KEYED_BY_ARGS || values->keyed_by == SL_KEYED_BY_NAME_AND_ARGS)
    evaluate_sets (builder);
  else if (values->keyed_by == SL_KEYED_BY_SPAN)
    evaluate_spans (builder);
  else
    evaluate_entries (builder, n_entries[values->keyed_by]);
  sl_interner_seal (values->texts);
  if (!builder->error)
    return g_steal_pointer (&values);
  g_propagate_error (error, builder->error);
  return NULL;
}

SlKeyValues *
sl_key_values_new (const SlTrace *trace, const char *key, SlJob *job, GError **error)
{
  return build (trace, key, &(Builder){ .job = job }, error);
}

SlKeyValues *
sl_key_values_new_tested (const SlTrace *trace, const SlKey *key, SlTextTest test, gconstpointer data, SlJob *job,
                          GError **error)
{
  return build (trace, key->text, &(Builder){ .test = test, .test_data = data, .job = job }, error);
}

SlKeyValues *
sl_key_values_ref (const SlKeyValues *values)
{
  return g_atomic_rc_box_acquire ((SlKeyValues *) values);
}

static void
clear_values (gpointer data)
{
  SlKeyValues *values = data;

  sl_key_free (values->key);
  sl_free (values->ids);
  sl_free (values->row_starts);
  sl_array_clear (&values->named);
  sl_interner_free (values->texts);
}

void
sl_key_values_unref (SlKeyValues *values)
{
  if (values)
    g_atomic_rc_box_release_full (values, clear_values);
}

uint32_t
sl_key_values_count (const SlKeyValues *values)
{
  return sl_interner_count (values->texts);
}

SlText
sl_key_values_text (const SlKeyValues *values, uint32_t id)
{
  return sl_interner_get (values->texts, id);
}
