#include "dialects/tables/evolution.h"

#include "base/json_writer.h"
#include "dialects/tables/promotions.h"
#include "dialects/tables/table_rules.h"
#include "model/branches.h"
#include "model/columns.h"

/* Either may be NULL. */
typedef struct {
    const TableSchema *sides[2];
    Str path; /* of the new one: with its qualifier only if another table has its name */
} TablePair;

typedef LIST_OF(TablePair) TablePairs;

/* A name without its qualifier stands for a table only if no other has it. */
static HashMap index_tables(Arena *arena, TableSchemaList tables, const TableSchema *ambiguous)
{
    HashMap by_name = {0};
    for (size_t i = 0; i < tables.count; i++) {
        Str name = str_lower(arena, tables.items[i].record->name);
        if (hash_map_add(arena, &by_name, name, &tables.items[i]))
            hash_map_put(arena, &by_name, name, ambiguous);
    }
    for (size_t i = 0; i < tables.count; i++)
        hash_map_put(arena, &by_name, str_lower(arena, table_full_name(arena, &tables.items[i])),
                     &tables.items[i]);
    return by_name;
}

static HashMap index_by_key(Arena *arena, TableSchemaList tables)
{
    HashMap by_key = {0};
    for (size_t i = 0; i < tables.count; i++)
        hash_map_put(arena, &by_key, table_key(arena, &tables.items[i]), &tables.items[i]);
    return by_key;
}

static TablePairs pair_by_name(Arena *arena, TableSchemaList older, TableSchemaList newer)
{
    static const TableSchema ambiguous = {0};
    HashMap by_name = index_tables(arena, older, &ambiguous);
    HashMap by_key = index_by_key(arena, older);
    HashMap namesakes = index_tables(arena, newer, &ambiguous);
    HashMap taken = {0};
    TablePairs pairs = {0};
    for (size_t i = 0; i < newer.count; i++) {
        const TableSchema *new = &newer.items[i];
        Str whole = table_full_name(arena, new);
        const TableSchema *old = hash_map_get(&by_name, str_lower(arena, whole));
        Str bare = str_lower(arena, new->record->name);
        bool is_shared =
            hash_map_get(&namesakes, bare) != new || hash_map_get(&by_name, bare) == &ambiguous;
        if (!old)
            old = hash_map_get(&by_name, bare);
        if (old == &ambiguous || (old && !table_is_named(old, whole)))
            old = NULL;
        const TableSchema *same = hash_map_get(&by_key, table_key(arena, new));
        old = same ? same : old;
        if (old)
            hash_map_put_pair(arena, &taken, old, NULL, old);
        LIST_PUSH(arena, &pairs, (TablePair){{old, new}, is_shared ? whole : new->record->name});
    }
    for (size_t i = 0; i < older.count; i++) {
        if (!hash_map_get_pair(&taken, &older.items[i], NULL))
            LIST_PUSH(arena, &pairs, (TablePair){{&older.items[i], NULL}});
    }
    return pairs;
}

static bool is_one_table(const TableSet *set)
{
    return set->are_variants || set->tables.count == 1;
}

static TablePairs pair_tables(Arena *arena, const TableSet *older, const TableSet *newer)
{
    TablePairs pairs = {0};
    if (!is_one_table(older) || !is_one_table(newer))
        return pair_by_name(arena, older->tables, newer->tables);
    for (size_t i = 0; i < older->tables.count; i++) {
        for (size_t k = 0; k < newer->tables.count; k++)
            LIST_PUSH(arena, &pairs,
                      (TablePair){{&older->tables.items[i], &newer->tables.items[k]},
                                  newer->tables.items[k].record->name});
    }
    return pairs;
}

static bool is_renamed(TablePair pair)
{
    Str old = pair.sides[SIDE_OLD]->record->name;
    Str new = pair.sides[SIDE_NEW]->record->name;
    return old.data && new.data && !table_is_named(pair.sides[SIDE_OLD], new);
}

