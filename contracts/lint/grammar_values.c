/* The values that every part of a contract uses. */
#include <ctype.h>

#include "contracts/lint/grammar.h"

const Spec any_spec = {0};
const Spec scalar_spec = {KINDS_ALL & ~(KINDS_ARRAY | KINDS_OBJECT)};
const Spec text_spec = {KINDS_STRING};
const Spec texts_spec = {KINDS_ARRAY, .items = &text_spec};
const Spec flag_spec = {KINDS_BOOLEAN};
const Spec integer_spec = {KINDS_INTEGER};
const Spec number_spec = {KINDS_NUMBER};
const Spec mapping_spec = {KINDS_OBJECT};

static bool is_among(char character, const char *set)
{
    return character != '\0' && strchr(set, character);
}

/* Not empty, and made of letters, digits and `others`. */
static bool is_made_of(Str text, const char *others)
{
    return text.length > 0 && str_is_word(text, others);
}

static bool is_name(Str text, const char *others)
{
    return is_made_of(text, others) && (isalpha((unsigned char)*text.data) || *text.data == '_');
}

static bool is_id(const Linter *linter, Str text)
{
    if (linter->odcs < ODCS_3_2)
        return is_made_of(text, "_-");
    for (size_t i = 0; i < text.length; i++) {
        if (is_among(text.data[i], " \t\r\n\f\v.#/\\@!%&^"))
            return false;
    }
    return text.length > 0;
}

static void check_id(Linter *linter, const Json *value)
{
    if (!is_id(linter, value->string))
        lint_error(linter, LINT_INVALID_VALUE, value->position,
                   "%s cannot be an id: use letters, digits, \"_\" and \"-\"",
                   lint_quote(linter, value->string));
}

const Spec id_spec = {KINDS_STRING, .check = check_id};

/* "orders.id", "orders.address.city". */
static bool is_reference_by_name(const Linter *linter, Str rest)
{
    size_t count = 0;
    for (Str name; str_next_piece(&rest, '.', &name); count++) {
        if (!is_name(name, linter->odcs < ODCS_3_2 ? "_" : "_-"))
            return false;
    }
    return count > 1;
}

static bool is_contract_file(const Linter *linter, Str file)
{
    Str scheme;
    Str stem;
    Str extension;
    if (str_starts_with(file, STR("http://")) || str_starts_with(file, STR("https://")))
        str_split_first(file, ':', &scheme, &file);
    return str_split_last(file, '.', &stem, &extension) && is_made_of(stem, "._-/") &&
           (str_is(extension, "yaml") || (str_is(extension, "yml") && linter->odcs >= ODCS_3_2));
}

/* "schema/orders/properties/id", perhaps after "other.yaml#". */
static bool is_reference_by_id(const Linter *linter, Str rest)
{
    Str file;
    if (str_split_first(rest, '#', &file, &rest)) {
        if (!is_contract_file(linter, file))
            return false;
    }
    rest = str_skip(rest, str_starts_with(rest, STR("/")));
    size_t count = 0;
    for (Str piece; str_next_piece(&rest, '/', &piece); count++) {
        if (!(count % 2 ? is_id(linter, piece) : is_name(piece, "_")))
            return false;
    }
    return count % 2 == 0;
}

static void check_reference(Linter *linter, const Json *value)
{
    if (value->kind == JSON_STRING && !is_reference_by_name(linter, value->string) &&
        !is_reference_by_id(linter, value->string))
        lint_error(linter, LINT_INVALID_VALUE, value->position,
                   "%s is not a reference: write object.property or schema/ID/properties/ID",
                   lint_quote(linter, value->string));
}

const Spec reference_spec = {
    KINDS_STRING | KINDS_ARRAY,
    .items = &(const Spec){KINDS_STRING, .check = check_reference},
    .fewest_items = 1,
    .check = check_reference,
};

static const Spec custom_property = {
    KINDS_OBJECT,
    .what = "a custom property",
    .keys = {KEYS({"property", &text_spec, .required_in = FROM_3_1},
                  {"value", &any_spec, .required_in = FROM_3_1}, {"id", &id_spec, ODCS_3_1},
                  {"description", &text_spec, ODCS_3_1}, {"vendor", &text_spec, ODCS_3_2})},
    .open_in = IN_3_0,
};

const Spec custom_properties_spec = {KINDS_ARRAY, .items = &custom_property};

static const Spec definition = {
    KINDS_OBJECT,
    .what = "an authoritative definition",
    .keys = {KEYS({"url type", &text_spec, .required_in = ALWAYS}, {"id", &id_spec, ODCS_3_1},
                  {"description", &text_spec, ODCS_3_1})},
    .open_in = IN_3_0,
};

const Spec definitions_spec = {KINDS_ARRAY, .items = &definition};

static const Keys context_item_keys[] = {
    {"id", &text_spec},
    {"tags", &texts_spec},
    {"authoritativeDefinitions", &definitions_spec},
    {"customProperties", &custom_properties_spec},
    {0},
};

static const Spec statement = {
    KINDS_OBJECT,
    .what = "a verified statement",
    .keys = {context_item_keys,
             KEYS({"question", &text_spec, .required_in = ALWAYS}, {"answer", &text_spec})},
};

static const Spec constraint = {
    KINDS_OBJECT,
    .what = "a constraint",
    .keys = {context_item_keys, KEYS({"constraint", &text_spec, .required_in = ALWAYS})},
};

const Spec context_spec = {
    KINDS_STRING | KINDS_OBJECT,
    .what = "a context",
    .keys = {KEYS({"instructions", &text_spec}, {"verifiedStatements", LIST_SPEC(&statement)},
                  {"constraints", LIST_SPEC(&constraint)})},
};
