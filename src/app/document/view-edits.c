#include "app/document/view-edits.h"

#include <glib/gi18n-lib.h>

#include "query/filter/filter.h"
#include "query/view/view-file.h"

static SlView *
copy_view (SlDocument *document)
{
  return sl_view_copy (sl_document_get_view (document));
}

/* An empty key passes. */
static gboolean
check_key (SlDocument *document, const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlKey) key = *text ? sl_key_parse (text, &error) : NULL;

  if (error)
    sl_document_toast (document, error->message);
  return key || !*text;
}

static void
set_filter (SlDocument *document, const char *text, gboolean only_matches)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlFilter) filter = sl_filter_parse (text, NULL, &error);
  g_autoptr (SlView) view = copy_view (document);

  if (!filter)
    {
      sl_document_toast (document, error->message);
      return;
    }
  sl_view_set (&view->filter, sl_filter_is_empty (filter) ? NULL : text);
  view->only_matches = only_matches && view->filter;
  sl_document_set_view (document, view);
}

void
sl_edit_filter (SlDocument *document, const char *filter)
{
  set_filter (document, filter, sl_document_get_view (document)->only_matches);
}

void
sl_edit_keep_matching (SlDocument *document, const char *filter)
{
  g_autofree char *both = sl_filter_and (sl_document_get_view (document)->filter, filter);

  set_filter (document, both, TRUE);
}

void
sl_edit_hide_matching (SlDocument *document, const char *filter)
{
  g_autofree char *both = sl_filter_and_not (sl_document_get_view (document)->filter, filter);

  set_filter (document, both, TRUE);
}

void
sl_edit_show_only (SlDocument *document, const char *key, const char *value)
{
  g_autofree char *term = sl_filter_term (key, sl_text (value));

  sl_edit_keep_matching (document, term);
}

void
sl_edit_hide (SlDocument *document, const char *key, const char *value)
{
  g_autofree char *term = sl_filter_term (key, sl_text (value));

  sl_edit_hide_matching (document, term);
}

void
sl_edit_group_by (SlDocument *document, const char *key)
{
  g_autoptr (SlView) view = copy_view (document);

  sl_view_set (&view->group, g_str_equal (key, "thread") ? NULL : key);
  if (check_key (document, key))
    sl_document_set_view (document, view);
}

void
sl_edit_label_by (SlDocument *document, const char *key)
{
  g_autoptr (SlView) view = copy_view (document);

  sl_view_set (&view->label, key);
  if (check_key (document, key))
    sl_document_set_view (document, view);
}

void
sl_edit_summarise_by (SlDocument *document, const char *keys)
{
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) by = sl_key_split (keys, &error);
  g_autoptr (SlView) view = copy_view (document);

  if (!by)
    {
      sl_document_toast (document, error->message);
      return;
    }
  sl_view_set_by (view, (const char *const *) by);
  sl_document_set_view (document, view);
  sl_document_show_pane (document, "summary");
}

void
sl_edit_add_track (SlDocument *document, const char *key)
{
  if (*key == '\0' || !check_key (document, key))
    return;

  g_autoptr (SlView) view = copy_view (document);
  g_autofree char *title = sl_key_title (key);
  g_autofree char *filter = g_strconcat ("has:", key, NULL);
  sl_view_add_track (view, title, filter, key, NULL);
  sl_document_set_view (document, view);
}

void
sl_edit_add_filter_track (SlDocument *document, const char *split)
{
  g_autoptr (SlView) view = copy_view (document);

  if (!view->filter || !check_key (document, split))
    return;

  g_autofree char *filter = g_strstrip (g_strdup (view->filter));
  sl_view_add_track (view, filter, filter, NULL, *split ? split : NULL);
  sl_document_set_view (document, view);
}

