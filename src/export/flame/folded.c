/* Folded stacks, as flamegraph.pl, inferno and speedscope read them. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/json/text.h"
#include "base/sort.h"
#include "export/flame/flamegraph.h"
#include "model/format.h"

enum
{
  WORK_PER_CHECK = 1 << 20, /* in bytes written, or the like */
  WORK_PER_NODE = 64,
};

typedef struct
{
  SlText text; /* the label as it is written */
  const char *label;
  uint32_t node, depth;
} Stop;

typedef struct
{
  const SlCallTree *tree;
  gboolean inverted;
  SlOutput *output;
  SlInterner *texts;
  uint32_t *text_of_label; /* 0 until it is first needed */
  GString *scratch;
  SL_ARRAY (Stop) pending; /* the next to visit is last */
  SL_ARRAY (SlText) stack;
  uint64_t work;
  SlJob *job;
  GError *error;
} Folder;

static gboolean
has_room (Folder *folder, uint64_t bytes)
{
  return !folder->error && sl_job_reserve_text (folder->job, bytes, &folder->error);
}

static SlText
written_label (Folder *folder, uint32_t node)
{
  uint32_t *known = &folder->text_of_label[folder->tree->nodes[node].label];

  if (*known == 0)
    {
      SlText label = sl_call_tree_label (folder->tree, node);

      if (!has_room (folder, 2 * sl_json_room_for (label)))
        return SL_TEXT ("");
      g_string_truncate (folder->scratch, 0);
      sl_append_line (folder->scratch, label.length > 0 ? label : SL_TEXT ("(none)"), SIZE_MAX);
      *known = sl_interner_add (folder->texts, sl_text (g_strdelimit (folder->scratch->str, ";", ':')));
    }
  return sl_interner_get (folder->texts, *known);
}

static int
compare_backwards (gconstpointer a, gconstpointer b, gpointer data)
{
  return strcmp (((const Stop *) b)->label, ((const Stop *) a)->label);
}

static void
push_children (Folder *folder, uint32_t node, uint32_t depth)
{
  const SlCallTree *tree = folder->tree;
  uint64_t first = folder->pending.len;

  for (uint32_t child = tree->first_child[node]; child != SL_CALL_ROOT; child = tree->next_sibling[child])
    *sl_array_add (&folder->pending)
        = (Stop){ written_label (folder, child), sl_call_tree_label (tree, child).bytes, child, depth };
  if (folder->pending.len > first + 1)
    sl_sort_items (&folder->pending.items[first], folder->pending.len - first, sizeof (Stop), compare_backwards, NULL);
}

static void
append_weight (GString *line, int64_t weight)
{
  char digits[24];

  g_string_append_len (line, digits, g_snprintf (digits, sizeof digits, " %" PRId64, weight));
}

static void
write_stack (Folder *folder, uint32_t node)
{
  GString *line = g_string_truncate (folder->scratch, 0);

  for (uint64_t i = 0; i < folder->stack.len; i++)
    {
      SlText text = folder->stack.items[folder->inverted ? folder->stack.len - 1 - i : i];
      if (!has_room (folder, line->len + text.length < line->allocated_len ? 0 : 2 * (line->len + text.length)))
        return;
      if (i > 0)
        g_string_append_c (line, ';');
      g_string_append_len (line, text.bytes, (gssize) text.length);
    }
  if (folder->tree->base_self)
    append_weight (line, folder->tree->base_self[node]);
  append_weight (line, folder->tree->self[node]);
  g_string_append_c (line, '\n');
  sl_output_write (folder->output, line->str, line->len);
  folder->work += line->len;
}

static void
visit_next (Folder *folder)
{
  const SlCallTree *tree = folder->tree;
  Stop stop = folder->pending.items[--folder->pending.len];

  folder->stack.len = stop.depth;
  *sl_array_add (&folder->stack) = stop.text;
  if (tree->self[stop.node] > 0 || (tree->base_self && tree->base_self[stop.node] > 0))
    write_stack (folder, stop.node);
  push_children (folder, stop.node, stop.depth + 1);
  folder->work += WORK_PER_NODE;
}

gboolean
sl_export_folded (const SlCallTree *tree, gboolean inverted, SlOutput *output, SlJob *job, GError **error)
{
  g_autoptr (SlInterner) texts = sl_interner_new ();
  sl_autofree uint32_t *text_of_label = sl_new0 (uint32_t, sl_interner_count (tree->labels));
  g_autoptr (GString) scratch = g_string_new (NULL);
  Folder folder = { tree, inverted, output, texts, text_of_label, scratch, .job = job };

  sl_job_expect (job, tree->n_nodes - 1);
  push_children (&folder, SL_CALL_ROOT, 0);
  while (!folder.error && sl_job_check (job, &folder.error) && folder.pending.len > 0 && !sl_output_failed (output))
    {
      uint64_t visited = 0;

      for (folder.work = 0; folder.work < WORK_PER_CHECK && folder.pending.len > 0; visited++)
        visit_next (&folder);
      sl_job_advance (job, visited);
    }
  sl_array_clear (&folder.pending);
  sl_array_clear (&folder.stack);
  if (folder.error)
    g_propagate_error (error, folder.error);
  return !folder.error;
}
