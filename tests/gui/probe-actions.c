#include "probe-actions.h"

#include <gtk/gtk.h>
#include <stdint.h>

enum
{
  REPEAT_MILLISECONDS = 10,
};

/* List gives a line for each action: its name, a colon, and its parameter's type. Repeat takes a name, a parameter as
 * GVariant text or "", a count, and the path that answers each file chooser or "". */
static const char interface_xml[]
    = "<node><interface name='io.github.spanlane.Actions'>"
      "<method name='List'><arg type='s' direction='out'/></method>"
      "<method name='Repeat'><arg type='s'/><arg type='s'/><arg type='i'/><arg type='s'/></method>"
      "<method name='CloseOtherWindows'/>"
      "</interface></node>";

typedef struct
{
  GDBusMethodInvocation *invocation;
  const char *name, *answer;
  GVariant *parameter;
  int32_t remaining;
} Repetition;

static GtkWidget *
first_window (void)
{
  return GTK_WIDGET (gtk_application_get_window_by_id (GTK_APPLICATION (g_application_get_default ()), 1));
}

/* The mapped widgets of the program's own types. */
static GPtrArray *
own_widgets (void)
{
  g_autoptr (GPtrArray) all = g_ptr_array_new ();
  GPtrArray *own = g_ptr_array_new ();

  g_ptr_array_add (all, first_window ());
  for (uint32_t i = 0; i < all->len; i++)
    for (GtkWidget *child = gtk_widget_get_first_child (all->pdata[i]); child;
         child = gtk_widget_get_next_sibling (child))
      {
        if (!gtk_widget_get_mapped (child))
          continue;
        g_ptr_array_add (all, child);
        if (g_str_has_prefix (G_OBJECT_TYPE_NAME (child), "Sl"))
          g_ptr_array_add (own, child);
      }
  return own;
}

static const char *
nth_action (GtkWidget *widget, uint32_t index, const GVariantType **parameter)
{
  const char *name, *property;
  GType owner;

  if (!gtk_widget_class_query_action (GTK_WIDGET_GET_CLASS (widget), index, &owner, &name, parameter, &property))
    return NULL;
  return name;
}

static void
append_action (GString *lines, const char *prefix, const char *name, const GVariantType *parameter)
{
  g_autofree char *type = parameter ? g_variant_type_dup_string (parameter) : g_strdup ("");

  g_string_append_printf (lines, "%s%s:%s\n", prefix, name, type);
}

static void
append_group (GString *lines, const char *prefix, GActionGroup *group)
{
  g_auto (GStrv) names = g_action_group_list_actions (group);

  for (char **name = names; *name; name++)
    append_action (lines, prefix, *name, g_action_group_get_action_parameter_type (group, *name));
}

static GVariant *
list_actions (void)
{
  g_autoptr (GString) lines = g_string_new (NULL);
  g_autoptr (GPtrArray) widgets = own_widgets ();
  const GVariantType *parameter;
  const char *name;

  append_group (lines, "app.", G_ACTION_GROUP (g_application_get_default ()));
  append_group (lines, "win.", G_ACTION_GROUP (first_window ()));
  for (uint32_t i = 0; i < widgets->len; i++)
    for (uint32_t j = 0; (name = nth_action (widgets->pdata[i], j, &parameter)); j++)
      append_action (lines, "", name, parameter);
  return g_variant_new ("(s)", lines->str);
}

/* Looked up for each activation, since an action may replace its own widget. */
static GtkWidget *
owner_of (const char *action)
{
  g_autoptr (GPtrArray) widgets = own_widgets ();
  const GVariantType *parameter;
  const char *name;

  for (uint32_t i = 0; i < widgets->len; i++)
    for (uint32_t j = 0; (name = nth_action (widgets->pdata[i], j, &parameter)); j++)
      if (g_str_equal (name, action))
        return widgets->pdata[i];
  return first_window ();
}

static gboolean
repeat_once (gpointer data)
{
  Repetition *repetition = data;

  if (*repetition->answer)
    gtk_widget_activate_action (first_window (), "win.answer-chooser", "s", repetition->answer);
  gtk_widget_activate_action_variant (owner_of (repetition->name), repetition->name, repetition->parameter);
  if (--repetition->remaining > 0)
    return G_SOURCE_CONTINUE;
  g_clear_pointer (&repetition->parameter, g_variant_unref);
  g_dbus_method_invocation_return_value (repetition->invocation, NULL);
  return G_SOURCE_REMOVE;
}

static void
start_repeating (GVariant *arguments, GDBusMethodInvocation *invocation)
{
  Repetition *repetition = g_new0 (Repetition, 1);
  const char *text;

  repetition->invocation = invocation;
  g_variant_get (arguments, "(&s&si&s)", &repetition->name, &text, &repetition->remaining, &repetition->answer);
  repetition->parameter = g_variant_parse (NULL, text, NULL, NULL, NULL);
  g_timeout_add_full (G_PRIORITY_DEFAULT, REPEAT_MILLISECONDS, repeat_once, repetition, g_free);
}

/* With no window manager, windows have no other way to be closed. */
static void
close_other_windows (void)
{
  g_autolist (GtkWindow) windows = gtk_window_list_toplevels ();

  for (GList *link = windows; link; link = link->next)
    g_object_ref (link->data);
  for (GList *link = windows; link; link = link->next)
    if (link->data != first_window () && gtk_widget_get_mapped (link->data))
      gtk_window_close (link->data);
}

static void
on_call (GDBusConnection *bus, const char *sender, const char *path, const char *interface, const char *method,
         GVariant *arguments, GDBusMethodInvocation *invocation, gpointer data)
{
  if (g_str_equal (method, "Repeat"))
    start_repeating (arguments, invocation);
  else if (g_str_equal (method, "List"))
    g_dbus_method_invocation_return_value (invocation, list_actions ());
  else
    {
      close_other_windows ();
      g_dbus_method_invocation_return_value (invocation, NULL);
    }
}

void
probe_actions_export (GDBusConnection *bus)
{
  static const GDBusInterfaceVTable vtable = { on_call };
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (interface_xml, NULL);

  g_dbus_connection_register_object (bus, "/probe", node->interfaces[0], &vtable, NULL, NULL, NULL);
}
