#include "compat/avro/data/matching.h"

/* Up to this many branches, a scan is quicker than an index. */
enum {
    LARGEST_UNINDEXED_UNION = 16
};

typedef struct {
    HashMap by_full_name;   /* → AvroType */
    HashMap by_simple_name; /* → AvroTypeList; under aliases too, and "" for the unnamed */
    HashMap by_alias;       /* → AvroType */
} UnionIndex;

bool avro_kinds_match(AvroKind writer, AvroKind reader)
{
    static const bool promotions[AVRO_KIND_COUNT][AVRO_KIND_COUNT] = {
        [AVRO_KIND_INT] =
            {[AVRO_KIND_LONG] = true, [AVRO_KIND_FLOAT] = true, [AVRO_KIND_DOUBLE] = true},
        [AVRO_KIND_LONG] = {[AVRO_KIND_FLOAT] = true, [AVRO_KIND_DOUBLE] = true},
        [AVRO_KIND_FLOAT] = {[AVRO_KIND_DOUBLE] = true},
        [AVRO_KIND_BYTES] = {[AVRO_KIND_STRING] = true},
        [AVRO_KIND_STRING] = {[AVRO_KIND_BYTES] = true},
    };
    return writer == reader || promotions[writer][reader];
}

static bool has_alias(AvroMatcher *matcher, const AvroType *reader, AvroName name, bool any_space)
{
    for (size_t i = 0; i < reader->naming->aliases.count; i++) {
        const AvroAlias *alias = &reader->naming->aliases.items[i];
        matcher->steps++;
        if (any_space && alias->relative ? str_equal(alias->name.simple, name.simple)
                                         : str_equal(alias->name.full, name.full))
            return true;
    }
    return false;
}

static bool same_simple_name(const AvroType *writer, const AvroType *reader)
{
    return str_equal(writer->naming->name.simple, reader->naming->name.simple);
}

bool avro_names_match(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader)
{
    return !writer->naming || same_simple_name(writer, reader) ||
           has_alias(matcher, reader, writer->naming->name, false);
}

bool avro_full_names_match(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader)
{
    return str_equal(avro_label(writer), avro_label(reader)) ||
           has_alias(matcher, reader, writer->naming->name, false);
}

bool avro_names_resolve(AvroMatcher *matcher, const AvroType *writer, const AvroType *reader)
{
    return !writer->naming || same_simple_name(writer, reader) ||
           has_alias(matcher, reader, writer->naming->name, true);
}

static Str index_key(const AvroType *type)
{
    return type->naming ? type->naming->name.simple : STR("");
}

static void index_branch(AvroMatcher *matcher, UnionIndex *index, Str key, const AvroType *branch)
{
    AvroTypeList *list = hash_map_get(&index->by_simple_name, key);
    if (!list) {
        list = ARENA_NEW(matcher->arena, AvroTypeList);
        hash_map_put(matcher->arena, &index->by_simple_name, key, list);
    }
    LIST_PUSH(matcher->arena, list, branch);
    matcher->steps++;
}

/* NULL for a union that is small enough to scan. */
static const UnionIndex *index_of(AvroMatcher *matcher, const AvroType *type)
{
    if (type->branches.count <= LARGEST_UNINDEXED_UNION)
        return NULL;
    UnionIndex *index = hash_map_get_pair(&matcher->union_indexes, type, NULL);
    if (index)
        return index;
    index = ARENA_NEW(matcher->arena, UnionIndex);
    hash_map_put_pair(matcher->arena, &matcher->union_indexes, type, NULL, index);
    for (size_t i = 0; i < type->branches.count; i++) {
        const AvroType *branch = type->branches.items[i];
        index_branch(matcher, index, index_key(branch), branch);
        if (!branch->naming)
            continue;
        hash_map_put(matcher->arena, &index->by_full_name, avro_label(branch), branch);
        for (size_t j = 0; j < branch->naming->aliases.count; j++) {
            AvroName alias = branch->naming->aliases.items[j].name;
            index_branch(matcher, index, alias.simple, branch);
            hash_map_put(matcher->arena, &index->by_alias, alias.full, branch);
        }
    }
    return index;
}

AvroTypeList avro_candidate_branches(AvroMatcher *matcher, const AvroType *writer,
                                     const AvroType *reader)
{
    const UnionIndex *index = index_of(matcher, reader);
    if (!index)
        return reader->branches;
    const AvroTypeList *list = hash_map_get(&index->by_simple_name, index_key(writer));
    return list ? *list : (AvroTypeList){0};
}

