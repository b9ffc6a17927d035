/* The Source pane: the file of the selected span, or of the heaviest line, with each line's weight beside it. */
#include <glib/gi18n-lib.h>
#include <gtksourceview/gtksource.h>

#include "app/document/settings.h"
#include "app/panes/details/source-location.h"
#include "app/panes/pane.h"
#include "app/panes/panes.h"
#include "app/widgets/source-style.h"
#include "model/format.h"
#include "query/source/listing.h"

enum
{
  MOST_CHARS = 300,
  MOST_LISTED = 40, /* lines of a file that is missing */
};

#define SL_TYPE_SOURCE_PANE (sl_source_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlSourcePane, sl_source_pane, SL, SOURCE_PANE, SlPane)

struct _SlSourcePane
{
  SlPane parent_instance;
  GtkLabel *title, *place, *message;
  GtkStack *stack;
  GtkSourceView *view;
  GtkEditable *mappings;

  GtkSourceGutterRenderer *figures[2]; /* total and self */
  SlListing *listing;
  SlRunner *opener;
};

G_DEFINE_FINAL_TYPE (SlSourcePane, sl_source_pane, SL_TYPE_PANE)

typedef struct
{
  SlScope *scope;
  SlSpanRef span;
  char *trace_path;
  GStrv mappings;
  SlListing *listing;
} Request;

static void
request_free (gpointer data)
{
  g_autofree Request *request = data;

  sl_scope_unref (request->scope);
  g_free (request->trace_path);
  g_strfreev (request->mappings);
  sl_listing_free (request->listing);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->listing = sl_listing_new (
      request->scope,
      (SlListingQuery){ request->span, NULL, request->trace_path, (const char *const *) request->mappings }, job,
      error);
  return request->listing != NULL;
}

static GtkTextBuffer *
buffer_of (SlSourcePane *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
}

static char *
format_weight (const SlListing *listing, int64_t weight)
{
  return weight == 0 ? g_strdup ("") : sl_format_time (sl_trace_units (listing->trace, SL_KIND_SAMPLE), weight);
}

static void
on_query_data (GtkSourceGutterRenderer *renderer, GtkSourceGutterLines *lines, guint line, SlSourcePane *self)
{
  const SlLineWeight *weight = self->listing ? sl_listing_find (self->listing, line + 1) : NULL;
  int64_t amount = !weight ? 0 : renderer == self->figures[0] ? weight->total : weight->self;
  g_autofree char *text = format_weight (self->listing, amount);
  /* The style would dim the figures of the cursor's line, which is the heaviest. */
  g_autofree char *markup
      = g_markup_printf_escaped ("<span color='%s'>%s</span>",
                                 adw_style_manager_get_dark (adw_style_manager_get_default ()) ? "#eee" : "#333", text);

  gtk_source_gutter_renderer_text_set_markup (GTK_SOURCE_GUTTER_RENDERER_TEXT (renderer), markup, -1);
}

/* The heavier a line, the deeper its tint. */
static void
tint_lines (SlSourcePane *self)
{
  const SlListing *listing = self->listing;
  int64_t most = 1;
  int width = 0, line_width;

  for (uint64_t i = 0; i < listing->lines.len; i++)
    most = MAX (most, listing->lines.items[i].total);
  for (uint64_t i = 0; i < listing->lines.len; i++)
    {
      const SlLineWeight *line = &listing->lines.items[i];
      g_autofree char *text
          = format_weight (listing, line->total),
          *tag = g_strdup_printf ("heat%d", (int) (3.0 * (double) CLAMP (line->self, 0, most) / (double) most + 0.7));
      GtkTextIter start, end;

      gtk_source_gutter_renderer_text_measure (GTK_SOURCE_GUTTER_RENDERER_TEXT (self->figures[0]), text, &line_width,
                                               NULL);
      width = MAX (width, line_width + 20);
      if (!gtk_text_buffer_get_iter_at_line (buffer_of (self), &start, (int) MIN (line->line - 1, INT_MAX)))
        continue;
      end = start;
      gtk_text_iter_forward_line (&end);
      gtk_text_buffer_apply_tag_by_name (buffer_of (self), tag, &start, &end);
    }
  for (size_t i = 0; i < G_N_ELEMENTS (self->figures); i++)
    g_object_set (self->figures[i], "width-request", width, "visible", width > 0, NULL);
}

static gboolean
scroll_to_cursor (gpointer view)
{
  if (gtk_widget_get_realized (view))
    gtk_text_view_scroll_to_mark (view, gtk_text_buffer_get_insert (gtk_text_view_get_buffer (view)), 0, TRUE, 0, 0.5);
  return G_SOURCE_REMOVE;
}

/* GTK scrolls only as far as it has measured the lines. It does that once the view has a size, before other idle work.
 */
