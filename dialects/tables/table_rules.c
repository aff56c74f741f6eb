#include "dialects/tables/table_rules.h"

#include "base/json_build.h"
#include "base/json_writer.h"
#include "contracts/parts.h"
#include "dialects/tables/promotions.h"
#include "dialects/tables/witness_rows.h"
#include "model/branches.h"
#include "model/sql_text.h"

/* A check of tables has no override, so a change that is known to be safe takes another level. */
#define THEN_PASS ", check this one change with --level NONE"
#define OR_ONCE_UNREAD "; or once nobody reads it" THEN_PASS

typedef struct {
    Comparison *comparison;
    Arena *arena;
    const TableSchema *tables[2];
    TableSide writer;
    TableSide reader;
    Str names[2];
    bool writer_has_checks;
    HashMap added; /* the new columns that are null in every earlier row */
} Judge;

static bool is_backward(const Judge *judge)
{
    return judge->writer == SIDE_OLD;
}

/* A table evolves by the rules of what it is now. */
static bool evolves_as(const Judge *judge, TableKind kind)
{
    return is_backward(judge) && judge->tables[SIDE_OLD]->kind == kind;
}

static bool widens_types(const Judge *judge)
{
    return judge->tables[SIDE_OLD]->widens_types || judge->tables[SIDE_NEW]->widens_types;
}

static SourcePosition position_of(const ColumnPair *pair, TableSide side)
{
    return (pair->sides[side] ? pair : pair->holder)->sides[side]->place.position;
}

/* What a row shows: its `value` in the column, and either the reader's error or what it reads. */
typedef struct {
    const Json *value; /* NULL if the writer has no such column */
    Str error;
    const Json *read_as;
} Showing;

static const Witness *witness_of(const Judge *judge, const ColumnPair *pair, Showing showing)
{
    Witness witness = {row_with(judge->arena, pair, judge->writer, showing.value),
                       .error = showing.error};
    if (showing.read_as)
        witness.read_as = row_with(judge->arena, pair, judge->reader, showing.read_as);
    return arena_copy(judge->arena, &witness, sizeof witness);
}

static void report(const Judge *judge, const ColumnPair *pair, Finding finding, Showing showing)
{
    Comparison *comparison = judge->comparison;
    if (!comparison_wants(comparison, finding.severity))
        return;
    finding.path = pair->path;
    finding.in_writer = (SchemaPlace){comparison->writer, position_of(pair, judge->writer)};
    if (!finding.in_reader.position.line)
        finding.in_reader.position = position_of(pair, judge->reader);
    finding.in_reader.schema = comparison->reader;
    if (!finding.no_witness.data && judge->writer_has_checks)
        finding.no_witness = STR("a made-up row might not pass the table's CHECK constraints");
    if (!finding.no_witness.data)
        finding.witness = witness_of(judge, pair, showing);
    comparison_add(comparison, finding);
}

static Showing refusal_of_null(const Judge *judge, const ColumnPair *pair, const Json *value)
{
    return (Showing){value, str_format(judge->arena, "%.*s cannot be null", STR_ARG(pair->path))};
}

static Showing refusal_of_name(const Judge *judge, const ColumnPair *pair)
{
    const Field *own = pair->sides[judge->writer];
    return (Showing){own ? column_sample(judge->arena, own) : NULL,
                     str_format(judge->arena, "there is no column \"%.*s\"",
                                STR_ARG(pair->sides[SIDE_OLD]->name))};
}

