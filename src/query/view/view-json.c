/* The JSON form of a view. Members that have their default are left out. */
#include <glib/gi18n-lib.h>
#include <json-glib/json-glib.h>
#include <math.h>

#include "base/error.h"
#include "base/json/writer.h"
#include "model/format.h"
#include "query/filter/filter.h"
#include "query/view/view-file.h"

enum
{
  VERSION = 1,
  /* json-glib's parser recurses. */
  MAX_NESTING = 16,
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
} Type;

typedef struct
{
  const char *name;
  Type type;
  size_t offset;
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
  { NULL },
};

static const Member track_members[] = {
  { "title", TEXT, offsetof (SlAddedTrack, title) },
  { "filter", FILTER, offsetof (SlAddedTrack, filter) },
  { "label", KEY, offsetof (SlAddedTrack, label) },
  { "split", KEY, offsetof (SlAddedTrack, split) },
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
write_member (GString *out, const Member *member, const SlView *view)
{
  if (member->type == TEXT || member->type == FILTER || member->type == KEY)
    write_text (out, member, view);
  else if (member->type == FLAG && FIELD (gboolean, view, member))
    sl_json_add_boolean (out, member->name, TRUE);
  else if ((member->type == FROM && view->range.from > 0) || (member->type == TO && view->range.to < INT64_MAX))
    sl_json_add_integer (out, member->name, FIELD (int64_t, view, member));
  else if (member->type == WEIGHT && view->weight == SL_WEIGHT_COUNT)
    sl_json_add_string (out, member->name, "count");
  else if (member->type == KEYS)
    write_strings (out, member->name, view->by, g_strv_length (view->by));
  else if (member->type == IDENTITIES)
    write_strings (out, member->name, (char *const *) FIELD (GPtrArray *, view, member)->pdata,
                   FIELD (GPtrArray *, view, member)->len);
  else if (member->type == TRACKS)
    write_tracks (out, member->name, view->added_tracks);
}

char *
sl_view_to_json_line (const SlView *view)
{
  GString *out = g_string_new (NULL);

  sl_json_open (out, NULL, '{');
  sl_json_add_integer (out, "version", VERSION);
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
refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, reason);
  return FALSE;
}

static gboolean
holds (JsonNode *node, GType type, GError **error)
{
  return (!JSON_NODE_HOLDS_NULL (node) && json_node_get_value_type (node) == type)
         || refuse (error, _ ("the value is of the wrong type"));
}

/* JSON has one type of number, so 1.0 and 1e3 are whole too. */
static gboolean
read_whole_number (JsonNode *node, int64_t *number, GError **error)
{
  gboolean is_real = holds (node, G_TYPE_DOUBLE, NULL);
  double real = is_real ? json_node_get_double (node) : 0;

  if (is_real && real == rint (real) && fabs (real) < 0x1p63)
    *number = (int64_t) real;
  else if (holds (node, G_TYPE_INT64, error))
    *number = json_node_get_int (node);
  else
    return FALSE;
  return TRUE;
}

static gboolean
read_text (JsonNode *node, Type type, char **field, GError **error)
{
  if (!holds (node, G_TYPE_STRING, error))
    return FALSE;

  const char *text = json_node_get_string (node);
  if (!g_utf8_validate (text, -1, NULL))
    return refuse (error, _ ("the value is of the wrong type"));

  g_autoptr (SlKey) key = type == KEY ? sl_key_parse (text, error) : NULL;
  g_autoptr (SlFilter) filter = type == FILTER ? sl_filter_parse (text, NULL, error) : NULL;
  sl_view_set (field, key ? key->text : text);
  return type == TEXT || key || filter;
}

static gboolean
read_strings (JsonNode *node, Type type, GPtrArray *strings, GError **error)
{
  if (!holds (node, JSON_TYPE_ARRAY, error))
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
  refuse (error, _ ("a view has no such member"));
  return NULL;
}

static gboolean
read_track (JsonNode *node, SlView *view, GError **error)
{
  SlAddedTrack track = { NULL };
  JsonObjectIter iter;
  const char *name;
  gboolean valid = holds (node, JSON_TYPE_OBJECT, error);

  if (valid)
    json_object_iter_init (&iter, json_node_get_object (node));
  while (valid && json_object_iter_next (&iter, &name, &node))
    {
      const Member *member = find_member (track_members, name, error);
      valid = member && read_text (node, member->type, &FIELD (char *, &track, member), error);
    }
  sl_view_add_track (view, track.title, track.filter, track.label, track.split);
  for (const Member *member = track_members; member->name; member++)
    g_free (FIELD (char *, &track, member));
  return valid;
}

