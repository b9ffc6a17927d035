/* One file's trace, before it is combined with the others and its repairs are put into words. */
#pragma once

#include "model/trace.h"

typedef struct
{
  uint64_t count;
  SlNotePlace first;
  char *cause; /* of the first; may be NULL */
  uint32_t file;
} SlRepair;

typedef struct
{
  SlTrace *trace;
  int64_t date; /* nanoseconds since 1970 when the file's clock read 0, or SL_NO_TIME */
  gboolean has_step;
  SlSpanRef step; /* that it was written in, among the spans of the build's log */
  SlRepair repairs[SL_N_NOTE_CODES];
  SlInterner *unsupported_kinds;
  SL_ARRAY (uint64_t) unsupported_counts; /* by kind */
} SlLoadedFile;

SlLoadedFile *sl_loaded_file_new (void);
void sl_loaded_file_free (SlLoadedFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLoadedFile, sl_loaded_file_free)

/* Counts a repair that has no place within its file. `file` may be SL_NONE, and `cause` NULL. */
static inline void
sl_repair_count (SlRepair *repair, uint32_t file, const char *cause)
{
  if (repair->count++ == 0)
    *repair = (SlRepair){ 1, sl_place_in_file (SL_NO_OFFSET), g_strdup (cause), file };
}

void sl_loaded_file_count_unsupported (SlLoadedFile *file, SlText kind, uint64_t count);

/* "“N” 1, “O” 2". */
char *sl_loaded_file_list_unsupported (const SlLoadedFile *file);

/* Writes the trace's notes from the file's repairs. */
void sl_loaded_file_write_notes (SlLoadedFile *file);

/* Moves all of `files` into the first, lined up in time. `shift` is an excerpt's. */
gboolean sl_loaded_files_combine (GPtrArray *files, int64_t shift, SlJob *job, GError **error);

/* Gives a shared file back the files, metadata and notes of the trace that it was written from, and its state. */
void sl_loaded_file_unshare (SlLoadedFile *file);

/* Leaves out what is not in the excerpt, and counts it among the repairs. */
gboolean sl_loaded_file_trim (SlLoadedFile *file, SlExcerpt excerpt, SlJob *job, GError **error);

/* A copy of `text` that lives as long as the trace. */
static inline const char *
sl_trace_keep (SlTrace *trace, SlText text)
{
  return sl_interner_get (trace->texts, sl_interner_add (trace->texts, text)).bytes;
}

/* The index of a name. `index` holds the names that the trace has so far, in the same order. */
uint32_t sl_trace_add_name (SlTrace *trace, SlInterner *index, SlText name, SlText cat, uint8_t cname, SlText place);
