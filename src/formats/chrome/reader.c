#include "formats/chrome/reader.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

enum
{
  EVENTS_PER_BATCH = 4096,
  /* So many objects without one event among them are some other JSON. */
  BAD_BEFORE_REFUSAL = 10000,
  ENDINGS_TRIED = 16,
  BYTES_ALIKE = 6, /* at the start of two objects that are siblings */
};

/* One pass over the pending text. Each step gives the place to go on from, or NULL to wait for more text. */
typedef struct
{
  SlJsonReader *reader;
  SlSink *sink;
  SlLexer lexer;
  gboolean at_end; /* of the file */
} Pass;

void
sl_json_reader_clear (SlJsonReader *reader)
{
  sl_array_clear (&reader->pending);
  sl_batch_clear (&reader->batch);
}

gboolean
sl_json_reader_expects_event (const SlJsonReader *reader)
{
  return reader->pending.len == 0 && reader->state != SL_IN_OBJECT;
}

const char *
sl_json_skip_filler (const char *at, const char *end)
{
  for (;;)
    if (*at == ',' || ((uint8_t) *at <= ' ' && at < end))
      at++;
    else if (G_UNLIKELY (*at == '\xEF') && at[1] == '\xBB' && at[2] == '\xBF')
      at += 3;
    else
      return at;
}

static uint64_t
offset_of (const Pass *pass, const char *at)
{
  return pass->reader->offset + (uint64_t) (at - pass->reader->pending.items);
}

static gboolean
has_seen_events (const Pass *pass)
{
  return pass->reader->import->n_events + pass->reader->batch.events.len > 0;
}

static void
import_events (SlJsonReader *reader)
{
  sl_batch_seal (&reader->batch);
  sl_import_batch (reader->import, &reader->batch);
}

static void
note_bad (Pass *pass, const char *at, const char *cause)
{
  /* A refusal names the first fault, which may be in an event that is still waiting. */
  if (!pass->reader->import->has_explained)
    import_events (pass->reader);
  sl_import_note_bad (pass->reader->import, sl_place_in_file (offset_of (pass, at)), cause);
  if (++pass->reader->n_bad == BAD_BEFORE_REFUSAL && !has_seen_events (pass))
    sl_sink_fail (pass->sink, g_error_new (SL_ERROR, SL_ERROR_NOT_A_TRACE,
                                           _ ("not a Chrome trace: it has no usable events (%s)"), cause));
}

static const char *
previous_visible (const char *at, const char *limit)
{
  do
    at--;
  while (at > limit && (uint8_t) *at <= ' ');
  return at;
}

/* Whether two objects start alike. That tells the next broken event from an object inside this one. */
static gboolean
is_next_sibling (const char *broken, const char *candidate)
{
  const char *before = previous_visible (candidate, broken);
  const char *key = sl_lex_space (broken + 1), *other_key = sl_lex_space (candidate + 1);

  before = *before == ',' ? previous_visible (before, broken) : before;
  return *broken == '{' && *before == '}' && strncmp (key, other_key, BYTES_ALIKE) == 0;
}

/* Gives the start of the first event after broken text, the end of the text if there is none, or NULL to wait. */
static const char *
find_next_event (Pass *pass, const char *broken)
{
  const char *end = pass->lexer.end;

  for (const char *at = broken + 1; at < end && (at = memchr (at, '{', end - at)); at++)
    {
      if (*previous_visible (at, broken) == ':' && *broken == '{' && at[-1] != '\n')
        continue;

      SlScan scan = sl_scan_fields (&pass->lexer, at, &pass->reader->batch.fields);
      gboolean incomplete = scan.outcome == SL_SCAN_FAILED && pass->lexer.failure == SL_LEX_INCOMPLETE;
      if (!pass->at_end && (incomplete || end - sl_lex_space (at + 1) < BYTES_ALIKE))
        return NULL;
      if (scan.outcome == SL_SCAN_EVENT || scan.outcome == SL_SCAN_DOCUMENT
          || (scan.outcome == SL_SCAN_FAILED
              && (is_next_sibling (broken, at) || (incomplete && scan.has_phase && at[-1] == '\n'))))
        return at;
    }
  return pass->at_end ? end : NULL;
}

/* Whether nothing but the rest of the document follows a closing bracket. */
static gboolean
ends_document (Pass *pass, const char *at)
{
  const char *end = pass->lexer.end;
  SlValue key, value;

  at = sl_json_skip_filler (at + 1, end);
  if (pass->reader->state != SL_IN_EVENTS)
    return at == end;
  while (*at == '"' && (at = sl_lex_key (&pass->lexer, at, &key)) && (at = sl_lex_value (&pass->lexer, at, &value)))
    at = sl_json_skip_filler (at, end);
  return at && *at == '}' && sl_json_skip_filler (at + 1, end) == end;
}

