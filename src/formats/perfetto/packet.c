#include "formats/perfetto/packet.h"

static const char *const KINDS[] = {
  [SL_PF_PACKET_FTRACE] = "",
  [SL_PF_PACKET_PROCESS_TREE] = "",
  [4] = "", /* the names of inodes */
  [SL_PF_PACKET_CHROME_EVENTS] = "",
  [SL_PF_PACKET_CLOCK_SNAPSHOT] = "",
  [7] = "sys_stats",
  [9] = "process_stats",
  [SL_PF_PACKET_EVENT] = "",
  [SL_PF_PACKET_INTERNED] = "",
  [33] = "", /* the configuration */
  [34] = "", /* ftrace's statistics */
  [35] = "", /* the buffers' statistics */
  [36] = "", /* a mark to synchronise by */
  [37] = "profile_packet",
  [38] = "battery",
  [39] = "android_log",
  [40] = "power_rails",
  [SL_PF_PACKET_PROCESS] = "",
  [SL_PF_PACKET_THREAD] = "",
  [SL_PF_PACKET_SYSTEM_INFO] = "",
  [46] = "trigger",
  [47] = "", /* Android's packages */
  [48] = "", /* a benchmark's metadata */
  [49] = "perfetto_metatrace",
  [SL_PF_PACKET_ZLIB] = "",
  [SL_PF_PACKET_CHROME_METADATA] = "",
  [52] = "gpu_counter_event",
  [53] = "gpu_render_stage_event",
  [SL_PF_PACKET_STREAMING_PROFILE] = "",
  [56] = "heap_graph",
  [57] = "graphics_frame_event",
  [SL_PF_PACKET_DEFAULTS] = "",
  [SL_PF_PACKET_TRACK] = "",
  [61] = "", /* symbols */
  [64] = "", /* names before obfuscation */
  [SL_PF_PACKET_PERF_SAMPLE] = "",
  [67] = "", /* the CPUs' models */
  [68] = "smaps_packet",
  [69] = "", /* the life of the tracing service */
  [71] = "gpu_mem_total_event",
  [SL_PF_PACKET_EXTENSIONS] = "",
  [73] = "memory_tracker_snapshot",
  [76] = "frame_timeline_event",
  [78] = "", /* the state of Perfetto's viewer */
  [82] = "", /* names for hashes */
  [84] = "statsd_atom",
  [86] = "", /* Android's properties */
  [89] = "", /* the trace's uuid */
  [90] = "", /* the range of interest */
  [95] = "etw_events",
  [99] = "v8_js_code",
  [107] = "", /* the clocks of other machines */
  [109] = "chrome_trigger",
  [117] = "generic_kernel_task_state_event",
  [124] = "", /* provenance */
  [126] = "", /* attributes */
  [128] = "", /* the GPUs' models */
  [132] = "journald_event",
  [SL_PF_PACKET_ZSTD] = "",
  [135] = "stack_sample",
};

const char *
sl_pf_packet_kind (uint32_t number)
{
  return number < G_N_ELEMENTS (KINDS) ? KINDS[number] : NULL;
}

static inline uint32_t
take_packet_field (SlPfPacket *packet, const SlProtoField *field)
{
  switch (field->number)
    {
    case SL_PF_PACKET_TIME:
      packet->time = field->value;
      return SL_PF_HAS_TIME;
    case SL_PF_PACKET_SEQUENCE:
      packet->sequence = (uint32_t) field->value;
      return 0;
    case SL_PF_PACKET_CLOCK:
      packet->clock = (uint32_t) field->value;
      return 0;
    case SL_PF_PACKET_EVENT:
      packet->event = field->bytes;
      return SL_PF_HAS_EVENT;
    case SL_PF_PACKET_FLAGS:
      return field->value & (SL_PF_RESETS | SL_PF_NEEDS_STATE);
    case SL_PF_PACKET_RESET:
      return field->value ? SL_PF_RESETS : 0;
    case SL_PF_PACKET_LOSS:
      return field->value ? SL_PF_FOLLOWS_LOSS : 0;
    case SL_PF_PACKET_FIRST:
      return field->value ? SL_PF_IS_FIRST : 0;
    case SL_PF_PACKET_INTERNED:
    case SL_PF_PACKET_EXTENSIONS:
      return SL_PF_HAS_DEFINITIONS;
    case SL_PF_PACKET_DEFAULTS:
    case SL_PF_PACKET_CLOCK_SNAPSHOT:
      return SL_PF_HAS_STATE;
    case SL_PF_PACKET_STREAMING_PROFILE:
    case SL_PF_PACKET_PERF_SAMPLE:
      return SL_PF_HAS_SAMPLES;
    case SL_PF_PACKET_ZLIB:
    case SL_PF_PACKET_ZSTD:
      return SL_PF_IS_PACKED;
    default:
      return field->type == SL_WIRE_BYTES ? SL_PF_HAS_OTHER : 0;
    }
}

