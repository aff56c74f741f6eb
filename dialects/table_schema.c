#include "dialects/table_schema.h"

#include <strings.h>

ColumnTraits table_traits(const TableSchema *table, const Field *column)
{
    const ColumnTraits *traits = hash_map_get_pair(&table->traits, column, NULL);
    return traits ? *traits : (ColumnTraits){0};
}

void table_set_traits(Arena *arena, TableSchema *table, const Field *column, ColumnTraits traits)
{
    hash_map_put_pair(arena, &table->traits, column, NULL,
                      arena_copy(arena, &traits, sizeof traits));
}

static bool is_called(const TableSchema *table, Str name)
{
    return str_equal_ignoring_case(table->record->name, name) ||
           (table->alias.data && str_equal_ignoring_case(table->alias, name));
}

bool table_is_named(const TableSchema *table, Str name)
{
    Str qualifier;
    Str own = table->qualifier;
    if (is_called(table, name))
        return true;
    if (!str_split_last(name, '.', &qualifier, &name) || !is_called(table, name))
        return false;
    str_split_last(qualifier, '.', &(Str){0}, &qualifier);
    str_split_last(own, '.', &(Str){0}, &own);
    return !own.data || str_equal_ignoring_case(own, qualifier);
}

Str table_full_name(Arena *arena, const TableSchema *table)
{
    Str name = table->record->name;
    return table->qualifier.data ? str_concat_with(arena, table->qualifier, '.', name) : name;
}

Str table_key(Arena *arena, const TableSchema *table)
{
    Str name = table_full_name(arena, table);
    return table->id.data ? str_concat_with(arena, name, ' ', table->id) : name;
}

bool tables_vet_keys(Arena *arena, TableSchemaList tables, size_t first, Error *error)
{
    HashMap keys = {0};
    for (size_t i = first; i < tables.count; i++) {
        const TableSchema *table = &tables.items[i];
        if (!hash_map_add(arena, &keys, table_key(arena, table), table))
            continue;
        Str name = table_full_name(arena, table);
        return error_set_at(error, ERROR_INVALID_SCHEMA, table->record->place.position,
                            "two tables are named \"%.*s\"", STR_ARG(name));
    }
    return true;
}
