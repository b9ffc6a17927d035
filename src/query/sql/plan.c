#include "query/sql/plan.h"

#include <math.h>

/* Guesses, in rows and in shares of the rows. They only need to rank plans. */
#define FEW_ROWS 8.0
#define SHARE_OF_A_VALUE 0.1
#define SHARE_OF_NULL 0.5
#define SHARE_OF_A_BOUND 0.4
#define SHARE_OF_TWO_BOUNDS 0.0001
#define SHARE_OF_A_TEST 0.5
#define COST_OF_A_SCATTERED_ROW 1.5

/* A hint's name ends with the `op` of its constraints. */
#define HINT "spanlane_hint_"

enum
{
  IN_IS_KNOWN_BELOW = 32, /* constraints */
  HINTS_OF_A_SORT = 50,   /* that can be told apart */
  OP_OF_EARLIEST_END = SQLITE_INDEX_CONSTRAINT_FUNCTION,
  OP_OF_LATEST_END = OP_OF_EARLIEST_END + HINTS_OF_A_SORT,
};

typedef struct
{
  const SlSqlTable *table;
  sqlite3_index_info *info;
  int32_t n_columns;
  double n_rows; /* that the steps so far leave */
  GString *steps;
  double cost_of_a_row;
} Planner;

static void
take (Planner *planner, int32_t constraint, SlPlanStep step)
{
  int32_t column = planner->info->aConstraint[constraint].iColumn;
  gboolean is_bound = step == SL_PLAN_FROM || step == SL_PLAN_TO || step == SL_PLAN_AT;

  g_string_append_c (planner->steps, (char) step);
  g_string_append_c (planner->steps, (char) (SL_PLAN_FIRST_COLUMN + column));
  planner->info->aConstraintUsage[constraint].argvIndex = (int) planner->steps->len / 2;
  planner->info->aConstraintUsage[constraint].omit
      = step == SL_PLAN_CALL || (!is_bound && planner->table->columns[column].type != SL_SQL_STRING);
}

/* NULL for the argument, the rowid, and a constraint that cannot be used. */
static const SlSqlColumn *
column_of (const Planner *planner, int32_t constraint)
{
  const struct sqlite3_index_constraint *about = &planner->info->aConstraint[constraint];

  return about->usable && about->iColumn >= 0 && about->iColumn < planner->n_columns
             ? &planner->table->columns[about->iColumn]
             : NULL;
}

static gboolean
may_be_in (const Planner *planner, int32_t constraint)
{
  return constraint >= IN_IS_KNOWN_BELOW || sqlite3_vtab_in (planner->info, constraint, -1);
}

/* For an IN, SQLite does not say how it compares texts. */
static gboolean
is_plain (const Planner *planner, int32_t constraint, uint8_t op)
{
  const SlSqlColumn *column = column_of (planner, constraint);

  return column && column->type != SL_SQL_FLOAT && planner->info->aConstraint[constraint].op == op
         && g_ascii_strcasecmp (sqlite3_vtab_collation (planner->info, constraint), "BINARY") == 0
         && !(column->type == SL_SQL_STRING && may_be_in (planner, constraint));
}

typedef struct
{
  SlPlanStep step;
  double n_rows; /* infinity if the constraint cannot be the first step */
} Start;

static Start
weigh (const Planner *planner, int32_t constraint)
{
  const SlSqlColumn *column = column_of (planner, constraint);
  gboolean is_same = is_plain (planner, constraint, SQLITE_INDEX_CONSTRAINT_IS);
  SlPlanStep step = is_same ? SL_PLAN_LOOK_UP_SAME : SL_PLAN_LOOK_UP;

  if (is_plain (planner, constraint, SQLITE_INDEX_CONSTRAINT_ISNULL))
    return (Start){ SL_PLAN_LOOK_UP_NULL, FEW_ROWS + planner->n_rows * SHARE_OF_NULL };
  if (!is_same && !is_plain (planner, constraint, SQLITE_INDEX_CONSTRAINT_EQ))
    return (Start){ step, INFINITY };
  if (sl_sql_is_row_number (column))
    return (Start){ SL_PLAN_ROW, 1 };
  if (column->traits & SL_SQL_IS_RARE)
    return (Start){ step, 2 + MIN (FEW_ROWS, planner->n_rows * SHARE_OF_A_VALUE / 2) };
  return (Start){ step, column->traits & SL_SQL_ASCENDS ? INFINITY : 2 + planner->n_rows * SHARE_OF_A_VALUE };
}

