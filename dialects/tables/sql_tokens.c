#include "dialects/tables/sql_tokens.h"

#include <ctype.h>

#include "base/utf8.h"
#include "model/columns.h"
#include "model/words.h"

enum {
    LONGEST_QUOTED_TOKEN = 40
};

static Str advance(SqlScanner *scanner, size_t length)
{
    Str taken = str_slice(scanner->rest, 0, length);
    scanner->rest = str_skip(scanner->rest, length);
    for (size_t i = 0; i < taken.length; i++) {
        if (taken.data[i] == '\n')
            scanner->position = (SourcePosition){scanner->position.line + 1, 1};
        else
            scanner->position.column += (taken.data[i] & 0xC0) != 0x80;
    }
    return taken;
}

/* Up to the end of the first `closer` from `start` on; 0 if there is none. */
static size_t length_through(Str text, size_t start, Str closer)
{
    Str rest = str_skip(text, start);
    const char *end = memmem(str_data(rest), rest.length, closer.data, closer.length);
    return end ? (size_t)(end - text.data) + closer.length : 0;
}

static void skip_through(SqlScanner *scanner, Str closer)
{
    size_t length = length_through(scanner->rest, 0, closer);
    advance(scanner, length ? length : scanner->rest.length);
}

static size_t comment_length(Str text)
{
    size_t depth = 0;
    for (size_t i = 0; i + 1 < text.length; i++) {
        bool opens = text.data[i] == '/' && text.data[i + 1] == '*';
        bool closes = text.data[i] == '*' && text.data[i + 1] == '/';
        depth = depth + opens - closes;
        i += opens || closes;
        if (depth == 0)
            return i + 1;
    }
    return 0;
}

static size_t word_length(Str text, bool takes_dollars)
{
    size_t length = 0;
    for (; length < text.length; length++) {
        unsigned char byte = (unsigned char)text.data[length];
        if (!isalnum(byte) && byte != '_' && byte < 0x80 && !(byte == '$' && takes_dollars))
            break;
    }
    return length;
}

static bool is_detour(Str text)
{
    Str command = str_skip(text, 1);
    return text.data[0] == '\\' && word_is_among(str_slice(command, 0, word_length(command, false)),
                                                 "i ir include include_relative gexec if");
}

static void skip_space(SqlScanner *scanner)
{
    while (scanner->rest.length > 0) {
        Str rest = scanner->rest;
        size_t comment = str_starts_with(rest, STR("/*")) ? comment_length(rest) : 0;
        if (is_detour(rest))
            scanner->detour = scanner->position;
        if (comment || isspace((unsigned char)rest.data[0]))
            advance(scanner, comment ? comment : 1);
        else if (str_starts_with(rest, STR("--")) || rest.data[0] == '\\')
            skip_through(scanner, STR("\n"));
        else
            return;
    }
}

/* From the quote at `start`. 0 if it is never closed. */
static size_t quoted_length(Str text, size_t start, bool has_escapes)
{
    char quote = text.data[start];
    for (size_t i = start + 1; i < text.length; i++) {
        bool is_doubled = i + 1 < text.length && text.data[i + 1] == quote;
        if (text.data[i] == quote && !is_doubled)
            return i + 1;
        i += text.data[i] == quote || (has_escapes && text.data[i] == '\\');
    }
    return 0;
}

/* Of "$body$"; 0 if the text starts with no such mark. */
static size_t dollar_mark_length(Str text)
{
    size_t end = 1 + word_length(str_skip(text, 1), false);
    return text.data[0] == '$' && end < text.length && text.data[end] == '$' ? end + 1 : 0;
}

static bool is_escaped_string(Str text)
{
    return str_starts_with(text, STR("E'")) || str_starts_with(text, STR("e'"));
}

