/* The Flamegraph pane. It follows its document by itself, and computes only while it is mapped. */
#pragma once

#include <gtk/gtk.h>

#include "app/document/document.h"

GtkWidget *sl_flame_pane_new (SlDocument *document);