static gboolean
scroll_once_measured (GtkWidget *view, GdkFrameClock *clock, gpointer data)
{
  if (gtk_widget_get_height (view) == 0)
    return G_SOURCE_CONTINUE;
  g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, scroll_to_cursor, g_object_ref (view), g_object_unref);
  return G_SOURCE_REMOVE;
}

static void
show_text (SlSourcePane *self)
{
  GtkTextBuffer *buffer = buffer_of (self);
  GtkTextIter place;

  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (buffer),
                                  gtk_source_language_manager_guess_language (
                                      gtk_source_language_manager_get_default (), self->listing->path, NULL));
  gtk_text_buffer_set_text (buffer, self->listing->text, -1);
  tint_lines (self);
  gtk_text_buffer_get_iter_at_line (buffer, &place, (int) CLAMP (self->listing->line, 1, INT_MAX) - 1);
  gtk_text_buffer_place_cursor (buffer, &place);
  gtk_widget_add_tick_callback (GTK_WIDGET (self->view), scroll_once_measured, NULL, NULL);
}

static char *
format_name (const char *path)
{
  return sl_format_line (sl_text (strrchr (path, '/') ? strrchr (path, '/') + 1 : path), MOST_CHARS);
}

static char *
format_share (const SlListing *listing, int64_t weight)
{
  return sl_format_percent (100 * (double) weight / (double) MAX (listing->whole, 1));
}

/* What matters least comes last, where a narrow window cuts it. */
static char *
describe_place (const SlListing *listing)
{
  const SlLineWeight *weight = sl_listing_find (listing, listing->line);
  g_autofree char *file = format_name (listing->file ? listing->file : "");
  g_autofree char *place = listing->line > 0 ? g_strdup_printf ("%s:%u", file, listing->line) : g_strdup (file);

  if (!weight)
    return g_steal_pointer (&place);

  g_autofree char *share = format_share (listing, weight->self != 0 ? weight->self : weight->total);
  g_autofree char *elsewhere = listing->elsewhere ? sl_format_line (sl_text (listing->elsewhere), MOST_CHARS) : NULL;
  GString *text = g_string_new (NULL);

  /* Translators: a file and a line, and then a percentage */
  g_string_printf (text, weight->self != 0 ? _ ("%s has %s itself.") : _ ("%s has %s in what it calls."), place, share);
  if (listing->text)
    g_string_append_printf (g_string_append_c (text, ' '),
                            elsewhere ? _ ("%s is heavier, but not on this computer.")
                                      : _ ("The margin has each line’s total and self."),
                            elsewhere);
  return g_string_free (text, FALSE);
}

/* For a file that is missing, the function's lines that weigh something themselves. */
static char *
explain_no_text (const SlListing *listing)
{
  if (!listing->file && listing->trace->unread != SL_UNREAD_NONE)
    return g_strdup (_ ("No source lines have been read so far."));
  if (!listing->file)
    return g_strdup (listing->function     ? _ ("The trace does not say where this is in the source.")
                     : listing->is_sampled ? _ ("No sample has a source file. perf script gives them with -F +srcline.")
                                           : _ ("Select a span or a function that has a source file."));

  g_autofree char *file = sl_format_line (sl_text (listing->file), MOST_CHARS);
  GString *text = g_string_new (NULL);
  uint32_t n_listed = 0;

  g_string_printf (text, _ ("%s cannot be read on this computer. Paths can say where it is."), file);
  for (uint64_t i = 0; i < listing->lines.len && n_listed < MOST_LISTED; i++)
    if (listing->lines.items[i].is_of_function && listing->lines.items[i].self > listing->whole / 1000)
      {
        g_autofree char *share = format_share (listing, listing->lines.items[i].self);

        g_string_append (text, n_listed++ == 0 ? "\n\n" : " · ");
        g_string_append_printf (text, _ ("Line %u: %s"), listing->lines.items[i].line, share);
      }
  return g_string_free (text, FALSE);
}

static void
request_done (gpointer owner, gpointer data)
{
  SlSourcePane *self = owner;
  const SlListing *listing = ((Request *) data)->listing;
  g_autofree char *title = sl_format_line (sl_text (listing->function ? listing->function : ""), MOST_CHARS);
  g_autofree char *place = describe_place (listing), *message = explain_no_text (listing);
  g_autofree char *path = listing->path ? g_filename_display_name (listing->path) : NULL;

  sl_clear_later (&self->listing, sl_listing_free);
  self->listing = g_steal_pointer (&((Request *) data)->listing);
  gtk_label_set_text (self->title, title);
  gtk_label_set_text (self->place, place);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->place), path);
  gtk_label_set_text (self->message, message);
  gtk_stack_set_visible_child_name (self->stack, listing->text ? "text" : "message");
  gtk_widget_action_set_enabled (owner, "source.edit", listing->path != NULL);
  if (listing->text)
    show_text (self);
}

