#include "app/window/command-palette.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/rows.h"
#include "model/format.h"

enum
{
  MAX_ROWS = 100,
  MAX_TITLE_CHARS = 200,
};

typedef struct
{
  char *title, *remark, *keys, *action;
  char *folded; /* what is searched */
  GtkWidget *widget;
  GVariant *target;
} Command;

struct _SlCommandPalette
{
  GtkPopover parent_instance;
  GtkEditable *search;
  GtkListBox *list;
  GtkViewport *viewport;
  GtkLabel *hint;
  GPtrArray *commands;
  GHashTable *known; /* their actions with their targets */
};

G_DEFINE_FINAL_TYPE (SlCommandPalette, sl_command_palette, GTK_TYPE_POPOVER)

static void
command_free (gpointer data)
{
  g_autofree Command *command = data;

  g_free (command->title);
  g_free (command->remark);
  g_free (command->keys);
  g_free (command->action);
  g_free (command->folded);
  g_clear_pointer (&command->target, g_variant_unref);
}

void
sl_command_palette_clear (SlCommandPalette *self)
{
  sl_list_box_clear (self->list);
  g_ptr_array_set_size (self->commands, 0);
  g_hash_table_remove_all (self->known);
}

static char *
spell_keys (const char *accelerator)
{
  GdkModifierType modifiers;
  guint key;

  return accelerator && gtk_accelerator_parse (accelerator, &key, &modifiers)
             ? gtk_accelerator_get_label (key, modifiers)
             : NULL;
}

void
sl_command_palette_add (SlCommandPalette *self, const SlCommandEntry *command)
{
  g_autoptr (GVariant) target = command->target ? g_variant_ref_sink (command->target) : NULL;

  if (!g_hash_table_add (self->known, g_action_print_detailed_name (command->action, target)))
    return;

  Command copy = { sl_format_line (sl_text (command->title), MAX_TITLE_CHARS),
                   g_strdup (command->remark),
                   spell_keys (command->keys),
                   g_strdup (command->action),
                   .widget = command->widget,
                   .target = g_steal_pointer (&target) };
  g_autofree char *both = g_strjoin (" ", command->title, command->remark, NULL);
  copy.folded = g_utf8_casefold (both, -1);
  g_ptr_array_add (self->commands, g_memdup2 (&copy, sizeof copy));
}

static void
add_label (GtkWidget *box, const char *text, gboolean is_title)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0F, "hexpand", is_title, "ellipsize",
                                   PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", is_title ? 10 : 30, NULL);

  sl_set_css_class (label, "dim-label", !is_title);
  gtk_box_append (GTK_BOX (box), label);
}

static void
add_row (SlCommandPalette *self, Command *command)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focusable", FALSE, NULL);

  add_label (box, command->title, TRUE);
  if (command->remark)
    add_label (box, command->remark, FALSE);
  if (command->keys)
    add_label (box, command->keys, FALSE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, command->title, -1);
  g_object_set_data (G_OBJECT (row), "command", command);
  gtk_list_box_append (self->list, row);
}

static gboolean
has_words (const Command *command, const char *const *words)
{
  while (*words && strstr (command->folded, *words))
    words++;
  return *words == NULL;
}

/* Those that start with what was typed come first. */
static void
fill (SlCommandPalette *self)
{
  g_autofree char *typed = g_utf8_casefold (gtk_editable_get_text (self->search), -1);
  g_auto (GStrv) words = g_strsplit (g_strstrip (typed), " ", -1);
  guint n_found = 0;

  sl_list_box_clear (self->list);
  for (int32_t starts = TRUE; starts >= FALSE; starts--)
    for (guint i = 0; i < self->commands->len && n_found <= MAX_ROWS; i++)
      {
        Command *command = self->commands->pdata[i];

        if (g_str_has_prefix (command->folded, typed) == starts && has_words (command, (const char *const *) words)
            && ++n_found <= MAX_ROWS)
          add_row (self, command);
      }
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  gtk_adjustment_set_value (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->viewport)), 0);
  gtk_label_set_text (self->hint, n_found == 0 ? _ ("Nothing has those words") : _ ("Search to find more"));
  gtk_widget_set_visible (GTK_WIDGET (self->hint), n_found == 0 || n_found > MAX_ROWS);
}

static void
run_row (SlCommandPalette *self, GtkListBoxRow *row)
{
  const Command *command = g_object_get_data (G_OBJECT (row), "command");
  g_autofree char *action = g_strdup (command->action);
  g_autoptr (GVariant) target = command->target ? g_variant_ref (command->target) : NULL;

  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action_variant (command->widget, action, target);
}

static void
run_selected (SlCommandPalette *self)
{
  if (gtk_list_box_get_selected_row (self->list))
    run_row (self, gtk_list_box_get_selected_row (self->list));
}

/* The field keeps the focus. */
static gboolean
on_key_pressed (SlCommandPalette *self, guint key)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t bounds;

  if (!row || (key != GDK_KEY_Up && key != GDK_KEY_Down))
    return FALSE;
  row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row) + (key == GDK_KEY_Up ? -1 : 1));
  if (!row || !gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    return TRUE;
  gtk_list_box_select_row (self->list, row);
  gtk_adjustment_clamp_page (gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self->viewport)), bounds.origin.y,
                             bounds.origin.y + 1.5 * bounds.size.height);
  return TRUE;
}

static void
on_show (SlCommandPalette *self)
{
  gtk_editable_set_text (self->search, "");
  fill (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->search));
}

static void
sl_command_palette_finalize (GObject *object)
{
  g_ptr_array_unref (SL_COMMAND_PALETTE (object)->commands);
  g_hash_table_unref (SL_COMMAND_PALETTE (object)->known);
  G_OBJECT_CLASS (sl_command_palette_parent_class)->finalize (object);
}

static void
sl_command_palette_class_init (SlCommandPaletteClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = sl_command_palette_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/spanlane/Spanlane/command-palette.ui");
  gtk_widget_class_bind_template_child (widget_class, SlCommandPalette, search);
  gtk_widget_class_bind_template_child (widget_class, SlCommandPalette, list);
  gtk_widget_class_bind_template_child (widget_class, SlCommandPalette, viewport);
  gtk_widget_class_bind_template_child (widget_class, SlCommandPalette, hint);
  gtk_widget_class_bind_template_callback (widget_class, fill);
  gtk_widget_class_bind_template_callback (widget_class, run_row);
  gtk_widget_class_bind_template_callback (widget_class, run_selected);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_show);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
sl_command_palette_init (SlCommandPalette *self)
{
  self->commands = g_ptr_array_new_with_free_func (command_free);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  gtk_widget_init_template (GTK_WIDGET (self));
}
