#include "query/view/view.h"

#include <glib/gi18n-lib.h>
#include <stddef.h>

#include "base/error.h"

static const size_t lists[] = {
  offsetof (SlView, hidden),   offsetof (SlView, pinned), offsetof (SlView, collapsed),
  offsetof (SlView, expanded), offsetof (SlView, order),
};

#define LIST(view, i) G_STRUCT_MEMBER (GPtrArray *, (view), lists[i])

static void
free_added_track (gpointer data)
{
  SlAddedTrack *track = data;

  g_free (track->title);
  g_free (track->filter);
  g_free (track->label);
  g_free (track->split);
  g_free (track);
}

SlView *
sl_view_new (void)
{
  SlView *view = g_new0 (SlView, 1);

  view->range = SL_ALL_TIME;
  view->added_tracks = g_ptr_array_new_with_free_func (free_added_track);
  sl_view_set_by (view, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    LIST (view, i) = g_ptr_array_new_with_free_func (g_free);
  return view;
}

static gpointer
copy_string (gconstpointer string, gpointer data)
{
  return g_strdup (string);
}

static gpointer
copy_added_track (gconstpointer original, gpointer data)
{
  const SlAddedTrack *track = original;
  SlAddedTrack copy
      = { g_strdup (track->title), g_strdup (track->filter), g_strdup (track->label), g_strdup (track->split) };

  return g_memdup2 (&copy, sizeof copy);
}

SlView *
sl_view_copy (const SlView *view)
{
  SlView *copy = g_memdup2 (view, sizeof *view);

  copy->name = g_strdup (view->name);
  copy->description = g_strdup (view->description);
  copy->producer = g_strdup (view->producer);
  copy->filter = g_strdup (view->filter);
  copy->group = g_strdup (view->group);
  copy->label = g_strdup (view->label);
  copy->pane = g_strdup (view->pane);
  copy->by = g_strdupv (view->by);
  copy->added_tracks = g_ptr_array_copy (view->added_tracks, copy_added_track, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    LIST (copy, i) = g_ptr_array_copy (LIST (view, i), copy_string, NULL);
  return copy;
}

void
sl_view_free (SlView *view)
{
  if (!view)
    return;
  g_free (view->name);
  g_free (view->description);
  g_free (view->producer);
  g_free (view->filter);
  g_free (view->group);
  g_free (view->label);
  g_free (view->pane);
  g_strfreev (view->by);
  g_ptr_array_unref (view->added_tracks);
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    g_ptr_array_unref (LIST (view, i));
  g_free (view);
}

static gboolean
same_text (const char *a, const char *b)
{
  return g_str_equal (a ? a : "", b ? b : "");
}

static gboolean
same_added_track (gconstpointer one, gconstpointer other)
{
  const SlAddedTrack *a = one, *b = other;

  return same_text (a->title, b->title) && same_text (a->filter, b->filter) && same_text (a->label, b->label)
         && same_text (a->split, b->split);
}

static gboolean
same_items (const GPtrArray *a, const GPtrArray *b, GEqualFunc equal)
{
  if (a->len != b->len)
    return FALSE;
  for (guint i = 0; i < a->len; i++)
    if (!equal (a->pdata[i], b->pdata[i]))
      return FALSE;
  return TRUE;
}

gboolean
sl_view_same_added_tracks (const SlView *a, const SlView *b)
{
  return same_items (a->added_tracks, b->added_tracks, same_added_track);
}

gboolean
sl_view_same_arrangement (const SlView *a, const SlView *b)
{
  for (size_t i = 0; i < G_N_ELEMENTS (lists); i++)
    if (!same_items (LIST (a, i), LIST (b, i), g_str_equal))
      return FALSE;
  return TRUE;
}

gboolean
sl_view_equal (const SlView *a, const SlView *b)
{
  if (!sl_view_same_arrangement (a, b))
    return FALSE;
  return same_text (a->filter, b->filter) && !a->only_matches == !b->only_matches && a->range.from == b->range.from
         && a->range.to == b->range.to && same_text (a->group, b->group) && same_text (a->label, b->label)
         && g_strv_equal ((const char *const *) a->by, (const char *const *) b->by) && !a->inverted == !b->inverted
         && a->weight == b->weight && sl_view_same_added_tracks (a, b) && !a->merge_threads == !b->merge_threads
         && same_text (a->pane, b->pane);
}

void
sl_view_set (char **field, const char *text)
{
  G_GNUC_UNUSED g_autofree char *old = *field;

  *field = text && *text ? g_strdup (text) : NULL;
}

void
sl_view_set_by (SlView *view, const char *const *keys)
{
  static const char *const by_name[] = { "name", NULL };
  G_GNUC_UNUSED g_auto (GStrv) old = view->by;

  view->by = g_strdupv ((GStrv) (keys && *keys ? keys : by_name));
}

void
sl_view_add_track (SlView *view, const char *title, const char *filter, const char *label, const char *split)
{
  SlAddedTrack *track = g_new0 (SlAddedTrack, 1);

  track->title = g_strdup (title ? title : "");
  sl_view_set (&track->filter, filter);
  sl_view_set (&track->label, label);
  sl_view_set (&track->split, split);
  if (g_ptr_array_find_with_equal_func (view->added_tracks, track, same_added_track, NULL))
    free_added_track (track);
  else
    g_ptr_array_add (view->added_tracks, track);
}

gboolean
sl_view_list_has (const GPtrArray *list, const char *identity)
{
  return g_ptr_array_find_with_equal_func ((GPtrArray *) list, identity, g_str_equal, NULL);
}

void
sl_view_list_set (GPtrArray *list, const char *identity, gboolean member)
{
  guint index;
  gboolean found = g_ptr_array_find_with_equal_func (list, identity, g_str_equal, &index);

  if (member && !found)
    g_ptr_array_add (list, g_strdup (identity));
  else if (!member && found)
    g_ptr_array_remove_index (list, index);
}

gboolean
sl_weight_parse (const char *text, SlWeight *weight, GError **error)
{
  *weight = g_str_equal (text, "count") ? SL_WEIGHT_COUNT : SL_WEIGHT_TIME;
  if (*weight == SL_WEIGHT_COUNT || g_str_equal (text, "time"))
    return TRUE;
  g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("the weight must be “time” or “count”"));
  return FALSE;
}
