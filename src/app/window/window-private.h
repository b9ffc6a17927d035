/* What the files of the window share. */
#pragma once

#include "app/document/document.h"
#include "app/document/pacer.h"
#include "app/document/watch.h"
#include "app/widgets/progress.h"
#include "app/widgets/toast.h"
#include "app/window/keeper.h"
#include "app/window/window.h"

struct _SlWindow
{
  AdwApplicationWindow parent_instance;

  AdwWindowTitle *title;
  GtkMenuButton *facts_button, *compare_button, *run_button;
  GtkWidget *palette; /* NULL until it is first shown */
  SlToast *toast;
  GtkStack *pages;
  AdwStatusPage *loading_page, *waiting_page, *error_page;
  GtkProgressBar *loading_bar;
  GtkRevealer *changed_bar, *stopped_bar;
  AdwBin *workspace_bin;
  SlProgress *progress;

  SlActivity *activity;
  SlRunner *loader, *baseline_loader, *picture_copier, *change_checker;
  SlWatch *watch;
  uint64_t stamp; /* of the files when they were last loaded or checked */
  gboolean has_unloaded_change;
  SlView *first_view;
  char *first_selection;
  SlTrace *next_baseline; /* the trace on show, until the one that is reloaded to be compared with it comes */
  SlExcerpt excerpt;      /* to load */
  GStrv paths;            /* of the last attempt to open, for trying again */
  SlDocument *document;   /* this and the next two are NULL until a trace has opened */
  SlWorkspace *workspace;
  SlKeeper *keeper;

  SlPacer *pacer;       /* NULL unless it follows */
  GPtrArray *spools;    /* of SlSpool, for the pipes among the paths if it followed them from the start */
  GStrv read_paths;     /* the paths, with each spool's in place of its pipe's */
  gboolean has_ended;   /* the last load was of pipes that had all ended */
  gboolean lacks_trace; /* the last load that followed found none */
};

/* window.c */
void sl_window_show_page (SlWindow *self, const char *name);
void sl_window_show_document (SlWindow *self, SlDocument *document);
gboolean sl_window_is_waiting (SlWindow *self);

/* window-status.c: the title, and all else that says what state the trace is in. */
void sl_window_show_status (SlWindow *self);

/* Offers to load a partial trace whole, unless that is under way. */
void sl_window_update_stopped (SlWindow *self);

/* Whether it shows a preview, or what a load had read when it was stopped. */
gboolean sl_window_is_partial (SlWindow *self);

/* window-preview.c */

/* From any thread, to the window whose loader has this SlJob. */
void sl_window_post_preview (SlTrace *trace, gpointer job);

/* Whether a trace has at least as much of the files as the one on show. */
gboolean sl_window_gains_by (SlWindow *self, const SlTrace *trace);

/* Shows the load under way with a button that stops it. */
void sl_window_offer_stop (SlWindow *self);

/* window-load.c */

/* In a new document, or in place of the trace that is open. */
void sl_window_show_trace (SlWindow *self, SlTrace *trace);
void sl_window_show_error (SlWindow *self, const GError *error);
gboolean sl_window_can_reload (SlWindow *self);
void sl_window_reload (SlWindow *self);

/* Reloads, and the trace that was on show becomes the baseline. */
void sl_window_reload_and_compare (SlWindow *self);
void sl_window_take_next_baseline (SlWindow *self);

/* Offers to reload if the files' stamp has changed. Monitors hear nothing through Flatpak's document portal. */
void sl_window_check_for_change (SlWindow *self);
void sl_window_dismiss_change (SlWindow *self);
void sl_window_cancel_loading (SlWindow *self);
void sl_window_compare_with (SlWindow *self, const char *const *paths);

/* window-follow.c */

/* Fills in `spools` and `read_paths`. */
gboolean sl_window_spool_pipes (SlWindow *self, GError **error);

/* Shows why the files that it follows are no trace yet. */
void sl_window_wait_for_trace (SlWindow *self, const GError *error);

/* Gives a trace that was read from spools the names of their pipes. */
void sl_window_name_pipes (SlWindow *self, SlTrace *trace);

/* The message, with the names of pipes for the paths of their spools. */
char *sl_window_explain (SlWindow *self, const GError *error);

/* Whether more may come of what it follows. */
gboolean sl_window_is_growing (SlWindow *self);

/* window-excerpt.c */
void sl_window_ask_for_excerpt (SlWindow *self);

/* For the title. NULL if all of the trace is loaded. */
char *sl_window_describe_excerpt (SlWindow *self);

/* window-export.c */
void sl_window_export_timeline (SlWindow *self, const char *suffix);
void sl_window_copy_timeline (SlWindow *self);
void sl_window_save_selection (SlWindow *self);
void sl_window_share (SlWindow *self, gboolean only_selected);

/* window-command.c */
void sl_window_copy_command (SlWindow *self);
void sl_window_copy_sql (SlWindow *self);
void sl_window_copy_select_command (SlWindow *self);

/* window-palette.c */
void sl_window_show_palette (SlWindow *self);

/* window-state.c: a JSON object. */
char *sl_window_describe (SlWindow *self);

void sl_window_actions_install (SlWindow *self);

/* Enables the actions that apply now. */
void sl_window_actions_update (SlWindow *self);

/* window-runs.c */
void sl_window_show_runs (SlWindow *self);
void sl_window_choose_run (SlWindow *self, const char *number);
void sl_window_toggle_leftovers (SlWindow *self);

/* In window-shift.c. The text is as `--shift` takes it, and the description is NULL for no shift. */
void sl_window_shift_samples (SlWindow *self, const char *text);
char *sl_window_describe_shift (SlWindow *self);
void sl_window_ask_for_shift (SlWindow *self);
