/* Chooses the kind of span that a pane shows. It is hidden unless there are several. */
#pragma once

#include <adwaita.h>

#define SL_TYPE_KIND_SWITCH (sl_kind_switch_get_type ())
G_DECLARE_FINAL_TYPE (SlKindSwitch, sl_kind_switch, SL, KIND_SWITCH, AdwBin)

/* `kinds` has a bit for each that there is, and `wanted` is the view's. */
void sl_kind_switch_show (SlKindSwitch *self, uint32_t kinds, const char *wanted);