/* Gives its length, or 0 if it is never closed. */
static size_t measure_token(const SqlScanner *scanner, SqlTokenKind *kind)
{
    Str text = scanner->rest;
    char first = text.data[0];
    bool is_spark = scanner->flavour == SQL_SPARK;
    size_t mark = dollar_mark_length(text);
    *kind = first == '"' || first == '`' ? TOKEN_NAME : TOKEN_STRING;
    if (first == '\'' || first == '"' || first == '`')
        return quoted_length(text, 0, is_spark && first != '`');
    if (is_escaped_string(text))
        return quoted_length(text, 1, true);
    if (mark)
        return length_through(text, mark, str_slice(text, 0, mark));
    *kind = word_length(text, false) ? TOKEN_WORD : TOKEN_SYMBOL;
    if (*kind == TOKEN_WORD)
        return word_length(text, true);
    return str_starts_with(text, STR("/*")) ? 0 : 1;
}

static bool is_sparks_alone(const SqlScanner *scanner)
{
    size_t count = scanner->tokens.count;
    if (count <= 0 || !sql_token_is(scanner->tokens.items[0], "create alter"))
        return false;
    SqlToken last = scanner->tokens.items[count - 1];
    char next = scanner->rest.data[0];
    return next == '`' || (next == '\'' && sql_token_is(last, "comment")) ||
           (next == '<' && sql_token_is(last, "array map struct")) ||
           (next == '(' && sql_token_is(last, "tblproperties"));
}

static bool is_followed_by_rows(const SqlScanner *scanner)
{
    if (!sql_sees(scanner, "copy"))
        return false;
    for (size_t i = 0; i < scanner->tokens.count; i++) {
        if (sql_token_is(sql_peek(scanner, i), "from") &&
            sql_token_is(sql_peek(scanner, i + 1), "stdin"))
            return true;
    }
    return false;
}

bool sql_scan_statement(SqlScanner *scanner, Error *error)
{
    scanner->tokens.count = scanner->next = 0;
    for (;;) {
        size_t before = scanner->rest.length;
        skip_space(scanner);
        if (scanner->rest.length == 0 || scanner->rest.data[0] == ';')
            break;
        if (scanner->is_guessing && is_sparks_alone(scanner))
            scanner->flavour = SQL_SPARK;
        SqlToken token = {.position = scanner->position,
                          .follows_space = scanner->rest.length < before};
        size_t length = measure_token(scanner, &token.kind);
        if (length == 0)
            return error_set_at(error, ERROR_INVALID_SCHEMA, token.position,
                                "this quote or comment is never closed");
        token.text = advance(scanner, length);
        LIST_PUSH(scanner->arena, &scanner->tokens, token);
    }
    advance(scanner, 1);
    if (is_followed_by_rows(scanner))
        skip_through(scanner, STR("\n\\."));
    return true;
}

SqlToken sql_peek(const SqlScanner *scanner, size_t ahead)
{
    size_t count = scanner->tokens.count;
    if (scanner->next + ahead < count)
        return scanner->tokens.items[scanner->next + ahead];
    return (SqlToken){.position =
                          count ? scanner->tokens.items[count - 1].position : scanner->position};
}

SqlToken sql_take(SqlScanner *scanner)
{
    SqlToken token = sql_peek(scanner, 0);
    scanner->next += token.kind != TOKEN_END;
    return token;
}

bool sql_token_is(SqlToken token, const char *choices)
{
    return (token.kind == TOKEN_WORD || token.kind == TOKEN_SYMBOL) &&
           word_is_among(token.text, choices);
}

bool sql_accept(SqlScanner *scanner, const char *phrase)
{
    size_t count = 0;
    for (Str rest = str_from(phrase), word; str_next_piece(&rest, ' ', &word); count++) {
        if (!str_equal_ignoring_case(sql_peek(scanner, count).text, word))
            return false;
    }
    scanner->next += count;
    return true;
}

void sql_skip(SqlScanner *scanner)
{
    size_t depth = 0;
    do {
        SqlToken token = sql_take(scanner);
        if (token.kind == TOKEN_END)
            return;
        depth += sql_token_is(token, "( [ {");
        depth -= depth > 0 && sql_token_is(token, ") ] }");
    } while (depth > 0);
}

