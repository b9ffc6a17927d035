/* What the window shows, as JSON, for scripts and tests. */
#include "app/window/window-private.h"

#include "base/json/writer.h"
#include "query/view/view-file.h"

static void
add_range (GString *out, const char *key, const SlRange *range)
{
  if (!range)
    {
      sl_json_add_string (out, key, NULL);
      return;
    }
  sl_json_open (out, key, '[');
  sl_json_add_integer (out, NULL, range->from);
  sl_json_add_integer (out, NULL, range->to);
  sl_json_close (out, ']');
}

static void
add_selection (GString *out, const SlTrace *trace, SlSpanRef ref)
{
  if (ref == SL_NO_SPAN)
    {
      sl_json_add_string (out, "selection", NULL);
      return;
    }

  SlSpan span = sl_trace_span (trace, ref);
  sl_json_open (out, "selection", '{');
  sl_json_add_integer (out, "start", span.start);
  sl_json_add_integer (out, "end", span.end);
  sl_json_add_unsigned (out, "depth", sl_trace_row (trace, ref)->depth);
  sl_json_add_string (out, "name", sl_trace_name (trace, span)->name);
  sl_json_add_string (out, "kind", sl_kind_name (sl_trace_row (trace, ref)->kind));
  sl_json_close (out, '}');
}

static void
add_layout (GString *out, SlTimeline *timeline)
{
  g_auto (GStrv) ids = sl_timeline_list_tracks (timeline);

  sl_json_open (out, "layout", '[');
  for (size_t i = 0; ids[i]; i++)
    sl_json_add_string (out, NULL, ids[i]);
  sl_json_close (out, ']');
}

static void
add_document (GString *out, SlDocument *document)
{
  const SlTrace *trace = sl_document_get_trace (document);
  const GArray *tracks = sl_document_get_tracks (document);
  g_autofree char *view = sl_view_to_json (sl_document_get_view (document));
  SlRange range;

  sl_json_add_raw (out, "view", sl_text (view));
  sl_json_add_integer (out, "duration", trace->duration);
  sl_json_add_unsigned (out, "matches", sl_scope_count (sl_document_get_matches (document)));
  sl_json_add_unsigned (out, "tracks", tracks ? tracks->len : sl_trace_count_span_tracks (trace));
  sl_json_add_unsigned (out, "marks", sl_document_get_marks (document)->len);
  add_range (out, "range", sl_document_get_range (document, &range) ? &range : NULL);
  add_range (out, "viewport", sl_document_get_viewport (document, &range) ? &range : NULL);
  add_selection (out, trace, sl_document_get_selection (document));
}

char *
sl_window_describe (SlWindow *self)
{
  GString *out = g_string_new (NULL);

  sl_json_open (out, NULL, '{');
  sl_json_add_boolean (out, "busy", sl_activity_is_busy (self->activity));
  sl_json_add_string (out, "page", gtk_stack_get_visible_child_name (self->pages));
  sl_json_add_string (out, "title", gtk_window_get_title (GTK_WINDOW (self)));
  if (self->document)
    {
      sl_json_add_string (out, "pane", sl_pane_area_get_shown (sl_workspace_get_panes (self->workspace)));
      add_layout (out, sl_workspace_get_timeline (self->workspace));
      add_document (out, self->document);
    }
  sl_json_add_boolean (out, "following", self->pacer != NULL);
  sl_json_add_boolean (out, "partial", sl_window_is_partial (self));
  sl_json_close (out, '}');
  return g_string_free (out, FALSE);
}
