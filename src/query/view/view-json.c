/* The JSON form of a view. Members that have their default are left out. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/json/writer.h"
#include "model/format.h"
#include "query/filter/filter.h"
#include "query/view/stored.h"
#include "query/view/view-file.h"

enum
{
  VERSION = 3,
};

typedef enum
{
  TEXT,
  FILTER,
  KEY,
  FLAG,
  FROM,
  TO,
  WEIGHT,
  KEYS,
  IDENTITIES,
  TRACKS,
  CHOICE,
  COLORS,
  TRANSFORMS,
  QUERIES,
} Type;

typedef struct
{
  const char *name;
  Type type;
  size_t offset;
  const char *const *choices;
} Member;

static const Member view_members[] = {
  { "name", TEXT, offsetof (SlView, name) },
  { "description", TEXT, offsetof (SlView, description) },
  { "producer", TEXT, offsetof (SlView, producer) },
  { "filter", FILTER, offsetof (SlView, filter) },
  { "only_matches", FLAG, offsetof (SlView, only_matches) },
  { "from_ns", FROM, offsetof (SlView, range.from) },
  { "to_ns", TO, offsetof (SlView, range.to) },
  { "group", KEY, offsetof (SlView, group) },
  { "label", KEY, offsetof (SlView, label) },
  { "by", KEYS, offsetof (SlView, by) },
  { "inverted", FLAG, offsetof (SlView, inverted) },
  { "weight", WEIGHT, offsetof (SlView, weight) },
  { "added_tracks", TRACKS, offsetof (SlView, added_tracks) },
  { "hidden", IDENTITIES, offsetof (SlView, hidden) },
  { "pinned", IDENTITIES, offsetof (SlView, pinned) },
  { "collapsed", IDENTITIES, offsetof (SlView, collapsed) },
  { "expanded", IDENTITIES, offsetof (SlView, expanded) },
  { "order", IDENTITIES, offsetof (SlView, order) },
  { "merge_threads", FLAG, offsetof (SlView, merge_threads) },
  { "pane", TEXT, offsetof (SlView, pane) },
  { "selected", IDENTITIES, offsetof (SlView, selected) },
  { "colors", COLORS, offsetof (SlView, colors) },
  { "kind", CHOICE, offsetof (SlView, kind), sl_view_kinds },
  { "measure", CHOICE, offsetof (SlView, measure), sl_view_measures },
  { "status", CHOICE, offsetof (SlView, status), sl_view_statuses },
  { "shares", FLAG, offsetof (SlView, shares) },
  { "widths_before", FLAG, offsetof (SlView, widths_before) },
  { "both_timelines", FLAG, offsetof (SlView, both_timelines) },
  { "metric", TEXT, offsetof (SlView, metric) },
  { "transforms", TRANSFORMS, offsetof (SlView, transforms) },
  { "query", TEXT, offsetof (SlView, query) },
  { "queries", QUERIES, offsetof (SlView, queries) },
  { NULL },
};

/* It and the members after it came with version 2. */
#define FIRST_OF_VERSION_2 "selected"

static const Member track_members[] = {
  { "title", TEXT, offsetof (SlAddedTrack, title) },
  { "filter", FILTER, offsetof (SlAddedTrack, filter) },
  { "label", KEY, offsetof (SlAddedTrack, label) },
  { "split", KEY, offsetof (SlAddedTrack, split) },
  { "query", TEXT, offsetof (SlAddedTrack, query) },
  { "split_column", TEXT, offsetof (SlAddedTrack, split_column) },
  { NULL },
};

#define FIELD(Type, record, member) G_STRUCT_MEMBER (Type, (record), (member)->offset)

static void
write_text (GString *out, const Member *member, gconstpointer record)
{
  if (FIELD (char *, record, member))
    sl_json_add_string (out, member->name, FIELD (char *, record, member));
}

static void
write_strings (GString *out, const char *name, char *const *strings, guint n_strings)
{
  if (n_strings == 0)
    return;
  sl_json_open (out, name, '[');
  for (guint i = 0; i < n_strings; i++)
    sl_json_add_string (out, NULL, strings[i]);
  sl_json_close (out, ']');
}