bool sql_is_at_item_end(const SqlScanner *scanner)
{
    return sql_peek(scanner, 0).kind == TOKEN_END || sql_sees(scanner, ", )");
}

void sql_skip_until(SqlScanner *scanner, const char *stops)
{
    while (!sql_is_at_item_end(scanner) && !sql_sees(scanner, stops))
        sql_skip(scanner);
}

/* Appends what the escape at the start of `text` stands for, and gives its length. */
static size_t unescape(Buffer *out, Str text)
{
    static const char letters[] = "ntrb";
    static const char meanings[] = "\n\t\r\b";
    const char *letter = memchr(letters, text.data[1], sizeof letters - 1);
    uint32_t code_point = 0;
    size_t end = 2;
    while (text.data[1] == 'u' && end < MIN_OF(text.length, 6) &&
           hex_digit_value(text.data[end]) >= 0)
        code_point = code_point * 16 + (uint32_t)hex_digit_value(text.data[end++]);
    if (end == 6) {
        utf8_append(out, code_point);
        return end;
    }
    buffer_append(out, (Str){letter ? meanings + (letter - letters) : text.data + 1, 1});
    return 2;
}

Str sql_token_value(const SqlScanner *scanner, SqlToken token)
{
    Str text = token.text;
    if (token.kind != TOKEN_NAME && token.kind != TOKEN_STRING)
        return scanner->flavour == SQL_POSTGRES ? str_lower(scanner->arena, text) : text;
    size_t mark = dollar_mark_length(text);
    if (mark)
        return str_slice(text, mark, text.length - mark);
    char quote = text.data[text.length - 1];
    bool has_escapes = is_escaped_string(text) || (scanner->flavour == SQL_SPARK && quote != '`');
    Buffer out = {.arena = scanner->arena};
    text = str_slice(text, 1 + is_escaped_string(text), text.length - 1);
    while (text.length > 0) {
        size_t length = text.data[0] == quote ? 2 : 1;
        if (has_escapes && text.data[0] == '\\' && text.length > 1)
            length = unescape(&out, text);
        else
            buffer_append_char(&out, text.data[0]);
        text = str_skip(text, length);
    }
    return buffer_text(&out);
}

Str sql_text_since(const SqlScanner *scanner, size_t start)
{
    Buffer out = {.arena = scanner->arena};
    for (size_t i = start; i < scanner->next; i++) {
        SqlToken token = scanner->tokens.items[i];
        buffer_append_text(&out, i > start && token.follows_space ? " " : "");
        buffer_append(&out, token.text);
    }
    return buffer_text(&out);
}

Str sql_key_of_text(Arena *arena, Str text, SqlFlavour flavour)
{
    SCOPED(arena_release) Arena scratch = {0};
    SqlScanner scanner = sql_scanner(&scratch, text, flavour);
    Buffer key = {.arena = arena};
    if (!sql_scan_statement(&scanner, &(Error){0}))
        return text;
    for (size_t i = 0; i < scanner.tokens.count; i++) {
        SqlToken token = scanner.tokens.items[i];
        if (sql_token_is(token, "public") && sql_token_is(sql_peek(&scanner, i + 1), ".")) {
            i++;
            continue;
        }
        bool is_text =
            token.kind == TOKEN_STRING || (flavour == SQL_SPARK && token.text.data[0] == '"');
        buffer_append(&key,
                      is_text ? token.text : str_lower(&scratch, sql_token_value(&scanner, token)));
        buffer_append_char(&key, ' ');
    }
    return buffer_text(&key);
}

bool sql_fail_expecting(const SqlScanner *scanner, const char *what, Error *error)
{
    SqlToken token = sql_peek(scanner, 0);
    if (token.kind == TOKEN_END)
        return error_set_at(error, ERROR_INVALID_SCHEMA, token.position,
                            "expected %s, but the statement ends", what);
    Str shown = utf8_truncate(token.text, LONGEST_QUOTED_TOKEN);
    return error_set_at(error, ERROR_INVALID_SCHEMA, token.position, "expected %s, not \"%.*s\"",
                        what, STR_ARG(shown));
}
