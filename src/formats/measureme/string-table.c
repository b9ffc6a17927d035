#include "formats/measureme/string-table.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/parallel.h"

enum
{
  SLICE_BYTES = 4 << 20,
  SMALLEST_PAGE_BYTES = 4096,
  ENTRIES_PER_READ = 8192,
  MAX_REFERENCE_DEPTH = 1000,
  /* A few references can stand for any amount of text. Real profiles expand to less than their size. */
  EXPANSION_PER_BYTE = 64,
  /* Up to this much is within that for any record, and is not counted: the count is shared by all workers. */
  FREE_EXPANSION = 512,
};

typedef struct
{
  SlStringTable *table;
  char *data;
} Loading;

/* Stands for every block that has no entry. It is never written. */
static char unused_block[SL_IDS_PER_BLOCK * SL_MAPPED_BYTES + sizeof (uint64_t)];

/* Reading the arguments is most of the work of naming an event, and can be done before all strings have come. It is
 * left for later where the text has not come yet, or is behind a virtual id, which may be mapped again. */
static gboolean
check_args (SlStringTable *table, uint64_t address)
{
  uint64_t args = address + 2 + table->word;

  if (args + 2 + table->word > table->length || !sl_string_has_args (table, table->data + address))
    return FALSE;
  if (sl_string_is_lone_reference (table, table->data + args))
    {
      uint64_t id = sl_read_word (table->data + args + 1, table->word);
      args = id >= SL_FIRST_CONCRETE_ID ? id - SL_FIRST_CONCRETE_ID : SL_NO_ADDRESS;
    }
  if (args <= table->checked_to || args >= table->length)
    return FALSE;

  const char *end = sl_string_plain_end (table, table->data + args);
  table->checked_to
      = (uint64_t) ((end ? end : (const char *) rawmemchr (table->data + args, (uint8_t) SL_STRING_END)) - table->data);
  return end != NULL;
}

static void
map_id (SlStringTable *table, uint64_t id, uint64_t address)
{
  if (id > SL_METADATA_ID)
    return;
  address = MIN (address, SL_PLAIN_ARGS - 1);
  if (table->pages->fd < 0 && check_args (table, address))
    address |= SL_PLAIN_ARGS;

  char **block = &table->blocks[id / SL_IDS_PER_BLOCK];
  if (G_UNLIKELY (*block == unused_block) && sl_sink_reserve (table->sink, 0))
    *block = sl_new0 (char, sizeof unused_block);
  if (*block != unused_block)
    memcpy (*block + id % SL_IDS_PER_BLOCK * SL_MAPPED_BYTES, &(uint64_t){ GUINT64_TO_LE (address) }, SL_MAPPED_BYTES);
}

/* Maps the entries that have come since the last call. */
static void
follow_index (SlStringTable *table)
{
  const SlPages *pages = table->pages;
  uint64_t entry_bytes = 2 * pages->word, n = sl_pages_count_records (pages, SL_STREAM_INDEX, entry_bytes);
  g_autofree char *entries = table->n_mapped < n ? g_malloc (ENTRIES_PER_READ * entry_bytes) : NULL;

  while (table->n_mapped < n && sl_sink_reserve (table->sink, 0))
    {
      uint64_t size = MIN (n - table->n_mapped, ENTRIES_PER_READ) * entry_bytes;
      if (!sl_pages_read (pages, SL_STREAM_INDEX, SL_STREAM_HEADER_BYTES + table->n_mapped * entry_bytes, entries,
                          size))
        return;
      for (const char *entry = entries; entry < entries + size; entry += entry_bytes)
        map_id (table, sl_read_word (entry, pages->word), sl_read_word (entry + pages->word, pages->word));
      table->n_mapped += size / entry_bytes;
    }
}

/* A later entry of the index wins, so that is one task. The others each read a slice of the strings. */
static void
load_piece (uint64_t task, uint32_t worker, gpointer data)
{
  const Loading *loading = data;
  uint64_t from = (task - 1) * SLICE_BYTES;

  if (task == 0)
    follow_index (loading->table);
  else if (sl_sink_reserve (loading->table->sink, 0))
    {
      uint64_t size = MIN (SLICE_BYTES, loading->table->length - from);

      /* A page fault inside a read would hold up every thread that allocates meanwhile. */
      for (uint64_t i = 0; i < size; i += SMALLEST_PAGE_BYTES)
        loading->data[from + i] = '\0';
      sl_pages_read (loading->table->pages, SL_STREAM_STRINGS, from, loading->data + from, size);
    }
}

SlStringTable *
sl_string_table_new (SlPages *pages, SlSink *sink)
{
  SlStringTable *table = g_new0 (SlStringTable, 1);

  table->pages = pages;
  table->sink = sink;
  for (size_t i = 0; i < G_N_ELEMENTS (table->blocks); i++)
    table->blocks[i] = unused_block;
  return table;
}

