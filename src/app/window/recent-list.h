/* The list of recent traces. A row emits "open" with its paths, and the list hides itself while it is empty. */
#pragma once

#include <adwaita.h>

#define SL_TYPE_RECENT_LIST (sl_recent_list_get_type ())
G_DECLARE_FINAL_TYPE (SlRecentList, sl_recent_list, SL, RECENT_LIST, AdwBin)
