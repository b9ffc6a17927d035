#include "random-trace.h"

#include "support.h"

enum
{
  MAX_DEPTH = 9
};

static void
append_event (GString *json, GRand *random, char phase, int32_t thread, int32_t time)
{
  static const char *const subjects[] = { "other", "detail", "b" };

  g_string_append_printf (json, "{'ph':'%c','tid':%d,'ts':%d", phase, thread, time);
  if (phase != 'E')
    g_string_append_printf (json, ",'name':'%c','args':{'n':%d,'%s':'v%d'}", 'a' + g_rand_int_range (random, 0, 5),
                            g_rand_int_range (random, 0, 5000), subjects[g_rand_int_range (random, 0, 3)],
                            g_rand_int_range (random, 0, 4));
  g_string_append (json, "},");
}

static void
append_thread (GString *json, GRand *random, int32_t thread, uint32_t n_spans)
{
  int32_t time = 0;

  for (int32_t depth = 0; n_spans > 0 || depth > 0;)
    {
      gboolean begins = n_spans > 0 && depth < MAX_DEPTH && (depth == 0 || g_rand_boolean (random));

      time += g_rand_boolean (random) ? 0 : g_rand_int_range (random, 0, 40);
      append_event (json, random, begins ? 'B' : 'E', thread, time);
      if (g_rand_int_range (random, 0, 50) == 0)
        append_event (json, random, 'i', thread, time);
      depth += begins ? 1 : -1;
      n_spans -= begins;
    }
}

SlTrace *
sl_random_trace (uint32_t seed, uint32_t n_spans)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) json = g_string_new ("[");

  append_thread (json, random, 1, n_spans);
  append_thread (json, random, 2, n_spans / 50);
  return sl_test_trace (g_string_append (json, "]")->str);
}
