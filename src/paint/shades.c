#include "paint/shades.h"

#include <math.h>

#include "model/full-names.h"
#include "model/steps.h"
#include "query/scope/walk.h"

enum
{
  SAMPLES = 50000,
  MOST_SAMPLES_OF_ROW = 512,
};

struct SlShades
{
  const SlTrace *trace;
  SlInterner *labels;      /* those with a hue: first the user's, then the heaviest */
  SL_ARRAY (uint8_t) hues; /* by label */
  uint32_t n_chosen;
};

static void
add_hue (SlShades *shades, SlText label, SlHue hue)
{
  if (sl_interner_add (shades->labels, label) == shades->hues.len)
    *sl_array_add (&shades->hues) = (uint8_t) hue;
}

SlShades *
sl_shades_new (const SlTrace *trace, const GPtrArray *chosen)
{
  SlShades *shades = g_new0 (SlShades, 1);

  shades->trace = trace;
  shades->labels = sl_interner_new ();
  *sl_array_add (&shades->hues) = SL_HUE_GREY; /* of the empty text */
  for (guint i = 0; chosen && i < chosen->len; i += 2)
    add_hue (shades, sl_text (chosen->pdata[i]), sl_hue_find (chosen->pdata[i + 1]));
  shades->n_chosen = (uint32_t) shades->hues.len;
  return shades;
}

void
sl_shades_free (SlShades *shades)
{
  if (!shades)
    return;
  sl_interner_free (shades->labels);
  sl_array_clear (&shades->hues);
  g_free (shades);
}

static gboolean
is_heavier (const SlInterner *texts, const int64_t *weights, uint32_t a, uint32_t b)
{
  return weights[a] != weights[b] ? weights[a] > weights[b]
                                  : strcmp (sl_interner_get (texts, a).bytes, sl_interner_get (texts, b).bytes) < 0;
}

/* A label asks first for the hue that its own shade points to, so that it mostly keeps its colour from run to run. The
 * user's choices change no other label's. */
void
sl_shades_rank_texts (SlShades *shades, const SlInterner *texts, const int64_t *weights)
{
  const uint32_t of_steps = 1U << (SL_HUE_BLUE - 1) | 1U << (SL_HUE_ORANGE - 1);
  uint32_t heaviest[SL_N_DISTINCT_HUES + 1], n_heaviest = 0, taken = sl_trace_has_steps (shades->trace) ? of_steps : 0;

  for (uint32_t id = 1; id < sl_interner_count (texts); id++)
    {
      uint32_t place = n_heaviest;

      if (weights[id] <= 0 || (place == SL_N_DISTINCT_HUES && !is_heavier (texts, weights, id, heaviest[place - 1]))
          || sl_is_waiting (shades->trace, sl_interner_get (texts, id)))
        continue;
      for (; place > 0 && is_heavier (texts, weights, id, heaviest[place - 1]); place--)
        heaviest[place] = heaviest[place - 1];
      heaviest[place] = id;
      n_heaviest = MIN (n_heaviest + 1, SL_N_DISTINCT_HUES);
    }
  for (uint32_t i = 0; i < n_heaviest && taken != (1U << SL_N_DISTINCT_HUES) - 1; i++)
    {
      SlText label = sl_interner_get (texts, heaviest[i]);
      uint32_t hue = sl_label_shade (label) % SL_N_DISTINCT_HUES;

      while (taken >> hue & 1)
        hue = (hue + 1) % SL_N_DISTINCT_HUES;
      taken |= 1U << hue;
      add_hue (shades, label, SL_HUE_BLUE + hue);
    }
}

typedef struct
{
  const SlTrace *trace;
  const SlKeyValues *labels;
  SlInterner *texts;
  GArray *weights;
  GString *scratch;
} Scale;

