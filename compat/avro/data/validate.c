#include "compat/avro/validate.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/json_build.h"
#include "base/utf8.h"
#include "compat/avro/data/meaning.h"
#include "compat/avro/describe.h"
#include "compat/avro/logical.h"
#include "compat/violations.h"
#include "model/decimal.h"
#include "model/instant.h"
#include "model/text_format.h"

/* Unions of records inside each other can be tried in exponentially many ways. */
enum {
    MOST_STEPS = 1 << 23
};

typedef struct {
    ViolationSink sink;
    int64_t steps;
    const Json *row;  /* the record, if it is one of a table */
    const Json *cell; /* its member at hand */
} Walk;

static bool check(Walk *walk, const AvroType *type, const Json *value, const RecordPath *path);

static bool fail_type(Walk *walk, const AvroType *type, const Json *value, const RecordPath *path)
{
    if (walk->sink.wanted == 0)
        return false;
    if (value->kind == JSON_NULL)
        return violation_add(&walk->sink, path, "required", value, "is required, but null");
    return violation_add(&walk->sink, path, "type", value, "must be %s",
                         avro_describe_briefly(walk->sink.arena, type).data);
}

static bool fits_decimal(const AvroType *type, Str text)
{
    Decimal number = decimal_from(text);
    return decimal_digit_count(&number) == 0 ||
           (number.exponent >= -type->scale &&
            decimal_magnitude(&number) <= type->precision - type->scale);
}

static bool fits_meaning(const AvroType *type, const Json *value)
{
    Str text = value->kind == JSON_STRING ? value->string : STR("");
    Instant instant;
    switch (avro_meaning(type)) {
    case AVRO_MEANS_ITSELF:
        return false;
    case AVRO_MEANS_DECIMAL:
        return value->kind == JSON_NUMBER && fits_decimal(type, value->number);
    case AVRO_MEANS_BIG_DECIMAL:
        return value->kind == JSON_NUMBER;
    case AVRO_MEANS_UUID:
        return text_is_uuid(text);
    case AVRO_MEANS_DURATION:
        return json_get(value, "months") && json_get(value, "days");
    case AVRO_MEANS_DATE:
        return instant_read_date(text, &instant);
    case AVRO_MEANS_TIME:
        return instant_read_time(text, &instant);
    default:
        return instant_read_timestamp(text, &instant);
    }
}

static bool is_non_finite(Str text)
{
    return str_is(text, "NaN") || str_is(text, "Infinity") || str_is(text, "-Infinity");
}

/* A character for each byte, or "0x" and two digits for each. */
static bool fits_fixed(const AvroType *type, Str text)
{
    return utf8_count(text) == type->size ||
           (str_starts_with(text, STR("0x")) && text.length == 2 + 2 * type->size);
}

static bool fits_scalar(const AvroType *type, const Json *value)
{
    bool is_number = value->kind == JSON_NUMBER;
    bool is_string = value->kind == JSON_STRING;
    switch (type->kind) {
    case AVRO_KIND_NULL:
        return value->kind == JSON_NULL;
    case AVRO_KIND_BOOLEAN:
        return value->kind == JSON_BOOLEAN;
    case AVRO_KIND_INT:
        return is_number && number_fits_bits(value->number, 32, true);
    case AVRO_KIND_LONG:
        return is_number && number_fits_bits(value->number, 64, true);
    case AVRO_KIND_FLOAT:
    case AVRO_KIND_DOUBLE:
        return is_number || (is_string && is_non_finite(value->string));
    case AVRO_KIND_FIXED:
        return is_string && fits_fixed(type, value->string);
    default:
        return is_string && avro_meaning(type) != AVRO_MEANS_UUID;
    }
}

