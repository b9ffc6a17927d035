/* A shared file is a converted one with the further member "spanlane_share", which arrives here among the metadata. */
#include "base/json/number.h"
#include "import/loaded-file.h"

static const char *
keep_member (SlTrace *trace, const SlValue *object, const char *key)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  return sl_value_member (object, key, &value) ? sl_trace_keep (trace, sl_value_text (&value, scratch)) : "";
}

static const SlProducer *
find_producer (const SlTrace *trace, const char *name)
{
  for (const SlProducer *const *producer = sl_producers; *producer; producer++)
    if (g_str_equal ((*producer)->name, name) && !g_str_equal (name, sl_producer_other.name))
      return *producer;
  return g_str_equal (trace->producer->name, name) ? trace->producer : &sl_producer_other;
}

/* `owners` maps each pid, as the trace keeps it, to its file. */
static void
read_file (SlTrace *trace, const SlValue *file, GHashTable *owners)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue pids, key, pid;
  SlArgsIter iter;

  if (sl_value_member (file, "pids", &pids))
    for (sl_args_iter_init_value (&iter, &pids); sl_args_iter_next (&iter, &key, &pid);)
      g_hash_table_insert (owners, (gpointer) sl_trace_keep (trace, sl_value_text (&pid, scratch)),
                           GUINT_TO_POINTER (trace->files.len));

  SlFile read = { keep_member (trace, file, "name"), find_producer (trace, keep_member (trace, file, "producer")),
                  .is_protobuf = g_str_equal (keep_member (trace, file, "protobuf"), "true") };
  *sl_array_add (&trace->files) = read;
}

static void
restore_files (SlTrace *trace, const SlValue *files)
{
  g_autoptr (GHashTable) owners = g_hash_table_new (g_str_hash, g_str_equal);
  SlValue key, file;
  SlArgsIter iter;

  if (!sl_value_member (files, "0", &file))
    return;
  trace->files.len = 0;
  for (sl_args_iter_init_value (&iter, files); sl_args_iter_next (&iter, &key, &file);)
    read_file (trace, &file, owners);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    trace->tracks.items[i].file
        = GPOINTER_TO_UINT (g_hash_table_lookup (owners, sl_trace_track (trace, trace->tracks.items[i].process)->id));
}

/* A note that the shared file has of its own says the same or more. */
static void
restore_note (SlLoadedFile *file, const SlValue *note)
{
  SlTrace *trace = file->trace;
  const char *name = keep_member (trace, note, "code");
  int64_t count = 0;

  sl_decimal_parse (sl_text (keep_member (trace, note, "count")), 0, &count);
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES && count > 0; code++)
    if (g_str_equal (sl_note_code_name (code), name) && file->repairs[code].count == 0)
      *sl_array_add (&trace->notes)
          = (SlNote){ code, (uint64_t) count, g_strdup (keep_member (trace, note, "message")), -1, SL_NONE };
}

static char *
copy_object (const SlValue *object, const char *key, const char *fallback)
{
  SlValue value;

  if (!sl_value_member (object, key, &value) || value.type != SL_VALUE_OBJECT)
    return g_strdup (fallback);
  return g_strndup (value.raw.bytes, value.raw.length);
}

void
sl_loaded_file_unshare (SlLoadedFile *file)
{
  SlTrace *trace = file->trace;
  SlValue metadata = sl_value_from_json (trace->metadata), share, list, key, item;
  SlArgsIter iter;

  if (trace->files.len > 1 || !sl_value_member (&metadata, "spanlane_share", &share))
    return;

  G_GNUC_UNUSED g_autofree char *old_metadata = trace->metadata;
  trace->metadata = copy_object (&metadata, "otherData", "{}");
  trace->shared_state = copy_object (&share, "state", NULL);
  if (sl_value_member (&share, "files", &list))
    restore_files (trace, &list);
  if (sl_value_member (&share, "notes", &list))
    for (sl_args_iter_init_value (&iter, &list); sl_args_iter_next (&iter, &key, &item);)
      restore_note (file, &item);
}
