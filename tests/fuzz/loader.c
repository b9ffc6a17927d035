/* Any bytes give a sound trace or an error in valid text, and the same one wherever JSON is cut into chunks.
 *
 * Each target puts its own PREFIX before the input, which keeps the fuzzer inside one loader. */
#include "base/parallel.h"
#include "describe.h"
#include "fuzz.h"
#include "load/json/reader.h"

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
  return 0;
}
