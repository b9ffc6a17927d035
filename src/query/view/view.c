#include "query/view/view.h"

#include <glib/gi18n-lib.h>
#include <stddef.h>

#include "base/error.h"
#include "model/format.h"

static const size_t lists[] = {
  offsetof (SlView, hidden),   offsetof (SlView, pinned),     offsetof (SlView, collapsed),
  offsetof (SlView, expanded), offsetof (SlView, order),      offsetof (SlView, selected),
  offsetof (SlView, colors),   offsetof (SlView, transforms), offsetof (SlView, queries),
};

enum
{
  N_ARRANGING_LISTS = 5, /* the first ones */
};

static const size_t texts[] = {
  offsetof (SlView, name),    offsetof (SlView, description), offsetof (SlView, producer), offsetof (SlView, filter),
  offsetof (SlView, group),   offsetof (SlView, label),       offsetof (SlView, kind),     offsetof (SlView, pane),
  offsetof (SlView, measure), offsetof (SlView, status),      offsetof (SlView, metric),   offsetof (SlView, query),
};

const char *const sl_view_kinds[] = { "thread", "async", "instant", "sample", "total", "step", NULL };
const char *const sl_view_measures[] = { "self", "total", NULL };
const char *const sl_view_statuses[] = { "new", "gone", NULL };

#define LIST(view, i) G_STRUCT_MEMBER (GPtrArray *, (view), lists[i])
#define TEXT(view, i) G_STRUCT_MEMBER (char *, (view), texts[i])

static void
free_added_track (gpointer data)
{
  SlAddedTrack *track = data;

  g_free (track->title);
  g_free (track->filter);
  g_free (track->label);
  g_free (track->split);
  g_free (track->query);
  g_free (track->split_column);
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
  SlAddedTrack *copy = g_new0 (SlAddedTrack, 1);

  copy->title = g_strdup (track->title ? track->title : "");
  sl_view_set (&copy->filter, track->filter);
  sl_view_set (&copy->label, track->label);
  sl_view_set (&copy->split, track->split);
  sl_view_set (&copy->query, track->query);
  sl_view_set (&copy->split_column, track->split_column);
  return copy;
}

SlView *
sl_view_copy (const SlView *view)
{
  SlView *copy = g_memdup2 (view, sizeof *view);

  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    TEXT (copy, i) = g_strdup (TEXT (view, i));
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
  for (size_t i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (TEXT (view, i));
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
         && same_text (a->split, b->split) && same_text (a->query, b->query)
         && same_text (a->split_column, b->split_column);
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
sl_view_same_list (const GPtrArray *a, const GPtrArray *b)
{
  return same_items (a, b, g_str_equal);
}

gboolean
sl_view_same_comparison (const SlView *a, const SlView *b)
{
  return same_text (a->kind, b->kind) && same_text (a->measure, b->measure) && same_text (a->status, b->status)
         && !a->shares == !b->shares && !a->widths_before == !b->widths_before;
}

gboolean
sl_view_same_arrangement (const SlView *a, const SlView *b)
{
  for (size_t i = 0; i < N_ARRANGING_LISTS; i++)
    if (!sl_view_same_list (LIST (a, i), LIST (b, i)))
      return FALSE;
  return TRUE;
}

gboolean
sl_view_equal (const SlView *a, const SlView *b)
{
  if (!sl_view_same_arrangement (a, b) || !sl_view_same_comparison (a, b)
      || !sl_view_same_list (a->selected, b->selected) || !sl_view_same_list (a->colors, b->colors)
      || !same_text (a->metric, b->metric) || !sl_view_same_list (a->transforms, b->transforms)
      || !same_text (a->query, b->query) || !sl_view_same_list (a->queries, b->queries))
    return FALSE;
  return same_text (a->filter, b->filter) && !a->only_matches == !b->only_matches && a->range.from == b->range.from
         && a->range.to == b->range.to && same_text (a->group, b->group) && same_text (a->label, b->label)
         && g_strv_equal ((const char *const *) a->by, (const char *const *) b->by) && !a->inverted == !b->inverted
         && a->weight == b->weight && sl_view_same_added_tracks (a, b) && !a->merge_threads == !b->merge_threads
         && same_text (a->pane, b->pane) && !a->both_timelines == !b->both_timelines;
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
  sl_view_add_any_track (view, &(SlAddedTrack){ (char *) title, (char *) filter, (char *) label, (char *) split });
}

void
sl_view_add_any_track (SlView *view, const SlAddedTrack *track)
{
  if (!g_ptr_array_find_with_equal_func (view->added_tracks, track, same_added_track, NULL))
    g_ptr_array_add (view->added_tracks, copy_added_track (track, NULL));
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

/* In a list of names that are each followed by a value. The length of the list if it lacks the name. */
static guint
find_pair (const GPtrArray *pairs, const char *name)
{
  guint i = 0;

  while (i < pairs->len && !g_str_equal (pairs->pdata[i], name))
    i += 2;
  return i;
}

static const char *
get_pair (const GPtrArray *pairs, const char *name)
{
  guint place = find_pair (pairs, name);

  return place < pairs->len ? pairs->pdata[place + 1] : NULL;
}

static void
set_pair (GPtrArray *pairs, const char *name, const char *value)
{
  guint place = find_pair (pairs, name), n_before = pairs->len;

  if (value)
    {
      g_ptr_array_add (pairs, g_strdup (name));
      g_ptr_array_add (pairs, g_strdup (value));
    }
  if (place < n_before)
    g_ptr_array_remove_range (pairs, place, 2);
}

SlHue
sl_view_get_color (const SlView *view, const char *label)
{
  const char *name = get_pair (view->colors, label);

  return name ? sl_hue_find (name) : SL_HUE_NONE;
}

void
sl_view_set_color (SlView *view, const char *label, SlHue hue)
{
  set_pair (view->colors, label, hue == SL_HUE_NONE ? NULL : sl_hue_name (hue));
}

const char *
sl_view_get_query (const SlView *view, const char *name)
{
  return get_pair (view->queries, name);
}

void
sl_view_set_query (SlView *view, const char *name, const char *sql)
{
  set_pair (view->queries, name, sql);
}

gboolean
sl_view_choose (char **field, const char *text, const char *const *choices, GError **error)
{
  if (!text || !*text || g_strv_contains (choices, text))
    {
      sl_view_set (field, text);
      return TRUE;
    }

  g_autofree char *shown = sl_format_line (sl_text (text), 40), *list = g_strjoinv (", ", (GStrv) choices);
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("“%s” is not one of: %s"), shown, list);
  return FALSE;
}