static void
sl_source_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free };
  Request request
      = { sl_scope_ref (sl_pane_whole_scope (pane)), sl_document_get_selection (document),
          g_strdup (sl_document_get_paths (document)[0]), g_settings_get_strv (sl_settings (), "source-paths") };
  g_autofree char *mappings = g_strjoinv ("; ", request.mappings);

  gtk_editable_set_text (SL_SOURCE_PANE (pane)->mappings, mappings);
  sl_pane_start (pane, &work, g_memdup2 (&request, sizeof request));
}

static void
on_mappings_entered (SlSourcePane *self)
{
  g_auto (GStrv) parts = g_strsplit (gtk_editable_get_text (self->mappings), ";", -1);
  g_autoptr (GPtrArray) mappings = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (GStrv part = parts; *part; part++)
    if (strchr (*part, '='))
      g_ptr_array_add (mappings, g_strstrip (*part));
  g_settings_set_strv (sl_settings (), "source-paths", (const char *const *) mappings->pdata);
  gtk_popover_popdown (GTK_POPOVER (gtk_widget_get_ancestor (GTK_WIDGET (self->mappings), GTK_TYPE_POPOVER)));
  sl_pane_invalidate (SL_PANE (self));
}

static void
edit (GtkWidget *widget, const char *action, GVariant *parameter)
{
  SlSourcePane *self = SL_SOURCE_PANE (widget);
  GtkTextIter cursor;

  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &cursor, gtk_text_buffer_get_insert (buffer_of (self)));

  g_autofree char *location
      = g_strdup_printf ("%s:%d", self->listing->path,
                         self->listing->text ? gtk_text_iter_get_line (&cursor) + 1 : (int) self->listing->line);
  sl_location_open (self->opener, sl_pane_get_document (SL_PANE (self)), location);
}

static void
sl_source_pane_attach (SlPane *pane, SlDocument *document)
{
  SL_SOURCE_PANE (pane)->opener = sl_document_new_runner (document, document);
  sl_pane_follow (pane, "scope-changed");
  sl_pane_follow (pane, "selection-changed");
}

static void
sl_source_pane_add_options (SlPane *pane, GStrvBuilder *options)
{
  const SlListing *listing = SL_SOURCE_PANE (pane)->listing;
  g_auto (GStrv) mappings = g_settings_get_strv (sl_settings (), "source-paths");

  if (listing && listing->function)
    g_strv_builder_add_many (options, "--function", listing->function, NULL);
  for (GStrv mapping = mappings; *mapping; mapping++)
    g_strv_builder_add_many (options, "--map", *mapping, NULL);
}

static void
sl_source_pane_dispose (GObject *object)
{
  g_clear_pointer (&SL_SOURCE_PANE (object)->opener, sl_runner_free);
  G_OBJECT_CLASS (sl_source_pane_parent_class)->dispose (object);
  sl_clear_later (&SL_SOURCE_PANE (object)->listing, sl_listing_free);
}

static void
sl_source_pane_class_init (SlSourcePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_source_pane_dispose;
  SL_PANE_CLASS (klass)->attach = sl_source_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_source_pane_refresh;
  SL_PANE_CLASS (klass)->add_options = sl_source_pane_add_options;
  gtk_widget_class_install_action (widget_class, "source.edit", NULL, edit);

  gtk_source_init ();
  gtk_widget_class_set_template_from_resource (widget_class, SL_PANE_RESOURCE ("source-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, title);
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, place);
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, message);
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, stack);
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, view);
  gtk_widget_class_bind_template_child (widget_class, SlSourcePane, mappings);
  gtk_widget_class_bind_template_callback (widget_class, on_mappings_entered);
}

static void
sl_source_pane_init (SlSourcePane *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "source.edit", FALSE);
  for (int i = 0; i < (int) G_N_ELEMENTS (self->figures); i++)
    {
      self->figures[i]
          = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "yalign", 0.5, "xpad", 6, NULL);
      gtk_widget_add_css_class (GTK_WIDGET (self->figures[i]), i == 0 ? "line-total" : "line-self");
      g_signal_connect (self->figures[i], "query-data", G_CALLBACK (on_query_data), self);
      gtk_source_gutter_insert (gtk_source_view_get_gutter (self->view, GTK_TEXT_WINDOW_LEFT), self->figures[i],
                                i - 100);
    }
  for (int heat = 0; heat <= 3; heat++)
    {
      g_autofree char *name = g_strdup_printf ("heat%d", heat);
      gtk_text_buffer_create_tag (buffer_of (self), name, "paragraph-background-rgba",
                                  &(GdkRGBA){ 1, 0.47F, 0, 0.06F + 0.09F * (float) heat }, NULL);
    }
  sl_source_buffer_follow_style (GTK_SOURCE_BUFFER (buffer_of (self)));
}

GtkWidget *
sl_source_pane_new (SlDocument *document)
{
  return sl_pane_new (SL_TYPE_SOURCE_PANE, document);
}
