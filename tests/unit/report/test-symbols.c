#include "producers/symbols/symbols.h"

static void
test_rust_items (void)
{
  static const char *const cases[][2] = {
    { "shop::main", "shop::main" },
    { "shop::café", "shop::café" },
    { "shop::cart::{{impl}}::sum::{{closure}}[1]", "shop::cart::{impl#0}::sum" },
    { "shop::{{impl}}[12]::fmt", "shop::{impl#12}::fmt" },
    { "DefId(0:17 ~ shop[d97c]::{impl#12}::fmt)", "shop::{impl#12}::fmt" },
    { "Instance { def: Item(DefId(2:4 ~ core[66]::sum)), args: [Closure(DefId(0:7 ~ shop[d9]::f::{closure#0}), [])] }",
      "shop::f" },
    { "Instance { def: Item(DefId(3:682 ~ alloc[87b0]::boxed::{impl#0}::new)), args: [] }", NULL },
    { "LocalModDefId(DefId(0:4 ~ shop[d97c]::cart))", NULL },
    { "DefId(0:0 ~ shop[d97c])", NULL },
    { "shop.d97c8fb92b62d6f6-cgu.0", NULL },
    { "std::vec::Vec<u32>", NULL },
    { "DefId(0:", NULL },
    { "{{", NULL },
    { "", NULL },
  };
  g_autoptr (GString) out = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (sl_rust_item (cases[i][0], out) ? out->str : NULL, ==, cases[i][1]);
}

static const char *const templates[][2] = {
  { "std::vector<std::pair<int, long>>::push_back", "std::vector<$>::push_back" },
  { "std::map<int, int>::emplace<const int &>", "std::map<$>::emplace<$>" },
  { "std::operator<<<std::char_traits<char>>", "std::operator<<<$>" },
  { "std::operator<<int>", "std::operator<<$>" },
  { "Ptr<int>::operator->", "Ptr<$>::operator->" },
  { "Box<int>::operator>=", "Box<$>::operator>=" },
  { "Flag<(1 > 2)>::value", "Flag<$>::value" },
  { "Call<auto (*)() -> int>::run", "Call<$>::run" },
  { "sort<(lambda at a.cpp:3:1)>", "sort<$>" },
  { "cut<short", "cut<$>" },
  { "plain", "plain" },
  { "", "" },

  { "linear_operator<float>", "linear_operator<$>" },
  { "Solver<linear_operator<float>, my_operator>::run", "Solver<$>::run" },
  { "éoperator<int>::operators<int>", "éoperator<$>::operators<$>" },
  { "a$operator<int>", "a$operator<$>" },

  { "Box<int>::operator<", "Box<$>::operator<" },
  { "Box<int>::operator<<", "Box<$>::operator<<" },
  { "Box<int>::operator<=>", "Box<$>::operator<=>" },
  { "Box<int>::operator<=><int>", "Box<$>::operator<=><$>" },
  { "Box<int>::operator>><int>", "Box<$>::operator>><$>" },
  { "Box<int>::operator>=<>", "Box<$>::operator>=<$>" },
  { "Box<int>::operator()<int>", "Box<$>::operator()<$>" },
  { "Box<int>::operator Box<long>", "Box<$>::operator Box<$>" },
  { "operator<<>", "operator<<$>" },
  { "operator<<-1>", "operator<<$>" },
  { "operator<<(anonymous namespace)::Key, int>", "operator<<$>" },
  { "operator<<(Out<char> &, int)::Local::f<int>", "operator<<(Out<$> &, int)::Local::f<$>" },
  { "operator< <int>", "operator< <$>" },
  { "operator\"\"_x<'1', '2'>", "operator\"\"_x<$>" },

  { "P<&Z::operator<>::f", "P<$>::f" },
  { "P<&Z::operator<<>::f", "P<$>::f" },
  { "P<&Z::operator<<int>>::f", "P<$>::f" },
  { "P<&Z::operator<=>::f", "P<$>::f" },
  { "P<&Z::operator<=>>::f", "P<$>::f" },
  { "P<&Z::operator>>::f", "P<$>::f" },
  { "P<&Z::operator>>>::f", "P<$>::f" },
  { "P<&Z::operator->::f", "P<$>::f" },
  { "P<&Z::operator-->::f", "P<$>::f" },
  { "P<&Z::operator->>::f", "P<$>::f" },
  { "P<&Z::operator()<int>>::f", "P<$>::f" },
  { "Q<P<&Z::operator>>>::f", "Q<$>::f" },
  { "P<&Z::operator->, &Z::operator>>::f", "P<$>::f" },
  { "P<&Z::operator>>::f<&Z::operator->>", "P<$>::f<$>" },
  { "P<&Z::operator->>::operator<<&Z::operator>>", "P<$>::operator<<$>" },

  { "gate<(2u) < (sizeof(int)), int>::open", "gate<$>::open" },
  { "gate<N < M, N << M, N <= M, N <=> M, N >= M>::open", "gate<$>::open" },
  { "gate<N > 2, N >> 2>::open", "gate<$>::open" },
  { "gate<size<int> < 2, size<int> >= 2>::open", "gate<$>::open" },
  { "gate<1<2, 1u<<N, sizeof(int)<4, N<=2, N>=2>::open", "gate<$>::open" },
  { "gate<p->n, a[i > 1], Pair{1 > 2, x<3}>::open", "gate<$>::open" },
  { "A<B<C<int> > >::f<B<int> > ", "A<$>::f<$> " },
  { "A<B<C<int> > const, B<C<int> > (*)()>::f", "A<$>::f" },
  { "f(decltype(a < b), gate<1 < sizeof(int)> *)::In::h", "f(decltype(a < b), gate<$> *)::In::h" },

  { "tag<'>'>::get", "tag<$>::get" },
  { "tag<'<', '\\'', '\\\\', '\"', '(', L'>', U'→', '\\x3e'>::get", "tag<$>::get" },
  { "text<Fixed<7>{\"a>\\\"('\\\\\"}, \">\">::get", "text<$>::get" },

  { "call<(lambda at it's (a/<b/\"x.cpp:3:6)>::run<int>", "call<$>::run<$>" },
  { "D<(unnamed struct at C:\\a) >\\x.cpp:3:19), (anonymous union at :):1:2)>::f", "D<$>::f" },
  { "(lambda at <stdin>:1:2)::operator()<int>", "(lambda at <stdin>:1:2)::operator()<$>" },
  { "`anonymous namespace'::call<`lambda at a>b.cpp:3:6'>::run", "`anonymous namespace'::call<$>::run" },
  { "call<(lambda at nowhere)>::run", "call<$>::run" },
  { "call<Box<<lambda_1>>>::run", "call<$>::run" },

  { "??R<lambda_1>@?0??main@@YAHXZ@QEBA@XZ", "??R<lambda_1>@?0??main@@YAHXZ@QEBA@XZ" },
  { "\001??$call@V<lambda_0>@@@@YA?A?<auto>@@XZ", "\001??$call@V<lambda_0>@@@@YA?A?<auto>@@XZ" },
  { "pick<a ? '@' : 1>", "pick<$>" },
};

