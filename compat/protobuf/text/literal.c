#include "compat/protobuf/text/literal.h"

#include <inttypes.h>

#include "base/utf8.h"

enum {
    MAX_PLACES = 3
};

static const char escaped_characters[] = "\a\b\f\n\r\t\v\\'\"";
static const char escape_letters[] = "abfnrtv\\'\"";

/* What stands in `to` where `character` stands in `from`, or NUL. */
static char translate(char character, const char *from, const char *to)
{
    const char *found = strchr(from, character);
    return to[found ? (size_t)(found - from) : strlen(to)];
}

static bool is_digit_of(char character, unsigned radix)
{
    return (unsigned)hex_digit_value(character) < radix;
}

/* Takes up to `max_count` digits off `*rest`. */
static Str take_digits(Str *rest, unsigned radix, size_t max_count)
{
    size_t count = 0;
    while (count < MIN_OF(rest->length, max_count) && is_digit_of(rest->data[count], radix))
        count++;
    Str digits = str_slice(*rest, 0, count);
    *rest = str_skip(*rest, count);
    return digits;
}

/* Takes the first character off `*rest` if it is one of `choices`. */
static bool take_any(Str *rest, const char *choices)
{
    if (rest->length == 0 || rest->data[0] == '\0' || !strchr(choices, rest->data[0]))
        return false;
    *rest = str_skip(*rest, 1);
    return true;
}

/* Returns whether it was a minus. */
static bool take_sign(Str *rest)
{
    return !take_any(rest, "+") && take_any(rest, "-");
}

static bool read_digits(Str digits, unsigned radix, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (!is_digit_of(digits.data[i], radix))
            return false;
        if (__builtin_mul_overflow(*value, radix, value))
            return false;
        if (__builtin_add_overflow(*value, (unsigned)hex_digit_value(digits.data[i]), value))
            return false;
    }
    return digits.length > 0;
}

/* Takes `uXXXX` or `UXXXXXXXX` off `*rest`, or leaves that alone. */
static bool take_code_point(Str *rest, uint64_t *code)
{
    Str after = *rest;
    size_t length = take_any(&after, "u") ? 4 : take_any(&after, "U") ? 8 : 0;
    Str digits = take_digits(&after, 16, length);
    if (digits.length != length || !read_digits(digits, 16, code) || *code > 0x10FFFF)
        return false;
    *rest = after;
    return true;
}

static bool take_unicode_escape(Buffer *out, Str *rest)
{
    uint64_t code;
    uint64_t low;
    if (!take_code_point(rest, &code))
        return false;
    Str after = *rest;
    if (utf16_is_high_surrogate(code) && take_any(&after, "\\") && take_code_point(&after, &low) &&
        utf16_is_low_surrogate(low)) {
        code = utf16_join(code, low);
        *rest = after;
    }
    utf8_append(out, (uint32_t)code);
    return true;
}

/* `*rest` is what follows a backslash. An unknown escape stands for its own letter. */
static bool take_escape(Buffer *out, Str *rest, LiteralKind kind)
{
    if (kind == LITERAL_EXACT && take_unicode_escape(out, rest))
        return true;
    bool hexadecimal = take_any(rest, "xX");
    unsigned radix = hexadecimal ? 16 : 8;
    uint64_t code;
    if (read_digits(take_digits(rest, radix, hexadecimal ? 2 : 3), radix, &code)) {
        if (kind == LITERAL_TEXT)
            utf8_append(out, (uint32_t)code);
        else
            buffer_append_char(out, (char)code);
        return true;
    }
    if (hexadecimal || rest->length == 0)
        return false;
    char character = translate(rest->data[0], escape_letters, escaped_characters);
    buffer_append(out, character ? (Str){&character, 1} : str_slice(*rest, 0, 1));
    *rest = str_skip(*rest, 1);
    return true;
}

bool literal_unescape(Buffer *out, Str escaped, LiteralKind kind)
{
    Str plain;
    while (str_split_first(escaped, '\\', &plain, &escaped)) {
        buffer_append(out, plain);
        if (!take_escape(out, &escaped, kind))
            return false;
    }
    buffer_append(out, escaped);
    return true;
}

void literal_escape(Buffer *out, Str value, LiteralKind kind)
{
    for (size_t i = 0; i < value.length; i++) {
        unsigned char byte = (unsigned char)value.data[i];
        char letter = translate(value.data[i], escaped_characters, escape_letters);
        if (letter)
            buffer_append(out, (Str){(char[]){'\\', letter}, 2});
        else if (kind == LITERAL_BYTES && (byte < ' ' || byte > '~'))
            buffer_format(out, "\\%03o", byte);
        else
            buffer_append_char(out, value.data[i]);
    }
}

void literal_quote(Buffer *out, Str value, LiteralKind kind)
{
    buffer_append_char(out, '"');
    literal_escape(out, value, kind);
    buffer_append_char(out, '"');
}

bool literal_read_integer(Str word, LiteralInteger *integer)
{
    integer->negative = take_sign(&word);
    unsigned radix = 10;
    if (word.length > 1 && take_any(&word, "0"))
        radix = take_any(&word, "xX") ? 16 : 8;
    return read_digits(word, radix, &integer->magnitude);
}

typedef struct {
    bool negative;
    Str whole;
    Str fraction;
    int32_t exponent;
} Decimal;

static bool read_decimal(Str word, Decimal *decimal)
{
    *decimal = (Decimal){.negative = take_sign(&word)};
    decimal->whole = take_digits(&word, 10, SIZE_MAX);
    if (take_any(&word, "."))
        decimal->fraction = take_digits(&word, 10, SIZE_MAX);
    if (decimal->whole.length + decimal->fraction.length == 0)
        return false;
    if (str_ends_with(word, STR("f")) || str_ends_with(word, STR("F")))
        word.length--;
    return word.length == 0 || (take_any(&word, "eE") && str_to_int32(word, &decimal->exponent));
}

bool literal_is_decimal(Str word)
{
    Decimal decimal;
    return read_decimal(word, &decimal);
}

/* Absent if that would take too many digits. */
static Str print_plainly(Arena *arena, const Decimal *decimal)
{
    Str digits = str_concat(arena, decimal->whole, decimal->fraction);
    int64_t point = (int64_t)decimal->whole.length + decimal->exponent;
    while (take_any(&digits, "0"))
        point--;
    while (str_ends_with(digits, STR("0")))
        digits.length--;
    if (digits.length == 0)
        point = 0;
    int64_t places = (int64_t)digits.length - point;
    if (places > MAX_PLACES || point > LITERAL_MAX_WHOLE_DIGITS)
        return (Str){0};

    Buffer out = {.arena = arena};
    size_t whole_count = (size_t)MAX_OF(point, 0);
    buffer_append_text(&out, decimal->negative ? "-" : "");
    buffer_append(&out, whole_count > 0 ? str_slice(digits, 0, whole_count) : STR("0"));
    if (places > 0) {
        buffer_append_char(&out, '.');
        buffer_append_repeated(&out, '0', (size_t)MAX_OF(-point, 0));
        buffer_append(&out, str_skip(digits, whole_count));
    } else {
        buffer_append_repeated(&out, '0', (size_t)-places);
    }
    return buffer_text(&out);
}

Str literal_normalize_number(Arena *arena, Str word)
{
    LiteralInteger integer;
    if (literal_read_integer(word, &integer))
        return str_format(arena, "%s%" PRIu64, integer.negative ? "-" : "", integer.magnitude);
    Decimal decimal;
    Str plain = read_decimal(word, &decimal) ? print_plainly(arena, &decimal) : (Str){0};
    return plain.data ? plain : word;
}
