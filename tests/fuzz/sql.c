/* Any text is a query that runs, or a mistake with a place inside the text. */
#include "query/sql/sql.h"

#include "base/parallel.h"
#include "describe.h"
#include "fuzz.h"
#include "query/sql/suggest.h"

static const SlScope *
small_scope (void)
{
  static const char json[]
      = "[{\"ph\":\"X\",\"name\":\"a\",\"cat\":\"x\",\"ts\":0,\"dur\":9,\"args\":{\"n\":4.5,\"o\":{\"k\":[1,null]}}},"
        "{\"ph\":\"X\",\"name\":\"é\",\"ts\":1,\"dur\":2},{\"ph\":\"i\",\"name\":\"i\",\"ts\":2},"
        "{\"ph\":\"C\",\"name\":\"c\",\"ts\":2,\"args\":{\"v\":1}}]";
  static SlScope *scope;
  g_autoptr (SlTrace) trace = scope ? NULL : load_text (json, sizeof json - 1, NULL);

  return scope ? scope : (scope = sl_scope_new (trace, NULL, NULL, NULL));
}

static void
complete (const char *text)
{
  static SlTable *tables, *columns;

  tables = tables ? tables : sl_sql_run (small_scope (), ".tables", &(SlText){ NULL }, NULL, NULL);
  columns = columns ? columns : sl_sql_run (small_scope (), ".schema", &(SlText){ NULL }, NULL, NULL);
  g_array_unref (sl_sql_suggest (text, strlen (text), tables, columns));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autofree char *lower = g_ascii_strdown (text, -1);
  g_autoptr (GError) error = NULL;
  SlText mistake;

  /* Only a recursive query can run for ever. */
  if (strstr (lower, "union"))
    return 0;
  sl_parallel_set_workers (1);
  complete (text);

  g_autoptr (SlSql) sql = sl_sql_start (small_scope (), text, &mistake, NULL, &error);
  g_autoptr (SlTable) table = sql ? sl_sql_fetch (sql, 100, &error) : NULL;
  g_assert_true (!table != !error);
  g_assert_true (!mistake.bytes || (mistake.bytes >= text && mistake.bytes + mistake.length <= text + strlen (text)));
  for (uint32_t i = 0; table && sl_table_n_rows (table) > 0 && i < sl_table_n_columns (table); i++)
    {
      g_autofree char *shown = sl_table_shown (table, 0, sl_table_column (table, i)->id);

      g_assert_true (g_utf8_validate (shown, -1, NULL));
    }
  return 0;
}
