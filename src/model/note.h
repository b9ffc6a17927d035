/* Notes: what a loader repaired or left out. A trace has at most one of each code. */
#pragma once

#include <glib.h>
#include <stdint.h>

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
  SL_N_NOTE_CODES,
} SlNoteCode;

typedef struct
{
  SlNoteCode code;
  uint64_t count;
  char *message;   /* a sentence with the count and the first place; it may quote the trace */
  int64_t time;    /* of the first place, or −1 if it has none */
  uint32_t thread; /* of the first place, or SL_NONE */
} SlNote;

/* "truncated", "bad-event", and so on. */
const char *sl_note_code_name (SlNoteCode code);

/* A translated heading of a few words. */
const char *sl_note_code_title (SlNoteCode code);

/* Whether healthy files have this note too. */
gboolean sl_note_code_is_harmless (SlNoteCode code);
