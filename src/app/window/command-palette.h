/* A popover that finds a command by some words of its title, and runs it. */
#pragma once

#include <gtk/gtk.h>

#define SL_TYPE_COMMAND_PALETTE (sl_command_palette_get_type ())
G_DECLARE_FINAL_TYPE (SlCommandPalette, sl_command_palette, SL, COMMAND_PALETTE, GtkPopover)

typedef struct
{
  const char *title;
  const char *remark; /* such as "Track", or NULL */
  const char *keys;   /* an accelerator, or NULL */
  GtkWidget *widget;  /* where the action is looked up; it must last as long as the palette is open */
  const char *action;
  GVariant *target; /* NULL, or one to sink */
} SlCommandEntry;

void sl_command_palette_clear (SlCommandPalette *self);

/* It is copied. Of several with the same action and target, the first is kept. */
void sl_command_palette_add (SlCommandPalette *self, const SlCommandEntry *command);
