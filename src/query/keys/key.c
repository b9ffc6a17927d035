#include "query/keys/key.h"

#include <glib/gi18n-lib.h>
#include <inttypes.h>

#include "base/error.h"
#include "model/args.h"
#include "model/format.h"
#include "model/full-names.h"
#include "query/keys/during.h"
#include "query/keys/quoting.h"

#define ARGUMENT_PREFIX "arg."
#define DURING_PREFIX "during."
#define FRAME_PREFIX "frame."

static const struct
{
  const char *name, *title;
} fixed_keys[SL_KEY_ARG] = {
  [SL_KEY_NAME] = { "name", N_ ("Name") },
  [SL_KEY_CAT] = { "cat", N_ ("Category") },
  [SL_KEY_DETAIL] = { "detail", N_ ("Detail") },
  [SL_KEY_KIND] = { "kind", N_ ("Kind") },
  [SL_KEY_THREAD] = { "thread", N_ ("Thread") },
  [SL_KEY_PROCESS] = { "process", N_ ("Process") },
  [SL_KEY_FILE] = { "file", N_ ("File") },
  [SL_KEY_PID] = { "pid", N_ ("Process ID") },
  [SL_KEY_TID] = { "tid", N_ ("Thread ID") },
  [SL_KEY_TRACK] = { "track", N_ ("Track") },
  [SL_KEY_TRACK_PATH] = { "track_path", N_ ("Track Path") },
  [SL_KEY_DEPTH] = { "depth", N_ ("Depth") },
  [SL_KEY_FULL_NAME] = { "full_name", N_ ("Name") },
  [SL_KEY_FULL_THREAD] = { "full_thread", N_ ("Thread") },
  [SL_KEY_FULL_PROCESS] = { "full_process", N_ ("Process") },
  [SL_KEY_ITEM] = { "item", N_ ("Item") },
};

const char *
sl_key_type_name (SlKeyType type)
{
  return fixed_keys[type].name;
}

static const char *
skip_bare_part (const char *at)
{
  while ((uint8_t) *at > ' ' && !strchr (".,\"\\()=!:~<>\x7f", *at))
    at++;
  return at;
}

static char *
write_path (const char *first, const char *const *path)
{
  GString *text = g_string_new (first);

  for (; *path; path++)
    {
      g_string_append_c (text, '.');
      if (**path && !*skip_bare_part (*path))
        g_string_append (text, *path);
      else
        sl_quoted_append (text, sl_text (*path));
    }
  return g_string_free (text, FALSE);
}

char *
sl_key_for_argument (const char *const *path)
{
  return write_path ("arg", path);
}

char *
sl_key_for_during (const char *name)
{
  return write_path ("during", (const char *const[]){ name, NULL });
}

/* Reads `.part."other part"`. */
static GStrv
scan_path (const char *at, const char **end)
{
  g_autoptr (GStrvBuilder) path = g_strv_builder_new ();

  while (*at == '.')
    {
      g_autoptr (GString) part = g_string_new (NULL);
      const char *start = at + 1;

      at = *start == '"' ? sl_quoted_scan (start, part) : skip_bare_part (start);
      if (!at || at == start)
        return NULL;
      if (*start != '"')
        g_string_append_len (part, start, at - start);
      g_strv_builder_add (path, part->str);
    }
  *end = at;
  return g_strv_builder_end (path);
}

static SlKey *
key_new (SlKeyType type, GStrv path)
{
  SlKey *key = g_new (SlKey, 1);

  key->type = type;
  key->path = path;
  key->text = type == SL_KEY_DURING ? sl_key_for_during (path[0])
              : path                ? sl_key_for_argument ((const char *const *) path)
                                    : g_strdup (fixed_keys[type].name);
  return key;
}

static const struct
{
  const char *name, *title;
} frame_keys[]
    = { { "frame.module", N_ ("Module") }, { "frame.file", N_ ("Source File") }, { "frame.line", N_ ("Line") } };

/* Each is another name for an argument. */
static SlKey *
scan_frame_key (const char *text, const char **end)
{
  *end = skip_bare_part (strchr (text, '.') + 1);
  for (size_t i = 0; i < G_N_ELEMENTS (frame_keys); i++)
    if (sl_text_equal (sl_text (frame_keys[i].name), (SlText){ text, *end - text }))
      return g_memdup2 (&(SlKey){ SL_KEY_ARG, g_strsplit (frame_keys[i].name + strlen (FRAME_PREFIX), ".", 1),
                                  g_strdup (frame_keys[i].name) },
                        sizeof (SlKey));
  return NULL;
}

