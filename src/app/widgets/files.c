#include "app/widgets/files.h"

#include <glib/gi18n-lib.h>

#include "app/document/document.h"
#include "app/widgets/toast.h"
#include "base/error.h"
#include "export/convert.h"

#define ANSWER_KEY "sl-chooser-answer"
#define QUESTION_KEY "sl-chooser-question"

/* `paths` is NULL if the user cancelled, the window closed, or it has a chooser open already. */
typedef void (*AnswerFunc) (GtkWindow *window, const char *const *paths, gpointer data);

/* An open chooser. It belongs to its window, which has at most one. */
typedef struct
{
  GtkFileChooserNative *chooser;
  GtkWindow *window;
  GStrv paths;
  AnswerFunc answer;
  gpointer data;
} Question;

static void
close_question (gpointer data)
{
  g_autofree Question *question = data;

  gtk_native_dialog_destroy (GTK_NATIVE_DIALOG (question->chooser));
  g_object_unref (question->chooser);
  question->answer (question->window, (const char *const *) question->paths, question->data);
  g_strfreev (question->paths);
}

static GStrv
chosen_paths (GtkFileChooser *chooser)
{
  g_autoptr (GListModel) files = gtk_file_chooser_get_files (chooser);
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();
  guint n_files = g_list_model_get_n_items (files);

  for (guint i = 0; i < n_files; i++)
    {
      g_autoptr (GFile) file = g_list_model_get_item (files, i);
      g_autofree char *path = sl_file_path (file);

      g_strv_builder_add (paths, path);
    }
  return n_files > 0 ? g_strv_builder_end (paths) : NULL;
}

static void
on_response (GtkNativeDialog *dialog, int response, Question *question)
{
  if (response == GTK_RESPONSE_ACCEPT)
    question->paths = chosen_paths (GTK_FILE_CHOOSER (dialog));
  g_object_set_data (G_OBJECT (question->window), QUESTION_KEY, NULL);
}

static void
ask (GtkWindow *window, const char *title, GtkFileChooserAction action, const char *name, AnswerFunc answer,
     gpointer data)
{
  g_autofree char *ready = g_object_steal_data (G_OBJECT (window), ANSWER_KEY);

  if (ready)
    {
      answer (window, (const char *const[]){ ready, NULL }, data);
      return;
    }
  if (g_object_get_data (G_OBJECT (window), QUESTION_KEY))
    {
      answer (window, NULL, data);
      return;
    }

  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (title, window, action, NULL, NULL);
  Question *question = g_memdup2 (&(Question){ chooser, window, NULL, answer, data }, sizeof (Question));

  if (name)
    gtk_file_chooser_set_current_name (GTK_FILE_CHOOSER (chooser), name);
  else
    gtk_file_chooser_set_select_multiple (GTK_FILE_CHOOSER (chooser), TRUE);
  g_object_set_data_full (G_OBJECT (window), QUESTION_KEY, question, close_question);
  g_signal_connect (chooser, "response", G_CALLBACK (on_response), question);
  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

void
sl_files_answer_next (GtkWindow *window, const char *path)
{
  g_object_set_data_full (G_OBJECT (window), ANSWER_KEY, g_strdup (path), g_free);
}

char *
sl_file_path (GFile *file)
{
  char *path = g_file_get_path (file);

  return path ? path : g_file_get_uri (file);
}

static void
pass_on_choice (GtkWindow *window, const char *const *paths, gpointer data)
{
  g_autofree SlChosenFunc *chosen = data;

  if (paths)
    (*chosen) (window, paths);
}

void
sl_files_choose (GtkWindow *window, const char *title, GtkFileChooserAction action, SlChosenFunc chosen)
{
  ask (window, title, action, NULL, pass_on_choice, g_memdup2 (&chosen, sizeof chosen));
}

typedef struct
{
  const SlWriter *writer;
  gpointer data;
  SlTrace *trace, *baseline;
  char *path;
  SlActivity *activity; /* the window's */
} Save;

static void
free_save (gpointer data)
{
  g_autofree Save *save = data;

  if (save->writer->free)
    save->writer->free (save->data);
  sl_trace_unref (save->trace);
  sl_trace_unref (save->baseline);
  g_free (save->path);
}

static gboolean
run_save (gpointer data, SlJob *job, GError **error)
{
  Save *save = data;

  if (sl_trace_was_read_from (save->trace, save->path)
      || (save->baseline && sl_trace_was_read_from (save->baseline, save->path)))
    {
      g_autofree char *name = g_filename_display_basename (save->path);
      g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("%s is an open trace: choose another name"), name);
      return FALSE;
    }

  g_autoptr (SlOutput) output = sl_output_open (save->path, error);
  return output && save->writer->write (save->data, save->path, output, job, error) && sl_job_check (job, error)
         && sl_output_commit (output, error);
}

