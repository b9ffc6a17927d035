/* Stable, parallel sorts of millions of items by number or by text. */
#pragma once

#include "base/interner.h"
#include "base/job.h"

/* Like g_qsort_with_data(), and as stable, but its buffer keeps within the memory budget. It uses one thread. */
void sl_sort_items (gpointer items, uint64_t n, size_t size, GCompareDataFunc compare, gpointer data);

/* Called once per item, from several threads. */
typedef uint64_t (*SlSortKey) (uint32_t item, gconstpointer data);

/* The items 0 to n − 1 in order. Fails if there are more than 32 bits or the memory hold. */
uint32_t *sl_order_new (uint64_t n, SlJob *job, GError **error);

/* Puts `order` in ascending order of key. Items with equal keys stay as they were. */
gboolean sl_sort (uint32_t *order, uint64_t n, SlSortKey key, gconstpointer data, SlJob *job, GError **error);

/* For each id, its text's place among the others, by bytes. */
uint32_t *sl_rank_texts (const SlInterner *texts, SlJob *job, GError **error);
