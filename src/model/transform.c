#include "model/transform.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"

gboolean
sl_transform_parse (const char *text, SlTransform *transform, GError **error)
{
  static const char *const names[] = { "focus", "merge", "collapse-module", "collapse-recursion", "drop" };
  size_t length = strcspn (text, ":");

  transform->subject = text + length + (text[length] == ':');
  for (transform->type = 0; transform->type < G_N_ELEMENTS (names); transform->type++)
    if (strlen (names[transform->type]) == length && g_str_has_prefix (text, names[transform->type])
        && (*transform->subject || transform->type == SL_TRANSFORM_RECURSION) && g_utf8_validate (text, -1, NULL))
      return TRUE;
  g_set_error_literal (error, SL_ERROR, SL_ERROR_USAGE,
                       _ ("a transform is focus:FUNCTION, merge:FUNCTION, drop:FUNCTION, collapse-module:MODULE or "
                          "collapse-recursion"));
  return FALSE;
}
