/* Turns the tokens that a format gave in place of labels into labels, on all cores. */
#include "base/parallel.h"
#include "import/sink-private.h"

enum
{
  BATCH_SPANS = 4096
};

/* A stretch of one row. */
typedef struct
{
  SlPackedSpan *spans;
  uint64_t n;
  uint64_t words[BATCH_SPANS]; /* their tokens, and then their labels */
} Batch;

typedef struct
{
  SlSink *sink;
  const SlResolver *resolver;
  gpointer data;
  Batch *batches; /* one for each slot */
  SL_ARRAY (SlDraftRow *) rows;
  uint64_t row, n_done;
} Pass;

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Pass *pass = data;
  Batch *batch = &pass->batches[slot];

  if (pass->row == pass->rows.len)
    return FALSE;

  const SlDraftRow *row = pass->rows.items[pass->row];
  batch->spans = row->spans.items + pass->n_done;
  batch->n = MIN (row->spans.len - pass->n_done, BATCH_SPANS);
  pass->n_done = (pass->n_done + batch->n) % row->spans.len;
  pass->row += pass->n_done == 0;
  return TRUE;
}

static void
look_up_batch (uint32_t slot, gpointer data)
{
  const Pass *pass = data;
  Batch *batch = &pass->batches[slot];

  for (uint64_t i = 0; i < batch->n; i++)
    batch->words[i] = batch->spans[i].label;
  pass->resolver->look_up (slot, batch->words, batch->n, pass->data);
}

static gboolean
label_batch (uint32_t slot, gpointer data)
{
  const Pass *pass = data;
  Batch *batch = &pass->batches[slot];

  if (!pass->resolver->label (slot, batch->words, pass->data))
    return FALSE;
  for (uint64_t i = 0; i < batch->n; i++)
    batch->spans[i].label = batch->words[i];
  sl_job_advance (pass->sink->job, batch->n);
  return TRUE;
}

static void
add_row (Pass *pass, SlDraftRow *row)
{
  if (row->spans.len > 0)
    *sl_array_add (&pass->rows) = row;
}

static void
add_track (Pass *pass, SlDraftTrack *track)
{
  SlStack *stack = track->stacks.items;

  add_row (pass, &track->spans);
  add_row (pass, &track->instants);
  if (!stack || !sl_sink_reserve (pass->sink, 2 * stack->rows.len * sizeof (SlDraftRow *)))
    return;
  add_row (pass, &stack->empties);
  for (uint64_t depth = 0; depth < stack->rows.len; depth++)
    add_row (pass, &stack->rows.items[depth]);
}

void
sl_sink_resolve_tokens (SlSink *sink, const SlResolver *resolver, gpointer data)
{
  static const SlPipeline steps = { fetch_batch, look_up_batch, label_batch, .runs_ahead = TRUE };
  g_autofree Batch *batches = g_new (Batch, sl_parallel_slots ());
  Pass pass = { sink, resolver, data, batches };

  sl_sink_flush_ended (sink);
  for (uint64_t i = 0; i < sink->tracks.len; i++)
    add_track (&pass, &sink->tracks.items[i]);
  if (!sink->failed)
    sl_parallel_pipeline (&steps, &pass);
  sl_array_clear (&pass.rows);
}
