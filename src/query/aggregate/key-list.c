#include "query/aggregate/key-list.h"

#include <glib/gi18n-lib.h>

#include "base/sort.h"
#include "model/args.h"
#include "query/keys/key-values.h"

enum
{
  /* Deeper members can be used as keys, but are not listed. */
  MAX_LISTED_DEPTH = 8,
  MAX_MENU_LANES = 3,
  MAX_MENU_ARGUMENTS = 2000,
  CHECK_EVERY = 1 << 14,
};

/* No UTF-8 text has this byte. It ends each part of a path. */
#define PART_END "\xFF"

typedef struct
{
  uint64_t spans, values;
} Tally;

/* The arguments of a scope's spans. */
typedef struct
{
  SlInterner *paths;
  SlInterner *values;       /* a path, then a value; NULL if values are not counted */
  SL_ARRAY (Tally) tallies; /* by path */
  uint32_t *order;          /* the paths' ids, those of the most spans first */
  GString *path, *scratch;
} Arguments;

static void
arguments_clear (Arguments *arguments)
{
  sl_interner_free (arguments->paths);
  sl_interner_free (arguments->values);
  sl_array_clear (&arguments->tallies);
  sl_free (arguments->order);
  g_string_free (arguments->path, TRUE);
  g_string_free (arguments->scratch, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Arguments, arguments_clear)

static void
count_member (Arguments *arguments, const SlValue *value, uint64_t n_spans)
{
  GString *path = arguments->path;
  uint32_t id = sl_interner_add (arguments->paths, (SlText){ path->str, path->len });

  if (id == arguments->tallies.len)
    *sl_array_add (&arguments->tallies) = (Tally){ 0, 0 };
  arguments->tallies.items[id].spans += n_spans;
  if (!arguments->values)
    return;

  SlText text = sl_value_text (value, arguments->scratch);
  uint32_t n_before = sl_interner_count (arguments->values);
  g_string_append_len (path, text.bytes, (gssize) text.length);
  arguments->tallies.items[id].values
      += sl_interner_add (arguments->values, (SlText){ path->str, path->len }) == n_before;
}

static void
count_set (Arguments *arguments, const SlTrace *trace, uint32_t set, uint64_t n_spans)
{
  SlArgsIter iters[MAX_LISTED_DEPTH];
  size_t lengths[MAX_LISTED_DEPTH] = { 0 };
  SlValue key, value;

  sl_args_iter_init (iters, trace, set);
  for (int32_t depth = 0; depth >= 0;)
    {
      if (!sl_args_iter_next (&iters[depth], &key, &value))
        {
          depth--;
          continue;
        }
      SlText part = sl_value_text (&key, arguments->scratch);
      g_string_append_len (g_string_truncate (arguments->path, lengths[depth]), part.bytes, (gssize) part.length);
      g_string_append_c (arguments->path, *PART_END);
      if (value.type == SL_VALUE_OBJECT && depth + 1 < MAX_LISTED_DEPTH)
        {
          sl_args_iter_init_value (&iters[++depth], &value);
          lengths[depth] = arguments->path->len;
        }
      else
        count_member (arguments, &value, n_spans);
    }
}

/* How many of the scope's spans have each argument set. */
static uint64_t *
count_uses (const SlScope *scope, SlJob *job, GError **error)
{
  const SlTrace *trace = scope->trace;
  uint64_t i, end;

  if (!sl_job_reserve (job, trace->arg_sets.len * sizeof (uint64_t), error))
    return NULL;

  sl_autofree uint64_t *uses = sl_new0 (uint64_t, trace->arg_sets.len);
  for (uint32_t row = 0; row < trace->rows.len; row++)
    for (sl_scope_row_bounds (scope, row, &i, &end); i < end; i++)
      {
        if (i % CHECK_EVERY == 0 && !sl_job_check (job, error))
          return NULL;
        uses[sl_row_span (&trace->rows.items[row], i).args] += sl_scope_matches (scope, sl_span_ref (row, i));
      }
  return g_steal_pointer (&uses);
}

static uint64_t
by_spans (uint32_t id, gconstpointer data)
{
  return ~((const Arguments *) data)->tallies.items[id].spans;
}

/* Clear `arguments` even if it fails. Path 0, which is none, ends up last. */
static gboolean
find_arguments (Arguments *arguments, const SlScope *scope, gboolean with_values, SlJob *job, GError **error)
{
  sl_autofree uint64_t *uses = count_uses (scope, job, error);

  *arguments = (Arguments){ .paths = sl_interner_new (),
                            .values = with_values ? sl_interner_new () : NULL,
                            .path = g_string_new (NULL),
                            .scratch = g_string_new (NULL) };
  *sl_array_add (&arguments->tallies) = (Tally){ 0, 0 };
  if (!uses)
    return FALSE;
  for (uint32_t set = 0; set < scope->trace->arg_sets.len; set++)
    {
      if (set % 1024 == 0 && !sl_job_check (job, error))
        return FALSE;
      if (uses[set] == 0)
        continue;
      /* A value is read, joined to its path, and kept. */
      if (!sl_job_reserve_text (job, 2 * sl_args_room (scope->trace, set), error))
        return FALSE;
      count_set (arguments, scope->trace, set, uses[set]);
    }
  arguments->order = sl_order_new (arguments->tallies.len, job, error);
  return arguments->order && sl_sort (arguments->order, arguments->tallies.len, by_spans, arguments, job, error);
}

static char *
argument_key (const Arguments *arguments, uint32_t rank)
{
  g_auto (GStrv) parts = g_strsplit (sl_interner_get (arguments->paths, arguments->order[rank]).bytes, PART_END, -1);

  g_clear_pointer (&parts[g_strv_length (parts) - 1], g_free);
  return sl_key_for_argument ((const char *const *) parts);
}

/* Counts the spans and the distinct values of a key, and stops once it has `enough` spans. */
static gboolean
count_values (const SlScope *scope, const SlKeyValues *values, uint64_t enough, Tally *tally, SlJob *job,
              GError **error)
{
  sl_autofree uint8_t *seen = sl_new0 (uint8_t, MAX (sl_key_values_count (values), 2));
  uint64_t i, end;

  *tally = (Tally){ 0, 0 };
  for (uint32_t row = 0; row < scope->trace->rows.len; row++)
    {
      gboolean alike
          = values->keyed_by == SL_KEYED_BY_ROW
            || (values->keyed_by == SL_KEYED_BY_THREAD && !sl_row_has_threads (&scope->trace->rows.items[row]));

      for (sl_scope_row_bounds (scope, row, &i, &end); i < end && tally->spans < enough; i++)
        {
          if (i % CHECK_EVERY == 0 && !sl_job_check (job, error))
            return FALSE;
          if (!sl_scope_matches (scope, sl_span_ref (row, i)))
            continue;

          uint32_t id = sl_key_values_of (values, sl_span_ref (row, i));
          tally->spans += id == 0 ? 0 : alike ? sl_scope_count_row (scope, row) : 1;
          tally->values += id != 0 && !seen[id];
          seen[id] = TRUE;
          if (alike)
            break;
        }
    }
  return TRUE;
}

static gboolean
is_present (SlText text, gconstpointer data)
{
  return text.length > 0;
}

/* A path says no more than `process` and `track`, unless the trace has tracks of its own. */
static gboolean
is_worth_listing (const SlTrace *trace, SlKeyType type)
{
  return type < SL_KEY_FULL_NAME && (type != SL_KEY_TRACK_PATH || sl_trace_count_tracks (trace, SL_TRACK_OWN) > 0);
}

/* `types` ends with SL_KEY_ARG. */
static gboolean
list_fixed_keys (GStrvBuilder *keys, const SlScope *scope, const SlKeyType *types, SlJob *job, GError **error)
{
  Tally tally;

  for (; *types != SL_KEY_ARG; types++)
    {
      g_autoptr (SlKey) key = sl_key_parse (sl_key_type_name (*types), NULL);
      g_autoptr (SlKeyValues) values = sl_key_values_new_tested (scope->trace, key, is_present, NULL, job, error);

      if (!values || !count_values (scope, values, 1, &tally, job, error))
        return FALSE;
      if (tally.spans > 0 && is_worth_listing (scope->trace, *types))
        g_strv_builder_add (keys, key->text);
    }
  return TRUE;
}

GStrv
sl_key_list_during (const SlTrace *trace)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();

  while (names->len < MAX_MENU_LANES)
    {
      const SlTrack *best = NULL;

      for (const SlTrack *track = trace->tracks.items; track && track < trace->tracks.items + trace->tracks.len;
           track++)
        if (track->type == SL_TRACK_LANE && track->end > track->start && (!best || track->n_spans > best->n_spans)
            && !g_ptr_array_find_with_equal_func (names, track->name, g_str_equal, NULL))
          best = track;
      if (!best)
        break;

      g_autofree char *key = sl_key_for_during (best->name);
      g_ptr_array_add (names, (gpointer) best->name);
      g_strv_builder_add (keys, key);
    }
  return g_strv_builder_end (keys);
}

