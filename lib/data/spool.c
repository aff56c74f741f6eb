#include "lib/data/spool.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/json_writer.h"
#include "lib/data/retyping.h"
#include "lib/data/sql_types.h"
#include "model/datum_json.h"
#include "model/number.h"
#include "model/sql_text.h"
#include "records/tables/engine.h"
#include "validation/profile/survey.h"

/* PostgreSQL's "infinity" is the last moment that 64 bits can count, long after this one. */
#define FURTHEST_SECOND (INT64_C(1) << 43)

enum {
    DIGITS_IN_DOUBLE = 15
};

struct Spool {
    SqlSandbox *sandbox;
    const ArraySchema *schema;
    SpoolManner manner;
    const ArraySchema **retyping; /* for the columns of the table that is being read */
    HashMap retyped;              /* the names of such columns, in any table */
    Arena own;
    Surveyor surveyor;
    Str path;
    FILE *file;
    size_t longest_line;
};

static void release_spool(void *resource)
{
    Spool *spool = resource;
    if (spool->file)
        (void)fclose(spool->file);
    arena_release(&spool->own);
}

static bool fail_writing(const Spool *spool, Error *error)
{
    return error_set(error, ERROR_SYSTEM, "cannot write %s: %s", spool->path.data, strerror(errno));
}

bool spool_open(SqlSandbox *sandbox, const ArraySchema *schema, SpoolManner manner, Spool **opened,
                Error *error)
{
    Arena *arena = sandbox->engine->arena;
    Spool *spool = *opened = ARENA_NEW(arena, Spool);
    *spool = (Spool){sandbox, schema, manner, .surveyor = {&spool->own, .trusts_declared = true}};
    TRY(sql_sandbox_path(sandbox, "ndjson", &spool->path, error));
    arena_on_release(arena, release_spool, spool);
    spool->file = fopen(spool->path.data, "we");
    return spool->file || fail_writing(spool, error);
}

static void begin_table(Spool *spool, FieldList stated)
{
    Arena *arena = &spool->own;
    FieldList columns = {0};
    spool->retyping =
        retyping_of(arena, stated, spool->manner == SPOOL_RETYPED ? spool->schema : NULL);
    for (size_t i = 0; i < stated.count; i++) {
        const Field *column = stated.items[i];
        if (spool->retyping[i]) {
            column =
                field_new(arena, str_copy(arena, column->name), spool->retyping[i]->field->type);
            hash_map_put(arena, &spool->retyped, column->name, spool);
        }
        LIST_PUSH(arena, &columns, column);
    }
    survey_declare(&spool->surveyor, columns);
}

void spool_begin(Spool *spool, const RecordReader *reader)
{
    if (reader->stated.count > 0) {
        begin_table(spool, reader->stated);
        return;
    }
    spool->surveyor.trusts_declared = false;
    if (spool->schema)
        survey_declare(&spool->surveyor, spool->schema->field->type->fields);
    survey_declare(&spool->surveyor, reader->header);
}

static void convert_deeply(const ArraySchema *schema, TimeZones *zones, Datum *value)
{
    if (value->kind == DATUM_NULL || !schema)
        return;
    if (!convert(&schema->conversion, zones, value))
        *value = (Datum){DATUM_NULL};
    for (size_t i = 0; value->kind == DATUM_LIST && i < value->count; i++)
        convert_deeply(schema->items, zones, &value->items[i]);
    for (size_t i = 0; value->kind == DATUM_OBJECT && i < value->count; i++) {
        ArraySchema **member = hash_map_get(&schema->member_places, value->members[i].name);
        convert_deeply(member ? *member : schema->items, zones, &value->members[i].value);
    }
}

/* As DuckDB casts text to a BLOB. */
static Str escape_bytes(Arena *arena, Str bytes)
{
    const char *digits = bytes_in_hexadecimal(arena, bytes).data;
    Buffer out = {.arena = arena};
    for (size_t i = 1; i <= bytes.length; i++)
        buffer_append(&out, (Str){(char[]){'\\', 'x', digits[2 * i], digits[2 * i + 1]}, 4});
    return buffer_text(&out);
}

static Str moment_text(Arena *arena, const Datum *value)
{
    int64_t seconds = value->instant.seconds;
    if (seconds > FURTHEST_SECOND || seconds < -FURTHEST_SECOND)
        return seconds > 0 ? STR("infinity") : STR("-infinity");
    Str text = datum_text(arena, value);
    return str_skip(text, text.data[0] == '+');
}

/* DuckDB cannot cast "12e-1" to a decimal that has no room for 12. */
static Str without_exponent(Arena *arena, Str text)
{
    Decimal number = decimal_from(text);
    int64_t whole = decimal_magnitude(&number);
    if (whole > DIGITS_IN_DECIMAL || number.exponent < -DIGITS_IN_DECIMAL)
        return text;
    Buffer out = {.arena = arena};
    buffer_append_text(&out, number.negative ? "-" : "");
    for (int64_t i = MIN_OF(whole - 1, 0); i < whole - MIN_OF(number.exponent, 0); i++) {
        buffer_append_text(&out, i == whole ? "." : "");
        if (i >= 0 && (size_t)i < decimal_digit_count(&number))
            buffer_append_char(&out, decimal_digit(&number, (size_t)i));
        else
            buffer_append_char(&out, '0');
    }
    return buffer_text(&out);
}

/* DuckDB reads a fraction as a double, but casts a string exactly. */
static void write_number(JsonWriter *writer, const Datum *number)
{
    NumberText room;
    Str text = number_text(number, &room);
    if (number->kind == DATUM_DECIMAL || number->kind == DATUM_NUMERAL)
        text = without_exponent(writer->out.arena, text);
    if (number->kind == DATUM_INTEGER ||
        (number->kind == DATUM_DECIMAL && text.length <= DIGITS_IN_DOUBLE) ||
        (number->kind == DATUM_DOUBLE && isfinite(number->real)))
        json_write_raw(writer, text);
    else
        json_write_string(writer, text);
}

