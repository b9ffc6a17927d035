/* The member "spanlane": what Chrome's format has no place for. Other viewers ignore it. */
#include "base/json/text.h"
#include "export/chrome/writer.h"

typedef struct
{
  SlChromeWriter *writer;
  uint32_t n_entries;
} Listing;

/* Opens an entry that belongs to the track `above`, and gives its number. */
static uint32_t
open_entry (Listing *listing, const char *type, uint32_t above)
{
  SlChromeWriter *writer = listing->writer;
  const SlTrack *track = sl_trace_track (writer->trace, above);
  GString *out = writer->text;

  sl_json_new_line (out);
  sl_json_open (out, NULL, '{');
  sl_json_add_string (out, "type", type);
  if (track->type == SL_TRACK_THREAD)
    sl_json_add_raw (out, "tid", sl_text (writer->ids[above]));
  if (track->type != SL_TRACK_THREAD && track->type != SL_TRACK_PROCESS)
    sl_json_add_unsigned (out, "above", above == SL_NONE ? 0 : writer->track_numbers[above]);
  else if (track->process != SL_NONE)
    sl_json_add_raw (out, "pid", sl_text (writer->ids[track->process]));
  return ++listing->n_entries;
}

static void
list_track (Listing *listing, uint32_t index)
{
  const SlTrack *track = &listing->writer->trace->tracks.items[index];
  const char *const keys[] = { "name", "id", "series", "unit" };
  const char *const texts[] = { track->named ? track->name : "", track->id, track->labels, track->unit };
  GString *out = listing->writer->text;

  listing->writer->track_numbers[index] = open_entry (listing, sl_track_type_name (track->type),
                                                      track->type == SL_TRACK_SAMPLES ? track->thread : track->parent);
  for (size_t i = 0; i < G_N_ELEMENTS (keys); i++)
    if (*texts[i])
      sl_json_add_string (out, keys[i], texts[i]);
  sl_json_add_unsigned (out, "rank", index);
  sl_json_close (out, '}');
}

/* Each further stack is listed by itself, so that its spans nest as they did, whatever a filter or a range left. */
static void
list_stacks (Listing *listing, uint32_t index)
{
  SlChromeWriter *writer = listing->writer;
  const SlTrack *track = &writer->trace->tracks.items[index];

  for (uint32_t i = track->first_row; i < track->first_row + track->n_rows; i++)
    {
      const SlRow *row = &writer->trace->rows.items[i];

      if (row->depth > 0)
        writer->row_numbers[i] = writer->row_numbers[i - 1];
      else if (i == track->first_row || row->kind == SL_KIND_INSTANT || row->kind == SL_KIND_TOTAL)
        writer->row_numbers[i] = writer->track_numbers[index];
      else if (writer->parts.has_row[i])
        {
          writer->row_numbers[i] = open_entry (listing, "stack", index);
          sl_json_close (writer->text, '}');
        }
    }
}

static void
write_tracks (SlChromeWriter *writer)
{
  Listing listing = { writer };

  sl_json_open (writer->text, "tracks", '[');
  for (uint32_t i = 0; i < writer->trace->tracks.len; i++)
    {
      SlTrackType type = writer->trace->tracks.items[i].type;

      if (!writer->parts.has_track[i])
        continue;
      if (type != SL_TRACK_PROCESS && type != SL_TRACK_THREAD)
        list_track (&listing, i);
      list_stacks (&listing, i);
    }
  sl_json_close (writer->text, ']');
}

static void
write_tallies (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  GString *out = writer->text;

  sl_json_open (out, "tallies", '[');
  for (uint64_t i = 0; writer->parts.everything && i < trace->tallies.len; i++)
    {
      const SlTally *tally = &trace->tallies.items[i];

      sl_json_open (out, NULL, '[');
      sl_json_add_raw (out, NULL, sl_text (writer->ids[tally->process]));
      sl_json_add_string (out, NULL, trace->names.items[tally->name].cat);
      sl_json_add_string (out, NULL, trace->names.items[tally->name].name);
      sl_json_add_unsigned (out, NULL, tally->value);
      sl_json_close (out, ']');
    }
  sl_json_close (out, ']');
}

static void
write_scales (const SlTrace *trace, GString *out)
{
  sl_json_open (out, "scales", '[');
  for (uint64_t i = 0; i < trace->scales.len; i++)
    {
      sl_json_open (out, NULL, '[');
      sl_json_add_string (out, NULL, trace->scales.items[i].name);
      sl_json_add_integer (out, NULL, trace->scales.items[i].factor);
      sl_json_close (out, ']');
    }
  sl_json_close (out, ']');
}

void
sl_chrome_write_header (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  SlRange range = writer->scope->range;
  GString *out = writer->text;

  sl_json_open (out, NULL, '{');
  sl_json_open (out, "spanlane", '{');
  sl_json_add_integer (out, "version", 1);
  sl_json_add_string (out, "producer", trace->producer->name);
  sl_json_add_string (out, "unit", trace->unit);
  write_scales (trace, out);
  sl_json_add_integer (out, "origin",
                       (int64_t) ((uint64_t) trace->origin + (uint64_t) MIN (range.from, trace->duration)));
  sl_json_add_integer (out, "duration", MAX (MIN (range.to, trace->duration) - range.from, 0));
  write_tallies (writer);
  write_tracks (writer);
  sl_json_close (out, '}');
  sl_json_new_line (out);
  if (writer->keeps_profile)
    sl_chrome_write_profile (writer);
  if (writer->state)
    sl_chrome_write_share (writer);
  sl_json_add_string (out, "displayTimeUnit", "ns");
  if (trace->metadata && !g_str_equal (trace->metadata, "{}"))
    {
      sl_json_new_line (out);
      sl_json_add_key (out, SL_TEXT ("otherData"));
      sl_json_append_value (out, sl_text (trace->metadata));
    }
  sl_json_new_line (out);
  sl_json_open (out, "traceEvents", '[');
}
