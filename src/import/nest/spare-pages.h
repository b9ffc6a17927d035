/* Gets the pages of growing rows ready ahead of the one thread that writes them. Fresh pages cost that thread more than
 * all the rest of its work, and any other can wait for them in its place.
 *
 * The writer works in periods. At the start of each, it gives the busy rows room for the whole period, so none of them
 * moves while a helper is at its pages. */
#pragma once

#include <pthread.h>

#include "import/nest/stack.h"

typedef struct
{
  SlPackedSpan *first;
  uint64_t n;
} SlStretch;

/* All zeroes, with the mutex initialised, is the start. */
typedef struct
{
  pthread_mutex_t lock; /* held while `stretches` is changed or used */
  SL_ARRAY (SlStretch) stretches;
  uint64_t n_spans, period_end;
} SlSparePages;

/* For the writer, before it adds `n` spans. Gives TRUE if they end the period. */
gboolean sl_spare_pages_count (SlSparePages *spare, uint64_t n);

/* With the lock held, it then starts the next, and if that gives TRUE offers each stack. */
gboolean sl_spare_pages_start_period (SlSparePages *spare, uint64_t n);
void sl_spare_pages_offer (SlSparePages *spare, SlStack *stack);

/* For any other thread, as long as the rows are being written. */
void sl_spare_pages_prepare (SlSparePages *spare);
