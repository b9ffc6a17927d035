/* Nests spans by time, whatever order they came in, and moves those that cross to stacks of their own. */
#pragma once

#include "import/nest/stack.h"

/* A span on its way to a row. */
typedef struct
{
  SlPackedSpan span;
  int64_t cpu;
  uint32_t thread;       /* that wrote it, or the track that it is on */
  uint32_t rank;         /* of two spans with the same times, the lower rank is the parent */
  uint32_t closing;      /* if they have no length, it is the parent only if it also has the higher `closing` */
  uint32_t stack, depth; /* set by sl_nest() */
  uint32_t root;         /* set by sl_nest(): the index of the outermost span around it, or its own */
} SlLoose;

typedef SL_ARRAY (SlLoose) SlLooseArray;

/* The `closing` of a span that was written whole, and so cannot show that it had anything inside it. */
#define SL_COMPLETE UINT32_MAX

/* By start, parents first. Needs as much memory again, unless they are in order already. */
void sl_loose_sort (SlLoose *spans, uint64_t n);

typedef struct
{
  int64_t tick;         /* a child that ends this much after its parent is cut; 0 for never */
  gboolean cut_endless; /* an unfinished span ends with the span around it */
} SlNestRules;

/* Places sorted spans, and gives the number of stacks. */
uint32_t sl_nest (SlLoose *spans, uint64_t n, SlNestRules rules);

/* A tournament over the ends of stacks, so that 100,000 crossing spans each find theirs in logarithmic time. */
typedef struct
{
  struct SlEnds *nodes; /* node 1 is the root, and stack s is node `width` + s */
  uint32_t width;
} SlEndTree;

/* Shares as few stacks as it can among outermost spans. All zeroes is the start. */
typedef struct
{
  SlEndTree ends;
  uint32_t n_stacks;
} SlPacker;

/* Spans come in order of start. Gives the first stack that is free, which may be a new one. */
uint32_t sl_packer_place (SlPacker *packer, int64_t start, int64_t end);
void sl_packer_clear (SlPacker *packer);
