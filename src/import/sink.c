/* The sink's life, its names and arguments, and what it is told about the trace as a whole. */
#include "base/json/merge.h"
#include "base/json/number.h"
#include "base/json/writer.h"
#include "import/sink-private.h"

enum
{
  SETS_BETWEEN_CHECKS = 1024
};

SlSink *
sl_sink_new (const char *format, SlJob *job)
{
  SlSink *sink = g_new0 (SlSink, 1);

  sink->file = sl_loaded_file_new ();
  sink->trace = sink->file->trace;
  sink->job = job;
  sink->format = format;
  sink->start = SL_MAX_TIME;
  sink->end = -SL_MAX_TIME;
  sink->metadata = g_string_new ("{");
  sink->scratch = g_string_new (NULL);
  sink->args = sl_interner_new ();
  sink->name_index = sl_interner_new ();
  sink->track_keys = sl_interner_new ();
  sink->async_ids = sl_interner_new ();
  sink->flow_ids = sl_interner_new ();
  sink->tally_keys = sl_interner_new ();
  sink->metadata_keys = sl_interner_new ();
  sink->arg_keys = sl_interner_new ();
  sink->excerpt = SL_WHOLE_TRACE;
  sink->trace->profile.usual_metric = SL_NONE;
  pthread_mutex_init (&sink->lock, NULL);
  *sl_array_add (&sink->trace->arg_sets) = SL_ARGS_EMPTY;
  return sink;
}

static void
clear_track (SlDraftTrack *track)
{
  sl_draft_row_clear (&track->spans);
  sl_draft_row_clear (&track->instants);
  sl_draft_row_clear (&track->post_order.waiting);
  sl_array_clear (&track->marks);
  sl_array_clear (&track->mark_cpu);
  sl_array_clear (&track->mark_points);
  sl_array_clear (&track->list.samples);
  sl_array_clear (&track->readings);
  sl_stacks_clear (&track->stacks);
  if (track->sieve)
    sl_array_clear (&track->sieve->open);
  g_free (track->sieve);
}

void
sl_sink_free (SlSink *sink)
{
  SlInterner *const interners[] = { sink->args,     sink->name_index, sink->track_keys,    sink->async_ids,
                                    sink->flow_ids, sink->tally_keys, sink->metadata_keys, sink->arg_keys };

  for (uint64_t i = 0; i < sink->tracks.len; i++)
    clear_track (&sink->tracks.items[i]);
  for (uint64_t i = 0; i < sink->lanes.len; i++)
    {
      sl_stacks_clear (&sink->lanes.items[i].stacks);
      sl_draft_row_clear (&sink->lanes.items[i].instants);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (interners); i++)
    sl_interner_free (interners[i]);
  sl_array_clear (&sink->tracks);
  sl_array_clear (&sink->keyed_tracks);
  sl_array_clear (&sink->async);
  sl_array_clear (&sink->async_routes);
  sl_array_clear (&sink->lanes);
  sl_array_clear (&sink->flow_points);
  sl_array_clear (&sink->async_points);
  sl_array_clear (&sink->numbered_points);
  sl_pair_index_clear (&sink->call_index);
  sl_array_clear (&sink->indexed_calls);
  sl_array_clear (&sink->key_stamps);
  g_string_free (sink->metadata, TRUE);
  g_string_free (sink->scratch, TRUE);
  sl_array_clear (&sink->sifted);
  pthread_mutex_destroy (&sink->lock);
  g_clear_error (&sink->error);
  sl_loaded_file_free (sink->file);
  g_free (sink);
}

uint32_t
sl_sink_name (SlSink *sink, SlText name, SlText cat)
{
  return sl_trace_add_name (sink->trace, sink->name_index, name, cat, 0, SL_TEXT (""));
}

uint32_t
sl_sink_anonymous_name (SlSink *sink, SlText name, SlText cat, SlText place)
{
  return sl_trace_add_name (sink->trace, sink->name_index, name, cat, 0, place);
}

uint32_t
sl_sink_colored_name (SlSink *sink, uint32_t name, uint8_t cname)
{
  SlName plain = sink->trace->names.items[name];

  return sl_trace_add_name (sink->trace, sink->name_index, sl_text (plain.name), sl_text (plain.cat), cname,
                            SL_TEXT (""));
}

SlName
sl_sink_get_name (const SlSink *sink, uint32_t name)
{
  return sink->trace->names.items[name];
}

uint32_t
sl_sink_args (SlSink *sink, SlText set)
{
  return sl_interner_add (sink->args, set);
}

const char *
sl_sink_get_args (const SlSink *sink, uint32_t id)
{
  return id == 0 ? SL_ARGS_EMPTY : sl_interner_get (sink->args, id).bytes;
}

void
sl_sink_args_many (SlSink *sink, const SlText *sets, const uint32_t *hashes, uint64_t n, uint32_t *ids)
{
  sl_interner_add_many (sink->args, sets, hashes, n, ids);
}

/* Until it is filled, it is an empty set with its id after it. */
uint32_t
sl_sink_promise_args (SlSink *sink)
{
  uint32_t id = sl_interner_count (sink->args);
  char placeholder[2 + sizeof id] = SL_ARGS_EMPTY;

  memcpy (placeholder + 2, &id, sizeof id);
  return sl_interner_add (sink->args, (SlText){ placeholder, sizeof placeholder });
}

