/* What Spanlane knows about a program that writes traces. Each is defined in a file of producers/. */
#pragma once

#include "base/json/value.h"
#include "model/name.h"

/* What a file shows of its origin, once all its events are read. */
typedef struct
{
  const char *format;  /* its loader's */
  const char *program; /* the first name that it gives a process, or "" */
  SlValue metadata;    /* an object */
  const SlName *names;
  uint64_t n_names;
  gboolean has_totals;
  const char *const *thread_names; /* ends with NULL */
} SlClues;

/* A category whose spans have the name of others, though they are other work. */
typedef struct
{
  const char *cat, *suffix;
} SlAside;

/* An unnamed thread is known by the longest of its first spans. */
typedef struct
{
  const char *span, *work; /* the span's name may have `*` for any start or end */
} SlThreadWork;

typedef struct SlProducer SlProducer;
typedef struct SlReportPlan SlReportPlan;

struct SlProducer
{
  const char *name;                         /* in `info`, in views and in converted files */
  const char *title;                        /* in the window, or NULL to say nothing */
  gboolean (*wrote) (const SlClues *clues); /* NULL if it wrote every file of its `format` */
  const char *format;
  const SlProducer *helps;    /* NULL, or the producer whose trace it still is with this one's files among them */
  const SlReportPlan *report; /* NULL for the general one */
  gboolean has_views;         /* built-in ones */
  gboolean lanes_are_stacks;  /* even where some of their spans cross */
  gboolean named_after_file;  /* among several files, since every run has the same name */
  gboolean has_no_pid;
  gboolean is_compiler; /* a build runs it once for a step */
  const char *probe;    /* NULL, or the name of a run in which a build only asks it about itself */

  /* For the window. Each list ends with NULL, and each of these may be NULL. */
  const char *first_pane, *first_pane_of_build;
  const char *const *main_threads; /* their names, the most telling first */
  const char *const *waits;        /* full names of spans that only wait, with `*` for any start or end */
  const SlAside *asides;
  const SlThreadWork *thread_works;

  /* These overwrite `out`, and may be NULL. */
  void (*item_of) (const char *detail, GString *out); /* what in the source a detail is about; it may be empty */
  void (*respell) (const char *text, GString *out);   /* the one spelling of a text with "{{" in it */
  void (*same_path) (const char *path, GString *out); /* a path as it is matched between two runs */
};

/* The table in producers/. It ends with NULL, and the first that wrote a file is taken. */
extern const SlProducer *const sl_producers[];

/* The last of them, for any other trace. */
extern const SlProducer sl_producer_other;
