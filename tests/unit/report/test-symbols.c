#include "analysis/report/symbols.h"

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

static void
test_collapse (void)
{
  static const char *const cases[][2] = {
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
  };
  g_autoptr (GString) out = g_string_new (NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      sl_cxx_collapse (cases[i][0], out);
      g_assert_cmpstr (out->str, ==, cases[i][1]);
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
  { "_ZZ4mainENKUliE0_clEi", "main::{lambda}::operator()" },
  { "_ZN3Foo99999999999999999999999x", "_ZN3Foo99999999999999999999999x" },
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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/symbols/rust-items", test_rust_items);
  g_test_add_func ("/symbols/collapse", test_collapse);
  g_test_add_func ("/symbols/function-names", test_function_names);
  g_test_add_func ("/symbols/damaged", test_damaged_symbols);
  return g_test_run ();
}
