#include "timeline/layout/outline-builder.h"

#include "model/format.h"

enum
{
  MAX_NAME_CHARS = 200,
  USUAL_DEPTH = 24,
};

void
sl_outline_builder_init (SlOutlineBuilder *builder, SlOutline *outline)
{
  *builder = (SlOutlineBuilder){ outline, SL_NONE, 0, SL_NONE, g_hash_table_new (g_str_hash, g_str_equal) };
}

void
sl_outline_builder_clear (SlOutlineBuilder *builder)
{
  g_hash_table_unref (builder->uses);
}

static const char *
keep_line (SlOutline *outline, const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);

  sl_append_value (line, sl_text (text ? text : ""), MAX_NAME_CHARS);
  return g_string_chunk_insert (outline->texts, line->str);
}

/* "process:app/thread:worker", and for its first namesake "process:app/thread#2:worker". */
static const char *
make_id (SlOutlineBuilder *builder, const SlEntryName *name)
{
  SlOutline *outline = builder->outline;
  g_autoptr (GString) id = g_string_new (NULL);

  if (builder->open != SL_NONE && builder->open != builder->without_id)
    g_string_printf (id, "%s/", outline->entries.items[builder->open].id);
  g_string_append (id, name->kind);

  size_t kind_end = id->len;
  if (name->name && *name->name)
    sl_append_line (g_string_append_c (id, ':'), sl_text (name->name), MAX_NAME_CHARS);

  char *plain = g_string_chunk_insert (outline->texts, id->str);
  uint32_t uses = GPOINTER_TO_UINT (g_hash_table_lookup (builder->uses, plain)) + 1;
  g_hash_table_insert (builder->uses, plain, GUINT_TO_POINTER (uses));
  if (uses == 1)
    return plain;

  g_autofree char *number = g_strdup_printf ("#%u", uses);
  return g_string_chunk_insert (outline->texts, g_string_insert (id, (gssize) kind_end, number)->str);
}

SlEntry *
sl_outline_open (SlOutlineBuilder *builder, SlEntryType type, const SlEntryName *name)
{
  SlOutline *outline = builder->outline;
  SlEntry entry = { .type = type,
                    .id = make_id (builder, name),
                    .title = keep_line (outline, name->title),
                    .tag = keep_line (outline, name->tag),
                    .parent = builder->open,
                    .first_display_row = (uint32_t) outline->display_rows.len,
                    .first_source = (uint32_t) outline->sources.len,
                    .coloring = builder->coloring,
                    .usual_depth = USUAL_DEPTH,
                    .extent = { INT64_MAX, 0 } };
  g_autofree char *both = g_strjoin (" ", entry.title, entry.tag, NULL);
  g_autofree char *folded = g_utf8_casefold (both, -1);

  entry.folded = g_string_chunk_insert (outline->texts, folded);
  builder->open = (uint32_t) outline->entries.len;
  *sl_array_add (&outline->entries) = entry;
  return sl_array_last (&outline->entries);
}

static void
include (SlEntry *entry, uint64_t n_spans, SlRange extent)
{
  entry->n_spans += n_spans;
  entry->extent = (SlRange){ MIN (entry->extent.from, extent.from), MAX (entry->extent.to, extent.to) };
}

void
sl_outline_close (SlOutlineBuilder *builder)
{
  SlOutline *outline = builder->outline;
  uint32_t index = builder->open;
  SlEntry *entry = &outline->entries.items[index];

  builder->open = entry->parent;
  entry->end = (uint32_t) outline->entries.len;
  entry->has_children = entry->end > index + 1;
  if (entry->type == SL_ENTRY_SPANS && entry->n_display_rows == 0 && entry->has_children)
    entry->type = SL_ENTRY_HEADING;
  /* A track with rows of its own stands for those alone. */
  if (entry->type == SL_ENTRY_HEADING)
    entry->n_sources = (uint32_t) outline->sources.len - entry->first_source;
  if (entry->type != SL_ENTRY_COUNTER && entry->n_display_rows == 0 && !entry->has_children
      && (entry->coloring == 0 || entry->parent != SL_NONE))
    {
      outline->entries.len--;
      return;
    }
  g_hash_table_insert (outline->by_id, (char *) entry->id, GUINT_TO_POINTER (index + 1));
  if (entry->parent != SL_NONE)
    include (&outline->entries.items[entry->parent], entry->n_spans, entry->extent);
}

static void
add_display_row (SlOutlineBuilder *builder, SlDisplayRow display_row)
{
  SlEntry *entry = &builder->outline->entries.items[builder->open];

  *sl_array_add (&builder->outline->display_rows) = display_row;
  entry->n_display_rows++;
  include (entry, display_row.n_spans,
           (SlRange){ sl_display_row_span (&display_row, 0).start,
                      sl_display_row_span (&display_row, display_row.n_spans - 1).end });
}

void
sl_outline_take_display_rows (SlOutlineBuilder *builder, SlMergedTrack *merged, uint8_t group)
{
  SlOutline *outline = builder->outline;
  const SlTrack *track = &outline->zoom_index->trace->tracks.items[merged->sources.items[0]];
  uint64_t n_before = outline->display_rows.len;

  for (uint32_t i = 0; i < track->n_rows && merged->intact && merged->only_group == group; i++)
    add_display_row (
        builder, sl_display_row_borrow (&outline->zoom_index->display_rows[track->first_row + i], &(SlColoring){ 0 }));
  for (uint64_t i = 0; i < merged->display_rows.len; i++)
    if (merged->display_rows.items[i].group == group)
      {
        add_display_row (builder, merged->display_rows.items[i].display_row);
        merged->display_rows.items[i].display_row
            = sl_display_row_borrow (&merged->display_rows.items[i].display_row, &(SlColoring){ 0 });
      }
  for (uint64_t i = 0; i < merged->sources.len && outline->display_rows.len > n_before; i++)
    *sl_array_add (&outline->sources) = merged->sources.items[i];

  SlEntry *entry = &outline->entries.items[builder->open];
  entry->n_sources = (uint32_t) outline->sources.len - entry->first_source;
}

void
sl_entry_show_counter (SlEntry *entry, const SlTrace *trace, const SlTrack *track)
{
  const SlCounter *counter = &trace->counters.items[track->counter];

  entry->type = SL_ENTRY_COUNTER;
  entry->counter = track->counter;
  entry->extent = (SlRange){ counter->times[0], counter->times[counter->n_samples - 1] };
}
