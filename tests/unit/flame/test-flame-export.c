/* The SVG and the folded stacks as files. tests/browser tries the SVG's script. */
#include "base/parallel.h"
#include "export/flame/flamegraph.h"
#include "flame-support.h"
#include "flame/flame-colors.h"

static char *
svg_of (const SlCallTree *tree, gboolean inverted, const char *focus)
{
  GString *text = g_string_new (NULL);
  g_autoptr (SlOutput) output = sl_output_to_string (text);
  SlFlameSvgOptions options = { "a<b\xff.json", "before.json", inverted, focus };

  g_assert_true (sl_export_flame_svg (tree, &options, output, NULL, NULL));
  g_clear_pointer (&output, sl_output_free);
  return g_string_free (text, FALSE);
}

static void
collect_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
  g_string_append_printf (data, "%s:%.*s|", g_markup_parse_context_get_element (context), (int) length, text);
}

/* Each run of text in a well-formed SVG, as "ELEMENT:TEXT|". */
static char *
texts_of (const SlCallTree *tree, gboolean inverted, const char *focus)
{
  static const GMarkupParser parser = { .text = collect_text };
  g_autofree char *svg = svg_of (tree, inverted, focus);
  GString *texts = g_string_new (NULL);
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, texts, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpuint (strlen (svg), <, 5000000);
  if (g_markup_parse_context_parse (context, svg, -1, &error))
    g_markup_parse_context_end_parse (context, &error);
  g_assert_no_error (error);
  return g_string_free (texts, FALSE);
}

#define assert_contains(text, part) g_assert_nonnull (strstr (text, part))

static void
test_markup_stays_text (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("cases/markup-in-names.json");
  g_autoptr (SlCallTree) tree = tree_of (trace, "not name=\"</text>\"", "name", SL_WEIGHT_TIME);
  g_autofree char *texts = texts_of (tree, FALSE, NULL), *folded = folded_text (tree, FALSE);

  assert_contains (texts, "title:<script>alert(1)</script>\n9.00 µs · 11.1% · self 9.00 µs · 1 span|");
  assert_contains (texts, "text:a & b ]]> \"q\" 's'|");
  assert_contains (texts, "text:Filter: not name=\"</text>\"|");
  assert_contains (texts, "text:a<b\uFFFD.json|");
  assert_contains (folded, "\nsemi:colon 9000\n");
  assert_contains (folded, "\nline break 9000\n");
  g_assert_null (strchr (texts, '\033'));
  g_assert_null (strchr (folded, '\033'));
}

static void
test_characters_that_xml_forbids (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'a\\uffffb\\u0001','ts':0,'dur':1},"
                                             "{'ph':'X','name':'','ts':1,'dur':1}]");
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autofree char *texts = texts_of (tree, FALSE, NULL), *folded = folded_text (tree, FALSE);

  assert_contains (texts, "text:a\uFFFDb\uFFFD|");
  assert_contains (texts, "text:(none)|");
  g_assert_true (g_str_has_prefix (folded, "(none) 1000\n"));
}

static void
test_labels_are_cut_to_fit (void)
{
  g_autoptr (SlTrace) trace = sl_test_trace ("[{'ph':'X','name':'/usr/lib/../include/wide.h','ts':0,'dur':85},"
                                             "{'ph':'X','name':'/usr/include/stdio.h','ts':85,'dur':5},"
                                             "{'ph':'X','name':'operator/ (int, int)','ts':90,'dur':5},"
                                             "{'ph':'X','name':'龙龙龙龙龙','ts':95,'dur':5}]");
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autofree char *texts = texts_of (tree, FALSE, NULL);

  assert_contains (texts, "text:/usr/include/wide.h|");
  assert_contains (texts, "text:stdio.h|");
  assert_contains (texts, "text:operat…|");
  assert_contains (texts, "text:龙龙龙…|");
}

