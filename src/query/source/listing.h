/* A source file, with what each of its lines weighs. */
#pragma once

#include "query/scope/scope.h"
#include "query/table/table.h"

/* With neither a span nor a function, it is of the function with the heaviest line, among those whose file is here. */
typedef struct
{
  SlSpanRef span;       /* or SL_NO_SPAN */
  const char *function; /* or NULL */
  const char *trace_path;
  const char *const *mappings; /* as in sl_source_file_find() */
} SlListingQuery;

typedef struct
{
  uint32_t line;
  int64_t self, total;
  gboolean is_of_function;
} SlLineWeight;

typedef struct
{
  SlTrace *trace;
  char *function, *file;         /* as the trace names them; NULL if there is none */
  char *path, *text;             /* on this disk, and valid UTF-8; NULL if it is not there */
  char *elsewhere;               /* NULL, or a heavier line that was passed over since its file is not here */
  gboolean is_sampled;           /* whether the function that was asked for is, with or without a file */
  uint32_t line;                 /* the function's heaviest, or the span's own; or 0 */
  SL_ARRAY (SlLineWeight) lines; /* of all samples in the file, ascending */
  int64_t whole;                 /* the weight of all the scope's samples */
} SlListing;

SlListing *sl_listing_new (const SlScope *scope, SlListingQuery query, SlJob *job, GError **error);
void sl_listing_free (SlListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlListing, sl_listing_free)

/* NULL if it has no weight. */
const SlLineWeight *sl_listing_find (const SlListing *listing, uint32_t line);

/* The function's lines that have a weight: `line self_ns total_ns self_percent text file`. */
SlTable *sl_listing_table (const SlListing *listing);
