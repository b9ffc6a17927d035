/* A GIO module that the tests load into the real program, to learn over D-Bus what is on screen and where.
 *
 * It only looks. Input comes from xdotool, or from the program's own actions. */
#include <gtk/gtk.h>
#include <json-glib/json-glib.h>
#include <unistd.h>

#include "probe-actions.h"

static const char interface_xml[] = "<node><interface name='io.github.spanlane.Probe'>"
                                    "<method name='Look'><arg type='s' direction='out'/></method>"
                                    "</interface></node>";

static void
add_text (JsonBuilder *json, const char *member, const char *text)
{
  json_builder_add_string_value (json_builder_set_member_name (json, member), text ? text : "");
}

static void
add_number (JsonBuilder *json, const char *member, double number)
{
  json_builder_add_int_value (json_builder_set_member_name (json, member), (gint64) number);
}

/* With no window manager, every toplevel is at the screen's origin. */
static void
add_bounds (JsonBuilder *json, GtkWidget *widget)
{
  GtkNative *native = gtk_widget_get_native (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  graphene_rect_t bounds;
  double x, y;

  if (!gtk_widget_compute_bounds (widget, GTK_WIDGET (native), &bounds))
    bounds = GRAPHENE_RECT_INIT_ZERO;
  gtk_native_get_surface_transform (native, &x, &y);
  for (GdkSurface *surface = gtk_native_get_surface (native); GDK_IS_POPUP (surface);
       surface = gdk_popup_get_parent (GDK_POPUP (surface)))
    {
      x += gdk_popup_get_position_x (GDK_POPUP (surface));
      y += gdk_popup_get_position_y (GDK_POPUP (surface));
    }
  add_number (json, "x", (x + bounds.origin.x) * scale);
  add_number (json, "y", (y + bounds.origin.y) * scale);
  add_number (json, "width", bounds.size.width * scale);
  add_number (json, "height", bounds.size.height * scale);
}

static const char *
text_of (GtkWidget *widget)
{
  if (GTK_IS_LABEL (widget))
    return gtk_label_get_text (GTK_LABEL (widget));
  if (GTK_IS_INSCRIPTION (widget))
    return gtk_inscription_get_text (GTK_INSCRIPTION (widget));
  return GTK_IS_TEXT (widget) ? gtk_editable_get_text (GTK_EDITABLE (widget)) : NULL;
}

static void
add_widget (JsonBuilder *json, GtkWidget *widget, int depth)
{
  g_auto (GStrv) classes = gtk_widget_get_css_classes (widget);
  g_autofree char *class_list = g_strjoinv (" ", classes);

  json_builder_begin_object (json);
  add_text (json, "type", G_OBJECT_TYPE_NAME (widget));
  add_text (json, "text", text_of (widget));
  add_text (json, "tooltip", gtk_widget_get_tooltip_text (widget));
  add_text (json, "classes", class_list);
  add_number (json, "depth", depth);
  add_number (json, "sensitive", gtk_widget_is_sensitive (widget));
  add_number (json, "focused", gtk_widget_is_focus (widget));
  add_bounds (json, widget);
  json_builder_end_object (json);
}

/* The mapped widgets, each before its children. */
static void
add_widgets (JsonBuilder *json, GtkWidget *window)
{
  GtkWidget *widget = window;
  int depth = 0;

  json_builder_begin_array (json_builder_set_member_name (json, "widgets"));
  do
    {
      if (gtk_widget_get_mapped (widget))
        add_widget (json, widget, depth);
      if (gtk_widget_get_mapped (widget) && gtk_widget_get_first_child (widget))
        {
          widget = gtk_widget_get_first_child (widget);
          depth++;
          continue;
        }
      for (; depth > 0 && !gtk_widget_get_next_sibling (widget); depth--)
        widget = gtk_widget_get_parent (widget);
      widget = gtk_widget_get_next_sibling (widget);
    }
  while (depth > 0);
  json_builder_end_array (json);
}

static void
add_window (JsonBuilder *json, GtkWidget *window)
{
  json_builder_begin_object (json);
  if (GTK_IS_APPLICATION_WINDOW (window) && g_action_group_has_action (G_ACTION_GROUP (window), "describe"))
    {
      g_action_group_activate_action (G_ACTION_GROUP (window), "describe", NULL);

      g_autoptr (GVariant) state = g_action_group_get_action_state (G_ACTION_GROUP (window), "describe");
      add_text (json, "state", g_variant_get_string (state, NULL));
      add_number (json, "id", gtk_application_window_get_id (GTK_APPLICATION_WINDOW (window)));
    }
  add_widgets (json, window);
  json_builder_end_object (json);
}

static void
add_clipboard (JsonBuilder *json)
{
  GdkClipboard *clipboard = gdk_display_get_clipboard (gdk_display_get_default ());
  GdkContentProvider *content = gdk_clipboard_get_content (clipboard);
  g_autofree char *formats = gdk_content_formats_to_string (gdk_clipboard_get_formats (clipboard));
  g_auto (GValue) text = G_VALUE_INIT;

  g_value_init (&text, G_TYPE_STRING);
  if (content)
    gdk_content_provider_get_value (content, &text, NULL);
  add_text (json, "clipboard", g_value_get_string (&text));
  add_text (json, "clipboard_formats", formats);
}

static gboolean
answer (gpointer invocation)
{
  g_autoptr (JsonBuilder) json = json_builder_new ();
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  json_builder_begin_object (json);
  add_clipboard (json);
  json_builder_begin_array (json_builder_set_member_name (json, "windows"));
  for (GList *link = windows; link; link = link->next)
    if (gtk_widget_get_mapped (link->data))
      add_window (json, link->data);
  json_builder_end_object (json_builder_end_array (json));

  g_autoptr (JsonNode) root = json_builder_get_root (json);
  g_autofree char *text = json_to_string (root, FALSE);
  g_autofree char *encoded = g_base64_encode ((const guchar *) text, strlen (text));
  g_dbus_method_invocation_return_value (invocation, g_variant_new ("(s)", encoded));
  return G_SOURCE_REMOVE;
}

static void
answer_when_idle (gpointer invocation)
{
  g_idle_add (answer, invocation);
}

static gboolean
on_frame (GtkWidget *window, GdkFrameClock *clock, gpointer invocation)
{
  return G_SOURCE_REMOVE;
}

/* The answer comes after the input that was sent before the call has been handled, and a frame laid out. */
static void
on_call (GDBusConnection *bus, const char *sender, const char *path, const char *interface, const char *method,
         GVariant *parameters, GDBusMethodInvocation *invocation, gpointer data)
{
  GtkWindow *window = gtk_application_get_active_window (GTK_APPLICATION (g_application_get_default ()));

  gdk_display_sync (gdk_display_get_default ());
  if (window && gtk_widget_get_mapped (GTK_WIDGET (window)))
    gtk_widget_add_tick_callback (GTK_WIDGET (window), on_frame, invocation, answer_when_idle);
  else
    answer_when_idle (invocation);
}

static gboolean
start (gpointer data)
{
  static const GDBusInterfaceVTable vtable = { on_call };
  GApplication *application = g_application_get_default ();

  if (!gtk_is_initialized () || !application)
    return G_SOURCE_REMOVE;

  GDBusConnection *bus = g_application_get_dbus_connection (application);
  g_autoptr (GDBusNodeInfo) node = g_dbus_node_info_new_for_xml (interface_xml, NULL);
  g_autofree char *name = g_strdup_printf ("io.github.spanlane.Probe.p%d", getpid ());
  g_dbus_connection_register_object (bus, "/probe", node->interfaces[0], &vtable, NULL, NULL, NULL);
  probe_actions_export (bus);
  g_bus_own_name_on_connection (bus, name, G_BUS_NAME_OWNER_FLAGS_NONE, NULL, NULL, NULL, NULL);
  return G_SOURCE_REMOVE;
}

void
g_io_module_load (GIOModule *module)
{
  /* GIO forgets a module that stays in use, which LeakSanitizer would report. */
  static GTypeModule *volatile kept;

  kept = G_TYPE_MODULE (module);
  g_type_module_use (kept);
  g_idle_add (start, NULL);
}

void
g_io_module_unload (GIOModule *module)
{
}
