/* What the state and the actions of the Flamegraph pane share. */
#pragma once

#include "app/panes/flame/flame-request.h"
#include "app/panes/flame/flame-view.h"
#include "app/panes/pane.h"
#include "app/widgets/key-picker.h"
#include "app/widgets/kind-switch.h"

#define SL_TYPE_FLAME_PANE (sl_flame_pane_get_type ())
G_DECLARE_FINAL_TYPE (SlFlamePane, sl_flame_pane, SL, FLAME_PANE, SlPane)

struct _SlFlamePane
{
  SlPane parent_instance;
  SlFlameView *view;
  GtkStack *stack;
  GtkSpinner *spinner;
  GtkMenuButton *key_button;
  GtkLabel *key_label, *focus_label, *share_label, *name_label, *facts_label, *message_label;
  GtkToggleButton *top_down_button, *inverted_button, *time_button, *count_button;
  GtkWidget *direction_box, *focus_button, *legend;
  GtkDrawingArea *legend_scale;
  GtkEditable *search;
  SlKindSwitch *kind_switch;
  GtkLabel *less_label, *more_label;

  SlFlameRequest *shown; /* NULL until the first result, and after a failure */
  SlView *settings;      /* the document's view when it last mattered */
  char *focus;
  SlFlameZoom zoom; /* in the graph that is shown */
  gboolean recentre;
};

/* Asks for a new graph and scrolls to its zoomed frame. A zoom with no graph is none. */
void sl_flame_pane_zoom (SlFlamePane *self, SlFlameZoom zoom);

/* NULL leaves the focus. */
void sl_flame_pane_set_focus (SlFlamePane *self, const char *label);

/* For what is wanted now, without the search and the zoom. */
SlFlameRequest *sl_flame_pane_new_request (SlFlamePane *self);

void sl_flame_pane_install_actions (GtkWidgetClass *widget_class);
void sl_flame_pane_update_actions (SlFlamePane *self);