static bool read_hexadecimal(Str text, Buffer *bytes)
{
    if (!str_starts_with(text, STR("0x")) || text.length <= 2 || text.length % 2 != 0)
        return false;
    for (size_t i = 2; i < text.length; i++) {
        if (!isxdigit((unsigned char)text.data[i]))
            return false;
    }
    for (size_t i = 2; i < text.length; i += 2) {
        char pair[] = {text.data[i], text.data[i + 1], '\0'};
        buffer_append_char(bytes, (char)strtol(pair, NULL, 16));
    }
    return true;
}

/* In Avro's JSON encoding, each character up to U+00FF is a byte. */
static bool read_characters(Str text, Buffer *bytes)
{
    for (size_t i = 0; i < text.length; i++) {
        unsigned byte = (unsigned char)text.data[i];
        if (byte > 0xC3)
            return false;
        if (byte >= 0x80 && ++i < text.length)
            byte = byte << 6 | ((unsigned char)text.data[i] & 0x3F);
        buffer_append_char(bytes, (char)byte);
    }
    return true;
}

/* As its bytes, or, unless their count is fixed, as a number in quotes. */
static bool spells_decimal(Arena *arena, const AvroType *type, Str text)
{
    Buffer bytes = {.arena = arena};
    if ((read_hexadecimal(text, &bytes) || read_characters(text, &bytes)) &&
        (type->kind == AVRO_KIND_BYTES || bytes.length == type->size) &&
        avro_render_meaning(arena, &(AvroValue){.type = type, .bytes = buffer_text(&bytes)}))
        return true;
    const Json *number = type->kind == AVRO_KIND_BYTES ? json_reread(arena, text) : NULL;
    return json_is(number, JSON_NUMBER) && fits_meaning(type, number);
}

/* Whether it is what the type is stored as. */
static bool fits_underlying(const Walk *walk, const AvroType *type, const Json *value)
{
    AvroMeaning meaning = avro_meaning(type);
    if (meaning == AVRO_MEANS_ITSELF || value->kind != JSON_STRING)
        return fits_scalar(type, value);
    if (value == walk->cell)
        return false;
    if (meaning == AVRO_MEANS_DECIMAL || meaning == AVRO_MEANS_BIG_DECIMAL)
        return spells_decimal(walk->sink.arena, type, value->string);
    return fits_scalar(type, value);
}

static bool can_be_null(const AvroType *type)
{
    for (size_t i = 0; type->kind == AVRO_KIND_UNION && i < type->branches.count; i++) {
        if (type->branches.items[i]->kind == AVRO_KIND_NULL)
            return true;
    }
    return type->kind == AVRO_KIND_NULL;
}

static bool check_record(Walk *walk, const AvroType *type, const Json *value,
                         const RecordPath *path)
{
    bool is_valid = true;
    size_t found = 0;
    for (size_t i = 0; i < type->field_count && (is_valid || walk->sink.wanted > 0); i++) {
        const AvroField *field = &type->fields[i];
        const Json *member = json_find(value, field->name);
        RecordPath here = {path, field->name};
        found += member != NULL;
        if (value == walk->row)
            walk->cell = member;
        if (member)
            is_valid &= check(walk, field->type, member, &here);
        else if (!field->default_value && !can_be_null(field->type))
            is_valid =
                violation_add(&walk->sink, &here, "required", NULL, "is required, but missing");
    }
    for (size_t i = 0; found < value->object.count && i < value->object.count; i++) {
        const JsonMember *member = &value->object.items[i];
        if (walk->sink.wanted > 1 && !avro_find_field(type, member->key))
            violation_add(&walk->sink, &(RecordPath){path, member->key}, KEYWORD_UNEXPECTED,
                          member->value, "is not in the schema");
    }
    return is_valid;
}

static bool check_elements(Walk *walk, const AvroType *type, const Json *value,
                           const RecordPath *path)
{
    bool is_map = value->kind == JSON_OBJECT;
    bool is_valid = true;
    for (size_t i = 0; i < (is_map ? value->object.count : value->array.count); i++) {
        RecordPath here = {path, is_map ? value->object.items[i].key : (Str){0}, i};
        is_valid &= check(walk, type->element,
                          is_map ? value->object.items[i].value : value->array.items[i], &here);
        if (!is_valid && walk->sink.wanted == 0)
            return false;
    }
    return is_valid;
}