static void
weigh_span (Scale *scale, SlSpanRef ref, int64_t weight)
{
  SlSpan span = sl_trace_span (scale->trace, ref);
  SlText label = scale->labels ? sl_key_values_text (scale->labels, sl_key_values_of_span (scale->labels, ref, span))
                               : sl_full_name (scale->trace, sl_trace_name (scale->trace, span), scale->scratch);
  uint32_t id = label.length <= PATH_MAX ? sl_interner_add (scale->texts, label) : 0;

  g_array_set_size (scale->weights, sl_interner_count (scale->texts));
  g_array_index (scale->weights, int64_t, id) = sl_time_add (g_array_index (scale->weights, int64_t, id), weight);
}

static void
weigh_row (Scale *scale, uint32_t index, uint64_t n_samples)
{
  const SlRow *row = &scale->trace->rows.items[index];
  int64_t start = sl_row_start (row, 0);
  double step = (double) (sl_row_end (row, row->n_spans - 1) - start) / (double) n_samples;

  for (uint64_t i = 0; i < row->n_spans && row->n_spans <= n_samples; i++)
    weigh_span (scale, sl_span_ref (index, i), sl_row_end (row, i) - sl_row_start (row, i));
  for (uint64_t i = 0; i < n_samples && row->n_spans > n_samples; i++)
    {
      int64_t time = start + (int64_t) (((double) i + 0.5) * step);
      uint64_t last = sl_row_count_started (row, time) - 1;

      if (sl_row_end (row, last) > time)
        weigh_span (scale, sl_span_ref (index, last), (int64_t) ceil (MIN (step, 0x1p62)));
    }
}

void
sl_shades_rank_spans (SlShades *shades, const SlKeyValues *labels)
{
  const SlTrace *trace = shades->trace;
  g_autoptr (SlInterner) texts = sl_interner_new ();
  g_autoptr (GArray) weights = g_array_new (FALSE, TRUE, sizeof (int64_t));
  g_autoptr (GString) scratch = g_string_new (NULL);
  Scale scale = { trace, labels, texts, g_array_set_size (weights, 1), scratch };
  uint64_t of_row = CLAMP (SAMPLES / MAX (trace->rows.len, 1), 1, MOST_SAMPLES_OF_ROW);

  for (uint64_t row = 0; row < trace->rows.len; row += trace->rows.len / SAMPLES + 1)
    if (trace->rows.items[row].kind != SL_KIND_INSTANT && trace->rows.items[row].kind != SL_KIND_TOTAL
        && trace->rows.items[row].kind != SL_KIND_STEP)
      weigh_row (&scale, (uint32_t) row, of_row);
  sl_shades_rank_texts (shades, texts, &g_array_index (weights, int64_t, 0));
}

static uint8_t
choose_shade (const SlShades *shades, SlText label, SlHue asked)
{
  uint32_t id = 0;
  gboolean has_hue = label.length > 0 && sl_interner_find (shades->labels, label, &id);

  if (has_hue && (id < shades->n_chosen || asked == SL_HUE_NONE))
    return sl_hue_shade (shades->hues.items[id]);
  if (asked != SL_HUE_NONE)
    return sl_hue_shade (asked);
  return sl_is_waiting (shades->trace, label) ? sl_hue_shade (SL_HUE_GREY) : sl_label_shade (label);
}

uint8_t
sl_shades_of_label (const SlShades *shades, SlText label)
{
  return choose_shade (shades, label, SL_HUE_NONE);
}

uint8_t *
sl_shades_of_names (const SlTrace *trace, const SlTrace *model, const GPtrArray *chosen)
{
  g_autoptr (SlShades) shades = sl_shades_new (model, chosen);
  g_autoptr (GString) scratch = g_string_new (NULL);
  uint8_t *of_names = sl_new (uint8_t, trace->names.len);

  sl_shades_rank_spans (shades, NULL);
  for (uint64_t i = 0; i < trace->names.len; i++)
    of_names[i] = choose_shade (shades, sl_full_name (trace, &trace->names.items[i], scratch),
                                sl_cname_hue (trace->names.items[i].cname));
  return of_names;
}
