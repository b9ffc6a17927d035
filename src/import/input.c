#include "import/input.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "import/sink-private.h"

/* A container, or a kind of file that is refused by name. */
typedef struct
{
  SlText signature;
  size_t offset;
  gboolean (*matches) (SlText head); /* in place of a signature */

  /* One of these. */
  gboolean (*unwrap) (SlInput *input, SlSource *source, const char *name, GError **error);
  const char *refusal;
} Kind;

/* Takes `converted`. */
static gboolean
read_through (SlInput *input, SlSource *converted, const char *name, GError **error)
{
  g_autoptr (SlSource) source = converted;

  /* A loader may stop before the end, at a damaged page or the end of an archive, but the checksum comes last. */
  return sl_input_read (input, source, name, error) && sl_source_skip_rest (source, error);
}

static gboolean
unwrap_gzip (SlInput *input, SlSource *source, const char *name, GError **error)
{
  g_autoptr (GZlibDecompressor) converter = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);

  return read_through (input, sl_source_convert (source, G_CONVERTER (converter), TRUE, input->job), name, error);
}

static gboolean
unwrap_zstd (SlInput *input, SlSource *source, const char *name, GError **error)
{
  return read_through (input, sl_source_unzstd (source, input->job), name, error);
}

static gboolean
unwrap_utf16 (SlInput *input, SlSource *source, const char *name, GError **error)
{
  g_autoptr (GCharsetConverter) converter = g_charset_converter_new ("UTF-8", "UTF-16", error);

  return converter
         && read_through (input, sl_source_convert (source, G_CONVERTER (converter), FALSE, input->job), name, error);
}

static gboolean
has_text_before_json (SlText head)
{
  return memmem (head.bytes, head.length, "\"ph\"", 4) || memmem (head.bytes, head.length, "\"traceEvents\"", 13);
}

/* Text can start with "BZh" too. A block or the stream's end follows the digit. */
static gboolean
is_bzip2 (SlText head)
{
  return head.length >= 10 && memcmp (head.bytes, "BZh", 3) == 0
         && (memcmp (head.bytes + 4, "1AY&SY", 6) == 0 || memcmp (head.bytes + 4, "\x17\x72\x45\x38\x50\x90", 6) == 0);
}

static gboolean
is_all_zeroes (SlText head)
{
  return head.bytes[0] == '\0' && memcmp (head.bytes, head.bytes + 1, head.length - 1) == 0;
}

#define SIGNATURE(bytes)                                                                                               \
  {                                                                                                                    \
    bytes, sizeof (bytes) - 1                                                                                          \
  }

static const Kind CONTAINERS[] = {
  { SIGNATURE ("\x1F\x8B"), .unwrap = unwrap_gzip },
  { SIGNATURE ("\xFF\xFE"), .unwrap = unwrap_utf16 },
  { SIGNATURE ("\xFE\xFF"), .unwrap = unwrap_utf16 },
  { SIGNATURE ("PK\x03\x04"), .unwrap = sl_load_archive },
  { SIGNATURE ("\x28\xB5\x2F\xFD"), .unwrap = unwrap_zstd },
  { SIGNATURE ("\x50\x2A\x4D\x18"), .unwrap = unwrap_zstd }, /* pzstd starts with a frame to skip */
  { SIGNATURE ("\xFD"
               "7zXZ"),
    .unwrap = sl_load_archive },
  { SIGNATURE ("PERFILE2"), .unwrap = sl_load_perf_data },
  { .matches = is_bzip2, .unwrap = sl_load_archive },
  { SIGNATURE ("ustar\0"), 257, .unwrap = sl_load_archive },
  { SIGNATURE ("ustar  \0"), 257, .unwrap = sl_load_archive },
};

static const Kind REFUSED[] = {
  { SIGNATURE ("PK\x05\x06"), .refusal = N_ ("the archive is empty") },
  { .matches = is_all_zeroes, .refusal = N_ ("it is an empty tar archive, or has nothing but zeroes") },
  { SIGNATURE ("\xFFlprofi\x81"), .refusal = N_ ("it is LLVM’s coverage or PGO data, not a trace") },
  { SIGNATURE ("\x81rforpl\xFF"), .refusal = N_ ("it is LLVM’s raw coverage or PGO data, not a trace") },
  { SIGNATURE ("MMES"), .refusal = N_ ("it is a measureme profile in three files, older than versions 8 and 9") },
  { SIGNATURE ("\x7F"
               "ELF"),
    .refusal = N_ ("it is a program or an object file, not a trace") },
  { .matches = has_text_before_json,
    .refusal = N_ ("not a Chrome trace as it stands: other text comes before the JSON") },
};

static const Kind *
find_kind (const Kind *kinds, size_t n, SlText head)
{
  for (const Kind *kind = kinds; kind < kinds + n && head.length > 0; kind++)
    if (kind->matches ? kind->matches (head)
                      : head.length >= kind->offset + kind->signature.length
                            && memcmp (head.bytes + kind->offset, kind->signature.bytes, kind->signature.length) == 0)
      return kind;
  return NULL;
}

