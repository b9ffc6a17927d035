/* What a JSON trace says about itself: names, order, metadata and its producer. */
#include "formats/chrome/import.h"

#include <glib/gi18n-lib.h>

#include "base/json/number.h"

void
sl_import_init (SlImport *import, SlBuilder *builder)
{
  *import = (SlImport){ builder,
                        sl_samples_new (builder),
                        sl_interner_new (),
                        sl_interner_new (),
                        sl_interner_new (),
                        .scratch = { g_string_new (NULL), g_string_new (NULL) } };
}

void
sl_import_clear (SlImport *import)
{
  sl_samples_free (import->profiles);
  sl_interner_free (import->async_ids);
  sl_interner_free (import->flow_ids);
  sl_interner_free (import->metadata_keys);
  sl_array_clear (&import->named_without_tid);
  sl_array_clear (&import->key);
  g_string_free (import->scratch[0], TRUE);
  g_string_free (import->scratch[1], TRUE);
}

static const char *
keep_text (SlImport *import, const SlValue *value)
{
  return sl_trace_keep (import->builder->trace, sl_value_text (value, import->scratch[0]));
}

static gboolean
find_arg (SlText args, const char *key, SlValue *value)
{
  SlArgsIter iter;

  sl_args_iter_init_stored (&iter, args.bytes);
  return sl_args_iter_find (&iter, sl_text (key), value) && value->type != SL_VALUE_LITERAL;
}

static int64_t
integer_of (const SlValue *value)
{
  int64_t number = 0;

  return sl_decimal_parse (value->raw, 0, &number) ? number : 0;
}

void
sl_import_metadata_event (SlImport *import, const char *name, uint32_t thread_index, gboolean has_tid, SlText args)
{
  SlThread *thread = &import->builder->threads.items[thread_index].info;
  SlProcess *process = &import->builder->processes.items[thread->process].info;
  SlValue value;

  if (strcmp (name, "process_name") == 0 && find_arg (args, "name", &value))
    process->name = keep_text (import, &value);
  else if (strcmp (name, "process_labels") == 0 && find_arg (args, "labels", &value))
    process->labels = keep_text (import, &value);
  else if (strcmp (name, "process_sort_index") == 0 && find_arg (args, "sort_index", &value))
    process->sort_index = integer_of (&value);
  else if (strcmp (name, "thread_sort_index") == 0 && find_arg (args, "sort_index", &value))
    thread->sort_index = integer_of (&value);
  else if (strcmp (name, "thread_name") == 0 && find_arg (args, "name", &value))
    {
      thread->name = keep_text (import, &value);
      if (!has_tid)
        *sl_array_add (&import->named_without_tid) = thread_index;
    }
}

/* uftrace puts the thread's id where the pid belongs. */
static void
name_threads_by_pid (SlImport *import)
{
  g_autoptr (GHashTable) names = g_hash_table_new (NULL, NULL);
  SlBuilder *builder = import->builder;

  for (uint64_t i = 0; i < import->named_without_tid.len; i++)
    {
      const SlThread *given = &builder->threads.items[import->named_without_tid.items[i]].info;
      const char *pid = builder->processes.items[given->process].info.pid;
      g_hash_table_insert (names, (gpointer) pid, (gpointer) given->name);
    }
  for (uint64_t i = 0; i < builder->threads.len; i++)
    {
      SlThread *thread = &builder->threads.items[i].info;
      thread->name = thread->name ? thread->name : g_hash_table_lookup (names, thread->tid);
    }
}

/* Each is [pid, category, name, value]. */
static void
read_tallies (SlImport *import, const SlValue *tallies)
{
  SlBuilder *builder = import->builder;
  SlValue key, tally, pid, cat, name, value;
  SlArgsIter iter;

  for (sl_args_iter_init_value (&iter, tallies); sl_args_iter_next (&iter, &key, &tally);)
    if (sl_value_member (&tally, "0", &pid) && sl_value_member (&tally, "1", &cat)
        && sl_value_member (&tally, "2", &name) && sl_value_member (&tally, "3", &value))
      {
        uint32_t process = sl_builder_process (builder, sl_value_text (&pid, import->scratch[0]));
        uint32_t index = sl_builder_name (builder, sl_value_text (&name, import->scratch[0]),
                                          sl_value_text (&cat, import->scratch[1]));
        builder->processes.items[process].has_events = TRUE;
        *sl_array_add (&builder->trace->tallies)
            = (SlTally){ index, process, g_ascii_strtoull (value.raw.bytes, NULL, 10) };
      }
}

/* `spanlane-cli convert` writes here what Chrome's format has no place for. */
static void
read_converted (SlImport *import, const SlValue *header)
{
  SlTrace *trace = import->builder->trace;
  SlArgsIter iter;
  SlValue key, value;

  import->converted = import->builder->exact = TRUE;
  for (sl_args_iter_init_value (&iter, header); sl_args_iter_next (&iter, &key, &value);)
    if (sl_text_equal (key.raw, SL_TEXT ("producer")))
      {
        for (SlProducer producer = 0; producer < SL_N_PRODUCERS; producer++)
          trace->producer
              = sl_text_equal (value.raw, sl_text (sl_producer_name (producer))) ? producer : trace->producer;
      }
    else if (sl_text_equal (key.raw, SL_TEXT ("unit")))
      trace->unit = keep_text (import, &value);
    else if (sl_text_equal (key.raw, SL_TEXT ("scales")))
      sl_json_read_scales (trace, &value);
    else if (sl_text_equal (key.raw, SL_TEXT ("tallies")))
      read_tallies (import, &value);
    else if (sl_text_equal (key.raw, SL_TEXT ("origin")))
      import->converted_origin = integer_of (&value);
    else if (sl_text_equal (key.raw, SL_TEXT ("duration")))
      sl_builder_cover (import->builder, 0, MAX (integer_of (&value), 0));
}

