/* ninja's log and cargo's timings. Their steps have tables of their own, whoever wrote the traces beside them. */
#include <glib/gi18n-lib.h>

#include "producers/clang/tables.h"
#include "producers/producers.h"

static const SlReportTable NINJA_TABLES[] = { { SL_REBUILDS_TABLE }, { NULL } };
static const SlReportTable NO_TABLES[] = { { NULL } };

const SlProducer sl_producer_ninja
    = { "ninja", "ninja", .format = "ninja", .report = &(const SlReportPlan){ NINJA_TABLES }, .first_pane = "report" };
const SlProducer sl_producer_cargo
    = { "cargo", "cargo", .format = "cargo", .report = &(const SlReportPlan){ NO_TABLES }, .first_pane = "report" };