static void judge_added(Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const TableSchema *older = judge->tables[SIDE_OLD];
    const Field *column = pair->sides[SIDE_NEW];
    bool has_default = table_traits(judge->tables[SIDE_NEW], column).default_value.data;
    if (!has_default)
        hash_map_put_pair(arena, &judge->added, column, NULL, column);
    if (column->is_required && !has_default)
        report(
            judge, pair,
            (Finding){.rule = FINDING_COLUMN_ADDED_REQUIRED,
                      .severity = SEVERITY_BREAKING,
                      .message = str_format(arena,
                                            "the new column \"%.*s\" is required, but the rows "
                                            "of %.*s have no value for it",
                                            STR_ARG(pair->path), STR_ARG(judge->names[SIDE_OLD])),
                      .fix = older->kind == TABLE_SQL ? STR("let it be null, or give it a DEFAULT")
                                                      : STR("let it be null")},
            refusal_of_null(judge, pair, NULL));
    if (tables_share_identities(older, judge->tables[SIDE_NEW]) && column->id > 0 &&
        column->id <= older->last_id)
        report(judge, pair,
               (Finding){.rule = FINDING_COLUMN_ID_REUSED,
                         .severity = SEVERITY_BREAKING,
                         .message = str_format(arena,
                                               "the new column \"%.*s\" has the id %d, which the "
                                               "table has given out before",
                                               STR_ARG(pair->path), column->id),
                         .fix = str_format(arena, "give it an id above %d", (int)older->last_id),
                         .no_witness = STR("only the table's files know what had that id")},
               (Showing){0});
}

static bool lacks_column_mapping(const Judge *judge)
{
    return evolves_as(judge, TABLE_DELTA) && !judge->tables[SIDE_OLD]->has_identities &&
           !judge->tables[SIDE_NEW]->has_identities;
}

static void judge_removed(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    Finding finding = {
        .rule = FINDING_COLUMN_REMOVED,
        .severity = is_backward(judge) ? SEVERITY_WARNING : SEVERITY_BREAKING,
        .message = str_format(arena, "the column \"%.*s\" of %.*s is gone, %s", STR_ARG(pair->path),
                              STR_ARG(judge->names[SIDE_OLD]),
                              is_backward(judge) ? "and its values with it"
                                                 : "so queries that name it fail"),
        .fix = is_backward(judge) ? STR("keep the column until nobody reads it")
                                  : STR("keep the column" OR_ONCE_UNREAD),
    };
    if (is_backward(judge))
        finding.no_witness = STR("every row is still read, without this column");
    if (lacks_column_mapping(judge)) {
        finding.rule = FINDING_COLUMN_MAPPING_NEEDED;
        finding.severity = SEVERITY_BREAKING;
        finding.message = str_format(arena,
                                     "the column \"%.*s\" is dropped or renamed, which a Delta "
                                     "table without column mapping does not allow",
                                     STR_ARG(pair->path));
        finding.fix = STR("keep the column, or first set delta.columnMapping.mode to name");
        finding.no_witness = STR("Delta refuses the change, whatever the rows are");
    }
    report(judge, pair, finding, refusal_of_name(judge, pair));
}

static void judge_replaced(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const Field *reader = pair->sides[judge->reader];
    Str old = table_traits(judge->tables[SIDE_OLD], pair->sides[SIDE_OLD]).identity;
    Str new = table_traits(judge->tables[SIDE_NEW], pair->sides[SIDE_NEW]).identity;
    bool has_default = table_traits(judge->tables[judge->reader], reader).default_value.data;
    bool fails = (reader->is_required && !has_default) || !reader->name.data;
    const Json *value = column_sample(arena, pair->sides[judge->writer]);
    Finding finding = {
        .rule = FINDING_COLUMN_REPLACED,
        .severity = fails ? SEVERITY_BREAKING : SEVERITY_WARNING,
        .message = str_format(arena,
                              "\"%.*s\" is stored as %.*s, but was stored as %.*s in %.*s, so its "
                              "earlier values are lost",
                              STR_ARG(pair->path), STR_ARG(new), STR_ARG(old),
                              STR_ARG(judge->names[SIDE_OLD])),
        .fix = str_format(arena, "to keep them, keep %.*s as its %s", STR_ARG(old),
                          evolves_as(judge, TABLE_ICEBERG) ? "id" : "physical name"),
        .no_witness = has_default ? STR("every earlier row gets the default") : (Str){0},
    };
    report(judge, pair, finding,
           fails ? refusal_of_null(judge, pair, value) : (Showing){value, .read_as = json_null()});
}

