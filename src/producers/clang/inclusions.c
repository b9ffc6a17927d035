#include "producers/clang/inclusions.h"

#include "base/parallel.h"
#include "base/sort.h"
#include "model/args.h"
#include "model/format.h"
#include "model/steps.h"

void
sl_plain_path (const char *path, GString *out)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  const char *plain = sl_shorten_path (sl_text (path), scratch).bytes;

  g_string_assign (out, plain + (g_str_has_prefix (plain, "./") ? 2 : 0));
  g_string_replace (out, "/./", "/", 0);
}

void
sl_same_header (const char *path, GString *out)
{
  sl_plain_path (path, out);

  const char *own = strstr (out->str, "/lib/clang/");
  const char *within = own ? strstr (own, "/include/") : NULL;
  if (within)
    g_string_prepend (g_string_erase (out, 0, within - out->str), "clang");
}

gboolean
sl_is_own_header (const char *spelling)
{
  static const char *const starts[]
      = { "/usr/include/", "/usr/lib", "/usr/bin/", "/usr/local/include/", "/usr/local/lib",
          "/lib/",         "/bin/",    "/opt/",     "/nix/store/" };
  g_autoptr (GString) plain = g_string_new (NULL);

  sl_plain_path (spelling, plain);

  const char *path = plain->str;
  for (size_t i = 0; i < G_N_ELEMENTS (starts); i++)
    if (g_str_has_prefix (path, starts[i]))
      return FALSE;
  return !strstr (path, "/include/c++/") && !strstr (path, "/lib/clang/") && !strstr (path, "/usr/include/");
}

static char *
copy_argument (const SlTrace *trace, SlSpan span, const char *name)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlValue value;

  if (!sl_args_lookup (trace, span.args, (const char *const[]){ name, NULL }, &value) || value.raw.length > PATH_MAX)
    return NULL;

  SlText text = sl_value_text (&value, scratch);
  return text.length > 0 ? g_strndup (text.bytes, text.length) : NULL;
}

/* The backend names its module after the source, in one of the last of the outer spans. */
char *
sl_clang_find_source (const SlTrace *trace, uint32_t process)
{
  const uint32_t most_rows = 5, most_spans = 8;
  SlSpanRef step = sl_trace_step_of (trace, process);
  const SlTrack *thread
      = sl_trace_track (trace, sl_trace_busiest_thread (trace, process, trace->tracks.items[process].after));
  char *source = step == SL_NO_SPAN ? NULL : copy_argument (trace, sl_trace_span (trace, step), "input");

  for (uint32_t index = thread->first_row; !source && index < thread->first_row + MIN (thread->n_rows, most_rows);
       index++)
    {
      const SlRow *row = &trace->rows.items[index];

      for (uint64_t i = row->n_spans - MIN (row->n_spans, most_spans); !source && i < row->n_spans; i++)
        if (g_str_equal (sl_trace_name (trace, sl_row_span (row, i))->name, "OptModule"))
          source = copy_argument (trace, sl_row_span (row, i), "detail");
    }
  return source;
}

char *
sl_clang_name_unit (const SlTrace *trace, uint32_t process)
{
  const SlTrack *track = sl_trace_track (trace, process);
  gboolean has_compilers_name = g_str_has_prefix (track->name, "clang") || !track->named;
  char *source = process != SL_NONE && trace->files.len == 1 && has_compilers_name
                     ? sl_clang_find_source (trace, process)
                     : NULL;

  if (source || trace->files.len > 1 || !has_compilers_name)
    return source ? source : g_strdup (track->name);

  const char *file = trace->files.items[0].name, *ending = g_strrstr (file, ".json");
  return g_strndup (file, ending && ending > file ? (size_t) (ending - file) : strlen (file));
}

typedef struct
{
  SlRange range;
  SlSpanRef ref;
  uint32_t detail;
} Entered;

typedef SL_ARRAY (Entered) Entries;

typedef struct
{
  const SlScope *scope;
  const SlKeyValues *details;
  const uint8_t *is_header; /* by name */
  const SlInclusions *inclusions;
  Entries *entries; /* by unit */
  const SlJob *job;
} Search;

static gint
compare_entries (gconstpointer one, gconstpointer other, gpointer data)
{
  SlRange a = ((const Entered *) one)->range, b = ((const Entered *) other)->range;

  return a.from != b.from ? (a.from > b.from) - (a.from < b.from) : (a.to < b.to) - (a.to > b.to);
}

static void
search_row (const Search *search, uint32_t index, Entries *entries)
{
  SlSpan spans[SL_BLOCK_SPANS];
  uint64_t first, end;

  sl_scope_row_bounds (search->scope, index, &first, &end);
  for (uint64_t n; (n = MIN (end - first, G_N_ELEMENTS (spans))) > 0; first += n)
    {
      sl_row_read (&search->scope->trace->rows.items[index], first, n, spans);
      for (uint64_t i = 0; i < n; i++)
        if (search->is_header[spans[i].name] && sl_range_holds (search->scope->range, spans[i]))
          *sl_array_add (entries)
              = (Entered){ { MAX (spans[i].start, search->scope->range.from),
                             MIN (spans[i].end, search->scope->range.to) },
                           sl_span_ref (index, first + i),
                           sl_key_values_of_span (search->details, sl_span_ref (index, first + i), spans[i]) };
    }
}

