/* pprof's protobuf. Its tables may come in any order, so samples are read in a second pass. */
#include "base/protobuf/pprof.h"

#include <glib/gi18n-lib.h>

#include "base/error.h"
#include "base/pair-index.h"
#include "base/protobuf/reader.h"
#include "formats/loaders.h"
#include "formats/profiles/pprof-labels.h"
#include "formats/shared/document.h"

enum
{
  HEAD_BYTES = 4096,
  /* Each set of labels needs a copy of its stacks. Ordinary profiles stay below these. */
  COPIES_PER_SAMPLE_OR_NODE = 4,
  SPARE_COPIES = 100000,
};

typedef struct
{
  uint32_t metric;
  int64_t factor;
} SampleType;

typedef struct
{
  uint64_t first, end;
} Frames;

/* A location on top of an earlier node, whatever the labels. */
typedef struct
{
  uint64_t location;
  uint32_t caller; /* or SL_NONE */
} Node;

typedef struct
{
  SlText message;
  uint32_t node;                 /* or SL_NONE */
  uint32_t labels, outer_labels; /* sets: of its innermost location, and of the others */
} Sample;

typedef struct
{
  SlSink *sink;
  SlWholeFile file;
  SL_ARRAY (SlText) strings;
  SlPairIndex ids; /* of a table's field number and an id */
  SL_ARRAY (SlText) records;
  SL_ARRAY (SampleType) types;
  uint64_t counting_type; /* the one called "samples", or none of them */

  SL_ARRAY (Sample) samples;
  SL_ARRAY (Node) nodes;
  SlPairIndex node_index;
  SlPairIndex copies;         /* of a set of labels and a node */
  SL_ARRAY (uint32_t) stacks; /* the sink's, for each of those */

  SlPprofLabels *label_sets;
  SlPairIndex located;       /* of a set of labels and a location */
  SL_ARRAY (Frames) frames;  /* for each of those */
  SL_ARRAY (SlLabel) labels; /* innermost first */
  SL_ARRAY (uint64_t) path;  /* of locations or of nodes, innermost first */
} Reader;

static gboolean
is_sample_type (SlText message)
{
  SlProtoReader reader = sl_proto_reader (message);
  SlProtoField field;

  while (sl_proto_next (&reader, &field))
    if (field.number > SL_PPROF_TYPE_UNIT || field.type != SL_WIRE_VARINT)
      return FALSE;
  return sl_proto_is_done (&reader) && message.length > 0;
}

/* It has no signature. Its fields must have their types, and the strings start with an empty one. */
gboolean
sl_is_pprof (SlText head)
{
  SlProtoReader reader = sl_proto_reader (head);
  gboolean has_type = FALSE, has_strings = FALSE, has_samples = FALSE;
  uint32_t n_fields = 0;

  for (SlProtoField field; sl_proto_next (&reader, &field); n_fields++)
    {
      gboolean is_bytes = field.number <= SL_PPROF_STRING || field.number == SL_PPROF_PERIOD_TYPE;

      if (field.number > SL_PPROF_LAST_FIELD
          || (field.type != (is_bytes ? SL_WIRE_BYTES : SL_WIRE_VARINT) && field.number != SL_PPROF_COMMENT)
          || (field.number == SL_PPROF_SAMPLE_TYPE && !is_sample_type (field.bytes))
          || (field.number == SL_PPROF_STRING && !has_strings && field.bytes.length > 0))
        return FALSE;
      has_type |= field.number == SL_PPROF_SAMPLE_TYPE;
      has_samples |= field.number == SL_PPROF_SAMPLE;
      has_strings |= field.number == SL_PPROF_STRING;
    }
  return (has_type && (has_strings || has_samples || head.length == HEAD_BYTES))
         || (head.length == HEAD_BYTES && n_fields >= 16);
}

static SlText
string_at (const Reader *reader, SlText message, uint32_t number)
{
  uint64_t index = sl_proto_get (message, number).value;

  return index < reader->strings.len ? reader->strings.items[index] : SL_TEXT ("");
}

static char *
copy_string (const Reader *reader, SlText message, uint32_t number)
{
  SlText text = string_at (reader, message, number);

  return g_utf8_make_valid (text.bytes, (gssize) text.length);
}

