#include "records/csv/table.h"

#include <inttypes.h>

#include "base/utf8.h"
#include "records/csv/cells.h"
#include "records/csv/guesses.h"
#include "records/csv/header.h"
#include "records/overlong.h"

enum {
    LONGEST_QUOTED_CELL = 40,
    FURTHEST_LOOK_FOR_ROW = 64,
};

typedef struct {
    RecordReader base;
    Input *input;
    CsvDialect dialect;
    CsvColumnList columns; /* up to the last that has a name */
    CsvColumn *guessed;    /* the same, with a type for those that were not expected; or NULL */
    size_t header_cells;
    HashMap untyped_columns;
    const ReadOptions *options;
    int64_t line;
    LIST_OF(Frame) strays; /* records above the header */
    size_t strays_taken;
} Table;

/* In a table of one column a blank line may be a null, unless only blank lines follow it. */
static void note_empty_row(Table *table, const CsvRow *row)
{
    RecordReader *reader = &table->base;
    const Input *input = table->input;
    Str rest = str_slice(input->window, 0, FURTHEST_LOOK_FOR_ROW);
    bool is_last = input->ended && rest.length == input->window.length && !str_trim(rest).length;
    if (!memchr(row->text.data, table->dialect.separator, row->text.length) &&
        (table->columns.count > 1 || is_last))
        return;
    if (reader->empty_rows < READER_EMPTY_ROWS_NAMED)
        reader->empty_lines[reader->empty_rows] = table->line;
    reader->empty_rows++;
}

static bool next(RecordReader *reader, Arena *arena, Frame *frame, Error *error)
{
    Table *table = (Table *)reader;
    Input *input = table->input;
    if (table->strays_taken < table->strays.count)
        *frame = table->strays.items[table->strays_taken++];
    while (frame->count == 0 && !(input->ended && input->window.length == 0)) {
        CsvRow row;
        bool is_found = csv_find_row(table->dialect, input->window, input->ended, &row);
        if (!is_found && overlong_is_ahead(input)) {
            frame->line = table->line++;
            return overlong_take_through(input, arena, (Str){&table->dialect.line_end, 1}, frame,
                                         error);
        }
        if (!is_found) {
            TRY(input_extend(input, error));
            continue;
        }
        frame->line = table->line;
        frame->count = !csv_row_is_empty(table->dialect, row.text);
        if (frame->count > 0)
            frame->bytes =
                (Str){arena_copy(arena, row.text.data, row.text.length), row.text.length};
        else
            note_empty_row(table, &row);
        table->line += row.lines;
        input_consume(input, row.length);
    }
    return true;
}

/* Sets the record's cells, or its fault. Empty cells past the last column do not count. */
static bool split(const Table *table, Arena *arena, Arena *for_text, Record *record)
{
    size_t width = table->columns.count;
    StrList *cells = &record->cells;
    Marks marks = csv_find_marks(arena, table->dialect, record->raw);
    *cells = (StrList){arena_alloc_raw(arena, width * sizeof(Str)), .capacity = width};
    if (!marks.is_ascii && !utf8_is_valid(record->raw))
        record->fault =
            STR("the row has bytes that are no text; if the file is not UTF-8, name its "
                "encoding, as in --encoding windows-1252");
    else if (!csv_split_marked_row(arena, for_text, table->dialect, record->raw, &marks, cells))
        record->fault = STR("a quote is never closed, or is followed by text; a quote inside "
                            "quotes is written twice");
    else if (cells->count > CSV_MOST_CELLS)
        record->fault = str_format(arena, "the row has more than %d cells", CSV_MOST_CELLS);
    if (record->fault.data)
        return false;
    record->is_ragged = cells->count > table->header_cells;
    while (cells->count > width && cells->items[cells->count - 1].length == 0)
        cells->count--;
    if (cells->count != width)
        record->fault = str_format(arena, "the row has %zu cell%s, and the header has %zu",
                                   cells->count, cells->count == 1 ? "" : "s", width);
    return cells->count == width;
}

static void refuse_ambiguous(Arena *arena, const CsvColumn *column, Str cell, const char *advice,
                             Record *record)
{
    record->ends_run = true;
    record->fault =
        !column->field || column->field->is_sensitive || record->is_ragged
            ? str_format(arena, "the value of \"%.*s\" %s", STR_ARG(column->name), advice)
            : str_format(arena, "\"%.*s\" in the column \"%.*s\" %s",
                         STR_ARG(utf8_truncate(cell, LONGEST_QUOTED_CELL)), STR_ARG(column->name),
                         advice);
}

static inline bool is_empty(const Table *table, Str cell)
{
    StrList nulls = table->options->nulls;
    return cell.length == 0 || (nulls.count > 0 && str_list_contains(nulls, cell));
}

