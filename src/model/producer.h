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
} SlClues;

typedef struct SlProducer SlProducer;
typedef struct SlReportPlan SlReportPlan;

struct SlProducer
{
  const char *name;  /* in `info`, in views and in converted files */
  const char *title; /* in the window, or NULL to say nothing */
  gboolean (*wrote) (const SlClues *clues);
  const SlProducer *helps;    /* NULL, or the producer whose trace it still is with this one's files among them */
  const SlReportPlan *report; /* NULL for the general one */
  gboolean has_views;         /* built-in ones */
  gboolean lanes_are_stacks;  /* even where some of their spans cross */
  gboolean named_after_file;  /* among several files, since every run has the same name */
  gboolean has_no_pid;
};

/* The table in producers/. It ends with NULL, and the first that wrote a file is taken. */
extern const SlProducer *const sl_producers[];

/* The last of them, for any other trace. */
extern const SlProducer sl_producer_other;