static void write_value(JsonWriter *writer, const Datum *value)
{
    Arena *arena = writer->out.arena;
    if (value->kind == DATUM_LIST) {
        json_begin_array(writer);
        for (size_t i = 0; i < value->count; i++)
            write_value(writer, &value->items[i]);
        json_end_array(writer);
    } else if (value->kind == DATUM_OBJECT) {
        json_begin_object(writer);
        for (size_t i = 0; i < value->count; i++) {
            json_write_key(writer, value->members[i].name);
            write_value(writer, &value->members[i].value);
        }
        json_end_object(writer);
    } else if (datum_is_number(value)) {
        write_number(writer, value);
    } else if (datum_is_temporal(value)) {
        json_write_string(writer, moment_text(arena, value));
    } else if (value->kind == DATUM_BINARY) {
        json_write_string(writer, escape_bytes(arena, value->text));
    } else if (value->kind == DATUM_STRING) {
        json_write_string(writer, value->text);
    } else {
        json_write_value(writer, datum_json(arena, value));
    }
}

static bool is_json(const Type *type)
{
    return type->kind == TYPE_ANY && str_starts_with(type->name, STR("json"));
}

/* A table's JSON goes as text, which keeps every digit of it. Its columns keep their own names. */
static Datum table_row(const Spool *spool, Arena *arena, FieldList stated, Datum row)
{
    if (row.count != stated.count)
        return row;
    row.members = arena_copy(arena, row.members, row.count * sizeof *row.members);
    for (size_t i = 0; i < row.count; i++) {
        DatumMember *cell = &row.members[i];
        cell->name = stated.items[i]->name;
        if (spool->retyping[i])
            convert_deeply(spool->retyping[i], &(TimeZones){arena}, &cell->value);
        else if (is_json(stated.items[i]->type) && cell->value.kind != DATUM_NULL)
            cell->value =
                datum_of_string(json_print(arena, datum_json(arena, &cell->value), JSON_COMPACT));
    }
    return row;
}

bool spool_add(Spool *spool, const RecordReader *reader, Arena *scratch, Datum *record,
               Error *error)
{
    Datum row = record->kind == DATUM_OBJECT ? *record : (Datum){DATUM_OBJECT};
    if (reader->stated.count > 0)
        row = table_row(spool, scratch, reader->stated, row);
    else
        convert_deeply(spool->schema, &(TimeZones){scratch}, &row);
    survey_add(&spool->surveyor, &row);
    JsonWriter writer = json_writer(scratch);
    write_value(&writer, &row);
    buffer_append_char(&writer.out, '\n');
    spool->longest_line = MAX_OF(spool->longest_line, writer.out.length);
    return fwrite(writer.out.data, 1, writer.out.length, spool->file) == writer.out.length ||
           fail_writing(spool, error);
}

static Str read_call(Arena *arena, const Spool *spool, FieldList *inexact)
{
    const Survey *root = &spool->surveyor.root;
    StrList types = {0};
    StrList columns = {0};
    for (size_t i = 0; i < root->members.count; i++) {
        const Survey *column = root->members.items[i];
        Surveyor surveyor = spool->surveyor;
        surveyor.trusts_declared &= !hash_map_get(&spool->retyped, column->name);
        Type type = survey_type(&surveyor, column);
        Typing typing = {arena, &surveyor, "VARCHAR", spool->manner == SPOOL_RETYPED};
        const char *written = sql_type(&typing, column);
        typing.for_bytes = "BLOB";
        const char *meant =
            surveyor.trusts_declared && is_json(&type) ? "JSON" : sql_type(&typing, column);
        if (typing.loss)
            LIST_PUSH(arena, inexact,
                      field_new(arena, column->name, type_new(arena, (Type){.loss = typing.loss})));
        LIST_PUSH(arena, &types,
                  str_format(arena, "%s: %s", sql_string(arena, column->name),
                             sql_string(arena, str_from(written))));
        LIST_PUSH(arena, &columns,
                  str_format(arena, "#%zu::%s AS %s", i + 1, meant, sql_name(arena, column->name)));
    }
    return str_format(arena,
                      "SELECT %s FROM read_ndjson(%s, columns = {%s}, hive_partitioning = false, "
                      "maximum_object_size = %zu)",
                      str_join(arena, columns, STR(", ")).data,
                      location_literal(arena, spool->path), str_join(arena, types, STR(", ")).data,
                      spool->longest_line + 1);
}

bool spool_finish(Spool *spool, Str *query, FieldList *inexact, Error *error)
{
    SqlSandbox *sandbox = spool->sandbox;
    Arena *arena = sandbox->engine->arena;
    Str table;
    bool is_written = fclose(spool->file) == 0;
    spool->file = NULL;
    TRY(is_written || fail_writing(spool, error));
    if (spool->surveyor.root.declarations == 0 && spool->schema)
        survey_declare(&spool->surveyor, spool->schema->field->type->fields);
    if (spool->surveyor.root.members.count == 0)
        return error_set(error, ERROR_UNPROCESSABLE, "it has no columns");
    TRY(sql_sandbox_start(sandbox, error) && sql_sandbox_path(sandbox, "parquet", &table, error));
    TRY(adbc_run(sandbox->duckdb,
                 str_format(arena, "COPY (%s) TO %s (FORMAT parquet)",
                            read_call(arena, spool, inexact).data, sql_string(arena, table)),
                 error));
    unlink(spool->path.data);
    *query = str_format(arena, "SELECT * FROM %s", location_read_parquet(arena, table));
    return true;
}
