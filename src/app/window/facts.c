#include "app/window/facts.h"

#include <glib/gi18n-lib.h>

#include "app/document/document.h"
#include "app/widgets/rows.h"
#include "base/json/writer.h"
#include "model/format.h"

enum
{
  /* Laying out more would stall the window. Copy gives all of it. */
  MAX_METADATA_BYTES = 6000,
  MAX_METADATA_LINE_CHARS = 200,
  /* A note with no span at its place shows this share of the trace. */
  NOTE_ZOOM = 100,
};

struct _SlFacts
{
  GtkPopover parent_instance;
  GtkWidget *notes_section, *metadata_section;
  GtkListBox *notes;
  GtkGrid *facts;
  GtkLabel *metadata;
  int n_facts;
  SlDocument *document;
  SlTrace *trace; /* as it was when the popover opened */
  SlRunner *runner;
  char *indented_metadata;
};

G_DEFINE_FINAL_TYPE (SlFacts, sl_facts, GTK_TYPE_POPOVER)

static char *
describe_samples (const SlTrace *trace, const char *producer)
{
  uint64_t n = (uint64_t) sl_profile_total (&trace->profile, SL_NONE);
  g_autofree char *count = n < 10000 ? sl_format_count ((int64_t) n) : sl_format_short_count (n);
  g_autofree char *size = g_strdup_printf (ngettext ("%s sample", "%s samples", n), count);
  g_autofree char *duration = trace->profile.lacks_times ? NULL : sl_format_time (trace, trace->duration);

  return producer ? g_strjoin (" · ", producer, size, duration, NULL) : g_strjoin (" · ", size, duration, NULL);
}

char *
sl_facts_line (const SlTrace *trace)
{
  const char *producer = trace->producer->title;
  uint64_t n_spans = 0;

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    n_spans += kind == SL_KIND_TOTAL ? 0 : trace->span_counts[kind];

  if (trace->metric.name && n_spans == trace->span_counts[SL_KIND_SAMPLE])
    return describe_samples (trace, producer);

  gboolean counters_only = n_spans == 0 && sl_trace_plain (trace)->counters.len > 0;
  uint64_t n = counters_only ? sl_trace_plain (trace)->counters.len : n_spans;
  g_autofree char *count = n < 10000 ? sl_format_count (n) : sl_format_short_count (n);
  g_autofree char *size = g_strdup_printf (
      counters_only ? ngettext ("%s counter", "%s counters", n) : ngettext ("%s span", "%s spans", n), count);
  g_autofree char *duration = sl_format_time (trace, trace->duration);
  return producer ? g_strjoin (" · ", producer, size, duration, NULL) : g_strjoin (" · ", size, duration, NULL);
}

/* The innermost span of the note's track that starts at its time, or else the one that is running then. */
static SlSpanRef
span_at_note (const SlTrace *trace, const SlNote *note)
{
  SlSpanRef running = SL_NO_SPAN;

  for (uint32_t row = 0; row < trace->rows.len && note->track != SL_NONE; row++)
    {
      uint32_t track = trace->rows.items[row].track;

      if (trace->rows.items[row].depth > 0
          || (track != note->track && trace->tracks.items[track].thread != note->track))
        continue;

      SlSpanRef span = sl_trace_enclosing (trace, row, note->time);
      if (span != SL_NO_SPAN && sl_trace_span (trace, span).start == note->time)
        return span;
      if (running == SL_NO_SPAN)
        running = span;
    }
  return running;
}

static void
go_to_note (SlFacts *self, GtkListBoxRow *row)
{
  const SlTrace *trace = self->trace;
  const SlNote *note = &trace->notes.items[gtk_list_box_row_get_index (row)];
  SlSpanRef span = span_at_note (trace, note);
  int64_t reach = MAX (trace->duration / NOTE_ZOOM / 2, 1);

  gtk_popover_popdown (GTK_POPOVER (self));
  if (span != SL_NO_SPAN)
    {
      sl_document_reveal_span_of (self->document, trace, span);
      sl_document_show_pane (self->document, "details");
    }
  if (span == SL_NO_SPAN || sl_trace_span (trace, span).start != note->time)
    sl_document_reveal_range_of (
        self->document, trace,
        (SlRange){ MAX (note->time - reach, 0), note->time + MIN (reach, trace->duration - note->time) });
  if (span == SL_NO_SPAN && trace == sl_document_get_trace (self->document))
    sl_document_reveal_track (self->document, note->track);
}