static void judge_name(const Judge *judge, const ColumnPair *pair)
{
    Str old = pair->sides[SIDE_OLD]->name;
    if (judge->tables[SIDE_OLD]->kind != judge->tables[SIDE_NEW]->kind ||
        str_equal(old, pair->sides[SIDE_NEW]->name))
        return;
    Finding finding = {
        .rule = FINDING_COLUMN_RENAMED,
        .severity = is_backward(judge) ? SEVERITY_WARNING : SEVERITY_BREAKING,
        .message =
            str_format(judge->arena, "\"%.*s\" was \"%.*s\" in %.*s, so queries that name it fail",
                       STR_ARG(pair->path), STR_ARG(old), STR_ARG(judge->names[SIDE_OLD])),
        .fix = is_backward(judge)
                   ? STR("keep the name until nobody uses it, or offer the old one in a view")
                   : STR("keep the name; or once nobody uses it" THEN_PASS),
        .no_witness = is_backward(judge) ? STR("every row keeps its value") : (Str){0},
    };
    report(judge, pair, finding, refusal_of_name(judge, pair));
}

/* Two scripts that spell a type alike mean the same, whoever's SQL each was taken for. */
static bool allows_type(const Judge *judge, const Type *from, const Type *to)
{
    if (types_are_the_same(from, to) ||
        (judge->tables[SIDE_OLD]->kind == TABLE_SQL && judge->tables[SIDE_NEW]->kind == TABLE_SQL &&
         from->name.data && str_equal(from->name, to->name)))
        return true;
    if (evolves_as(judge, TABLE_ICEBERG))
        return iceberg_promotes(from, to, widens_types(judge));
    if (evolves_as(judge, TABLE_DELTA) && from->kind != TYPE_STRING)
        return widens_types(judge) && delta_widens(from, to);
    return type_is_kept_by(from, to);
}

static Finding retyping(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const Field *old = pair->sides[SIDE_OLD];
    const Field *new = pair->sides[SIDE_NEW];
    const char *reason = is_backward(judge) ? "which does not hold all earlier values as they are"
                                            : "whose values its readers cannot all take";
    Finding finding = {.rule = FINDING_COLUMN_RETYPED, .severity = SEVERITY_BREAKING};
    finding.fix = str_format(arena, "keep it as %.*s, and add a column for the new type",
                             STR_ARG(field_type_name(arena, old)));
    if (evolves_as(judge, TABLE_ICEBERG))
        reason = "which is not one of Iceberg's promotions";
    if (evolves_as(judge, TABLE_DELTA))
        reason = "which Delta cannot do without rewriting the table";
    if (evolves_as(judge, TABLE_DELTA) && delta_widens(old->type, new->type)) {
        reason = "which this Delta table does not allow without type widening";
        finding.rule = FINDING_TYPE_WIDENING_NEEDED;
        finding.fix = STR("first set delta.enableTypeWidening to true, if all readers support it");
    }
    finding.message =
        str_format(arena, "\"%.*s\" changes from %s in %.*s to %s, %s", STR_ARG(pair->path),
                   field_type_name(arena, old).data, STR_ARG(judge->names[SIDE_OLD]),
                   field_type_name(arena, new).data, reason);
    return finding;
}

static void judge_type(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const Field *writer = pair->sides[judge->writer];
    const Field *reader = pair->sides[judge->reader];
    if (allows_type(judge, writer->type, reader->type))
        return;
    Finding finding = retyping(judge, pair);
    Showing showing = {column_misfit(arena, writer, reader)};
    if (showing.value)
        showing.error = str_format(arena, "%.*s is not a value of the type %s", STR_ARG(pair->path),
                                   field_type_name(arena, reader).data);
    else if (type_is_kept_by(writer->type, reader->type))
        finding.no_witness = STR("every value would fit, but the format refuses the change");
    else
        finding.no_witness = STR("values can be converted, but may lose digits or their meaning");
    report(judge, pair, finding, showing);
}

static void judge_nulls(const Judge *judge, const ColumnPair *pair)
{
    const Field *writer = pair->sides[judge->writer];
    const Field *reader = pair->sides[judge->reader];
    if (!reader->is_required || writer->is_required)
        return;
    Finding finding = {
        .rule = FINDING_COLUMN_NULL_REFUSED,
        .severity = SEVERITY_BREAKING,
        .message = str_format(judge->arena, "\"%.*s\" can be null in %.*s, but %.*s requires it",
                              STR_ARG(pair->path), STR_ARG(judge->names[judge->writer]),
                              STR_ARG(judge->names[judge->reader])),
        .fix = is_backward(judge) ? STR("let it be null, with a nullValues rule in the table's "
                                        "contract; or once no row has a null" THEN_PASS)
                                  : STR("keep it required"),
    };
    report(judge, pair, finding, refusal_of_null(judge, pair, json_null()));
}