static void fill(const RecordReader *reader, Arena *scratch, Frame *frame, Record *record,
                 Batch *batch)
{
    (void)frame;
    const Table *table = (const Table *)reader;
    if (!split(table, scratch, batch->arena, record))
        return;
    batch_begin_row(batch);
    for (size_t i = 0; i < table->columns.count; i++) {
        const CsvColumn *column = &table->columns.items[i];
        Str cell = record->cells.items[i];
        if (!column->field && column->name.length > 0)
            batch_put_unlisted(batch, column->name);
        if (!column->field || is_empty(table, cell))
            continue;
        Datum value;
        const char *advice = cell_read(batch->arena, column, cell, &value);
        if (advice) {
            refuse_ambiguous(scratch, column, cell, advice, record);
            return;
        }
        batch_put_cell(batch, column->place, &value);
    }
}

static void decode(const RecordReader *reader, Arena *arena, Frame *frame, Record *record)
{
    (void)frame;
    const Table *table = (const Table *)reader;
    if (!split(table, arena, arena, record))
        return;
    /* The names differ, so the members need none of the care that `json_set` takes. */
    size_t width = table->columns.count;
    JsonMemberList members = {arena_alloc_raw(arena, width * sizeof(JsonMember))};
    Json *values = arena_alloc_raw(arena, width * sizeof *values);
    for (size_t i = 0; i < width; i++) {
        const CsvColumn *column = &table->columns.items[i];
        Str cell = record->cells.items[i];
        bool is_null = is_empty(table, cell);
        bool may_be_null =
            !table->options->is_for_schema || !column->field || column->field->is_nullable;
        if (column->name.length == 0 || (is_null && !may_be_null))
            continue;
        members.items[members.count++] =
            (JsonMember){column->name, .value = is_null ? json_null() : &values[i]};
        const char *advice = is_null ? NULL : cell_read_as_json(arena, column, cell, &values[i]);
        if (advice) {
            refuse_ambiguous(arena, column, cell, advice, record);
            return;
        }
    }
    Json *object = json_new_object(arena);
    object->object = members;
    object->object.capacity = members.count;
    record->view = (RecordView){object, .is_row = true};
    if (table->untyped_columns.count > 0)
        record->view.untyped_columns = &table->untyped_columns;
    record->cell_values = values;
}

/* A cell that nobody described stays text where it could be read in two ways. */
static void read_values(const RecordReader *reader, Arena *arena, Frame *frame, Record *record,
                        Datum *values)
{
    (void)frame;
    const Table *table = (const Table *)reader;
    if (!split(table, arena, arena, record))
        return;
    *values =
        (Datum){DATUM_OBJECT, .members = ARENA_ARRAY(arena, DatumMember, table->columns.count)};
    for (size_t i = 0; i < table->columns.count; i++) {
        const CsvColumn *column = table->guessed ? &table->guessed[i] : &table->columns.items[i];
        Str cell = record->cells.items[i];
        DatumMember member = {column->name};
        const char *advice =
            is_empty(table, cell) ? NULL : cell_read(arena, column, cell, &member.value);
        if (advice && column->field)
            refuse_ambiguous(arena, column, cell, advice, record);
        if (advice)
            member.value = datum_of_string(cell);
        if (column->name.length > 0)
            values->members[values->count++] = member;
    }
}

/* Each column's cells that are not empty, from the rows that are whole in `sample`. */
static StrList *sample_columns(Arena *arena, const Table *table, Str sample)
{
    StrList *columns = ARENA_ARRAY(arena, StrList, table->columns.count);
    bool is_last = table->input->ended && sample.length < INPUT_HEAD_SIZE;
    CsvRow row;
    for (; sample.length > 0 && csv_find_row(table->dialect, sample, is_last, &row);
         sample = str_skip(sample, row.length)) {
        Record record = {row.text};
        if (!split(table, arena, arena, &record))
            continue;
        for (size_t i = 0; i < table->columns.count; i++) {
            if (!is_empty(table, record.cells.items[i]))
                LIST_PUSH(arena, &columns[i], record.cells.items[i]);
        }
    }
    return columns;
}

static void learn_habits(const Table *table, const StrList *cells, CsvColumn *columns)
{
    SCOPED(arena_release) Arena scratch = {0};
    size_t width = table->columns.count;
    CellEvidence *by_column = ARENA_ARRAY(&scratch, CellEvidence, width);
    CellEvidence overall = {0};
    for (size_t i = 0; i < width; i++) {
        for (size_t j = 0; j < cells[i].count; j++)
            cell_add_evidence(&scratch, columns[i].spelling, cells[i].items[j], &by_column[i]);
        overall.point += by_column[i].point;
        overall.comma += by_column[i].comma;
        overall.day_first += by_column[i].day_first;
        overall.month_first += by_column[i].month_first;
    }
    for (size_t i = 0; i < width; i++)
        columns[i].habits =
            cell_habits(table->options, table->dialect.separator, by_column[i], overall);
}

static bool is_untyped(const CsvColumn *column)
{
    return !column->field || type_apparent_kind(column->field->type) == TYPE_ANY;
}

