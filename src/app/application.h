/* The program: its command line, its style, and the actions that belong to no window. */
#pragma once

#include <adwaita.h>

#define SL_TYPE_APPLICATION (sl_application_get_type ())
G_DECLARE_FINAL_TYPE (SlApplication, sl_application, SL, APPLICATION, AdwApplication)

GApplication *sl_application_new (void);
