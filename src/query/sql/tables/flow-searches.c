#include "query/sql/tables/flow-searches.h"

#include <glib/gi18n-lib.h>

#include "query/sql/defined-function.h"
#include "query/sql/virtual-table.h"

/* They name `main`, since a query's own table may be called `flow` too. */
const SlFlowSearch sl_sql_flow_searches[] = {
  { "following_flow", N_ ("Called with an id: the flows that lead on from that slice and those inside it"),
    "WITH later(slice) AS (SELECT $id"
    "  UNION SELECT slice_in FROM later CROSS JOIN main.flow ON slice_out = slice"
    "  UNION SELECT id FROM later CROSS JOIN main.slice ON parent_id = slice)"
    "SELECT flow.* FROM later CROSS JOIN main.flow ON slice_out = slice" },
  { "preceding_flow", N_ ("Called with an id: the flows that lead up to that slice and those around it"),
    "WITH earlier(slice) AS (SELECT $id"
    "  UNION SELECT slice_out FROM earlier CROSS JOIN main.flow ON slice_in = slice"
    "  UNION SELECT parent_id FROM earlier CROSS JOIN main.slice ON id = slice)"
    "SELECT flow.* FROM earlier CROSS JOIN main.flow ON slice_in = slice" },
  { "directly_connected_flow", N_ ("Called with an id: the chains of flows from and to that slice"),
    "WITH later(slice) AS (SELECT $id UNION SELECT slice_in FROM later CROSS JOIN main.flow ON slice_out = slice),"
    "  earlier(slice) AS (SELECT $id UNION SELECT slice_out FROM earlier CROSS JOIN main.flow ON slice_in = slice)"
    "SELECT flow.* FROM later CROSS JOIN main.flow ON slice_out = slice "
    "UNION SELECT flow.* FROM earlier CROSS JOIN main.flow ON slice_in = slice" },
  { NULL },
};

gboolean
sl_sql_add_flow_searches (SlDatabase *database)
{
  static const char *const columns[]
      = { "id INTEGER", "slice_out " SL_SQL_SLICE_ID_TYPE, "slice_in " SL_SQL_SLICE_ID_TYPE, NULL };
  static const char *const parameters[] = { "$id", NULL };
  gboolean is_fine = TRUE;

  for (const SlFlowSearch *search = sl_sql_flow_searches; search->name; search++)
    is_fine &= sl_sql_define_function (database, &(SlDefinition){ search->name, parameters, columns, search->query });
  return is_fine;
}
