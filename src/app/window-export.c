/* The exports that belong to no pane. */
#include "app/window-private.h"

#include <glib/gi18n-lib.h>

#include "analysis/filter.h"
#include "analysis/view-command.h"
#include "app/files.h"
#include "export/chrome/chrome.h"
#include "export/timeline/picture.h"

typedef struct
{
  SlTrace *trace;
  SlView *view;
  SlPictureOptions options;
  GdkTexture *texture; /* for the clipboard */
} Picture;

static Picture *
picture_new (SlWindow *self)
{
  Picture *picture = g_new0 (Picture, 1);
  SlRange viewport;

  picture->trace = sl_trace_ref (sl_document_get_trace (self->document));
  picture->view = sl_view_copy (sl_document_get_view (self->document));
  picture->options.width = CLAMP (gtk_widget_get_width (GTK_WIDGET (self)), SL_PICTURE_MIN_WIDTH, SL_PICTURE_MAX_WIDTH);
  picture->options.dark = adw_style_manager_get_dark (adw_style_manager_get_default ());
  if (sl_document_get_viewport (self->document, &viewport))
    {
      picture->options.from = viewport.from;
      picture->options.to = viewport.to;
    }
  return picture;
}

static void
free_picture (gpointer data)
{
  g_autofree Picture *picture = data;

  g_clear_object (&picture->texture);
  sl_view_free (picture->view);
  sl_trace_unref (picture->trace);
}

static gboolean
write_picture (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  Picture *picture = data;

  return sl_picture_format_from_path (path, &picture->options.format, error)
         && sl_picture_write (picture->trace, picture->view, &picture->options, output, job, error);
}

void
sl_window_export_timeline (SlWindow *self, const char *suffix)
{
  static const SlWriter writer = { write_picture, free_picture };
  g_autofree char *ending = g_strconcat ("-timeline.", suffix, NULL);

  sl_files_save (GTK_WIDGET (self), self->document, _ ("Export Timeline"), ending, &writer, picture_new (self));
}

static gboolean
draw_texture (gpointer data, SlJob *job, GError **error)
{
  Picture *picture = data;
  GString *png = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (png);
  gboolean drawn = write_picture (picture, "clipboard.png", output, job, error) && sl_output_commit (output, error);

  g_clear_pointer (&output, sl_output_free);
  g_autoptr (GBytes) bytes = g_string_free_to_bytes (png);
  picture->texture = drawn ? gdk_texture_new_from_bytes (bytes, error) : NULL;
  return picture->texture != NULL;
}

static void
copy_texture (gpointer owner, gpointer data)
{
  g_autoptr (GdkTexture) texture = g_steal_pointer (&((Picture *) data)->texture);

  gdk_clipboard_set_texture (gtk_widget_get_clipboard (owner), texture);
  sl_window_toast (owner, _ ("Copied the timeline"));
}

static void
report_failed_copy (gpointer owner, const GError *error)
{
  sl_window_toast (owner, error->message);
}

void
sl_window_copy_timeline (SlWindow *self)
{
  static const SlWork work = { draw_texture, copy_texture, free_picture, report_failed_copy };

  sl_runner_start_labelled (self->picture_copier, &work, picture_new (self), _ ("Drawing the timeline"));
}

static gboolean
write_selection (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  return sl_chrome_write (data, output, job, error);
}

void
sl_window_save_selection (SlWindow *self)
{
  static const SlWriter writer = { write_selection, (GDestroyNotify) sl_scope_unref };

  sl_files_save (GTK_WIDGET (self), self->document, _ ("Save Selection As"), "-selection.json", &writer,
                 sl_scope_ref (sl_document_get_scope (self->document)));
}

/* A command has no selected tracks, so they become part of its filter. */
static SlView *
view_for_command (SlDocument *document)
{
  SlView *view = sl_view_copy (sl_document_get_view (document));
  const GArray *tracks = sl_document_get_tracks (document);

  if (tracks)
    {
      const uint32_t *indexes = &g_array_index (tracks, uint32_t, 0);
      g_autofree char *on_tracks = sl_filter_for_tracks (sl_document_get_trace (document), indexes, tracks->len);
      g_autofree char *filter = sl_filter_and (view->filter, on_tracks);

      sl_view_set (&view->filter, filter);
    }
  return view;
}

void
sl_window_copy_command (SlWindow *self)
{
  const char *command = sl_pane_area_get_command (sl_workspace_get_panes (self->workspace));
  const char *const *baseline = sl_document_get_baseline_paths (self->document);
  g_autoptr (SlView) view = view_for_command (self->document);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  const char *options[3] = { NULL };

  if (baseline && g_str_equal (command, "diff"))
    g_strv_builder_add (builder, baseline[0]);
  if (baseline && g_str_equal (command, "flamegraph"))
    {
      options[0] = "--base";
      options[1] = baseline[0];
    }
  g_strv_builder_addv (builder, (const char **) self->paths);

  g_auto (GStrv) paths = g_strv_builder_end (builder);
  g_autofree char *line
      = sl_view_command (view, sl_document_get_trace (self->document), command, options, (const char *const *) paths);
  g_autofree char *text = g_strdup_printf (_ ("Copied the “%s” command"), command);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), line);
  sl_window_toast (self, text);
}
