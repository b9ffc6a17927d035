/* Notes: what a loader repaired or left out. A trace has at most one of each code. */
#pragma once

#include "base/bounds.h"
#include "model/track.h"

typedef enum
{
  SL_NOTE_TRUNCATED,
  SL_NOTE_BAD_EVENT,
  SL_NOTE_BAD_TEXT,
  SL_NOTE_UNMATCHED_END,
  SL_NOTE_UNFINISHED,
  SL_NOTE_OVERLAP,
  SL_NOTE_NEGATIVE_DURATION,
  SL_NOTE_UNBOUND_FLOW,
  SL_NOTE_UNSUPPORTED_EVENT,
  SL_NOTE_SKIPPED_FILE,
  SL_NOTE_LOST_DATA,
  SL_NOTE_OUTSIDE_RANGE,
  SL_NOTE_SHORT_SPANS,
  SL_NOTE_BUILD_GRAPH,
  SL_NOTE_COMPACTED_LOG,
  SL_NOTE_LEFTOVER,
  SL_NOTE_UNSYMBOLICATED,
  SL_NOTE_REGROUPED,
  SL_NOTE_LACKS_METRIC,
  SL_NOTE_UNMATCHED_TRANSFORM,
  SL_NOTE_NO_LINES,
  SL_NOTE_OTHER_CLOCK,
  SL_NOTE_INNER_LABELS,
  SL_N_NOTE_CODES,
} SlNoteCode;

typedef struct
{
  SlNoteCode code;
  uint64_t count;
  char *message;  /* a sentence with the count and the first place; it may quote the trace */
  int64_t time;   /* of the first place, or −1 if it has none */
  uint32_t track; /* of the first place, or SL_NONE */
} SlNote;

#define SL_NO_OFFSET UINT64_MAX

/* Where a loader met what it notes. */
typedef struct
{
  uint64_t offset; /* in the unpacked file, or SL_NO_OFFSET */
  int64_t time;    /* or SL_NO_TIME */
  uint32_t track;  /* or SL_NONE */
} SlNotePlace;

static inline SlNotePlace
sl_place_in_file (uint64_t offset)
{
  return (SlNotePlace){ offset, SL_NO_TIME, SL_NONE };
}

static inline SlNotePlace
sl_place_on_track (uint32_t track, int64_t time)
{
  return (SlNotePlace){ SL_NO_OFFSET, time, track };
}

/* "truncated", "bad-event", and so on. */
const char *sl_note_code_name (SlNoteCode code);

/* A translated heading of a few words. */
const char *sl_note_code_title (SlNoteCode code);

/* Whether healthy files have this note too. */
gboolean sl_note_code_is_harmless (SlNoteCode code);
