/* The exports that belong to no pane. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/files.h"
#include "export/chrome/chrome.h"
#include "export/timeline/picture.h"

typedef struct
{
  SlTrace *trace;
  SlView *view;
  SlSpanRef selection;
  SlPictureOptions options; /* it owns what they point to */
  GdkTexture *texture;      /* for the clipboard */
} Picture;

static char *
picture_title (SlDocument *document, gboolean has_both)
{
  g_autofree char *baseline = has_both ? sl_document_describe_baseline (document) : NULL;

  return has_both ? g_strdup_printf (_ ("%s, compared with %s"), sl_document_get_title (document), baseline)
                  : g_strdup (sl_document_get_title (document));
}

static Picture *
picture_new (SlWindow *self)
{
  Picture *picture = g_new0 (Picture, 1);
  SlPictureOptions *options = &picture->options;

  picture->trace = sl_trace_ref (sl_document_get_trace (self->document));
  picture->view = sl_view_copy (sl_document_get_view (self->document));
  picture->selection = sl_document_get_selection (self->document);
  sl_timeline_describe_screen (sl_workspace_get_timeline (self->workspace), options);
  options->screen.search = g_strdup (options->screen.search);
  options->base_screen.search = NULL;
  options->base = options->base ? sl_trace_ref (options->base) : NULL;
  options->title = picture_title (self->document, options->base != NULL);
  options->selection = &picture->selection;
  options->marks = sl_bookmarks_copy (sl_document_get_marks (self->document));
  return picture;
}

static void
free_picture (gpointer data)
{
  g_autofree Picture *picture = data;

  g_clear_object (&picture->texture);
  g_free ((char *) picture->options.title);
  g_free ((char *) picture->options.screen.search);
  g_array_unref ((GArray *) picture->options.marks);
  sl_trace_unref ((SlTrace *) picture->options.base);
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

typedef struct
{
  const SlTrace *trace;
  SlState *state;
  gboolean only_selected;
} Share;

static gboolean
write_share (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  const Share *share = data;

  g_autoptr (SlScope) all = sl_scope_new (share->trace, NULL, job, error);
  g_autoptr (SlScope) scope
      = share->only_selected ? sl_scope_narrow_to_view (all, share->state->view) : sl_scope_ref (all);

  return sl_share_write (scope, share->state, output, job, error);
}

static void
free_share (gpointer data)
{
  sl_state_free (((Share *) data)->state);
  g_free (data);
}

void
sl_window_share (SlWindow *self, gboolean only_selected)
{
  static const SlWriter writer = { write_share, free_share };
  Share share = { sl_document_get_trace (self->document), sl_workspace_get_state (self->workspace), only_selected };
  const char *title = only_selected ? _ ("Share the Selected Range") : _ ("Share");

  sl_files_save (GTK_WIDGET (self), self->document,
                 sl_document_get_baseline (self->document) ? _ ("Share This Run, Without the Earlier One") : title,
                 only_selected ? "-selection" SL_SHARE_ENDING : SL_SHARE_ENDING, &writer,
                 g_memdup2 (&share, sizeof share));
}
