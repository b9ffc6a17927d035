/* The `timeline` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/timeline/picture.h"
#include "query/keys/key.h"

static char *group, *label, *width;
static gboolean only_matches;
static SlPictureOptions picture;

static const GOptionEntry options[] = {
  { "group", 0, 0, SL_OPTION_TEXT, &group, N_ ("Give each value of this key a track"), N_ ("KEY") },
  { "label", 0, 0, SL_OPTION_TEXT, &label, N_ ("Label and colour spans by this key"), N_ ("KEY") },
  { "width", 0, 0, SL_OPTION_TEXT, &width, N_ ("The width in pixels; the default is 1600"), "N" },
  { "only-matches", 0, 0, G_OPTION_ARG_NONE, &only_matches, N_ ("Hide the spans that the filter would dim") },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &picture.dark, N_ ("Use the dark colours") },
  G_OPTION_ENTRY_NULL,
};

static gboolean
set_key (char **field, const char *text, GError **error)
{
  g_autoptr (SlKey) key = text ? sl_key_parse (text, error) : NULL;

  if (key)
    sl_view_set (field, key->text);
  return key || !text;
}

static gboolean
choose_format (const SlRequest *request, GError **error)
{
  g_autofree char *named = request->format ? g_strconcat ("*.", request->format, NULL) : NULL;

  if (!named && !request->output_path)
    return sl_usage_error (error, _ ("timeline needs -o with a name that ends in .png, .svg or .pdf"));
  return sl_picture_format_from_path (named ? named : request->output_path, &picture.format, error);
}

static gboolean
prepare (SlRequest *request, GError **error)
{
  guint64 pixels = 0;

  if (width && !g_ascii_string_to_unsigned (width, 10, SL_PICTURE_MIN_WIDTH, SL_PICTURE_MAX_WIDTH, &pixels, NULL))
    return sl_usage_error (error, _ ("--width takes a number from %d to %d"), SL_PICTURE_MIN_WIDTH,
                           SL_PICTURE_MAX_WIDTH);
  picture.width = (int32_t) pixels;
  request->view->only_matches |= only_matches;
  if (!set_key (&request->view->group, group, error) || !set_key (&request->view->label, label, error))
    return FALSE;
  if (g_strcmp0 (request->view->group, "thread") == 0)
    sl_view_set (&request->view->group, NULL);
  return choose_format (request, error);
}

static gboolean
run (SlRequest *request, GError **error)
{
  if (request->style.to_terminal && picture.format != SL_PICTURE_SVG)
    return sl_usage_error (error, _ ("a picture cannot be written to a terminal; use -o"));

  g_autoptr (SlTrace) trace = sl_request_load (request, (const char *const *) request->paths, error);
  return trace && sl_picture_write (trace, request->view, &picture, request->output, request->job, error);
}

const SlCommand sl_command_timeline = {
  .name = "timeline",
  .summary = N_ ("Draw the tracks as PNG, SVG or PDF"),
  .formats = "png|svg|pdf",
  .options = options,
  .prepare = prepare,
  .run = run,
};