static void
add_note (SlFacts *self, const SlNote *note)
{
  GtkWidget *row = sl_row_new (sl_note_code_title (note->code), note->message, FALSE);

  gtk_list_box_row_set_activatable (GTK_LIST_BOX_ROW (row), note->time >= 0);
  if (note->time >= 0)
    sl_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  gtk_list_box_append (self->notes, row);
}

/* Takes `value`. */
static void
add_fact (SlFacts *self, const char *name, char *value)
{
  GtkWidget *left = g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "yalign", 0.0, NULL);
  GtkWidget *right = g_object_new (GTK_TYPE_LABEL, "label", value, "xalign", 0.0, "selectable", TRUE, "can-focus",
                                   FALSE, "max-width-chars", 34, "hexpand", TRUE, NULL);

  gtk_widget_set_focusable (right, FALSE);
  sl_label_wrap_as_is (GTK_LABEL (right));
  gtk_widget_add_css_class (left, "dim-label");
  gtk_widget_add_css_class (right, "numeric");
  gtk_grid_attach (self->facts, left, 0, self->n_facts, 1, 1);
  gtk_grid_attach (self->facts, right, 1, self->n_facts++, 1, 1);
  g_free (value);
}

static void
add_facts (SlFacts *self, const SlTrace *trace)
{
  const char *const *paths = sl_document_get_paths (self->document);
  const struct
  {
    const char *name;
    uint64_t count;
  } counts[] = {
    { _ ("Files"), trace->files.len > 1 ? trace->files.len : 0 },
    { _ ("Processes"), sl_trace_count_tracks (trace, SL_TRACK_PROCESS) },
    { _ ("Threads"), sl_trace_count_tracks (trace, SL_TRACK_THREAD) },
    { _ ("Thread spans"), trace->span_counts[SL_KIND_THREAD] },
    { _ ("Async spans"), trace->span_counts[SL_KIND_ASYNC] },
    { _ ("Instants"), trace->span_counts[SL_KIND_INSTANT] },
    { _ ("Samples"), trace->metric.name ? (uint64_t) sl_profile_total (&trace->profile, SL_NONE)
                                        : trace->span_counts[SL_KIND_SAMPLE] },
    { _ ("Totals"), trace->span_counts[SL_KIND_TOTAL] },
    { _ ("Steps"), trace->span_counts[SL_KIND_STEP] },
    { _ ("Counter series"), sl_trace_plain (trace)->counters.len },
    { _ ("Flows"), trace->edges.len },
  };

  if (!paths[1] && !g_str_equal (paths[0], "-"))
    add_fact (self, _ ("Location"), g_filename_display_name (paths[0]));
  if (trace->producer->title)
    add_fact (self, _ ("Producer"), g_strdup (trace->producer->title));
  add_fact (self, _ ("Length"), sl_format_time (trace, trace->duration));
  for (size_t i = 0; i < G_N_ELEMENTS (counts); i++)
    if (counts[i].count > 0)
      add_fact (self, counts[i].name, sl_format_count (counts[i].count));
}

typedef struct
{
  const char *json;
  char *indented, *excerpt;
} Indenting;

static char *
excerpt_of (const char *text)
{
  GString *excerpt = g_string_new (NULL);

  while (*text && excerpt->len < MAX_METADATA_BYTES)
    {
      size_t length = strcspn (text, "\n");

      sl_append_line (excerpt, (SlText){ text, length }, MAX_METADATA_LINE_CHARS);
      text += length;
      if (*text)
        g_string_append_c (excerpt, *text++);
    }
  if (*text)
    g_string_append (excerpt, "…");
  return g_string_free (excerpt, FALSE);
}

static gboolean
indent_metadata (gpointer data, SlJob *job, GError **error)
{
  Indenting *indenting = data;

  indenting->indented = sl_json_indent (indenting->json);
  indenting->excerpt = excerpt_of (indenting->indented);
  return TRUE;
}

static void
show_metadata (gpointer owner, gpointer data)
{
  SlFacts *self = owner;
  Indenting *indenting = data;

  self->indented_metadata = g_steal_pointer (&indenting->indented);
  gtk_label_set_text (self->metadata, indenting->excerpt);
}

static void
free_indenting (gpointer data)
{
  g_autofree Indenting *indenting = data;

  g_free (indenting->indented);
  g_free (indenting->excerpt);
}

static void
copy_metadata (SlFacts *self)
{
  if (!self->indented_metadata)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), self->indented_metadata);
  sl_document_toast (self->document, _ ("Copied the metadata"));
}

