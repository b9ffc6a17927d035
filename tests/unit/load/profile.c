#include "profile.h"

#include "describe.h"

static void
put (GString *stream, uint64_t value, size_t size)
{
  value = GUINT64_TO_LE (value);
  g_string_append_len (stream, (const char *) &value, (gssize) size);
}

static void
put_word (const Profile *profile, size_t stream, uint64_t value)
{
  put (profile->streams[stream], value, profile->version == 8 ? 4 : 8);
}

Profile
new_profile (uint32_t version)
{
  Profile profile
      = { version, { g_string_new ("MMES"), g_string_new ("MMSD"), g_string_new ("MMSI") }, 1, FIRST_CONCRETE_ID + 8 };

  for (size_t i = 0; i < 3; i++)
    put (profile.streams[i], profile.version, 4);
  return profile;
}

uint64_t
next_id (const Profile *profile)
{
  return FIRST_CONCRETE_ID + profile->streams[STRINGS]->len;
}

uint64_t
add_string (const Profile *profile, const char *text, const uint64_t *ids)
{
  uint64_t id = next_id (profile);

  for (; *text; text++)
    {
      g_string_append_c (profile->streams[STRINGS], *text == '@' ? '\xFE' : *text == '|' ? '\x1E' : *text);
      if (*text == '@' && ids)
        put_word (profile, STRINGS, *ids++);
    }
  g_string_append_c (profile->streams[STRINGS], '\xFF');
  return id;
}

void
map_id (const Profile *profile, uint64_t virtual_id, uint64_t id)
{
  put_word (profile, INDEX, virtual_id);
  put_word (profile, INDEX, id - FIRST_CONCRETE_ID);
}

void
add_event (const Profile *profile, uint64_t id, uint64_t first, uint64_t second)
{
  put_word (profile, EVENTS, profile->kind);
  put_word (profile, EVENTS, id);
  put (profile->streams[EVENTS], profile->thread, 4);
  put (profile->streams[EVENTS], first, 4);
  put (profile->streams[EVENTS], second, 4);
  put (profile->streams[EVENTS], first >> 32 << 16 | second >> 32, 4);
}

GString *
finish_profile (Profile *profile, size_t page_bytes)
{
  GString *file = g_string_new ("MMPD");

  put (file, profile->version, 4);
  for (size_t at = 0, before = 0; file->len > before; at += page_bytes)
    {
      before = file->len;
      for (size_t tag = 0; tag < 3; tag++)
        if (at < profile->streams[tag]->len)
          {
            size_t length = MIN (page_bytes, profile->streams[tag]->len - at);
            put (file, tag | length << 8, 5);
            g_string_append_len (file, profile->streams[tag]->str + at, (gssize) length);
          }
    }
  for (size_t tag = 0; tag < 3; tag++)
    g_string_free (profile->streams[tag], TRUE);
  return file;
}

SlTrace *
load_in_pages (Profile *profile, size_t page_bytes, GError **error)
{
  g_autoptr (GString) file = finish_profile (profile, page_bytes);
  g_autoptr (GError) pipe_error = NULL, file_error = NULL;
  SlTrace *piped = load_text (file->str, file->len, &pipe_error);
  g_autoptr (SlTrace) filed = load_as_file (file->str, file->len, &file_error);

  g_assert_cmpint (piped == NULL, ==, filed == NULL);
  if (!piped)
    {
      g_assert_cmpstr (strchr (pipe_error->message, ':'), ==, strchr (file_error->message, ':'));
      g_propagate_error (error, g_steal_pointer (&pipe_error));
      return NULL;
    }
  assert_same_trace (piped, filed);
  return piped;
}
