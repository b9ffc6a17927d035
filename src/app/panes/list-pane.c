/* The panes that are one table and nothing else: Spans and Counters. */
#include <glib/gi18n-lib.h>

#include "app/panes/panes.h"
#include "app/panes/table-pane.h"
#include "base/error.h"
#include "model/format.h"
#include "query/aggregate/counters.h"
#include "query/aggregate/span-table.h"
#include "query/sql/equivalents.h"

typedef struct
{
  const char *name, *order;
  SlTable *(*make) (const SlScope *scope, SlJob *job, GError **error);
  const char *footer; /* %s is the number of rows */
  const char *when_empty, *advice;
} Listing;

static SlTable *
counter_table_new (const SlScope *scope, SlJob *job, GError **error)
{
  return sl_counter_table_new (scope->trace, scope->range, job, error);
}

static const Listing spans = {
  "spans",         "start_ns", sl_span_table_new, N_ ("%s in all. Double-click a span to see it in the timeline."),
  N_ ("No Spans"),
};

static const Listing counters = {
  "counters",         NULL,
  counter_table_new,  N_ ("%s in all. Double-click a series to go to its maximum."),
  N_ ("No Counters"), N_ ("No counter has a value in this time."),
};

#define SL_TYPE_LIST_PANE (sl_list_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlListPane, sl_list_pane, SL, LIST_PANE, SlTablePane)

struct _SlListPane
{
  SlTablePane parent_instance;
  const Listing *listing;
};

G_DEFINE_FINAL_TYPE (SlListPane, sl_list_pane, SL_TYPE_TABLE_PANE)

typedef struct
{
  const Listing *listing;
  SlScope *scope;
  SlTable *table;
} Request;

static void
request_free (gpointer data)
{
  Request *request = data;

  sl_scope_unref (request->scope);
  g_clear_pointer (&request->table, sl_table_unref);
  g_free (request);
}

static gboolean
request_run (gpointer data, SlJob *job, GError **error)
{
  Request *request = data;

  request->table = request->listing->make (request->scope, job, error);
  return request->table != NULL;
}

static void
request_done (gpointer owner, gpointer data)
{
  const Request *request = data;
  const Listing *listing = request->listing;
  g_autofree char *count = sl_format_count ((int64_t) sl_table_n_rows (request->table));
  g_autofree char *footer = g_strdup_printf (_ (listing->footer), count);
  SlTableContent content = {
    .name = listing->name,
    .table = request->table,
    .order = listing->order,
    .footer = footer,
    .when_empty = _ (listing->when_empty),
    .advice = listing->advice ? _ (listing->advice) : NULL,
  };

  sl_table_pane_show (owner, &content);
}

/* The limits that a listing meets are on its number of rows. */
static void
request_failed (gpointer owner, const GError *error)
{
  g_autoptr (GError) advice
      = g_error_new (error->domain, error->code, _ ("Select a range, or narrow the filter: %s."), error->message);

  sl_table_pane_failed (owner, error->domain == SL_ERROR ? advice : error);
}

static void
sl_list_pane_refresh (SlPane *pane, SlDocument *document)
{
  static const SlWork work = { request_run, request_done, request_free, request_failed };
  Request *request = g_new0 (Request, 1);

  request->listing = SL_LIST_PANE (pane)->listing;
  request->scope = sl_scope_ref (sl_document_get_scope (document));
  sl_pane_start (pane, &work, request);
}

static void
sl_list_pane_attach (SlPane *pane, SlDocument *document)
{
  sl_pane_follow (pane, "scope-changed");
}

static char *
sl_list_pane_to_sql (SlPane *pane, const SlView *view)
{
  return SL_LIST_PANE (pane)->listing == &spans ? sl_sql_for_spans (view) : NULL;
}

static void
sl_list_pane_class_init (SlListPaneClass *klass)
{
  SL_PANE_CLASS (klass)->attach = sl_list_pane_attach;
  SL_PANE_CLASS (klass)->refresh = sl_list_pane_refresh;
  SL_PANE_CLASS (klass)->to_sql = sl_list_pane_to_sql;
}

static void
sl_list_pane_init (SlListPane *self)
{
}

static GtkWidget *
list_pane_new (SlDocument *document, const Listing *listing)
{
  GtkWidget *pane = sl_pane_new (SL_TYPE_LIST_PANE, document);

  SL_LIST_PANE (pane)->listing = listing;
  return pane;
}

GtkWidget *
sl_spans_pane_new (SlDocument *document)
{
  return list_pane_new (document, &spans);
}

GtkWidget *
sl_counters_pane_new (SlDocument *document)
{
  return list_pane_new (document, &counters);
}