void
sl_edit_apply_view (SlDocument *document, const char *name_or_path)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlView) view = sl_view_find (name_or_path, &error);

  if (!view)
    {
      sl_document_toast (document, error->message);
      return;
    }

  const GPtrArray *kept = sl_document_get_view (document)->queries;
  for (guint i = 0; i < kept->len; i += 2)
    if (!sl_view_get_query (view, kept->pdata[i]))
      sl_view_set_query (view, kept->pdata[i], kept->pdata[i + 1]);
  sl_document_set_view (document, view);
  if (view->pane)
    sl_document_show_pane (document, view->pane);
}

static void
choose (SlDocument *document, size_t offset, const char *text, const char *const *choices)
{
  g_autoptr (SlView) view = copy_view (document);
  g_autoptr (GError) error = NULL;

  if (sl_view_choose (&G_STRUCT_MEMBER (char *, view, offset), text, choices, &error))
    sl_document_set_view (document, view);
  else
    sl_document_toast (document, error->message);
}

void
sl_edit_kind (SlDocument *document, const char *kind)
{
  choose (document, offsetof (SlView, kind), kind, sl_view_kinds);
}

void
sl_edit_measure (SlDocument *document, const char *measure)
{
  choose (document, offsetof (SlView, measure), measure, sl_view_measures);
}

void
sl_edit_status (SlDocument *document, const char *status)
{
  choose (document, offsetof (SlView, status), status, sl_view_statuses);
}

void
sl_edit_color (SlDocument *document, const char *label, const char *hue)
{
  g_autoptr (SlView) view = copy_view (document);

  sl_view_set_color (view, label, sl_hue_find (hue));
  sl_document_set_view (document, view);
}

void
sl_edit_toggle (SlDocument *document, size_t offset)
{
  g_autoptr (SlView) view = copy_view (document);

  G_STRUCT_MEMBER (gboolean, view, offset) = !G_STRUCT_MEMBER (gboolean, view, offset);
  sl_document_set_view (document, view);
}

void
sl_edit_metric (SlDocument *document, const char *metric)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));

  sl_view_set (&view->metric, metric);
  sl_document_set_view (document, view);
}

void
sl_edit_transform (SlDocument *document, const char *transform)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (document));
  g_autoptr (GError) error = NULL;

  if (!sl_transform_parse (transform, &(SlTransform){ 0 }, &error))
    {
      sl_document_toast (document, error->message);
      return;
    }
  sl_view_list_set (view->transforms, transform, !sl_view_list_has (view->transforms, transform));
  sl_document_set_view (document, view);
}

void
sl_edit_show_samples (SlDocument *document)
{
  const SlTrace *trace = sl_document_get_trace (document);
  SlSpanRef ref = sl_document_get_selection (document);
  g_autoptr (GArray) tracks = ref == SL_NO_SPAN ? NULL : sl_sample_tracks_beside (trace, ref);

  if (!tracks || tracks->len == 0)
    return;
  sl_document_select_range (document, (SlRange){ sl_trace_span (trace, ref).start, sl_trace_span (trace, ref).end },
                            tracks);
  sl_document_reveal_track (document, g_array_index (tracks, uint32_t, 0));
  sl_document_show_pane (document, "flamegraph");
}

void
sl_edit_query (SlDocument *document, const char *query)
{
  g_autoptr (SlView) view = copy_view (document);

  sl_view_set (&view->query, query);
  sl_document_set_view (document, view);
}

static gboolean
has_track_titled (const SlView *view, const char *title)
{
  for (guint i = 0; i < view->added_tracks->len; i++)
    if (g_str_equal (((const SlAddedTrack *) view->added_tracks->pdata[i])->title, title))
      return TRUE;
  return FALSE;
}

void
sl_edit_add_query_track (SlDocument *document, const char *title, const char *column)
{
  g_autoptr (SlView) view = copy_view (document);
  g_autoptr (GString) numbered = g_string_new (NULL);

  for (uint32_t number = 1; number == 1 || has_track_titled (view, numbered->str); number++)
    g_string_printf (numbered, _ ("Query %u"), number);
  sl_view_add_any_track (view, &(SlAddedTrack){ title ? (char *) title : numbered->str, view->filter,
                                                .query = view->query, .split_column = (char *) column });
  sl_document_set_view (document, view);
}
