#include "import/nest/pair.h"

#include "base/merge-sort.h"

typedef struct
{
  SlPairer *pairer;
  const SlMark *marks;
  uint32_t n;
  gboolean any_name_closes, is_strict;
} Pairing;

static inline uint32_t *
innermost_of (const Pairing *pairing, uint32_t mark)
{
  SlPairer *pairer = pairing->pairer;

  return &pairer->innermost.items[pairer->trace->names.items[pairing->marks[mark].name].name_text];
}

static inline void
open_begin (const Pairing *pairing, uint32_t mark)
{
  SlPairer *pairer = pairing->pairer;
  uint32_t *innermost = innermost_of (pairing, mark);

  *sl_array_add (&pairer->open) = (SlOpenMark){ mark, *innermost };
  *innermost = (uint32_t) pairer->open.len;
}

/* As in `innermost`. It looks only so far, to stay linear. */
static uint32_t
innermost_in_category (const Pairing *pairing, uint32_t cat_text)
{
  const uint32_t most_levels = 64;
  const SlPairer *pairer = pairing->pairer;

  for (uint64_t place = pairer->open.len; place > 0 && pairer->open.len - place < most_levels; place--)
    if (pairer->trace->names.items[pairing->marks[pairer->open.items[place - 1].mark].name].cat_text == cat_text)
      return (uint32_t) place;
  return 0;
}

/* Leaves the begins above `place` unfinished. */
static void
abandon_above (const Pairing *pairing, uint32_t place)
{
  SlPairer *pairer = pairing->pairer;

  for (pairer->is_stack = FALSE; pairer->open.len > place; pairer->open.len--)
    *innermost_of (pairing, sl_array_last (&pairer->open)->mark) = sl_array_last (&pairer->open)->same_name_below;
}

/* A begin that is closed out of turn stays in `open` until those above it are closed too. */
static inline void
close_begin (const Pairing *pairing, uint32_t end)
{
  SlPairer *pairer = pairing->pairer;
  const SlName *name = &pairer->trace->names.items[pairing->marks[end].name];
  gboolean named = name->name_text != 0;
  uint32_t place = named ? *innermost_of (pairing, end) : 0;

  if (G_UNLIKELY (pairing->is_strict && !named && name->cat_text != 0))
    place = innermost_in_category (pairing, name->cat_text);
  if (place == 0 && (!named || pairing->any_name_closes))
    place = (uint32_t) pairer->open.len;
  if (place == 0)
    {
      pairer->n_unmatched++;
      return;
    }
  if (G_UNLIKELY (pairing->is_strict && place < pairer->open.len))
    abandon_above (pairing, place);

  SlOpenMark begin = pairer->open.items[place - 1];
  *innermost_of (pairing, begin.mark) = begin.same_name_below;
  pairer->partners.items[begin.mark] = end;
  pairer->partners.items[end] = begin.mark;
  pairer->is_stack = pairer->is_stack && place == pairer->open.len;
  while (pairer->open.len > 0 && pairer->partners.items[sl_array_last (&pairer->open)->mark] != SL_NONE)
    pairer->open.len--;
}

static void
pair_in_order (const Pairing *pairing)
{
  SlPairer *pairer = pairing->pairer;

  memset (pairer->partners.items, 0xFF, pairing->n * sizeof (uint32_t));
  pairer->n_unmatched = 0;
  pairer->is_stack = TRUE;
  for (uint32_t step = 0; step < pairing->n; step++)
    {
      uint32_t mark = sl_pairer_mark (pairer, step);
      if (pairing->marks[mark].is_end)
        close_begin (pairing, mark);
      else
        open_begin (pairing, mark);
    }
  while (pairer->open.len > 0)
    *innermost_of (pairing, pairer->open.items[--pairer->open.len].mark) = 0;
}

static gboolean
is_well_nested (const Pairing *pairing)
{
  sl_autofree SlLoose *spans = sl_new (SlLoose, pairing->n / 2);
  uint64_t n_spans = 0;

  for (uint32_t i = 0; i < pairing->n; i++)
    {
      uint32_t end = pairing->pairer->partners.items[i];
      if (pairing->marks[i].is_end || end == SL_NONE)
        continue;
      if (pairing->marks[end].time < pairing->marks[i].time)
        return FALSE;
      spans[n_spans++] = (SlLoose){ .span = { pairing->marks[i].time, pairing->marks[end].time } };
    }
  sl_loose_sort (spans, n_spans);
  return sl_nest (spans, n_spans, (SlNestRules){ 0 }) == 1;
}

