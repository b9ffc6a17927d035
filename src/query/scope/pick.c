#include "query/scope/pick.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "model/format.h"
#include "query/filter/filter.h"

enum
{
  MAX_VALUE_BYTES = 1000, /* a longer one is left out of a filter */
};

/* Gives the filter. */
static char *
split_text (const char *text, int64_t *time)
{
  const char *at = strrchr (text, '@');

  *time = 0;
  if (at && (at == text || at[-1] == ' ') && sl_parse_time (at + 1, time, NULL))
    return g_strndup (text, (size_t) (at - text));
  return g_strdup (text);
}

gboolean
sl_span_check_text (const char *text, GError **error)
{
  int64_t time;
  g_autofree char *filter_text = split_text (text, &time);
  g_autoptr (SlFilter) filter = sl_filter_parse (filter_text, NULL, error);

  return filter != NULL;
}

gboolean
sl_span_pick (const SlTrace *trace, const char *text, SlSpanRef *ref, SlJob *job, GError **error)
{
  int64_t time;
  g_autofree char *filter = split_text (text, &time);
  g_autoptr (SlScope) scope = sl_scope_new (trace, filter, job, error);

  if (!scope)
    return FALSE;
  *ref = sl_scope_first_from (scope, time);
  if (*ref != SL_NO_SPAN)
    return TRUE;

  g_autofree char *shown = sl_format_line (sl_text (text), 200);
  g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("No span fits “%s”"), shown);
  return FALSE;
}

static void
append_term (GString *text, const SlTrace *trace, SlSpanRef ref, SlKeyType type)
{
  g_autoptr (GString) scratch = g_string_new (NULL);
  SlText value = sl_key_text (&(SlKey){ type }, trace, ref, scratch);
  g_autofree char *term = value.length <= MAX_VALUE_BYTES ? sl_filter_term (sl_key_type_name (type), value) : NULL;

  if (term)
    g_string_append (g_string_append (text, term), " ");
}

char *
sl_span_describe (const SlTrace *trace, SlSpanRef ref)
{
  g_autofree char *time = sl_format_time_option (trace, sl_trace_span (trace, ref).start);
  GString *text = g_string_new (NULL);

  append_term (text, trace, ref, SL_KEY_NAME);
  if (sl_trace_row (trace, ref)->kind != SL_KIND_THREAD)
    append_term (text, trace, ref, SL_KEY_KIND);
  if (sl_trace_count_tracks (trace, SL_TRACK_PROCESS) > 1)
    append_term (text, trace, ref, SL_KEY_PID);
  append_term (text, trace, ref, sl_trace_row (trace, ref)->kind == SL_KIND_THREAD ? SL_KEY_TID : SL_KEY_TRACK);
  append_term (text, trace, ref, SL_KEY_DEPTH);
  g_string_append_printf (text, "@%s", time);
  return g_string_free (text, FALSE);
}

/* The last passing span that has at most `position` before it, give or take those that start with it. */
static SlSpanRef
find_at_position (const SlScope *scope, uint64_t position)
{
  SlSpanRef best = sl_scope_first_from (scope, 0);

  for (int64_t low = 0, high = scope->range.to; low <= high;)
    {
      int64_t middle = low + (high - low) / 2;
      SlSpanRef ref = sl_scope_first_from (scope, middle);

      if (ref == SL_NO_SPAN || sl_scope_position (scope, ref) > position)
        high = middle - 1;
      else
        {
          best = ref;
          low = sl_trace_span (scope->trace, ref).start + 1;
        }
    }
  return best;
}

gboolean
sl_span_find_counterpart (const SlTrace *trace, SlSpanRef ref, const SlTrace *other, SlSpanRef *found, SlJob *job,
                          GError **error)
{
  static const SlKeyType keys[] = { SL_KEY_KIND, SL_KEY_NAME, SL_KEY_DETAIL, SL_KEY_PROCESS };

  for (size_t n_keys = G_N_ELEMENTS (keys); n_keys >= G_N_ELEMENTS (keys) - 1; n_keys--)
    {
      g_autoptr (GString) filter = g_string_new (NULL);

      for (size_t i = 0; i < n_keys; i++)
        append_term (filter, trace, ref, keys[i]);

      g_autoptr (SlScope) here = sl_scope_new (trace, filter->str, job, error);
      g_autoptr (SlScope) there = here ? sl_scope_new (other, filter->str, job, error) : NULL;
      if (!there)
        return FALSE;
      *found = find_at_position (there, sl_scope_position (here, ref));
      if (*found != SL_NO_SPAN)
        return TRUE;
    }
  g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("The other run has no span with this name and detail"));
  return FALSE;
}
