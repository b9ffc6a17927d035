#include "app/timeline/timelines.h"

struct _SlTimelines
{
  AdwBin parent_instance;
  GtkPaned *paned;
  SlTimeline *later;
  SlDocument *document;
  SlDocument *earlier; /* of the baseline, with the same view; or NULL */
};

G_DEFINE_FINAL_TYPE (SlTimelines, sl_timelines, ADW_TYPE_BIN)

static void
copy_view (SlDocument *from, SlDocument *to)
{
  sl_document_set_view (to, sl_document_get_view (from));
}

static void
drop_earlier (SlTimelines *self)
{
  GtkWidget *timeline = gtk_paned_get_end_child (self->paned);

  if (gtk_widget_get_focus_child (timeline))
    sl_timeline_focus_tracks (self->later);
  g_signal_handlers_disconnect_by_data (self->earlier, self->document);
  sl_timeline_set_earlier (self->later, NULL);
  gtk_paned_set_end_child (self->paned, NULL);
  g_clear_object (&self->earlier);
}

/* A baseline with no paths is the run that was replaced, in which the latest of the earlier notes were written. */
static void
copy_earlier_marks (SlTimelines *self)
{
  const GArray *all = sl_document_get_marks (self->document);
  const SlTrace *trace = sl_document_get_trace (self->earlier);
  GArray *marks = sl_bookmarks_copy (NULL);

  for (guint i = sl_bookmarks_count_current (all); i < all->len; i++)
    {
      SlBookmark mark = *sl_bookmark_at (all, i);

      mark.is_earlier = FALSE;
      if (mark.span.name
              ? sl_span_address_find (&mark.span, trace, sl_document_get_track_ids (self->earlier)) != SL_NO_SPAN
              : !sl_document_get_baseline_paths (self->document))
        sl_bookmarks_put (marks, &mark);
    }
  sl_document_set_marks (self->earlier, marks);
}

static void
add_earlier (SlTimelines *self, const SlTrace *baseline)
{
  self->earlier
      = sl_document_new (baseline, sl_document_get_paths (self->document), sl_document_get_activity (self->document));
  copy_view (self->document, self->earlier);
  sl_document_set_color_model (self->earlier, sl_document_get_trace (self->document));
  copy_earlier_marks (self);
  g_signal_connect_object (self->earlier, "view-changed", G_CALLBACK (copy_view), self->document, 0);
  g_signal_connect_object (self->earlier, "toast", G_CALLBACK (sl_document_toast), self->document, G_CONNECT_SWAPPED);

  GtkWidget *timeline = sl_timeline_new (self->earlier);
  gtk_paned_set_end_child (self->paned, timeline);
  sl_timeline_set_earlier (self->later, SL_TIMELINE (timeline));
}

static void
update (SlTimelines *self)
{
  const SlTrace *wanted
      = sl_document_get_view (self->document)->both_timelines ? sl_document_get_baseline (self->document) : NULL;

  if (wanted && !g_str_equal (wanted->unit, sl_document_get_trace (self->document)->unit))
    wanted = NULL;
  if (self->earlier && sl_document_get_trace (self->earlier) != wanted)
    drop_earlier (self);
  if (self->earlier)
    copy_view (self->document, self->earlier);
  else if (wanted)
    add_earlier (self, wanted);
}

static void
reveal_earlier (SlTimelines *self, guint64 span)
{
  g_autoptr (SlView) view = sl_view_copy (sl_document_get_view (self->document));

  view->both_timelines = TRUE;
  sl_document_set_view (self->document, view);
  if (self->earlier)
    sl_document_reveal_span (self->earlier, span);
}

static void
sl_timelines_dispose (GObject *object)
{
  SlTimelines *self = SL_TIMELINES (object);

  if (self->document)
    g_signal_handlers_disconnect_by_data (self->document, self);
  G_OBJECT_CLASS (sl_timelines_parent_class)->dispose (object);
  g_clear_object (&self->earlier);
  g_clear_object (&self->document);
}

static void
sl_timelines_class_init (SlTimelinesClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_timelines_dispose;
}

static void
sl_timelines_init (SlTimelines *self)
{
  self->paned = g_object_new (GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL, "wide-handle", TRUE,
                              "shrink-start-child", FALSE, "shrink-end-child", FALSE, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->paned));
}

GtkWidget *
sl_timelines_new (SlDocument *document)
{
  SlTimelines *self = g_object_new (SL_TYPE_TIMELINES, NULL);

  self->document = g_object_ref (document);
  self->later = SL_TIMELINE (sl_timeline_new (document));
  gtk_paned_set_start_child (self->paned, GTK_WIDGET (self->later));
  g_signal_connect_swapped (document, "view-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (document, "baseline-changed", G_CALLBACK (update), self);
  g_signal_connect_swapped (document, "reveal-earlier", G_CALLBACK (reveal_earlier), self);
  update (self);
  return GTK_WIDGET (self);
}

SlTimeline *
sl_timelines_get_later (SlTimelines *self)
{
  return self->later;
}
