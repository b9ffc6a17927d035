/* A view: what to show of a trace and how. It is plain data that names no trace, so it applies to the next one.
 *
 * The view owns its strings and arrays; replace a string with sl_view_set(). */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "model/hue.h"
#include "model/range.h"
#include "model/transform.h"

typedef enum
{
  SL_WEIGHT_TIME,
  SL_WEIGHT_COUNT,
} SlWeight;

/* Reads "time" or "count". Fails with SL_ERROR_USAGE. */
gboolean sl_weight_parse (const char *text, SlWeight *weight, GError **error);

/* A pinned track of the spans that pass a filter of its own, or of the rows that a query over those gives. */
typedef struct
{
  char *title;
  char *filter;
  char *label;        /* a key, or NULL for the view's */
  char *split;        /* a key that gives a track per value, or NULL */
  char *query;        /* SQL, or NULL */
  char *split_column; /* of its result, or NULL */
} SlAddedTrack;

typedef struct
{
  char *name;        /* this and the next two are NULL unless the view is a saved or built-in one */
  char *description; /* a sentence, or NULL */
  char *producer;    /* the name of the producer that it is offered for, or NULL for any */

  char *filter; /* NULL for none */
  gboolean only_matches;
  SlRange range; /* SL_ALL_TIME for none */
  char *group;   /* a key, or NULL for a track per thread */
  char *label;   /* a key, or NULL for the name and then the detail */
  GStrv by;      /* the keys of the summary and the flamegraph; never empty */

  gboolean inverted;
  SlWeight weight;

  GPtrArray *added_tracks; /* of SlAddedTrack */
  /* Each holds the strings by which the timeline knows tracks and groups. */
  GPtrArray *hidden, *pinned, *collapsed, *expanded, *order;
  gboolean merge_threads; /* threads that never run at the same time share a track */

  GPtrArray *selected; /* the ids of the tracks that count; with none of them in the trace, all do */
  GPtrArray *colors;   /* each label that the user has coloured, followed by the name of its SlHue */

  char *kind; /* the one that the summary and the flamegraph show, or NULL */
  char *pane; /* "details", "summary", "flamegraph", "spans", "gaps", "counters", "report", "compare", "notes" or "sql";
                 NULL leaves it be */

  /* For samples. */
  char *metric;          /* NULL for the trace's own */
  GPtrArray *transforms; /* texts that sl_transform_parse() reads, in the order to apply them */

  char *query;        /* the SQL pane's, or NULL */
  GPtrArray *queries; /* each name, followed by its SQL */

  /* For a comparison. */
  char *measure;          /* "self" or "total"; NULL for what suits the table */
  char *status;           /* "new" or "gone" for only such rows, or NULL */
  gboolean shares;        /* of each run's whole time, in place of times */
  gboolean widths_before; /* the flamegraph has the earlier run's, and so shows what is gone */
  gboolean both_timelines;
} SlView;

/* Everything, by name. */
SlView *sl_view_new (void);
SlView *sl_view_copy (const SlView *view);
void sl_view_free (SlView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlView, sl_view_free)

/* Whether two views show the same. Their names, descriptions and producers do not count. */
gboolean sl_view_equal (const SlView *a, const SlView *b);
gboolean sl_view_same_added_tracks (const SlView *a, const SlView *b);

gboolean sl_view_same_list (const GPtrArray *a, const GPtrArray *b);

/* Whether their tables and flamegraphs compare two runs in the same way. */
gboolean sl_view_same_comparison (const SlView *a, const SlView *b);

/* Whether they hide, pin, collapse, expand and order the same tracks. */
gboolean sl_view_same_arrangement (const SlView *a, const SlView *b);

/* It lasts until the view changes. */
static inline SlSampling
sl_view_sampling (const SlView *view)
{
  return (SlSampling){ view->metric, view->transforms };
}

/* Copies `text` into one of a view's strings, as in sl_view_set (&view->group, "cat"). Empty text becomes NULL. */
void sl_view_set (char **field, const char *text);

/* With NULL or no keys, it is `name`. */
void sl_view_set_by (SlView *view, const char *const *keys);

/* Does nothing if the view has just this track already. */
void sl_view_add_track (SlView *view, const char *title, const char *filter, const char *label, const char *split);

/* The same. It copies the track. */
void sl_view_add_any_track (SlView *view, const SlAddedTrack *track);

/* The SQL is NULL where there is no such query, and to remove one. */
const char *sl_view_get_query (const SlView *view, const char *name);
void sl_view_set_query (SlView *view, const char *name, const char *sql);

/* For `hidden`, `pinned` and the other lists of tracks. A new member goes last. */
gboolean sl_view_list_has (const GPtrArray *list, const char *identity);
void sl_view_list_set (GPtrArray *list, const char *identity, gboolean member);

/* SL_HUE_NONE is the automatic colour. */
SlHue sl_view_get_color (const SlView *view, const char *label);
void sl_view_set_color (SlView *view, const char *label, SlHue hue);

/* What `kind`, `measure` and `status` may be. Each list ends with NULL. */
extern const char *const sl_view_kinds[], *const sl_view_measures[], *const sl_view_statuses[];

/* sl_view_set() for text that must be one of `choices`. Fails with SL_ERROR_USAGE. */
gboolean sl_view_choose (char **field, const char *text, const char *const *choices, GError **error);
