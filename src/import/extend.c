#include "import/extend.h"

#include "import/loaded-file.h"

static uint32_t
move_text (SlTrace *trace, const SlTrace *from, uint32_t text)
{
  return sl_interner_add (trace->texts, sl_interner_get (from->texts, text));
}

static SlName
move_name (SlTrace *trace, const SlTrace *from, SlName name)
{
  name.name_text = move_text (trace, from, name.name_text);
  name.cat_text = move_text (trace, from, name.cat_text);
  name.place_text = move_text (trace, from, name.place_text);
  name.name = sl_interner_get (trace->texts, name.name_text).bytes;
  name.cat = sl_interner_get (trace->texts, name.cat_text).bytes;
  return name;
}

static uint32_t
shift_index (uint32_t index, uint64_t by)
{
  return index == SL_NONE ? SL_NONE : index + (uint32_t) by;
}

static SlTrack
move_track (SlTrace *trace, SlTrack track)
{
  const SlTrace *plain = trace->plain;
  const char **texts[] = { &track.name, &track.id, &track.labels, &track.unit };

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    *texts[i] = sl_trace_keep (trace, sl_text (*texts[i]));
  track.full_name = track.name;
  track.type = SL_TRACK_QUERY;
  track.process = track.thread = SL_NONE;
  track.parent = shift_index (track.parent, plain->tracks.len);
  track.after = shift_index (track.after, plain->tracks.len);
  track.counter = shift_index (track.counter, plain->counters.len);
  track.first_row = shift_index (track.first_row, plain->rows.len);
  return track;
}

static SlRow
move_row (const SlTrace *plain, const SlRow *row)
{
  SlRow moved = { .n_spans = row->n_spans,
                  .track = shift_index (row->track, plain->tracks.len),
                  .depth = row->depth,
                  .kind = row->kind };
  SlPackedSpan spans[SL_BLOCK_SPANS];

  for (uint64_t first = 0, n; (n = MIN (row->n_spans - first, SL_BLOCK_SPANS)) > 0; first += n)
    {
      for (uint64_t i = 0; i < n; i++)
        {
          SlSpan span = sl_row_span (row, first + i);

          span.name += (uint32_t) plain->names.len;
          span.args += span.args > 0 ? (uint32_t) plain->arg_sets.len : 0;
          spans[i] = sl_span_pack (span);
        }
      sl_blocks_append (&moved.blocks, spans, n);
    }
  return moved;
}

SlTrace *
sl_trace_extend (const SlTrace *plain, SlTrace *extra)
{
  SlTrace *trace = sl_trace_new_extension (plain);

  for (uint64_t i = 0; i < plain->names.len; i++)
    trace->names.items[i] = move_name (trace, plain, plain->names.items[i]);
  for (uint64_t i = 0; i < extra->names.len; i++)
    *sl_array_add (&trace->names) = move_name (trace, extra, extra->names.items[i]);
  for (uint64_t i = 0; i < extra->arg_sets.len; i++)
    *sl_array_add (&trace->arg_sets) = extra->arg_sets.items[i];
  for (guint i = 0; i < extra->arg_stores->len; i++)
    g_ptr_array_add (trace->arg_stores, g_bytes_ref (extra->arg_stores->pdata[i]));
  for (uint64_t i = 0; i < extra->tracks.len; i++)
    *sl_array_add (&trace->tracks) = move_track (trace, extra->tracks.items[i]);
  for (uint64_t i = 0; i < extra->rows.len; i++)
    *sl_array_add (&trace->rows) = move_row (plain, &extra->rows.items[i]);
  for (uint64_t i = 0; i < extra->counters.len; i++)
    {
      extra->counters.items[i].track += (uint32_t) plain->tracks.len;
      *sl_array_add (&trace->counters) = extra->counters.items[i];
    }
  extra->counters.len = 0;
  return trace;
}
