/* The JSON form of a state. */
#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/json/writer.h"
#include "query/view/state.h"
#include "query/view/view-file.h"

enum
{
  VERSION = 1,
  MOST_MARKS_READ = 4 * SL_MAX_MARKS, /* several windows may each have added theirs */
};

static void
write_range (GString *out, SlRange range)
{
  sl_json_add_integer (out, "from_ns", range.from);
  sl_json_add_integer (out, "to_ns", range.to);
}

static void
write_address (GString *out, const char *key, const SlSpanAddress *address)
{
  if (!address->name)
    return;
  sl_json_open (out, key, '{');
  sl_json_add_string (out, "track", address->track);
  sl_json_add_string (out, "name", address->name);
  sl_json_add_integer (out, "start_ns", address->start);
  sl_json_add_unsigned (out, "depth", address->depth);
  if (address->detail)
    sl_json_add_string (out, "detail", address->detail);
  sl_json_close (out, '}');
}

static void
write_marks (GString *out, const GArray *marks)
{
  sl_json_open (out, "marks", '[');
  for (guint i = 0; i < marks->len; i++)
    {
      const SlBookmark *mark = sl_bookmark_at (marks, i);

      sl_json_open (out, NULL, '{');
      write_range (out, mark->range);
      if (mark->note)
        sl_json_add_string (out, "note", mark->note);
      write_address (out, "span", &mark->span);
      if (mark->is_earlier)
        sl_json_add_boolean (out, "earlier_run", TRUE);
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

static void
write_paths (GString *out, const char *const *paths)
{
  sl_json_open (out, "paths", '[');
  for (; *paths; paths++)
    {
      g_autofree char *shown = g_filename_display_name (*paths);
      sl_json_add_string (out, NULL, shown);
    }
  sl_json_close (out, ']');
}

char *
sl_state_to_json (const SlState *state, const char *const *paths)
{
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *view = sl_view_to_json_line (state->view);

  sl_json_open (out, NULL, '{');
  sl_json_add_integer (out, "version", VERSION);
  if (paths)
    write_paths (out, paths);
  sl_json_add_integer (out, "origin_ns", state->origin);
  sl_json_add_integer (out, "duration_ns", state->duration);
  write_address (out, "witness", &state->witness);
  sl_json_add_raw (out, "view", sl_text (view));
  if (state->table)
    sl_json_add_string (out, "table", state->table);
  sl_json_add_boolean (out, "panes_hidden", state->panes_hidden);
  sl_json_open (out, "viewport", '{');
  write_range (out, state->viewport);
  if (state->top_track)
    sl_json_add_string (out, "top_track", state->top_track);
  sl_json_add_integer (out, "top_offset", state->top_offset);
  sl_json_close (out, '}');
  write_address (out, "selection", &state->selection);
  write_marks (out, state->marks);
  sl_json_close (out, '}');
  return sl_json_indent (out->str);
}

/* What is missing has its default. After a mistake, everything has. */
typedef struct
{
  const char *mistake; /* the name of the first member that is wrong, or NULL */
} Reader;

static JsonNode *
get (Reader *reader, JsonNode *object, const char *key, GType type)
{
  JsonNode *node = object && !reader->mistake ? json_object_get_member (json_node_get_object (object), key) : NULL;

  if (node && !sl_stored_holds (node, type, NULL))
    reader->mistake = key;
  return reader->mistake ? NULL : node;
}

static int64_t
get_number (Reader *reader, JsonNode *object, const char *key, int64_t least, int64_t most)
{
  JsonNode *node = get (reader, object, key, G_TYPE_INT64);

  if (node && (json_node_get_int (node) < least || json_node_get_int (node) > most))
    reader->mistake = key;
  return node && !reader->mistake ? json_node_get_int (node) : MAX (least, 0);
}

static const char *
get_text (Reader *reader, JsonNode *object, const char *key)
{
  JsonNode *node = get (reader, object, key, G_TYPE_STRING);
  const char *text = node ? sl_stored_text (node, NULL) : NULL;

  if (node && !text)
    reader->mistake = key;
  return text;
}

static gboolean
get_flag (Reader *reader, JsonNode *object, const char *key)
{
  JsonNode *node = get (reader, object, key, G_TYPE_BOOLEAN);

  return node && json_node_get_boolean (node);
}

static SlRange
get_range (Reader *reader, JsonNode *object)
{
  int64_t from = get_number (reader, object, "from_ns", 0, INT64_MAX);

  return (SlRange){ from, get_number (reader, object, "to_ns", from, INT64_MAX) };
}

/* It borrows its strings. */
static SlSpanAddress
get_address (Reader *reader, JsonNode *object, const char *key)
{
  JsonNode *node = get (reader, object, key, JSON_TYPE_OBJECT);
  SlSpanAddress address
      = { (char *) get_text (reader, node, "track"), (char *) get_text (reader, node, "name"),
          get_number (reader, node, "start_ns", 0, INT64_MAX),
          (uint32_t) get_number (reader, node, "depth", 0, UINT32_MAX), (char *) get_text (reader, node, "detail") };

  if (node && !reader->mistake && (!address.track || !address.name))
    reader->mistake = key;
  return address;
}

static void
get_marks (Reader *reader, JsonNode *root, GArray *marks)
{
  JsonNode *list = get (reader, root, "marks", JSON_TYPE_ARRAY);

  for (guint i = 0; list && !reader->mistake && i < json_array_get_length (json_node_get_array (list)); i++)
    {
      JsonNode *node = json_array_get_element (json_node_get_array (list), i);

      if (i == MOST_MARKS_READ || !JSON_NODE_HOLDS_OBJECT (node))
        reader->mistake = "marks";
      sl_bookmarks_put (marks,
                        &(SlBookmark){ get_range (reader, node), (char *) get_text (reader, node, "note"),
                                       get_address (reader, node, "span"), get_flag (reader, node, "earlier_run") });
    }
}

static SlState *
read_state (JsonNode *root, GError **error)
{
  Reader reader = { NULL };
  g_autoptr (SlState) state = g_new0 (SlState, 1);
  JsonNode *view = get (&reader, root, "view", JSON_TYPE_OBJECT);
  JsonNode *viewport = get (&reader, root, "viewport", JSON_TYPE_OBJECT);

  SlSpanAddress selection = get_address (&reader, root, "selection"), witness = get_address (&reader, root, "witness");

  state->origin = get_number (&reader, root, "origin_ns", INT64_MIN, INT64_MAX);
  state->duration = get_number (&reader, root, "duration_ns", 0, INT64_MAX);
  state->panes_hidden = get_flag (&reader, root, "panes_hidden");
  state->table = g_strdup (get_text (&reader, root, "table"));
  state->witness = sl_span_address_copy (&witness);
  state->viewport = get_range (&reader, viewport);
  state->top_track = g_strdup (get_text (&reader, viewport, "top_track"));
  state->top_offset = get_number (&reader, viewport, "top_offset", 0, INT32_MAX);
  state->selection = sl_span_address_copy (&selection);
  state->marks = sl_bookmarks_copy (NULL);
  get_marks (&reader, root, state->marks);
  if (reader.mistake || !view)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the state is damaged at “%s”"),
                 reader.mistake ? reader.mistake : "view");
  else
    state->view = sl_view_from_node (view, error);
  return state->view ? g_steal_pointer (&state) : NULL;
}

SlState *
sl_state_from_json (const char *json, size_t length, GError **error)
{
  uint32_t line;
  g_autoptr (JsonNode) root = sl_stored_parse (json, length, &line);
  int32_t version = root ? sl_stored_version (root) : 0;

  if (!root)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the state is damaged at line %u: it is not valid JSON"), line);
  else if (version < 1)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("the state is damaged at “%s”"), "version");
  else if (version > VERSION)
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT,
                 _ ("this state is from a newer Spanlane: it has version %d, and this one reads up to %d"), version,
                 VERSION);
  else
    return read_state (root, error);
  return NULL;
}
