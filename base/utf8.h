/* UTF-8, strictly: no overlong forms, no surrogates, nothing past U+10FFFF. */
#pragma once

#include "base/buffer.h"

#define UTF8_BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define UTF8_REPLACEMENT "\xEF\xBF\xBD"

/* Decodes the character at the start of `text`. Returns its length in bytes, or 0 if the text is
 * empty or does not start with one. */
size_t utf8_decode(Str text, uint32_t *code_point);

/* What is no character becomes U+FFFD. */
void utf8_append(Buffer *buffer, uint32_t code_point);

/* The length of the longest start of `text` that is valid. */
size_t utf8_valid_length(Str text);

static inline bool utf8_is_valid(Str text)
{
    return utf8_valid_length(text) == text.length;
}

bool utf8_is_ascii(Str text);

/* Of C0 or C1, or DEL, in valid text. */
bool utf8_has_control_character(Str text);

/* The number of characters in valid text. */
size_t utf8_count(Str text);

/* At most `max_bytes` of valid text, cut between characters. */
Str utf8_truncate(Str text, size_t max_bytes);

/* For escapes such as \ud83d\ude00, which spell one character as two UTF-16 code units. */
static inline bool utf16_is_high_surrogate(uint64_t unit)
{
    return unit >= 0xD800 && unit <= 0xDBFF;
}

static inline bool utf16_is_low_surrogate(uint64_t unit)
{
    return unit >= 0xDC00 && unit <= 0xDFFF;
}

static inline uint32_t utf16_join(uint64_t high, uint64_t low)
{
    return (uint32_t)(0x10000 + ((high & 0x3FF) << 10) + (low & 0x3FF));
}

/* Orders valid text by UTF-16 code unit, as Java sorts strings. */
int utf8_compare_as_utf16(Str left, Str right);
