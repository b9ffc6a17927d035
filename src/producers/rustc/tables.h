/* The tables of a measureme profile. */
#pragma once

#include "query/report/parts.h"

SlTable *sl_rustc_queries (SlReporting *reporting, GError **error);
SlTable *sl_rustc_artifacts (SlReporting *reporting, GError **error);
SlTable *sl_rustc_items (SlReporting *reporting, GError **error);
SlTable *sl_rustc_generics (SlReporting *reporting, GError **error);
SlTable *sl_rustc_crates (SlReporting *reporting, GError **error);

/* The same columns for runs that have no phases. */
SlTable *sl_rustc_plain_crates (SlReporting *reporting, GError **error);