/* It is empty if there is none. */
static SlText
find_record (const Reader *reader, uint32_t table, uint64_t id)
{
  uint32_t index = sl_pair_index_find (&reader->ids, table, id);

  return index == SL_NO_INDEX ? SL_TEXT ("") : reader->records.items[index];
}

static gboolean
read_tables (Reader *reader, SlText profile)
{
  SlProtoReader fields = sl_proto_reader (profile);

  for (SlProtoField field; sl_proto_next (&fields, &field);)
    if (field.number == SL_PPROF_STRING)
      *sl_array_add (&reader->strings) = field.bytes;
    else if (field.number >= SL_PPROF_MAPPING && field.number <= SL_PPROF_FUNCTION
             && sl_pair_index_add (&reader->ids, field.number, sl_proto_get (field.bytes, SL_PPROF_ID).value)
                    == reader->records.len)
      *sl_array_add (&reader->records) = field.bytes;
  if (sl_proto_is_done (&fields) && reader->strings.len > 0)
    return sl_sink_check (reader->sink);
  return sl_sink_fail (reader->sink, g_error_new (SL_ERROR, SL_ERROR_INPUT,
                                                  _ ("the pprof profile is damaged or cut short at byte %.0f"),
                                                  (double) (fields.at - profile.bytes)));
}

static void
read_types (Reader *reader, SlText profile)
{
  SlProtoReader fields = sl_proto_reader (profile);
  SlText preferred = string_at (reader, profile, SL_PPROF_DEFAULT_TYPE);

  for (SlProtoField field; sl_proto_find (&fields, SL_PPROF_SAMPLE_TYPE, &field) && sl_sink_check (reader->sink);)
    {
      g_autofree char *given = copy_string (reader, field.bytes, SL_PPROF_TYPE_NAME),
                      *unit = copy_string (reader, field.bytes, SL_PPROF_TYPE_UNIT);
      int32_t decimals = sl_decimals_of_time_unit (sl_text (unit));
      const char *name = *given ? given : "value", *counted = strrchr (name, '_') ? strrchr (name, '_') + 1 : name;
      SlText shown = sl_text (decimals >= 0 ? "ns" : *unit && !g_str_equal (unit, "count") ? unit : counted);
      SampleType type = { sl_sink_metric (reader->sink, sl_text (name), shown), 1 };
      g_autofree char *other_name = g_strdup_printf ("%s %u", name, (uint32_t) reader->types.len + 1);

      type.metric
          = type.metric < reader->types.len ? sl_sink_metric (reader->sink, sl_text (other_name), shown) : type.metric;
      for (; decimals > 0; decimals--)
        type.factor *= 10;
      if (sl_text_equal (preferred, sl_text (name)))
        sl_sink_prefer_metric (reader->sink, type.metric);
      reader->counting_type = g_str_equal (name, SL_METRIC_SAMPLES) ? reader->types.len : reader->counting_type;
      *sl_array_add (&reader->types) = type;
    }
}

static void
add_frames (Reader *reader, uint32_t labels, SlText location)
{
  SlText mapping = find_record (reader, SL_PPROF_MAPPING, sl_proto_get (location, SL_PPROF_LOCATION_MAPPING).value);
  SlFrame frame = { .module = string_at (reader, mapping, SL_PPROF_MAPPING_FILE),
                    .address = sl_proto_get (location, SL_PPROF_LOCATION_ADDRESS).value
                               - sl_proto_get (mapping, SL_PPROF_MAPPING_START).value
                               + sl_proto_get (mapping, SL_PPROF_MAPPING_OFFSET).value,
                    .more_args = sl_pprof_labels_get (reader->label_sets, labels) };
  SlProtoReader fields = sl_proto_reader (location);
  uint64_t first = reader->labels.len;

  for (SlProtoField line; sl_proto_find (&fields, SL_PPROF_LOCATION_LINE, &line);)
    {
      SlText function
          = find_record (reader, SL_PPROF_FUNCTION, sl_proto_get (line.bytes, SL_PPROF_LINE_FUNCTION).value);

      frame.function = string_at (reader, function, SL_PPROF_FUNCTION_NAME);
      frame.function
          = frame.function.length > 0 ? frame.function : string_at (reader, function, SL_PPROF_FUNCTION_SYMBOL);
      frame.file = string_at (reader, function, SL_PPROF_FUNCTION_FILE);
      frame.line = (int64_t) sl_proto_get (line.bytes, SL_PPROF_LINE_NUMBER).value;
      *sl_array_add (&reader->labels) = sl_frame_label (reader->sink, &frame);
    }
  if (reader->labels.len == first)
    {
      *sl_array_add (&reader->labels) = sl_frame_label (reader->sink, &frame);
      if (location.length == 0)
        sl_sink_note (reader->sink, SL_NOTE_BAD_EVENT, sl_place_in_file (SL_NO_OFFSET),
                      _ ("a stack frame is not defined"));
      else
        sl_sink_note (reader->sink, SL_NOTE_UNSYMBOLICATED,
                      sl_place_in_file ((uint64_t) (location.bytes - reader->file.items)), NULL);
    }
  *sl_array_add (&reader->frames) = (Frames){ first, reader->labels.len };
}

