#include "formats/perfetto/labels.h"

#include "import/sink-bulk.h"

void
sl_pf_labels_init (SlPfLabels *labels, SlSink *sink)
{
  *labels = (SlPfLabels){ 0 };
  *sl_array_add (&labels->names) = sl_sink_name (sink, SL_TEXT (""), SL_TEXT (""));
  *sl_array_add (&labels->args) = 0;
}

void
sl_pf_labels_clear (SlPfLabels *labels)
{
  sl_array_clear (&labels->names);
  sl_array_clear (&labels->args);
}

void
sl_pf_labels_add (SlPfLabels *labels, SlSink *sink, const SlPfNews *news)
{
  for (uint64_t i = 0; i < news->names.len; i++)
    {
      SlText name = sl_text (news->names.items[i]);
      *sl_array_add (&labels->names) = sl_sink_name (sink, name, sl_text (name.bytes + name.length + 1));
    }
  if (news->sets.len == 0)
    return;
  sl_array_reserve (&labels->args, labels->args.len + news->sets.len);
  sl_sink_args_many (sink, news->sets.items, news->hashes.items, news->sets.len, labels->args.items + labels->args.len);
  for (uint64_t i = 0; i < news->sets.len; i++, labels->args.len++)
    if (news->sets.items[i].length == 0)
      labels->args.items[labels->args.len] = sl_sink_promise_args (sink);
}
