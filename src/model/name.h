/* A span's name and category. */
#pragma once

#include "model/hue.h"

/* Equal texts have equal ids in the trace's `texts`, and equal addresses. The empty text has id 0. */
typedef struct
{
  const char *name, *cat;
  uint32_t name_text, cat_text;
  uint8_t cname;       /* the colour that the trace asks for, or 0; two names may differ only in this */
  uint32_t place_text; /* where an anonymous function is written, or 0; the same holds for this */
} SlName;