static void judge_values(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const Field *writer = pair->sides[judge->writer];
    const Json *listed = writer->constraints.allowed;
    const Json *allowed = pair->sides[judge->reader]->constraints.allowed;
    if (!allowed || writer->type->kind != TYPE_STRING)
        return;
    Json *any = json_new_array(arena);
    for (size_t i = 0; !listed && i <= allowed->array.count; i++)
        json_append(arena, any, json_new_string(arena, str_format(arena, "%zu", i)));
    JsonList refused = part_values_beyond(arena, listed ? listed : any, allowed, 1)->array;
    if (refused.count == 0)
        return;
    Str value = json_print(arena, refused.items[0], JSON_COMPACT);
    Finding finding = {
        .rule = FINDING_COLUMN_VALUE_REFUSED,
        .severity = SEVERITY_BREAKING,
        .message = str_format(arena, "\"%.*s\" can be %s in %.*s, but not in %.*s",
                              STR_ARG(pair->path), value.data, STR_ARG(judge->names[judge->writer]),
                              STR_ARG(judge->names[judge->reader])),
        .fix = is_backward(judge)
                   ? STR("keep every value that the column could have")
                   : STR("leave the value out; or once its readers can take it" THEN_PASS),
    };
    report(judge, pair, finding,
           (Showing){refused.items[0], str_format(arena, "%s is not in the enum", value.data)});
}

static bool changes_map_key(const Judge *judge, const ColumnPair *pair)
{
    const Field *old = pair->sides[SIDE_OLD];
    const Field *new = pair->sides[SIDE_NEW];
    return pair->is_in_key && evolves_as(judge, TABLE_ICEBERG) &&
           (!old || !new || !types_are_the_same(old->type, new->type) ||
            !str_equal(old->name, new->name) || old->is_required != new->is_required);
}

static void judge_column(Judge *judge, const ColumnPair *pair)
{
    if (changes_map_key(judge, pair)) {
        report(judge, pair,
               (Finding){.rule = FINDING_MAP_KEY_CHANGED,
                         .severity = SEVERITY_BREAKING,
                         .message = str_format(judge->arena,
                                               "\"%.*s\" changes, but Iceberg keeps the keys of a "
                                               "map as they are",
                                               STR_ARG(pair->path)),
                         .fix = STR("keep the map, and add another with the new keys"),
                         .no_witness = STR("Iceberg refuses the change, whatever the rows are")},
               (Showing){0});
    } else if (!pair->sides[SIDE_NEW]) {
        judge_removed(judge, pair);
    } else if (!pair->sides[SIDE_OLD]) {
        if (is_backward(judge))
            judge_added(judge, pair);
    } else if (pair->is_replaced && is_backward(judge)) {
        judge_replaced(judge, pair);
    } else {
        judge_name(judge, pair);
        judge_type(judge, pair);
        judge_nulls(judge, pair);
        judge_values(judge, pair);
    }
}

/* Null passes a constraint, unless that speaks of null. */
static bool is_about_new_columns(const Judge *judge, const TableConstraint *constraint)
{
    for (size_t i = 0; i < constraint->columns.count; i++) {
        if (!hash_map_get_pair(&judge->added, constraint->columns.items[i], NULL))
            return false;
    }
    return constraint->columns.count > 0 && !sql_mentions(constraint->text, STR("null")) &&
           !sql_mentions(constraint->text, STR("nulls"));
}

