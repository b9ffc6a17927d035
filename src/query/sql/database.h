/* What the tables and the functions of one connection share: its scope, its job, and what they have worked out. */
#pragma once

#include <sqlite3.h>

#include "query/scope/scope.h"
#include "query/sql/argument-walk.h"
#include "query/sql/time-order.h"

typedef struct
{
  uint64_t after_index; /* one more than the span's index, so 0 is none */
  uint64_t id;
} SlKnownStack;

typedef struct
{
  int64_t self, total; /* of the samples in the view */
} SlStackCounts;

/* A value in a set of arguments that holds no others. */
typedef struct
{
  const char *raw;
  uint32_t length, set_id, key;
  uint8_t type, escaped;
} SlLeaf;

typedef struct
{
  SL_ARRAY (SlLeaf) list; /* by arg_set_id */
  SlInterner *keys;
  SL_ARRAY (uint32_t) flat_keys; /* for each key */
} SlLeaves;

/* One thread uses it at a time. */
typedef struct
{
  sqlite3 *connection;
  SlScope *scope;
  const SlTrace *trace; /* without the tracks of queries */
  SlJob *job;
  GError *failure; /* why our own code stopped a statement */
  GString *scratch;
  SlArgumentWalk arguments;
  GHashTable *keys, *hosts; /* the SlKeyValues and the SlDuring that functions have asked for, by name */
  uint32_t n_steps, n_open_calls, n_hints, n_indexes;
  int64_t allowed_bytes;
  gboolean tells_kinds; /* the query does, so it can have samples among the spans */

  /* The first table that needs one of these makes it. */
  const SlTimeOrder *slices; /* the trace keeps it */
  SlTimeOrder *counters, *samples;
  uint32_t *set_ids;        /* the arg_set_id of each set, or 0 */
  SL_ARRAY (uint32_t) sets; /* the reverse */
  SlInterner *frames;       /* of labels */
  SlStackCounts *counts;    /* for each of the profile's calls */
  SlKnownStack *stacks;     /* the last asked for on each row */
  SlLeaves leaves;
} SlDatabase;

/* With no connection yet; see connection.h. */
SlDatabase *sl_database_new (const SlScope *scope, SlJob *job);
void sl_database_free (SlDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDatabase, sl_database_free)

/* For loops: whether it is cancelled or short of memory. That is then its `failure`. */
gboolean sl_database_must_stop (SlDatabase *database);

/* Sets the error of the call that has just failed, and gives FALSE. A wrong query is an SL_ERROR_USAGE. */
gboolean sl_database_fail (SlDatabase *database, GError **error);

/* Sets the error of a query that has run out of memory, and gives FALSE. */
gboolean sl_sql_refuse_memory (GError **error);
