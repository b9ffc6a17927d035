/* One file's trace, before it is combined with the others and its repairs are put into words. */
#pragma once

#include "base/job.h"
#include "base/json/value.h"
#include "model/trace.h"

#define SL_NO_TIME INT64_MIN
#define SL_NO_OFFSET UINT64_MAX

typedef struct
{
  uint64_t offset; /* in the unpacked file, or SL_NO_OFFSET */
  int64_t time;    /* or SL_NO_TIME */
  uint32_t thread; /* or SL_NONE */
} SlNotePlace;

static inline SlNotePlace
sl_place_in_file (uint64_t offset)
{
  return (SlNotePlace){ offset, SL_NO_TIME, SL_NONE };
}

static inline SlNotePlace
sl_place_on_thread (uint32_t thread, int64_t time)
{
  return (SlNotePlace){ SL_NO_OFFSET, time, thread };
}

typedef struct
{
  uint64_t count;
  SlNotePlace first;
  const char *cause; /* of the first; static, or among the trace's texts; may be NULL */
  uint32_t file;
} SlRepair;

typedef struct
{
  SlTrace *trace;
  int64_t wall_clock;   /* nanoseconds since 1970 when the file's clock read 0, or SL_NO_TIME */
  gboolean joins_clang; /* another of LLVM's tools wrote it, so a build that has it is still clang's */
  SlRepair repairs[SL_N_NOTE_CODES];
  uint64_t unsupported[128]; /* by phase letter */
} SlLoadedFile;

void sl_loaded_file_free (SlLoadedFile *part);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlLoadedFile, sl_loaded_file_free)

/* Moves all of `parts` into the first, lined up in time. */
gboolean sl_loaded_files_combine (GPtrArray *parts, SlJob *job, GError **error);

/* "“N” 1, “O” 2". */
char *sl_loaded_file_list_unsupported (const SlLoadedFile *part);

/* Writes the trace's notes from the part's repairs. */
void sl_loaded_file_write_notes (SlLoadedFile *part);

/* A copy of `text` that lives as long as the trace. */
static inline const char *
sl_trace_keep (SlTrace *trace, SlText text)
{
  return sl_interner_get (trace->texts, sl_interner_add (trace->texts, text)).bytes;
}

/* Takes an interner whose copies are argument sets of the trace. */
void sl_trace_keep_sets (SlTrace *trace, SlInterner *sets);

/* The index of a name. `index` holds the pairs of text ids that the trace has so far, in the same order. */
uint32_t sl_trace_add_name (SlTrace *trace, SlInterner *index, SlText name, SlText cat);

/* Adds a list of [name, factor] pairs to the trace's scales, as far as the factors rise from 1. */
void sl_json_read_scales (SlTrace *trace, const SlValue *pairs);
