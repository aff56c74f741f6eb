/* What cells look like: a record or a title, at the top of a file, and values of which type. */
#pragma once

#include "records/csv/cells.h"

/* Whether a row with these cells looks like one of a table with these columns. */
bool csv_looks_like_record(Arena *scratch, CsvColumnList columns, StrList cells);

/* The `spelling` of a column that has these cells, none of them empty. */
TypeKind csv_guess_spelling(Arena *scratch, StrList cells);
