/* What each phase of a Chrome trace event becomes. */
#include <glib/gi18n-lib.h>
#include <math.h>

#include "formats/chrome/import.h"

/* An event, with its local ids turned into the builder's. */
typedef struct
{
  const SlEvent *event;
  const SlBatch *batch;
  SlBuilder *builder;
  SlDraftThread *thread;
  uint32_t thread_index, name, args;
} Arrival;

static SlNotePlace
place_of (const Arrival *arrival)
{
  return (SlNotePlace){ arrival->batch->base_offset + arrival->event->offset,
                        arrival->event->problem ? SL_NO_TIME : arrival->event->time,
                        arrival->event->problem ? SL_NONE : arrival->thread_index };
}

static inline const SlName *
name_of (const Arrival *arrival)
{
  return &arrival->builder->trace->names.items[arrival->name];
}

static SlText
stored_args (const Arrival *arrival)
{
  return arrival->event->args.length ? sl_batch_text (arrival->batch, arrival->event->args) : SL_TEXT (SL_ARGS_EMPTY);
}

/* The id without its scope. */
static SlText
bare_id (const Arrival *arrival)
{
  const char *scope = sl_batch_text (arrival->batch, arrival->event->id).bytes;

  return sl_text (arrival->event->id.length ? scope + strlen (scope) + 1 : "");
}

static uint32_t
number_id (SlImport *import, SlInterner *ids, const uint32_t space[3], SlText id)
{
  const size_t space_bytes = 3 * sizeof *space;

  sl_array_reserve (&import->key, space_bytes + id.length);
  memcpy (mempcpy (import->key.items, space, space_bytes), id.bytes, id.length);
  return sl_interner_add (ids, (SlText){ import->key.items, space_bytes + id.length });
}

/* Numbers the event's id within the space that `first` and `second` name. */
static uint32_t
number_own_id (SlImport *import, SlInterner *ids, const Arrival *arrival, uint32_t first, uint32_t second)
{
  uint32_t process = arrival->event->flags & SL_EVENT_LOCAL_ID ? arrival->thread->info.process : SL_NONE;

  return number_id (import, ids, (uint32_t[]){ first, second, process },
                    sl_batch_text (arrival->batch, arrival->event->id));
}

static void
add_bound_flow (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  const char *bind_id = sl_batch_text (arrival->batch, event->id).bytes + event->id.length + 1;
  gboolean is_async = !strchr ("XBEiIR", event->phase);

  *sl_array_add (&import->builder->flow_points)
      = (SlFlowPoint){ event->time,
                       number_id (import, import->flow_ids, (uint32_t[]){ SL_NONE, SL_NONE, SL_NONE },
                                  sl_text (bind_id)),
                       arrival->thread_index,
                       arrival->name,
                       strchr ("EeF", event->phase) ? SL_BIND_ENCLOSING : SL_BIND_OWN,
                       (event->flags & SL_EVENT_FLOW_IN) != 0,
                       (event->flags & SL_EVENT_FLOW_OUT) != 0,
                       is_async ? (uint32_t) import->builder->async.len : 0 };
}

static inline gboolean
is_clang_total (const Arrival *arrival)
{
  SlArgsIter iter;
  SlValue value;

  if (arrival->event->time != 0 || !g_str_has_prefix (name_of (arrival)->name, "Total "))
    return FALSE;
  sl_args_iter_init_stored (&iter, stored_args (arrival).bytes);
  return sl_args_iter_find (&iter, SL_TEXT ("avg ms"), &value);
}

static void
add_total (SlImport *import, const Arrival *arrival, SlPackedSpan span)
{
  SlDraftProcess *process = &import->builder->processes.items[arrival->thread->info.process];

  process->has_events = TRUE;
  sl_draft_row_add (sl_stack_row (sl_stacks_at (&process->totals, (uint32_t) process->totals.len), 0), span, -1);
  import->from_llvm = TRUE;
  sl_builder_cover (import->builder, span.start, span.start);
}

static void
add_complete (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  gboolean endless = !(event->flags & SL_EVENT_HAS_DURATION) || event->duration == -1000;
  SlPackedSpan span = { event->time, event->time + MAX (event->duration, 0), arrival->name,
                        endless || (event->flags & SL_EVENT_UNFINISHED), arrival->args };

  if (G_UNLIKELY ((event->flags & SL_EVENT_TOTAL) || is_clang_total (arrival)))
    {
      add_total (import, arrival, span);
      return;
    }
  sl_builder_cover (import->builder, span.start, span.end);
  arrival->thread->has_events = TRUE;
  if (G_UNLIKELY (event->duration < 0 && !endless))
    sl_builder_note (import->builder, SL_NOTE_NEGATIVE_DURATION, place_of (arrival), NULL);
  if (G_UNLIKELY (event->flags & SL_EVENT_SAMPLE_SPAN))
    {
      sl_draft_row_add (&arrival->thread->sample_spans, span, -1);
      return;
    }
  arrival->thread->has_unfinished |= span.unfinished;
  span.end = endless ? SL_MAX_TIME : span.end;
  sl_draft_row_add (&arrival->thread->spans, span, event->cpu);
}

