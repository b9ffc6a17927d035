#include "query/aggregate/mark-table.h"

#include <glib/gi18n-lib.h>

static const SlColumn columns[] = {
  { "note", N_ ("Note"), SL_COLUMN_TEXT },
  { "span", N_ ("Span"), SL_COLUMN_TEXT },
  { "detail", N_ ("Detail"), SL_COLUMN_TEXT },
  { "start_ns", N_ ("Start"), SL_COLUMN_MOMENT },
  { "duration_ns", N_ ("Duration"), SL_COLUMN_TIME },
  { "earlier_run", N_ ("Of an earlier run"), SL_COLUMN_BOOL },
};

SlTable *
sl_mark_table_new (const SlTrace *trace, const GArray *marks, const char *search)
{
  g_autoptr (SlTable) table = sl_table_new (trace, columns, G_N_ELEMENTS (columns));
  g_auto (GStrv) ids = sl_track_ids_new (trace);
  g_autofree char *wanted = g_utf8_casefold (search ? search : "", -1);
  uint32_t *rows = g_new (uint32_t, marks->len + 1), n_rows = 0;

  for (guint i = 0; i < marks->len; i++)
    {
      const SlBookmark *mark = sl_bookmark_at (marks, i);
      const char *note = mark->note ? mark->note : "", *name = mark->span.name ? mark->span.name : "";
      g_autofree char *both = g_strjoin ("\n", note, name, mark->span.detail, NULL),
                      *folded = g_utf8_casefold (both, -1);
      SlSpanRef span = sl_span_address_find (&mark->span, trace, (const char *const *) ids);
      SlRange range = { MIN (mark->range.from, trace->duration), MIN (mark->range.to, trace->duration) };
      const SlCell cells[] = { SL_CELL_TEXT (note),
                               SL_CELL_TEXT (name),
                               SL_CELL_TEXT (mark->span.detail ? mark->span.detail : ""),
                               SL_CELL_INTEGER (mark->range.from),
                               SL_CELL_INTEGER (mark->range.to - mark->range.from),
                               SL_CELL_INTEGER (mark->is_earlier) };

      sl_table_add_row (table, cells,
                        mark->is_earlier ? SL_NO_TARGET
                                         : (SlTarget){ span, span == SL_NO_SPAN ? range : SL_ALL_TIME, SL_NONE });
      if (strstr (folded, wanted))
        rows[n_rows++] = i;
    }
  return sl_table_select (table, rows, n_rows);
}
