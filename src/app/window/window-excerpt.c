/* Load Less: asks which part of the files to load, and loads it. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/dialog.h"
#include "model/format.h"

typedef enum
{
  FROM,
  TO,
  SHORTEST,
  N_ENTRIES,
} Entry;

typedef struct
{
  SlWindow *window;
  AdwMessageDialog *dialog;
  GtkEditable *entries[N_ENTRIES];
  GtkLabel *mistake;
} Question;

void
sl_window_set_excerpt (SlWindow *self, SlExcerpt excerpt)
{
  self->excerpt = excerpt;
}

/* With enough digits to tell its ends apart. */
static char *
describe_range (const SlTrace *trace, SlRange range)
{
  int64_t step = MAX ((MIN (range.to, trace->duration) - range.from) / 100, 1);
  g_autofree char *from
      = range.from > trace->duration ? sl_format_time (trace, range.from) : sl_format_moment (trace, range.from, step);
  g_autofree char *to = sl_format_moment (trace, MIN (range.to, trace->duration), step);

  return range.to >= trace->duration ? g_strdup_printf (_ ("Only from %s on"), from)
                                     : g_strdup_printf (_ ("Only %s to %s"), from, to);
}

char *
sl_window_describe_excerpt (SlWindow *self)
{
  const SlTrace *trace = sl_document_get_trace (self->document);
  g_autofree char *shortest = sl_format_time (trace, trace->excerpt.shortest);

  if (sl_range_is_all (trace->excerpt.range))
    return trace->excerpt.shortest > 0 ? g_strdup_printf (_ ("Only spans of %s or more"), shortest) : NULL;

  g_autofree char *range = describe_range (trace, trace->excerpt.range);
  /* Translators: the first is “Only 1 s to 2 s” */
  return trace->excerpt.shortest > 0 ? g_strdup_printf (_ ("%s, and spans of %s or more"), range, shortest)
                                     : g_steal_pointer (&range);
}

static gboolean
read_answer (const Question *question, SlExcerpt *excerpt, GError **error)
{
  *excerpt = (SlExcerpt){ SL_ALL_TIME, 0, question->window->excerpt.run, question->window->excerpt.only_that_run,
                          question->window->excerpt.shift };
  return sl_parse_excerpt (excerpt, gtk_editable_get_text (question->entries[FROM]),
                           gtk_editable_get_text (question->entries[TO]),
                           gtk_editable_get_text (question->entries[SHORTEST]), error);
}

static void
check_answer (const Question *question)
{
  g_autoptr (GError) error = NULL;
  SlExcerpt excerpt;

  adw_message_dialog_set_response_enabled (question->dialog, "load", read_answer (question, &excerpt, &error));
  gtk_label_set_text (question->mistake, error ? error->message : "");
}

/* The run that it is compared with must have the same minimum. */
static void
load_answer (const Question *question)
{
  SlWindow *self = question->window;
  const SlTrace *baseline = self->document ? sl_document_get_baseline (self->document) : NULL;
  SlExcerpt excerpt;

  if (!read_answer (question, &excerpt, NULL) || !sl_window_can_reload (self))
    return;
  self->excerpt = excerpt;
  sl_window_reload (self);
  if (!baseline || baseline->excerpt.shortest == excerpt.shortest)
    return;
  if (sl_document_get_baseline_paths (self->document))
    sl_window_compare_with (self, sl_document_get_baseline_paths (self->document));
  else
    sl_document_set_baseline (self->document, NULL, NULL);
}

/* A selected range is most likely the one that is wanted. */
static void
suggest (const Question *question)
{
  SlDocument *document = question->window->document;
  SlExcerpt excerpt = question->window->excerpt;
  SlRange selected;

  if (document && sl_document_get_range (document, &selected))
    excerpt.range = selected;

  const int64_t times[N_ENTRIES] = { excerpt.range.from, excerpt.range.to, excerpt.shortest };
  for (Entry entry = 0; entry < N_ENTRIES; entry++)
    if (times[entry] > 0 && times[entry] < INT64_MAX)
      {
        g_autofree char *text
            = sl_format_time_option (document ? sl_document_get_trace (document) : NULL, times[entry]);

        gtk_editable_set_text (question->entries[entry], text);
      }
}

static GtkWidget *
make_form (Question *question)
{
  const char *const titles[N_ENTRIES] = { _ ("From"), _ ("To"), _ ("Minimum Duration") };
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 12));
  GtkListBox *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);

  question->mistake = g_object_new (GTK_TYPE_LABEL, "wrap", TRUE, "max-width-chars", 1, "lines", 2, "ellipsize",
                                    PANGO_ELLIPSIZE_END, "justify", GTK_JUSTIFY_CENTER, NULL);
  for (Entry entry = 0; entry < N_ENTRIES; entry++)
    {
      question->entries[entry]
          = g_object_new (ADW_TYPE_ENTRY_ROW, "title", titles[entry], "activates-default", TRUE, NULL);
      gtk_list_box_append (list, GTK_WIDGET (question->entries[entry]));
    }
  suggest (question);
  for (Entry entry = 0; entry < N_ENTRIES; entry++)
    g_signal_connect_swapped (question->entries[entry], "changed", G_CALLBACK (check_answer), question);
  gtk_widget_add_css_class (GTK_WIDGET (list), "boxed-list");
  gtk_widget_add_css_class (GTK_WIDGET (question->mistake), "error");
  gtk_box_append (box, GTK_WIDGET (list));
  gtk_box_append (box, GTK_WIDGET (question->mistake));
  return GTK_WIDGET (box);
}

void
sl_window_ask_for_excerpt (SlWindow *self)
{
  if (sl_dialog_raise (GTK_WINDOW (self), ADW_TYPE_MESSAGE_DIALOG))
    return;

  AdwMessageDialog *dialog
      = ADW_MESSAGE_DIALOG (adw_message_dialog_new (GTK_WINDOW (self), _ ("Load Less"),
                                                    _ ("Part of a trace needs less memory and answers sooner. Give "
                                                       "times such as 1.5s or 20us, or leave them empty.")));
  Question *question = g_memdup2 (&(Question){ self, dialog }, sizeof (Question));

  g_object_set_data_full (G_OBJECT (dialog), "question", question, g_free);
  adw_message_dialog_add_responses (dialog, "cancel", _ ("_Cancel"), "load", _ ("_Load"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "load", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "load");
  adw_message_dialog_set_extra_child (dialog, make_form (question));
  g_signal_connect_swapped (dialog, "response::load", G_CALLBACK (load_answer), question);
  gtk_window_set_destroy_with_parent (GTK_WINDOW (dialog), TRUE);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (GTK_WIDGET (question->entries[FROM]));
}
