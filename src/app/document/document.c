#include "app/document/document-private.h"

#include <glib/gi18n-lib.h>

#include "model/format.h"
#include "query/aggregate/key-list.h"
#include "query/keys/key-cache.h"

G_DEFINE_FINAL_TYPE (SlDocument, sl_document, G_TYPE_OBJECT)

typedef enum
{
  TRACE_CHANGED,
  VIEW_CHANGED,
  MATCHES_CHANGED,
  GLIMPSE_CHANGED,
  SCOPE_CHANGED,
  SELECTION_CHANGED,
  RANGE_CHANGED,
  VIEWPORT_CHANGED,
  MARKS_CHANGED,
  BASELINE_CHANGED,
  KEYS_CHANGED,
  REVEAL_SPAN,
  REVEAL_EARLIER,
  REVEAL_RANGE,
  REVEAL_TRACK,
  SHOW_PANE,
  TOAST,
  N_SIGNALS,
} Signal;

static const struct
{
  const char *name;
  guint n_arguments;
  GType type;
} signal_table[N_SIGNALS] = {
  [TRACE_CHANGED] = { "trace-changed", 1, G_TYPE_POINTER },
  [VIEW_CHANGED] = { "view-changed" },
  [MATCHES_CHANGED] = { "matches-changed" },
  [GLIMPSE_CHANGED] = { "glimpse-changed" },
  [SCOPE_CHANGED] = { "scope-changed" },
  [SELECTION_CHANGED] = { "selection-changed" },
  [RANGE_CHANGED] = { "range-changed" },
  [VIEWPORT_CHANGED] = { "viewport-changed" },
  [MARKS_CHANGED] = { "marks-changed" },
  [BASELINE_CHANGED] = { "baseline-changed" },
  [KEYS_CHANGED] = { "keys-changed" },
  [REVEAL_SPAN] = { "reveal-span", 1, G_TYPE_UINT64 },
  [REVEAL_EARLIER] = { "reveal-earlier", 1, G_TYPE_UINT64 },
  [REVEAL_RANGE] = { "reveal-range", 2, G_TYPE_INT64 },
  [REVEAL_TRACK] = { "reveal-track", 1, G_TYPE_UINT },
  [SHOW_PANE] = { "show-pane", 1, G_TYPE_STRING },
  [TOAST] = { "toast", 1, G_TYPE_STRING },
};

static guint signals[N_SIGNALS];

static void
emit (SlDocument *self, Signal signal)
{
  g_signal_emit (self, signals[signal], 0);
}

static gboolean
same_range (SlRange a, SlRange b)
{
  return a.from == b.from && a.to == b.to;
}

static void
sl_document_finalize (GObject *object)
{
  SlDocument *self = SL_DOCUMENT (object);

  sl_runner_free (self->replacer);
  sl_runner_free (self->filter_runner);
  sl_runner_free (self->key_runner);
  sl_runner_free (self->query_runner);
  sl_view_free (self->queried_for);
  sl_clear_later (&self->scope, sl_scope_unref);
  sl_clear_later (&self->matches, sl_scope_unref);
  sl_clear_later (&self->glimpse, sl_scope_unref);
  sl_clear_later (&self->baseline, sl_trace_unref);
  sl_clear_later (&self->color_model, sl_trace_unref);
  g_free (self->report_table);
  sl_clear_later (&self->trace, sl_trace_unref);
  sl_view_free (self->view);
  sl_history_clear (&self->history);
  g_strfreev (self->paths);
  g_strfreev (self->baseline_paths);
  g_strfreev (self->keys);
  g_strfreev (self->track_ids);
  g_free (self->title);
  g_clear_pointer (&self->tracks, g_array_unref);
  g_array_unref (self->marks);
  g_object_unref (self->activity);
  G_OBJECT_CLASS (sl_document_parent_class)->finalize (object);
}

static void
sl_document_class_init (SlDocumentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_document_finalize;
  for (Signal i = 0; i < N_SIGNALS; i++)
    signals[i] = g_signal_new (signal_table[i].name, SL_TYPE_DOCUMENT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, signal_table[i].n_arguments, signal_table[i].type, signal_table[i].type);
}