GStrv
sl_key_list (const SlTrace *trace, SlJob *job, GError **error)
{
  static const SlKeyType usual[]
      = { SL_KEY_NAME, SL_KEY_CAT, SL_KEY_DETAIL, SL_KEY_THREAD, SL_KEY_PROCESS, SL_KEY_ARG };
  static const SlKeyType rare[]
      = { SL_KEY_KIND, SL_KEY_FILE, SL_KEY_PID, SL_KEY_TID, SL_KEY_TRACK, SL_KEY_TRACK_PATH, SL_KEY_DEPTH, SL_KEY_ARG };
  g_autoptr (SlScope) scope = sl_scope_new (trace, NULL, job, error);
  g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();
  g_auto (Arguments) arguments;

  if (!find_arguments (&arguments, scope, FALSE, job, error) || !list_fixed_keys (keys, scope, usual, job, error))
    return NULL;
  for (uint32_t i = 0; i < MIN (arguments.tallies.len - 1, MAX_MENU_ARGUMENTS); i++)
    {
      g_autofree char *key = argument_key (&arguments, i);
      g_autofree char *of_frame = g_strconcat ("frame", strchr (key, '.'), NULL);
      g_autoptr (SlKey) alias = trace->metric.name ? sl_key_parse (of_frame, NULL) : NULL;

      g_strv_builder_add (keys, alias ? of_frame : key);
    }

  if (trace->producer->item_of)
    g_strv_builder_add (keys, sl_key_type_name (SL_KEY_ITEM));

  g_auto (GStrv) during = sl_key_list_during (trace);
  g_strv_builder_addv (keys, (const char **) during);
  return list_fixed_keys (keys, scope, rare, job, error) ? g_strv_builder_end (keys) : NULL;
}

