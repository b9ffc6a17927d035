/* V8's .cpuprofile, as Node and Chrome's developer tools write it. */
#include "producers/producers.h"

const SlProducer sl_producer_v8 = { "v8", "V8", .format = "cpuprofile", .first_pane = "flamegraph" };
