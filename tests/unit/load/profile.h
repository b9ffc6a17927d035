/* Writes measureme profiles, byte by byte, in both versions. */
#pragma once

#include "model/trace.h"

enum
{
  EVENTS,
  STRINGS,
  INDEX,
  METADATA_ID = 100000001,
  FIRST_CONCRETE_ID = 100000003,
};

/* In place of an event's end. */
#define INSTANT ((UINT64_C (1) << 48) - 1)
#define INTEGER ((UINT64_C (1) << 48) - 2)

typedef struct
{
  uint32_t version;
  GString *streams[3];
  uint32_t thread; /* of the events to come */
  uint64_t kind;   /* theirs too; at first, the first string */
} Profile;

Profile new_profile (uint32_t version);

/* The id that the next string gets. */
uint64_t next_id (const Profile *profile);

/* Each @ in `text` is a reference to the next of `ids`, and | separates arguments. */
uint64_t add_string (const Profile *profile, const char *text, const uint64_t *ids);
void map_id (const Profile *profile, uint64_t virtual_id, uint64_t id);
void add_event (const Profile *profile, uint64_t id, uint64_t first, uint64_t second);

/* The file's bytes. The streams take turns, a page each. Frees the profile. */
GString *finish_profile (Profile *profile, size_t page_bytes);

/* Loads the profile as a pipe and as a regular file, which are read in opposite directions, and checks that both give
 * the same trace or the same error. Frees the profile. */
SlTrace *load_in_pages (Profile *profile, size_t page_bytes, GError **error);