static void
add_mark (SlImport *import, const Arrival *arrival)
{
  SlDraftThread *thread = arrival->thread;

  *sl_array_add (&thread->marks)
      = (SlMark){ arrival->event->time, arrival->name, arrival->event->phase == 'E', arrival->args };
  if (arrival->event->cpu == SL_NO_TIME)
    return;
  while (thread->mark_cpu.len < thread->marks.len)
    *sl_array_add (&thread->mark_cpu) = SL_NO_TIME;
  *sl_array_last (&thread->mark_cpu) = arrival->event->cpu;
}

static void
add_async (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  SlAsyncStep step = event->phase == 'b' || event->phase == 'S'   ? SL_ASYNC_BEGIN
                     : event->phase == 'e' || event->phase == 'F' ? SL_ASYNC_END
                                                                  : SL_ASYNC_INSTANT;
  gboolean global = (event->flags & SL_EVENT_GLOBAL_ID) != 0;

  *sl_array_add (&import->builder->async)
      = (SlAsyncEvent){ .time = event->time,
                        .name = arrival->name,
                        .args = arrival->args,
                        .id = number_own_id (import, import->async_ids, arrival, name_of (arrival)->cat_text, global),
                        .thread = arrival->thread_index,
                        .unfinished = (event->flags & SL_EVENT_UNFINISHED) != 0,
                        .step = step,
                        .crosses_processes = global };
}

static gboolean
is_profile_event (const Arrival *arrival)
{
  const char *name = name_of (arrival)->name;

  return strcmp (name, "Profile") == 0 || strcmp (name, "ProfileChunk") == 0 || strcmp (name, "CpuProfile") == 0;
}

static void
add_profile_event (SlImport *import, const Arrival *arrival)
{
  sl_samples_add_chunk (import->profiles, place_of (arrival), bare_id (arrival),
                        strcmp (name_of (arrival)->name, "ProfileChunk") != 0, stored_args (arrival).bytes);
}

static void
add_instant (SlImport *import, const Arrival *arrival)
{
  SlDraftProcess *process = &import->builder->processes.items[arrival->thread->info.process];
  char scope = arrival->event->scope;
  SlDraftRow *row = scope == 'g'   ? &process->global_instants
                    : scope == 'p' ? &process->instants
                                   : &arrival->thread->instants;

  sl_draft_row_add (
      row, (SlPackedSpan){ arrival->event->time, arrival->event->time, arrival->name, FALSE, arrival->args }, -1);
  if (row != &arrival->thread->instants)
    *sl_array_add (&row->threads) = arrival->thread_index;
  /* A converted trace has the samples as spans already. */
  if (G_UNLIKELY (is_profile_event (arrival)) && !import->converted)
    add_profile_event (import, arrival);
}

static gboolean
read_number (const SlValue *value, double *number)
{
  char *end = NULL;

  if (value->type != SL_VALUE_NUMBER && value->type != SL_VALUE_STRING)
    return FALSE;
  *number = g_ascii_strtod (value->raw.bytes, &end);
  return value->raw.length > 0 && end == value->raw.bytes + value->raw.length && isfinite (*number);
}

static void
add_counter (SlImport *import, const Arrival *arrival)
{
  SlText texts[] = { sl_text (name_of (arrival)->name), bare_id (arrival), { 0 } };
  SlReading reading = { arrival->event->time };
  SlArgsIter iter;
  SlValue key, value;

  if (arrival->event->args.length == 0)
    sl_builder_note (import->builder, SL_NOTE_BAD_EVENT, place_of (arrival), _ ("a counter has no values"));
  for (sl_args_iter_init_stored (&iter, stored_args (arrival).bytes); sl_args_iter_next (&iter, &key, &value);)
    {
      texts[2] = sl_value_text (&key, import->scratch[0]);
      if (sl_text_equal (texts[2], SL_TEXT (".file")) || sl_text_equal (texts[2], SL_TEXT (".line")))
        continue;
      if (read_number (&value, &reading.value))
        sl_builder_add_reading (import->builder, arrival->thread->info.process, texts, reading);
      else
        sl_builder_note (import->builder, SL_NOTE_BAD_EVENT, place_of (arrival),
                         _ ("a counter’s value is not a number"));
    }
}

static void
add_flow (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;
  gboolean binds_next = event->phase == 'f' && !(event->flags & SL_EVENT_BINDS_ENCLOSING);
  uint32_t id
      = number_own_id (import, import->flow_ids, arrival, name_of (arrival)->cat_text, name_of (arrival)->name_text);

  *sl_array_add (&import->builder->flow_points) = (SlFlowPoint){ event->time,
                                                                 id,
                                                                 arrival->thread_index,
                                                                 arrival->name,
                                                                 binds_next ? SL_BIND_NEXT : SL_BIND_ENCLOSING,
                                                                 event->phase != 's',
                                                                 event->phase != 'f' };
}

