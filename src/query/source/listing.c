#include "query/source/listing.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "base/sort.h"
#include "model/full-names.h"
#include "query/aggregate/summary.h"
#include "query/source/location.h"

enum
{
  LARGEST_FILE = 8 << 20,
  MOST_FILES_SOUGHT = 200,
};

static void
read_file (SlListing *listing, SlListingQuery query)
{
  g_autofree char *bytes = NULL;
  struct stat status;
  gsize length;

  listing->path = sl_source_file_find (listing->file, query.trace_path, query.mappings);
  if (listing->path && stat (listing->path, &status) == 0 && status.st_size > 0 && status.st_size <= LARGEST_FILE
      && g_file_get_contents (listing->path, &bytes, &length, NULL))
    listing->text = g_utf8_make_valid (bytes, (gssize) length);
}

static char *
name_line (const char *file, const char *line)
{
  return g_strconcat (file, *line ? ":" : "", line, NULL);
}

/* `lines` is by name, file and line, the heaviest first. */
static void
choose_function (SlListing *listing, const SlSummary *lines, const char *wanted, SlListingQuery query)
{
  g_autoptr (GHashTable) sought = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autofree char *heaviest = NULL;

  for (uint64_t i = 0; i < sl_summary_n_groups (lines) && g_hash_table_size (sought) < MOST_FILES_SOUGHT; i++)
    {
      const char *name = sl_summary_value (lines, i, 0).bytes, *file = sl_summary_value (lines, i, 1).bytes;

      if (sl_summary_totals (lines, i).kind != SL_KIND_SAMPLE || (wanted && !g_str_equal (name, wanted)))
        continue;
      listing->is_sampled = TRUE;
      /* A line that only calls is a last resort. */
      if (!*file || (listing->file && sl_summary_totals (lines, i).self == 0)
          || !g_hash_table_add (sought, g_strdup (file)))
        continue;

      g_autofree char *path = sl_source_file_find (file, query.trace_path, query.mappings);
      if (!heaviest || path)
        {
          sl_view_set (&listing->function, name);
          sl_view_set (&listing->file, file);
        }
      if (path)
        {
          listing->elsewhere = g_steal_pointer (&heaviest);
          return;
        }
      heaviest = heaviest ? heaviest : name_line (file, sl_summary_value (lines, i, 2).bytes);
    }
}

static gint
compare_lines (gconstpointer a, gconstpointer b, gpointer data)
{
  return (((const SlLineWeight *) a)->line > ((const SlLineWeight *) b)->line)
         - (((const SlLineWeight *) a)->line < ((const SlLineWeight *) b)->line);
}

/* The line of a group by file and line, or 0 unless it is of samples in the listing's file. */
static uint32_t
line_of (const SlListing *listing, const SlSummary *summary, uint64_t group)
{
  return sl_summary_totals (summary, group).kind == SL_KIND_SAMPLE
                 && g_str_equal (sl_summary_value (summary, group, 0).bytes, listing->file)
             ? (uint32_t) MIN (g_ascii_strtoull (sl_summary_value (summary, group, 1).bytes, NULL, 10), UINT32_MAX)
             : 0;
}

static gboolean
weigh_lines (SlListing *listing, const SlScope *samples, SlJob *job, GError **error)
{
  g_autoptr (SlSummary) lines
      = sl_summary_new (samples, (const char *const[]){ "frame.file", "frame.line", NULL }, job, error);
  g_autoptr (SlSummary) owners
      = lines ? sl_summary_new (samples, (const char *const[]){ "frame.file", "frame.line", "full_name", NULL }, job,
                                error)
              : NULL;
  SlGroupTotals heaviest = { .self = INT64_MIN };

  if (!owners)
    return FALSE;
  listing->whole = sl_summary_self_time (lines, SL_KIND_SAMPLE);
  for (uint64_t i = 0; i < sl_summary_n_groups (lines); i++)
    if (line_of (listing, lines, i) > 0)
      *sl_array_add (&listing->lines) = (SlLineWeight){ line_of (listing, lines, i), sl_summary_totals (lines, i).self,
                                                        sl_summary_totals (lines, i).total };
  if (listing->lines.len > 1)
    sl_sort_items (listing->lines.items, listing->lines.len, sizeof (SlLineWeight), compare_lines, NULL);
  for (uint64_t i = 0; i < sl_summary_n_groups (owners); i++)
    {
      SlLineWeight *line = (SlLineWeight *) sl_listing_find (listing, line_of (listing, owners, i));
      SlGroupTotals totals = sl_summary_totals (owners, i);

      if (!line || g_strcmp0 (sl_summary_value (owners, i, 2).bytes, listing->function) != 0)
        continue;
      line->is_of_function = TRUE;
      if (totals.self > heaviest.self || (totals.self == heaviest.self && totals.total > heaviest.total))
        {
          heaviest = totals;
          listing->line = line->line;
        }
    }
  return TRUE;
}

