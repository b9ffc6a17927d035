#include "model/hue.h"

#include <glib/gi18n-lib.h>

static const struct
{
  const char *name, *title;
} hues[SL_N_HUES] = {
  [SL_HUE_NONE] = { "", N_ ("Automatic") },      [SL_HUE_BLUE] = { "blue", N_ ("Blue") },
  [SL_HUE_ORANGE] = { "orange", N_ ("Orange") }, [SL_HUE_GREEN] = { "green", N_ ("Green") },
  [SL_HUE_YELLOW] = { "yellow", N_ ("Yellow") }, [SL_HUE_PINK] = { "pink", N_ ("Pink") },
  [SL_HUE_CYAN] = { "cyan", N_ ("Cyan") },       [SL_HUE_LIME] = { "lime", N_ ("Lime") },
  [SL_HUE_PURPLE] = { "purple", N_ ("Purple") }, [SL_HUE_RED] = { "red", N_ ("Red") },
  [SL_HUE_GREY] = { "grey", N_ ("Grey") },
};

/* Each has the hue that is nearest to its colour in Chrome's viewer, which also has the misspelt one. */
static const struct
{
  const char *text;
  SlHue hue;
} cnames[] = {
  { "", SL_HUE_NONE },
  { "good", SL_HUE_GREEN },
  { "bad", SL_HUE_ORANGE },
  { "terrible", SL_HUE_RED },
  { "grey", SL_HUE_GREY },
  { "black", SL_HUE_GREY },
  { "white", SL_HUE_GREY },
  { "yellow", SL_HUE_YELLOW },
  { "olive", SL_HUE_LIME },
  { "generic_work", SL_HUE_GREY },
  { "startup", SL_HUE_YELLOW },
  { "thread_state_running", SL_HUE_GREEN },
  { "thread_state_runnable", SL_HUE_BLUE },
  { "thread_state_sleeping", SL_HUE_GREY },
  { "thread_state_iowait", SL_HUE_ORANGE },
  { "thread_state_uninterruptible", SL_HUE_PINK },
  { "thread_state_unknown", SL_HUE_YELLOW },
  { "rail_response", SL_HUE_BLUE },
  { "rail_animation", SL_HUE_RED },
  { "rail_idle", SL_HUE_ORANGE },
  { "rail_load", SL_HUE_GREEN },
  { "cq_build_running", SL_HUE_YELLOW },
  { "cq_build_passed", SL_HUE_GREEN },
  { "cq_build_failed", SL_HUE_RED },
  { "cq_build_abandoned", SL_HUE_GREY },
  { "cq_build_attempt_runnig", SL_HUE_YELLOW },
  { "cq_build_attempt_running", SL_HUE_YELLOW },
  { "cq_build_attempt_passed", SL_HUE_GREEN },
  { "cq_build_attempt_failed", SL_HUE_RED },
  { "background_memory_dump", SL_HUE_CYAN },
  { "light_memory_dump", SL_HUE_BLUE },
  { "detailed_memory_dump", SL_HUE_PURPLE },
  { "vsync_highlight_color", SL_HUE_BLUE },
  { "used_memory_column", SL_HUE_BLUE },
  { "older_used_memory_column", SL_HUE_CYAN },
  { "tracing_memory_column", SL_HUE_GREY },
  { "heap_dump_stack_frame", SL_HUE_GREY },
  { "heap_dump_object_type", SL_HUE_BLUE },
  { "heap_dump_child_node_arrow", SL_HUE_ORANGE },
};

const char *
sl_hue_name (SlHue hue)
{
  return hues[hue].name;
}

const char *
sl_hue_title (SlHue hue)
{
  return _ (hues[hue].title);
}

SlHue
sl_hue_find (const char *name)
{
  for (SlHue hue = 0; hue < SL_N_HUES; hue++)
    if (g_str_equal (hues[hue].name, name))
      return hue;
  return SL_HUE_NONE;
}

uint8_t
sl_cname_find (SlText text)
{
  for (size_t i = 0; i < G_N_ELEMENTS (cnames); i++)
    if (sl_text_equal (text, sl_text (cnames[i].text)))
      return (uint8_t) i;
  return 0;
}

const char *
sl_cname_text (uint8_t cname)
{
  return cnames[cname].text;
}

SlHue
sl_cname_hue (uint8_t cname)
{
  return cnames[cname].hue;
}
