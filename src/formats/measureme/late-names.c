#include "formats/measureme/late-names.h"

#include "base/parallel.h"
#include "formats/measureme/naming.h"
#include "formats/measureme/records.h"

/* A stretch of one row. */
typedef struct
{
  SlPackedSpan *events;
  uint64_t n;
  SlDecoder *decoder;
} Batch;

typedef struct
{
  const SlLateNames *names;
  SlNamer *namer;
  Batch *batches; /* one for each slot */
  SL_ARRAY (SlDraftRow *) rows;
  uint64_t row, n_done;
} Pass;

void
sl_late_names_init (SlLateNames *names, SlStringTable *strings)
{
  *names = (SlLateNames){ strings, sl_interner_new () };
  sl_late_names_add_prefix (names, (SlIdPrefix){ 0 });
}

void
sl_late_names_clear (SlLateNames *names)
{
  sl_interner_free (names->index);
  sl_array_clear (&names->prefixes);
}

uint32_t
sl_late_names_add_prefix (SlLateNames *names, SlIdPrefix prefix)
{
  uint32_t number = sl_interner_add (names->index, (SlText){ (const char *) &prefix, sizeof prefix }) - 1;

  if (number == names->prefixes.len)
    {
      *sl_array_add (&names->prefixes) = prefix;
      if (number % SL_RECORDS_PER_BATCH == SL_RECORDS_PER_BATCH - 1)
        sl_builder_check_table (names->strings->builder, names->prefixes.len);
    }
  return number;
}

static gboolean
fetch_batch (uint32_t slot, gpointer data)
{
  Pass *pass = data;
  Batch *batch = &pass->batches[slot];

  if (pass->row == pass->rows.len)
    return FALSE;

  const SlDraftRow *row = pass->rows.items[pass->row];
  batch->events = row->spans.items + pass->n_done;
  batch->n = MIN (row->spans.len - pass->n_done, SL_RECORDS_PER_BATCH);
  pass->n_done = (pass->n_done + batch->n) % row->spans.len;
  pass->row += pass->n_done == 0;
  return TRUE;
}

static void
look_up_batch (uint32_t slot, gpointer data)
{
  const Pass *pass = data;
  Batch *batch = &pass->batches[slot];
  const SlIdPrefix *prefixes = pass->names->prefixes.items;
  uint64_t ids[SL_RECORDS_PER_BATCH][2];

  for (uint64_t i = 0; i < batch->n; i++)
    {
      SlIdPrefix prefix = prefixes[batch->events[i].name];
      ids[i][0] = GUINT64_TO_LE (prefix.kind);
      ids[i][1] = GUINT64_TO_LE (prefix.high << 32 | batch->events[i].args);
    }
  batch->decoder = batch->decoder ? batch->decoder : sl_decoder_new (pass->names->strings);
  sl_decoder_run (batch->decoder, (SlIdPairs){ (const char *) ids, batch->n, sizeof ids[0], sizeof ids[0][0] });
}

static gboolean
name_batch (uint32_t slot, gpointer data)
{
  const Pass *pass = data;

  sl_job_advance (pass->names->strings->builder->job, pass->batches[slot].n);
  return sl_namer_apply (pass->namer, pass->batches[slot].decoder, pass->batches[slot].events);
}

static void
add_row (Pass *pass, SlDraftRow *row)
{
  if (row->spans.len > 0)
    *sl_array_add (&pass->rows) = row;
}

static void
add_threads (Pass *pass, SlBuilder *builder)
{
  for (uint64_t i = 0; i < builder->threads.len; i++)
    {
      SlDraftThread *thread = &builder->threads.items[i];
      SlStack *stack = &thread->stacks.items[0];

      if (!sl_builder_reserve (builder, 2 * stack->rows.len * sizeof (SlDraftRow *)))
        return;
      add_row (pass, &thread->spans);
      add_row (pass, &thread->instants);
      add_row (pass, &stack->empties);
      for (uint64_t depth = 0; depth < stack->rows.len; depth++)
        add_row (pass, &stack->rows.items[depth]);
    }
}

gboolean
sl_late_names_apply (SlLateNames *names, SlDraftRow *others)
{
  static const SlPipeline steps = { fetch_batch, look_up_batch, name_batch, .runs_ahead = TRUE };
  Pass pass = { names, sl_namer_new (names->strings), g_new0 (Batch, sl_parallel_slots ()) };

  add_row (&pass, others);
  add_threads (&pass, names->strings->builder);
  if (!names->strings->builder->failed)
    sl_parallel_pipeline (&steps, &pass);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    sl_decoder_free (pass.batches[slot].decoder);
  g_free (pass.batches);
  sl_array_clear (&pass.rows);
  sl_namer_free (pass.namer);
  return !names->strings->builder->failed;
}