/* Looks for the reason why a file that was meant as a trace would give no events. */
static void
explain_member (SlBuilder *builder, SlText key, const SlValue *value)
{
  g_autofree char *valid = g_utf8_make_valid (key.bytes, MIN (key.length, 100));
  g_autofree char *why = NULL;
  SlValue inner;

  if (sl_value_member (value, "traceEvents", &inner))
    why = g_strdup_printf (_ ("its “traceEvents” are inside the object “%s”, not at the top level"), valid);
  else if (sl_text_equal (key, SL_TEXT ("traceEvents")))
    why = g_strdup (_ ("its “traceEvents” is not an array"));
  else if (sl_text_equal (key, SL_TEXT ("head"))
           && (sl_value_member (value, "functionName", &inner) || sl_value_member (value, "callFrame", &inner)))
    why = g_strdup (_ ("it is a V8 profile in the old format, with a “head” tree in place of “nodes”; record it again "
                       "with a newer Node or Chrome"));
  else if (value->type == SL_VALUE_ARRAY && sl_value_member (value, "0", &inner)
           && sl_value_member (&inner, "ph", &inner))
    why = g_strdup_printf (_ ("its events are under “%s”, not under “traceEvents”"), valid);
  if (why)
    builder->why_empty = sl_trace_keep (builder->trace, sl_text (why));
}

/* The date at which the file's clock read 0. LLVM gives it in microseconds, Kineto and VizTracer in nanoseconds. */
static void
read_date (SlImport *import, SlText key, const SlValue *value)
{
  SlValue inner;
  int64_t date = -1;

  if (sl_text_equal (key, SL_TEXT ("beginningOfTime")) && sl_json_time (value, &date))
    import->from_llvm = TRUE;
  else if (sl_text_equal (key, SL_TEXT ("baseTimeNanoseconds")))
    date = sl_decimal_parse (value->raw, 0, &date) ? date : -1;
  else if (sl_text_equal (key, SL_TEXT ("viztracer_metadata"))
           && sl_value_member (value, "baseTimeNanoseconds", &inner))
    date = sl_decimal_parse (inner.raw, 0, &date) ? date : -1;
  if (date >= 0 && !import->converted)
    import->builder->part->wall_clock = date;
}

void
sl_import_member (SlImport *import, SlText key, SlText json)
{
  SlBuilder *builder = import->builder;
  SlValue value = sl_value_from_json (json.bytes);
  uint32_t known_keys = sl_interner_count (import->metadata_keys);

  if (sl_samples_take_member (import->profiles, key, &value))
    return;
  if (sl_text_equal (key, SL_TEXT ("spanlane")) && value.type == SL_VALUE_OBJECT)
    {
      read_converted (import, &value);
      return;
    }
  /* Of documents in a row, the first to have a key keeps it. */
  if (sl_interner_add (import->metadata_keys, key) < known_keys)
    return;
  sl_builder_add_metadata (builder, key, json);
  explain_member (builder, key, &value);
  read_date (import, key, &value);
}

/* lld, opt and LLVM's other tools write the same format, but have no front end. */
static gboolean
is_clang (const SlBuilder *builder)
{
  static const char *const names[]
      = { "ExecuteCompiler", "Frontend", "Source", "InstantiateClass", "InstantiateFunction", "ParseClass", NULL };

  for (uint64_t i = 0; i < builder->trace->names.len; i++)
    {
      const char *name = builder->trace->names.items[i].name;
      if (g_strv_contains (names, g_str_has_prefix (name, "Total ") ? name + strlen ("Total ") : name))
        return TRUE;
    }
  for (uint64_t i = 0; i < builder->processes.len; i++)
    if (builder->processes.items[i].info.name && strstr (builder->processes.items[i].info.name, "clang"))
      return TRUE;
  return FALSE;
}

static gboolean
has_miri_categories (const SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->names.len; i++)
    if (g_str_has_prefix (trace->names.items[i].cat, "miri::")
        || g_str_has_prefix (trace->names.items[i].cat, "rustc_const_eval::"))
      return TRUE;
  return FALSE;
}

SlLoadedFile *
sl_import_finish (SlImport *import, GError **error)
{
  SlTrace *trace = import->builder->trace;

  g_clear_pointer (&import->async_ids, sl_interner_free);
  g_clear_pointer (&import->flow_ids, sl_interner_free);
  if (!import->builder->failed)
    sl_samples_finish (import->profiles);
  name_threads_by_pid (import);
  if (import->from_llvm && !import->converted && is_clang (import->builder))
    trace->producer = SL_PRODUCER_CLANG;
  if (trace->producer == SL_PRODUCER_OTHER && !import->converted && has_miri_categories (trace))
    trace->producer = SL_PRODUCER_MIRI;
  import->builder->part->joins_clang = import->from_llvm && trace->producer == SL_PRODUCER_OTHER;
  import->builder->lanes_are_stacks = trace->producer == SL_PRODUCER_MIRI;

  SlLoadedFile *part = sl_builder_finish (import->builder, error);
  if (part && ABS (trace->origin + import->converted_origin) < SL_MAX_TIME - trace->duration)
    trace->origin += import->converted_origin;
  return part;
}