static FindingList compare(Check *check, const TableSet *older, const TableSet *newer,
                           Direction direction)
{
    bool backward = direction == DIRECTION_BACKWARD;
    Comparison comparison = {
        .arena = check->arena,
        .writer = (backward ? older : newer)->source,
        .reader = (backward ? newer : older)->source,
        .direction = direction,
        .writer_name = backward ? older->name : check->proposed_name,
        .reader_name = backward ? check->proposed_name : older->name,
    };
    TablePairs pairs = pair_tables(check->arena, older, newer);
    for (size_t i = 0; i < pairs.count; i++) {
        const TableSchema *old = pairs.items[i].sides[SIDE_OLD];
        const TableSchema *new = pairs.items[i].sides[SIDE_NEW];
        if (old && (!new || is_renamed(pairs.items[i])))
            table_report_removal(&comparison, old);
        if (old && new)
            table_compare(&comparison, old, new,
                          columns_pair(check->arena, old, new, pairs.items[i].path));
    }
    return comparison.findings;
}

/* Files of one table that differ in one column would repeat what is found in the others. */
static void add_distinct(Check *check, FindingList findings, Str against)
{
    HashMap seen = {0};
    for (size_t i = 0; i < findings.count; i++) {
        findings.items[i].against = against;
        if (!hash_map_add(check->arena, &seen, findings.items[i].message, check))
            check_add(check, findings.items[i]);
    }
}

bool tables_check_against(Check *check, const TableSet *older, const TableSet *newer)
{
    bool was_compatible = check->compatible;
    check->compatible = true;
    if (check->rules.level->backward)
        add_distinct(check, compare(check, older, newer, DIRECTION_BACKWARD), older->name);
    if (check->rules.level->forward)
        add_distinct(check, compare(check, older, newer, DIRECTION_FORWARD), older->name);
    bool passes = check->compatible;
    check->compatible &= was_compatible;
    return passes;
}

static Element element_of(Arena *arena, const TableSchema *table, const Field *column, Str path)
{
    const Json *allowed = column->constraints.allowed;
    bool is_table = column == table->record;
    return (Element){
        .kind = is_table ? ELEMENT_TYPE : ELEMENT_FIELD,
        .path = path,
        .name = is_table ? (Str){0} : column->name,
        .type = is_table ? (Str){0} : field_type_name(arena, column),
        .constraints = allowed ? json_print(arena, allowed, JSON_SPACED) : (Str){0},
        .default_value = table_traits(table, column).default_value,
        .doc = column->description,
        .required = is_table || column->is_required,
    };
}

static void add_elements(Arena *arena, TablePair tables, const ColumnPair *pair,
                         Outline outlines[2])
{
    const Field *old = pair->sides[SIDE_OLD];
    const Field *new = pair->sides[SIDE_NEW];
    for (TableSide side = SIDE_OLD; side <= SIDE_NEW; side++) {
        if (!pair->sides[side])
            continue;
        Element element = element_of(arena, tables.sides[side], pair->sides[side], pair->path);
        element.key = str_format(arena, "%p %d", (const void *)pair, pair->is_replaced && side);
        if (pair->holder && old && new &&types_are_the_same(old->type, new->type))
            element.type = field_type_name(arena, new);
        LIST_PUSH(arena, &outlines[side], element);
    }
}

ChangeList tables_diff(Arena *arena, const TableSet *older, const TableSet *newer)
{
    Outline outlines[2] = {0};
    TablePairs pairs = pair_tables(arena, older, newer);
    bool has_variants = older->are_variants || newer->are_variants;
    for (size_t i = has_variants ? pairs.count - 1 : 0; i < pairs.count; i++) {
        const TableSchema *old = pairs.items[i].sides[SIDE_OLD];
        const TableSchema *new = pairs.items[i].sides[SIDE_NEW];
        ColumnPairs columns = {0};
        if (old && new) {
            columns = columns_pair(arena, old, new, pairs.items[i].path);
        } else {
            ColumnPair *alone = ARENA_NEW(arena, ColumnPair);
            *alone = (ColumnPair){{old ? old->record : NULL, new ? new->record : NULL},
                                  .path = table_full_name(arena, old ? old : new)};
            LIST_PUSH(arena, &columns, alone);
        }
        for (size_t k = 0; k < columns.count; k++)
            add_elements(arena, pairs.items[i], columns.items[k], outlines);
    }
    return diff_outlines(arena, outlines[SIDE_OLD], outlines[SIDE_NEW]);
}
