/* Reads a perf.data through `perf script`, which knows the symbols of this machine. */
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "import/input.h"

enum
{
  /* perf asks addr2line about every frame of every sample, which takes minutes for a large file. */
  LARGEST_WITH_LINES = 8 << 20,
  LONGEST_COMPLAINT = 400,
  TEXT_PER_BYTE = 5, /* roughly, to guess how much of a recording a preview has */
};

#define ADVICE N_ ("run “perf script -i FILE > FILE.txt” where it was recorded, and open that")

typedef struct
{
  GInputStream *text;
  SlJob *job;
  uint64_t allowed; /* bytes more */
} Printing;

static int64_t
read_text (gpointer state, char *buffer, uint64_t size, GError **error)
{
  Printing *printing = state;
  int64_t length = g_input_stream_read (printing->text, buffer, MIN (size, printing->allowed),
                                        sl_job_read_cancellable (printing->job), error);

  printing->allowed -= (uint64_t) MAX (length, 0);
  return length;
}

/* perf may not download symbols, and what it says goes to `complaints`. */
static GSubprocess *
start_perf (const char *path, gboolean with_lines, int complaints, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_autoptr (GError) cause = NULL;

  g_subprocess_launcher_unsetenv (launcher, "DEBUGINFOD_URLS");
  g_subprocess_launcher_take_stderr_fd (launcher, dup (complaints));

  GSubprocess *perf
      = g_subprocess_launcher_spawn (launcher, &cause, "perf", "script", "-i", absolute, "--ns", "--full-source-path",
                                     "-F", with_lines ? "+pid,+ip,+sym,+dso,+srcline" : "+pid", NULL);
  if (!perf)
    g_set_error (error, SL_ERROR, SL_ERROR_NOT_A_TRACE,
                 _ ("it is a recording by perf, which cannot be started here (%s); %s"), cause->message, _ (ADVICE));
  return perf;
}

static void
explain_failure (int complaints, GError **error)
{
  char said[LONGEST_COMPLAINT];
  g_autofree char *valid = g_utf8_make_valid (said, MAX (pread (complaints, said, sizeof said, 0), 0));

  g_set_error (error, SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("“perf script” cannot read it: %s"), g_strstrip (valid));
}

/* A preview has no source lines, which can take perf seconds for even a small file. */
gboolean
sl_load_perf_data (SlInput *input, SlSource *source, const char *name, GError **error)
{
  g_autoptr (GError) cause = NULL;
  uint64_t size, allowed = sl_job_bytes_allowed (input->job);
  gboolean is_preview = allowed != UINT64_MAX;

  input->looks_like_trace = TRUE;
  if (!input->path || sl_source_file (source, &size) < 0)
    {
      g_set_error (error, SL_ERROR, SL_ERROR_NOT_A_TRACE, _ ("perf reads its recordings only from plain files; %s"),
                   _ (ADVICE));
      return FALSE;
    }

  int complaints = memfd_create ("perf", MFD_CLOEXEC);
  g_autoptr (GSubprocess) perf = start_perf (input->path, size <= LARGEST_WITH_LINES && !is_preview, complaints, error);
  Printing printing = { perf ? g_subprocess_get_stdout_pipe (perf) : NULL, input->job, allowed };
  g_autoptr (SlSource) text = sl_source_new (read_text, &printing, NULL);
  gboolean is_read = perf && sl_input_read (input, text, name, &cause);

  if (is_preview)
    {
      sl_source_set_stopped (source);
      sl_job_advance (input->job, printing.allowed > 0 ? size : MIN (allowed / TEXT_PER_BYTE, size / 2));
    }
  if (perf && (is_preview || (cause && !g_error_matches (cause, SL_ERROR, SL_ERROR_NOT_A_TRACE))))
    {
      g_subprocess_force_exit (perf);
      if (cause)
        g_propagate_error (error, g_steal_pointer (&cause));
    }
  else if (perf
           && (!g_input_stream_close (printing.text, NULL, NULL) || !g_subprocess_wait_check (perf, NULL, NULL)
               || !is_read))
    {
      explain_failure (complaints, error);
      is_read = FALSE;
    }
  if (is_read && size > LARGEST_WITH_LINES)
    {
      SlLoadedFile *file = g_ptr_array_index (input->files, input->files->len - 1);
      sl_repair_count (&file->repairs[SL_NOTE_NO_LINES], 0, NULL);
    }
  close (complaints);
  return is_read;
}
