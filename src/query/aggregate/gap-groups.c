#include "query/aggregate/gap-groups.h"

#include <glib/gi18n-lib.h>

#include "query/keys/during.h"
#include "query/keys/key-cache.h"
#include "query/scope/walk.h"

enum
{
  CHECK_EVERY = 1 << 12,
};

typedef struct
{
  const char *word, *title;
} Side;

static const Side SIDES[] = { { "before", N_ ("Span Before") }, { "after", N_ ("Span After") } };

static const SlColumn FIGURES[] = {
  { "count", N_ ("Count"), SL_COLUMN_COUNT },
  { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
  { "mean_ns", N_ ("Mean"), SL_COLUMN_TIME },
  { "max_ns", N_ ("Max"), SL_COLUMN_TIME },
};

/* One of the things that gaps are grouped by. */
typedef struct
{
  SlKeyValues *values; /* of `detail`, for a `during` key */
  gboolean is_after;
  SlDuring *during; /* or NULL */
  SlDuringReader reader;
} Part;

typedef struct
{
  uint64_t count;
  int64_t total;
  SlTarget longest;
} Group;

typedef struct
{
  const SlTrace *trace;
  SL_ARRAY (Part) parts;
  SlInterner *texts, *tuples; /* a tuple has the id of a text for each part */
  SL_ARRAY (Group) groups;    /* by tuple */
} Grouper;

static void
grouper_clear (Grouper *grouper)
{
  for (uint64_t i = 0; i < grouper->parts.len; i++)
    {
      sl_key_values_unref (grouper->parts.items[i].values);
      sl_during_free (grouper->parts.items[i].during);
    }
  sl_array_clear (&grouper->parts);
  sl_array_clear (&grouper->groups);
  sl_interner_free (grouper->texts);
  sl_interner_free (grouper->tuples);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Grouper, grouper_clear)

/* The side that `text` starts with as a whole word, or NULL. */
static const Side *
find_side (const char *text)
{
  for (const Side *side = SIDES; side < SIDES + G_N_ELEMENTS (SIDES); side++)
    /* NOLINTNEXTLINE(clang-analyzer-core.*): every side has a word */
    if (sl_text_equal (sl_text (side->word), (SlText){ text, strcspn (text, ", ") }))
      return side;
  return NULL;
}

GStrv
sl_gap_groups_split (const char *text, GError **error)
{
  g_autoptr (GPtrArray) parts = g_ptr_array_new_null_terminated (0, g_free, TRUE);

  for (const char *end;; text = end + 1)
    {
      const Side *side = find_side (text += strspn (text, " "));
      g_autoptr (SlKey) key = side || !g_utf8_validate (text, -1, NULL) ? NULL : sl_key_scan (text, &end);

      end = side ? text + strlen (side->word) : key ? end : text;
      end += strspn (end, " ");
      if ((!side && !key) || (*end != ',' && *end != '\0'))
        {
          sl_key_refuse (text, "before, after, ", error);
          return NULL;
        }
      if (!g_ptr_array_find_with_equal_func (parts, side ? side->word : key->text, g_str_equal, NULL))
        g_ptr_array_add (parts, g_strdup (side ? side->word : key->text));
      if (*end == '\0')
        return g_strdupv ((GStrv) parts->pdata);
    }
}

static gboolean
add_part (Grouper *grouper, const char *text, SlJob *job, GError **error)
{
  const Side *side = find_side (text);
  g_autoptr (SlKey) key = sl_key_parse (side ? "name" : text, error);
  Part *part = sl_array_add (&grouper->parts);

  *part = (Part){ .is_after = side == &SIDES[1] };
  if (key && key->type == SL_KEY_DURING && !(part->during = sl_during_new (grouper->trace, key->path[0], job, error)))
    return FALSE;
  return key && (part->values = sl_key_cache_get (grouper->trace, part->during ? "detail" : key->text, job, error));
}

static SlText
text_of (const SlTrace *trace, Part *part, SlGap gap, int64_t start)
{
  uint32_t host = part->during ? sl_during_next (&part->reader, start, SL_NO_SPAN) : SL_NONE;

  if (part->during && host == SL_NONE)
    return SL_TEXT ("");

  SlSpanRef ref = part->during ? sl_during_host (part->during, host) : part->is_after ? gap.after : gap.before;
  SlText text = sl_key_values_text (part->values, sl_key_values_of (part->values, ref));
  return part->during && text.length == 0 ? sl_text (sl_trace_name (trace, sl_trace_span (trace, ref))->name) : text;
}

static void
add_gap (Grouper *grouper, SlGap gap, gboolean starts_track, uint32_t *tuple)
{
  SlTarget target = sl_gap_target (grouper->trace, gap);
  int64_t length = target.range.to - target.range.from;

  for (uint64_t i = 0; i < grouper->parts.len; i++)
    {
      Part *part = &grouper->parts.items[i];

      if (part->during && starts_track)
        part->reader = sl_during_read (part->during, target.track);
      tuple[i] = sl_interner_add (grouper->texts, text_of (grouper->trace, part, gap, target.range.from));
    }

  uint32_t index
      = sl_interner_add (grouper->tuples, (SlText){ (const char *) tuple, grouper->parts.len * sizeof *tuple }) - 1;
  if (index == grouper->groups.len)
    *sl_array_add (&grouper->groups) = (Group){ .longest = target };

  Group *group = &grouper->groups.items[index];
  /* NOLINTNEXTLINE(clang-analyzer-core.*): indexes are dense, so the group is there */
  group->count++;
  group->total = sl_time_add (group->total, length);
  if (length > group->longest.range.to - group->longest.range.from)
    group->longest = target;
}

static gboolean
add_gaps (Grouper *grouper, const SlScope *scope, SlJob *job, GError **error)
{
  g_autofree uint32_t *tuple = g_new (uint32_t, grouper->parts.len);
  SlGaps gaps = { 0 };
  gboolean is_fine = sl_gaps_find (&gaps, scope, job, error);
  uint32_t last_track = SL_NONE;

  for (uint64_t i = 0; i < gaps.len && is_fine; i++)
    {
      uint32_t track = sl_trace_row (scope->trace, gaps.items[i].before)->track;

      add_gap (grouper, gaps.items[i], track != last_track, tuple);
      last_track = track;
      is_fine = i % CHECK_EVERY != 0 || sl_job_check (job, error);
    }
  sl_array_clear (&gaps);
  return is_fine;
}

static SlTable *
make_table (const Grouper *grouper, const char *const *parts, SlJob *job, GError **error)
{
  const uint32_t n = (uint32_t) grouper->parts.len;
  g_autofree SlColumn *columns = g_new (SlColumn, n + G_N_ELEMENTS (FIGURES));
  g_autofree SlCell *cells = g_new (SlCell, n + G_N_ELEMENTS (FIGURES));

  for (uint32_t i = 0; i < n; i++)
    columns[i] = find_side (parts[i]) ? (SlColumn){ parts[i], find_side (parts[i])->title, SL_COLUMN_TEXT }
                                      : (SlColumn){ parts[i], NULL, SL_COLUMN_KEY };
  memcpy (columns + n, FIGURES, sizeof FIGURES);

  g_autoptr (SlTable) table = sl_table_new (grouper->trace, columns, n + G_N_ELEMENTS (FIGURES));
  for (uint32_t index = 0; index < grouper->groups.len; index++)
    {
      const Group *group = &grouper->groups.items[index];

      for (uint32_t i = 0, text; i < n; i++)
        {
          memcpy (&text, sl_interner_get (grouper->tuples, index + 1).bytes + i * sizeof text, sizeof text);
          cells[i] = (SlCell){ sl_interner_get (grouper->texts, text) };
        }
      cells[n] = SL_CELL_INTEGER (group->count);
      cells[n + 1] = SL_CELL_INTEGER (group->total);
      cells[n + 2] = SL_CELL_INTEGER (((uint64_t) group->total + group->count / 2) / group->count);
      cells[n + 3] = SL_CELL_INTEGER (group->longest.range.to - group->longest.range.from);
      sl_table_add_row (table, cells, group->longest);
      if (index % CHECK_EVERY == 0 && !sl_job_check (job, error))
        return NULL;
    }
  return sl_table_sorted (table, n + 1, TRUE, job, error);
}

SlTable *
sl_gap_groups_new (const SlScope *scope, const char *const *parts, SlJob *job, GError **error)
{
  g_auto (Grouper) grouper = { scope->trace, .texts = sl_interner_new (), .tuples = sl_interner_new () };

  for (const char *const *part = parts; *part; part++)
    if (!add_part (&grouper, *part, job, error))
      return NULL;
  return add_gaps (&grouper, scope, job, error) ? make_table (&grouper, parts, job, error) : NULL;
}
