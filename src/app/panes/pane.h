/* What the panes share: a document, a runner, and refreshing only while they can be seen. */
#pragma once

#include <adwaita.h>

#include "app/document/document.h"

#define SL_PANE_RESOURCE(name) "/io/github/spanlane/Spanlane/panes/" name

#define SL_TYPE_PANE (sl_pane_get_type ())
G_DECLARE_DERIVABLE_TYPE (SlPane, sl_pane, SL, PANE, AdwBin)

struct _SlPaneClass
{
  AdwBinClass parent_class;

  /* Called once, when the pane has its document. */
  void (*attach) (SlPane *pane, SlDocument *document);
  /* Starts the work for what the pane should show now. */
  void (*refresh) (SlPane *pane, SlDocument *document);
  /* Optional. Called when sl_pane_is_narrow() has a new answer. */
  void (*adapt) (SlPane *pane);
  /* Optional. Adds the options that a command needs to give what the pane shows, beyond those of the view. */
  void (*add_options) (SlPane *pane, GStrvBuilder *options);
  /* Optional. A query that gives the rows of the pane, or NULL. */
  char *(*to_sql) (SlPane *pane, const SlView *view);
};

GtkWidget *sl_pane_new (GType type, SlDocument *document);
SlDocument *sl_pane_get_document (SlPane *self);

/* NULL unless a query can give the pane's rows. */
char *sl_pane_to_sql (SlPane *self);
gboolean sl_pane_has_sql (SlPane *self);

/* Whether it lacks the width for parts side by side. It then has the style class "narrow". */
gboolean sl_pane_is_narrow (SlPane *self);

/* Cancels the work in progress, and refreshes once the pane is mapped. */
void sl_pane_invalidate (SlPane *self);

/* The same, but a table that is filling in does not start again. */
void sl_pane_redo (SlPane *self);

/* Invalidates the pane at each such signal of its document. */
void sl_pane_follow (SlPane *self, const char *signal);

/* Refreshes whenever the view has another kind, or another way to compare. */
void sl_pane_follow_comparison (SlPane *self);

/* Whether it has still to start the work for what it should show. */
gboolean sl_pane_is_stale (SlPane *self);

/* Whether it is at work on something else than more of what it shows. */
gboolean sl_pane_is_starting_over (SlPane *self);

/* For a table that fills in as it goes. A refresh works on the scope that the first gives, which in a large trace is
 * only the first part of the document's time. When its result comes, and before that is shown, it calls the second,
 * which leads to a refresh with a larger part if there is one. */
SlScope *sl_pane_next_scope (SlPane *self);
void sl_pane_go_on (SlPane *self);

/* For a refresh that does not fill in. */
SlScope *sl_pane_whole_scope (SlPane *self);

/* How much of the document's time its last result is of: 1 for all. */
double sl_pane_get_share (SlPane *self);

/* The pane is the work's owner. */
void sl_pane_start (SlPane *self, const SlWork *work, gpointer data);
