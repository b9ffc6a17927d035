#include "import/loaded-file.h"

SlLoadedFile *
sl_loaded_file_new (void)
{
  SlLoadedFile *file = g_new0 (SlLoadedFile, 1);

  file->trace = sl_trace_new ();
  file->date = SL_NO_TIME;
  file->unsupported_kinds = sl_interner_new ();
  return file;
}

void
sl_loaded_file_free (SlLoadedFile *file)
{
  if (!file)
    return;
  for (SlNoteCode code = 0; code < SL_N_NOTE_CODES; code++)
    g_free (file->repairs[code].cause);
  sl_trace_unref (file->trace);
  sl_interner_free (file->unsupported_kinds);
  sl_array_clear (&file->unsupported_counts);
  g_free (file);
}

void
sl_loaded_file_count_unsupported (SlLoadedFile *file, SlText kind, uint64_t count)
{
  uint32_t id = sl_interner_add (file->unsupported_kinds, kind);

  while (file->unsupported_counts.len <= id)
    *sl_array_add (&file->unsupported_counts) = 0;
  file->unsupported_counts.items[id] += count;
}

uint32_t
sl_trace_add_name (SlTrace *trace, SlInterner *index, SlText name, SlText cat, uint8_t cname, SlText place)
{
  const uint32_t ids[] = { sl_interner_add (trace->texts, name), sl_interner_add (trace->texts, cat), cname,
                           place.length > 0 ? sl_interner_add (trace->texts, place) : 0 };
  uint32_t id = sl_interner_add (index, (SlText){ (const char *) ids, sizeof ids }) - 1;

  if (id == trace->names.len)
    *sl_array_add (&trace->names) = (SlName){ sl_interner_get (trace->texts, ids[0]).bytes,
                                              sl_interner_get (trace->texts, ids[1]).bytes,
                                              ids[0],
                                              ids[1],
                                              cname,
                                              ids[3] };
  return id;
}
