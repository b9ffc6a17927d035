/* lld, opt and LLVM's other tools. They write clang's format, and their traces lie among clang's in a build. */
#include "producers/producers.h"

static gboolean
wrote (const SlClues *clues)
{
  SlValue date;

  return g_str_equal (clues->format, "chrome")
         && (clues->has_totals || sl_value_member (&clues->metadata, "beginningOfTime", &date));
}

const SlProducer sl_producer_llvm = { "other", .wrote = wrote, .helps = &sl_producer_clang, .is_compiler = TRUE };
