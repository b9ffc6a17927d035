/* Packs stretches of time into as few lines as hold them. */
#pragma once

#include "base/memory.h"

/* A tree of minima over the times at which the lines become free. */
typedef struct
{
  int64_t *tree;
  uint64_t n_leaves;
} SlLinePacker;

/* For up to so many stretches. */
SlLinePacker sl_line_packer_new (uint64_t n);
void sl_line_packer_clear (SlLinePacker *packer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlLinePacker, sl_line_packer_clear)

/* Gives the first line that is free, counted from 0. Call it in order of start, which is at least 0. */
uint32_t sl_line_packer_take (SlLinePacker *packer, int64_t start, int64_t end);