/* The bracket that closes the events after a broken last one, or NULL. */
static const char *
find_ending (Pass *pass, const char *broken)
{
  const char *end = pass->lexer.end;
  int32_t tries = 0;

  for (const char *at = broken + 1; at < end && tries < ENDINGS_TRIED && (at = memchr (at, ']', end - at)); at++)
    if (*previous_visible (at, broken) == '}' || at[-1] == '\n')
      {
        if (ends_document (pass, at))
          return at;
        tries++;
      }
  return NULL;
}

/* The item at `start` did not scan, for the reason in the lexer. */
static const char *
recover (Pass *pass, const char *start)
{
  SlLexFailure failure = pass->lexer.failure;
  const char *next = NULL, *end = pass->lexer.end;

  if (failure == SL_LEX_TOO_DEEP)
    sl_sink_fail (pass->sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                                           _ ("the JSON at byte %.0f nests deeper than the limit of %d levels"),
                                           (double) offset_of (pass, start), SL_MAX_JSON_DEPTH));
  else if (failure == SL_LEX_BROKEN || pass->at_end)
    next = find_next_event (pass, start);
  if (!next)
    return NULL;

  const char *ending = next == end && pass->reader->state != SL_IN_OBJECT ? find_ending (pass, start) : NULL;
  const char *last = previous_visible (end, start);
  if (next == end && !ending && (failure == SL_LEX_INCOMPLETE || end[-1] == '\0'))
    sl_sink_note (pass->sink, SL_NOTE_TRUNCATED, sl_place_in_file (offset_of (pass, start)), NULL);
  else
    note_bad (pass, start, _ ("it is not valid JSON"));
  if (pass->reader->state == SL_IN_OBJECT)
    pass->reader->state = next == end && *last == '}' ? SL_AT_TOP : SL_IN_EVENTS;
  return ending ? ending : next;
}

static const char *
enter (Pass *pass, const char *bracket, SlJsonReaderState state)
{
  pass->reader->state = state;
  return bracket + 1;
}

/* An object at the top level is an event if it has "ph", and a document if it has not. */
static const char *
read_object (Pass *pass, const char *at)
{
  SlScan scan = sl_scan_event (&pass->lexer, at, &pass->reader->batch);
  gboolean at_top = pass->reader->state == SL_AT_TOP;
  gboolean among_events
      = !at_top || (has_seen_events (pass) && sl_looks_like_event (&(SlLexer){ pass->lexer.end }, at));

  switch (scan.outcome)
    {
    case SL_SCAN_DOCUMENT:
      return enter (pass, at, SL_IN_OBJECT);
    case SL_SCAN_OTHER:
      if (!among_events)
        return enter (pass, at, SL_IN_OBJECT);
      note_bad (pass, at, _ ("an object has no “ph”"));
      return scan.next;
    case SL_SCAN_FAILED:
      if (pass->lexer.failure == SL_LEX_INCOMPLETE && !pass->at_end)
        return NULL;
      return among_events || scan.has_phase ? recover (pass, at) : enter (pass, at, SL_IN_OBJECT);
    default:
      return scan.next;
    }
}

static const char *
read_among_events (Pass *pass, const char *at)
{
  SlJsonReaderState state = pass->reader->state;
  SlValue value;

  if (*at == '{')
    return read_object (pass, at);
  if (*at == ']')
    return enter (pass, at, state == SL_IN_EVENTS ? SL_IN_OBJECT : SL_AT_TOP);
  /* A program that starts again appends a new array to the one that it never closed. */
  if (*at == '[')
    return enter (pass, at, state == SL_AT_TOP ? SL_IN_ARRAY : state);
  if (*at == '}' && state == SL_AT_TOP)
    return at + 1;

  const char *next = sl_lex_value (&pass->lexer, at, &value);
  if (next && (*next == ',' || *next == ']') && state != SL_AT_TOP)
    {
      note_bad (pass, at, _ ("an item is not an object"));
      return next;
    }
  pass->lexer.failure = SL_LEX_BROKEN;
  return recover (pass, at);
}

static void
import_member (Pass *pass, const char *member, const SlValue *key, SlText json)
{
  g_autoptr (GString) name = g_string_new (NULL);

  if (!sl_sink_reserve_heap (pass->sink, 12 * json.length))
    return;
  if (pass->lexer.flaws & SL_FLAW_TEXT)
    sl_sink_note (pass->sink, SL_NOTE_BAD_TEXT, sl_place_in_file (offset_of (pass, member)), NULL);

  g_autoptr (GString) valid = g_string_sized_new (json.length);
  sl_lex_append_repaired (valid, json);
  import_events (pass->reader);
  sl_import_member (pass->reader->import, sl_lex_text (key, name), (SlText){ valid->str, valid->len });
}