static void
add_metadata (SlImport *import, const Arrival *arrival)
{
  sl_import_metadata_event (import, name_of (arrival)->name, arrival->thread_index,
                            (arrival->event->flags & SL_EVENT_HAS_TID) != 0, stored_args (arrival));
}

static void
add_sample (SlImport *import, const Arrival *arrival)
{
  const SlEvent *event = arrival->event;

  if (event->flags & SL_EVENT_FRAME_ID)
    sl_samples_add_sample (import->profiles, arrival->thread_index, event->time, bare_id (arrival));
  else if (event->flags & SL_EVENT_STACK)
    sl_samples_add_stack (import->profiles, arrival->thread_index, event->time, bare_id (arrival).bytes);
  else if (is_profile_event (arrival))
    add_profile_event (import, arrival);
  else
    sl_samples_add_named (import->profiles, arrival->thread_index, event->time, arrival->name,
                          sl_interner_add (import->builder->args, sl_batch_text (arrival->batch, event->args)));
}

static const struct
{
  void (*add) (SlImport *import, const Arrival *arrival);
  gboolean keeps_args;
  gboolean places_itself; /* it decides whether the event counts for its thread and for the trace's length */
} PHASES[128] = {
  ['X'] = { add_complete, TRUE, TRUE },
  ['B'] = { add_mark, TRUE },
  ['E'] = { add_mark, TRUE },
  ['b'] = { add_async, TRUE },
  ['e'] = { add_async, TRUE },
  ['n'] = { add_async, TRUE },
  ['S'] = { add_async, TRUE },
  ['F'] = { add_async, TRUE },
  ['T'] = { add_async, TRUE },
  ['p'] = { add_async, TRUE },
  ['i'] = { add_instant, TRUE },
  ['I'] = { add_instant, TRUE },
  ['R'] = { add_instant, TRUE },
  ['s'] = { add_flow },
  ['t'] = { add_flow },
  ['f'] = { add_flow },
  ['C'] = { add_counter },
  ['M'] = { add_metadata, FALSE, TRUE },
  ['P'] = { add_sample },
};

static inline void
import_event (SlImport *import, SlBatch *batch, const SlEvent *event, uint32_t args)
{
  SlBuilder *builder = import->builder;
  uint32_t thread = sl_local_ids_index (&batch->threads, event->thread, sl_builder_thread, builder);
  const Arrival arrival = { event,   batch,
                            builder, &builder->threads.items[thread],
                            thread,  sl_local_ids_index (&batch->names, event->name, sl_builder_name, builder),
                            args };
  uint8_t phase = (uint8_t) event->phase;

  if (G_UNLIKELY (event->flags & SL_EVENT_BAD_TEXT))
    sl_builder_note (builder, SL_NOTE_BAD_TEXT,
                     phase == 'M' ? sl_place_in_file (place_of (&arrival).offset) : place_of (&arrival), NULL);
  if (G_UNLIKELY (!PHASES[phase].add))
    {
      builder->part->unsupported[phase]++;
      arrival.thread->has_events = TRUE;
      sl_builder_note (builder, SL_NOTE_UNSUPPORTED_EVENT, place_of (&arrival), NULL);
      return;
    }
  if (G_UNLIKELY (event->problem))
    {
      sl_builder_note (builder, SL_NOTE_BAD_EVENT, place_of (&arrival), _ (event->problem));
      return;
    }
  if (!PHASES[phase].places_itself)
    {
      arrival.thread->has_events = TRUE;
      sl_builder_cover (builder, event->time, event->time);
    }
  PHASES[phase].add (import, &arrival);
  if (G_UNLIKELY (event->flags & (SL_EVENT_FLOW_IN | SL_EVENT_FLOW_OUT)) && arrival.thread->has_events
      && strchr ("XBEiIRbenSFTp", phase))
    add_bound_flow (import, &arrival);
}

void
sl_import_batch (SlImport *import, SlBatch *batch)
{
  enum
  {
    AT_ONCE = 512
  };
  SlText sets[AT_ONCE];
  uint32_t hashes[AT_ONCE], args[AT_ONCE];

  for (uint64_t from = 0; from < batch->events.len; from += AT_ONCE)
    {
      const SlEvent *events = batch->events.items + from;
      uint64_t n = MIN (AT_ONCE, batch->events.len - from);
      for (uint64_t i = 0; i < n; i++)
        {
          sets[i] = PHASES[(uint8_t) events[i].phase].keeps_args ? sl_batch_text (batch, events[i].args) : SL_TEXT ("");
          hashes[i] = events[i].args_hash;
        }
      sl_interner_add_many (import->builder->args, sets, hashes, n, args);
      for (uint64_t i = 0; i < n; i++)
        import_event (import, batch, &events[i], args[i]);
    }
  import->n_events += batch->events.len;
  batch->events.len = batch->bytes.len = 0;
}
