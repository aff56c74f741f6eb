#include "records/csv/guesses.h"

#include <ctype.h>

#include "records/csv/spelling.h"

enum {
    /* With fewer, a full row may be a label and its value, or a sentence with a comma. */
    FEWEST_CELLS_OF_NO_NOTE = 3
};

typedef struct {
    size_t filled;
    size_t reach; /* the place after the last filled one */
    size_t typed;
    size_t mistyped;
} CellCounts;

static bool reads_as(Arena *scratch, TypeKind spelling, Str cell)
{
    bool ignored;
    switch (spelling) {
    case TYPE_DECIMAL:
        return spelling_number(scratch, cell, '.').data || spelling_number(scratch, cell, ',').data;
    case TYPE_DATE:
    case TYPE_TIMESTAMP:
        return spelling_date(scratch, cell, DATES_DAY_FIRST).data ||
               spelling_date(scratch, cell, DATES_MONTH_FIRST).data;
    case TYPE_TIME:
        return spelling_time(scratch, cell).data != NULL;
    default:
        return spelling_boolean(cell, &ignored);
    }
}

static CellCounts count_cells(Arena *scratch, CsvColumnList columns, StrList cells)
{
    CellCounts counts = {0};
    for (size_t i = 0; i < cells.count; i++) {
        if (cells.items[i].length == 0)
            continue;
        counts.filled++;
        counts.reach = i + 1;
        TypeKind spelling = i < columns.count ? columns.items[i].spelling : TYPE_STRING;
        if (spelling == TYPE_STRING || spelling == TYPE_ANY)
            continue;
        if (reads_as(scratch, spelling, cells.items[i]))
            counts.typed++;
        else
            counts.mistyped++;
    }
    return counts;
}

bool csv_looks_like_record(Arena *scratch, CsvColumnList columns, StrList cells)
{
    size_t width = columns.count;
    while (width > 0 && columns.items[width - 1].name.length == 0)
        width--;
    CellCounts counts = count_cells(scratch, columns, cells);
    bool is_as_wide = counts.reach <= width && cells.count >= width;
    bool has_label = cells.count > 0 && str_ends_with(cells.items[0], STR(":"));
    if (has_label && counts.filled <= 2)
        return false;
    if (counts.typed > counts.mistyped)
        return is_as_wide || counts.filled > 1;
    if (counts.typed == 0 && counts.mistyped > 0)
        return is_as_wide && counts.filled == width && width >= FEWEST_CELLS_OF_NO_NOTE;
    return is_as_wide && counts.filled > 1 && 2 * counts.filled > width;
}

/* Postal codes and telephone numbers are no numbers, and a letter or a digit is no boolean. */
static bool surely_reads_as(Arena *scratch, TypeKind spelling, Str cell)
{
    bool is_code = cell.data[0] == '+' ||
                   (cell.data[0] == '0' && cell.length > 1 && isdigit((unsigned char)cell.data[1]));
    if (spelling == TYPE_ANY)
        return cell.data[0] == '{' || cell.data[0] == '[';
    if (spelling == TYPE_DECIMAL && is_code)
        return false;
    if (spelling == TYPE_BOOLEAN && cell.length <= 1)
        return false;
    return reads_as(scratch, spelling, cell);
}

TypeKind csv_guess_spelling(Arena *scratch, StrList cells)
{
    static const TypeKind spellings[] = {TYPE_BOOLEAN, TYPE_DECIMAL, TYPE_TIMESTAMP, TYPE_TIME,
                                         TYPE_ANY};
    for (size_t i = 0; i < COUNT_OF(spellings) && cells.count > 0; i++) {
        size_t read = 0;
        while (read < cells.count && surely_reads_as(scratch, spellings[i], cells.items[read]))
            read++;
        if (read == cells.count)
            return spellings[i];
    }
    return TYPE_STRING;
}
