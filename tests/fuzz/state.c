/* Any text is refused as a state with a cause, or is one that can be fitted to a trace and written again. */
#include "query/view/state.h"
#include "base/parallel.h"
#include "describe.h"
#include "fuzz.h"
#include "query/aggregate/mark-table.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  static const char json[] = "[{\"ph\":\"X\",\"name\":\"inner\",\"ts\":20,\"dur\":30}]";
  static SlTrace *trace;
  g_autoptr (GError) error = NULL;
  g_autoptr (SlState) state = sl_state_from_json ((const char *) data, size, &error);

  g_assert_true (state ? !error : error != NULL);
  if (!state)
    return 0;
  sl_parallel_set_workers (1);
  trace = trace ? trace : load_text (json, sizeof json - 1, NULL);
  sl_state_fit (state, trace);
  sl_table_unref (sl_mark_table_new (trace, state->marks, NULL));

  g_autofree char *written = sl_state_to_json (state, NULL);
  g_autoptr (SlState) again = sl_state_from_json (written, strlen (written), &error);
  g_assert_no_error (error);
  g_assert_true (sl_view_equal (state->view, again->view));
  g_assert_cmpuint (again->marks->len, <=, state->marks->len);
  return 0;
}