static void
sl_document_init (SlDocument *self)
{
  self->view = sl_view_new ();
  self->selection = SL_NO_SPAN;
  self->marks = sl_bookmarks_copy (NULL);
}

char *
sl_paths_title (const char *const *paths)
{
  guint n_paths = g_strv_length ((GStrv) paths);

  if (n_paths != 1)
    return g_strdup_printf (ngettext ("%u file", "%u files", n_paths), n_paths);
  if (g_str_equal (paths[0], "-"))
    return g_strdup (_ ("Standard Input"));

  g_autofree char *name = g_filename_display_basename (paths[0]);
  return sl_format_line (sl_text (name), 255);
}

SlDocument *
sl_document_new (const SlTrace *trace, const char *const *paths, SlActivity *activity)
{
  SlDocument *self = g_object_new (SL_TYPE_DOCUMENT, NULL);

  self->trace = sl_trace_ref (trace);
  sl_key_cache_hold (trace);
  self->paths = g_strdupv ((GStrv) paths);
  self->title = sl_paths_title (paths);
  self->activity = g_object_ref (activity);
  self->matches = sl_scope_new (trace, NULL, NULL, NULL);
  self->scope = sl_scope_ref (self->matches);
  self->replacer = sl_document_new_runner (self, self);
  self->filter_runner = sl_document_new_runner (self, self);
  self->key_runner = sl_document_new_runner (self, self);
  self->query_runner = sl_document_new_runner (self, self);
  g_signal_connect (self, "view-changed", G_CALLBACK (sl_document_follow_sampling), NULL);
  g_signal_connect (self, "baseline-changed", G_CALLBACK (sl_document_follow_sampling), NULL);
  g_signal_connect (self, "view-changed", G_CALLBACK (sl_document_follow_queries), NULL);
  return self;
}

const SlTrace *
sl_document_get_trace (SlDocument *self)
{
  return self->trace;
}

const char *const *
sl_document_get_paths (SlDocument *self)
{
  return (const char *const *) self->paths;
}

SlActivity *
sl_document_get_activity (SlDocument *self)
{
  return self->activity;
}

const char *
sl_document_get_title (SlDocument *self)
{
  return self->title;
}

void
sl_document_narrow_scope (SlDocument *self)
{
  const uint32_t *tracks = self->tracks ? &g_array_index (self->tracks, uint32_t, 0) : NULL;

  sl_clear_later (&self->scope, sl_scope_unref);
  self->scope = sl_scope_narrow (self->matches, self->view->range, tracks, tracks ? self->tracks->len : 0);
}

const char *const *
sl_document_get_track_ids (SlDocument *self)
{
  if (!self->track_ids)
    self->track_ids = sl_track_ids_new (self->trace);
  return (const char *const *) self->track_ids;
}

void
sl_document_find_tracks (SlDocument *self)
{
  g_clear_pointer (&self->tracks, g_array_unref);
  if (self->view->selected->len > 0)
    self->tracks = sl_track_ids_find (self->trace, sl_document_get_track_ids (self), self->view->selected);
}

void
sl_document_replace_view (SlDocument *self, SlView *view)
{
  g_autoptr (SlView) old = g_steal_pointer (&self->view);
  gboolean range_changed = !same_range (old->range, view->range) || !sl_view_same_list (old->selected, view->selected);
  gboolean view_changed = !sl_view_equal (old, view);

  self->view = view;
  if (g_strcmp0 (old->filter, view->filter) != 0)
    sl_document_start_filtering (self);
  if (range_changed)
    {
      sl_document_find_tracks (self);
      sl_document_narrow_scope (self);
    }
  if (view_changed)
    emit (self, VIEW_CHANGED);
  if (range_changed)
    {
      emit (self, RANGE_CHANGED);
      emit (self, SCOPE_CHANGED);
    }
}

/* Takes `view`. */
static void
replace_view (SlDocument *self, SlView *view)
{
  if (!sl_view_equal (view, self->view))
    sl_history_record (self, view);
  sl_document_replace_view (self, view);
}

const SlView *
sl_document_get_view (SlDocument *self)
{
  return self->view;
}