static void judge_constraints(const Judge *judge, const ColumnPair *pair)
{
    Arena *arena = judge->arena;
    const TableSchema *writer = judge->tables[judge->writer];
    const TableSchema *reader = judge->tables[judge->reader];
    HashMap enforced = {0};
    for (size_t i = 0; i < writer->constraints.count; i++)
        hash_map_put(arena, &enforced, writer->constraints.items[i].key, writer);
    for (size_t i = 0; i < reader->constraints.count; i++) {
        const TableConstraint *constraint = &reader->constraints.items[i];
        if (hash_map_get(&enforced, constraint->key) || is_about_new_columns(judge, constraint))
            continue;
        Finding finding = {
            .rule = FINDING_CONSTRAINT_UNPROVEN,
            .severity = SEVERITY_UNPROVEN,
            .message = str_format(arena, "%.*s has %.*s, which the rows of %.*s need not meet",
                                  STR_ARG(judge->names[judge->reader]), STR_ARG(constraint->text),
                                  STR_ARG(judge->names[judge->writer])),
            .fix = is_backward(judge) ? STR("put the rule in the table's contract instead; or once "
                                            "the rows pass treaty validate with it" THEN_PASS)
                                      : STR("keep the constraint"),
            .in_reader.position = constraint->position,
            .no_witness = STR("only the rows can tell"),
        };
        report(judge, pair, finding, (Showing){0});
    }
}

static void judge_partitions(const Judge *judge, const ColumnPair *pair, ColumnPairs pairs)
{
    Arena *arena = judge->arena;
    const Json *old = judge->tables[SIDE_OLD]->partition_columns;
    const Json *new = judge->tables[SIDE_NEW]->partition_columns;
    if (!is_backward(judge) || !json_is(old, JSON_ARRAY) || !new)
        return;
    HashMap successors = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        const ColumnPair *column = pairs.items[i];
        if (column->holder == pair && column->sides[SIDE_OLD] && column->sides[SIDE_NEW])
            hash_map_put(arena, &successors, column->sides[SIDE_OLD]->name,
                         column->sides[SIDE_NEW]);
    }
    bool is_kept = old->array.count == json_items(new).count;
    for (size_t i = 0; is_kept && i < old->array.count; i++) {
        const Field *column = hash_map_get(&successors, json_string_of(old->array.items[i]));
        is_kept = column && str_equal(column->name, json_string_of(new->array.items[i]));
    }
    if (!is_kept)
        report(judge, pair,
               (Finding){.rule = FINDING_PARTITIONS_CHANGED,
                         .severity = SEVERITY_BREAKING,
                         .message = str_format(arena, "the partition columns change from %s to %s",
                                               json_print(arena, old, JSON_SPACED).data,
                                               json_print(arena, new, JSON_SPACED).data),
                         .fix = STR("keep them, or write a new table"),
                         .no_witness = STR("Delta can only do that by rewriting every file")},
               (Showing){0});
}

void table_compare(Comparison *comparison, const TableSchema *older, const TableSchema *newer,
                   ColumnPairs pairs)
{
    bool backward = comparison->direction == DIRECTION_BACKWARD;
    Judge judge = {comparison,
                   comparison->arena,
                   {older, newer},
                   backward ? SIDE_OLD : SIDE_NEW,
                   backward ? SIDE_NEW : SIDE_OLD};
    const TableSchema *writer = judge.tables[judge.writer];
    judge.names[judge.writer] = comparison->writer_name;
    judge.names[judge.reader] = comparison->reader_name;
    for (size_t i = 0; i < writer->constraints.count; i++)
        judge.writer_has_checks |= writer->constraints.items[i].is_check;
    for (size_t i = 1; i < pairs.count; i++)
        judge_column(&judge, pairs.items[i]);
    judge_constraints(&judge, pairs.items[0]);
    judge_partitions(&judge, pairs.items[0], pairs);
}

void table_report_removal(Comparison *comparison, const TableSchema *table)
{
    bool backward = comparison->direction == DIRECTION_BACKWARD;
    Str name = table_full_name(comparison->arena, table);
    Finding finding = {
        .rule = FINDING_TABLE_REMOVED,
        .severity = backward ? SEVERITY_WARNING : SEVERITY_BREAKING,
        .path = name,
        .message = str_format(comparison->arena, "the table \"%.*s\" is gone", STR_ARG(name)),
        .fix = backward ? STR("keep the table until nobody reads it")
                        : STR("keep the table" OR_ONCE_UNREAD),
        .no_witness = STR("all of its rows go with it"),
    };
    SchemaPlace *place = backward ? &finding.in_writer : &finding.in_reader;
    *place = (SchemaPlace){backward ? comparison->writer : comparison->reader,
                           table->record->place.position};
    comparison_add(comparison, finding);
}
