/* ninja's log and cargo's timings. Their steps have tables of their own, whoever wrote the traces beside them. */
#include <glib/gi18n-lib.h>

#include "producers/clang/tables.h"
#include "producers/producers.h"

static gboolean
is_ninja (const SlClues *clues)
{
  return g_str_equal (clues->format, "ninja");
}

static gboolean
is_cargo (const SlClues *clues)
{
  return g_str_equal (clues->format, "cargo");
}

static const SlReportTable NINJA_TABLES[] = { { SL_REBUILDS_TABLE }, { NULL } };
static const SlReportTable NO_TABLES[] = { { NULL } };

const SlProducer sl_producer_ninja
    = { "ninja", "ninja", is_ninja, .report = &(const SlReportPlan){ NINJA_TABLES }, .first_pane = "report" };
const SlProducer sl_producer_cargo
    = { "cargo", "cargo", is_cargo, .report = &(const SlReportPlan){ NO_TABLES }, .first_pane = "report" };
