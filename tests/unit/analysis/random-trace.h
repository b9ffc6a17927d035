/* Seeded traces for comparing the fast analysis with plain versions. */
#pragma once

#include "model/trace.h"

/* About `n_spans` nested spans named a to e, most on one of two threads, with instants among them. Many touch or have
 * no length. Arguments are `n`, below 5000, and sometimes `detail` or `b`. */
SlTrace *sl_random_trace (uint32_t seed, uint32_t n_spans);