static void
test_says_its_view (void)
{
  g_autoptr (SlTrace) trace = deep_trace (3, 3);
  g_autoptr (SlScope) whole = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (SlScope) part = sl_scope_narrow (whole, (SlRange){ 1500, 4000 }, NULL, 0);
  g_autoptr (SlCallTree) tree
      = sl_call_tree_new (part, NULL, (const char *const[]){ "cat", "name", NULL }, SL_WEIGHT_TIME, NULL, NULL);
  g_autoptr (SlCallTree) empty = tree_of (trace, "name=nothing", "name", SL_WEIGHT_TIME);
  g_autofree char *texts = texts_of (tree, TRUE, NULL), *of_empty = texts_of (empty, FALSE, NULL);
  g_autofree char *folded = folded_text (tree, TRUE);

  assert_contains (texts, "text:Inverted flamegraph · thread spans by cat, name · width is time");
  assert_contains (texts, " · from 1.5us to 4us · 2.50 µs in all|");
  assert_contains (of_empty, "text:Nothing in this view");
  g_assert_cmpstr (folded, ==, "f1;f0 500\nf2;f1;f0 2000\n");
}

static void
test_change (void)
{
  g_autoptr (SlTrace) before = deep_trace (2, 2);
  g_autoptr (SlTrace) after = deep_trace (3, 3);
  g_autoptr (SlCallTree) tree = compared_tree (before, after, "name");
  g_autoptr (SlFlameGraph) graph = sl_flame_graph_new (tree, &(SlFlameQuery){ .inverted = TRUE }, NULL, NULL);
  g_autofree char *texts = texts_of (tree, FALSE, NULL);

  assert_contains (texts, "compared with before.json|");
  assert_contains (texts, "before 4.00 µs · +50.0%|");
  assert_contains (texts, "1 span · new|");
  /* f0 has the self time that it had, and f2 is new. */
  g_assert_cmphex (sl_flame_color (graph, &graph->frames.items[1], FALSE), ==, sl_flame_change_color (0, FALSE));
  g_assert_cmphex (sl_flame_color (graph, &graph->frames.items[3], FALSE), ==, sl_flame_change_color (1, FALSE));
}

static void
test_same_bytes (void)
{
  g_autoptr (SlTrace) trace = random_trace (3, 20000);
  g_autofree char *first = NULL;

  for (uint32_t workers = 1; workers <= 4; workers++)
    {
      sl_parallel_set_workers (workers);
      g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name,arg.f", SL_WEIGHT_COUNT);
      g_autofree char *svg = svg_of (tree, TRUE, NULL);

      first = first ? first : g_strdup (svg);
      g_assert_true (g_str_equal (svg, first));
    }
  sl_parallel_set_workers (0);
}

/* Deep, wide, and with names that grow fivefold when escaped. */
static void
test_size_is_bounded (void)
{
  g_autoptr (GString) json = g_string_new ("[");
  g_autofree char *name = g_strnfill (300, '&');

  for (uint32_t thread = 0; thread < 5; thread++)
    for (uint32_t level = 0; level < 2000; level++)
      g_string_append_printf (json, "{'ph':'X','name':'%s%u','tid':%u,'ts':%u,'dur':%u},", name,
                              level == 1000 ? 9 : thread, thread, level, 100000 - 2 * level);
  json->str[json->len - 1] = ']';

  g_autoptr (SlTrace) trace = sl_test_trace (json->str);
  g_autoptr (SlCallTree) tree = tree_of (trace, NULL, "name", SL_WEIGHT_TIME);
  g_autofree char *focus = g_strconcat (name, "9", NULL);
  g_autofree char *whole = texts_of (tree, FALSE, NULL), *focused = texts_of (tree, FALSE, focus);

  assert_contains (whole, " more\n");
  assert_contains (focused, " more\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/flame-export/markup-stays-text", test_markup_stays_text);
  g_test_add_func ("/flame-export/characters-that-xml-forbids", test_characters_that_xml_forbids);
  g_test_add_func ("/flame-export/labels-are-cut-to-fit", test_labels_are_cut_to_fit);
  g_test_add_func ("/flame-export/says-its-view", test_says_its_view);
  g_test_add_func ("/flame-export/change", test_change);
  g_test_add_func ("/flame-export/same-bytes", test_same_bytes);
  g_test_add_func ("/flame-export/size-is-bounded", test_size_is_bounded);
  return g_test_run ();
}
