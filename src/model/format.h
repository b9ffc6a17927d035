/* Numbers and text as people read and type them. Where `trace` is NULL, the unit is nanoseconds. */
#pragma once

#include "model/trace.h"

/* Three figures and a unit: "1.25 ms", "12.5 µs", "980 ns". Negative times have a minus sign. */
char *sl_format_time (const SlTrace *trace, int64_t time);

/* The same with "+" before a positive one. */
char *sl_format_change (const SlTrace *trace, int64_t change);

/* With as many decimals as tell times `step` apart: "1.2500 s" for a step of 100 µs. A step of 1 loses nothing. */
char *sl_format_moment (const SlTrace *trace, int64_t time, int64_t step);

/* One way to write all the times of a column. */
typedef struct
{
  SlScale scale;
  int32_t decimals;
} SlTimeStyle;

/* For times up to `largest`, with enough decimals for those near `typical`. With a `typical` of 1 nothing is lost. */
SlTimeStyle sl_time_style (const SlTrace *trace, double largest, double typical);

/* A time that would show as 0 but is not, is "< 0.1 ms". `plus` stands before a positive one. */
char *sl_format_styled (SlTimeStyle style, int64_t time, const char *plus);

/* Nanoseconds since 1970 as local time, "2026-12-29 03:04:22". It is empty for 0. */
char *sl_format_date (int64_t date);

/* With the locale's separator between thousands, or commas if it has none: "8,204". */
char *sl_format_count (int64_t count);

/* Three figures: "470 k", "24.0 M". */
char *sl_format_short_count (uint64_t count);

/* "12.5%". */
char *sl_format_percent (double percent);

/* A counter's value: "1,048,576", "0.25". */
char *sl_format_number (double number);

/* Reads "250ns", "1.5us", "3ms", "2s", or a bare number in the trace's unit. Fails with SL_ERROR_USAGE. */
gboolean sl_parse_time (const char *text, int64_t *time, GError **error);

/* Reads times as sl_parse_time() does. A text that is NULL or empty leaves its part as it is. */
gboolean sl_parse_excerpt (SlExcerpt *excerpt, const char *from, const char *to, const char *shortest, GError **error);

/* Reads "start", or a time that may have a sign, as an excerpt's `shift`. Fails with SL_ERROR_USAGE. */
gboolean sl_parse_shift (const char *text, int64_t *shift, GError **error);

/* What sl_parse_time() reads back exactly: "1.5ms". */
char *sl_format_time_option (const SlTrace *trace, int64_t time);

/* Text that is safe to show on one line: line breaks and tabs become spaces, other control characters and bad bytes
 * U+FFFD, and after `max_chars` it ends with "…". It reads only as much as it shows. It is not markup. */
char *sl_format_line (SlText text, size_t max_chars);
void sl_append_line (GString *out, SlText text, size_t max_chars);

/* The same, but a long text loses its middle. */
void sl_append_ends (GString *out, SlText text, size_t max_chars);

/* The same for a value from a trace: a path loses its "dir/../" detours first. */
void sl_append_value (GString *out, SlText text, size_t max_chars);

/* "/usr/bin/../lib/x" as "/usr/lib/x", for display only. Other text stays. The result may point into `scratch`. */
SlText sl_shorten_path (SlText text, GString *scratch);

/* What sl_format_line() shows for a character. */
gunichar sl_shown_character (gunichar c);

/* Paths begin alike, so one that does not fit should keep its end. */
gboolean sl_text_is_path (SlText text);

/* The width in a terminal or a monospace font. */
uint32_t sl_character_cells (gunichar c);
uint32_t sl_text_cells (const char *text);
