#include "export/parts.h"

#include <inttypes.h>

#include "query/scope/walk.h"

static void
mark_stacks (SlExportParts *parts, const SlScope *scope)
{
  const SlTrace *trace = sl_trace_plain (scope->trace);

  for (uint32_t top = 0, n_rows; top < trace->rows.len; top += n_rows)
    {
      gboolean is_written = parts->everything;

      n_rows = sl_slice_of_stack (scope, top).n_rows;
      for (uint32_t row = top; row < top + n_rows && !is_written; row++)
        is_written = !sl_scope_row_is_empty (scope, row);
      memset (parts->has_row + top, is_written, n_rows);
      parts->has_track[trace->rows.items[top].track] |= is_written;
    }
}

/* Filters are about spans, so counters stay unless all the other tracks under their outermost one are left out. */
static void
mark_counters (SlExportParts *parts, const SlScope *scope)
{
  const SlTrack *tracks = scope->trace->tracks.items;

  for (uint32_t root = 0; root < sl_trace_plain (scope->trace)->tracks.len; root = tracks[root].after)
    {
      gboolean has_spans = FALSE, is_in = FALSE;

      for (uint32_t i = root; i < tracks[root].after; i++)
        {
          has_spans |= tracks[i].n_rows > 0;
          is_in |= tracks[i].n_rows > 0 && sl_scope_has_track (scope, i);
        }
      for (uint32_t i = root; i < tracks[root].after; i++)
        parts->has_track[i] |= tracks[i].counter != SL_NONE && (is_in || !has_spans);
    }
}

void
sl_export_parts_init (SlExportParts *parts, const SlScope *scope)
{
  const SlTrace *trace = scope->trace;

  *parts = (SlExportParts){ sl_scope_is_everything (scope), sl_new0 (uint8_t, trace->tracks.len),
                            sl_new0 (uint8_t, trace->rows.len) };
  mark_stacks (parts, scope);
  mark_counters (parts, scope);
  for (uint64_t i = trace->tracks.len; i-- > 0;)
    if (trace->tracks.items[i].parent != SL_NONE)
      parts->has_track[trace->tracks.items[i].parent] |= parts->has_track[i];
}

void
sl_export_parts_clear (SlExportParts *parts)
{
  g_clear_pointer (&parts->has_track, sl_free);
  g_clear_pointer (&parts->has_row, sl_free);
}

static gboolean
has_id (const SlTrack *track)
{
  return track->type == SL_TRACK_PROCESS || track->type == SL_TRACK_THREAD;
}

GStrv
sl_export_distinct_ids (const SlTrace *trace, gboolean (*is_usable) (const char *id))
{
  g_autoptr (GHashTable) in_use = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) given = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GStrv ids = g_new0 (char *, trace->tracks.len + 1);
  uint64_t unused = 0;

  for (uint64_t i = 0; i < trace->tracks.len; i++)
    if (has_id (&trace->tracks.items[i]))
      g_hash_table_add (in_use, (gpointer) trace->tracks.items[i].id);
  for (uint64_t i = 0; i < trace->tracks.len; i++)
    {
      const SlTrack *track = &trace->tracks.items[i];
      gboolean keeps_own
          = !has_id (track)
            || ((!is_usable || is_usable (track->id))
                && g_hash_table_add (given, g_strdup_printf ("%" PRIu32 " %s", track->parent, track->id)));
      GString *id = g_string_new (has_id (track) ? track->id : "");

      while (!keeps_own && g_hash_table_contains (in_use, id->str))
        g_string_printf (id, "%" PRIu64, ++unused);
      ids[i] = g_string_free (id, FALSE);
    }
  return ids;
}
