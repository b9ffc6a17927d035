#include "timeline/layout/arrangement.h"

/* A counter shows its rate when the view's `expanded` list has its id with this after it. */
#define RATE_SUFFIX "/rate"

enum
{
  LEAST_CUT = 3, /* a foot that hid fewer display rows would save no room */
};

typedef enum
{
  HIDDEN = 1 << 0,
  PINNED = 1 << 1,
  COLLAPSED = 1 << 2,
  EXPANDED = 1 << 3,
  RATE = 1 << 4,
  FOUND = 1 << 5,
  HOLDS_FOUND = 1 << 6,
} Flag;

typedef struct
{
  uint32_t entry, parent_slot;
} Pending;

typedef struct
{
  const SlOutline *outline;
  uint8_t *flags;
  uint32_t *ranks; /* from 1, or 0 for an entry that the view's order does not name */
  gboolean searching;
  SL_ARRAY (uint32_t) siblings, ranked;
  SL_ARRAY (Pending) pending;
} Arranger;

static uint32_t
flag_listed (Arranger *arranger, const GPtrArray *ids, Flag flag)
{
  uint32_t count = 0;

  for (uint32_t i = 0; i < ids->len; i++)
    {
      uint32_t entry = sl_outline_find (arranger->outline, ids->pdata[i]);
      if (entry != SL_NONE)
        arranger->flags[entry] |= flag;
      count += entry != SL_NONE;
    }
  return count;
}

static void
flag_rates (Arranger *arranger, const GPtrArray *ids)
{
  for (uint32_t i = 0; i < ids->len; i++)
    if (g_str_has_suffix (ids->pdata[i], RATE_SUFFIX))
      {
        g_autofree char *id = g_strndup (ids->pdata[i], strlen (ids->pdata[i]) - strlen (RATE_SUFFIX));
        uint32_t entry = sl_outline_find (arranger->outline, id);
        if (entry != SL_NONE)
          arranger->flags[entry] |= RATE;
      }
}

static void
flag_found (Arranger *arranger, const char *search)
{
  const SlEntry *entries = arranger->outline->entries.items;
  g_autofree char *folded = g_utf8_casefold (search, -1);

  for (uint32_t i = 0; i < arranger->outline->entries.len; i++)
    if ((entries[i].parent != SL_NONE && arranger->flags[entries[i].parent] & FOUND)
        || strstr (entries[i].folded, folded))
      {
        arranger->flags[i] |= FOUND;
        for (uint32_t above = entries[i].parent; above != SL_NONE; above = entries[above].parent)
          arranger->flags[above] |= HOLDS_FOUND;
      }
}

static void
rank_listed (Arranger *arranger, const GPtrArray *ids)
{
  for (uint32_t i = 0; i < ids->len; i++)
    {
      uint32_t entry = sl_outline_find (arranger->outline, ids->pdata[i]);
      if (entry != SL_NONE)
        arranger->ranks[entry] = i + 1;
    }
}

static int
compare_ranks (gconstpointer a, gconstpointer b, gpointer data)
{
  const uint32_t *ranks = data;

  return ranks[*(const uint32_t *) a] < ranks[*(const uint32_t *) b] ? -1 : 1;
}

/* The siblings that have a rank swap places among themselves, and the others stay where they are. */
static void
push_siblings (Arranger *arranger, uint32_t parent_slot)
{
  arranger->ranked.len = 0;
  for (uint64_t i = 0; i < arranger->siblings.len; i++)
    if (arranger->ranks[arranger->siblings.items[i]] > 0)
      *sl_array_add (&arranger->ranked) = arranger->siblings.items[i];
  if (arranger->ranked.len > 1)
    g_qsort_with_data (arranger->ranked.items, (int) arranger->ranked.len, sizeof (uint32_t), compare_ranks,
                       arranger->ranks);
  while (arranger->siblings.len > 0)
    {
      uint32_t entry = arranger->siblings.items[--arranger->siblings.len];
      if (arranger->ranks[entry] > 0)
        entry = arranger->ranked.items[--arranger->ranked.len];
      *sl_array_add (&arranger->pending) = (Pending){ entry, parent_slot };
    }
}

static gboolean
is_added_root (const SlEntry *entry)
{
  return entry->coloring > 0 && entry->parent == SL_NONE;
}