void
sl_pf_packet_read (SlPfPacket *packet, SlText bytes, uint64_t offset)
{
  SlProtoReader reader = sl_proto_reader (bytes);
  SlProtoField field;
  uint32_t flags = 0;

  packet->bytes = bytes;
  packet->offset = offset;
  packet->sequence = packet->clock = 0;
  packet->label_bytes.length = 0;
  packet->label = (SlPfLabel){ 0 };
  while (sl_proto_next (&reader, &field))
    flags |= take_packet_field (packet, &field);
  packet->flags = sl_proto_is_done (&reader) ? flags : SL_PF_IS_BROKEN;
}

/* Gives FALSE for a field of the label. */
static inline gboolean
take_event_field (SlPfPacket *packet, const SlProtoField *field)
{
  switch (field->number)
    {
    case SL_PF_EVENT_TYPE:
      packet->type = (uint32_t) field->value;
      return TRUE;
    case SL_PF_EVENT_TRACK:
      packet->track = field->value;
      packet->flags |= SL_PF_HAS_TRACK;
      return TRUE;
    case SL_PF_EVENT_EXTRA_VALUE:
      packet->extra = field->value;
      packet->flags |= (packet->flags & SL_PF_HAS_EXTRA) || field->type != SL_WIRE_VARINT ? SL_PF_HAS_MORE_EXTRAS
                                                                                          : SL_PF_HAS_EXTRA;
      return TRUE;
    case SL_PF_EVENT_EXTRA_TRACK:
    case SL_PF_EVENT_EXTRA_DOUBLE_TRACK:
    case SL_PF_EVENT_EXTRA_DOUBLE_VALUE:
      packet->flags |= SL_PF_HAS_MORE_EXTRAS;
      return TRUE;
    case SL_PF_EVENT_FLOW:
    case SL_PF_EVENT_ENDING_FLOW:
    case SL_PF_EVENT_OLD_FLOW:
    case SL_PF_EVENT_OLD_ENDING_FLOW:
      packet->flags |= SL_PF_HAS_FLOWS;
      return TRUE;
    case SL_PF_EVENT_DELTA_US:
    case SL_PF_EVENT_TIME_US:
    case SL_PF_EVENT_CPU_DELTA_US:
    case SL_PF_EVENT_CPU_US:
      packet->flags |= SL_PF_HAS_OLD_TIMES;
      return TRUE;
    case SL_PF_EVENT_LEGACY:
      packet->flags |= SL_PF_HAS_LEGACY;
      /* The oldest writers put the name there. */
      return sl_proto_get (field->bytes, SL_PF_LEGACY_NAME_IID).number == 0;
    default:
      return field->number == SL_PF_EVENT_VALUE || field->number == SL_PF_EVENT_DOUBLE_VALUE;
    }
}

void
sl_pf_packet_read_event (SlPfPacket *packet, char *room)
{
  SlProtoReader reader = sl_proto_reader (packet->event);
  SlProtoField field;
  char *end = room;
  const char *run = reader.at; /* the label's fields since here are not copied yet */

  packet->type = 0;
  for (const char *start = reader.at; sl_proto_next (&reader, &field); start = reader.at)
    if (take_event_field (packet, &field))
      {
        end = start > run ? mempcpy (end, run, (size_t) (start - run)) : end;
        run = reader.at;
      }
  end = reader.at > run ? mempcpy (end, run, (size_t) (reader.at - run)) : end;
  packet->label_bytes = (SlText){ room, (size_t) (end - room) };

  if (!sl_proto_is_done (&reader))
    packet->flags |= SL_PF_IS_BROKEN;
}

gboolean
sl_pf_is_profile (const char *name)
{
  return strcmp (name, "Profile") == 0 || strcmp (name, "ProfileChunk") == 0 || strcmp (name, "CpuProfile") == 0;
}

gboolean
sl_pf_packet_needs_args (const SlPfPacket *packet, const char *name)
{
  uint64_t phase = sl_proto_get (sl_proto_get (packet->event, SL_PF_EVENT_LEGACY).bytes, SL_PF_LEGACY_PHASE).value;

  return phase == 'C' || phase == 'M'
         || ((phase == 'P' || phase == 'i' || phase == 'I' || phase == 'R') && sl_pf_is_profile (name));
}
