#include "model/note.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *name, *title;
  gboolean harmless;
} CODES[SL_N_NOTE_CODES] = {
  [SL_NOTE_TRUNCATED] = { "truncated", N_ ("The file is cut short") },
  [SL_NOTE_BAD_EVENT] = { "bad-event", N_ ("Broken events") },
  [SL_NOTE_BAD_TEXT] = { "bad-text", N_ ("Repaired text") },
  [SL_NOTE_UNMATCHED_END] = { "unmatched-end", N_ ("Ends without a begin") },
  [SL_NOTE_UNFINISHED] = { "unfinished", N_ ("Unfinished spans"), TRUE },
  [SL_NOTE_OVERLAP] = { "overlap", N_ ("Crossing spans") },
  [SL_NOTE_NEGATIVE_DURATION] = { "negative-duration", N_ ("Negative durations") },
  [SL_NOTE_UNBOUND_FLOW] = { "unbound-flow", N_ ("Flows without an arrow"), TRUE },
  [SL_NOTE_UNSUPPORTED_EVENT] = { "unsupported-event", N_ ("Events that are not shown"), TRUE },
  [SL_NOTE_SKIPPED_FILE] = { "skipped-file", N_ ("Skipped files") },
  [SL_NOTE_LOST_DATA] = { "lost-data", N_ ("Lost data") },
  [SL_NOTE_OUTSIDE_RANGE] = { "outside-range", N_ ("Only a range is loaded"), TRUE },
  [SL_NOTE_SHORT_SPANS] = { "short-spans", N_ ("Short spans are merged"), TRUE },
  [SL_NOTE_BUILD_GRAPH] = { "build-graph", N_ ("The build’s graph is not whole") },
  [SL_NOTE_COMPACTED_LOG] = { "compacted-log", N_ ("The log has been compacted") },
  [SL_NOTE_LEFTOVER] = { "leftover", N_ ("Traces of other runs"), TRUE },
  [SL_NOTE_UNSYMBOLICATED] = { "unsymbolicated", N_ ("Frames without a name"), TRUE },
  [SL_NOTE_REGROUPED] = { "regrouped-samples", N_ ("Samples out of order") },
  [SL_NOTE_LACKS_METRIC] = { "lacks-metric", N_ ("Threads without the metric"), TRUE },
  [SL_NOTE_UNMATCHED_TRANSFORM] = { "unmatched-transform", N_ ("Transforms that match nothing") },
  [SL_NOTE_NO_LINES] = { "no-source-lines", N_ ("No source lines"), TRUE },
  [SL_NOTE_OTHER_CLOCK] = { "other-clock", N_ ("Samples at another time") },
  [SL_NOTE_INNER_LABELS] = { "inner-labels", N_ ("Labels only on innermost frames") },
};

const char *
sl_note_code_name (SlNoteCode code)
{
  return CODES[code].name;
}

const char *
sl_note_code_title (SlNoteCode code)
{
  return _ (CODES[code].title);
}

gboolean
sl_note_code_is_harmless (SlNoteCode code)
{
  return CODES[code].harmless;
}