static void
list_children (Arranger *arranger, uint32_t first, uint32_t end, SlShelfType shelf)
{
  const SlEntry *entries = arranger->outline->entries.items;

  for (uint32_t i = first; i < end; i = entries[i].end)
    {
      uint8_t flags = arranger->flags[i];
      gboolean wanted
          = arranger->searching && shelf == SL_SHELF_MAIN ? flags & (FOUND | HOLDS_FOUND) : !(flags & HIDDEN);
      if (wanted && !(flags & PINNED) && !is_added_root (&entries[i]))
        *sl_array_add (&arranger->siblings) = i;
    }
}

static void
list_pinned (Arranger *arranger, const GPtrArray *ids)
{
  const SlOutline *outline = arranger->outline;
  sl_autofree uint8_t *listed = sl_new0 (uint8_t, outline->entries.len);

  for (uint32_t i = 0; i < outline->entries.len && outline->entries.items[i].coloring > 0;
       i = outline->entries.items[i].end)
    if (!(arranger->flags[i] & HIDDEN))
      *sl_array_add (&arranger->siblings) = i;
  for (uint32_t i = 0; i < ids->len; i++)
    {
      uint32_t entry = sl_outline_find (outline, ids->pdata[i]);
      if (entry == SL_NONE || arranger->flags[entry] & HIDDEN || is_added_root (&outline->entries.items[entry])
          || listed[entry])
        continue;
      listed[entry] = TRUE;
      *sl_array_add (&arranger->siblings) = entry;
    }
}

static void
size_slot (SlSlot *slot, const SlEntry *entry, uint8_t flags)
{
  slot->collapsed = sl_entry_can_collapse (entry) && !(flags & HOLDS_FOUND)
                    && (flags & COLLAPSED || (entry->starts_collapsed && !(flags & EXPANDED)));
  slot->rate = (flags & RATE) != 0;
  slot->height = entry->type == SL_ENTRY_COUNTER && !slot->collapsed ? SL_COUNTER_HEIGHT : SL_LINE_HEIGHT;
  if (entry->n_display_rows == 0 || slot->collapsed)
    return;
  slot->deep = entry->n_display_rows >= entry->usual_depth + LEAST_CUT && !entry->starts_collapsed;
  slot->n_display_rows = slot->deep && !(flags & EXPANDED) ? entry->usual_depth : entry->n_display_rows;
  slot->height = (int32_t) slot->n_display_rows * SL_DISPLAY_ROW_HEIGHT + 2 * SL_TRACK_PADDING
                 + (slot->deep ? SL_MORE_HEIGHT : 0);
}

/* Places the siblings that have been listed, and all that is below them. */
static void
fill_shelf (Arranger *arranger, SlShelf *shelf, SlShelfType type)
{
  push_siblings (arranger, SL_NONE);
  while (arranger->pending.len > 0)
    {
      Pending next = arranger->pending.items[--arranger->pending.len];
      const SlEntry *entry = &arranger->outline->entries.items[next.entry];
      SlSlot slot = { .entry = next.entry, .parent = next.parent_slot, .top = shelf->height };

      slot.level = slot.parent == SL_NONE ? 0 : shelf->slots.items[slot.parent].level + 1;
      size_slot (&slot, entry, arranger->flags[next.entry]);
      *sl_array_add (&shelf->slots) = slot;
      shelf->height += slot.height;
      if (slot.collapsed)
        continue;
      list_children (arranger, next.entry + 1, entry->end, type);
      push_siblings (arranger, (uint32_t) shelf->slots.len - 1);
    }
}

