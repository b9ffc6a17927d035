/* Transforms: changes to the stacks of samples, written as "focus:main". */
#pragma once

#include <glib.h>

typedef enum
{
  SL_TRANSFORM_FOCUS,
  SL_TRANSFORM_MERGE,
  SL_TRANSFORM_MODULE,
  SL_TRANSFORM_RECURSION,
  SL_TRANSFORM_DROP,
} SlTransformType;

typedef struct
{
  SlTransformType type;
  const char *subject; /* a function or a module; empty only for the recursion of all functions */
} SlTransform;

/* The result points into `text`. Fails with SL_ERROR_USAGE. */
gboolean sl_transform_parse (const char *text, SlTransform *transform, GError **error);

/* What to derive a trace's spans of kind `sample` by. All zeroes is the file's own metric, and no transform. */
typedef struct
{
  const char *metric;          /* one that the trace lacks is as none */
  const GPtrArray *transforms; /* of texts, in the order to apply them; or NULL */
} SlSampling;
