#include "base/json_reader.h"

#include "base/json_scan.h"
#include "base/utf8.h"

enum {
    END_OF_TEXT = -1
};

typedef struct {
    Arena *arena;
    JsonOptions options;
    Error *error;
    const char *at;
    const char *end;
    uint32_t line;
    /* The start of the line, moved on by one for each continuation byte passed, so that the
     * distance from it counts characters. */
    const char *column_origin;
    size_t depth;
    size_t value_count;
} Reader;

static bool read_container(Reader *reader, Json *value);

static SourcePosition position(const Reader *reader)
{
    return (SourcePosition){reader->line, (uint32_t)(reader->at - reader->column_origin) + 1};
}

static Str rest(const Reader *reader)
{
    return (Str){reader->at, (size_t)(reader->end - reader->at)};
}

static int peek(const Reader *reader)
{
    return reader->at < reader->end ? (unsigned char)*reader->at : END_OF_TEXT;
}

static bool take(Reader *reader, char character)
{
    if (peek(reader) != character)
        return false;
    reader->at++;
    return true;
}

static bool take_word(Reader *reader, Str word)
{
    if (!str_starts_with(rest(reader), word))
        return false;
    reader->at += word.length;
    return true;
}

static bool fail(const Reader *reader, const char *cause)
{
    return error_set_at(reader->error, ERROR_MALFORMED, position(reader), "%s", cause);
}

static Str describe_next(const Reader *reader)
{
    uint32_t code_point;
    if (reader->at == reader->end)
        return STR("the end of the text");
    if (utf8_decode(rest(reader), &code_point) == 0)
        return str_format(reader->arena, "byte 0x%02X, which is not UTF-8", (unsigned)peek(reader));
    if (code_point == 0xFEFF)
        return STR("a byte order mark");
    if (code_point == '\'')
        return STR("a single quote");
    if (code_point <= ' ' || code_point >= 0x7F)
        return str_format(reader->arena, "U+%04X", code_point);
    return str_format(reader->arena, "'%c'", (char)code_point);
}

static bool fail_expecting(const Reader *reader, const char *expected)
{
    return error_set_at(reader->error, ERROR_MALFORMED, position(reader), "expected %s, found %s",
                        expected, describe_next(reader).data);
}

static void advance(Reader *reader)
{
    int byte = peek(reader);
    reader->at++;
    if (byte == '\n') {
        reader->line++;
        reader->column_origin = reader->at;
    } else if ((byte & 0xC0) == 0x80) {
        reader->column_origin++;
    }
}

static bool skip_comment(Reader *reader)
{
    SourcePosition start = position(reader);
    if (take_word(reader, STR("//"))) {
        while (peek(reader) != END_OF_TEXT && peek(reader) != '\n' && peek(reader) != '\r')
            advance(reader);
        return true;
    }
    if (!take_word(reader, STR("/*")))
        return fail(reader, "a comment starts with // or /*");
    while (!take_word(reader, STR("*/"))) {
        if (peek(reader) == END_OF_TEXT)
            return error_set_at(reader->error, ERROR_MALFORMED, start, "this comment never ends");
        advance(reader);
    }
    return true;
}

static bool skip_any_space(Reader *reader)
{
    for (;;) {
        int next = peek(reader);
        if (next == ' ' || next == '\n' || next == '\t' || next == '\r')
            advance(reader);
        else if (next == '/' && reader->options.allow_comments)
            TRY(skip_comment(reader));
        else
            return true;
    }
}

/* Records are mostly written with none. */
static inline bool skip_space(Reader *reader)
{
    int next = peek(reader);
    return (next > ' ' && next != '/') || skip_any_space(reader);
}

static bool read_code_unit(Reader *reader, uint32_t *unit)
{
    *unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = hex_digit_value(peek(reader));
        if (digit < 0)
            return fail_expecting(reader, "four hexadecimal digits after \\u");
        *unit = *unit << 4 | (uint32_t)digit;
        reader->at++;
    }
    return true;
}

static bool read_unicode_escape(Reader *reader, Buffer *text)
{
    uint32_t unit;
    TRY(read_code_unit(reader, &unit));
    const char *after_first = reader->at;
    if (utf16_is_high_surrogate(unit) && take_word(reader, STR("\\u"))) {
        uint32_t low;
        TRY(read_code_unit(reader, &low));
        if (utf16_is_low_surrogate(low))
            unit = utf16_join(unit, low);
        else
            reader->at = after_first;
    }
    utf8_append(text, unit >= 0xD800 && unit <= 0xDFFF ? '?' : unit);
    return true;
}