static void
set_data (SlStringTable *table, char *data)
{
  table->word = table->pages->word;
  table->data = data;
  table->length = table->pages->streams[SL_STREAM_STRINGS].length;
  if (data)
    memset (data + table->length, (uint8_t) SL_STRING_END, SL_STREAM_PADDING);
}

void
sl_string_table_follow (SlStringTable *table)
{
  set_data (table, table->pages->streams[SL_STREAM_STRINGS].bytes.items);
  follow_index (table);
  if (table->n_mapped > 0)
    sl_pages_drop_before (table->pages, SL_STREAM_INDEX, SL_STREAM_HEADER_BYTES + table->n_mapped * 2 * table->word);
}

/* Strings that are in memory stay where they are. */
gboolean
sl_string_table_finish (SlStringTable *table)
{
  SlPages *pages = table->pages;
  uint64_t length = pages->streams[SL_STREAM_STRINGS].length;

  if (!sl_sink_reserve (table->sink, pages->fd >= 0 ? length : 0))
    return FALSE;

  Loading loading = { table, sl_memory_resize (sl_pages_steal (pages, SL_STREAM_STRINGS), length + SL_STREAM_PADDING) };
  set_data (table, loading.data);
  table->store = g_bytes_new_with_free_func (loading.data, length, sl_free, loading.data);
  table->budget
      = (int64_t) (2 * SL_MAX_EVENT_BYTES + EXPANSION_PER_BYTE * (length + pages->streams[SL_STREAM_EVENTS].length));
  if (pages->fd >= 0)
    sl_parallel_for (1 + (length + SLICE_BYTES - 1) / SLICE_BYTES, load_piece, &loading);
  sl_pages_note_cut_record (pages, SL_STREAM_INDEX, 2 * pages->word);
  return !sl_sink_failed (table->sink);
}

void
sl_string_table_free (SlStringTable *table)
{
  for (size_t i = 0; i < G_N_ELEMENTS (table->blocks); i++)
    if (table->blocks[i] != unused_block)
      sl_free (table->blocks[i]);
  g_bytes_unref (table->store);
  g_free (table);
}

static gboolean
refuse (SlStringTable *table, const char *message)
{
  return sl_sink_fail (table->sink, g_error_new_literal (SL_ERROR, SL_ERROR_INPUT, message));
}

/* Copies text up to the next reference or the string's end. */
static const char *
append_run (SlStringTable *table, const char *at, GString *text, uint64_t *cost)
{
  const char *end = at;

  while (*end != SL_STRING_REFERENCE && *end != SL_STRING_END)
    end++;
  *cost += (uint64_t) (end - at) + 2 * table->word;
  if (*cost > SL_MAX_EVENT_BYTES || (int64_t) *cost > table->budget)
    refuse (table, _ ("its string table is damaged: its references expand beyond the limit"));
  else if (text->len + (end - at) < text->allocated_len || sl_sink_reserve_heap (table->sink, 4 * *cost))
    g_string_append_len (text, at, end - at);
  if (end >= table->data + table->length)
    table->has_lost_strings = TRUE;
  return end;
}

static void
follow_references (SlStringTable *table, const char *at, GString *text)
{
  const char *returns[MAX_REFERENCE_DEPTH];
  uint32_t depth = 0;
  uint64_t cost = 0;

  while (!sl_sink_failed (table->sink))
    {
      at = append_run (table, at, text, &cost);
      if (*at == SL_STRING_END && depth == 0)
        break;
      if (*at == SL_STRING_END)
        {
          /* NOLINTNEXTLINE(clang-analyzer-core.*): set when the depth went up */
          at = returns[--depth];
          continue;
        }

      uint64_t address = sl_string_address (table, sl_read_word (at + 1, table->word));
      at += 1 + table->word;
      if (address == SL_NO_ADDRESS)
        g_string_append (text, "<unknown>");
      else if (depth < MAX_REFERENCE_DEPTH
               || refuse (table, _ ("its string table is damaged: its references form a cycle")))
        {
          returns[depth++] = at;
          at = table->data + address;
        }
    }
  if (cost <= FREE_EXPANSION)
    return;
  table->budget -= (int64_t) cost;
  /* The caller is about to copy it. */
  sl_sink_reserve_heap (table->sink, 3 * text->len);
}

void
sl_string_expand (SlStringTable *table, uint64_t address, GString *text)
{
  g_string_assign (text, address == SL_NO_ADDRESS ? "<unknown>" : "");
  if (address != SL_NO_ADDRESS)
    follow_references (table, table->data + address, text);
  if (!g_utf8_validate_len (text->str, text->len, NULL))
    {
      g_autofree char *valid = g_utf8_make_valid (text->str, (gssize) text->len);
      g_string_assign (text, valid);
      table->has_bad_text = TRUE;
    }
}
