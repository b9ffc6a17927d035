/* Any text is a filter that can be applied, or a mistake with a place inside the text. */
#include "query/filter/filter.h"
#include "base/parallel.h"
#include "describe.h"
#include "fuzz.h"
#include "query/scope/scope.h"

static const SlTrace *
small_trace (void)
{
  static const char json[]
      = "[{\"ph\":\"X\",\"name\":\"a\",\"cat\":\"x,y\",\"ts\":0,\"dur\":9,\"args\":{\"n\":\"4\",\"o\":{\"k\":[1]}}},"
        "{\"ph\":\"X\",\"name\":\"é\",\"ts\":1,\"dur\":2},{\"ph\":\"i\",\"name\":\"i\",\"ts\":2}]";
  static SlTrace *trace;

  return trace ? trace : (trace = load_text (json, sizeof json - 1, NULL));
}

/* A filter and its negation share the spans between them. */
static void
check_negation (const char *text)
{
  g_autofree char *opposite = sl_filter_and_not (NULL, text);
  g_autoptr (SlScope) matching = sl_scope_new (small_trace (), text, NULL, NULL);
  g_autoptr (SlScope) others = sl_scope_new (small_trace (), opposite, NULL, NULL);

  if (matching && others)
    g_assert_cmpuint (sl_scope_count (matching) + sl_scope_count (others), ==, 3);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_strndup ((const char *) data, size);
  g_autoptr (GError) error = NULL;
  SlFilterPlace place = { 0 };
  size_t start = 0;

  sl_parallel_set_workers (1);

  g_autoptr (SlFilter) filter = sl_filter_parse (text, &place, &error);
  g_assert_true (filter ? !error : error && place.offset + place.length <= strlen (text));
  if (filter && !sl_filter_is_empty (filter))
    check_negation (text);
  if (g_utf8_validate (text, -1, NULL))
    g_strfreev (sl_filter_complete (text, strlen (text), (const char *const[]){ "name", "arg.n", NULL }, &start));
  g_assert_cmpuint (start, <=, strlen (text));
  return 0;
}
