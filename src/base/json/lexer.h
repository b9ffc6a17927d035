/* Finds the ends of JSON values, and forgives what real producers get wrong.
 *
 * Input is followed by SL_JSON_PADDING NULs, so nothing checks bounds until it meets one. A function that fails
 * returns NULL and leaves the reason in the lexer. This is the hottest code of the JSON loader. */
#pragma once

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

#include "base/json/value.h"

enum
{
  SL_JSON_PADDING = 32
};

typedef enum
{
  SL_LEX_BROKEN,
  SL_LEX_INCOMPLETE, /* the input ends inside the value */
  SL_LEX_TOO_DEEP,
} SlLexFailure;

typedef enum
{
  SL_FLAW_TEXT = 1 << 0,  /* bad UTF-8, a raw control byte, an unknown escape, or a bare word */
  SL_FLAW_COMMA = 1 << 1, /* a comma too many */
} SlFlaws;

typedef struct
{
  const char *end;
  uint32_t flaws; /* SlFlaws, gathered until the caller clears them */
  SlLexFailure failure;
} SlLexer;

static inline const char *
sl_lex_fail (SlLexer *lexer, const char *at)
{
  lexer->failure = at >= lexer->end ? SL_LEX_INCOMPLETE : SL_LEX_BROKEN;
  return NULL;
}

static inline const char *
sl_lex_space (const char *at)
{
  while (G_UNLIKELY ((uint8_t) (*at - 1) < ' '))
    at++;
  return at;
}

/* The next quote, backslash, control byte or byte beyond ASCII. As signed bytes, the last two are both below ' '. */
static inline const char *
sl_lex_find_special (const char *at)
{
  for (;; at += 16)
    {
#if defined(__SSE2__)
      __m128i bytes = _mm_loadu_si128 ((const __m128i *) at);
      __m128i marks
          = _mm_or_si128 (_mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('"')), _mm_cmpeq_epi8 (bytes, _mm_set1_epi8 ('\\')));
      uint32_t found = (uint32_t) _mm_movemask_epi8 (_mm_or_si128 (marks, _mm_cmplt_epi8 (bytes, _mm_set1_epi8 (' '))));
      if (found)
        return at + __builtin_ctz (found);
#elif defined(__ARM_NEON)
      int8x16_t bytes = vld1q_s8 ((const int8_t *) at);
      uint8x16_t marks = vorrq_u8 (vceqq_s8 (bytes, vdupq_n_s8 ('"')), vceqq_s8 (bytes, vdupq_n_s8 ('\\')));
      uint8x8_t nibbles = vshrn_n_u16 (vreinterpretq_u16_u8 (vorrq_u8 (marks, vcltq_s8 (bytes, vdupq_n_s8 (' ')))), 4);
      uint64_t found = vget_lane_u64 (vreinterpret_u64_u8 (nibbles), 0);
      if (found)
        return at + __builtin_ctzll (found) / 4;
#else
      for (int32_t i = 0; i < 16; i++)
        if (at[i] == '"' || at[i] == '\\' || (int8_t) at[i] < ' ')
          return at + i;
#endif
    }
}

/* The longer cases of the functions below. */
const char *sl_lex_odd_string (SlLexer *lexer, const char *special, SlValue *value);
const char *sl_lex_other (SlLexer *lexer, const char *at, SlValue *value);

/* These give the byte after the value. A string with a flaw counts as escaped, so that nobody takes it as it is. */
static inline const char *
sl_lex_string (SlLexer *lexer, const char *at, SlValue *value)
{
  const char *quote = sl_lex_find_special (at + 1);

  *value = (SlValue){ SL_VALUE_STRING, FALSE, { at + 1, quote - at - 1 } };
  return G_LIKELY (*quote == '"') ? quote + 1 : sl_lex_odd_string (lexer, quote, value);
}

static inline gboolean
sl_is_digit (char c)
{
  return (uint8_t) (c - '0') < 10;
}

/* The first is the lowest. */
static inline uint64_t
sl_eight_bytes (const char *at)
{
  uint64_t word;

  memcpy (&word, at, sizeof word);
  return GUINT64_FROM_LE (word);
}

/* Eight at a time, as no processor can predict a number's length. */
static inline const char *
sl_lex_digits (const char *at)
{
  const uint64_t ones = UINT64_MAX / 0xFF;

  for (;; at += 8)
    {
      uint64_t values = sl_eight_bytes (at) ^ ones * '0', others = (values | (values + ones * (0x80 - 10))) & ones << 7;
      if (G_LIKELY (others))
        return at + (uint32_t) __builtin_ctzll (others) / 8;
    }
}

/* A number with no sign or exponent, before a comma or a brace. NULL for anything else. */
static inline const char *
sl_lex_plain_number (const char *at, SlValue *value)
{
  const char *end = sl_lex_digits (at);

  if (G_UNLIKELY (end == at || (*at == '0' && end > at + 1)))
    return NULL;
  if (*end == '.' && sl_is_digit (end[1]))
    end = sl_lex_digits (end + 2);
  *value = (SlValue){ SL_VALUE_NUMBER, FALSE, { at, end - at } };
  return G_LIKELY (*end == ',' || *end == '}') ? end : NULL;
}

/* White space may come first. */
static inline const char *
sl_lex_value (SlLexer *lexer, const char *at, SlValue *value)
{
  if (*at == '"')
    return sl_lex_string (lexer, at, value);

  const char *end = *at == '{' ? NULL : sl_lex_plain_number (at, value);
  return end ? end : sl_lex_other (lexer, at, value);
}

/* From a member's opening quote to the start of its value. */
static inline const char *
sl_lex_key (SlLexer *lexer, const char *at, SlValue *key)
{
  if (G_UNLIKELY (*at != '"'))
    return sl_lex_fail (lexer, at);
  if (!(at = sl_lex_string (lexer, at, key)))
    return NULL;
  if (G_UNLIKELY (*at != ':') && *(at = sl_lex_space (at)) != ':')
    return sl_lex_fail (lexer, at);
  return sl_lex_space (at + 1);
}

/* A scalar's text as valid UTF-8. The result points into the input or into `scratch`, which is overwritten. */
SlText sl_lex_text (const SlValue *value, GString *scratch);

/* Appends input that the lexer has passed as valid JSON: flawed text is escaped, bare words are quoted, and stray
 * commas go. It may be a value or an object's members, and need not be padded. */
void sl_lex_append_repaired (GString *out, SlText json);