static const SlLoader *
find_loader (SlText head, gboolean only_if_named)
{
  for (const SlLoader *loader = sl_loaders; loader->load && head.length > 0; loader++)
    if (loader->only_if_named == only_if_named
        && (loader->signature ? head.length >= strlen (loader->signature)
                                    && memcmp (head.bytes, loader->signature, strlen (loader->signature)) == 0
                              : loader->recognises (head)))
      return loader;
  return NULL;
}

static gboolean
unwrap (SlInput *input, const Kind *container, SlSource *source, const char *name, GError **error)
{
  if (input->depth == SL_MAX_CONTAINER_DEPTH)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("it is packed more often than the limit of %d times"),
                   SL_MAX_CONTAINER_DEPTH);
      return FALSE;
    }

  uint32_t n_files = input->files->len;
  input->depth++;
  gboolean done = container->unwrap (input, source, name, error);
  input->depth--;
  if (!done)
    g_ptr_array_set_size (input->files, (gint) n_files);
  return done;
}

/* Only a file that is read backwards is sifted, and that can be read again. */
static SlSink *
fill_sink (const SlInput *input, const SlLoader *loader, SlSource *source)
{
  for (SlExcerpt excerpt = input->excerpt;; excerpt = SL_WHOLE_TRACE)
    {
      SlSink *sink = sl_sink_new (loader->format, input->job);

      sink->excerpt = excerpt;
      sink->path = input->path;
      sink->draws_activity = input->draws_activity;
      loader->load (source, sink);
      if (!sink->needs_all)
        return sink;
      sl_sink_free (sink);
    }
}

static gboolean
load (SlInput *input, const SlLoader *loader, SlSource *source, const char *name, GError **error)
{
  g_autoptr (SlSink) sink = fill_sink (input, loader, source);

  if (sl_source_was_cut (source))
    sl_sink_note (sink, SL_NOTE_TRUNCATED, sl_place_in_file (SL_NO_OFFSET), NULL);

  SlLoadedFile *file = sl_sink_finish (sink, error);
  if (!file)
    return FALSE;
  *sl_array_add (&file->trace->files)
      = (SlFile){ sl_trace_keep (file->trace, sl_text (name)), file->trace->producer,
                  input->path ? sl_trace_keep (file->trace, sl_text (input->path)) : NULL,
                  g_str_equal (loader->format, "perfetto") };
  g_ptr_array_add (input->files, file);
  return TRUE;
}

gboolean
sl_input_read (SlInput *input, SlSource *source, const char *name, GError **error)
{
  SlText head;

  if (!sl_source_peek (source, &head, error))
    return FALSE;

  const Kind *container = find_kind (CONTAINERS, G_N_ELEMENTS (CONTAINERS), head);
  if (container)
    return unwrap (input, container, source, name, error);

  const SlLoader *loader = find_loader (head, FALSE);
  const Kind *refused = find_kind (REFUSED, G_N_ELEMENTS (REFUSED), head);
  input->looks_like_trace |= (loader && !g_str_equal (loader->format, "chrome")) || has_text_before_json (head)
                             || ((head.length == 0 || is_all_zeroes (head)) && sl_is_trace_name (name));
  if (loader || (!refused && input->named_directly && (loader = find_loader (head, TRUE))))
    return load (input, loader, source, name, error);
  g_set_error_literal (
      error, SL_ERROR, SL_ERROR_NOT_A_TRACE,
      sl_source_was_cut (source) ? _ ("it is cut short, with no events before the cut")
      : refused                  ? _ (refused->refusal)
      : head.length == 0
          ? _ ("the file is empty")
          : _ ("not a Chrome trace, a Perfetto trace, a measureme profile, a sampled profile or a build log"));
  return FALSE;
}

gboolean
sl_input_can_skip (const GError *error, gboolean named_directly)
{
  if (named_directly)
    return g_error_matches (error, SL_ERROR, SL_ERROR_NOT_A_TRACE);
  return !g_error_matches (error, SL_ERROR, SL_ERROR_LIMIT)
         && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

void
sl_input_skip (SlInput *input, const char *name, const char *cause)
{
  if (input->n_skipped++ == 0)
    input->first_skipped = g_strdup_printf ("%s (%s)", name, cause);
}

gboolean
sl_is_trace_name (const char *path)
{
  static const char *const parts[] = { ".json", ".mm_profdata", ".cpuprofile", ".pftrace", ".perfetto",
                                       ".pb",   ".pprof",       ".folded",     "perf.",    "cargo-timing" };
  const char *name = strrchr (path, '/') ? strrchr (path, '/') + 1 : path;

  for (size_t i = 0; i < G_N_ELEMENTS (parts) && name[0] != '.'; i++)
    if (strstr (name, parts[i]))
      return TRUE;
  return g_str_equal (name, ".ninja_log");
}