static bool read_escape(Reader *reader, Buffer *text)
{
    static const char meanings[256] = {
        ['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
        ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t',
    };
    if (take(reader, 'u'))
        return read_unicode_escape(reader, text);
    int letter = peek(reader);
    if (letter == END_OF_TEXT || !meanings[letter])
        return fail_expecting(reader, "one of \" \\ / b f n r t u after a backslash");
    buffer_append_char(text, meanings[letter]);
    reader->at++;
    return true;
}

/* Stops at a quote or a backslash. */
static bool skip_literal_text(Reader *reader, SourcePosition string_start)
{
    for (;;) {
        reader->at += json_plain_length(rest(reader));
        int next = peek(reader);
        if (next == '"' || next == '\\')
            return true;
        if (next == END_OF_TEXT)
            return error_set_at(reader->error, ERROR_MALFORMED, string_start,
                                "this string never ends");
        if (next < ' ')
            return fail(reader, "a line break or control character in a string must be escaped");
        uint32_t ignored;
        size_t length = utf8_decode(rest(reader), &ignored);
        if (length == 0)
            return fail_expecting(reader, "a character");
        reader->at += length;
        reader->column_origin += length - 1;
    }
}

static bool read_any_string(Reader *reader, Str *result)
{
    SourcePosition start = position(reader);
    Buffer unescaped = {.arena = reader->arena};
    reader->at++;
    for (;;) {
        const char *run_start = reader->at;
        TRY(skip_literal_text(reader, start));
        Str run = {run_start, (size_t)(reader->at - run_start)};
        bool ended = *reader->at++ == '"';
        if (ended && !unescaped.data) {
            *result = run;
            return true;
        }
        buffer_append(&unescaped, run);
        if (ended) {
            *result = buffer_text(&unescaped);
            return true;
        }
        TRY(read_escape(reader, &unescaped));
    }
}

ALWAYS_INLINE bool read_string(Reader *reader, Str *result)
{
    Str inside = {reader->at + 1, rest(reader).length - 1};
    size_t length = json_plain_length(inside);
    if (length == inside.length || inside.data[length] != '"')
        return read_any_string(reader, result);
    *result = (Str){inside.data, length};
    reader->at += length + 2;
    return true;
}

static bool is_digit(int character)
{
    return character >= '0' && character <= '9';
}

ALWAYS_INLINE bool read_digits(Reader *reader)
{
    if (!is_digit(peek(reader)))
        return fail_expecting(reader, "a digit");
    const char *at = reader->at + 1;
    while (at < reader->end && is_digit(*at))
        at++;
    reader->at = at;
    return true;
}

ALWAYS_INLINE bool read_number(Reader *reader, Json *value)
{
    const char *start = reader->at;
    (void)take(reader, '-');
    if (!take(reader, '0'))
        TRY(read_digits(reader));
    else if (is_digit(peek(reader)))
        return fail(reader, "a number cannot have a leading zero");
    if (take(reader, '.'))
        TRY(read_digits(reader));
    if ((peek(reader) | 0x20) == 'e') {
        reader->at++;
        if (!take(reader, '+'))
            (void)take(reader, '-');
        TRY(read_digits(reader));
    }
    value->kind = JSON_NUMBER;
    value->number = (Str){start, (size_t)(reader->at - start)};
    return true;
}

static bool take_non_finite(Reader *reader, Json *value)
{
    bool is_nan = take_word(reader, STR("NaN"));
    bool is_negative = !is_nan && take_word(reader, STR("-Infinity"));
    if (!is_nan && !is_negative && !take_word(reader, STR("Infinity")) &&
        !take_word(reader, STR("+Infinity")))
        return false;
    value->kind = JSON_STRING;
    value->string = is_nan ? STR("NaN") : is_negative ? STR("-Infinity") : STR("Infinity");
    return true;
}

static bool read_word_or_negative(Reader *reader, Json *value)
{
    if (take_word(reader, STR("null")))
        return true;
    value->kind = JSON_BOOLEAN;
    value->boolean = take_word(reader, STR("true"));
    if (value->boolean || take_word(reader, STR("false")))
        return true;
    if (reader->options.allow_non_finite && take_non_finite(reader, value))
        return true;
    if (peek(reader) == '-')
        return read_number(reader, value);
    return fail_expecting(reader, "a JSON value");
}

ALWAYS_INLINE bool read_value(Reader *reader, const Json **result)
{
    TRY(skip_space(reader));
    if (reader->options.max_values && ++reader->value_count > reader->options.max_values)
        return error_set_at(reader->error, ERROR_MALFORMED, position(reader),
                            "there are more than %zu values", reader->options.max_values);
    Json *value = arena_alloc_raw(reader->arena, sizeof *value);
    *value = (Json){.position = position(reader), .object = {0}};
    *result = value;
    int next = peek(reader);
    if (next == '[' || next == '{')
        return read_container(reader, value);
    if (is_digit(next))
        return read_number(reader, value);
    if (next != '"')
        return read_word_or_negative(reader, value);
    value->kind = JSON_STRING;
    return read_string(reader, &value->string);
}

static bool read_item(Reader *reader, Json *array)
{
    const Json *item;
    TRY(read_value(reader, &item));
    json_append(reader->arena, array, item);
    return true;
}

/* `sketch` has a bit for each key so far. A key whose bit is new need not be searched for. */
static void add_member(Arena *arena, Json *object, const JsonMember *member, uint64_t *sketch)
{
    Str key = member->key;
    size_t mix = key.length ? 7 * key.length + (unsigned char)key.data[0] +
                                  3 * (size_t)(unsigned char)key.data[key.length - 1]
                            : 0;
    uint64_t bit = UINT64_C(1) << mix % 64;
    if (*sketch & bit || object->object.count >= JSON_LARGEST_UNINDEXED)
        json_set_member(arena, object, *member);
    else
        LIST_PUSH(arena, &object->object, *member);
    *sketch |= bit;
}

static bool read_member(Reader *reader, Json *object, uint64_t *sketch)
{
    JsonMember member = {.position = position(reader)};
    if (peek(reader) != '"')
        return fail_expecting(reader, "a key in double quotes");
    TRY(read_string(reader, &member.key));
    if (reader->options.refuse_repeated_keys && json_find_member(object, member.key))
        return error_set_at(reader->error, ERROR_MALFORMED, member.position,
                            "the key \"%.*s\" is given twice", STR_ARG(member.key));
    if (!take(reader, ':')) {
        TRY(skip_space(reader));
        if (!take(reader, ':'))
            return fail_expecting(reader, "':' after the key");
    }
    TRY(read_value(reader, &member.value));
    add_member(reader->arena, object, &member, sketch);
    return true;
}

/* The usual end of a member in a record. */
static bool take_comma_before_key(Reader *reader)
{
    return reader->end - reader->at > 1 && reader->at[1] == '"' && take(reader, ',');
}

static bool read_entries(Reader *reader, Json *container)
{
    bool is_array = container->kind == JSON_ARRAY;
    char closer = is_array ? ']' : '}';
    uint64_t sketch = 0;
    TRY(skip_space(reader));
    if (take(reader, closer))
        return true;
    for (;;) {
        TRY(is_array ? read_item(reader, container) : read_member(reader, container, &sketch));
        if (!is_array && take_comma_before_key(reader))
            continue;
        TRY(skip_space(reader));
        if (take(reader, closer))
            return true;
        SourcePosition comma = position(reader);
        if (!take(reader, ','))
            return fail_expecting(reader, is_array ? "',' or ']'" : "',' or '}'");
        TRY(skip_space(reader));
        if (peek(reader) == closer)
            return error_set_at(reader->error, ERROR_MALFORMED, comma,
                                "JSON allows no comma before '%c'", closer);
    }
}

static bool read_container(Reader *reader, Json *value)
{
    if (reader->depth == reader->options.max_depth)
        return error_set_at(reader->error, ERROR_MALFORMED, position(reader),
                            "nesting is deeper than the limit of %zu (--max-depth)",
                            reader->options.max_depth);
    value->kind = *reader->at++ == '[' ? JSON_ARRAY : JSON_OBJECT;
    reader->depth++;
    TRY(read_entries(reader, value));
    reader->depth--;
    return true;
}

static Reader start_reading(Arena *arena, Str text, JsonOptions options, Error *error)
{
    const char *start = str_data(text);
    if (options.max_depth == 0)
        options.max_depth = JSON_DEFAULT_MAX_DEPTH;
    return (Reader){
        .arena = arena,
        .options = options,
        .error = error,
        .at = start,
        .end = start + text.length,
        .line = 1,
        .column_origin = start,
    };
}

bool json_read(Arena *arena, Str text, JsonOptions options, const Json **value, Error *error)
{
    Reader reader = start_reading(arena, text, options, error);
    TRY(read_value(&reader, value));
    if (options.allow_trailing_text)
        return true;
    reader.options.allow_comments = false;
    TRY(skip_space(&reader));
    return peek(&reader) == END_OF_TEXT || fail_expecting(&reader, "nothing after the value");
}
