/* Pairs the begins and ends of one thread, or of one async id. */
#pragma once

#include "import/nest/nest.h"
#include "model/trace.h"

typedef struct
{
  int64_t time;
  uint32_t name : 31;
  uint32_t is_end : 1;
  uint32_t args;
} SlMark;

typedef struct
{
  uint32_t mark;
  uint32_t same_name_below; /* as in `innermost` */
} SlOpenMark;

/* Holds the result of the last sl_pair_marks() and its working memory. All zeroes, with `trace` set, is ready for use.
 */
typedef struct
{
  const SlTrace *trace;
  SL_ARRAY (uint32_t) partners; /* for each mark, the one it is paired with, or SL_NONE */
  SL_ARRAY (uint32_t) order;    /* the marks in the order that they were paired in; empty for file order */
  uint64_t n_unmatched;         /* ends with no partner */
  gboolean is_stack;            /* in that order times never fall, and each end closes the innermost open begin */

  SL_ARRAY (SlOpenMark) open;
  SL_ARRAY (uint32_t) innermost; /* by name text: one more than the place in `open`, or 0 */
} SlPairer;

/* Unless it is `strict`, the file's order is preferred to that of time, and an end whose name is not open closes the
 * innermost begin if there are as many ends as begins. If it is, the rules are those of SL_RULE_PAIR_BY_TIME. */
void sl_pair_marks (SlPairer *pairer, const SlMark *marks, uint32_t n, gboolean strict);

/* The most memory that pairing these marks takes. */
uint64_t sl_pair_bytes (const SlMark *marks, uint32_t n, gboolean strict);

/* The mark that was taken at this step. */
static inline uint32_t
sl_pairer_mark (const SlPairer *pairer, uint32_t step)
{
  return pairer->order.len > 0 ? pairer->order.items[step] : step;
}

void sl_pairer_clear (SlPairer *pairer);
