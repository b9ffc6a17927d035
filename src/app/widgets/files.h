/* Asks the user for files, and writes them in the background.
 *
 * File choosers differ between desktops, so scripts and tests can answer the next one in advance, with the window
 * action "answer-chooser" and a path. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"
#include "base/output.h"

typedef struct
{
  /* On a thread. `path` is for choosing a format by its suffix. The caller commits the output. */
  gboolean (*write) (gpointer data, const char *path, SlOutput *output, SlJob *job, GError **error);
  /* Always called, on a thread: `data` must hold no widget and no document. */
  GDestroyNotify free;
} SlWriter;

/* Asks where to save, suggesting the trace's name with `suffix` (such as "-flamegraph.svg"), writes the file with
 * progress and a way to cancel, and toasts the result. Takes `data`, which may borrow the document's trace.
 * `writer` must be static. `parent` is any widget in the window. */
void sl_files_save (GtkWidget *parent, SlDocument *document, const char *title, const char *suffix,
                    const SlWriter *writer, gpointer data);

/* The same with a whole name, for what does not depend on the trace. */
void sl_files_save_as (GtkWidget *parent, SlDocument *document, const char *title, const char *name,
                       const SlWriter *writer, gpointer data);

/* The same for the document's scope, as a trace. The name that the user settles on chooses the format. */
void sl_files_save_trace (GtkWidget *parent, SlDocument *document, const char *title, const char *suffix);

/* `paths` ends with NULL. It is not called if the user cancels or the window closes. */
typedef void (*SlChosenFunc) (GtkWindow *window, const char *const *paths);

/* `action` is GTK_FILE_CHOOSER_ACTION_OPEN or GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER. */
void sl_files_choose (GtkWindow *window, const char *title, GtkFileChooserAction action, SlChosenFunc chosen);

/* The next request from this window takes `path` and shows no chooser. */
void sl_files_answer_next (GtkWindow *window, const char *path);

/* A file that has no path gives its URI, which names it in the error that follows. */
char *sl_file_path (GFile *file);