static uint32_t
read_path (Reader *reader, SlText sample)
{
  SlProtoNumbers ids = sl_proto_numbers (sample, SL_PPROF_SAMPLE_LOCATION, SL_WIRE_VARINT);
  uint32_t node = SL_NONE;

  for (uint64_t id; sl_proto_next_number (&ids, &id);)
    *sl_array_add (&reader->path) = id;
  while (reader->path.len > 0)
    {
      const Node callee = { reader->path.items[--reader->path.len], node };

      node = sl_pair_index_add (&reader->node_index, callee.caller, callee.location);
      if (node == reader->nodes.len)
        *sl_array_add (&reader->nodes) = callee;
    }
  return node;
}

static void
list_samples (Reader *reader, SlText profile)
{
  SlProtoReader fields = sl_proto_reader (profile);

  for (SlProtoField field;
       sl_proto_find (&fields, SL_PPROF_SAMPLE, &field) && sl_sink_check_table (reader->sink, reader->nodes.len);)
    {
      uint32_t labels = sl_pprof_labels_read (reader->label_sets, field.bytes, UINT32_MAX);

      sl_pprof_labels_count (reader->label_sets, field.bytes);
      *sl_array_add (&reader->samples) = (Sample){ field.bytes, read_path (reader, field.bytes), labels, labels };
    }
  sl_pair_index_clear (&reader->node_index);
}

static uint32_t
caller_of (const Reader *reader, uint32_t node)
{
  return node == SL_NONE ? SL_NONE : reader->nodes.items[node].caller;
}

static gboolean
needs_too_many_copies (const Reader *reader)
{
  uint64_t allowed = SPARE_COPIES + COPIES_PER_SAMPLE_OR_NODE * (reader->samples.len + reader->nodes.len);
  g_auto (SlPairIndex) copies = { 0 };

  for (uint64_t i = 0; i < reader->samples.len && copies.count <= allowed; i++)
    {
      const Sample *sample = &reader->samples.items[i];

      for (uint32_t node = caller_of (reader, sample->node), n_known = copies.count;
           node != SL_NONE && sl_pair_index_add (&copies, sample->outer_labels, node) == n_known; n_known++)
        node = caller_of (reader, node);
    }
  return copies.count > allowed;
}

/* Where memory would grow with samples times depth, the callers lose the labels that have the most values. */
static void
thin_labels (Reader *reader)
{
  static const uint32_t limits[] = { 4096, 256, 16, 1, 0 };
  uint32_t most_values = UINT32_MAX;
  uint64_t index = 0;

  for (size_t step = 0; step < G_N_ELEMENTS (limits) && needs_too_many_copies (reader); step++)
    {
      most_values = limits[step];
      for (uint64_t i = 0; i < reader->samples.len && sl_sink_check (reader->sink); i++)
        reader->samples.items[i].outer_labels
            = sl_pprof_labels_read (reader->label_sets, reader->samples.items[i].message, most_values);
    }
  for (char *key; (key = sl_pprof_labels_next_above (reader->label_sets, most_values, &index)); g_free (key))
    sl_sink_note (reader->sink, SL_NOTE_INNER_LABELS, sl_place_in_file (SL_NO_OFFSET), key);
}

static uint32_t
call_node (Reader *reader, uint32_t stack, uint32_t labels, uint32_t node)
{
  uint64_t id = reader->nodes.items[node].location;
  uint32_t index = sl_pair_index_add (&reader->located, labels, id);

  if (index == reader->frames.len)
    add_frames (reader, labels, find_record (reader, SL_PPROF_LOCATION, id));
  for (uint64_t i = reader->frames.items[index].end; i-- > reader->frames.items[index].first;)
    stack = sl_sink_call (reader->sink, stack, reader->labels.items[i]);
  return stack;
}

