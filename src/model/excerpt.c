#include "model/excerpt.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "model/format.h"

static gboolean
parse_if_given (const char *text, int64_t *time, GError **error)
{
  return !text || !*text || sl_parse_time (text, time, error);
}

gboolean
sl_excerpt_parse (SlExcerpt *excerpt, const char *from, const char *to, const char *shortest, GError **error)
{
  if (!parse_if_given (from, &excerpt->range.from, error) || !parse_if_given (to, &excerpt->range.to, error)
      || !parse_if_given (shortest, &excerpt->shortest, error))
    return FALSE;
  if (excerpt->range.from > excerpt->range.to)
    g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE, _ ("the range starts after its end"));
  return excerpt->range.from <= excerpt->range.to;
}
