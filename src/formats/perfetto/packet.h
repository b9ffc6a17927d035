/* Takes from a packet what can be known without the packets before it. Nearly every packet is a plain event, and for
 * those this is all; the flags say what else must be read from the bytes. */
#pragma once

#include "formats/perfetto/values.h"

typedef enum
{
  SL_PF_RESETS = SL_PF_FLAG_RESETS_STATE,
  SL_PF_NEEDS_STATE = SL_PF_FLAG_NEEDS_STATE,
  SL_PF_FOLLOWS_LOSS = 1 << 2,
  SL_PF_IS_FIRST = 1 << 3,
  SL_PF_IS_BROKEN = 1 << 4,
  SL_PF_HAS_TIME = 1 << 5,
  SL_PF_HAS_STATE = 1 << 6,       /* defaults or clocks */
  SL_PF_HAS_DEFINITIONS = 1 << 7, /* interned data or extensions */
  SL_PF_HAS_OTHER = 1 << 8,       /* none of those, and no event */
  SL_PF_IS_PACKED = 1 << 9,
  SL_PF_HAS_EVENT = 1 << 10,

  SL_PF_HAS_TRACK = 1 << 11,
  SL_PF_HAS_FLOWS = 1 << 12,
  SL_PF_HAS_LEGACY = 1 << 13,
  SL_PF_HAS_OLD_TIMES = 1 << 14,
  SL_PF_HAS_EXTRA = 1 << 15,
  SL_PF_HAS_MORE_EXTRAS = 1 << 16, /* than `extra`, which is one integer for the first of the default counters */
  SL_PF_HAS_SAMPLES = 1 << 17,
} SlPfFlags;

/* In the numbers of labeller.h, where 0 is no name or no arguments. */
typedef struct
{
  uint32_t name, set, flaws;
} SlPfLabel;

typedef struct
{
  SlText bytes, event;
  uint64_t offset; /* in the file; a compressed packet has that of the packet around it */
  uint64_t time, track, extra;
  uint32_t sequence, clock, flags, type;
  SlText label_bytes;  /* the event's fields that make its name, category and arguments, as a message */
  uint32_t label_hash; /* set by the batch */
  SlPfLabel label;
  uint32_t generation; /* of its sequence, as in interned.h; set by the labeller */
} SlPfPacket;

/* Reads the packet's own fields. */
void sl_pf_packet_read (SlPfPacket *packet, SlText bytes, uint64_t offset);

/* Then reads those of its event. The label is written at `room`, which holds as much as the event. */
void sl_pf_packet_read_event (SlPfPacket *packet, char *room);

/* Whether a legacy event of this name is a part of V8's profile. */
gboolean sl_pf_is_profile (const char *name);

/* Whether the import looks into the arguments of this legacy event. */
gboolean sl_pf_packet_needs_args (const SlPfPacket *packet, const char *name);

/* The name of a packet's field that is a message, "" if it never holds events, or NULL if it is not known. */
const char *sl_pf_packet_kind (uint32_t number);
