#include "records/csv/header.h"

#include <ctype.h>

#include "base/buffer.h"
#include "base/hash_map.h"
#include "records/csv/guesses.h"

enum {
    MOST_ROWS_ABOVE_HEADER = 50
};

typedef struct {
    Arena *arena;
    HashMap by_name;
    HashMap by_folded_name;
    CsvHeader best;
    size_t best_weight;          /* where no columns are expected */
    CsvHeader first_with_record; /* below it */
} Search;

/* "Order ID", "order_id" and "orderId" are one name. */
static Str fold(Arena *arena, Str name)
{
    Buffer folded = {.arena = arena};
    for (size_t i = 0; i < name.length; i++) {
        unsigned char byte = (unsigned char)name.data[i];
        /* The capitals of Latin-1 follow the byte C3, and differ in the same bit as ASCII's. */
        bool is_accented = i > 0 && name.data[i - 1] == '\xC3' && byte >= 0x80 && byte < 0x9F;
        if (!isspace(byte) && byte != '_' && byte != '-')
            buffer_append_char(&folded, (char)(is_accented ? byte | 0x20 : tolower(byte)));
    }
    return buffer_text(&folded);
}

/* A cell with a column's very name has the first claim to it. */
static void name_columns(Search *search, StrList cells, CsvHeader *header)
{
    Arena *arena = search->arena;
    HashMap taken = {0};
    for (size_t i = 0; i < cells.count; i++)
        hash_map_put(arena, &taken, str_trim(cells.items[i]), header);
    for (size_t i = 0; i < cells.count; i++) {
        Str name = str_trim(cells.items[i]);
        /* An empty cell names no column, even if one is called "", or folds to that. */
        const CsvColumn *known = name.length > 0 ? hash_map_get(&search->by_name, name) : NULL;
        if (!known && name.length > 0) {
            known = hash_map_get(&search->by_folded_name, fold(arena, name));
            if (known && hash_map_add(arena, &taken, known->name, header))
                known = NULL;
        }
        header->known_count += known != NULL;
        LIST_PUSH(arena, &header->columns,
                  known ? *known : (CsvColumn){name, .spelling = TYPE_STRING});
    }
}

static size_t count_names(CsvColumnList columns)
{
    size_t count = 0;
    for (size_t i = 0; i < columns.count; i++)
        count += columns.items[i].name.length > 0;
    return count;
}

static bool is_better(const CsvHeader *candidate, const CsvHeader *best)
{
    if (candidate->known_count != best->known_count)
        return candidate->known_count > best->known_count;
    /* A title may happen to be a column's name, but it stands alone in its row. */
    size_t best_names = count_names(best->columns);
    bool may_replace = best_names <= 1 || candidate->next_line == best->next_line;
    return may_replace && count_names(candidate->columns) > best_names;
}

/* One name among other words is rather a note, such as "Country,DE". */
static void note_if_heading(Search *search, const CsvHeader *above, StrList cells)
{
    CsvHeader *first = &search->first_with_record;
    bool is_plausible =
        above->known_count > 1 || (above->known_count == 1 && count_names(above->columns) == 1);
    if (is_plausible && (first->end == 0 || above->end < first->end) &&
        csv_looks_like_record(search->arena, above->columns, cells))
        *first = *above;
}

/* Makes `candidate` the row after it, with no columns yet. */
static bool take_row(Str head, CsvHeader *candidate)
{
    CsvRow row;
    CsvHeader last = *candidate;
    if (last.end >= head.length ||
        !csv_find_row(last.dialect, str_skip(head, last.end), true, &row))
        return false;
    *candidate = (CsvHeader){last.dialect,
                             row.text,
                             last.end,
                             last.next_line,
                             last.end + row.length,
                             last.next_line + row.lines};
    return true;
}

