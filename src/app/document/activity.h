/* The background jobs of one window, so that it can show their progress and cancel them. Main thread only.
 *
 * The signal "changed" comes when a job starts or ends. */
#pragma once

#include "base/job.h"

#define SL_TYPE_ACTIVITY (sl_activity_get_type ())
G_DECLARE_FINAL_TYPE (SlActivity, sl_activity, SL, ACTIVITY, GObject)

SlActivity *sl_activity_new (void);

/* A job with a label, such as "Saving a.svg", is one that the user asked for and may cancel. */
void sl_activity_add (SlActivity *self, SlJob *job, GCancellable *cancellable, const char *label);
void sl_activity_remove (SlActivity *self, SlJob *job);

/* Labels a load that has something to show, so that cancelling it only stops it. */
void sl_activity_offer_stop (SlActivity *self, SlJob *job, const char *label);

/* Whether the newest labelled job is such a load. */
gboolean sl_activity_can_stop (SlActivity *self);

gboolean sl_activity_is_busy (SlActivity *self);

/* Of the newest labelled job, or NULL. */
const char *sl_activity_get_label (SlActivity *self);

/* Of the newest labelled job, or else of the oldest job. Negative while it is unknown. */
double sl_activity_get_fraction (SlActivity *self);

/* Cancels or stops the newest labelled job. */
void sl_activity_cancel (SlActivity *self);
void sl_activity_cancel_all (SlActivity *self);