SlKey *
sl_key_scan (const char *text, const char **end)
{
  if (g_str_has_prefix (text, FRAME_PREFIX))
    return scan_frame_key (text, end);
  if (g_str_has_prefix (text, ARGUMENT_PREFIX))
    {
      GStrv path = scan_path (strchr (text, '.'), end);
      return path ? key_new (SL_KEY_ARG, path) : NULL;
    }
  if (g_str_has_prefix (text, DURING_PREFIX))
    {
      /* A name has no parts, so its dots need no quotes. */
      g_auto (GStrv) parts = scan_path (strchr (text, '.'), end);
      return parts
                 ? key_new (SL_KEY_DURING, g_memdup2 ((char *[]){ g_strjoinv (".", parts), NULL }, 2 * sizeof (char *)))
                 : NULL;
    }

  *end = skip_bare_part (text);
  for (SlKeyType type = 0; type < SL_KEY_ARG; type++)
    if (sl_text_equal (sl_text (fixed_keys[type].name), (SlText){ text, *end - text }))
      return key_new (type, NULL);
  return NULL;
}

void
sl_key_refuse (const char *text, const char *others, GError **error)
{
  g_autoptr (GString) names = g_string_new (others);
  g_autofree char *shown = sl_format_line (sl_text (text), 60);

  for (SlKeyType type = 0; type < SL_KEY_ARG; type++)
    g_string_append_printf (names, "%s, ", fixed_keys[type].name);
  g_set_error (
      error, SL_ERROR, SL_ERROR_USAGE, _ ("“%s” is not a key; the keys are %s"), shown,
      g_string_append (names, "frame.module, frame.file, frame.line, " ARGUMENT_PREFIX "PATH, " DURING_PREFIX "NAME")
          ->str);
}

SlKey *
sl_key_parse (const char *text, GError **error)
{
  const char *end;
  g_autoptr (SlKey) key = g_utf8_validate (text, -1, NULL) ? sl_key_scan (text, &end) : NULL;

  if (key && *end == '\0')
    return g_steal_pointer (&key);
  sl_key_refuse (text, "", error);
  return NULL;
}

void
sl_key_free (SlKey *key)
{
  if (!key)
    return;
  g_strfreev (key->path);
  g_free (key->text);
  g_free (key);
}

GStrv
sl_key_split (const char *text, GError **error)
{
  g_autoptr (GPtrArray) keys = g_ptr_array_new_with_free_func (g_free);
  gboolean valid = g_utf8_validate (text, -1, NULL);

  for (const char *end;; text = end + 1)
    {
      text += strspn (text, " ");
      g_autoptr (SlKey) key = valid ? sl_key_scan (text, &end) : NULL;
      if (key)
        end += strspn (end, " ");
      if (!key || (*end != ',' && *end != '\0'))
        {
          sl_key_refuse (text, "", error);
          return NULL;
        }
      if (!g_ptr_array_find_with_equal_func (keys, key->text, g_str_equal, NULL))
        g_ptr_array_add (keys, g_strdup (key->text));
      if (*end == '\0')
        break;
    }
  g_ptr_array_add (keys, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&keys), FALSE);
}

static const char *
key_in_full (const SlTrace *trace, const char *key, gboolean comparing)
{
  if (g_str_equal (key, "name") && sl_trace_has_asides (trace))
    return fixed_keys[SL_KEY_FULL_NAME].name;
  if (g_str_equal (key, "thread") && !comparing && sl_trace_has_namesakes (trace, SL_TRACK_THREAD))
    return fixed_keys[SL_KEY_FULL_THREAD].name;
  if (g_str_equal (key, "process") && !comparing && sl_trace_has_namesakes (trace, SL_TRACK_PROCESS))
    return fixed_keys[SL_KEY_FULL_PROCESS].name;
  return key;
}

GStrv
sl_keys_in_full (const SlTrace *trace, const char *const *keys, gboolean comparing)
{
  g_autoptr (GStrvBuilder) full = g_strv_builder_new ();

  for (const char *const *key = keys; *key; key++)
    {
      const char *other = key_in_full (trace, *key, comparing);

      if (other == *key || !g_strv_contains (keys, other))
        g_strv_builder_add (full, other);
    }
  return g_strv_builder_end (full);
}

