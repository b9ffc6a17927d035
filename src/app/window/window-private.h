/* What the files of the window share. */
#pragma once

#include "app/document/document.h"
#include "app/document/watch.h"
#include "app/widgets/progress.h"
#include "app/widgets/toast.h"
#include "app/window/window.h"
#include "app/window/workspace.h"

struct _SlWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkMenuButton *facts_button;
  SlToast *toast;
  GtkStack *pages;
  AdwStatusPage *loading_page, *error_page;
  GtkProgressBar *loading_bar;
  GtkRevealer *changed_bar;
  AdwBin *workspace_bin;
  SlProgress *progress;

  SlActivity *activity;
  SlRunner *loader, *baseline_loader, *picture_copier, *change_checker;
  SlWatch *watch;
  uint64_t stamp; /* of the files when they were last loaded or checked */
  SlView *first_view;
  GStrv paths;          /* of the last attempt to open, for trying again */
  SlDocument *document; /* this and the next are NULL until a trace has opened */
  SlWorkspace *workspace;
};

/* window.c */
void sl_window_show_page (SlWindow *self, const char *name);
void sl_window_show_document (SlWindow *self, SlDocument *document);

/* window-load.c */

/* In a new document, or in place of the trace that is open. */
void sl_window_show_trace (SlWindow *self, const SlTrace *trace);
gboolean sl_window_can_reload (SlWindow *self);
void sl_window_reload (SlWindow *self);

/* Offers to reload if the files' stamp has changed. Monitors hear nothing through Flatpak's document portal. */
void sl_window_check_for_change (SlWindow *self);
void sl_window_dismiss_change (SlWindow *self);
void sl_window_cancel_loading (SlWindow *self);
void sl_window_compare_with (SlWindow *self, const char *const *paths);

/* window-export.c */
void sl_window_export_timeline (SlWindow *self, const char *suffix);
void sl_window_copy_timeline (SlWindow *self);
void sl_window_save_selection (SlWindow *self);

/* window-command.c */
void sl_window_copy_command (SlWindow *self);

/* window-state.c: a JSON object. */
char *sl_window_describe (SlWindow *self);

void sl_window_actions_install (SlWindow *self);

/* Enables the actions that apply now. */
void sl_window_actions_update (SlWindow *self);
