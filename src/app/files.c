#include "app/files.h"

#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>

#include "app/runner.h"
#include "base/error.h"

#define ANSWER_KEY "sl-chooser-answer"
#define QUESTION_KEY "sl-chooser-question"

/* `paths` is NULL if the user cancelled or the window closed. */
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
  SlTrace *trace;
  GPtrArray *inputs;
  char *path;
  SlDocument *document; /* only until writing starts */
} Save;

static void
free_save (gpointer data)
{
  g_autofree Save *save = data;

  if (save->writer->free)
    save->writer->free (save->data);
  sl_trace_unref (save->trace);
  g_ptr_array_unref (save->inputs);
  g_free (save->path);
}

static gboolean
would_replace_input (const Save *save)
{
  GStatBuf target, input;

  if (g_stat (save->path, &target) != 0)
    return FALSE;
  for (guint i = 0; i < save->inputs->len; i++)
    if (g_stat (save->inputs->pdata[i], &input) == 0 && input.st_dev == target.st_dev && input.st_ino == target.st_ino)
      return TRUE;
  return FALSE;
}

static gboolean
run_save (gpointer data, SlJob *job, GError **error)
{
  Save *save = data;

  if (would_replace_input (save))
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

  sl_document_toast (owner, text);
}

static void
start_save (GtkWindow *window, const char *const *paths, gpointer data)
{
  static const SlWork work = { run_save, announce_saved, free_save };
  Save *save = data;
  g_autoptr (SlDocument) document = g_steal_pointer (&save->document);

  if (!paths)
    {
      sl_free_later (save, free_save);
      return;
    }

  g_autofree char *name = g_filename_display_basename (paths[0]);
  g_autofree char *label = g_strdup_printf (_ ("Saving %s"), name);
  g_autofree char *key = g_strconcat ("sl-save:", paths[0], NULL);
  SlRunner *runner = sl_runner_new (document, document);

  /* A runner for each file, so that only a second save to the same file cancels the first. */
  save->path = g_strdup (paths[0]);
  g_object_set_data_full (G_OBJECT (document), key, runner, (GDestroyNotify) sl_runner_free);
  sl_runner_start_labelled (runner, &work, save, label);
}

static void
add_inputs (GPtrArray *inputs, const char *const *paths)
{
  for (; paths && *paths; paths++)
    g_ptr_array_add (inputs, g_strdup (*paths));
}

/* The files of a folder are named by their path within it. */
static void
add_folder_inputs (GPtrArray *inputs, const SlTrace *trace, const char *folder)
{
  for (uint64_t i = 0; i < trace->files.len; i++)
    g_ptr_array_add (inputs, g_build_filename (folder, trace->files.items[i].name, NULL));
}

void
sl_files_save (GtkWidget *parent, SlDocument *document, const char *title, const char *suffix, const SlWriter *writer,
               gpointer data)
{
  const char *document_title = sl_document_get_title (document);
  g_autofree char *stem = g_strndup (document_title, 1 + strcspn (document_title + 1, "."));
  g_autofree char *name = g_strconcat (stem, suffix, NULL);
  Save *save = g_new0 (Save, 1);

  save->writer = writer;
  save->data = data;
  save->document = g_object_ref (document);
  save->trace = sl_trace_ref (sl_document_get_trace (document));
  save->inputs = g_ptr_array_new_with_free_func (g_free);
  add_inputs (save->inputs, sl_document_get_paths (document));
  add_inputs (save->inputs, sl_document_get_baseline_paths (document));
  add_folder_inputs (save->inputs, save->trace, sl_document_get_paths (document)[0]);
  ask (GTK_WINDOW (gtk_widget_get_root (parent)), title, GTK_FILE_CHOOSER_ACTION_SAVE, name, start_save, save);
}
