/* Runs one kind of work on a thread. Each request cancels the one before it. */
#pragma once

#include "app/document/activity.h"
#include "model/trace.h"

/* `data` holds a request's inputs and its result. Only the trace may be borrowed: copy or reference the rest. */
typedef struct
{
  /* On a thread. */
  gboolean (*run) (gpointer data, SlJob *job, GError **error);
  /* On the main thread, after success, unless the request was cancelled. Steal from `data` what is to be kept. */
  void (*done) (gpointer owner, gpointer data);
  /* Always called, last, and on a thread: `data` must hold no widget and no document. */
  GDestroyNotify free;
  /* Optional. On the main thread, instead of a toast. Cancelling is not a failure. */
  void (*failed) (gpointer owner, const GError *error);
} SlWork;

typedef struct SlRunner SlRunner;

/* `owner` is not referenced: free the runner in its dispose. With no document, the SlWork must have `failed`. */
SlRunner *sl_runner_new (SlActivity *activity, gpointer owner);

/* For sl_document_new_runner(). The document is not referenced, and `trace` is where it keeps its trace. */
typedef void (*SlToastFunc) (GObject *document, const char *text);
void sl_runner_set_document (SlRunner *runner, GObject *document, SlTrace *const *trace, SlToastFunc toast);

/* Cancels. The owner is not called again. */
void sl_runner_free (SlRunner *runner);

/* Takes `data`. `work` must be static. The document's trace stays alive until `data` has been freed. */
void sl_runner_start (SlRunner *runner, const SlWork *work, gpointer data);

/* The same, and the window shows `label` with a button to cancel. */
void sl_runner_start_labelled (SlRunner *runner, const SlWork *work, gpointer data, const char *label);

void sl_runner_cancel (SlRunner *runner);
gboolean sl_runner_is_busy (const SlRunner *runner);

/* That of the request under way, or NULL. */
SlJob *sl_runner_get_job (const SlRunner *runner);

/* Frees something large on a thread. NULL is ignored. */
void sl_free_later (gpointer data, GDestroyNotify free_func);

#define sl_clear_later(pointer, free_func) sl_free_later (g_steal_pointer (pointer), (GDestroyNotify) (free_func))

/* Waits for cancelled work to end and for everything to be freed, so that no half-written file outlives the program. */
void sl_runner_drain (void);
