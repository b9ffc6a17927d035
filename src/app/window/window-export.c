/* The exports that belong to no pane. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/files.h"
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

void
sl_window_copy_timeline (SlWindow *self)
{
  static const SlWork work = { draw_texture, copy_texture, free_picture, sl_window_toast_error };

  if (sl_document_may_export (self->document, sl_document_get_trace (self->document)))
    sl_runner_start_labelled (self->picture_copier, &work, picture_new (self), _ ("Drawing the timeline"));
}

void
sl_window_save_selection (SlWindow *self)
{
  sl_files_save_trace (GTK_WIDGET (self), self->document, _ ("Save Selection As"), "-selection.json");
}
