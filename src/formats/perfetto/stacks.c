#include "formats/perfetto/stacks.h"

#include <glib/gi18n-lib.h>

#include "formats/shared/frames.h"

static const uint8_t TABLES[] = {
  [SL_PF_INTERNED_FUNCTION] = 1,     [SL_PF_INTERNED_FRAME] = 2,       [SL_PF_INTERNED_CALLSTACK] = 3,
  [SL_PF_INTERNED_MAPPING_PATH] = 4, [SL_PF_INTERNED_SOURCE_PATH] = 5, [SL_PF_INTERNED_MAPPING] = 6,
};

typedef struct
{
  SlPfStacks *stacks;
  SlSink *sink;
  uint32_t generation;
  SlNotePlace place;
} Reading;

void
sl_pf_stacks_clear (SlPfStacks *stacks)
{
  sl_pair_index_clear (&stacks->keys);
  g_clear_pointer (&stacks->messages, sl_interner_free);
  sl_array_clear (&stacks->entries);
  sl_array_clear (&stacks->results);
}

void
sl_pf_stacks_intern (SlPfStacks *stacks, uint32_t generation, SlText interned_data)
{
  SlProtoField field;

  for (SlProtoReader reader = sl_proto_reader (interned_data); sl_proto_next (&reader, &field);)
    if (field.number < G_N_ELEMENTS (TABLES) && TABLES[field.number])
      {
        uint32_t key = sl_pair_index_add (&stacks->keys, generation * 8 + TABLES[field.number],
                                          sl_proto_get (field.bytes, SL_PF_ENTRY_IID).value);

        stacks->messages = stacks->messages ? stacks->messages : sl_interner_new ();
        if (key == stacks->entries.len)
          *sl_array_add (&stacks->entries) = (uint32_t) (*sl_array_add (&stacks->results) = 0);
        stacks->entries.items[key] = sl_interner_add (stacks->messages, field.bytes);
        stacks->results.items[key] = 0;
      }
}

static uint32_t
find_key (const Reading *reading, uint32_t table, uint64_t iid)
{
  return sl_pair_index_find (&reading->stacks->keys, reading->generation * 8 + TABLES[table], iid);
}

static SlText
message_at (const Reading *reading, uint32_t key)
{
  return key == SL_NO_INDEX ? SL_TEXT ("")
                            : sl_interner_get (reading->stacks->messages, reading->stacks->entries.items[key]);
}

static SlText
find_text (const Reading *reading, uint32_t table, uint64_t iid)
{
  return sl_proto_get (message_at (reading, find_key (reading, table, iid)), SL_PF_ENTRY_TEXT).bytes;
}

static SlLabel
read_frame (const Reading *reading, SlText message)
{
  SlText mapping = message_at (
      reading, find_key (reading, SL_PF_INTERNED_MAPPING, sl_proto_get (message, SL_PF_FRAME_MAPPING).value));
  SlProtoNumbers path = sl_proto_numbers (mapping, SL_PF_MAPPING_PATH, SL_WIRE_VARINT);
  SlFrame frame
      = { find_text (reading, SL_PF_INTERNED_FUNCTION, sl_proto_get (message, SL_PF_FRAME_FUNCTION).value),
          .file = find_text (reading, SL_PF_INTERNED_SOURCE_PATH, sl_proto_get (message, SL_PF_FRAME_SOURCE).value),
          .line = (uint32_t) sl_proto_get (message, SL_PF_FRAME_LINE).value,
          .address = sl_proto_get (message, SL_PF_FRAME_ADDRESS).value };

  for (uint64_t part; sl_proto_next_number (&path, &part);)
    frame.module = find_text (reading, SL_PF_INTERNED_MAPPING_PATH, part);
  if (frame.function.length == 0)
    sl_sink_note (reading->sink, SL_NOTE_UNSYMBOLICATED, reading->place, NULL);
  return sl_frame_label (reading->sink, &frame);
}

/* Its frames are listed from the outermost. */
static uint32_t
read_callstack (const Reading *reading, SlText message)
{
  SlProtoNumbers iids = sl_proto_numbers (message, SL_PF_CALLSTACK_FRAME, SL_WIRE_VARINT);
  uint64_t *results = reading->stacks->results.items;
  uint32_t stack = SL_NONE;

  for (uint64_t iid; sl_proto_next_number (&iids, &iid);)
    {
      uint32_t key = find_key (reading, SL_PF_INTERNED_FRAME, iid);

      if (key == SL_NO_INDEX)
        {
          sl_sink_note (reading->sink, SL_NOTE_BAD_EVENT, reading->place, _ ("a stack frame is not defined"));
          continue;
        }
      results[key] = results[key] ? results[key] : read_frame (reading, message_at (reading, key)) + 1;
      stack = sl_sink_call (reading->sink, stack, results[key] - 1);
    }
  return stack;
}

void
sl_pf_add_sample (SlPfStacks *stacks, SlSink *sink, uint32_t generation, uint64_t iid, SlNotePlace place)
{
  const Reading reading = { stacks, sink, generation, place };
  uint32_t key = find_key (&reading, SL_PF_INTERNED_CALLSTACK, iid);

  if (place.time == SL_NO_TIME || place.track == SL_NONE || (key == SL_NO_INDEX && iid != 0))
    {
      sl_sink_note (sink, SL_NOTE_BAD_EVENT, place, _ ("a sample has no time or no stack"));
      return;
    }
  if (key != SL_NO_INDEX && stacks->results.items[key] == 0)
    stacks->results.items[key] = (uint64_t) read_callstack (&reading, message_at (&reading, key)) + 1;
  sl_sink_sample (sink, (SlNewSample){ place.track,
                                       key == SL_NO_INDEX ? SL_NONE : (uint32_t) (stacks->results.items[key] - 1),
                                       place.time, .count = 1 });
  sl_sink_weigh (sink, sl_sink_metric (sink, SL_TEXT (SL_METRIC_SAMPLES), SL_TEXT ("samples")), 1);
}