char *
sl_key_title (const char *key)
{
  g_autoptr (SlKey) parsed = sl_key_parse (key, NULL);

  for (size_t i = 0; i < G_N_ELEMENTS (frame_keys); i++)
    if (g_str_equal (key, frame_keys[i].name))
      return g_strdup (_ (frame_keys[i].title));
  if (parsed && !parsed->path)
    return g_strdup (_ (fixed_keys[parsed->type].title));

  g_autofree char *path = parsed ? g_strjoinv (".", parsed->path) : g_strdup (key);
  g_autofree char *line = sl_format_line (sl_text (path), 200);
  /* Translators: a column's heading; %s is the name of some spans */
  return parsed && parsed->type == SL_KEY_DURING ? g_strdup_printf (_ ("During %s"), line) : g_steal_pointer (&line);
}

SlText
sl_key_row_text (SlKeyType type, const SlTrace *trace, uint32_t row_index, GString *scratch)
{
  const SlRow *row = &trace->rows.items[row_index];
  const SlTrack *track = &trace->tracks.items[row->track];
  const SlTrack *process = sl_trace_track (trace, track->process);

  switch (type)
    {
    case SL_KEY_KIND:
      return sl_text (sl_kind_name (row->kind));
    case SL_KEY_PROCESS:
      return sl_text (process->name);
    case SL_KEY_FULL_PROCESS:
      return sl_text (process->full_name);
    case SL_KEY_FILE:
      return sl_text (trace->files.items[track->file].name);
    case SL_KEY_PID:
      return sl_text (process->id);
    case SL_KEY_TRACK:
      return sl_text (track->name);
    case SL_KEY_TRACK_PATH:
      sl_trace_track_path (trace, row->track, scratch);
      return (SlText){ scratch->str, scratch->len };
    default:
      g_string_printf (scratch, "%" PRIu32, row->depth);
      return (SlText){ scratch->str, scratch->len };
    }
}

SlText
sl_key_thread_text (SlKeyType type, const SlTrace *trace, uint32_t thread)
{
  const SlTrack *track = sl_trace_track (trace, thread);

  return track->type != SL_TRACK_THREAD ? SL_TEXT ("")
                                        : sl_text (type == SL_KEY_TID           ? track->id
                                                   : type == SL_KEY_FULL_THREAD ? track->full_name
                                                                                : track->name);
}

SlText
sl_key_subject (const SlTrace *trace, SlSpanRef ref, GString *scratch)
{
  SlSpan span = sl_trace_span (trace, ref);
  const char *name = sl_trace_name (trace, span)->name;
  SlValue value;
  SlText detail = sl_args_detail (trace, span.args, name, &value) ? sl_value_text (&value, scratch) : SL_TEXT ("");

  return detail.length > 0 ? detail : sl_text (name);
}

SlText
sl_key_text (const SlKey *key, const SlTrace *trace, SlSpanRef ref, GString *scratch)
{
  const SlName *name = key->type <= SL_KEY_DETAIL || key->type == SL_KEY_ITEM
                           ? sl_trace_name (trace, sl_trace_span (trace, ref))
                           : NULL;
  SlValue value;

  switch (key->type)
    {
    case SL_KEY_NAME:
      return sl_interner_get (trace->texts, name->name_text);
    case SL_KEY_CAT:
      return sl_interner_get (trace->texts, name->cat_text);
    case SL_KEY_FULL_NAME:
      return sl_full_name (trace, sl_trace_name (trace, sl_trace_span (trace, ref)), scratch);
    case SL_KEY_DETAIL:
      return sl_args_detail (trace, sl_trace_span (trace, ref).args, name->name, &value)
                 ? sl_value_text (&value, scratch)
                 : SL_TEXT ("");
    case SL_KEY_ITEM:
      return sl_args_detail (trace, sl_trace_span (trace, ref).args, name->name, &value)
                 ? sl_item_of (trace, sl_value_text (&value, scratch), scratch)
                 : SL_TEXT ("");
    case SL_KEY_ARG:
      return sl_args_lookup (trace, sl_trace_span (trace, ref).args, (const char *const *) key->path, &value)
                 ? sl_value_text (&value, scratch)
                 : SL_TEXT ("");
    case SL_KEY_DURING:
      ref = sl_during_search (trace, key->path[0], ref);
      return ref == SL_NO_SPAN ? SL_TEXT ("") : sl_key_subject (trace, ref, scratch);
    case SL_KEY_THREAD:
    case SL_KEY_FULL_THREAD:
    case SL_KEY_TID:
      return sl_key_thread_text (key->type, trace, sl_trace_span_thread (trace, ref));
    default:
      return sl_key_row_text (key->type, trace, sl_span_ref_row (ref), scratch);
    }
}
