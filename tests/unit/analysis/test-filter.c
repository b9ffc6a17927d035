/* Keys and the filter language, on a trace small enough to check by eye. */
#include "base/error.h"
#include "query/aggregate/key-list.h"
#include "query/filter/filter.h"
#include "query/keys/key-values.h"
#include "support.h"

static SlTrace *
example (void)
{
  return sl_test_trace (
      "[{'ph':'X','name':'A','cat':'x,y','ts':0,'dur':100,'args':{'A':'own','detail':'other','size':'4097'}},"
      " {'ph':'X','name':'B','cat':'Llvm','ts':10,'dur':50,'args':{'detail':'std::map<É>','size':12.0}},"
      " {'ph':'X','name':'C','ts':20,'dur':10,'args':{'data':{'url':'a \\'b\\' \\\\'},'avg ms':'','arg0':'f()'}},"
      " {'ph':'i','name':'I','ts':25},"
      " {'ph':'X','name':'D','ts':200,'dur':1,'tid':7,'args':{'id':18446744073709551613,'call':'@AZ[ "
      "Thread::Spawn_Unchecked'}},"
      " {'ph':'i','name':'J','ts':300}]");
}

static char *
names_passing (const SlTrace *trace, const char *filter)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (SlScope) scope = sl_scope_new (trace, filter, NULL, &error);
  GString *names = g_string_new (NULL);

  g_assert_no_error (error);
  for (SlSpanRef ref = SL_NO_SPAN; (ref = sl_scope_next (scope, ref)) != SL_NO_SPAN;)
    g_string_append (names, sl_trace_name (trace, sl_trace_span (trace, ref))->name);
  return g_string_free (names, FALSE);
}

static void
test_meaning (void)
{
  static const char *const cases[][2] = {
    { " ", "ABCIDJ" },
    { "name=A", "A" },
    { "name=a", "" },
    { "name:a", "A" },
    { "cat=y", "A" },
    { "cat=x,y", "A" },
    { "cat!=Llvm", "ACIDJ" },
    { "cat=\"\"", "CIDJ" },
    { "LLVM", "B" },
    { "é", "B" },
    { "thread::spawn", "D" },
    { "\"@az[ thread::spawn_unchecked\"", "D" },
    { "`az", "" },
    { "az{", "" },
    { "detail=own", "A" },
    { "detail=other", "" },
    { "detail=f()", "C" },
    { "(detail=f())", "C" },
    { "detail~\"^std::(vector|map)<\"", "B" },
    { "detail~\"f\\(\"", "C" },
    { "arg.size>4096", "A" },
    { "arg.size<=12", "B" },
    { "arg.size=12", "B" },
    { "arg.id>18446744073709551612", "D" },
    { "arg.id>18446744073709551613", "" },
    { "arg.data.url=\"a \\\"b\\\" \\\\\"", "C" },
    { "has:arg.\"avg ms\"", "C" },
    { "has:arg.data.url", "C" },
    { "has:detail", "ABC" },
    { "dur>50us", "A" },
    { "dur>=50us", "AB" },
    { "dur<1000", "IJ" },
    { "self=40us", "B" },
    { "depth=0 kind=thread", "AD" },
    { "depth>0", "BC" },
    { "tid=7", "D" },
    { "under=A", "BCI" },
    { "under=C", "I" },
    { "under!=B", "ABDJ" },
    { "name=A or name=B depth=5", "A" },
    { "not name=A depth=0", "IDJ" },
    { "not(name=A or kind=instant)", "BCD" },
    { "not not name=A", "A" },
    { "kind=thread (name=A or name=B) not depth=0", "B" },
    { "nonsense=1", "" },
  };
  g_autoptr (SlTrace) trace = example ();

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *names = names_passing (trace, cases[i][0]);
      g_test_message ("%s", cases[i][0]);
      g_assert_cmpstr (names, ==, cases[i][1]);
    }
}

static void
test_mistakes (void)
{
  static const struct
  {
    const char *text;
    size_t offset;
  } cases[] = { { "a (b", 2 },    { "a)", 1 },         { "()", 1 },          { "or a", 0 },        { "a or", 4 },
                { "not", 3 },     { "name=", 5 },      { "x \"y", 2 },       { "dur>soon", 4 },    { "dur:1", 4 },
                { "arg.n>x", 6 }, { "name~\"(\"", 5 }, { "has:nothing", 4 }, { "arg..line=3", 0 }, { "a \xff", 2 } };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;
      SlFilterPlace place;

      g_test_message ("case %zu", i);
      g_assert_null (sl_filter_parse (cases[i].text, &place, &error));
      g_assert_error (error, SL_ERROR, SL_ERROR_USAGE);
      g_assert_cmpuint (place.offset, ==, cases[i].offset);
    }
}

