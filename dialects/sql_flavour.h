/* Whose SQL is read or written. */
#pragma once

#include "base/error.h"

typedef enum {
    SQL_UNSTATED, /* only in options: what scans or writes SQL has one of the others */
    SQL_POSTGRES,
    SQL_DUCKDB,
    SQL_SPARK,
} SqlFlavour;

/* SQL_UNSTATED unless it is "postgres", "duckdb" or "spark". */
SqlFlavour sql_flavour_named(Str name);

/* The same for the option "sql", which fails with ERROR_MALFORMED on any other word. */
MUST_USE bool sql_flavour_read(Str name, SqlFlavour *flavour, Error *error);

static inline SqlFlavour sql_flavour_or_postgres(SqlFlavour flavour)
{
    return flavour == SQL_UNSTATED ? SQL_POSTGRES : flavour;
}
