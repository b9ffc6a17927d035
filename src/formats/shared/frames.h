/* The frames and units of sampled profiles, as all their formats name them. */
#pragma once

#include "import/sink-samples.h"

/* Whatever is not known is empty or 0. Texts need not be valid. */
typedef struct
{
  SlText function; /* it may be mangled */
  SlText module;   /* a path or a name */
  SlText file;
  int64_t line;
  uint64_t address; /* within the module; it stands for a function that is not known */
  SlText category;
  SlText more_args; /* members of a JSON object */
} SlFrame;

SlLabel sl_frame_label (SlSink *sink, const SlFrame *frame);

/* The unit of the periods of one of perf's events, or of a like name. */
SlText sl_unit_of_event (SlText name);

/* How many of its decimals a nanosecond is, or −1 if it is no unit of time. */
int32_t sl_decimals_of_time_unit (SlText unit);

static inline gboolean
sl_text_has (SlText text, const char *part)
{
  return text.length > 0 && memmem (text.bytes, text.length, part, strlen (part)) != NULL;
}

static inline SlText
sl_text_between (const char *from, const char *to)
{
  return (SlText){ from, to > from ? (size_t) (to - from) : 0 };
}