static uint32_t
copy_stack (Reader *reader, uint32_t labels, uint32_t node)
{
  uint32_t copy = SL_NO_INDEX;

  for (; node != SL_NONE && (copy = sl_pair_index_find (&reader->copies, labels, node)) == SL_NO_INDEX;
       node = caller_of (reader, node))
    *sl_array_add (&reader->path) = node;

  uint32_t stack = copy == SL_NO_INDEX ? SL_NONE : reader->stacks.items[copy];
  while (reader->path.len > 0 && !sl_sink_failed (reader->sink))
    {
      node = (uint32_t) reader->path.items[--reader->path.len];
      sl_pair_index_add (&reader->copies, labels, node);
      *sl_array_add (&reader->stacks) = stack = call_node (reader, stack, labels, node);
    }
  return stack;
}

static uint32_t
find_stack (Reader *reader, const Sample *sample)
{
  const SlFrame none
      = { SL_TEXT ("(no stack)"), .more_args = sl_pprof_labels_get (reader->label_sets, sample->labels) };

  if (sample->node == SL_NONE)
    return sl_sink_call (reader->sink, SL_NONE, sl_frame_label (reader->sink, &none));
  return call_node (reader, copy_stack (reader, sample->outer_labels, caller_of (reader, sample->node)), sample->labels,
                    sample->node);
}

static void
add_sample (Reader *reader, uint32_t thread, const Sample *given)
{
  SlText message = given->message;
  SlProtoNumbers values = sl_proto_numbers (message, SL_PPROF_SAMPLE_VALUE, SL_WIRE_VARINT), again = values;
  SlNewSample sample = { thread, .count = 1 };
  uint64_t n = 0, value;

  for (; sl_proto_next_number (&values, &value); n++)
    sample.count = n == reader->counting_type ? (int64_t) value : sample.count;
  if (n != reader->types.len || n == 0)
    {
      sl_sink_note (reader->sink, SL_NOTE_BAD_EVENT, sl_place_in_file ((uint64_t) (message.bytes - reader->file.items)),
                    _ ("a sample does not have one value for each type"));
      return;
    }
  sample.stack = find_stack (reader, given);
  sl_sink_sample (reader->sink, sample);
  for (const SampleType *type = reader->types.items; sl_proto_next_number (&again, &value); type++)
    sl_sink_weigh (reader->sink, type->metric,
                   CLAMP ((int64_t) value, -SL_MAX_TIME / type->factor, SL_MAX_TIME / type->factor) * type->factor);
}

static void
read_samples (Reader *reader, SlText profile)
{
  g_autoptr (SlPprofLabels) label_sets = sl_pprof_labels_new (reader->strings.items, reader->strings.len);
  uint32_t thread = sl_sink_thread (reader->sink, SL_TEXT ("0"), SL_TEXT ("0"));

  reader->label_sets = label_sets;
  read_types (reader, profile);
  list_samples (reader, profile);
  thin_labels (reader);
  for (uint64_t i = 0; i < reader->samples.len && sl_sink_check (reader->sink); i++)
    add_sample (reader, thread, &reader->samples.items[i]);
  reader->label_sets = NULL;
}

void
sl_load_pprof (SlSource *source, SlSink *sink)
{
  Reader reader = { sink, .counting_type = UINT64_MAX };

  sl_sink_lack_times (sink);
  sl_sink_explain_empty (sink, _ ("the profile has no samples"));
  if (sl_read_whole (source, sink, &reader.file)
      && read_tables (&reader, (SlText){ reader.file.items, reader.file.len }))
    read_samples (&reader, (SlText){ reader.file.items, reader.file.len });
  sl_array_clear (&reader.file);
  sl_array_clear (&reader.strings);
  sl_array_clear (&reader.records);
  sl_array_clear (&reader.types);
  sl_array_clear (&reader.samples);
  sl_array_clear (&reader.nodes);
  sl_array_clear (&reader.stacks);
  sl_array_clear (&reader.frames);
  sl_array_clear (&reader.labels);
  sl_array_clear (&reader.path);
  sl_pair_index_clear (&reader.ids);
  sl_pair_index_clear (&reader.copies);
  sl_pair_index_clear (&reader.located);
}
