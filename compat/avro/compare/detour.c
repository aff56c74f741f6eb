#include "compat/avro/compare/detour.h"

/* Another branch can hold the record that it is in, so the search needs an end of its own. */
enum {
    MOST_BRANCHES_NESTED = 4
};

typedef struct {
    AvroSampler *sampler;
    AvroResolver *resolver;
    size_t branches_nested;
} Detour;

static bool steer(Detour *detour, const AvroField *field, const AvroType *reader, AvroValue *value);

static bool steer_symbol(Detour *detour, const AvroType *reader, AvroValue *value)
{
    if (avro_default_symbol(reader))
        return true;
    for (size_t i = 0; i < value->type->symbol_count && avro_sample_spend(detour->sampler, 1);
         i++) {
        if (avro_find_symbol(reader, value->type->symbols[i].name)) {
            value->symbol = &value->type->symbols[i];
            return true;
        }
    }
    return false;
}

static bool steer_branch(Detour *detour, const AvroField *field, const AvroType *reader,
                         AvroValue *value)
{
    AvroValue chosen = *value->chosen;
    bool found = steer(detour, field, reader, &chosen);
    AvroTypeList branches = value->type->branches;
    detour->branches_nested++;
    for (size_t i = 0; !found && detour->branches_nested <= MOST_BRANCHES_NESTED &&
                       i < branches.count && avro_sample_spend(detour->sampler, 1);
         i++)
        found = branches.items[i] != value->chosen->type &&
                avro_sample_least(detour->sampler, branches.items[i], field, &chosen) &&
                steer(detour, field, reader, &chosen);
    detour->branches_nested--;
    if (found)
        *value = avro_union_value(detour->sampler->arena, value->type, chosen);
    return found;
}

static bool steer_fields(Detour *detour, const AvroType *reader, const AvroField *kept,
                         AvroValue *record)
{
    if (!avro_sample_spend(detour->sampler, reader->field_count))
        return false;
    const AvroFieldSource *plan = avro_plan_fields(detour->resolver->matcher, record->type, reader,
                                                   detour->resolver->match_rule);
    AvroValue *items = ARENA_ARRAY(detour->sampler->arena, AvroValue, record->count);
    for (size_t i = 0; i < record->count; i++)
        items[i] = record->items[i];
    record->items = items;

    bool readable = true;
    for (size_t i = 0; i < reader->field_count; i++) {
        const AvroField *source = plan[i].field;
        if (!source)
            readable &= reader->fields[i].default_value != NULL;
        else if (source != kept)
            readable &= steer(detour, source, reader->fields[i].type,
                              &items[source - record->type->fields]);
    }
    return readable;
}

/* False if the reader will fail on the value all the same. */
static bool steer(Detour *detour, const AvroField *field, const AvroType *reader, AvroValue *value)
{
    AvroMatcher *matcher = detour->resolver->matcher;
    const AvroType *writer = value->type;
    if (writer->kind == AVRO_KIND_UNION)
        return steer_branch(detour, field, reader, value);
    if (reader->kind == AVRO_KIND_UNION)
        reader = avro_choose_branch(matcher, writer, reader, detour->resolver->match_rule);
    if (!reader || !avro_kinds_match(writer->kind, reader->kind) ||
        !avro_names_resolve(matcher, writer, reader))
        return false;
    if (writer->kind == AVRO_KIND_RECORD)
        return steer_fields(detour, reader, NULL, value);
    if (writer->kind == AVRO_KIND_ENUM)
        return steer_symbol(detour, reader, value);
    return writer->kind != AVRO_KIND_FIXED || writer->size == reader->size;
}

void avro_detour_fields(AvroSampler *sampler, AvroResolver *resolver, const AvroType *reader,
                        const AvroField *kept, AvroValue *record)
{
    (void)steer_fields(&(Detour){sampler, resolver}, reader, kept, record);
}
