#include "formats/profiles/pprof-labels.h"

#include "base/json/writer.h"
#include "base/pair-index.h"
#include "base/protobuf/pprof.h"
#include "base/protobuf/reader.h"

enum
{
  LONGEST_SET = 1 << 20,
};

struct SlPprofLabels
{
  const SlText *strings;
  uint64_t n_strings;
  SlPairIndex values; /* of a key and a value */
  uint32_t *n_values; /* by key */
  SlInterner *sets;
  GString *scratch;
};

SlPprofLabels *
sl_pprof_labels_new (const SlText *strings, uint64_t n_strings)
{
  const SlPprofLabels labels = { strings, n_strings, .n_values = sl_new0 (uint32_t, n_strings),
                                 .sets = sl_interner_new (), .scratch = g_string_new (NULL) };

  return g_memdup2 (&labels, sizeof labels);
}

void
sl_pprof_labels_free (SlPprofLabels *labels)
{
  sl_pair_index_clear (&labels->values);
  sl_free (labels->n_values);
  sl_interner_free (labels->sets);
  g_string_free (labels->scratch, TRUE);
  g_free (labels);
}

/* That of the empty string, if there is no such. */
static uint32_t
string_index (const SlPprofLabels *labels, SlText label, uint32_t field)
{
  uint64_t index = sl_proto_get (label, field).value;

  return index < labels->n_strings ? (uint32_t) index : 0;
}

static char *
copy_string (const SlPprofLabels *labels, uint64_t index)
{
  return g_utf8_make_valid (labels->strings[index].bytes, (gssize) labels->strings[index].length);
}

void
sl_pprof_labels_count (SlPprofLabels *labels, SlText sample)
{
  SlProtoReader fields = sl_proto_reader (sample);

  for (SlProtoField label; sl_proto_find (&fields, SL_PPROF_SAMPLE_LABEL, &label);)
    {
      uint32_t key = string_index (labels, label.bytes, SL_PPROF_LABEL_KEY), n_known = labels->values.count;
      uint64_t text = string_index (labels, label.bytes, SL_PPROF_LABEL_TEXT);
      uint64_t value = text > 0 ? text : sl_proto_get (label.bytes, SL_PPROF_LABEL_NUMBER).value;

      labels->n_values[key] += sl_pair_index_add (&labels->values, key, value) == n_known;
    }
}

/* A label does not take the name of one of a frame's own arguments. */
static void
add_member (const SlPprofLabels *labels, SlText label, GString *members)
{
  g_autofree char *key = copy_string (labels, string_index (labels, label, SL_PPROF_LABEL_KEY)),
                  *text = copy_string (labels, string_index (labels, label, SL_PPROF_LABEL_TEXT));
  g_autofree char *name = g_strconcat (
      g_strv_contains ((const char *const[]){ "module", "file", "line", NULL }, key) ? "label_" : "", key, NULL);

  if (*text)
    sl_json_add_string (members, name, text);
  else
    sl_json_add_integer (members, name, (int64_t) sl_proto_get (label, SL_PPROF_LABEL_NUMBER).value);
}

uint32_t
sl_pprof_labels_read (SlPprofLabels *labels, SlText sample, uint32_t most_values)
{
  SlProtoReader fields = sl_proto_reader (sample);
  GString *members = g_string_assign (labels->scratch, "{");

  for (SlProtoField label; sl_proto_find (&fields, SL_PPROF_SAMPLE_LABEL, &label) && members->len < LONGEST_SET;)
    if (labels->n_values[string_index (labels, label.bytes, SL_PPROF_LABEL_KEY)] <= most_values)
      add_member (labels, label.bytes, members);
  return sl_interner_add (labels->sets, (SlText){ members->str + 1, members->len - 1 });
}

SlText
sl_pprof_labels_get (const SlPprofLabels *labels, uint32_t set)
{
  return sl_interner_get (labels->sets, set);
}

char *
sl_pprof_labels_next_above (const SlPprofLabels *labels, uint32_t most_values, uint64_t *index)
{
  while (*index < labels->n_strings)
    if (labels->n_values[(*index)++] > most_values)
      return copy_string (labels, *index - 1);
  return NULL;
}