static void
sl_facts_dispose (GObject *object)
{
  SlFacts *self = SL_FACTS (object);

  g_clear_pointer (&self->runner, sl_runner_free);
  g_clear_pointer (&self->indented_metadata, g_free);
  sl_clear_later (&self->trace, sl_trace_unref);
  g_clear_object (&self->document);
  G_OBJECT_CLASS (sl_facts_parent_class)->dispose (object);
}

static void
sl_facts_class_init (SlFactsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_facts_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/facts.ui");
  gtk_widget_class_bind_template_child (widget_class, SlFacts, notes_section);
  gtk_widget_class_bind_template_child (widget_class, SlFacts, notes);
  gtk_widget_class_bind_template_child (widget_class, SlFacts, facts);
  gtk_widget_class_bind_template_child (widget_class, SlFacts, metadata_section);
  gtk_widget_class_bind_template_child (widget_class, SlFacts, metadata);
  gtk_widget_class_bind_template_callback (widget_class, go_to_note);
  gtk_widget_class_bind_template_callback (widget_class, copy_metadata);
}

static void
sl_facts_init (SlFacts *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  sl_label_wrap_as_is (self->metadata);
}

static void
create_popover (GtkMenuButton *button, gpointer document)
{
  static const SlWork work = { indent_metadata, show_metadata, free_indenting };
  const SlTrace *trace = sl_document_get_trace (document);
  GtkPopover *old = gtk_menu_button_get_popover (button);

  if (old && SL_FACTS (old)->trace == trace)
    return;

  SlFacts *self = g_object_new (SL_TYPE_FACTS, NULL);
  self->document = g_object_ref (document);
  self->trace = sl_trace_ref (trace);
  self->runner = sl_document_new_runner (document, self);
  for (uint64_t i = 0; i < trace->notes.len; i++)
    add_note (self, &trace->notes.items[i]);
  add_facts (self, trace);

  gboolean has_metadata = trace->metadata && !g_str_equal (trace->metadata, "{}");
  gtk_widget_set_visible (self->notes_section, trace->notes.len > 0);
  gtk_widget_set_visible (self->metadata_section, has_metadata);
  if (has_metadata)
    sl_runner_start (self->runner, &work, g_memdup2 (&(Indenting){ trace->metadata }, sizeof (Indenting)));
  gtk_menu_button_set_popover (button, GTK_WIDGET (self));
}

void
sl_facts_attach (GtkMenuButton *button, SlDocument *document)
{
  gtk_menu_button_set_child (button, adw_button_content_new ());
  gtk_menu_button_set_create_popup_func (button, create_popover, g_object_ref (document), g_object_unref);
  gtk_widget_set_visible (GTK_WIDGET (button), TRUE);
}

static gboolean
is_loose_end (SlNoteCode code)
{
  return code == SL_NOTE_TRUNCATED || code == SL_NOTE_UNFINISHED || code == SL_NOTE_UNBOUND_FLOW
         || code == SL_NOTE_SKIPPED_FILE;
}

void
sl_facts_update (GtkMenuButton *button, SlDocument *document, gboolean is_growing)
{
  const SlTrace *trace = sl_document_get_trace (document);
  guint n_notes = 0;
  gboolean harmless = TRUE;

  for (guint i = 0; i < trace->notes.len; i++)
    if (!is_growing || !is_loose_end (trace->notes.items[i].code))
      {
        n_notes++;
        harmless &= sl_note_code_is_harmless (trace->notes.items[i].code);
      }

  g_autofree char *count = n_notes > 0 ? g_strdup_printf ("%u", n_notes) : g_strdup ("");
  g_autofree char *name = n_notes > 0 ? g_strdup_printf (ngettext ("%u Note", "%u Notes", n_notes), n_notes)
                                      : g_strdup (_ ("Trace Facts"));
  GtkWidget *content = gtk_menu_button_get_child (button);
  GtkPopover *popover = gtk_menu_button_get_popover (button);

  g_object_set (content, "label", count, "icon-name", harmless ? "help-about-symbolic" : "dialog-warning-symbolic",
                NULL);
  sl_set_css_class (content, "warning", !harmless);
  /* It would keep an old trace in memory. */
  if (popover && SL_FACTS (popover)->trace != trace && !gtk_widget_get_visible (GTK_WIDGET (popover)))
    gtk_menu_button_set_popover (button, NULL);
  gtk_widget_set_tooltip_text (GTK_WIDGET (button), name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
}
