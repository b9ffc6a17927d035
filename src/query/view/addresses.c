#include "query/view/addresses.h"

#include "model/args.h"
#include "model/format.h"

enum
{
  MAX_NAME_CHARS = 200,
  /* How many spans of a row that start together are compared. */
  MAX_CANDIDATES = 4096,
};

const char *
sl_track_id_name (const SlTrace *trace, const SlTrack *track)
{
  const SlFile *file = &trace->files.items[track->file];
  const SlTrack *thread = sl_trace_track (trace, track->thread);

  if (track->type == SL_TRACK_PROCESS && trace->files.len > 1 && (file->producer->named_after_file || !track->named))
    return file->name;
  if (track->type == SL_TRACK_PROCESS)
    return track->named ? track->name : NULL;
  if (track->type == SL_TRACK_LANE || track->type == SL_TRACK_OWN || track->type == SL_TRACK_CPU
      || track->type == SL_TRACK_QUERY)
    return track->name;
  return thread->named ? thread->name : NULL;
}

GStrv
sl_track_ids_new (const SlTrace *trace)
{
  g_autoptr (GHashTable) uses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GStrv ids = g_new0 (char *, trace->tracks.len + 1);

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      const SlTrack *track = &trace->tracks.items[i];
      const char *name = sl_track_id_name (trace, track);
      GString *id = g_string_new (track->parent == SL_NONE ? NULL : ids[track->parent]);
      size_t type_end
          = g_string_append (g_string_append (id, id->len > 0 ? "/" : ""), sl_track_type_name (track->type))->len;

      if (name && *name)
        sl_append_line (g_string_append_c (id, ':'), sl_text (name), MAX_NAME_CHARS);

      uint32_t n_uses = GPOINTER_TO_UINT (g_hash_table_lookup (uses, id->str)) + 1;
      g_autofree char *number = g_strdup_printf ("#%u", n_uses);
      g_hash_table_insert (uses, g_strdup (id->str), GUINT_TO_POINTER (n_uses));
      ids[i] = g_string_free (g_string_insert (id, (gssize) type_end, n_uses > 1 ? number : ""), FALSE);
    }
  return ids;
}

GArray *
sl_track_ids_find (const SlTrace *trace, const char *const *ids, const GPtrArray *wanted)
{
  g_autoptr (GHashTable) set = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GArray) tracks = g_array_new (FALSE, FALSE, sizeof (uint32_t));

  for (guint i = 0; i < wanted->len; i++)
    g_hash_table_add (set, wanted->pdata[i]);
  for (uint32_t track = 0; track < trace->tracks.len; track++)
    if (trace->tracks.items[track].n_rows > 0 && g_hash_table_contains (set, ids[track]))
      g_array_append_val (tracks, track);
  return tracks->len > 0 ? g_steal_pointer (&tracks) : NULL;
}

/* A name can be as large as a file. */
static char *
name_of (const SlTrace *trace, SlSpan span)
{
  return sl_format_line (sl_interner_get (trace->texts, sl_trace_name (trace, span)->name_text), MAX_NAME_CHARS);
}

static char *
detail_of (const SlTrace *trace, SlSpan span)
{
  const size_t most_chars = 200;
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  if (!sl_args_detail (trace, span.args, sl_trace_name (trace, span)->name, &value) || value.raw.length > PATH_MAX)
    return NULL;

  GString *line = g_string_new (NULL);
  sl_append_value (line, sl_value_text (&value, scratch), most_chars);
  return g_string_free (line, FALSE);
}

SlSpanAddress
sl_span_address_new (const SlTrace *trace, const char *const *ids, SlSpanRef ref)
{
  if (ref == SL_NO_SPAN)
    return (SlSpanAddress){ 0 };

  const SlRow *row = sl_trace_row (trace, ref);
  SlSpan span = sl_trace_span (trace, ref);
  return (SlSpanAddress){ g_strdup (ids[row->track]), name_of (trace, span), span.start, row->depth,
                          detail_of (trace, span) };
}

SlSpanAddress
sl_span_address_copy (const SlSpanAddress *address)
{
  return (SlSpanAddress){ g_strdup (address->track), g_strdup (address->name), address->start, address->depth,
                          g_strdup (address->detail) };
}

void
sl_span_address_clear (SlSpanAddress *address)
{
  g_clear_pointer (&address->track, g_free);
  g_clear_pointer (&address->name, g_free);
  g_clear_pointer (&address->detail, g_free);
}

static SlSpanRef
find_in_row (const SlSpanAddress *address, const SlTrace *trace, uint32_t index)
{
  const SlRow *row = &trace->rows.items[index];
  uint64_t end = sl_row_count_started (row, address->start);

  for (uint64_t i = end; i > 0 && end - i < MAX_CANDIDATES && sl_row_start (row, i - 1) == address->start; i--)
    {
      g_autofree char *name = name_of (trace, sl_row_span (row, i - 1));

      if (g_str_equal (name, address->name))
        return sl_span_ref (index, i - 1);
    }
  return SL_NO_SPAN;
}

SlSpanRef
sl_span_address_find (const SlSpanAddress *address, const SlTrace *trace, const char *const *ids)
{
  SlSpanRef best = SL_NO_SPAN;
  int32_t best_likeness = -1;

  for (uint32_t i = 0; i < trace->rows.len && address->name; i++)
    {
      const SlRow *row = &trace->rows.items[i];
      int32_t likeness = (g_str_equal (ids[row->track], address->track) ? 2 : 0) + (row->depth == address->depth);
      SlSpanRef found = likeness > best_likeness ? find_in_row (address, trace, i) : SL_NO_SPAN;

      if (found == SL_NO_SPAN)
        continue;
      best = found;
      best_likeness = likeness;
    }
  return best;
}

SlSpanRef
sl_trace_witness (const SlTrace *trace)
{
  uint32_t longest = 0;

  trace = sl_trace_plain (trace);
  for (uint32_t i = 0; i < trace->rows.len; i++)
    longest = trace->rows.items[i].n_spans > trace->rows.items[longest].n_spans ? i : longest;
  return trace->rows.len > 0 ? sl_span_ref (longest, trace->rows.items[longest].n_spans / 2) : SL_NO_SPAN;
}