void
sl_sink_fill_args (SlSink *sink, uint32_t id, SlText set)
{
  sl_interner_redirect (sink->args, id, sl_interner_add (sink->args, set.length > 0 ? set : SL_TEXT (SL_ARGS_EMPTY)));
}

uint32_t
sl_sink_lend_args (SlSink *sink, const char *stored)
{
  *sl_array_add (&sink->trace->arg_sets) = stored;
  return (uint32_t) sink->trace->arg_sets.len - 1;
}

void
sl_sink_keep_store (SlSink *sink, GBytes *store)
{
  g_ptr_array_add (sink->trace->arg_stores, g_bytes_ref (store));
}

static uint64_t *
stamp_of (SlSink *sink, const SlValue *key)
{
  uint32_t id = sl_interner_add (sink->arg_keys, key->raw);

  while (sink->key_stamps.len <= id)
    *sl_array_add (&sink->key_stamps) = 0;
  return &sink->key_stamps.items[id];
}

static uint32_t
merge_args (SlSink *sink, SlText of_begin, SlText of_end)
{
  GString *merged = sl_json_open_args (sink->scratch);
  SlArgsIter iter;
  SlValue key, value;

  if (sink->rules & SL_RULE_MERGE_DEEPLY)
    {
      sl_json_merge_args (merged, of_begin.bytes, of_end.bytes);
      return sl_interner_add (sink->args, sl_json_close_args (merged));
    }
  sink->stamp++;
  for (sl_args_iter_init_stored (&iter, of_end.bytes); sl_args_iter_next (&iter, &key, &value);)
    *stamp_of (sink, &key) = sink->stamp;
  for (sl_args_iter_init_stored (&iter, of_begin.bytes); sl_args_iter_next (&iter, &key, &value);)
    if (*stamp_of (sink, &key) != sink->stamp)
      {
        const char *opening_quote = key.raw.bytes - 1;
        sl_json_add_raw (merged, NULL, (SlText){ opening_quote, iter.at - opening_quote });
      }
  sl_json_add_raw (merged, NULL, (SlText){ of_end.bytes + 1, of_end.length - 2 });
  return sl_interner_add (sink->args, sl_json_close_args (merged));
}

uint32_t
sl_sink_merge_args (SlSink *sink, uint32_t of_begin, uint32_t of_end)
{
  if (of_begin == of_end || of_begin == 0 || of_end == 0 || sink->failed)
    return MAX (of_begin, of_end);

  pthread_mutex_lock (&sink->lock);
  uint32_t merged = merge_args (sink, sl_interner_get (sink->args, of_begin), sl_interner_get (sink->args, of_end));
  pthread_mutex_unlock (&sink->lock);
  if (merged % SETS_BETWEEN_CHECKS == 0)
    sl_sink_reserve (sink, 0);
  return merged;
}

void
sl_sink_add_rules (SlSink *sink, SlRules rules)
{
  sink->rules |= rules;
}

gboolean
sl_sink_metadata (SlSink *sink, SlText key, SlText json)
{
  uint32_t n_known = sl_interner_count (sink->metadata_keys);

  if (sl_interner_add (sink->metadata_keys, key) < n_known)
    return FALSE;
  sl_json_add_key (sink->metadata, key);
  sl_json_add_raw (sink->metadata, NULL, json);
  return TRUE;
}

void
sl_sink_set_date (SlSink *sink, int64_t date)
{
  sink->file->date = date;
}

void
sl_sink_set_origin (SlSink *sink, int64_t origin)
{
  sink->origin = origin;
}

void
sl_sink_set_unit (SlSink *sink, SlText unit)
{
  sink->trace->unit = sl_trace_keep (sink->trace, unit);
}

void
sl_sink_set_scales (SlSink *sink, const SlValue *pairs)
{
  SlTrace *trace = sink->trace;
  SlValue key, pair, name, number;
  SlArgsIter iter;
  int64_t factor;

  for (sl_args_iter_init_value (&iter, pairs); sl_args_iter_next (&iter, &key, &pair);)
    if (sl_value_member (&pair, "0", &name) && sl_value_member (&pair, "1", &number)
        && sl_decimal_parse (number.raw, 0, &factor)
        && (trace->scales.len > 0 ? factor > sl_array_last (&trace->scales)->factor : factor == 1))
      *sl_array_add (&trace->scales) = (SlScale){ sl_trace_keep (trace, sl_value_text (&name, sink->scratch)), factor };
  if (trace->scales.len > 0)
    trace->unit = trace->scales.items[0].name;
}

void
sl_sink_set_format (SlSink *sink, const char *format)
{
  sink->format = format;
}

void
sl_sink_set_producer (SlSink *sink, SlText name)
{
  /* Producers that have no name of their own share that of the last, which then stands for them. */
  sink->trace->producer = &sl_producer_other;
  for (const SlProducer *const *producer = sl_producers; *producer; producer++)
    if (sl_text_equal (name, sl_text ((*producer)->name)))
      sink->trace->producer = *producer;
}

void
sl_sink_explain_empty (SlSink *sink, const char *why)
{
  sink->why_empty = sl_trace_keep (sink->trace, sl_text (why));
}

SlJob *
sl_sink_job (const SlSink *sink)
{
  return sink->job;
}