/* clang 14 writes headers among the thread's spans, and clang 19 on a lane, so they are nested here by their times. */
static void
search_unit (uint64_t unit, uint32_t worker, gpointer data)
{
  const Search *search = data;
  const SlTrack *process = &search->scope->trace->tracks.items[search->inclusions->units.items[unit].process];
  const SlTrack *last = &search->scope->trace->tracks.items[process->after - 1];
  Entries *entries = &search->entries[unit];

  for (uint32_t row = process->first_row; row < last->first_row + last->n_rows && !sl_job_cancelled (search->job);
       row++)
    search_row (search, row, entries);
  sl_sort_items (entries->items, entries->len, sizeof (Entered), compare_entries, NULL);
}

static uint32_t
add_file (SlInclusions *inclusions, const char *path)
{
  g_autoptr (GString) plain = g_string_new (NULL);

  sl_plain_path (path, plain);
  return sl_interner_add (inclusions->files, (SlText){ plain->str, plain->len });
}

/* `headers` has the file of each detail that has been met, or 0. */
static void
nest_unit (SlInclusions *inclusions, const Search *search, uint32_t unit, uint32_t *headers)
{
  const Entries *entries = &search->entries[unit];
  uint32_t first = (uint32_t) inclusions->all.len, open = SL_NONE;

  for (uint64_t i = 0; i < entries->len; i++)
    {
      const Entered *entry = &entries->items[i];
      int64_t time = entry->range.to - entry->range.from;

      while (open != SL_NONE
             && (entries->items[open - first].range.to < entry->range.to
                 || entries->items[open - first].range.to <= entry->range.from))
        open = inclusions->all.items[open].parent;
      if (open != SL_NONE)
        inclusions->all.items[open].self -= MIN (time, inclusions->all.items[open].self);
      if (headers[entry->detail] == 0)
        headers[entry->detail] = add_file (inclusions, sl_key_values_text (search->details, entry->detail).bytes);
      *sl_array_add (&inclusions->all) = (SlInclusion){
        headers[entry->detail], open, unit, sl_scope_matches (search->scope, entry->ref), time, time, entry->ref
      };
      open = (uint32_t) inclusions->all.len - 1;
    }
  inclusions->units.items[unit].first = first;
  inclusions->units.items[unit].end = (uint32_t) inclusions->all.len;
}

static void
list_units (SlInclusions *inclusions)
{
  const SlTrace *trace = inclusions->trace;

  for (uint32_t i = 0; i < trace->tracks.len; i = trace->tracks.items[i].after)
    if (trace->tracks.items[i].type == SL_TRACK_PROCESS
        && trace->files.items[trace->tracks.items[i].file].producer == trace->producer)
      {
        g_autofree char *name = sl_clang_name_unit (trace, i);
        *sl_array_add (&inclusions->units) = (SlUnit){ i, add_file (inclusions, name) };
      }
}

static void
inclusions_free (gpointer data)
{
  g_autofree SlInclusions *inclusions = data;

  sl_interner_free (inclusions->files);
  sl_array_clear (&inclusions->all);
  sl_array_clear (&inclusions->units);
}

const SlInclusions *
sl_reporting_inclusions (SlReporting *reporting, GError **error)
{
  static const SlNameRule rules[] = { { "Source", TRUE }, { NULL, FALSE } };
  const SlTrace *trace = reporting->scope->trace;
  g_autoptr (SlKeyValues) details
      = reporting->own.data ? NULL : sl_key_cache_get (trace, "detail", reporting->job, error);

  if (!details)
    return reporting->own.data;

  SlInclusions *inclusions = g_memdup2 (&(SlInclusions){ trace, sl_interner_new () }, sizeof (SlInclusions));
  reporting->own = (SlShared){ inclusions, inclusions_free };
  list_units (inclusions);

  sl_autofree uint8_t *is_header = sl_name_roles (trace, rules);
  sl_autofree uint32_t *headers = sl_new0 (uint32_t, sl_key_values_count (details));
  sl_autofree Entries *entries = sl_new0 (Entries, inclusions->units.len + 1);
  Search search = { reporting->scope, details, is_header, inclusions, entries, reporting->job };
  sl_parallel_for (inclusions->units.len, search_unit, &search);
  for (uint32_t unit = 0; unit < inclusions->units.len; unit++)
    {
      nest_unit (inclusions, &search, unit, headers);
      sl_array_clear (&entries[unit]);
    }
  return sl_job_check (reporting->job, error) ? inclusions : NULL;
}