static void
write_tracks (GString *out, const char *name, const GPtrArray *tracks)
{
  if (tracks->len == 0)
    return;
  sl_json_open (out, name, '[');
  for (guint i = 0; i < tracks->len; i++)
    {
      sl_json_open (out, NULL, '{');
      for (const Member *member = track_members; member->name; member++)
        write_text (out, member, tracks->pdata[i]);
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

static void
write_pairs (GString *out, const char *name, const GPtrArray *pairs)
{
  if (pairs->len == 0)
    return;
  sl_json_open (out, name, '{');
  for (guint i = 0; i < pairs->len; i += 2)
    sl_json_add_string (out, pairs->pdata[i], pairs->pdata[i + 1]);
  sl_json_close (out, '}');
}

static void
write_member (GString *out, const Member *member, const SlView *view)
{
  if (member->type == TEXT || member->type == FILTER || member->type == KEY || member->type == CHOICE)
    write_text (out, member, view);
  else if (member->type == FLAG && FIELD (gboolean, view, member))
    sl_json_add_boolean (out, member->name, TRUE);
  else if ((member->type == FROM && view->range.from > 0) || (member->type == TO && view->range.to < INT64_MAX))
    sl_json_add_integer (out, member->name, FIELD (int64_t, view, member));
  else if (member->type == WEIGHT && view->weight == SL_WEIGHT_COUNT)
    sl_json_add_string (out, member->name, "count");
  else if (member->type == KEYS)
    write_strings (out, member->name, view->by, g_strv_length (view->by));
  else if (member->type == IDENTITIES || member->type == TRANSFORMS)
    write_strings (out, member->name, (char *const *) FIELD (GPtrArray *, view, member)->pdata,
                   FIELD (GPtrArray *, view, member)->len);
  else if (member->type == TRACKS)
    write_tracks (out, member->name, view->added_tracks);
  else if (member->type == COLORS || member->type == QUERIES)
    write_pairs (out, member->name, FIELD (GPtrArray *, view, member));
}

/* All of that came with version 3. */
static gboolean
has_sql (const SlView *view)
{
  for (guint i = 0; i < view->added_tracks->len; i++)
    if (((const SlAddedTrack *) view->added_tracks->pdata[i])->query)
      return TRUE;
  return view->query || view->queries->len > 0;
}

/* So that earlier releases read every view that they can show. */
static int32_t
least_version (const SlView *view)
{
  g_autoptr (GString) newer = g_string_new ("{");
  const Member *member = view_members;

  while (!g_str_equal (member->name, FIRST_OF_VERSION_2))
    member++;
  for (; member->name; member++)
    write_member (newer, member, view);
  return has_sql (view) ? 3 : newer->len > 1 ? 2 : 1;
}

char *
sl_view_to_json_line (const SlView *view)
{
  GString *out = g_string_new (NULL);

  sl_json_open (out, NULL, '{');
  sl_json_add_integer (out, "version", least_version (view));
  for (const Member *member = view_members; member->name; member++)
    write_member (out, member, view);
  sl_json_close (out, '}');
  return g_string_free (out, FALSE);
}

char *
sl_view_to_json (const SlView *view)
{
  g_autofree char *line = sl_view_to_json_line (view);

  return sl_json_indent (line);
}

static gboolean
read_text (JsonNode *node, Type type, char **field, GError **error)
{
  const char *text = sl_stored_text (node, error);

  if (!text)
    return FALSE;

  g_autoptr (SlKey) key = type == KEY ? sl_key_parse (text, error) : NULL;
  g_autoptr (SlFilter) filter = type == FILTER ? sl_filter_parse (text, NULL, error) : NULL;
  sl_view_set (field, key ? key->text : text);
  return type == TEXT || key || filter || (type == TRANSFORMS && sl_transform_parse (text, &(SlTransform){ 0 }, error));
}

static gboolean
read_strings (JsonNode *node, Type type, GPtrArray *strings, GError **error)
{
  if (!sl_stored_holds (node, JSON_TYPE_ARRAY, error))
    return FALSE;

  JsonArray *array = json_node_get_array (node);
  for (guint i = 0; i < json_array_get_length (array); i++)
    {
      g_autofree char *text = NULL;

      if (!read_text (json_array_get_element (array, i), type, &text, error))
        return FALSE;
      if (text && (type != KEY || !sl_view_list_has (strings, text)))
        g_ptr_array_add (strings, g_steal_pointer (&text));
    }
  return TRUE;
}

static gboolean
read_keys (JsonNode *node, SlView *view, GError **error)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);

  if (!read_strings (node, KEY, keys, error))
    return FALSE;
  g_ptr_array_add (keys, NULL);
  sl_view_set_by (view, (const char *const *) keys->pdata);
  return TRUE;
}

static const Member *
find_member (const Member *members, const char *name, GError **error)
{
  for (; members->name; members++)
    if (g_str_equal (members->name, name))
      return members;
  sl_stored_refuse (error, _ ("a view has no such member"));
  return NULL;
}

static gboolean
read_track (JsonNode *node, SlView *view, GError **error)
{
  SlAddedTrack track = { NULL };
  JsonObjectIter iter;
  const char *name;
  gboolean valid = sl_stored_holds (node, JSON_TYPE_OBJECT, error);

  if (valid)
    json_object_iter_init (&iter, json_node_get_object (node));
  while (valid && json_object_iter_next (&iter, &name, &node))
    {
      const Member *member = find_member (track_members, name, error);
      valid = member && read_text (node, member->type, &FIELD (char *, &track, member), error);
    }
  sl_view_add_any_track (view, &track);
  for (const Member *member = track_members; member->name; member++)
    g_free (FIELD (char *, &track, member));
  return valid;
}

