/* Finds a table's header and separator: the first row, under any separator, that names the most
 * of the expected columns; or an earlier one that names some and has a record below it, as where
 * two exports were joined. A title or notes may stand above it. */
#pragma once

#include "records/csv/cells.h"
#include "records/csv/rows.h"

typedef struct {
    CsvDialect dialect;
    Str text;
    size_t start; /* its offset */
    int64_t line;
    size_t end;            /* the offset of the row after it */
    int64_t next_line;     /* and that row's line */
    size_t known_count;    /* of its columns that were expected */
    CsvColumnList columns; /* one for each cell; those that were not expected are text */
} CsvHeader;

/* `head` is the start of the text. False if it has no row that could be a header: one that
 * names at least one column. */
MUST_USE bool csv_find_header(Arena *arena, Str head, char line_end, const ReadOptions *options,
                              CsvHeader *header);
