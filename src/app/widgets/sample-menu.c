#include "app/widgets/sample-menu.h"

#include <glib/gi18n-lib.h>

#include "app/widgets/menu.h"
#include "model/args.h"
#include "model/format.h"
#include "model/full-names.h"

enum
{
  NAME_CHARS = 40,
};

/* A menu takes an underscore for a mnemonic. */
static char *
format_label (const char *format, SlText text)
{
  g_autofree char *line = sl_format_line (text, NAME_CHARS);
  g_autoptr (GString) name = g_string_new (line);

  g_string_replace (name, "_", "__", 0);
  return g_strdup_printf (format, name->str);
}

static void
append_transform (GMenu *menu, const char *label, const char *how, SlText subject)
{
  if (subject.length <= SL_MAX_IN_FILTER)
    sl_menu_append (menu, label, "win.transform",
                    g_variant_new_take_string (g_strdup_printf ("%s:%.*s", how, (int) subject.length, subject.bytes)));
}

void
sl_menu_append_transforms (GMenu *menu, const SlTrace *trace, SlSpanRef ref)
{
  if (ref == SL_NO_SPAN || !sl_trace_sample_sums (trace, sl_trace_row (trace, ref)->track))
    return;

  g_autoptr (GString) scratch = g_string_new (NULL);
  g_autoptr (GMenu) transforms = g_menu_new ();
  SlSpan span = sl_trace_span (trace, ref);
  SlText name = sl_full_name (trace, sl_trace_name (trace, span), scratch);
  SlValue module;

  append_transform (transforms, _ ("_Focus on This Function"), "focus", name);
  append_transform (transforms, _ ("_Merge It Into Its Caller"), "merge", name);
  append_transform (transforms, _ ("Collapse Its _Recursion"), "collapse-recursion", name);
  append_transform (transforms, _ ("_Drop Stacks That Have It"), "drop", name);
  if (sl_args_lookup (trace, span.args, (const char *const[]){ "module", NULL }, &module))
    {
      g_autofree char *label = format_label (_ ("_Collapse %s"), sl_value_text (&module, scratch));
      append_transform (transforms, label, "collapse-module", sl_value_text (&module, scratch));
    }
  g_menu_append_submenu (sl_menu_append_section (menu), _ ("Trans_form Stacks"), G_MENU_MODEL (transforms));
}

static void
append_metric (GMenu *section, const char *name)
{
  g_autofree char *label = format_label ("%s", sl_text (name));

  sl_menu_append (section, label, "win.metric", g_variant_new_string (name));
}

static void
fill_button (GtkMenuButton *button, SlDocument *document)
{
  const SlTrace *trace = sl_document_get_trace (document);
  const GPtrArray *transforms = sl_document_get_view (document)->transforms;

  gtk_widget_set_visible (GTK_WIDGET (button), trace->metric.name != NULL);
  if (!trace->metric.name)
    return;

  g_autoptr (GMenu) menu = g_menu_new ();
  GMenu *metrics = sl_menu_append_section (menu), *applied = sl_menu_append_section (menu);
  g_autofree char *name = sl_format_line (sl_text (trace->metric.name), NAME_CHARS / 2);
  g_autofree char *label
      = g_strdup_printf (ngettext ("%s, %u transform", "%s, %u transforms", transforms->len), name, transforms->len);

  for (uint64_t i = 0; i < trace->profile.metrics.len; i++)
    append_metric (metrics, trace->profile.metrics.items[i].name);
  if (sl_profile_find_metric (&trace->profile, SL_METRIC_SAMPLES) == SL_NONE)
    append_metric (metrics, SL_METRIC_SAMPLES);
  for (guint i = 0; i < transforms->len; i++)
    {
      g_autofree char *item = format_label (_ ("Remove %s"), sl_text (transforms->pdata[i]));
      sl_menu_append (applied, item, "win.transform", g_variant_new_string (transforms->pdata[i]));
    }
  if (!sl_view_list_has (transforms, "collapse-recursion"))
    sl_menu_append (applied, _ ("Collapse All _Recursion"), "win.transform",
                    g_variant_new_string ("collapse-recursion"));
  if (trace->files.len > 1 && !trace->profile.lacks_times)
    sl_menu_append (sl_menu_append_section (menu), _ ("_Shift Samples…"), "win.shift-samples", NULL);
  gtk_menu_button_set_label (button, transforms->len > 0 ? label : name);
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
on_trace_changed (GtkMenuButton *button, gconstpointer replacement, SlDocument *document)
{
  fill_button (button, document);
}

GtkWidget *
sl_sample_button_new (SlDocument *document)
{
  GtkWidget *button
      = g_object_new (GTK_TYPE_MENU_BUTTON, "tooltip-text", _ ("Metric and Transforms of the Samples"), NULL);

  g_signal_connect_object (document, "trace-changed", G_CALLBACK (on_trace_changed), button, G_CONNECT_SWAPPED);
  fill_button (GTK_MENU_BUTTON (button), document);
  return button;
}