static gboolean
read_tracks (JsonNode *node, SlView *view, GError **error)
{
  if (!sl_stored_holds (node, JSON_TYPE_ARRAY, error))
    return FALSE;
  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    if (!read_track (json_array_get_element (json_node_get_array (node), i), view, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_weight (JsonNode *node, SlView *view, GError **error)
{
  return sl_stored_holds (node, G_TYPE_STRING, error)
         && sl_weight_parse (json_node_get_string (node), &view->weight, error);
}

static gboolean
read_colors (JsonNode *node, SlView *view, GError **error)
{
  JsonObjectIter iter;
  const char *label;

  if (!sl_stored_holds (node, JSON_TYPE_OBJECT, error))
    return FALSE;
  json_object_iter_init_ordered (&iter, json_node_get_object (node));
  while (json_object_iter_next_ordered (&iter, &label, &node))
    {
      const char *name = sl_stored_text (node, NULL);

      if (!name || sl_hue_find (name) == SL_HUE_NONE || !g_utf8_validate (label, -1, NULL))
        return sl_stored_refuse (error, _ ("there is no such colour"));
      sl_view_set_color (view, label, sl_hue_find (name));
    }
  return TRUE;
}

static gboolean
read_queries (JsonNode *node, SlView *view, GError **error)
{
  JsonObjectIter iter;
  const char *name;

  if (!sl_stored_holds (node, JSON_TYPE_OBJECT, error))
    return FALSE;
  json_object_iter_init_ordered (&iter, json_node_get_object (node));
  while (json_object_iter_next_ordered (&iter, &name, &node))
    {
      g_autofree char *valid = g_utf8_make_valid (name, -1);

      if (!sl_stored_text (node, error))
        return FALSE;
      sl_view_set_query (view, valid, json_node_get_string (node));
    }
  return TRUE;
}

static gboolean
read_member (JsonNode *node, const Member *member, SlView *view, GError **error)
{
  switch (member->type)
    {
    case FLAG:
      if (!sl_stored_holds (node, G_TYPE_BOOLEAN, error))
        return FALSE;
      FIELD (gboolean, view, member) = json_node_get_boolean (node);
      return TRUE;
    case FROM:
    case TO:
      if (!sl_stored_whole_number (node, &FIELD (int64_t, view, member), error))
        return FALSE;
      return (view->range.from >= 0 && view->range.from <= view->range.to)
             || sl_stored_refuse (error, _ ("the range ends before it starts"));
    case WEIGHT:
      return read_weight (node, view, error);
    case KEYS:
      return read_keys (node, view, error);
    case IDENTITIES:
      return read_strings (node, TEXT, FIELD (GPtrArray *, view, member), error);
    case TRANSFORMS:
      return read_strings (node, TRANSFORMS, view->transforms, error);
    case COLORS:
      return read_colors (node, view, error);
    case QUERIES:
      return read_queries (node, view, error);
    case CHOICE:
      return sl_stored_text (node, error)
             && sl_view_choose (&FIELD (char *, view, member), json_node_get_string (node), member->choices, error);
    case TRACKS:
      return read_tracks (node, view, error);
    default:
      return read_text (node, member->type, &FIELD (char *, view, member), error);
    }
}

static SlView *
read_view (JsonObject *object, GError **error)
{
  g_autoptr (SlView) view = sl_view_new ();
  JsonObjectIter iter;
  JsonNode *node;
  const char *name;

  json_object_iter_init_ordered (&iter, object);
  while (json_object_iter_next_ordered (&iter, &name, &node))
    {
      g_autoptr (GError) cause = NULL;
      const Member *member = find_member (view_members, name, &cause);

      if (g_str_equal (name, "version"))
        continue;
      if (!member || (!JSON_NODE_HOLDS_NULL (node) && !read_member (node, member, view, &cause)))
        {
          g_autofree char *shown = sl_format_line (sl_text (name), 60);
          /* NOLINTNEXTLINE(clang-analyzer-core.*): both set the cause when they fail */
          g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the view is damaged at “%s”: %s"), shown, cause->message);
          return NULL;
        }
    }
  return g_steal_pointer (&view);
}

SlView *
sl_view_from_node (JsonNode *root, GError **error)
{
  int32_t version = sl_stored_version (root);

  if (version < 1)
    sl_stored_refuse (error, _ ("this is not a view: it has no “version” number"));
  else if (version > VERSION)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
                 _ ("this view is from a newer Spanlane: it has version %d, and this one reads up to %d"), version,
                 VERSION);
  else
    return read_view (json_node_get_object (root), error);
  return NULL;
}

SlView *
sl_view_from_json (const char *json, size_t length, GError **error)
{
  uint32_t line;
  g_autoptr (JsonNode) root = sl_stored_parse (json, length, &line);

  if (!root)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the view is damaged at line %u: it is not valid JSON"), line);
  return root ? sl_view_from_node (root, error) : NULL;
}