static inline gboolean
is_earlier (uint32_t a, uint32_t b, gconstpointer marks)
{
  return ((const SlMark *) marks)[a].time < ((const SlMark *) marks)[b].time;
}

static void
pair_by_time (const Pairing *pairing)
{
  SlPairer *pairer = pairing->pairer;

  for (uint32_t i = 0; i < pairing->n; i++)
    *sl_array_add (&pairer->order) = i;
  sl_merge_sort (pairer->order.items, pairing->n, is_earlier, pairing->marks);
  pair_in_order (pairing);
}

static gboolean
is_followed_by_its_end (const Pairing *pairing, uint32_t mark)
{
  const SlName *names = pairing->pairer->trace->names.items;
  const SlMark *begin = &pairing->marks[mark], *end = begin + 1;

  return pairing->pairer->partners.items[mark] == mark + 1 && begin->time <= end->time
         && (names[end->name].name_text == 0 || names[end->name].name_text == names[begin->name].name_text);
}

/* Whether times fall only around pairs that were written together, as a producer does that knows both times. */
static gboolean
falls_only_around_pairs (const Pairing *pairing)
{
  const SlMark *marks = pairing->marks;
  int64_t latest = INT64_MIN;

  for (uint32_t i = 0; i < pairing->n; i++)
    if (is_followed_by_its_end (pairing, i))
      i++;
    else if (marks[i].time < latest)
      return FALSE;
    else
      latest = marks[i].time;
  return TRUE;
}

/* File order has been tried. It stands if it makes sense, unless time order finds begins for more of the ends. */
static void
choose_order (const Pairing *pairing)
{
  SlPairer *pairer = pairing->pairer;
  uint64_t unmatched_in_file_order = pairer->n_unmatched;
  gboolean makes_sense = falls_only_around_pairs (pairing) || is_well_nested (pairing);

  if (!makes_sense || unmatched_in_file_order > 0)
    {
      pair_by_time (pairing);
      if (!makes_sense || pairer->n_unmatched < unmatched_in_file_order)
        return;
      pairer->order.len = 0;
      pair_in_order (pairing);
    }
  pairer->is_stack = FALSE;
}

void
sl_pair_marks (SlPairer *pairer, const SlMark *marks, uint32_t n, gboolean strict)
{
  uint64_t n_ends = 0;
  gboolean in_time_order = TRUE;

  for (uint32_t i = 0; i < n; i++)
    {
      n_ends += marks[i].is_end;
      in_time_order &= i == 0 || marks[i - 1].time <= marks[i].time;
    }
  while (pairer->innermost.len < sl_interner_count (pairer->trace->texts))
    *sl_array_add (&pairer->innermost) = 0;
  sl_array_reserve (&pairer->partners, (uint64_t) n + 1);
  pairer->order.len = 0;

  const Pairing pairing = { pairer, marks, n, !strict && 2 * n_ends == n, strict };
  if (strict && !in_time_order)
    pair_by_time (&pairing);
  else
    pair_in_order (&pairing);
  if (!strict && !in_time_order)
    choose_order (&pairing);
}

uint64_t
sl_pair_bytes (const SlMark *marks, uint32_t n, gboolean strict)
{
  uint64_t open = 0, most_open = 0;

  for (uint32_t i = 0; i < n; i++)
    {
      if (i > 0 && marks[i - 1].time > marks[i].time)
        return n * ((strict ? 4 * sizeof (uint32_t) : sizeof (SlLoose)) + 2 * sizeof (SlOpenMark));
      open = marks[i].is_end ? open - (open > 0) : open + 1;
      most_open = MAX (most_open, open);
    }
  return 2 * (n * sizeof (uint32_t) + most_open * sizeof (SlOpenMark));
}

void
sl_pairer_clear (SlPairer *pairer)
{
  sl_array_clear (&pairer->partners);
  sl_array_clear (&pairer->order);
  sl_array_clear (&pairer->open);
  sl_array_clear (&pairer->innermost);
}
