#include "query/sql/percentile.h"

#include <glib/gi18n-lib.h>

#include "base/sort.h"

typedef struct
{
  double *values; /* from SQLite's allocator, which has a limit */
  uint64_t n, capacity;
  double percent;
  gboolean is_sorted; /* since a window first asked */
} Values;

static gint
compare (gconstpointer a, gconstpointer b, gpointer data)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static void
sort (Values *all)
{
  if (!all->is_sorted)
    sl_sort_items (all->values, all->n, sizeof (double), compare, NULL);
  all->is_sorted = TRUE;
}

static uint64_t
count_below (const Values *all, double value)
{
  uint64_t low = 0, high = all->n;

  while (low < high)
    if (all->values[low + (high - low) / 2] < value)
      low += (high - low) / 2 + 1;
    else
      high = low + (high - low) / 2;
  return low;
}

static gboolean
is_number (sqlite3_value *value)
{
  return sqlite3_value_numeric_type (value) == SQLITE_INTEGER || sqlite3_value_type (value) == SQLITE_FLOAT;
}

static gboolean
make_room (Values *all)
{
  uint64_t capacity = 2 * all->n + 16;
  double *grown = all->n < all->capacity ? all->values : sqlite3_realloc64 (all->values, capacity * sizeof (double));

  if (grown && all->n == all->capacity)
    {
      all->values = grown;
      all->capacity = capacity;
    }
  return grown != NULL;
}

static void
add (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  Values *all = sqlite3_aggregate_context (context, sizeof (Values));
  double percent = n_values == 1 ? 50 : is_number (values[1]) ? sqlite3_value_double (values[1]) : -1;

  if (!all || !make_room (all))
    sqlite3_result_error_nomem (context);
  else if (percent < 0 || percent > 100)
    sqlite3_result_error (context, _ ("a percentile is from 0 to 100"), -1);
  else if (is_number (values[0]))
    {
      double value = sqlite3_value_double (values[0]);
      uint64_t place = all->is_sorted ? count_below (all, value) : all->n;

      memmove (all->values + place + 1, all->values + place, (all->n++ - place) * sizeof (double));
      all->values[place] = value;
      all->percent = percent;
    }
  else if (sqlite3_value_type (values[0]) != SQLITE_NULL)
    sqlite3_result_error (context, _ ("only numbers have a percentile"), -1);
}

static void
take_out (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  Values *all = sqlite3_aggregate_context (context, 0);

  if (!all || !is_number (values[0]))
    return;
  sort (all);

  uint64_t place = count_below (all, sqlite3_value_double (values[0]));
  if (place < all->n)
    memmove (all->values + place, all->values + place + 1, (--all->n - place) * sizeof (double));
}

static void
give (sqlite3_context *context)
{
  Values *all = sqlite3_aggregate_context (context, 0);

  if (!all || all->n == 0)
    return;
  sort (all);

  double place = all->percent * (double) (all->n - 1) / 100;
  uint64_t below = (uint64_t) place;
  double low = all->values[below], high = all->values[MIN (below + 1, all->n - 1)];
  sqlite3_result_double (context, place == (double) below ? low : low + (high - low) * (place - (double) below));
}

static void
give_and_free (sqlite3_context *context)
{
  const Values *all = sqlite3_aggregate_context (context, 0);

  give (context);
  sqlite3_free (all ? all->values : NULL);
}

gboolean
sl_sql_add_percentile (sqlite3 *connection, const char *name, int32_t n_arguments)
{
  return sqlite3_create_window_function (connection, name, n_arguments, SQLITE_UTF8, NULL, add, give_and_free, give,
                                         take_out, NULL)
         == SQLITE_OK;
}
