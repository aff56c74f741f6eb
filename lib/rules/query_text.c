#include "lib/rules/query_text.h"

#include "base/buffer.h"
#include "base/json_build.h"
#include "model/sql_text.h"
#include "model/words.h"
#include "records/tables/engine.h"

enum {
    LONGEST_PLACEHOLDER = sizeof "{ property }",
};

/* The length of the placeholder that `text` starts with, with any "$" or quotes around it; or 0. */
static size_t find_placeholder(Str text, bool *is_object)
{
    bool is_quoted = str_starts_with(text, STR("\""));
    Str rest = str_skip(text, is_quoted);
    rest = str_skip(rest, str_starts_with(rest, STR("$")));
    Str word;
    if (!str_starts_with(rest, STR("{")) ||
        !str_split_first(str_slice(rest, 1, LONGEST_PLACEHOLDER), '}', &word, &(Str){0}))
        return 0;
    rest = str_skip(rest, word.length + 2);
    *is_object = word_is_among(str_trim(word), "object table model");
    if ((is_quoted && !str_starts_with(rest, STR("\""))) ||
        (!*is_object && !word_is_among(str_trim(word), "property column field")))
        return 0;
    return text.length - rest.length + is_quoted;
}

bool query_expand(Arena *arena, Str query, Str object, Str property, Str *expanded, Error *error)
{
    Buffer out = {.arena = arena};
    for (query = str_trim(query); str_ends_with(query, STR(";")); query = str_trim(query))
        query.length--;
    while (query.length > 0) {
        bool is_object = false;
        size_t length = find_placeholder(query, &is_object);
        if (length > 0 && !is_object && !property.data)
            return error_set(error, ERROR_UNPROCESSABLE,
                             "{property} needs a rule of a property outside any array or map");
        buffer_append(&out, length == 0 ? str_slice(query, 0, 1) : is_object ? object : property);
        query = str_skip(query, MAX_OF(length, 1));
    }
    *expanded = buffer_text(&out);
    return !memchr(expanded->data, '\0', expanded->length) ||
           error_set(error, ERROR_UNPROCESSABLE, "the query holds a NUL");
}

/* The sandbox's lock keeps files out of reach. This also keeps out what changes its state. */
static bool vet_functions(const Json *node, Error *error)
{
    Str name = json_get_string(json_get(node, "function"), "function_name");
    if (str_is(json_get_string(node, "type"), "TABLE_FUNCTION") &&
        !word_is_among(name, "range generate_series unnest json_each json_tree"))
        return error_set(error, ERROR_NOT_PERMITTED,
                         "a rule may read only the tables of this run, and not call %.*s",
                         STR_ARG(name));
    for (size_t i = 0; i < json_items(node).count; i++)
        TRY(vet_functions(node->array.items[i], error));
    for (size_t i = 0; i < json_members(node).count; i++)
        TRY(vet_functions(node->object.items[i].value, error));
    return true;
}

bool query_vet(Adbc *duckdb, Str query, Error *error)
{
    SCOPED(arena_release) Arena scratch = {0};
    const Json *tree;
    TRY(engine_parse(duckdb, &scratch, query, &tree, error));
    Str message = json_get_string(tree, "error_message");
    if (str_is(json_get_string(tree, "error_type"), "parser"))
        return error_set(error, ERROR_MALFORMED, "the query does not parse: %.*s",
                         STR_ARG(message));
    if (json_items(json_get(tree, "statements")).count != 1)
        return error_set(error, ERROR_MALFORMED, "the query must be exactly one SELECT");
    return vet_functions(tree, error);
}