static void try_by_names(Search *search, Str head, CsvDialect dialect)
{
    CsvHeader candidate = {dialect, .next_line = 1};
    CsvHeader above = {0};
    for (int i = 0; i <= MOST_ROWS_ABOVE_HEADER && take_row(head, &candidate); i++) {
        StrList cells = {0};
        if (!csv_split_row(search->arena, dialect, candidate.text, &cells))
            continue;
        name_columns(search, cells, &candidate);
        if (is_better(&candidate, &search->best))
            search->best = candidate;
        if (candidate.known_count <= above.known_count)
            note_if_heading(search, &above, cells);
        if (!csv_row_is_empty(dialect, candidate.text))
            above = candidate;
    }
}

/* Any number of rows may fail this, so it keeps no memory. */
static bool has_a_name(CsvDialect dialect, Str row)
{
    SCOPED(arena_release) Arena scratch = {0};
    StrList cells = {0};
    if (!csv_split_row(&scratch, dialect, row, &cells))
        return false;
    for (size_t i = 0; i < cells.count; i++) {
        if (str_trim(cells.items[i]).length > 0)
            return true;
    }
    return false;
}

/* With no names to go by, the header is the first row of the width that most rows have. */
static void try_by_width(Search *search, Str head, CsvDialect dialect)
{
    CsvHeader rows[MOST_ROWS_ABOVE_HEADER + 1];
    size_t count = 0;
    for (CsvHeader next = {dialect, .next_line = 1};
         count < COUNT_OF(rows) && take_row(head, &next);) {
        StrList cells = {0};
        if (!has_a_name(dialect, next.text) ||
            !csv_split_row(search->arena, dialect, next.text, &cells))
            continue;
        name_columns(search, cells, &next);
        rows[count++] = next;
    }
    for (size_t i = 0; i < count; i++) {
        size_t width = rows[i].columns.count;
        size_t names = count_names(rows[i].columns);
        size_t alike = 0;
        for (size_t j = i; j < count && (width == 1 || names > 1); j++)
            alike += rows[j].columns.count == width;
        size_t weight = width > 1 ? 2 * alike : 1;
        const CsvHeader *best = &search->best;
        bool wins_tie = rows[i].start < best->start ||
                        (rows[i].start == best->start && width > best->columns.count);
        if (weight > search->best_weight || (weight == search->best_weight && wins_tie)) {
            search->best = rows[i];
            search->best_weight = weight;
        }
    }
}

static Str separators_to_try(Str head, const ReadOptions *options)
{
    if (options->separator)
        return (Str){&options->separator, 1};
    /* A first line that tells Excel. */
    if (str_starts_with(head, STR("sep=")) && head.length > 5 && isspace((uint8_t)head.data[5]))
        return str_slice(head, 4, 5);
    return STR(",;\t|");
}

bool csv_find_header(Arena *arena, Str head, char line_end, const ReadOptions *options,
                     CsvHeader *header)
{
    SCOPED(arena_release) Arena scratch = {0};
    Search search = {&scratch};
    for (size_t i = 0; i < options->fields.count; i++) {
        CsvColumn *column = ARENA_NEW(&scratch, CsvColumn);
        *column = csv_column_of_field(options, i);
        hash_map_add(&scratch, &search.by_name, column->name, column);
        hash_map_add(&scratch, &search.by_folded_name, fold(&scratch, column->name), column);
    }
    Str separators = separators_to_try(head, options);
    for (size_t i = 0; i < separators.length; i++)
        (options->fields.count > 0 ? try_by_names : try_by_width)(
            &search, head, (CsvDialect){separators.data[i], line_end});
    if (search.first_with_record.end > 0 && search.first_with_record.end < search.best.end)
        search.best = search.first_with_record;

    *header = search.best;
    header->text = str_copy(arena, header->text);
    header->columns = (CsvColumnList){0};
    for (size_t i = 0; i < search.best.columns.count; i++) {
        CsvColumn column = search.best.columns.items[i];
        column.name = str_copy(arena, column.name);
        LIST_PUSH(arena, &header->columns, column);
    }
    return header->columns.count > 0;
}
