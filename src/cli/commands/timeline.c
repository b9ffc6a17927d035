/* The `timeline` command. */
#include <glib/gi18n-lib.h>

#include "cli/command.h"
#include "export/timeline/picture.h"
#include "query/compare/diff.h"
#include "query/keys/key.h"
#include "query/scope/pick.h"
#include "query/sql/query-tracks.h"

static char *group, *label, *width, *title, *select_text, *base_path;
static gboolean only_matches, marks;
static SlPictureOptions picture;

static const GOptionEntry options[] = {
  { "group", 0, 0, SL_OPTION_TEXT, &group, N_ ("Give each value of this key a track"), N_ ("KEY") },
  { "label", 0, 0, SL_OPTION_TEXT, &label, N_ ("Label and colour spans by this key"), N_ ("KEY") },
  { "width", 0, 0, SL_OPTION_TEXT, &width, N_ ("The width in pixels; the default is 1600"), "N" },
  { "only-matches", 0, 0, G_OPTION_ARG_NONE, &only_matches, N_ ("Hide the spans that the filter would dim") },
  { "dark", 0, 0, G_OPTION_ARG_NONE, &picture.dark, N_ ("Use the dark colours") },
  { "title", 0, 0, SL_OPTION_TEXT, &title, N_ ("Put this title above the tracks"), N_ ("TEXT") },
  { "select", 0, 0, SL_OPTION_TEXT, &select_text, N_ ("Outline this span and draw its flows"), N_ ("SPAN") },
  { "marks", 0, 0, G_OPTION_ARG_NONE, &marks, N_ ("Draw the trace’s marks, and list their notes") },
  { "base", 0, 0, SL_OPTION_TEXT, &base_path, N_ ("Draw this run beneath, lined up at the selected span"),
    N_ ("BEFORE") },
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
  request->base_path = base_path;
  if (select_text && !sl_span_check_text (select_text, error))
    return FALSE;
  if (!set_key (&request->view->group, group, error) || !set_key (&request->view->label, label, error))
    return FALSE;
  if (g_strcmp0 (request->view->group, "thread") == 0)
    sl_view_set (&request->view->group, NULL);
  return choose_format (request, error);
}

static gboolean
line_up (SlRequest *request, const SlTrace *trace, SlPictureOptions *all, GError **error)
{
  SlSpanRef counterpart;

  if (!sl_diff_check_units (all->base, trace, error))
    return FALSE;
  if (*all->selection == SL_NO_SPAN)
    return TRUE;
  if (!sl_span_find_counterpart (trace, *all->selection, all->base, &counterpart, request->job, error))
    return FALSE;
  all->base_offset = sl_trace_span (all->base, counterpart).start - sl_trace_span (trace, *all->selection).start;
  return TRUE;
}

/* A picture has little room to say what is wrong with a query. */
static SlTrace *
load (SlRequest *request, const char *const *paths, GError **error)
{
  const GPtrArray *added = request->view->added_tracks;
  g_autoptr (SlTrace) plain = sl_request_load (request, paths, error);
  SlTrace *trace = plain ? sl_trace_with_query_tracks (plain, request->view, request->job, error) : NULL;

  for (guint i = 0; trace && i < added->len; i++)
    {
      const SlAddedTrack *track = added->pdata[i];
      const char *remark
          = sl_trace_track (trace, track->query ? sl_trace_find_query_track (trace, track) : SL_NONE)->labels;

      if (*remark)
        sl_request_say (request, _ ("note: the track “%s”: %s"), track->title, remark);
    }
  return trace;
}

static gboolean
run (SlRequest *request, GError **error)
{
  if (request->style.to_terminal && picture.format != SL_PICTURE_SVG)
    return sl_usage_error (error, _ ("a picture cannot be written to a terminal; use -o"));

  g_autoptr (SlTrace) trace = load (request, (const char *const *) request->paths, error);
  g_autoptr (SlTrace) base
      = trace && base_path ? load (request, (const char *const[]){ base_path, NULL }, error) : NULL;
  g_autoptr (SlState) state = NULL;
  SlSpanRef selection = SL_NO_SPAN;
  if (!trace || (base_path && !base) || (marks && !(state = sl_request_state (request, trace, error)))
      || (select_text && !sl_span_pick (trace, select_text, &selection, request->job, error)))
    return FALSE;

  SlPictureOptions all = picture;
  all.title = title;
  all.selection = &selection;
  all.marks = state ? state->marks : NULL;
  all.base = base;
  return (!base || line_up (request, trace, &all, error))
         && sl_picture_write (trace, request->view, &all, request->output, request->job, error);
}

const SlCommand sl_command_timeline = {
  .name = "timeline",
  .summary = N_ ("Draw the tracks as PNG, SVG or PDF"),
  .formats = "png|svg|pdf",
  .options = options,
  .prepare = prepare,
  .run = run,
  .wants_steps = TRUE,
  .draws = TRUE,
};
