/* The statements of a script of SQL, as tokens. It passes over comments, psql's commands and the
 * rows that follow a COPY. */
#pragma once

#include "dialects/sql_flavour.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD, /* or a number */
    TOKEN_NAME, /* in quotes */
    TOKEN_STRING,
    TOKEN_SYMBOL, /* one character */
} SqlTokenKind;

typedef struct {
    SqlTokenKind kind;
    Str text; /* as it is written */
    SourcePosition position;
    bool follows_space;
} SqlToken;

static inline bool sql_is_name(SqlToken token)
{
    return token.kind == TOKEN_WORD || token.kind == TOKEN_NAME;
}

typedef struct {
    Arena *arena;
    Str rest;
    SqlFlavour flavour;
    bool is_guessing; /* the flavour changes at the first token that only Spark has */
    SourcePosition position;
    SourcePosition detour; /* of a command by which psql runs other SQL, or skips some; or line 0 */

    LIST_OF(SqlToken) tokens; /* of the statement in hand, without its semicolon */
    size_t next;
} SqlScanner;

static inline SqlScanner sql_scanner(Arena *arena, Str text, SqlFlavour flavour)
{
    return (SqlScanner){arena, text, flavour, .position = {1, 1}};
}

/* Reads the next one, which may be empty, while `rest` is not. Fails on a quote that never ends. */
MUST_USE bool sql_scan_statement(SqlScanner *scanner, Error *error);

/* The token `ahead` of the next one; or TOKEN_END. */
SqlToken sql_peek(const SqlScanner *scanner, size_t ahead);
SqlToken sql_take(SqlScanner *scanner);

/* Whether it is one of the keywords or symbols in `choices`, which are parted by spaces. */
bool sql_token_is(SqlToken token, const char *choices);

static inline bool sql_sees(const SqlScanner *scanner, const char *choices)
{
    return sql_token_is(sql_peek(scanner, 0), choices);
}

/* Takes all the keywords or symbols of `phrase` if they come next, and else none. */
bool sql_accept(SqlScanner *scanner, const char *phrase);

/* Takes one token, or a bracket with all that it encloses. */
void sql_skip(SqlScanner *scanner);

/* Whether a comma, a closing parenthesis or the end comes next. */
bool sql_is_at_item_end(const SqlScanner *scanner);

/* Skips up to that, or to one of `stops`. */
void sql_skip_until(SqlScanner *scanner, const char *stops);

/* A name or a string without its quotes and escapes. PostgreSQL's bare names are in lower case. */
Str sql_token_value(const SqlScanner *scanner, SqlToken token);

/* The tokens from index `start` up to the next one, on one line. */
Str sql_text_since(const SqlScanner *scanner, size_t start);

/* Equal for texts that differ only in spaces, comments, the case of words, quotes around names and
 * the schema "public". */
Str sql_key_of_text(Arena *arena, Str text, SqlFlavour flavour);

/* Fails at the next token, with "expected `what`". */
MUST_USE bool sql_fail_expecting(const SqlScanner *scanner, const char *what, Error *error);
