/* Any bytes give a sound trace or an error in valid text, and the same one wherever JSON is cut into chunks. A
 * profile has the same rows from a regular file as from a pipe.
 *
 * Each target puts its own PREFIX before the input, which keeps the fuzzer inside one loader. */
#include "base/parallel.h"
#include "describe.h"
#include "formats/chrome/reader.h"
#include "fuzz.h"

#ifndef PREFIX
#define PREFIX ""
#endif

static char *
outcome (const GString *file, uint32_t chunk_bytes)
{
  g_autoptr (GError) error = NULL;

  sl_json_set_chunk_bytes (chunk_bytes);

  g_autoptr (SlTrace) trace = load_text (file->str, file->len, &error);
  char *text = trace ? describe_all (trace) : g_strdup (error->message);
  g_assert_true (g_utf8_validate (text, -1, NULL));
  return text;
}

/* Names are left out: on a thread that is out of order, two spans with equal times may change places. */
static void
compare_directions (const GString *file)
{
  g_autoptr (SlTrace) piped = load_text (file->str, file->len, NULL);
  g_autoptr (SlTrace) filed = load_as_file (file->str, file->len, NULL);

  g_assert_cmpint (piped == NULL, ==, filed == NULL);
  if (!piped || !filed)
    return;
  sl_trace_assert_invariants (filed);
  g_assert_cmpuint (piped->rows.len, ==, filed->rows.len);
  for (uint32_t r = 0; r < piped->rows.len; r++)
    {
      const SlRow *a = &piped->rows.items[r], *b = &filed->rows.items[r];
      g_assert_true (a->n_spans == b->n_spans && a->depth == b->depth);
      for (uint64_t i = 0; i < a->n_spans; i++)
        g_assert_true (sl_row_start (a, i) == sl_row_start (b, i) && sl_row_end (a, i) == sl_row_end (b, i));
    }
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GString) file = g_string_append_len (g_string_new (PREFIX), (const char *) data, (gssize) size);

  sl_parallel_set_workers (1);

  g_autofree char *whole = outcome (file, 1 << 14);
  if (file->str[0] == '[' || file->str[0] == '{')
    {
      g_autofree char *chunked = outcome (file, 8 + size % 90);
      g_assert_cmpstr (chunked, ==, whole);
    }
  if (g_str_has_prefix (file->str, "MMPD"))
    compare_directions (file);
  return 0;
}
