#include <math.h>

#include "base/json/writer.h"

static void
test_commas (void)
{
  g_autoptr (GString) out = g_string_new ("1,");
  SlValue value = sl_value_from_json ("{ \"a\" : [ 1, \" \" ] }");

  sl_json_open (out, NULL, '{');
  sl_json_add_string (out, "text", "ends with,");
  sl_json_add_number (out, "tenth", 0.1);
  sl_json_new_line (out);
  sl_json_add_number (out, "none", NAN);
  sl_json_add_value (out, "value", &value);
  sl_json_close (out, '}');
  g_assert_cmpstr (out->str, ==,
                   "1,{\"text\":\"ends with,\",\"tenth\":0.1,\n\"none\":null,\"value\":{\"a\":[1,\" \"]}}");
}

static void
test_indent (void)
{
  g_autofree char *text = sl_json_indent ("{\"a\":[1.50, { },[]],\n\"\\u00e9\":\"\\\"{,: \"}");

  g_assert_cmpstr (text, ==, "{\n  \"a\" : [\n    1.50,\n    {},\n    []\n  ],\n  \"é\" : \"\\\"{,: \"\n}");
}

static void
test_deep_indent_stays_in_proportion (void)
{
  g_autofree char *opening = g_strnfill (10000, '[');
  g_autofree char *closing = g_strnfill (10000, ']');
  g_autofree char *json = g_strconcat (opening, closing, NULL);
  g_autofree char *text = sl_json_indent (json);

  g_assert_cmpuint (strlen (text), <, 200 * strlen (json));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json-writer/commas", test_commas);
  g_test_add_func ("/json-writer/indent", test_indent);
  g_test_add_func ("/json-writer/deep-indent-stays-in-proportion", test_deep_indent_stays_in_proportion);
  return g_test_run ();
}