static void
add_key_row (SlTable *table, const char *key, Tally tally)
{
  const SlCell cells[] = { SL_CELL_TEXT (key), SL_CELL_INTEGER (tally.spans), SL_CELL_INTEGER (tally.values) };

  if (tally.spans > 0)
    sl_table_add_row (table, cells, SL_NO_TARGET);
}

SlTable *
sl_key_table_new (const SlScope *scope, SlJob *job, GError **error)
{
  static const SlColumn columns[] = {
    { "key", N_ ("Key"), SL_COLUMN_TEXT },
    { "spans", N_ ("Spans"), SL_COLUMN_COUNT },
    { "values", N_ ("Values"), SL_COLUMN_COUNT },
  };
  g_autoptr (SlTable) table = sl_table_new (scope->trace, columns, G_N_ELEMENTS (columns));
  Tally tally;

  for (SlKeyType type = 0; type < SL_KEY_ARG; type++)
    {
      if (!is_worth_listing (scope->trace, type))
        continue;

      g_autoptr (SlKeyValues) values = sl_key_values_new (scope->trace, sl_key_type_name (type), job, error);

      if (!values || !count_values (scope, values, UINT64_MAX, &tally, job, error))
        return NULL;
      add_key_row (table, values->key->text, tally);
    }

  g_auto (Arguments) arguments;
  if (!find_arguments (&arguments, scope, TRUE, job, error))
    return NULL;
  for (uint32_t i = 0; i < arguments.tallies.len - 1; i++)
    {
      g_autofree char *key = argument_key (&arguments, i);

      if (!sl_job_check (job, error))
        return NULL;
      add_key_row (table, key, arguments.tallies.items[arguments.order[i]]);
    }
  return g_steal_pointer (&table);
}
