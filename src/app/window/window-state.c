/* What the window shows, as JSON, for scripts and tests. */
#include "app/window/window-private.h"

#include <inttypes.h>

#include "base/json/text.h"
#include "query/view/view-file.h"

static void
append_text (GString *out, const char *member, const char *text)
{
  g_string_append_printf (out, ",\"%s\":", member);
  if (text)
    sl_json_append_string (out, sl_text (text));
  else
    g_string_append (out, "null");
}

static void
append_range (GString *out, const char *member, const SlRange *range)
{
  if (range)
    g_string_append_printf (out, ",\"%s\":[%" PRId64 ",%" PRId64 "]", member, range->from, range->to);
  else
    append_text (out, member, NULL);
}

static void
append_selection (GString *out, const SlTrace *trace, SlSpanRef ref)
{
  if (ref == SL_NO_SPAN)
    {
      append_text (out, "selection", NULL);
      return;
    }

  SlSpan span = sl_trace_span (trace, ref);
  g_string_append_printf (out, ",\"selection\":{\"start\":%" PRId64 ",\"end\":%" PRId64 ",\"depth\":%u", span.start,
                          span.end, sl_trace_row (trace, ref)->depth);
  append_text (out, "name", sl_trace_name (trace, span)->name);
  append_text (out, "kind", sl_kind_name (sl_trace_row (trace, ref)->kind));
  g_string_append_c (out, '}');
}

static void
append_layout (GString *out, SlTimeline *timeline)
{
  g_auto (GStrv) ids = sl_timeline_list_tracks (timeline);

  g_string_append (out, ",\"layout\":[");
  for (size_t i = 0; ids[i]; i++)
    {
      if (i > 0)
        g_string_append_c (out, ',');
      sl_json_append_string (out, sl_text (ids[i]));
    }
  g_string_append_c (out, ']');
}

static void
append_document (GString *out, SlDocument *document)
{
  const SlTrace *trace = sl_document_get_trace (document);
  const GArray *tracks = sl_document_get_tracks (document);
  g_autofree char *view = sl_view_to_json (sl_document_get_view (document));
  SlRange range;

  g_string_append_printf (out, ",\"view\":%s,\"duration\":%" PRId64, view, trace->duration);
  g_string_append_printf (out, ",\"matches\":%" PRIu64, sl_scope_count (sl_document_get_matches (document)));
  g_string_append_printf (out, ",\"tracks\":%" PRIu64,
                          tracks ? tracks->len : (uint64_t) sl_trace_count_span_tracks (trace));
  g_string_append_printf (out, ",\"marks\":%u", sl_document_get_marks (document)->len);
  append_range (out, "range", sl_document_get_range (document, &range) ? &range : NULL);
  append_range (out, "viewport", sl_document_get_viewport (document, &range) ? &range : NULL);
  append_selection (out, trace, sl_document_get_selection (document));
}

char *
sl_window_describe (SlWindow *self)
{
  GString *out = g_string_new (NULL);

  g_string_append_printf (out, "{\"busy\":%s", sl_activity_is_busy (self->activity) ? "true" : "false");
  append_text (out, "page", gtk_stack_get_visible_child_name (self->pages));
  append_text (out, "title", gtk_window_get_title (GTK_WINDOW (self)));
  if (self->document)
    {
      append_text (out, "pane", sl_pane_area_get_shown (sl_workspace_get_panes (self->workspace)));
      append_layout (out, sl_workspace_get_timeline (self->workspace));
      append_document (out, self->document);
    }
  g_string_append_c (out, '}');
  return g_string_free (out, FALSE);
}