static void
choose_list (Planner *planner)
{
  int32_t chosen = -1;
  Start best = { .n_rows = INFINITY };

  for (int32_t i = 0; i < planner->info->nConstraint; i++)
    if (weigh (planner, i).n_rows < best.n_rows)
      {
        chosen = i;
        best = weigh (planner, i);
      }
  if (chosen < 0)
    return;
  take (planner, chosen, best.step);
  planner->n_rows = best.n_rows;
  planner->cost_of_a_row = column_of (planner, chosen)->traits & SL_SQL_ASCENDS ? 1 : COST_OF_A_SCATTERED_ROW;
}

static gboolean
choose_call (Planner *planner)
{
  for (int32_t i = 0; i < planner->info->nConstraint; i++)
    {
      const struct sqlite3_index_constraint *about = &planner->info->aConstraint[i];

      if (about->iColumn == planner->n_columns && about->usable && about->op == SQLITE_INDEX_CONSTRAINT_EQ)
        {
          take (planner, i, SL_PLAN_CALL);
          planner->n_rows = FEW_ROWS;
          return TRUE;
        }
    }
  return FALSE;
}

/* Whether it is a hint on `ts` that has its twin on `dur`. */
static gboolean
bounds_the_end (const Planner *planner, int32_t constraint)
{
  const struct sqlite3_index_constraint *all = planner->info->aConstraint;

  if (all[constraint].op >= SQLITE_INDEX_CONSTRAINT_FUNCTION && !planner->table->list
      && all[constraint].iColumn == sl_sql_find_column (planner->table, "ts"))
    for (int32_t i = 0; i < planner->info->nConstraint; i++)
      if (all[i].op == all[constraint].op && all[i].iColumn >= 0
          && all[i].iColumn == sl_sql_find_column (planner->table, "dur"))
        return TRUE;
  return FALSE;
}

/* 0 if it is none. */
static SlPlanStep
read_bound (const Planner *planner, int32_t constraint)
{
  uint8_t op = planner->info->aConstraint[constraint].op;

  if (bounds_the_end (planner, constraint))
    return op >= OP_OF_LATEST_END ? SL_PLAN_ENDS_BY : SL_PLAN_ENDS_FROM;
  if (op == SQLITE_INDEX_CONSTRAINT_GT || op == SQLITE_INDEX_CONSTRAINT_GE)
    return SL_PLAN_FROM;
  if (op == SQLITE_INDEX_CONSTRAINT_LT || op == SQLITE_INDEX_CONSTRAINT_LE)
    return SL_PLAN_TO;
  return op == SQLITE_INDEX_CONSTRAINT_EQ ? SL_PLAN_AT : 0;
}

static void
add_bounds (Planner *planner)
{
  gboolean has_from = FALSE, has_to = FALSE;

  for (int32_t i = 0; i < planner->info->nConstraint; i++)
    {
      const SlSqlColumn *column = column_of (planner, i);
      SlPlanStep step = read_bound (planner, i);

      if (!column || !(column->traits & SL_SQL_ASCENDS) || planner->info->aConstraintUsage[i].argvIndex > 0 || !step)
        continue;
      take (planner, i, step);
      has_from |= step != SL_PLAN_TO && step != SL_PLAN_ENDS_BY;
      has_to |= step != SL_PLAN_FROM && step != SL_PLAN_ENDS_FROM;
    }
  if (has_from || has_to)
    planner->n_rows = FEW_ROWS + planner->n_rows * (has_from && has_to ? SHARE_OF_TWO_BOUNDS : SHARE_OF_A_BOUND);
}

