#include "contracts/agreement.h"

#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/suggest.h"
#include "compat/format.h"
#include "contracts/parts.h"
#include "contracts/schemas/counterpart.h"
#include "contracts/schemas/limits.h"
#include "model/columns.h"
#include "model/fit.h"
#include "model/type_name.h"
#include "model/words.h"

#define THEN_A_MAJOR "; a later major can then ask for the change, ahead of its schema"

enum {
    /* A schema with more fields than this gets no "did you mean". */
    MOST_CANDIDATES = 200
};

typedef struct {
    Arena *arena;
    Insides insides;
    HashMap gains; /* by the two lists of values, which many fields may share */
    FindingList findings;
    bool is_table;
    bool is_schema_given; /* so the advice is for the contract */
} Judge;

/* What the contract says of one field. */
typedef struct {
    const Field *field;
    const ContractProperty *property; /* NULL if only the type of its holder tells of it */
    Str path;
    SchemaPlace holder; /* to blame where the schema's field has no place of its own */
} Promise;

static SchemaPlace place_of(const Field *field, SchemaPlace otherwise)
{
    return field->place.schema || field->place.position.line ? field->place : otherwise;
}

static void report(Judge *judge, FindingRule rule, const Promise *promise, const Field *field,
                   Str message, Str fix)
{
    Finding finding = {.rule = rule,
                       .severity = SEVERITY_BREAKING,
                       .path = promise->path,
                       .message = message,
                       .fix = fix,
                       .in_reader = place_of(field, promise->holder)};
    LIST_PUSH(judge->arena, &judge->findings, finding);
}

static void warn(Judge *judge, FindingRule rule, const Promise *promise, const Field *field,
                 Str message, Str fix)
{
    report(judge, rule, promise, field, message, fix);
    judge->findings.items[judge->findings.count - 1].severity = SEVERITY_WARNING;
}

/* `number` takes any number, and each value is held to the physical type. */
static bool is_of_its_kind(const Promise *promise, const Field *field)
{
    static const Type any_number = {TYPE_DECIMAL};
    static const Field number = {.type = &any_number};
    bool is_number = promise->property && promise->property->type == LOGICAL_NUMBER;
    return field_fit(field, is_number ? &number : promise->field) != FIT_NONE;
}

/* Whether `before` was the type of that name, or could hold no number beyond it, and `after` is
 * not. */
static bool has_left(Arena *arena, Str name, const Field *before, const Field *after)
{
    if (type_names_are_spelled_alike(name, field_type_name(arena, before)))
        return !type_names_mean_the_same(name, field_type_name(arena, after));
    Field named = {.type = type_from_name(arena, name)};
    if (!named.type || !type_is_numeric(named.type) ||
        (type_usual_bits(named.type) == 0 && named.type->precision == 0))
        return false;
    Fit was = field_fit(before, &named);
    return was >= FIT_ALWAYS && field_fit(after, &named) < was;
}

/* A physical type or a format binds only where the previous schema kept it. */
static Str lost_exact_type(Arena *arena, const Promise *promise, const Field *before,
                           const Field *after)
{
    Str physical =
        promise->property ? promise->property->physical_type : promise->field->type->name;
    Str format = promise->field->constraints.format;
    if (has_left(arena, physical, before, after))
        return physical;
    bool is_lost = type_is_numeric(promise->field->type)
                       ? has_left(arena, format, before, after)
                       : str_equal(format, before->constraints.format) &&
                             !str_equal(format, after->constraints.format);
    return is_lost && format.length > 0 ? format : (Str){0};
}

/* As with JSON in a column: the table does not say what it holds. */
static bool is_opaque(const Field *column)
{
    const Type *type = column->type;
    return type->kind == TYPE_ANY || (type->kind == TYPE_STRUCT && type->fields.count == 0);
}

static bool has_physical_type(Arena *arena, const Promise *promise, const Field *column)
{
    Str physical = promise->property ? promise->property->physical_type : (Str){0};
    return physical.data && type_names_mean_the_same(physical, field_type_name(arena, column));
}

/* Warehouses keep integers as decimals, and documents as JSON. */
static bool is_how_tables_store_it(Arena *arena, const Promise *promise, const Field *column)
{
    const Type *type = column->type;
    TypeKind wanted = promise->field->type->kind;
    if (is_opaque(column))
        return has_physical_type(arena, promise, column) ||
               word_is_among(type->name, "json jsonb variant");
    return wanted == TYPE_INTEGER && type->kind == TYPE_DECIMAL && type->precision > 0 &&
           type->scale == 0;
}

