#include "query/view/stored.h"

#include <errno.h>
#include <glib/gi18n-lib.h>
#include <math.h>

#include "base/error.h"
#include "base/output.h"

enum
{
  MAX_BYTES = 16 << 20,
  /* json-glib's parser recurses. */
  MAX_NESTING = 16,
};

void
sl_stored_name_in_error (GError **error, const char *path)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_prefix_error (error, "%s: ", shown);
}

gboolean
sl_stored_fail_with_errno (const char *path, GError **error)
{
  int code = errno;

  g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
  sl_stored_name_in_error (error, path);
  return FALSE;
}

char *
sl_stored_read (const char *path, const char *too_large, size_t *length, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GInputStream) stream = G_INPUT_STREAM (g_file_read (file, NULL, error));
  g_autofree char *text = stream ? g_malloc (MAX_BYTES + 2) : NULL;

  if (!stream)
    return NULL;
  if (g_input_stream_read_all (stream, text, MAX_BYTES + 1, length, NULL, error)
      && (*length <= MAX_BYTES || sl_stored_refuse (error, too_large)))
    {
      text[*length] = '\0';
      return g_steal_pointer (&text);
    }
  sl_stored_name_in_error (error, path);
  return NULL;
}

gboolean
sl_stored_write (const char *path, const char *json, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);

  if (g_mkdir_with_parents (folder, 0700) != 0)
    return sl_stored_fail_with_errno (folder, error);

  g_autoptr (SlOutput) output = sl_output_open (path, error);
  if (!output)
    return FALSE;
  sl_output_printf (output, "%s\n", json);
  return sl_output_commit (output, error);
}

gboolean
sl_stored_refuse (GError **error, const char *reason)
{
  g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT, reason);
  return FALSE;
}

gboolean
sl_stored_holds (JsonNode *node, GType type, GError **error)
{
  return (!JSON_NODE_HOLDS_NULL (node) && json_node_get_value_type (node) == type)
         || sl_stored_refuse (error, _ ("the value is of the wrong type"));
}

/* JSON has one type of number, so 1.0 and 1e3 are whole too. */
gboolean
sl_stored_whole_number (JsonNode *node, int64_t *number, GError **error)
{
  gboolean is_real = sl_stored_holds (node, G_TYPE_DOUBLE, NULL);
  double real = is_real ? json_node_get_double (node) : 0;

  if (is_real && real == rint (real) && fabs (real) < 0x1p63)
    *number = (int64_t) real;
  else if (sl_stored_holds (node, G_TYPE_INT64, error))
    *number = json_node_get_int (node);
  else
    return FALSE;
  return TRUE;
}

const char *
sl_stored_text (JsonNode *node, GError **error)
{
  if (!sl_stored_holds (node, G_TYPE_STRING, error))
    return NULL;
  if (g_utf8_validate (json_node_get_string (node), -1, NULL))
    return json_node_get_string (node);
  sl_stored_refuse (error, _ ("the value is of the wrong type"));
  return NULL;
}

int32_t
sl_stored_version (JsonNode *root)
{
  JsonNode *node
      = JSON_NODE_HOLDS_OBJECT (root) ? json_object_get_member (json_node_get_object (root), "version") : NULL;
  int64_t version = 0;

  return node && sl_stored_whole_number (node, &version, NULL) ? (int32_t) CLAMP (version, 0, INT32_MAX) : 0;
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

JsonNode *
sl_stored_parse (const char *json, size_t length, uint32_t *line)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  const char *mistake = json;

  if (length > 0 && g_utf8_validate_len (json, length, &mistake))
    mistake = find_too_deep (json, length);
  *line = mistake ? line_at (json, mistake) : 1;
  g_signal_connect (parser, "error", G_CALLBACK (note_line), line);
  if (mistake || !json_parser_load_from_data (parser, json, (gssize) length, NULL))
    return NULL;
  return json_parser_get_root (parser) ? json_node_copy (json_parser_get_root (parser))
                                       : json_node_new (JSON_NODE_NULL);
}
