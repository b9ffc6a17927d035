#include <math.h>

#include <math.h>

#include "base/json/text.h"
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

static void
test_numbers_are_as_printf_gives_them (void)
{
  g_autoptr (GString) out = g_string_new (NULL);
  char plain[G_ASCII_DTOSTR_BUF_SIZE];

  for (uint32_t i = 0; i < 100000; i++)
    {
      double value = (double) (g_test_rand_int () >> i % 31) / pow (10, g_test_rand_int_range (0, 9));
      sl_json_add_number (g_string_truncate (out, 0), NULL, value);
      g_assert_cmpstr (out->str, ==, g_ascii_formatd (plain, sizeof plain, "%.15g", value));
    }
}

static void
test_each_character_at_each_place (void)
{
  g_autoptr (GString) out = g_string_sized_new (100), plain = g_string_new (NULL);

  for (gunichar character = 1; character < 0x100; character++)
    for (gssize place = 0; place <= 18; place++)
      for (gsize length = (gsize) place; length <= 18; length++)
        {
          g_autoptr (GString) text = g_string_new_len ("abcdefghijklmnopqr", (gssize) length);
          g_string_insert_unichar (text, place, character);
          sl_json_add_string (g_string_truncate (out, 0), NULL, text->str);
          sl_json_append_string (g_string_truncate (plain, 0), sl_text (text->str));
          g_assert_cmpstr (out->str, ==, plain->str);
        }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json-writer/commas", test_commas);
  g_test_add_func ("/json-writer/indent", test_indent);
  g_test_add_func ("/json-writer/deep-indent-stays-in-proportion", test_deep_indent_stays_in_proportion);
  g_test_add_func ("/json-writer/numbers-are-as-printf-gives-them", test_numbers_are_as_printf_gives_them);
  g_test_add_func ("/json-writer/each-character-at-each-place", test_each_character_at_each_place);
  return g_test_run ();
}
