#include "formats/firefox/tables.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  LOCATION, /* only Gecko has it, in place of a function */
  FUNCTION,
  ADDRESS,
  LINE,
  CATEGORY,
  LIBRARY,
  NAME,
  RESOURCE,
  FILE_NAME,
  SOURCE,
  FIRST_LINE,
  RESOURCE_LIBRARY,
  SOURCE_NAME,
  N_COLUMNS,
} Column;

static const char *const COLUMNS[N_COLUMNS][2] = {
  [LOCATION] = { "frameTable", "location" },
  [FUNCTION] = { "frameTable", "func" },
  [ADDRESS] = { "frameTable", "address" },
  [LINE] = { "frameTable", "line" },
  [CATEGORY] = { "frameTable", "category" },
  [LIBRARY] = { "frameTable", "lib" },
  [NAME] = { "funcTable", "name" },
  [RESOURCE] = { "funcTable", "resource" },
  [FILE_NAME] = { "funcTable", "fileName" },
  [SOURCE] = { "funcTable", "source" },
  [FIRST_LINE] = { "funcTable", "lineNumber" },
  [RESOURCE_LIBRARY] = { "resourceTable", "lib" },
  [SOURCE_NAME] = { "sources", "filename" },
};

/* Where a library was loaded. */
typedef struct
{
  int64_t start, end, offset;
  SlValue name;
} Mapping;

typedef struct
{
  const SlFxProcess *process;
  const SlValues *strings;
  SlValues columns[N_COLUMNS];
  SL_ARRAY (Mapping) mappings;
  GString *scratch[4];
} Frames;

void
sl_fx_read_column (SlValue table, const char *name, SlValues *cells)
{
  SlValue schema = sl_member (table, "schema");
  g_autofree char *index = g_strdup_printf ("%d", (int) sl_scaled (sl_member (schema, name), 0, -1));

  sl_list_items (sl_member (table, schema.type == SL_VALUE_OBJECT ? "data" : name), cells);
  for (uint64_t i = 0; i < cells->len && schema.type == SL_VALUE_OBJECT; i++)
    cells->items[i] = sl_member (cells->items[i], index);
}

gboolean
sl_fx_read_strings (SlValue owner, SlFxStacks *stacks)
{
  SlValue strings = sl_member (owner, "stringArray");

  strings = strings.type == SL_VALUE_ARRAY ? strings : sl_member (owner, "stringTable");
  if (strings.type == SL_VALUE_ARRAY)
    sl_list_items (strings, &stacks->strings);
  return strings.type == SL_VALUE_ARRAY;
}

static SlValue
cell (const Frames *frames, Column column, SlValue row)
{
  return sl_fx_look_up (&frames->columns[column], row);
}

static SlValue
either (SlValue first, SlValue second)
{
  return first.type == SL_VALUE_LITERAL ? second : first;
}

static gboolean
read_address (SlText text, uint64_t *address)
{
  g_autofree char *copy = text.length > 2 && text.length <= 18 ? g_strndup (text.bytes, text.length) : NULL;

  return copy && g_str_has_prefix (copy, "0x")
         && g_ascii_string_to_unsigned (copy + 2, 16, 0, UINT64_MAX, address, NULL);
}

static void
read_function (const Frames *frames, int64_t row, SlFrame *frame)
{
  SlValue function = sl_item (&frames->columns[FUNCTION], row);
  SlValue library = either (sl_item (&frames->columns[LIBRARY], row),
                            cell (frames, RESOURCE_LIBRARY, cell (frames, RESOURCE, function)));
  SlValue file
      = either (cell (frames, FILE_NAME, function), cell (frames, SOURCE_NAME, cell (frames, SOURCE, function)));

  frame->function = sl_scalar_text (sl_fx_look_up (frames->strings, cell (frames, NAME, function)), frames->scratch[0]);
  frame->module
      = sl_scalar_text (sl_member (sl_fx_look_up (&frames->process->libraries, library), "name"), frames->scratch[1]);
  frame->file = sl_scalar_text (sl_fx_look_up (frames->strings, file), frames->scratch[2]);
  frame->line = frame->line > 0 ? frame->line : sl_scaled (cell (frames, FIRST_LINE, function), 0, 0);
}

