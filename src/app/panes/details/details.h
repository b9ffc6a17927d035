/* What the Details pane says, as lines of text in three columns. It is worked out off the main thread. */
#pragma once

#include "query/scope/scope.h"

typedef enum
{
  SL_DETAIL_HEADING,
  SL_DETAIL_VALUE,
  SL_DETAIL_LINK, /* leads to `span` */
  SL_DETAIL_NOTE,
} SlDetailType;

typedef struct
{
  SlDetailType type;
  char *title;          /* short and safe to show; for a link, the figure beside it */
  char *value;          /* whole, and as it is in the trace */
  char *key;            /* the key that has this value, or NULL */
  char *at_least;       /* a filter for the spans with this figure or more, or NULL */
  char *location;       /* a place in source code, or NULL */
  char *place;          /* where a link leads, if that is another thread or process; else NULL */
  uint32_t depth;       /* of a nested argument */
  gboolean has_members; /* an object or array, whose members are the next lines */
  SlSpanRef span;
} SlDetail;

enum
{
  SL_DETAILS_COLUMNS = 3,
};

typedef struct
{
  GArray *columns[SL_DETAILS_COLUMNS]; /* of SlDetail */
} SlDetails;

SlDetails *sl_details_new (void);
void sl_details_free (SlDetails *details);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDetails, sl_details_free)

/* A span's facts, its arguments, and its parents, flows and counters. */
void sl_details_describe_span (SlDetails *details, const SlTrace *trace, SlSpanRef ref);

/* With no span selected: the facts of the range or the trace, where its time goes, and its counters. */
gboolean sl_details_describe_scope (SlDetails *details, const SlScope *scope, gboolean is_range, SlJob *job,
                                    GError **error);

/* The functions that were sampled most while a span ran. Nothing unless the trace has samples beside it. */
gboolean sl_details_add_samples (GArray *column, const SlTrace *trace, SlSpanRef ref, SlJob *job, GError **error);

/* For a frame of samples, what its function weighs in the whole trace. */
gboolean sl_details_add_function (GArray *column, const SlTrace *trace, SlSpanRef ref, SlJob *job, GError **error);

char *sl_details_to_text (const SlDetails *details);

/* For the two describers. `value` is taken, and the result lasts until the column's next line is added. */
SlDetail *sl_details_add (GArray *column, SlDetailType type, const char *title, char *value);

/* A span's flows, what was open on the lanes beside it, and its parents, with their headings. */
void sl_details_add_relations (GArray *column, const SlTrace *trace, SlSpanRef ref);

/* The series that move in the range, with a heading. Nothing if the trace has no counters. */
void sl_details_add_counters (GArray *column, const SlTrace *trace, SlRange range);

/* A time in full, without the zeroes that would end its decimals. */
char *sl_details_format_exact (const SlTrace *trace, int64_t time);