/* Iceberg has no integer of less than 32 bits, and few formats have unsigned ones. */
static bool is_nearest_integer(const Type *column, const Type *physical)
{
    return column->kind == TYPE_INTEGER && physical->kind == TYPE_INTEGER && column->bits > 0 &&
           column->bits <= MAX_OF(32, physical->is_unsigned ? 2 * physical->bits : 0);
}

/* The physical type of a number, if the column can hold others. */
static Str outgrown_type(Arena *arena, const Promise *promise, const Field *column)
{
    const Type *wanted = promise->field->type;
    const ContractProperty *property = promise->property;
    if (!property || !type_is_numeric(column->type) || !type_is_numeric(wanted))
        return (Str){0};
    Field physical = {.type = property->physical};
    if (physical.type && type_is_numeric(physical.type) &&
        !is_nearest_integer(column->type, physical.type) &&
        !has_physical_type(arena, promise, column) && field_fit(column, &physical) < FIT_ALWAYS)
        return property->physical_type;
    return (Str){0};
}

static bool is_wider(const Promise *promise, const Field *column)
{
    const Type *wanted = promise->field->type;
    const Type *physical = promise->property ? promise->property->physical : NULL;
    if (wanted->kind == TYPE_INTEGER && column->type->kind == TYPE_INTEGER && wanted->usual_bits)
        return type_usual_bits(column->type) > wanted->usual_bits;
    if (physical && physical->kind != wanted->kind)
        return field_fit(column, &(Field){.type = physical}) < FIT_ALWAYS;
    if (wanted->kind == TYPE_INTEGER && column->type->kind == TYPE_DECIMAL)
        return wanted->bits > 0;
    return field_fit(column, promise->field) < FIT_ALWAYS && !wanted->is_uuid;
}

static void check_width(Judge *judge, const Promise *promise, const Field *column)
{
    Arena *arena = judge->arena;
    Str physical = promise->property ? promise->property->physical_type : (Str){0};
    Str promised = physical.data ? physical : field_type_name(arena, promise->field);
    if (!has_physical_type(arena, promise, column) && is_wider(promise, column))
        warn(judge, FINDING_CONTRACT_TYPE_WIDER, promise, column,
             str_format(
                 arena, "%.*s is %.*s in the contract, but %s in the schema, which allows more",
                 STR_ARG(promise->path), STR_ARG(promised), field_type_name(arena, column).data),
             STR("give the column the contract's type, or check its values with treaty validate"));
}

static bool check_type(Judge *judge, const Promise *promise, const Field *before,
                       const Field *field)
{
    Arena *arena = judge->arena;
    const Type *type = promise->field->type;
    Str promised = before ? lost_exact_type(arena, promise, before, field) : (Str){0};
    if (judge->is_table && !promised.data)
        promised = outgrown_type(arena, promise, field);
    Str fix = judge->is_schema_given
                  ? STR("give the property the type that the schema has" THEN_A_MAJOR)
                  : STR("give the field the contract's type, or change the type in a new major "
                        "version of the contract");
    if (!is_of_its_kind(promise, field) &&
        !(judge->is_table && is_how_tables_store_it(arena, promise, field))) {
        promised = str_concat(arena, type->name,
                              type->zoning == ZONE_PRESENT ? STR(" with a time zone") : STR(""));
        if (type_is_temporal(type) && field->type->kind == TYPE_INTEGER)
            fix = STR("say in the contract what the integer counts, with a physicalType such as "
                      "timestamp-millis");
    }
    if (!promised.data && judge->is_table)
        check_width(judge, promise, field);
    if (!promised.data)
        return true;
    report(judge, FINDING_CONTRACT_FIELD_RETYPED, promise, field,
           str_format(arena, "%.*s%s is %.*s in the contract, but %s in the schema",
                      STR_ARG(promise->path), promise->field->name.data ? "" : "[]",
                      STR_ARG(promised), field_type_name(arena, field).data),
           fix);
    return false;
}

/* A contract may allow less than its schema does, so only a value that is new breaks it. */
static void check_values(Judge *judge, const Promise *promise, const Field *before,
                         const Field *field)
{
    Arena *arena = judge->arena;
    const Json *allowed = promise->property ? contract_allowed_values(promise->property) : NULL;
    if (!allowed)
        return;
    const Json *older = field_allowed_values(arena, before);
    const Json *newer = field_allowed_values(arena, field);
    if (older && !newer) {
        report(judge, FINDING_CONTRACT_VALUE_ADDED, promise, field,
               str_format(arena, "%.*s loses its list of values, though the contract has one",
                          STR_ARG(promise->path)),
               STR("keep the list, or first publish a new major version of the contract without "
                   "it"));
        return;
    }
    const Json *gained = hash_map_get_pair(&judge->gains, older, newer);
    if (!gained) {
        gained = part_values_beyond(arena, newer, older, SIZE_MAX);
        hash_map_put_pair(arena, &judge->gains, older, newer, gained);
    }
    JsonList forbidden = part_values_beyond(arena, gained, allowed, 1)->array;
    if (forbidden.count > 0)
        report(judge, FINDING_CONTRACT_VALUE_ADDED, promise, field,
               str_format(arena, "%.*s gains the value %s, which the contract does not allow",
                          STR_ARG(promise->path),
                          json_print(arena, forbidden.items[0], JSON_COMPACT).data),
               STR("allow the value in a new major version of the contract first"));
}