void
sl_document_set_view (SlDocument *self, const SlView *view)
{
  self->range_was_picked &= same_range (view->range, self->view->range);
  if (!sl_view_equal (view, self->view))
    replace_view (self, sl_view_copy (view));
}

SlScope *
sl_document_get_matches (SlDocument *self)
{
  return self->matches;
}

SlScope *
sl_document_get_scope (SlDocument *self)
{
  return self->scope;
}

typedef struct
{
  const SlTrace *trace;
  GStrv keys;
} KeySearch;

static gboolean
run_key_search (gpointer data, SlJob *job, GError **error)
{
  KeySearch *search = data;

  search->keys = sl_key_list (search->trace, job, error);
  return search->keys != NULL;
}

static void
take_keys (gpointer owner, gpointer data)
{
  SlDocument *self = owner;
  KeySearch *search = data;

  if (self->keys && g_strv_equal ((const char *const *) self->keys, (const char *const *) search->keys))
    return;
  g_strfreev (self->keys);
  self->keys = g_steal_pointer (&search->keys);
  emit (self, KEYS_CHANGED);
}

static void
free_key_search (gpointer data)
{
  g_strfreev (((KeySearch *) data)->keys);
  g_free (data);
}

const char *const *
sl_document_get_keys (SlDocument *self)
{
  static const SlWork work = { run_key_search, take_keys, free_key_search };

  if ((!self->keys || !self->keys_are_current) && !sl_runner_is_busy (self->key_runner))
    {
      self->keys_are_current = TRUE;
      sl_runner_start (self->key_runner, &work, g_memdup2 (&(KeySearch){ self->trace }, sizeof (KeySearch)));
    }
  return (const char *const *) self->keys;
}

SlSpanRef
sl_document_get_selection (SlDocument *self)
{
  return self->selection;
}

void
sl_document_select (SlDocument *self, SlSpanRef span)
{
  if (span == self->selection)
    return;
  self->selection = span;
  emit (self, SELECTION_CHANGED);
}

gboolean
sl_document_get_range (SlDocument *self, SlRange *range)
{
  *range = self->scope->range;
  return !sl_range_is_all (self->view->range) || self->tracks;
}

const GArray *
sl_document_get_tracks (SlDocument *self)
{
  return self->tracks;
}

void
sl_document_name_tracks (SlDocument *self, SlView *view, const GArray *tracks)
{
  g_autofree uint8_t *is_in = g_new0 (uint8_t, self->trace->tracks.len + 1);

  g_ptr_array_set_size (view->selected, 0);
  for (guint i = 0; tracks && i < tracks->len; i++)
    is_in[g_array_index (tracks, uint32_t, i)] = TRUE;
  for (uint32_t track = 0; track < self->trace->tracks.len; track++)
    if (is_in[track])
      g_ptr_array_add (view->selected, g_strdup (sl_document_get_track_ids (self)[track]));
  /* Every track narrows nothing. */
  if (view->selected->len == sl_trace_count_span_tracks (self->trace))
    g_ptr_array_set_size (view->selected, 0);
}

void
sl_document_select_range (SlDocument *self, SlRange range, const GArray *tracks)
{
  SlView *view = sl_view_copy (self->view);

  view->range = range;
  self->range_was_picked = TRUE;
  sl_document_name_tracks (self, view, tracks);
  replace_view (self, view);
}

void
sl_document_clear_range (SlDocument *self)
{
  sl_document_select_range (self, SL_ALL_TIME, NULL);
}

gboolean
sl_document_get_viewport (SlDocument *self, SlRange *viewport)
{
  *viewport = self->viewport;
  return self->has_viewport;
}

void
sl_document_set_viewport (SlDocument *self, SlRange viewport)
{
  if (self->has_viewport && same_range (viewport, self->viewport))
    return;
  self->viewport = viewport;
  self->has_viewport = TRUE;
  emit (self, VIEWPORT_CHANGED);
}

const SlTrace *
sl_document_get_baseline (SlDocument *self)
{
  return self->baseline;
}

const char *const *
sl_document_get_baseline_paths (SlDocument *self)
{
  return (const char *const *) self->baseline_paths;
}

