/* Decides when a trace that keeps changing is loaded again: once all work has ended, and after a rest that grows with
 * that work. Nothing runs while nothing has changed. */
#pragma once

#include "app/document/activity.h"

typedef struct SlPacer SlPacer;
typedef void (*SlPacerFunc) (gpointer data);

/* `load` starts work in `activity`. All that follows from it, until the activity is idle, counts as its cost. */
SlPacer *sl_pacer_new (SlActivity *activity, SlPacerFunc load, gpointer data);
void sl_pacer_free (SlPacer *pacer);

/* Any number of calls lead to one load. */
void sl_pacer_ask (SlPacer *pacer);
