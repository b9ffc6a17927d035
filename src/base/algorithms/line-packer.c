#include "base/algorithms/line-packer.h"

SlLinePacker
sl_line_packer_new (uint64_t n)
{
  uint64_t n_leaves = UINT64_C (1) << g_bit_storage (n);

  return (SlLinePacker){ sl_new0 (int64_t, 2 * n_leaves), n_leaves };
}

void
sl_line_packer_clear (SlLinePacker *packer)
{
  g_clear_pointer (&packer->tree, sl_free);
}

uint32_t
sl_line_packer_take (SlLinePacker *packer, int64_t start, int64_t end)
{
  int64_t *tree = packer->tree;
  uint64_t node = 1;

  while (node < packer->n_leaves)
    node = tree[2 * node] <= start ? 2 * node : 2 * node + 1;
  tree[node] = end;
  for (uint64_t parent = node / 2; parent > 0; parent /= 2)
    tree[parent] = MIN (tree[2 * parent], tree[2 * parent + 1]);
  return (uint32_t) (node - packer->n_leaves);
}
