#include "producers/producers.h"

static gboolean
wrote_anything (const SlClues *clues)
{
  return TRUE;
}

const SlProducer sl_producer_other = { "other", .wrote = wrote_anything };

const SlProducer *const sl_producers[] = {
  &sl_producer_perf,
  &sl_producer_pprof,
  &sl_producer_folded,
  &sl_producer_speedscope,
  &sl_producer_firefox,
  &sl_producer_v8,
  &sl_producer_clang,
  &sl_producer_llvm,
  &sl_producer_miri_measureme,
  &sl_producer_rustc,
  &sl_producer_miri,
  &sl_producer_swift,
  &sl_producer_chromium,
  &sl_producer_ninja,
  &sl_producer_cargo,
  &sl_producer_other,
  NULL,
};
