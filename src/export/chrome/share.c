/* The member "spanlane_share", which import/unshare.c reads. */
#include "export/chrome/writer.h"

static void
open_file (GString *out, const SlFile *file)
{
  sl_json_open (out, NULL, '{');
  sl_json_add_string (out, "name", file->name);
  sl_json_add_string (out, "producer", file->producer->name);
  if (file->is_protobuf)
    sl_json_add_boolean (out, "protobuf", TRUE);
  sl_json_open (out, "pids", '[');
}

/* A file's tracks follow each other. */
static void
write_files (SlChromeWriter *writer)
{
  const SlTrace *trace = writer->trace;
  const SlTrack *tracks = trace->tracks.items;
  uint32_t root = 0;

  sl_json_open (writer->text, "files", '[');
  for (uint32_t file = 0; file < trace->files.len; file++)
    {
      open_file (writer->text, &trace->files.items[file]);
      for (; root < trace->tracks.len && tracks[root].file <= file; root = tracks[root].after)
        if (tracks[root].type == SL_TRACK_PROCESS)
          sl_json_add_raw (writer->text, NULL, sl_text (writer->ids[root]));
      sl_json_close (writer->text, ']');
      sl_json_close (writer->text, '}');
    }
  sl_json_close (writer->text, ']');
}

static void
write_notes (const SlTrace *trace, GString *out)
{
  sl_json_open (out, "notes", '[');
  for (uint64_t i = 0; i < trace->notes.len; i++)
    {
      sl_json_open (out, NULL, '{');
      sl_json_add_string (out, "code", sl_note_code_name (trace->notes.items[i].code));
      sl_json_add_unsigned (out, "count", trace->notes.items[i].count);
      sl_json_add_string (out, "message", trace->notes.items[i].message);
      sl_json_close (out, '}');
    }
  sl_json_close (out, ']');
}

void
sl_chrome_write_share (SlChromeWriter *writer)
{
  sl_json_open (writer->text, "spanlane_share", '{');
  sl_json_add_raw (writer->text, "state", sl_text (writer->state));
  write_files (writer);
  write_notes (writer->trace, writer->text);
  sl_json_close (writer->text, '}');
  sl_json_new_line (writer->text);
}