static void
test_deep_brackets (void)
{
  g_autofree char *open = g_strnfill (200000, '('), *close = g_strnfill (200000, ')');
  g_autofree char *text = g_strconcat (open, "name=B", close, NULL);
  g_autoptr (SlTrace) trace = example ();
  g_autofree char *names = names_passing (trace, text);

  g_assert_cmpstr (names, ==, "B");
}

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_writing (void)
{
  assert_text (sl_filter_and (NULL, "a or b"), "a or b");
  assert_text (sl_filter_and ("a or b", "c"), "(a or b) c");
  assert_text (sl_filter_and ("borrow", "(a or b)"), "borrow (a or b)");
  assert_text (sl_filter_and ("(a) or (b)", "c"), "((a) or (b)) c");
  assert_text (sl_filter_and_not ("a", "b c"), "a not (b c)");
  assert_text (sl_filter_and_not ("", "name=\"b c\""), "not name=\"b c\"");
}

/* Each key's table agrees with the single span's value, and a term for that value finds the span. */
static void
test_every_key (void)
{
  g_autoptr (SlTrace) trace = example ();
  g_autoptr (SlScope) all = sl_scope_new (trace, NULL, NULL, NULL);
  g_autoptr (GString) scratch = g_string_new (NULL);
  g_auto (GStrv) keys = sl_key_list (trace, NULL, NULL);

  g_assert_true (g_strv_contains ((const char *const *) keys, "arg.data.url"));
  g_assert_true (g_strv_contains ((const char *const *) keys, "arg.\"avg ms\""));
  for (GStrv key = keys; *key; key++)
    {
      g_autoptr (SlKeyValues) values = sl_key_values_new (trace, *key, NULL, NULL);

      for (SlSpanRef ref = SL_NO_SPAN; (ref = sl_scope_next (all, ref)) != SL_NO_SPAN;)
        {
          SlText text = sl_key_text (values->key, trace, ref, scratch);
          g_autofree char *term = sl_filter_term (*key, text);
          g_autoptr (SlScope) scope = sl_scope_new (trace, term, NULL, NULL);

          g_assert_true (sl_text_equal (text, sl_key_values_text (values, sl_key_values_of (values, ref))));
          g_assert_true (sl_scope_passes (scope, ref));
        }
    }
}

static void
test_track_filters (void)
{
  g_autoptr (SlTrace) trace = sl_test_load ("traces/clang-build");

  for (uint32_t track = 0; track < trace->tracks.len; track++)
    {
      g_autofree char *text = sl_filter_for_tracks (trace, &track, 1);
      g_autoptr (SlScope) scope = sl_scope_new (trace, text, NULL, NULL);

      if (trace->tracks.items[track].type != SL_TRACK_TOTALS)
        g_assert_cmpuint (sl_scope_count (scope), ==, trace->tracks.items[track].n_spans);
    }
}

static void
test_key_lists (void)
{
  g_auto (GStrv) keys = sl_key_split ("name, arg.\"a,b\".\"c\",name", NULL);

  g_assert_cmpstrv (keys, ((const char *[]){ "name", "arg.\"a,b\".c", NULL }));
  g_assert_null (sl_key_split ("name,", NULL));
  g_assert_null (sl_key_split ("names", NULL));
}

static void
test_completion (void)
{
  static const char *const keys[] = { "name", "depth", "detail", "arg.size", NULL };
  static const char *const cases[][2] = { { "x de", "depth= detail=" },
                                          { "x(si", "arg.size=" },
                                          { "x has:a", "has:arg.size" },
                                          { "x kind=a", "kind=async" },
                                          { "x name=\"a de", "" } };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      size_t start;
      g_auto (GStrv) offers = sl_filter_complete (cases[i][0], strlen (cases[i][0]), keys, &start);

      assert_text (g_strjoinv (" ", offers), cases[i][1]);
      g_assert_cmpuint (start, ==, 2);
    }
}

static void
test_without (void)
{
  static const char *const cases[][2] = {
    { "depth=0", "" },
    { "a b depth=0 ", "a b" },
    { "(a or b) depth=0", "(a or b)" },
    { "a not depth=0", NULL },
    { "a or depth=0", NULL },
    { "a or b depth=0", NULL },
    { "arg.depth=0", NULL },
    { NULL, NULL },
  };

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_text (sl_filter_without (cases[i][0], "depth=0"), cases[i][1]);
}

static void
test_mistyped_key (void)
{
  assert_text (sl_filter_mistyped_key ("dur>1ms cta:gc"), "cta");
  assert_text (sl_filter_mistyped_key ("thread::spawn cat:gc"), NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/filter/meaning", test_meaning);
  g_test_add_func ("/filter/mistakes", test_mistakes);
  g_test_add_func ("/filter/deep-brackets", test_deep_brackets);
  g_test_add_func ("/filter/writing", test_writing);
  g_test_add_func ("/filter/without", test_without);
  g_test_add_func ("/filter/mistyped-key", test_mistyped_key);
  g_test_add_func ("/filter/tracks", test_track_filters);
  g_test_add_func ("/filter/completion", test_completion);
  g_test_add_func ("/key/every", test_every_key);
  g_test_add_func ("/key/lists", test_key_lists);
  return g_test_run ();
}
