/* Views as versioned JSON files: the built-in ones, those the user has saved, and any other by its path. */
#pragma once

#include "query/view/stored.h"
#include "query/view/view.h"

/* A damaged or newer file fails with a message that names it. A view with no name takes the file's. */
SlView *sl_view_load (const char *path, GError **error);

SlView *sl_view_from_json (const char *json, size_t length, GError **error);
SlView *sl_view_from_node (JsonNode *root, GError **error);
char *sl_view_to_json (const SlView *view);
char *sl_view_to_json_line (const SlView *view);

typedef struct
{
  char *name;    /* what `--view` takes */
  char *path;    /* NULL for a built-in view */
  SlView *view;  /* NULL if the file is damaged or newer */
  char *problem; /* then, the message that says so */
} SlViewEntry;

/* An array of SlViewEntry that frees them: the built-in views, then the saved ones by name. */
GPtrArray *sl_view_list (void);

/* A saved view of this name, else a built-in one, else the file at this path. Text in braces is the JSON itself. */
SlView *sl_view_find (const char *name_or_path, GError **error);

/* The file that sl_view_find() reads, or NULL if it reads none. */
char *sl_view_find_file (const char *name_or_path);

/* Saves under the view's name in the user's data folder. It replaces a saved view of that name, unless that file is
 * damaged or newer. */
gboolean sl_view_save (const SlView *view, GError **error);
/* Saves the view of a file, under a name that no view has yet, and gives that name. */
char *sl_view_import (const char *path, GError **error);
gboolean sl_view_delete (const char *name, GError **error);