static bool fits(Walk *walk, const AvroType *type, const Json *value)
{
    size_t wanted = walk->sink.wanted;
    walk->sink.wanted = 0;
    bool is_valid = check(walk, type, value, NULL);
    walk->sink.wanted = wanted;
    return is_valid;
}

/* The branch that a value like {"string": "a"} names, or NULL. */
static const AvroType *named_branch(const AvroType *type, const Json *value)
{
    if (value->kind != JSON_OBJECT || value->object.count != 1)
        return NULL;
    Str label = value->object.items[0].key;
    for (size_t i = 0; i < type->branches.count; i++) {
        const AvroType *branch = type->branches.items[i];
        if (str_equal(label, avro_label(branch)) ||
            (branch->naming && str_equal(label, branch->naming->name.simple)))
            return branch;
    }
    return NULL;
}

static bool check_union(Walk *walk, const AvroType *type, const Json *value, const RecordPath *path)
{
    AvroTypeList branches = type->branches;
    const AvroType *named = named_branch(type, value);
    if (value->kind == JSON_NULL)
        return can_be_null(type) || fail_type(walk, type, value, path);
    if (named && fits(walk, named, value->object.items[0].value))
        return true;
    /* Of an optional value, its own violations say more than the union's. */
    if (!named && branches.count == 2 && can_be_null(type))
        return check(walk, branches.items[branches.items[0]->kind == AVRO_KIND_NULL], value, path);
    for (size_t i = 0; i < branches.count; i++) {
        bool is_lenient = named && branches.items[i]->kind == AVRO_KIND_RECORD &&
                          !avro_find_field(branches.items[i], value->object.items[0].key);
        if (!is_lenient && fits(walk, branches.items[i], value))
            return true;
    }
    if (named)
        return check(walk, named, value->object.items[0].value, path);
    return fail_type(walk, type, value, path);
}

static bool check(Walk *walk, const AvroType *type, const Json *value, const RecordPath *path)
{
    if (++walk->steps > MOST_STEPS)
        return violation_add(&walk->sink, path, "type", value,
                             "cannot be checked: there are too many ways to read its unions");
    if (type->kind == AVRO_KIND_UNION)
        return check_union(walk, type, value, path);
    if (type->kind == AVRO_KIND_RECORD && value->kind == JSON_OBJECT)
        return check_record(walk, type, value, path);
    if ((type->kind == AVRO_KIND_ARRAY && value->kind == JSON_ARRAY) ||
        (type->kind == AVRO_KIND_MAP && value->kind == JSON_OBJECT))
        return check_elements(walk, type, value, path);
    if (type->kind == AVRO_KIND_ENUM && value->kind == JSON_STRING)
        return avro_find_symbol(type, value->string) ||
               violation_add(&walk->sink, path, "enum", value, "must be a symbol of %.*s",
                             STR_ARG(type->naming->name.simple));
    bool is_scalar = avro_is_primitive(type) || type->kind == AVRO_KIND_FIXED;
    return (is_scalar && (fits_underlying(walk, type, value) || fits_meaning(type, value))) ||
           fail_type(walk, type, value, path);
}

bool avro_validate(Arena *arena, const Schema *schema, const Json *record, size_t max_violations,
                   ViolationList *violations)
{
    Walk walk = {{arena, violations, max_violations}};
    return check(&walk, avro_model(schema)->root, record, NULL);
}

bool avro_validate_row(Arena *arena, const Schema *schema, const Json *row, size_t max_violations,
                       ViolationList *violations)
{
    Walk walk = {{arena, violations, max_violations}, .row = row};
    return check(&walk, avro_model(schema)->root, row, NULL);
}