static void
announce_saved (gpointer owner, gpointer data)
{
  g_autofree char *name = g_filename_display_basename (((Save *) data)->path);
  g_autofree char *text = g_strdup_printf (_ ("Saved %s"), name);

  sl_toast_show (sl_toast_of (owner), text);
}

static void
announce_failure (gpointer owner, const GError *error)
{
  sl_toast_show (sl_toast_of (owner), error->message);
}

static void
start_save (GtkWindow *window, const char *const *paths, gpointer data)
{
  static const SlWork work = { run_save, announce_saved, free_save, announce_failure };
  Save *save = data;

  if (!paths)
    {
      sl_free_later (save, free_save);
      return;
    }

  g_autofree char *name = g_filename_display_basename (paths[0]);
  g_autofree char *label = g_strdup_printf (_ ("Saving %s"), name);
  g_autofree char *key = g_strconcat ("sl-save:", paths[0], NULL);
  SlRunner *runner = sl_runner_new (save->activity, window);

  /* A runner for each file, so that only a second save to the same file cancels the first. A reload does not. */
  save->path = g_strdup (paths[0]);
  g_object_set_data_full (G_OBJECT (window), key, runner, (GDestroyNotify) sl_runner_free);
  sl_runner_start_labelled (runner, &work, save, label);
}

void
sl_files_save_as (GtkWidget *parent, SlDocument *document, const char *title, const char *name, const SlWriter *writer,
                  gpointer data)
{
  const SlTrace *baseline = sl_document_get_baseline (document);
  Save save = { writer, data, sl_trace_ref (sl_document_get_trace (document)),
                baseline ? sl_trace_ref (baseline) : NULL, .activity = sl_document_get_activity (document) };

  ask (GTK_WINDOW (gtk_widget_get_root (parent)), title, GTK_FILE_CHOOSER_ACTION_SAVE, name, start_save,
       g_memdup2 (&save, sizeof save));
}

/* What is to be written would be of the matches of the filter before. */
static gboolean
has_applied_filter (SlDocument *document)
{
  if (g_strcmp0 (sl_document_get_matches (document)->filter, sl_document_get_view (document)->filter) == 0)
    return TRUE;
  sl_document_toast (document, _ ("The filter has not been applied yet"));
  return FALSE;
}

void
sl_files_save (GtkWidget *parent, SlDocument *document, const char *title, const char *suffix, const SlWriter *writer,
               gpointer data)
{
  const char *document_title = sl_document_get_title (document);
  g_autofree char *stem = g_strndup (document_title, 1 + strcspn (document_title + 1, "."));
  g_autofree char *name = g_strconcat (stem, suffix, NULL);

  if (sl_document_may_export (document, sl_document_get_trace (document)) && has_applied_filter (document))
    sl_files_save_as (parent, document, title, name, writer, data);
  else
    sl_free_later (g_memdup2 (&(Save){ writer, data, sl_trace_ref (sl_document_get_trace (document)) }, sizeof (Save)),
                   free_save);
}

static gboolean
write_trace (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error)
{
  return sl_convert (data, sl_conversion_for_path (path), NULL, output, job, error);
}

void
sl_files_save_trace (GtkWidget *parent, SlDocument *document, const char *title, const char *suffix)
{
  static const SlWriter writer = { write_trace, (GDestroyNotify) sl_scope_unref };

  sl_files_save (parent, document, title, suffix, &writer, sl_scope_ref (sl_document_get_scope (document)));
}