static void check_limits(Judge *judge, const Promise *promise, const Field *before,
                         const Field *field)
{
    Constraints limits = field_limits(promise->field);
    const char *limit = limit_given_up(&limits, before, field);
    if (limit)
        report(judge, FINDING_CONTRACT_LIMIT_LOOSENED, promise, field,
               str_format(judge->arena, "%.*s is no longer held to the contract's %s",
                          STR_ARG(promise->path), limit),
               STR("keep the limit, or change it in a new major version of the contract first"));
}

static void check_fields(Judge *judge, const Promise *holder, ContractPropertyList properties,
                         const Field *before, const Field *field);
static void check_items(Judge *judge, const Promise *holder, const Field *before,
                        const Field *field);

static void check_field(Judge *judge, const Promise *promise, const Field *before,
                        const Field *field)
{
    Arena *arena = judge->arena;
    if (!check_type(judge, promise, before, field))
        return;
    bool gains_null = before && before->is_required && field->is_nullable;
    if (promise->field->is_required && (field_may_be_lacking(field) || gains_null))
        report(judge, FINDING_CONTRACT_FIELD_NULLABLE, promise, field,
               str_format(arena,
                          "%.*s%s is required by the contract, but the schema lets it be null or "
                          "left out",
                          STR_ARG(promise->path),
                          judge->is_table && !promise->field->name.data ? "[]" : ""),
               judge->is_schema_given ? STR("make the property optional" THEN_A_MAJOR)
                                      : STR("require it in the schema, or make it optional in a "
                                            "new major version of the contract"));
    else if (judge->is_table && promise->field->is_required && !field->is_required)
        warn(judge, FINDING_CONTRACT_FIELD_NULLABLE, promise, field,
             str_format(arena, "%.*s%s is required by the contract, which this schema cannot say",
                        STR_ARG(promise->path), promise->field->name.data ? "" : "[]"),
             STR("check its values with treaty validate"));
    if (!judge->is_table && before && before->id && field->id && before->id != field->id)
        report(judge, FINDING_CONTRACT_FIELD_RENUMBERED, promise, field,
               str_format(arena, "%.*s moves from number %d to %d, where its readers do not look",
                          STR_ARG(promise->path), before->id, field->id),
               str_format(arena, "keep the number %d", before->id));
    if (before) {
        check_values(judge, promise, before, field);
        check_limits(judge, promise, before, field);
    }
    if (judge->is_table && is_opaque(field))
        return;
    check_fields(judge, promise,
                 promise->property ? promise->property->properties : (ContractPropertyList){0},
                 before, field);
    if (promise->field->type->items)
        check_items(judge, promise, before, field);
}

static void check_items(Judge *judge, const Promise *holder, const Field *before,
                        const Field *field)
{
    Promise promise = {holder->field->type->items,
                       holder->property ? holder->property->items : NULL, holder->path,
                       field->place};
    const Field *items = counterpart_of_items(&judge->insides, field);
    bool says_nothing = !items || (!promise.property && items->type->kind == TYPE_ANY);
    size_t findings = judge->findings.count;
    if (!says_nothing)
        check_field(judge, &promise, before ? counterpart_of_items(&judge->insides, before) : NULL,
                    items);
    if (holder->field->type->kind != TYPE_MAP)
        return;
    /* A struct serves as a map of its fields. */
    FieldList members = field_inside(&judge->insides, field)->fields;
    for (size_t i = 0; i < members.count && judge->findings.count == findings; i++)
        check_type(judge, &promise, NULL, members.items[i]);
}

static void report_missing(Judge *judge, const Promise *promise, const Field *holder)
{
    Arena *arena = judge->arena;
    FieldList fields = field_inside(&judge->insides, holder)->fields;
    StrList names = {0};
    bool is_worth_a_guess =
        fields.count <= MOST_CANDIDATES && judge->findings.count < COMPARISON_MAX_FINDINGS;
    for (size_t i = 0; is_worth_a_guess && i < fields.count; i++)
        LIST_PUSH(arena, &names, fields.items[i]->name);
    Str nearest = suggest_nearest(promise->field->name, names);
    Str fix =
        judge->is_schema_given
            ? STR("first register a schema that has it, or make the property optional")
            : STR("add it to the schema, or leave it out of a new major version of the contract");
    if (nearest.data)
        fix =
            str_format(arena, "if it is the field \"%.*s\", give that as its physicalName; else %s",
                       STR_ARG(nearest), fix.data);
    report(judge, FINDING_CONTRACT_FIELD_MISSING, promise, holder,
           str_format(arena,
                      "%.*s is required by the contract, but the schema has no field \"%.*s\"",
                      STR_ARG(promise->path), STR_ARG(promise->field->name)),
           fix);
}

