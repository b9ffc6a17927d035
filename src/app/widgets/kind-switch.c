#include "app/widgets/kind-switch.h"

#include <glib/gi18n-lib.h>

#include "query/scope/scope.h"

struct _SlKindSwitch
{
  AdwBin parent_instance;
  GtkDropDown *drop_down;
  uint32_t kinds;
  SlKind listed[SL_N_KINDS];
  gboolean updating;
};

G_DEFINE_FINAL_TYPE (SlKindSwitch, sl_kind_switch, ADW_TYPE_BIN)

static const char *const titles[SL_N_KINDS] = {
  [SL_KIND_THREAD] = N_ ("Thread Spans"), [SL_KIND_ASYNC] = N_ ("Async Spans"), [SL_KIND_INSTANT] = N_ ("Instants"),
  [SL_KIND_SAMPLE] = N_ ("Samples"),      [SL_KIND_TOTAL] = N_ ("Totals"),      [SL_KIND_STEP] = N_ ("Steps"),
};

static void
list_kinds (SlKindSwitch *self)
{
  g_autoptr (GtkStringList) list = gtk_string_list_new (NULL);

  for (SlKind kind = 0; kind < SL_N_KINDS; kind++)
    if (self->kinds >> kind & 1)
      {
        self->listed[g_list_model_get_n_items (G_LIST_MODEL (list))] = kind;
        gtk_string_list_append (list, _ (titles[kind]));
      }
  gtk_drop_down_set_model (self->drop_down, G_LIST_MODEL (list));
}

void
sl_kind_switch_show (SlKindSwitch *self, uint32_t kinds, const char *wanted)
{
  gboolean are_new = kinds != self->kinds, has_choice = (kinds & (kinds - 1)) != 0;

  gtk_widget_set_visible (GTK_WIDGET (self), has_choice);
  if (!has_choice)
    return;
  self->updating = TRUE;
  self->kinds = kinds;
  if (are_new)
    list_kinds (self);
  gtk_drop_down_set_selected (self->drop_down,
                              (guint) __builtin_popcount (kinds & ((1U << sl_choose_kind (kinds, wanted)) - 1)));
  self->updating = FALSE;
}

static void
on_selected (SlKindSwitch *self)
{
  guint place = gtk_drop_down_get_selected (self->drop_down);

  if (!self->updating && place < SL_N_KINDS)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.kind", "s", sl_kind_name (self->listed[place]));
}

static void
sl_kind_switch_class_init (SlKindSwitchClass *klass)
{
}

static void
sl_kind_switch_init (SlKindSwitch *self)
{
  self->drop_down = g_object_new (GTK_TYPE_DROP_DOWN, "tooltip-text", _ ("The Kind of Span That Is Shown"), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->drop_down), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Kind"), -1);
  g_signal_connect_object (self->drop_down, "notify::selected", G_CALLBACK (on_selected), self, G_CONNECT_SWAPPED);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->drop_down));
  gtk_widget_set_visible (GTK_WIDGET (self), FALSE);
}