/* Ours are several times cheaper than SQLite's. It would run the whole loop again for each value of an IN. */
static void
add_tests (Planner *planner)
{
  for (int32_t i = 0; i < planner->info->nConstraint; i++)
    if (column_of (planner, i) && planner->info->aConstraintUsage[i].argvIndex == 0
        && planner->info->aConstraint[i].op < SQLITE_INDEX_CONSTRAINT_FUNCTION)
      {
        planner->n_rows *= SHARE_OF_A_TEST;
        if (is_plain (planner, i, SQLITE_INDEX_CONSTRAINT_EQ) && !may_be_in (planner, i)
            && planner->steps->len / 2 < SL_PLAN_MOST_STEPS)
          take (planner, i, SL_PLAN_TEST);
      }
}

/* Sorting is most of what SQLite spends on a GROUP BY. */
static void
choose_order (Planner *planner)
{
  sqlite3_index_info *info = planner->info;
  gboolean follows_rows = info->nOrderBy > 0;

  for (int32_t i = 0; i < info->nOrderBy; i++)
    follows_rows &= info->aOrderBy[i].iColumn >= 0 && info->aOrderBy[i].iColumn < planner->n_columns
                    && planner->table->columns[info->aOrderBy[i].iColumn].traits & SL_SQL_ASCENDS
                    && info->aOrderBy[i].desc == info->aOrderBy[0].desc;
  info->idxNum = follows_rows && info->aOrderBy[0].desc ? SL_PLAN_BACKWARDS : SL_PLAN_FORWARDS;
  if (info->nOrderBy == 1 && !info->aOrderBy[0].desc && planner->steps->len == 0 && info->aOrderBy[0].iColumn >= 0
      && info->aOrderBy[0].iColumn < planner->n_columns
      && planner->table->columns[info->aOrderBy[0].iColumn].type == SL_SQL_STRING)
    info->idxNum = info->aOrderBy[0].iColumn;
  info->orderByConsumed = follows_rows || info->idxNum >= 0;
}

int
sl_sql_plan (const SlSqlTable *table, int32_t n_columns, double n_rows, sqlite3_index_info *info)
{
  g_autoptr (GString) steps = g_string_new (NULL);
  Planner planner = { table, info, n_columns, MAX (n_rows, 2 * FEW_ROWS), steps, 1 };

  if (!table->list)
    choose_list (&planner);
  else if (!choose_call (&planner))
    return SQLITE_CONSTRAINT;
  if (steps->str[0] != SL_PLAN_ROW)
    add_bounds (&planner);
  choose_order (&planner);

  info->estimatedCost = planner.n_rows * planner.cost_of_a_row;
  add_tests (&planner);
  info->estimatedRows = (int64_t) ceil (planner.n_rows);
  info->idxStr = sqlite3_mprintf ("%s", steps->str);
  info->needToFreeIdxStr = TRUE;
  return info->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static void
hold (sqlite3_context *context, int n_values, sqlite3_value **values)
{
  sqlite3_result_int (context, TRUE);
}

char *
sl_sql_new_hint (SlDatabase *database, gboolean is_latest_end)
{
  uint32_t op = (is_latest_end ? OP_OF_LATEST_END : OP_OF_EARLIEST_END) + database->n_hints++ % HINTS_OF_A_SORT;
  char *name = g_strdup_printf (HINT "%u", op);

  sqlite3_create_function (database->connection, name, 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL, hold, NULL, NULL);
  return name;
}

int
sl_sql_find_hint (sqlite3_vtab *table, int n_values, const char *name,
                  void (**function) (sqlite3_context *, int, sqlite3_value **), gpointer *data)
{
  guint64 op;

  if (!g_str_has_prefix (name, HINT)
      || !g_ascii_string_to_unsigned (name + strlen (HINT), 10, OP_OF_EARLIEST_END, UINT8_MAX, &op, NULL))
    return 0;
  *function = hold;
  return (int) op;
}