SlListing *
sl_listing_new (const SlScope *scope, SlListingQuery query, SlJob *job, GError **error)
{
  const SlTrace *trace = scope->trace;
  g_autoptr (SlListing) listing = g_memdup2 (&(SlListing){ sl_trace_ref (trace) }, sizeof (SlListing));
  g_autoptr (SlScope) samples
      = sl_scope_kinds (scope) >> SL_KIND_SAMPLE & 1 ? sl_scope_of_kind (scope, sl_kind_name (SL_KIND_SAMPLE)) : NULL;

  if (query.span != SL_NO_SPAN)
    {
      g_autofree char *location = sl_location_of_span (trace, query.span);
      g_autoptr (GString) scratch = g_string_new (NULL);

      listing->function
          = g_strdup (sl_full_name (trace, sl_trace_name (trace, sl_trace_span (trace, query.span)), scratch).bytes);
      listing->file = location ? sl_location_split (location, &listing->line) : NULL;
    }
  /* A frame stands for its function, whose weight may be in another file, as that of an inlined call is. */
  if (samples && (query.span == SL_NO_SPAN || sl_trace_row (trace, query.span)->kind == SL_KIND_SAMPLE))
    {
      g_autofree char *selected = g_strdup (listing->function);
      g_autoptr (SlSummary) lines = sl_summary_new (
          samples, (const char *const[]){ "full_name", "frame.file", "frame.line", NULL }, job, error);
      if (!lines)
        return NULL;
      choose_function (listing, lines, selected ? selected : query.function, query);
    }
  if (listing->file)
    read_file (listing, query);
  return !listing->file || !samples || weigh_lines (listing, samples, job, error) ? g_steal_pointer (&listing) : NULL;
}

void
sl_listing_free (SlListing *listing)
{
  if (!listing)
    return;
  sl_trace_unref (listing->trace);
  g_free (listing->function);
  g_free (listing->file);
  g_free (listing->path);
  g_free (listing->text);
  g_free (listing->elsewhere);
  sl_array_clear (&listing->lines);
  g_free (listing);
}

static int
compare_found (gconstpointer a, gconstpointer b)
{
  return compare_lines (a, b, NULL);
}

const SlLineWeight *
sl_listing_find (const SlListing *listing, uint32_t line)
{
  return listing->lines.len > 0 ? bsearch (&(SlLineWeight){ line }, listing->lines.items, listing->lines.len,
                                           sizeof (SlLineWeight), compare_found)
                                : NULL;
}

SlTable *
sl_listing_table (const SlListing *listing)
{
  static const SlColumn columns[] = {
    { "line", N_ ("Line"), SL_COLUMN_COUNT },
    { "self_ns", N_ ("Self"), SL_COLUMN_TIME },
    { "total_ns", N_ ("Total"), SL_COLUMN_TIME },
    /* xgettext:no-c-format */
    { "self_percent", N_ ("Self %"), SL_COLUMN_PERCENT },
    { "text", N_ ("Source"), SL_COLUMN_TEXT },
    { "file", N_ ("File"), SL_COLUMN_TEXT, .minor = TRUE },
  };
  SlTable *table = sl_table_new (listing->trace, columns, G_N_ELEMENTS (columns));
  const char *text = listing->text;

  for (uint64_t i = 0, number = 1; i < listing->lines.len; i++)
    {
      const SlLineWeight *line = &listing->lines.items[i];

      for (; text && number < line->line; number++)
        text = strchr (text, '\n') ? strchr (text, '\n') + 1 : NULL;
      if (line->is_of_function)
        sl_table_add_row (table,
                          (SlCell[]){ SL_CELL_INTEGER (line->line),
                                      { .integer = line->self, .is_weight = TRUE },
                                      { .integer = line->total, .is_weight = TRUE },
                                      SL_CELL_NUMBER (100 * (double) line->self / (double) MAX (listing->whole, 1)),
                                      { .text = { text ? text : "", text ? strcspn (text, "\r\n") : 0 } },
                                      SL_CELL_TEXT (listing->file) },
                          SL_NO_TARGET);
    }
  return table;
}