/* Takes ":12" from the end. */
static gboolean
take_number (SlText *text, int64_t *number)
{
  const char *colon = text->length > 0 ? memrchr (text->bytes, ':', text->length) : NULL;

  if (!colon || !sl_decimal_parse (sl_text_between (colon + 1, text->bytes + text->length), 0, number))
    return FALSE;
  text->length = (size_t) (colon - text->bytes);
  return TRUE;
}

/* "name (url:line:column)[source]", "name (in library)", or "url:line:column" for a function with no name. */
static void
read_location (SlText text, SlFrame *frame)
{
  const char *end = text.bytes + text.length,
             *bracket = text.length > 0 && end[-1] == ']' ? memrchr (text.bytes, '[', text.length) : NULL;
  int64_t line = 0;

  frame->function = text;
  end = bracket ? bracket : end;

  const char *open = end > text.bytes && end[-1] == ')' ? g_strrstr_len (text.bytes, end - text.bytes, " (") : NULL;
  SlText place = open ? sl_text_between (open + 2, end - 1) : sl_text_between (text.bytes, end);
  if (open && place.length > 3 && memcmp (place.bytes, "in ", 3) == 0)
    frame->module = sl_text_between (place.bytes + 3, end - 1);
  else if (take_number (&place, &line) && (take_number (&place, &line) || open) && (open || sl_text_has (place, "://")))
    frame->file = place;
  else
    return;
  frame->function = open ? sl_text_between (text.bytes, open) : SL_TEXT ("(anonymous)");
  frame->line = frame->line > 0 && open ? frame->line : line;
}

static void
find_mapping (const Frames *frames, SlFrame *frame)
{
  for (const Mapping *mapping = frames->mappings.items;
       mapping && mapping < frames->mappings.items + frames->mappings.len; mapping++)
    if (frame->address >= (uint64_t) mapping->start && frame->address < (uint64_t) mapping->end)
      {
        frame->module = sl_scalar_text (mapping->name, frames->scratch[1]);
        frame->address += (uint64_t) mapping->offset - (uint64_t) mapping->start;
        return;
      }
}

static SlLabel
read_frame (const Frames *frames, int64_t row)
{
  const SlFxProcess *process = frames->process;
  SlValue function = sl_item (&frames->columns[FUNCTION], row);
  SlValue category
      = sl_member (sl_fx_look_up (&process->categories, sl_item (&frames->columns[CATEGORY], row)), "name");
  SlFrame frame = { .line = sl_scaled (sl_item (&frames->columns[LINE], row), 0, 0),
                    .category = sl_scalar_text (category, frames->scratch[3]) };

  if (frames->columns[LOCATION].len > 0)
    read_location (
        sl_scalar_text (sl_fx_look_up (frames->strings, sl_item (&frames->columns[LOCATION], row)), frames->scratch[0]),
        &frame);
  else
    read_function (frames, row, &frame);
  if (frames->columns[LOCATION].len == 0
      && sl_fx_look_up (frames->strings, cell (frames, NAME, function)).type != SL_VALUE_STRING)
    sl_note_value (process->sink, process->file, function, _ ("a frame’s function is not defined"));
  if (read_address (frame.function, &frame.address))
    {
      frame.function.length = 0;
      if (frame.module.length > 0)
        frame.address = (uint64_t) sl_scaled (sl_item (&frames->columns[ADDRESS], row), 0, (int64_t) frame.address);
      else
        find_mapping (frames, &frame);
      sl_sink_note (process->sink, SL_NOTE_UNSYMBOLICATED, sl_place_in_file (SL_NO_OFFSET), NULL);
    }
  return sl_frame_label (process->sink, &frame);
}