SlArrangement *
sl_arrangement_new (const SlOutline *outline, const SlView *view, const char *search)
{
  SlArrangement *arrangement = g_new0 (SlArrangement, 1);
  sl_autofree uint8_t *flags = sl_new0 (uint8_t, outline->entries.len);
  sl_autofree uint32_t *ranks = sl_new0 (uint32_t, outline->entries.len);
  Arranger arranger = { outline, flags, ranks, search && *search };

  arrangement->n_hidden = flag_listed (&arranger, view->hidden, HIDDEN);
  flag_listed (&arranger, view->pinned, PINNED);
  flag_listed (&arranger, view->collapsed, COLLAPSED);
  flag_listed (&arranger, view->expanded, EXPANDED);
  flag_rates (&arranger, view->expanded);
  rank_listed (&arranger, view->order);
  if (arranger.searching)
    flag_found (&arranger, search);

  list_pinned (&arranger, view->pinned);
  fill_shelf (&arranger, &arrangement->shelves[SL_SHELF_PINNED], SL_SHELF_PINNED);
  list_children (&arranger, 0, (uint32_t) outline->entries.len, SL_SHELF_MAIN);
  fill_shelf (&arranger, &arrangement->shelves[SL_SHELF_MAIN], SL_SHELF_MAIN);
  sl_array_clear (&arranger.siblings);
  sl_array_clear (&arranger.ranked);
  sl_array_clear (&arranger.pending);
  return arrangement;
}

void
sl_arrangement_free (SlArrangement *arrangement)
{
  for (SlShelfType shelf = 0; shelf < SL_N_SHELVES; shelf++)
    sl_array_clear (&arrangement->shelves[shelf].slots);
  g_free (arrangement);
}

uint32_t
sl_shelf_slot_at (const SlShelf *shelf, int64_t y)
{
  uint32_t low = 0, high = (uint32_t) shelf->slots.len;

  while (low < high)
    {
      uint32_t middle = low + (high - low) / 2;
      if (shelf->slots.items[middle].top + shelf->slots.items[middle].height <= y)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

const SlSlot *
sl_arrangement_find (const SlArrangement *arrangement, uint32_t entry, SlShelfType *shelf)
{
  for (*shelf = 0; *shelf < SL_N_SHELVES; ++*shelf)
    for (uint64_t i = 0; i < arrangement->shelves[*shelf].slots.len; i++)
      if (arrangement->shelves[*shelf].slots.items[i].entry == entry)
        return &arrangement->shelves[*shelf].slots.items[i];
  return NULL;
}

void
sl_view_collapse_entry (SlView *view, const SlEntry *entry, gboolean collapsed)
{
  sl_view_list_set (view->collapsed, entry->id, collapsed && !entry->starts_collapsed);
  if (entry->starts_collapsed)
    sl_view_list_set (view->expanded, entry->id, !collapsed);
}

void
sl_view_collapse_processes (SlView *view, const SlOutline *outline, gboolean collapsed)
{
  g_ptr_array_set_size (view->collapsed, 0);
  for (uint32_t i = 0; i < outline->entries.len && collapsed; i = outline->entries.items[i].end)
    if (outline->entries.items[i].coloring == 0)
      g_ptr_array_add (view->collapsed, g_strdup (outline->entries.items[i].id));
}

void
sl_view_show_rate (SlView *view, const SlEntry *entry, gboolean rate)
{
  g_autofree char *id = g_strconcat (entry->id, RATE_SUFFIX, NULL);

  sl_view_list_set (view->expanded, id, rate);
}

/* Ranks the siblings that were passed, and those that had a rank, anew in the order that they now have. */
void
sl_view_move_slot (SlView *view, const SlOutline *outline, const SlShelf *shelf, uint32_t from, uint32_t to)
{
  g_autoptr (GHashTable) unplaced = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *order = g_ptr_array_new_with_free_func (g_free);
  const SlSlot *slots = shelf->slots.items;

  for (uint32_t i = 0; i < view->order->len; i++)
    g_hash_table_add (unplaced, view->order->pdata[i]);
  for (uint32_t i = 0; i < shelf->slots.len; i++)
    {
      const char *id = outline->entries.items[slots[i].entry].id;
      if (slots[i].parent != slots[from].parent
          || (!g_hash_table_remove (unplaced, id) && (i < MIN (from, to) || i > MAX (from, to))) || i == from)
        continue;
      g_ptr_array_add (order, g_strdup (id));
      if (i == to)
        g_ptr_array_insert (order, (int) order->len - (to < from),
                            g_strdup (outline->entries.items[slots[from].entry].id));
    }
  for (uint32_t i = 0; i < view->order->len; i++)
    if (g_hash_table_contains (unplaced, view->order->pdata[i]))
      g_ptr_array_add (order, g_strdup (view->order->pdata[i]));
  g_ptr_array_unref (view->order);
  view->order = order;
}