/* Guesses go into a copy of the columns, so that they sway no check. */
static void learn_from_head(Arena *arena, Table *table, Str head)
{
    SCOPED(arena_release) Arena scratch = {0};
    CsvColumnList columns = table->columns;
    const StrList *cells = sample_columns(&scratch, table, head);
    learn_habits(table, cells, columns.items);
    if (!table->options->wants_all_columns || table->options->is_for_schema)
        return;
    table->guessed = arena_copy(arena, columns.items, columns.count * sizeof *columns.items);
    for (size_t i = 0; i < columns.count; i++) {
        if (is_untyped(&columns.items[i]))
            table->guessed[i] = (CsvColumn){columns.items[i].name,
                                            .spelling = csv_guess_spelling(&scratch, cells[i])};
    }
    learn_habits(table, cells, table->guessed);
    for (size_t i = 0; i < columns.count; i++) {
        static const Type untyped = {TYPE_ANY};
        const CsvColumn *column = &columns.items[i];
        if (!is_untyped(column))
            table->guessed[i] = *column;
        if (column->name.length > 0)
            LIST_PUSH(arena, &table->base.header,
                      column->field ? column->field : field_new(arena, column->name, &untyped));
    }
}

/* From the first row that looks like a record, none is a title. */
static void keep_strays(Arena *arena, Table *table, const CsvHeader *header, Str head)
{
    SCOPED(arena_release) Arena scratch = {0};
    Str above = str_slice(head, 0, header->start);
    Str fault = str_format(arena, "the row stands above the header, which is on line %" PRId64,
                           header->line);
    CsvRow row;
    for (int64_t line = 1; above.length > 0 && csv_find_row(header->dialect, above, true, &row);
         line += row.lines, above = str_skip(above, row.length)) {
        StrList cells = {0};
        bool is_split = csv_split_row(&scratch, header->dialect, row.text, &cells);
        bool is_stray = table->strays.count > 0 ||
                        (is_split && csv_looks_like_record(&scratch, header->columns, cells));
        if (is_stray && !csv_row_is_empty(header->dialect, row.text))
            LIST_PUSH(arena, &table->strays,
                      (Frame){str_copy(arena, row.text), 1, line, .fault = fault});
    }
}

static bool adopt_header(Arena *arena, Table *table, const CsvHeader *header, Error *error)
{
    int64_t line = header->line;
    if (!utf8_is_valid(header->text))
        return error_set(error, ERROR_MALFORMED,
                         "line %" PRId64 ": the header is not UTF-8; name the file's encoding, as "
                         "in --encoding windows-1252",
                         line);
    table->header_cells = header->columns.count;
    table->columns = header->columns;
    while (table->columns.items[table->columns.count - 1].name.length == 0)
        table->columns.count--;
    for (size_t i = 0; i < table->columns.count; i++) {
        const CsvColumn *column = &table->columns.items[i];
        Str name = column->name;
        if (!column->field || column->spelling == TYPE_ANY)
            hash_map_put(arena, &table->untyped_columns, name, table);
        if (name.length > 0 && hash_map_add(arena, &table->base.columns, name, table))
            return error_set(error, ERROR_MALFORMED,
                             "line %" PRId64 ": two columns are named \"%.*s\"", line,
                             STR_ARG(name));
    }
    table->dialect = header->dialect;
    table->line = header->next_line;
    table->base.head = str_concat(arena, header->text, STR("\n"));
    input_consume(table->input, header->end);
    return true;
}

bool csv_names_a_column(Str text, const ReadOptions *options)
{
    SCOPED(arena_release) Arena scratch = {0};
    CsvHeader header;
    return csv_find_header(&scratch, text, '\n', options, &header) && header.known_count > 0;
}

static bool fail_without_header(const ReadOptions *options, Error *error)
{
    if (options->fields.count == 0)
        return error_set(error, ERROR_MALFORMED, "read as CSV, the text has no header");
    return error_set(
        error, ERROR_MALFORMED,
        "read as CSV, the text has no header that names \"%.*s\" or any other expected "
        "column; if it has one, name its --separator, or else the right --input",
        STR_ARG(options->fields.items[0]->name));
}

bool csv_open(Arena *arena, Input *input, char line_end, const ReadOptions *options,
              RecordReader **reader, Error *error)
{
    Table *table = ARENA_NEW(arena, Table);
    *table = (Table){{next, decode, fill, .read_values = read_values, .join = reader_join_lines,
                      .is_table = true},
                     input,
                     .options = options};
    *reader = &table->base;
    Str head;
    CsvHeader header;
    TRY(input_head(input, &head, error));
    if (!csv_find_header(arena, head, line_end, options, &header) ||
        (header.known_count == 0 && options->fields.count > 0))
        return fail_without_header(options, error);
    if (header.end == INPUT_HEAD_SIZE)
        return error_set(error, ERROR_MALFORMED, "the header must end within the first %d KiB",
                         INPUT_HEAD_SIZE >> 10);
    keep_strays(arena, table, &header, head);
    TRY(adopt_header(arena, table, &header, error));
    TRY(input_head(input, &head, error));
    learn_from_head(arena, table, head);
    return true;
}
