/* How often each generic function is instantiated, and what rustc spends on its instances before LLVM gets them. */
#include <glib/gi18n-lib.h>

#include "producers/rustc/tables.h"
#include "producers/symbols/symbols.h"

/* rustc runs these once for each instance that it collects; older versions only the last. */
static const SlNameRule RULES[] = { { "items_of_instance", TRUE }, { "size_estimate", TRUE }, { NULL, FALSE } };

typedef struct
{
  const SlTrace *trace;
  SlKeyValues *details;
  uint8_t *collects; /* by name */
  SlInterner *paths, *texts;
  uint32_t *instances;           /* by detail: an id in `texts`, or 0 */
  SL_ARRAY (uint32_t) functions; /* by instance: an id in `paths`, or 0 unless it is of a generic function */
} Generics;

static void
generics_clear (Generics *generics)
{
  sl_key_values_unref (generics->details);
  sl_free (generics->collects);
  sl_interner_free (generics->paths);
  sl_interner_free (generics->texts);
  sl_free (generics->instances);
  sl_array_clear (&generics->functions);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Generics, generics_clear)

/* Queries wrap an instance differently, as in "(Instance { … }, UsedItems)". This is the part that they share. */
static SlText
instance_in (SlText detail)
{
  const char *start = detail.bytes + (detail.bytes[0] == '('), *end = g_strrstr (start, "] }");

  return g_str_has_prefix (start, "Instance {") && end ? (SlText){ start, (size_t) (end - start) } : SL_TEXT ("");
}

static gboolean
find_instances (Generics *generics, SlJob *job, GError **error)
{
  g_autoptr (GString) path = g_string_new (NULL);

  generics->instances = sl_new0 (uint32_t, sl_key_values_count (generics->details));
  *sl_array_add (&generics->functions) = 0;
  for (uint32_t i = 1; i < sl_key_values_count (generics->details); i++)
    {
      SlText instance = instance_in (sl_key_values_text (generics->details, i));
      gboolean is_generic;

      if (i % 16384 == 0 && !sl_job_check (job, error))
        return FALSE;
      generics->instances[i] = sl_interner_add (generics->texts, instance);
      if (generics->instances[i] == generics->functions.len)
        *sl_array_add (&generics->functions) = sl_rust_instance (instance.bytes, path, &is_generic) && is_generic
                                                   ? sl_interner_add (generics->paths, (SlText){ path->str, path->len })
                                                   : 0;
    }
  return TRUE;
}

/* A group is one instance in one crate, for the spans that collect it or for the others. */
static uint64_t
classify (const SlVisit *visit, uint64_t parent, gconstpointer data)
{
  const Generics *generics = data;
  uint32_t instance = generics->instances[sl_key_values_of_span (generics->details, visit->ref, visit->span)];

  if (instance == 0)
    return SL_JOIN_PARENT;
  return sl_pair (2 * sl_span_process (generics->trace, visit->ref) + generics->collects[visit->span.name], instance);
}

typedef struct
{
  const SlGroup *slowest;
  uint64_t count;
  int64_t self;
} Function;

SlTable *
sl_rustc_generics (SlReporting *reporting, GError **error)
{
  static const SlColumn columns[] = {
    { "item", N_ ("Function"), SL_COLUMN_TEXT },
    { "count", N_ ("Instances"), SL_COLUMN_COUNT },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
  };
  const SlTrace *trace = reporting->scope->trace;
  g_auto (Generics) generics = { trace, sl_key_cache_get (trace, "detail", reporting->job, error),
                                 sl_name_roles (trace, RULES), sl_interner_new (), sl_interner_new () };

  if (!generics.details || !find_instances (&generics, reporting->job, error))
    return NULL;

  g_autoptr (SlGroups) groups
      = sl_reporting_groups (reporting, SL_KIND_BIT (SL_KIND_THREAD), classify, &generics, error);
  if (!groups)
    return NULL;

  sl_autofree Function *functions = sl_new0 (Function, sl_interner_count (generics.paths));
  SlTable *table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  for (uint64_t i = 0; i < sl_groups_count (groups); i++)
    {
      const SlGroup *group = sl_groups_get (groups, i);
      Function *function = &functions[generics.functions.items[sl_pair_low ((uint64_t) group->code)]];

      *function = (Function){ sl_group_longer (function->slowest, group),
                              function->count + sl_pair_high ((uint64_t) group->code) % 2,
                              sl_time_add (function->self, group->self) };
    }
  for (uint32_t id = 1; id < sl_interner_count (generics.paths); id++)
    if (functions[id].count > 0)
      sl_table_add_row (table,
                        (SlCell[]){ { sl_interner_get (generics.paths, id) },
                                    SL_CELL_INTEGER (functions[id].count),
                                    SL_CELL_INTEGER (functions[id].self) },
                        SL_SPAN_TARGET (functions[id].slowest->longest));
  return sl_reporting_finish_by_name (reporting, table, "self_ns", error);
}
