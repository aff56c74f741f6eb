#include "dialects/sql_flavour.h"

#include "base/word_table.h"

SqlFlavour sql_flavour_named(Str name)
{
    static const char *const names[] = {
        [SQL_POSTGRES] = "postgres",
        [SQL_DUCKDB] = "duckdb",
        [SQL_SPARK] = "spark",
    };
    return WORD_TABLE_FIND(names, name);
}

bool sql_flavour_read(Str name, SqlFlavour *flavour, Error *error)
{
    *flavour = sql_flavour_named(name);
    return *flavour != SQL_UNSTATED ||
           error_set(error, ERROR_MALFORMED, "\"sql\" must be postgres, duckdb or spark");
}