const AvroType *avro_indexed_namesake(AvroMatcher *matcher, const AvroType *writer,
                                      const AvroType *reader)
{
    const UnionIndex *index = writer->naming ? index_of(matcher, reader) : NULL;
    if (!index || hash_map_get(&index->by_alias, avro_label(writer)))
        return NULL;
    const AvroType *namesake = hash_map_get(&index->by_full_name, avro_label(writer));
    return namesake && namesake->kind == writer->kind ? namesake : NULL;
}

typedef enum {
    FIT_NONE,
    FIT_LOOSE, /* by promotion, or by a short name */
    FIT_EXACT,
    FIT_ALIAS,
} Fit;

static Fit branch_fit(AvroMatcher *matcher, const AvroType *writer, const AvroType *branch)
{
    matcher->steps++;
    if (!avro_kinds_match(writer->kind, branch->kind) ||
        !avro_names_resolve(matcher, writer, branch))
        return FIT_NONE;
    if (writer->naming && has_alias(matcher, branch, writer->naming->name, false))
        return FIT_ALIAS;
    return str_equal(avro_label(writer), avro_label(branch)) ? FIT_EXACT : FIT_LOOSE;
}

const AvroType *avro_choose_branch(AvroMatcher *matcher, const AvroType *writer,
                                   const AvroType *reader, AvroMatchRule match_rule)
{
    bool first_wins = match_rule == AVRO_FIRST_MATCH;
    const AvroType *chosen = first_wins ? NULL : avro_indexed_namesake(matcher, writer, reader);
    if (chosen)
        return chosen;
    AvroTypeList candidates = avro_candidate_branches(matcher, writer, reader);
    Fit best = FIT_NONE;
    for (size_t i = 0; i < candidates.count && !(chosen && first_wins); i++) {
        Fit fit = branch_fit(matcher, writer, candidates.items[i]);
        if (fit > best) {
            best = fit;
            chosen = candidates.items[i];
        }
    }
    return chosen;
}

static void add_source(AvroFieldSource *source, const AvroField *field)
{
    if (!source->field)
        source->field = field;
    else if (!source->rival)
        source->rival = field;
}

AvroFieldSource avro_named_source(AvroMatcher *matcher, const AvroType *writer,
                                  const AvroType *reader, size_t field_index)
{
    const AvroField *field = &reader->fields[field_index];
    bool in_place = field_index < writer->field_count &&
                    str_equal(writer->fields[field_index].name, field->name);
    AvroFieldSource source = {in_place ? &writer->fields[field_index]
                                       : avro_find_field(writer, field->name)};
    for (size_t i = 0; i < field->aliases.count; i++)
        add_source(&source, avro_find_field(writer, field->aliases.items[i]));
    matcher->steps += 1 + (int64_t)field->aliases.count;
    return source;
}

/* Each alias of the record's fields → the last field that has it. */
static HashMap fields_by_alias(AvroMatcher *matcher, const AvroType *record)
{
    HashMap fields = {0};
    for (size_t i = 0; i < record->field_count; i++) {
        const AvroField *field = &record->fields[i];
        for (size_t j = 0; j < field->aliases.count; j++)
            hash_map_put(matcher->arena, &fields, field->aliases.items[j], field);
        matcher->steps += 1 + (int64_t)field->aliases.count;
    }
    return fields;
}

const AvroFieldSource *avro_plan_fields(AvroMatcher *matcher, const AvroType *writer,
                                        const AvroType *reader, AvroMatchRule match_rule)
{
    AvroFieldSource *plan = hash_map_get_pair(&matcher->field_plans[match_rule], writer, reader);
    if (plan)
        return plan;
    plan = ARENA_ARRAY(matcher->arena, AvroFieldSource, reader->field_count);
    hash_map_put_pair(matcher->arena, &matcher->field_plans[match_rule], writer, reader, plan);

    bool has_aliases =
        match_rule == AVRO_FIRST_MATCH || avro_full_names_match(matcher, writer, reader);
    HashMap by_alias = has_aliases ? fields_by_alias(matcher, reader) : (HashMap){0};
    for (size_t i = 0; i < writer->field_count; i++) {
        const AvroField *field = &writer->fields[i];
        const AvroField *named = avro_find_field(reader, field->name);
        const AvroField *aliased = hash_map_get(&by_alias, field->name);
        bool alias_wins = aliased && (!named || match_rule == AVRO_BEST_MATCH);
        const AvroField *target = alias_wins ? aliased : named;
        if (target)
            add_source(&plan[target - reader->fields], field);
    }
    matcher->steps += (int64_t)(writer->field_count + reader->field_count);
    return plan;
}