static SlLabel *
read_frames (const SlFxProcess *process, SlValue owner, const SlValues *strings, uint64_t *n)
{
  Frames frames = { process, strings,
                    .scratch = { g_string_new (NULL), g_string_new (NULL), g_string_new (NULL), g_string_new (NULL) } };
  SlValue table = owner;

  for (Column column = 0; column < N_COLUMNS; column++)
    {
      if (column == 0 || !g_str_equal (COLUMNS[column][0], COLUMNS[column - 1][0]))
        table = column == SOURCE_NAME ? process->sources : sl_member (owner, COLUMNS[column][0]);
      sl_fx_read_column (table, COLUMNS[column][1], &frames.columns[column]);
    }
  for (uint64_t i = 0; i < MIN (process->libraries.len, 4096); i++)
    {
      SlValue library = process->libraries.items[i];
      *sl_array_add (&frames.mappings)
          = (Mapping){ sl_scaled (sl_member (library, "start"), 0, 0), sl_scaled (sl_member (library, "end"), 0, 0),
                       sl_scaled (sl_member (library, "offset"), 0, 0), sl_member (library, "name") };
    }
  frames.columns[LOCATION].len *= frames.columns[FUNCTION].len == 0 || frames.columns[NAME].len == 0;
  *n = MAX (frames.columns[LOCATION].len, frames.columns[FUNCTION].len);

  SlLabel *labels = sl_new0 (SlLabel, *n + 1);
  for (uint64_t row = 0; row < *n && sl_sink_check (process->sink); row++)
    labels[row] = read_frame (&frames, (int64_t) row);
  for (Column column = 0; column < N_COLUMNS; column++)
    sl_array_clear (&frames.columns[column]);
  for (size_t i = 0; i < G_N_ELEMENTS (frames.scratch); i++)
    g_string_free (frames.scratch[i], TRUE);
  sl_array_clear (&frames.mappings);
  return labels;
}

gboolean
sl_fx_read_stacks (const SlFxProcess *process, SlValue owner, SlFxStacks *stacks)
{
  SlValue table = sl_member (owner, "stackTable");
  SlValues frames = { 0 }, prefixes = { 0 };
  gboolean has_distances = sl_member (table, "prefixOffset").type == SL_VALUE_ARRAY;
  uint64_t n_labels;

  if (table.type != SL_VALUE_OBJECT)
    return FALSE;

  sl_autofree SlLabel *labels = read_frames (process, owner, &stacks->strings, &n_labels);
  sl_fx_read_column (table, "frame", &frames);
  sl_fx_read_column (table, has_distances ? "prefixOffset" : "prefix", &prefixes);
  stacks->stacks.len = 0;
  for (int64_t i = 0; i < (int64_t) frames.len && sl_sink_check (process->sink); i++)
    {
      int64_t given = sl_scaled (sl_item (&prefixes, i), 0, has_distances ? 0 : -1), prefix = !has_distances ? given
                                                                                              : given == 0   ? -1
                                                                                                           : i - given;
      uint64_t frame = (uint64_t) sl_scaled (frames.items[i], 0, -1);
      uint32_t caller = prefix >= 0 && prefix < i ? stacks->stacks.items[prefix] : SL_NONE;

      if (frame >= n_labels || prefix < -1 || prefix >= i)
        sl_note_value (process->sink, process->file, frames.items[i], _ ("a stack frame is not defined"));
      *sl_array_add (&stacks->stacks) = frame < n_labels ? sl_sink_call (process->sink, caller, labels[frame]) : caller;
    }
  sl_array_clear (&frames);
  sl_array_clear (&prefixes);
  return TRUE;
}

void
sl_fx_stacks_clear (SlFxStacks *stacks)
{
  sl_array_clear (&stacks->strings);
  sl_array_clear (&stacks->stacks);
}
