/* Reads zip, tar, xz and bzip2 through libarchive, and looks at each member like a file. */
#include <archive.h>
#include <archive_entry.h>
#include <glib/gi18n-lib.h>
#include <locale.h>

#include "base/error.h"
#include "import/input.h"

typedef struct
{
  struct archive *archive;
  SlSource *outer, *member;
  GError *read_error;
  gboolean drained, cut, failed;
  char buffer[64 << 10];
} Reader;

static la_ssize_t
feed (struct archive *archive, gpointer data, gconstpointer *bytes)
{
  Reader *reader = data;
  int64_t length = reader->read_error
                       ? -1
                       : sl_source_read (reader->outer, reader->buffer, sizeof reader->buffer, &reader->read_error);

  *bytes = reader->buffer;
  reader->drained = length == 0;
  return length;
}

/* Called when libarchive has failed. Running out of bytes is a cut, and keeps what came before. */
static gboolean
survives (Reader *reader, GError **error)
{
  const char *cause = archive_error_string (reader->archive);
  g_autofree char *valid = g_utf8_make_valid (cause ? cause : "", -1);

  if (reader->read_error)
    g_propagate_error (error, g_error_copy (reader->read_error));
  else if (reader->drained)
    reader->cut = TRUE;
  else
    g_set_error (error, SL_ERROR, SL_ERROR_INPUT, _ ("it is damaged and cannot be unpacked: %s"), g_strchomp (valid));
  reader->failed = !reader->cut;
  return reader->cut;
}

/* libarchive drops the bytes of a read that fails part way, so reads are small. */
static int64_t
read_member (gpointer state, char *buffer, uint64_t size, GError **error)
{
  Reader *reader = state;
  int64_t length = archive_read_data (reader->archive, buffer, MIN (size, 4096));

  if (length >= 0)
    return length;
  if (!survives (reader, error))
    return -1;
  sl_source_set_cut (reader->member);
  return 0;
}

static char *
name_of (struct archive_entry *entry, const char *outer_name)
{
  const char *path = archive_entry_pathname (entry) ? archive_entry_pathname (entry) : outer_name;

  return g_utf8_make_valid (path + (g_str_has_prefix (path, "./") ? 2 : 0), -1);
}

static gboolean
load_member (SlInput *input, Reader *reader, struct archive_entry *entry, const char *outer_name, GError **error)
{
  g_autoptr (SlSource) member = reader->member = sl_source_new (read_member, reader, NULL);

  if (archive_format (reader->archive) == ARCHIVE_FORMAT_RAW && archive_filter_count (reader->archive) == 1)
    {
      g_set_error_literal (error, SL_ERROR, SL_ERROR_INPUT,
                           _ ("it cannot be unpacked: its header is damaged or cut short"));
      return FALSE;
    }
  if (archive_format (reader->archive) == ARCHIVE_FORMAT_RAW)
    return sl_input_read (input, member, outer_name, error);

  g_autofree char *name = name_of (entry, outer_name);
  g_autoptr (GError) failure = NULL;
  gboolean named_directly = input->named_directly;

  const char *path = g_steal_pointer (&input->path);

  input->named_directly = FALSE;
  sl_input_read (input, member, name, &failure);
  input->named_directly = named_directly;
  input->path = path;
  if (failure && (reader->failed || !sl_input_can_skip (failure, FALSE)))
    {
      g_propagate_prefixed_error (error, g_steal_pointer (&failure), "%s: ", name);
      return FALSE;
    }
  if (failure)
    sl_input_skip (input, name, failure->message);
  return TRUE;
}

/* An archive is read once, from front to back, so a link cannot be followed. */
static gboolean
skip_link (SlInput *input, struct archive_entry *entry)
{
  const char *target = archive_entry_hardlink (entry) ? archive_entry_hardlink (entry) : archive_entry_symlink (entry);

  if (!target)
    return FALSE;

  g_autofree char *name = name_of (entry, ""), *valid = g_utf8_make_valid (target, -1);
  g_autofree char *cause = g_strdup_printf (_ ("it is a link to %s, and links in an archive are not followed"), valid);
  sl_input_skip (input, name, cause);
  return TRUE;
}

static gboolean
load_members (SlInput *input, Reader *reader, const char *name, GError **error)
{
  struct archive_entry *entry = NULL;

  if (archive_read_open (reader->archive, reader, NULL, feed, NULL) != ARCHIVE_OK)
    return survives (reader, error);
  while (!reader->cut)
    {
      int status = archive_read_next_header (reader->archive, &entry);
      if (status == ARCHIVE_EOF)
        break;
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return survives (reader, error);
      if (!sl_job_check (input->job, error)
          || (!skip_link (input, entry) && archive_entry_filetype (entry) == AE_IFREG
              && !load_member (input, reader, entry, name, error)))
        return FALSE;
    }
  return TRUE;
}

static gboolean
check_outcome (SlInput *input, const Reader *reader, uint32_t files_before, GError **error)
{
  if (input->files->len == files_before)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_NOT_A_TRACE,
                   reader->cut            ? _ ("it is cut short, with no events before the cut")
                   : input->first_skipped ? _ ("the archive has no traces in it; the first file is %s")
                                          : _ ("the archive is empty"),
                   input->first_skipped);
      return FALSE;
    }

  SlRepair *cut
      = &((SlLoadedFile *) g_ptr_array_index (input->files, input->files->len - 1))->repairs[SL_NOTE_TRUNCATED];
  if ((reader->cut || sl_source_was_cut (reader->outer)) && cut->count == 0)
    *cut = (SlRepair){ 1, sl_place_in_file (SL_NO_OFFSET), g_strdup (_ ("the archive ends after it")) };
  return TRUE;
}

gboolean
sl_load_archive (SlInput *input, SlSource *source, const char *name, GError **error)
{
  g_autofree Reader *reader = g_new0 (Reader, 1);
  uint32_t files_before = input->files->len;
  /* libarchive gives members' names in the thread's locale, and none where that cannot spell them. */
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", duplocale (LC_GLOBAL_LOCALE)), previous = uselocale (utf8);

  reader->archive = archive_read_new ();
  reader->outer = source;
  archive_read_support_filter_xz (reader->archive);
  archive_read_support_filter_bzip2 (reader->archive);
  archive_read_support_format_zip_streamable (reader->archive);
  archive_read_support_format_tar (reader->archive);
  archive_read_support_format_empty (reader->archive);
  archive_read_support_format_raw (reader->archive);

  gboolean done = load_members (input, reader, name, error) && check_outcome (input, reader, files_before, error);
  archive_read_free (reader->archive);
  g_clear_error (&reader->read_error);
  uselocale (previous);
  if (utf8)
    freelocale (utf8);
  return done;
}