char *
sl_document_describe_baseline (SlDocument *self)
{
  return self->baseline_paths ? sl_paths_title (sl_document_get_baseline_paths (self))
                              : g_strdup (_ ("the run before"));
}

void
sl_document_set_baseline (SlDocument *self, const SlTrace *baseline, const char *const *paths)
{
  if (baseline == self->baseline)
    return;

  SlTrace *old = self->baseline;
  sl_history_forget_baseline (&self->history);
  g_strfreev (self->baseline_paths);
  self->baseline = baseline ? sl_trace_ref (baseline) : NULL;
  if (baseline)
    sl_key_cache_hold (baseline);
  self->baseline_paths = g_strdupv ((GStrv) paths);
  emit (self, BASELINE_CHANGED);
  sl_clear_later (&old, sl_trace_unref);
}

void
sl_document_reveal_span (SlDocument *self, SlSpanRef span)
{
  sl_document_select (self, span);
  if (span != SL_NO_SPAN)
    g_signal_emit (self, signals[REVEAL_SPAN], 0, (guint64) span);
}

void
sl_document_reveal_track (SlDocument *self, uint32_t track)
{
  g_signal_emit (self, signals[REVEAL_TRACK], 0, (guint) track);
}

void
sl_document_select_function (SlDocument *self, const SlTrace *trace, SlSpanRef span)
{
  if (trace == self->trace && span != SL_NO_SPAN && sl_trace_row (trace, span)->kind == SL_KIND_SAMPLE)
    sl_document_select (self, span);
}

void
sl_document_reveal_span_of (SlDocument *self, const SlTrace *trace, SlSpanRef span)
{
  g_autoptr (SlCarry) carry = trace == self->trace ? NULL : sl_carry_new (trace, self->trace);
  SlSpanRef found = carry ? sl_carry_span (carry, span) : span;

  if (found == SL_NO_SPAN)
    sl_document_toast (self, _ ("That span is no longer in the trace"));
  else
    sl_document_reveal_span (self, found);
}

void
sl_document_reveal_range_of (SlDocument *self, const SlTrace *trace, SlRange range)
{
  g_autoptr (SlCarry) carry = trace == self->trace ? NULL : sl_carry_new (trace, self->trace);

  sl_document_reveal_range (self, carry ? sl_carry_range (carry, range) : range);
}

void
sl_document_reveal_range (SlDocument *self, SlRange range)
{
  g_signal_emit (self, signals[REVEAL_RANGE], 0, (gint64) range.from, (gint64) range.to);
}

void
sl_document_show_pane (SlDocument *self, const char *name)
{
  g_signal_emit (self, signals[SHOW_PANE], 0, name);
}

void
sl_document_toast (SlDocument *self, const char *text)
{
  g_signal_emit (self, signals[TOAST], 0, text);
}

gboolean
sl_document_may_export (SlDocument *self, const SlTrace *trace)
{
  if (!trace || trace->unread == SL_UNREAD_NONE)
    return TRUE;
  sl_document_toast (self, _ ("These figures are partial. Export or copy them once all of the trace is read."));
  return FALSE;
}

static void
toast (GObject *self, const char *text)
{
  sl_document_toast (SL_DOCUMENT (self), text);
}

SlRunner *
sl_document_new_runner (SlDocument *self, gpointer owner)
{
  SlRunner *runner = sl_runner_new (sl_document_get_activity (self), owner);

  sl_runner_set_document (runner, G_OBJECT (self), &self->trace, toast);
  return runner;
}

const char *
sl_document_get_report_table (SlDocument *self)
{
  return self->report_table;
}

void
sl_document_set_report_table (SlDocument *self, const char *id)
{
  sl_view_set (&self->report_table, id);
}

const SlTrace *
sl_document_get_color_model (SlDocument *self)
{
  return self->color_model ? self->color_model : self->trace;
}

void
sl_document_set_color_model (SlDocument *self, const SlTrace *trace)
{
  sl_clear_later (&self->color_model, sl_trace_unref);
  self->color_model = sl_trace_ref (trace);
}

void
sl_document_reveal_earlier (SlDocument *self, SlSpanRef span)
{
  g_signal_emit (self, signals[REVEAL_EARLIER], 0, span);
}
