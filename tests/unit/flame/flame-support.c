#include "flame-support.h"

#include "export/flame/flamegraph.h"
#include "query/keys/key.h"

enum
{
  MAX_DEPTH = 9,
};

static void
append_random_event (GString *json, GRand *random, char phase, uint32_t thread, uint32_t time)
{
  g_string_append_printf (json, "{'ph':'%c','pid':1,'tid':%u,'ts':%u", phase, thread, time);
  if (phase != 'E')
    g_string_append_printf (json, ",'name':'%c','cat':'c%d'", 'a' + g_rand_int_range (random, 0, 4),
                            g_rand_int_range (random, 0, 2));
  if (phase != 'E' && g_rand_boolean (random))
    g_string_append_printf (json, ",'args':{'f':'%c'}", 'c' + g_rand_int_range (random, 0, 3));
  g_string_append (json, "},");
}

SlTrace *
random_trace (uint32_t seed, uint32_t n_events)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) json = g_string_new ("[");
  uint32_t depths[2] = { 0 }, times[2] = { 0 };

  for (uint32_t i = 0; i < n_events; i++)
    {
      uint32_t thread = g_rand_int_range (random, 0, 8) == 0;
      char phase = "BBBBEEEEi"[g_rand_int_range (random, 0, 9)];

      if (phase != 'i' && (depths[thread] == 0 || depths[thread] == MAX_DEPTH))
        phase = depths[thread] == 0 ? 'B' : 'E';
      depths[thread] += (phase == 'B') - (phase == 'E');
      times[thread] += (uint32_t) g_rand_int_range (random, 0, 4);
      append_random_event (json, random, phase, thread, times[thread]);
    }
  json->str[json->len - 1] = ']';
  return sl_test_trace (json->str);
}

SlTrace *
deep_trace (uint32_t n_levels, uint32_t n_names)
{
  g_autoptr (GString) json = g_string_new ("[");

  for (uint32_t level = 0; level < n_levels; level++)
    g_string_append_printf (json, "{'ph':'X','name':'f%u','ts':%u,'dur':%u},", level % n_names, level,
                            2 * (n_levels - level));
  json->str[json->len - 1] = ']';
  return sl_test_trace (json->str);
}

static SlCallTree *
new_tree (const SlTrace *trace, const SlTrace *before, const char *filter, const char *keys, SlWeight weight)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) scope = sl_scope_new (trace, filter, NULL, &error);
  g_autoptr (SlScope) base = before ? sl_scope_new (before, filter, NULL, &error) : NULL;
  g_auto (GStrv) split = g_strsplit (keys, ",", -1);

  g_assert_no_error (error);
  SlCallTree *tree = sl_call_tree_new (scope, base, (const char *const *) split, weight, NULL, &error);
  g_assert_no_error (error);
  return tree;
}

SlCallTree *
tree_of (const SlTrace *trace, const char *filter, const char *keys, SlWeight weight)
{
  return new_tree (trace, NULL, filter, keys, weight);
}

SlCallTree *
compared_tree (const SlTrace *before, const SlTrace *after, const char *keys)
{
  return new_tree (after, before, NULL, keys, SL_WEIGHT_TIME);
}

char *
folded_text (const SlCallTree *tree, gboolean inverted)
{
  GString *text = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (text);

  g_assert_true (sl_export_folded (tree, inverted, output, NULL, NULL));
  g_clear_pointer (&output, sl_output_free);
  return g_string_free (text, FALSE);
}

static void
prepend_label (GString *stack, const SlTrace *trace, const GPtrArray *keys, SlSpanRef ref)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GString) label = g_string_new (NULL);

  for (uint32_t i = 0; i < keys->len; i++)
    {
      SlText value = sl_key_text (keys->pdata[i], trace, ref, scratch);
      if (value.length > 0 && label->len > 0)
        g_string_append_c (label, ' ');
      g_string_append_len (label, value.bytes, (gssize) value.length);
    }
  if (stack->len > 0)
    g_string_prepend_c (stack, ';');
  g_string_prepend (stack, label->len > 0 ? label->str : sl_trace_name (trace, sl_trace_span (trace, ref))->name);
}

static SlSpanRef
passing_ancestor (const SlScope *scope, SlSpanRef ref)
{
  const SlTrace *trace = scope->trace;
  const SlRow *row = sl_trace_row (trace, ref);
  uint32_t top_row = trace->tracks.items[row->track].first_row;

  if (row->kind == SL_KIND_INSTANT && trace->rows.items[top_row].kind == sl_scope_main_kind (scope))
    ref = sl_trace_enclosing (trace, top_row, sl_trace_span (trace, ref).start);
  else
    ref = sl_trace_parent (trace, ref);
  while (ref != SL_NO_SPAN && !sl_scope_passes (scope, ref))
    ref = sl_trace_parent (trace, ref);
  return ref;
}

static void
add_to_stack (GHashTable *stacks, const SlScope *scope, const GPtrArray *keys, SlSpanRef ref, int64_t weight)
{
  g_autoptr (GString) stack = g_string_new (NULL);

  for (; ref != SL_NO_SPAN; ref = passing_ancestor (scope, ref))
    prepend_label (stack, scope->trace, keys, ref);
  if (!g_hash_table_contains (stacks, stack->str))
    g_hash_table_insert (stacks, g_strdup (stack->str), g_new0 (int64_t, 1));
  *(int64_t *) g_hash_table_lookup (stacks, stack->str) += weight;
}

static void
add_span (GHashTable *stacks, const SlScope *scope, const GPtrArray *keys, SlSpanRef ref, SlWeight weight)
{
  SlSpan span = sl_trace_span (scope->trace, ref);
  int64_t time = MIN (span.end, scope->range.to) - MAX (span.start, scope->range.from);

  add_to_stack (stacks, scope, keys, ref, weight == SL_WEIGHT_TIME ? time : 1);
  if (weight == SL_WEIGHT_TIME && passing_ancestor (scope, ref) != SL_NO_SPAN)
    add_to_stack (stacks, scope, keys, passing_ancestor (scope, ref), -time);
}

static gboolean
weighs_nothing (gpointer stack, gpointer weight, gpointer unused)
{
  return *(const int64_t *) weight == 0;
}

GHashTable *
plain_stacks (const SlScope *scope, const char *const *keys, SlWeight weight)
{
  GHashTable *stacks = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) parsed = g_ptr_array_new_with_free_func ((GDestroyNotify) sl_key_free);

  for (; *keys; keys++)
    g_ptr_array_add (parsed, sl_key_parse (*keys, NULL));
  for (uint32_t index = 0; index < scope->trace->rows.len; index++)
    {
      const SlRow *row = &scope->trace->rows.items[index];

      if (row->kind == sl_scope_main_kind (scope) || (row->kind == SL_KIND_INSTANT && weight == SL_WEIGHT_COUNT))
        for (uint64_t i = 0; i < row->n_spans; i++)
          if (sl_scope_passes (scope, sl_span_ref (index, i)))
            add_span (stacks, scope, parsed, sl_span_ref (index, i), weight);
    }
  g_hash_table_foreach_remove (stacks, weighs_nothing, NULL);
  return stacks;
}
