/* Runs work on all cores. A call made from inside a task runs on that task's thread alone. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The most workers that a call uses: the cores there are, or SPANLANE_THREADS. */
uint32_t sl_parallel_workers (void);

/* Overrides that number; 0 undoes it. */
void sl_parallel_set_workers (uint32_t workers);

/* `worker` is below sl_parallel_workers(), and no two tasks run at once with the same. */
typedef void (*SlTaskFunc) (uint64_t task, uint32_t worker, gpointer data);

/* Runs tasks 0 to n_tasks − 1, started in that order, and returns when all are done. */
void sl_parallel_for (uint64_t n_tasks, SlTaskFunc func, gpointer data);

uint32_t sl_parallel_slots (void);

/* A stream of batches. Each has a slot to itself while it goes through the three steps. */
typedef struct
{
  gboolean (*fetch) (uint32_t slot, gpointer data); /* one at a time; FALSE when there is no more */
  void (*work) (uint32_t slot, gpointer data);      /* optional; in parallel */
  gboolean (*merge) (uint32_t slot, gpointer data); /* one at a time, in the order fetched; FALSE stops all */
  /* Slots are then below sl_parallel_slots(), not sl_parallel_workers(), and workers run ahead of a slow merge. */
  gboolean runs_ahead;
  void (*after_merge) (gpointer data); /* optional; in parallel, and no batch waits for it */
} SlPipeline;

void sl_parallel_pipeline (const SlPipeline *pipeline, gpointer data);
