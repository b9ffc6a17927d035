/* V8's .cpuprofile, as Node and Chrome's developer tools write it. */
#include "producers/producers.h"

static gboolean
wrote (const SlClues *clues)
{
  return g_str_equal (clues->format, "cpuprofile");
}

const SlProducer sl_producer_v8 = { "v8", "V8", wrote, .first_pane = "flamegraph" };