/* The file ends inside a list such as "samples". Its whole items are kept. */
static void
import_cut_list (Pass *pass, const char *member, const SlValue *key, const char *list)
{
  const char *kept = list + 1, *next;
  SlValue item;

  while ((next = sl_lex_value (&pass->lexer, sl_json_skip_filler (kept, pass->lexer.end), &item)))
    kept = next;
  sl_sink_note (pass->sink, SL_NOTE_TRUNCATED, sl_place_in_file (offset_of (pass, kept)), NULL);
  if (!sl_sink_reserve_heap (pass->sink, kept - list))
    return;

  g_autoptr (GString) closed = g_string_append_c (g_string_new_len (list, kept - list), ']');
  import_member (pass, member, key, (SlText){ closed->str, closed->len });
}

static const char *
read_member (Pass *pass, const char *at)
{
  SlValue key, value;

  if (*at == '}')
    return enter (pass, at, SL_AT_TOP);
  /* The array around a document that was itself in an array. */
  if (*at == ']')
    return at + 1;
  pass->lexer.flaws = 0;

  const char *start = sl_lex_key (&pass->lexer, at, &key);
  if (start && *start == '[' && sl_text_equal (key.raw, SL_TEXT ("traceEvents")))
    return enter (pass, start, SL_IN_EVENTS);

  const char *next = start ? sl_lex_value (&pass->lexer, start, &value) : NULL;
  if (next)
    import_member (pass, at, &key, (SlText){ start, next - start });
  else if (start && *start == '[' && pass->at_end && pass->lexer.failure == SL_LEX_INCOMPLETE)
    {
      import_cut_list (pass, at, &key, start);
      return pass->lexer.end;
    }
  return next ? next : recover (pass, at);
}

static void
read_pending (SlJsonReader *reader, gboolean at_end)
{
  sl_array_reserve (&reader->pending, reader->pending.len + SL_JSON_PADDING);

  char *text = reader->pending.items, *end = memset (text + reader->pending.len, 0, SL_JSON_PADDING);
  Pass pass = { reader, reader->import->sink, { end }, at_end };
  const char *at = text;

  sl_batch_begin (&reader->batch, text, reader->offset);
  while ((at = sl_json_skip_filler (at, end)) < end && !sl_sink_failed (pass.sink))
    {
      const char *next = reader->state == SL_IN_OBJECT ? read_member (&pass, at) : read_among_events (&pass, at);
      if (!next)
        break;
      at = next;
      if (reader->batch.events.len == EVENTS_PER_BATCH && sl_sink_check (pass.sink))
        import_events (reader);
    }
  import_events (reader);
  reader->offset = offset_of (&pass, at);
  reader->pending.len = end - at;
  memmove (text, at, reader->pending.len);
  /* Doubling keeps an event of many chunks from being scanned once for each. */
  reader->retry_length = MIN (2 * reader->pending.len, SL_MAX_EVENT_BYTES + 1);
}

void
sl_json_reader_read (SlJsonReader *reader, SlText text, uint64_t offset)
{
  SlSink *sink = reader->import->sink;

  /* A long event is copied into a batch, and from there into the trace. */
  if (text.length == 0 || !sl_sink_reserve_heap (sink, 5 * reader->pending.len))
    return;
  if (reader->pending.len == 0)
    reader->offset = offset;
  sl_array_reserve (&reader->pending, reader->pending.len + text.length);
  memcpy (reader->pending.items + reader->pending.len, text.bytes, text.length);
  reader->pending.len += text.length;
  if (reader->pending.len >= reader->retry_length)
    read_pending (reader, FALSE);
  if (reader->pending.len > SL_MAX_EVENT_BYTES)
    sl_sink_fail (sink, g_error_new (SL_ERROR, SL_ERROR_LIMIT,
                                     _ ("the event or value at byte %.0f is larger than the limit of %d MiB"),
                                     (double) reader->offset, SL_MAX_EVENT_MIB));
}

void
sl_json_reader_end (SlJsonReader *reader)
{
  read_pending (reader, TRUE);
  if (reader->state == SL_IN_OBJECT || reader->state == SL_IN_EVENTS)
    sl_sink_note (reader->import->sink, SL_NOTE_TRUNCATED, sl_place_in_file (SL_NO_OFFSET), NULL);
}
