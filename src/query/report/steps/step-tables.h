/* The tables of a build's steps, which come before its compiler's in a report. */
#pragma once

#include "query/report/parts.h"

extern const SlReportTable sl_step_tables[];
