#include "formats/measureme/late-names.h"

#include "base/parallel.h"
#include "formats/measureme/naming.h"
#include "formats/measureme/records.h"
#include "import/sink-bulk.h"

typedef struct
{
  const SlLateNames *names;
  SlNamer *namer;
  SlDecoder **decoders; /* one for each slot */
} Pass;

void
sl_late_names_init (SlLateNames *names, SlStringTable *strings)
{
  *names = (SlLateNames){ strings, sl_interner_new () };
  sl_late_names_add_prefix (names, (SlIdPrefix){ 0 });
}

void
sl_late_names_clear (SlLateNames *names)
{
  sl_interner_free (names->index);
  sl_array_clear (&names->prefixes);
}

uint32_t
sl_late_names_add_prefix (SlLateNames *names, SlIdPrefix prefix)
{
  uint32_t number = sl_interner_add (names->index, (SlText){ (const char *) &prefix, sizeof prefix }) - 1;

  if (number == names->prefixes.len)
    {
      *sl_array_add (&names->prefixes) = prefix;
      if (number % SL_RECORDS_PER_BATCH == SL_RECORDS_PER_BATCH - 1)
        sl_sink_check_table (names->strings->sink, names->prefixes.len);
    }
  return number;
}

static void
look_up (uint32_t slot, const uint64_t *tokens, uint64_t n, gpointer data)
{
  const Pass *pass = data;
  g_autofree uint64_t *ids = g_new (uint64_t, 2 * n);

  for (uint64_t i = 0; i < n; i++)
    {
      SlIdPrefix prefix = pass->names->prefixes.items[(uint32_t) tokens[i]];
      ids[2 * i] = GUINT64_TO_LE (prefix.kind);
      ids[2 * i + 1] = GUINT64_TO_LE (prefix.high << 32 | tokens[i] >> 32);
    }
  if (!pass->decoders[slot])
    pass->decoders[slot] = sl_decoder_new (pass->names->strings);
  sl_decoder_run (pass->decoders[slot], (SlIdPairs){ (const char *) ids, n, 2 * sizeof *ids, sizeof *ids });
}

static gboolean
label (uint32_t slot, SlLabel *labels, gpointer data)
{
  const Pass *pass = data;

  return sl_namer_apply (pass->namer, pass->decoders[slot], labels);
}

gboolean
sl_late_names_resolve (SlLateNames *names, uint64_t *others, uint64_t n)
{
  static const SlResolver resolver = { look_up, label };
  SlSink *sink = names->strings->sink;
  g_autoptr (SlNamer) namer = sl_namer_new (names->strings);
  g_autofree SlDecoder **decoders = g_new0 (SlDecoder *, sl_parallel_slots ());
  Pass pass = { names, namer, decoders };

  for (uint64_t first = 0; first < n && !sl_sink_failed (sink); first += SL_RECORDS_PER_BATCH)
    {
      look_up (0, others + first, MIN (n - first, SL_RECORDS_PER_BATCH), &pass);
      label (0, others + first, &pass);
    }
  sl_job_advance (sl_sink_job (sink), n);
  sl_sink_resolve_tokens (sink, &resolver, &pass);
  for (uint32_t slot = 0; slot < sl_parallel_slots (); slot++)
    sl_decoder_free (decoders[slot]);
  return !sl_sink_failed (sink);
}
