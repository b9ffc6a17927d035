#include "app/document/pacer.h"

enum
{
  LEAST_REST_US = 200000,
  REST_PER_WORK = 3,
};

struct SlPacer
{
  SlActivity *activity;
  SlPacerFunc load;
  gpointer data;
  gboolean asked;
  int64_t started; /* when the load under way did, or 0 */
  int64_t rest_until;
  guint source;
};

static void queue_step (SlPacer *pacer);

static gboolean
step (gpointer data)
{
  SlPacer *pacer = data;
  int64_t now = g_get_monotonic_time ();

  pacer->source = 0;
  if (sl_activity_is_busy (pacer->activity))
    return G_SOURCE_REMOVE;
  if (pacer->started)
    pacer->rest_until = now + MAX (REST_PER_WORK * (now - pacer->started), LEAST_REST_US);
  pacer->started = 0;
  if (pacer->asked && now < pacer->rest_until)
    pacer->source = g_timeout_add ((guint) ((pacer->rest_until - now) / 1000 + 1), step, pacer);
  else if (pacer->asked)
    {
      pacer->asked = FALSE;
      pacer->started = now;
      pacer->load (pacer->data);
      queue_step (pacer);
    }
  return G_SOURCE_REMOVE;
}

/* It waits for the main loop, where the panes start their work on a new trace. */
static void
queue_step (SlPacer *pacer)
{
  if (!pacer->source && (pacer->asked || pacer->started) && !sl_activity_is_busy (pacer->activity))
    pacer->source = g_idle_add (step, pacer);
}

SlPacer *
sl_pacer_new (SlActivity *activity, SlPacerFunc load, gpointer data)
{
  SlPacer *pacer = g_new (SlPacer, 1);

  *pacer = (SlPacer){ g_object_ref (activity), load, data };
  g_signal_connect_swapped (activity, "changed", G_CALLBACK (queue_step), pacer);
  return pacer;
}

void
sl_pacer_free (SlPacer *pacer)
{
  g_clear_handle_id (&pacer->source, g_source_remove);
  g_signal_handlers_disconnect_by_data (pacer->activity, pacer);
  g_object_unref (pacer->activity);
  g_free (pacer);
}

void
sl_pacer_ask (SlPacer *pacer)
{
  pacer->asked = TRUE;
  queue_step (pacer);
}