static const Field *find(Judge *judge, const Promise *promise, const Field *holder)
{
    if (holder && promise->property && !judge->is_table)
        return counterpart_of(&judge->insides, holder, promise->property);
    return holder ? hash_map_get(&field_inside(&judge->insides, holder)->fields_by_name,
                                 promise->field->name)
                  : NULL;
}

static void check_member(Judge *judge, const Promise *promise, const Field *before,
                         const Field *holder)
{
    const Field *field = find(judge, promise, holder);
    const Field *earlier = find(judge, promise, before);
    const Field *values = field_inside(&judge->insides, holder)->values;
    if (field)
        check_field(judge, promise, earlier, field);
    else if (earlier)
        report(judge, FINDING_CONTRACT_FIELD_MISSING, promise, holder,
               str_format(judge->arena, "%.*s is in the contract, but the schema drops it",
                          STR_ARG(promise->path)),
               STR("keep the field, or first publish a new major version of the contract without "
                   "it"));
    else if (promise->field->is_required)
        report_missing(judge, promise, holder);
    else if (holder->type->kind == TYPE_MAP && values && values->type->kind != TYPE_ANY)
        check_field(judge, promise, NULL, values);
    else if (judge->is_table && holder->type->kind == TYPE_STRUCT)
        warn(judge, FINDING_CONTRACT_FIELD_MISSING, promise, holder,
             str_format(judge->arena,
                        "%.*s is in the contract, but the schema has no field \"%.*s\"",
                        STR_ARG(promise->path), STR_ARG(promise->field->name)),
             STR("add it to the schema before anyone reads it"));
}

static void check_fields(Judge *judge, const Promise *holder, ContractPropertyList properties,
                         const Field *before, const Field *field)
{
    FieldList promised = holder->field->type->fields;
    for (size_t i = 0; i < promised.count; i++) {
        Promise promise = {promised.items[i], i < properties.count ? properties.items[i] : NULL,
                           .holder = place_of(field, holder->holder)};
        promise.path = promise.property
                           ? promise.property->path
                           : str_concat_with(judge->arena, holder->path, '.', promise.field->name);
        check_member(judge, &promise, before, field);
    }
}

static FindingList judge_record(Judge judge, const ContractObject *object, const Field *previous,
                                const Field *record)
{
    check_fields(&judge, &(Promise){object->record, .path = object->name}, object->properties,
                 previous, record);
    return judge.findings;
}

/* With each column named as the contract spells it. */
static const Field *respelled(Arena *arena, const ContractObject *object, const Field *record)
{
    if (!record || record->type->kind != TYPE_STRUCT)
        return record;
    FieldList columns = record->type->fields;
    const Field **promised = table_match_columns(arena, columns, object->record->type->fields);
    Field *copy = arena_copy(arena, record, sizeof *record);
    Type *type = type_new(arena, (Type){TYPE_STRUCT});
    for (size_t i = 0; i < columns.count; i++) {
        Field *column = arena_copy(arena, columns.items[i], sizeof *column);
        column->name = promised[i] ? promised[i]->name : column->name;
        LIST_PUSH(arena, &type->fields, column);
    }
    copy->type = type;
    return copy;
}

FindingList contract_table_disagreements(Arena *arena, const ContractObject *object,
                                         const Field *previous, const Field *record)
{
    return judge_record((Judge){arena, {arena}, .is_table = true}, object,
                        respelled(arena, object, previous), respelled(arena, object, record));
}

FindingList contract_broken_promises(Arena *arena, const ContractObject *object,
                                     const Schema *previous, const Schema *schema)
{
    return judge_record((Judge){arena, {arena}}, object,
                        previous ? schema_fields(arena, previous, object->name) : NULL,
                        schema_fields(arena, schema, object->name));
}

FindingList contract_disagreements(Arena *arena, const ContractObject *object, const Schema *schema)
{
    return contract_broken_promises(arena, object, NULL, schema);
}

FindingList contract_unfounded_promises(Arena *arena, const ContractObject *object,
                                        const Schema *schema)
{
    return judge_record((Judge){arena, {arena}, .is_schema_given = true}, object, NULL,
                        schema_fields(arena, schema, object->name));
}