static void
test_collapse (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (templates); i++)
    {
      sl_cxx_collapse (templates[i][0], out);
      g_assert_cmpstr (out->str, ==, templates[i][1]);
    }
}

static const char *const symbols[][2] = {
  { "main", "main" },
  { "_Z4loadPKc", "load" },
  { "_ZL6helperv", "helper" },
  { "_ZNSt7__cxx119to_stringEi", "std::__cxx11::to_string" },
  { "_ZSt4sortIPiEvT_S1_", "std::sort<$>" },
  { "_ZNSt6vectorISt4pairImlESaIS1_EE9push_backERKS1_", "std::vector<$>::push_back" },
  { "_ZNSt5arrayIiLm12EE4fillERKi", "std::array<$>::fill" },
  { "_ZNSt8_Rb_treeIiN1a1bE9_IdentityLN1a4KindE2EZ1fvEUlvE0_E5eraseEv", "std::_Rb_tree<$>::erase" },
  { "_ZNK5Table4nameB5cxx11Ev", "Table::name" },
  { "_ZN12_GLOBAL__N_16ParserC2Ev", "(anonymous namespace)::Parser::Parser" },
  { "_ZNSaIcED1Ev", "std::allocator<$>::~allocator" },
  { "_ZNK3VecplERKS_", "Vec::operator+" },
  { "_ZZNK1A1fEiEN5GuardD2Ev", "A::f::Guard::~Guard" },
  { "_ZZ4mainENKUliE0_clEi", "main::{lambda}::operator()" },
  { "_ZN3Foo99999999999999999999999x", "_ZN3Foo99999999999999999999999x" },
  { "??R<lambda_1>@?0??main@@YAHXZ@QEBA@XZ", "??R<lambda_1>@?0??main@@YAHXZ@QEBA@XZ" },
  { "_Z1é", "_Z1é" },
};

static void
test_function_names (void)
{
  g_autoptr (GString) out = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (symbols); i++)
    {
      sl_cxx_function_name (symbols[i][0], out);
      g_assert_cmpstr (out->str, ==, symbols[i][1]);
    }
}

/* The sanitizers notice a read past the end. */
static void
test_damaged_symbols (void)
{
  static const char bytes[] = "_ZNIELSTDUl019BC<>{}[:";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) out = g_string_new (NULL);

  for (int round = 0; round < 20000; round++)
    {
      const char *whole = symbols[g_rand_int_range (random, 0, G_N_ELEMENTS (symbols) - 1)][0];
      int length = g_rand_int_range (random, 1, (int) strlen (whole) + 1);
      g_autofree char *symbol = g_strndup (whole, length);

      symbol[g_rand_int_range (random, 0, length)] = bytes[g_rand_int_range (random, 0, sizeof bytes - 1)];
      sl_cxx_function_name (symbol, out);
      g_assert_true (g_utf8_validate (out->str, (gssize) out->len, NULL));
      sl_rust_item (symbol, out);
    }
}

/* Whatever the arguments are and wherever they are cut, the template's own name comes first. */
static void
test_damaged_templates (void)
{
  static const char *const pieces[]
      = { "<", ">", "(", ")", "'", "\"", "\\", " ", ",", "-", "=", "1", "é", "operator", "(lambda at ", ":1:2" };
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (GString) out = g_string_new (NULL);

  for (int32_t round = 0; round < 20000; round++)
    {
      GString *text = g_string_new ("name<");

      for (int32_t n = g_rand_int_range (random, 0, 12); n > 0; n--)
        g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);

      g_autofree char *name = g_strdup (text->str);
      g_string_free (text, TRUE);
      sl_cxx_collapse (name, out);
      g_assert_true (g_str_has_prefix (out->str, "name<$>"));
      g_assert_true (g_utf8_validate (out->str, (gssize) out->len, NULL));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbols/rust-items", test_rust_items);
  g_test_add_func ("/symbols/collapse", test_collapse);
  g_test_add_func ("/symbols/function-names", test_function_names);
  g_test_add_func ("/symbols/damaged", test_damaged_symbols);
  g_test_add_func ("/symbols/damaged-templates", test_damaged_templates);
  return g_test_run ();
}
