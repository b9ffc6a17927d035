/* The menu of a build's runs, which loads another one or leaves out the traces of the others. */
#include "app/window/window-private.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/menu.h"
#include "model/format.h"

enum
{
  MOST_LISTED = 20,
};

/* The last run is whichever is last after a reload. */
void
sl_window_choose_run (SlWindow *self, const char *number)
{
  uint64_t run = g_ascii_strtoull (number, NULL, 10);

  self->excerpt.run = run < sl_document_get_trace (self->document)->runs.len ? (uint32_t) run : 0;
  sl_window_reload (self);
}

void
sl_window_toggle_leftovers (SlWindow *self)
{
  self->excerpt.only_that_run = !self->excerpt.only_that_run;
  sl_window_reload (self);
}

static void
add_run (GMenu *section, const SlTrace *trace, uint32_t number)
{
  const SlBuildRun *run = &trace->runs.items[number - 1];
  g_autofree char *date = sl_format_date (run->date), *time = sl_format_time (trace, run->duration);
  g_autofree char *label
      = g_strdup_printf (ngettext ("Run %u: %u step in %s  %s", "Run %u: %u steps in %s  %s", run->n_steps), number,
                         run->n_steps, time, date);

  sl_menu_append (section, label, "win.run", g_variant_new_take_string (g_strdup_printf ("%u", number)));
}

static gboolean
has_leftovers (const SlTrace *trace)
{
  for (uint64_t i = 0; i < trace->notes.len; i++)
    if (trace->notes.items[i].code == SL_NOTE_LEFTOVER)
      return TRUE;
  return FALSE;
}

void
sl_window_show_runs (SlWindow *self)
{
  const SlTrace *trace = sl_document_get_trace (self->document);
  uint32_t n_runs = (uint32_t) trace->runs.len;
  g_autofree char *label = g_strdup_printf (_ ("Run %u of %u"), trace->run, n_runs);
  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *runs = sl_menu_append_section (menu);

  for (uint32_t number = n_runs; number > 0; number--)
    if (n_runs - number < MOST_LISTED || number == trace->run)
      add_run (runs, trace, number);
  if (has_leftovers (trace))
    sl_menu_append (sl_menu_append_section (menu), _ ("_Leave Out Traces of Other Runs"), "win.no-leftovers", NULL);
  gtk_menu_button_set_label (self->run_button, label);
  gtk_menu_button_set_menu_model (self->run_button, G_MENU_MODEL (menu));
  gtk_widget_set_visible (GTK_WIDGET (self->run_button), n_runs > 1 || (n_runs > 0 && has_leftovers (trace)));
}
