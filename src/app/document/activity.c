#include "app/document/activity.h"

typedef struct
{
  SlJob *job;
  GCancellable *cancellable;
  char *label;
  gboolean can_stop;
} Entry;

struct _SlActivity
{
  GObject parent_instance;
  GArray *entries; /* oldest first */
};

G_DEFINE_FINAL_TYPE (SlActivity, sl_activity, G_TYPE_OBJECT)

static guint changed_signal;

static void
clear_entry (gpointer data)
{
  Entry *entry = data;

  sl_job_unref (entry->job);
  g_object_unref (entry->cancellable);
  g_free (entry->label);
}

static void
sl_activity_finalize (GObject *object)
{
  g_array_unref (SL_ACTIVITY (object)->entries);
  G_OBJECT_CLASS (sl_activity_parent_class)->finalize (object);
}

static void
sl_activity_class_init (SlActivityClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_activity_finalize;
  changed_signal = g_signal_new ("changed", SL_TYPE_ACTIVITY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
sl_activity_init (SlActivity *self)
{
  self->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_array_set_clear_func (self->entries, clear_entry);
}

SlActivity *
sl_activity_new (void)
{
  return g_object_new (SL_TYPE_ACTIVITY, NULL);
}

void
sl_activity_add (SlActivity *self, SlJob *job, GCancellable *cancellable, const char *label)
{
  Entry entry = { sl_job_ref (job), g_object_ref (cancellable), g_strdup (label) };

  g_array_append_val (self->entries, entry);
  g_signal_emit (self, changed_signal, 0);
}

void
sl_activity_remove (SlActivity *self, SlJob *job)
{
  for (guint i = 0; i < self->entries->len; i++)
    if (g_array_index (self->entries, Entry, i).job == job)
      {
        g_array_remove_index (self->entries, i);
        g_signal_emit (self, changed_signal, 0);
        return;
      }
}

gboolean
sl_activity_is_busy (SlActivity *self)
{
  return self->entries->len > 0;
}

static const Entry *
newest_labelled (SlActivity *self)
{
  for (guint i = self->entries->len; i-- > 0;)
    if (g_array_index (self->entries, Entry, i).label)
      return &g_array_index (self->entries, Entry, i);
  return NULL;
}

void
sl_activity_offer_stop (SlActivity *self, SlJob *job, const char *label)
{
  for (guint i = 0; i < self->entries->len; i++)
    {
      Entry *entry = &g_array_index (self->entries, Entry, i);

      if (entry->job != job)
        continue;
      g_free (entry->label);
      entry->label = g_strdup (label);
      entry->can_stop = TRUE;
    }
}

gboolean
sl_activity_can_stop (SlActivity *self)
{
  const Entry *entry = newest_labelled (self);

  return entry && entry->can_stop;
}

const char *
sl_activity_get_label (SlActivity *self)
{
  const Entry *entry = newest_labelled (self);

  return entry ? entry->label : NULL;
}

double
sl_activity_get_fraction (SlActivity *self)
{
  const Entry *entry = newest_labelled (self);

  if (!entry && self->entries->len > 0)
    entry = &g_array_index (self->entries, Entry, 0);
  return sl_job_fraction (entry ? entry->job : NULL);
}

void
sl_activity_cancel (SlActivity *self)
{
  const Entry *entry = newest_labelled (self);

  if (entry && entry->can_stop)
    sl_job_stop (entry->job);
  else if (entry)
    g_cancellable_cancel (entry->cancellable);
}

void
sl_activity_cancel_all (SlActivity *self)
{
  for (guint i = 0; i < self->entries->len; i++)
    g_cancellable_cancel (g_array_index (self->entries, Entry, i).cancellable);
}