static gboolean
read_tracks (JsonNode *node, SlView *view, GError **error)
{
  if (!holds (node, JSON_TYPE_ARRAY, error))
    return FALSE;
  for (guint i = 0; i < json_array_get_length (json_node_get_array (node)); i++)
    if (!read_track (json_array_get_element (json_node_get_array (node), i), view, error))
      return FALSE;
  return TRUE;
}

static gboolean
read_weight (JsonNode *node, SlView *view, GError **error)
{
  return holds (node, G_TYPE_STRING, error) && sl_weight_parse (json_node_get_string (node), &view->weight, error);
}

static gboolean
read_member (JsonNode *node, const Member *member, SlView *view, GError **error)
{
  switch (member->type)
    {
    case FLAG:
      if (!holds (node, G_TYPE_BOOLEAN, error))
        return FALSE;
      FIELD (gboolean, view, member) = json_node_get_boolean (node);
      return TRUE;
    case FROM:
    case TO:
      if (!read_whole_number (node, &FIELD (int64_t, view, member), error))
        return FALSE;
      return (view->range.from >= 0 && view->range.from <= view->range.to)
             || refuse (error, _ ("the range ends before it starts"));
    case WEIGHT:
      return read_weight (node, view, error);
    case KEYS:
      return read_keys (node, view, error);
    case IDENTITIES:
      return read_strings (node, TEXT, FIELD (GPtrArray *, view, member), error);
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

  json_object_remove_member (object, "version");
  json_object_iter_init_ordered (&iter, object);
  while (json_object_iter_next_ordered (&iter, &name, &node))
    {
      g_autoptr (GError) cause = NULL;
      const Member *member = find_member (view_members, name, &cause);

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

/* The place where it nests too deep, or NULL. */
static const char *
find_too_deep (const char *json, size_t length)
{
  gboolean quoted = FALSE;
  uint32_t depth = 0;

  for (size_t i = 0; i < length; i++)
    if (quoted && json[i] == '\\')
      i++;
    else if (json[i] == '"')
      quoted = !quoted;
    else if (!quoted && (json[i] == '[' || json[i] == '{') && ++depth > MAX_NESTING)
      return json + i;
    else if (!quoted && (json[i] == ']' || json[i] == '}'))
      depth -= depth > 0;
  return NULL;
}

static gboolean
check_version (JsonNode *root, GError **error)
{
  JsonNode *node
      = root && JSON_NODE_HOLDS_OBJECT (root) ? json_object_get_member (json_node_get_object (root), "version") : NULL;
  int64_t version = 0;

  if (!node || !read_whole_number (node, &version, NULL) || version < 1)
    return refuse (error, _ ("this is not a view: it has no “version” number"));
  if (version > VERSION)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
                 _ ("this view is from a newer Spanlane: it has version %d, and this one reads up to %d"),
                 (int) MIN (version, G_MAXINT), VERSION);
  return version <= VERSION;
}

static uint32_t
line_at (const char *json, const char *place)
{
  uint32_t line = 1;

  for (const char *at = json; at < place; at++)
    line += *at == '\n';
  return line;
}

/* The parser knows its line only while it runs. */
static void
note_line (JsonParser *parser, const GError *error, uint32_t *line)
{
  *line = json_parser_get_current_line (parser);
}

static gboolean
parse (JsonParser *parser, const char *json, size_t length, uint32_t *line)
{
  const char *mistake = json;

  if (length > 0 && g_utf8_validate_len (json, length, &mistake))
    mistake = find_too_deep (json, length);
  if (mistake)
    {
      *line = line_at (json, mistake);
      return FALSE;
    }
  g_signal_connect (parser, "error", G_CALLBACK (note_line), line);
  return json_parser_load_from_data (parser, json, (gssize) length, NULL);
}

SlView *
sl_view_from_json (const char *json, size_t length, GError **error)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  uint32_t line = 1;

  if (!parse (parser, json, length, &line))
    {
      g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the view is damaged at line %u: it is not valid JSON"), line);
      return NULL;
    }
  if (!check_version (json_parser_get_root (parser), error))
    return NULL;
  return read_view (json_node_get_object (json_parser_get_root (parser)), error);
}
