/* Other tools' languages. Each is one row of one table, and does no I/O. */
#pragma once

#include "base/buffer.h"
#include "compat/format.h"
#include "dialects/sql_flavour.h"
#include "dialects/statements.h"
#include "dialects/table_schema.h"

/* A file that may be of some dialect. */
typedef struct {
    Str path;
    Str text; /* valid UTF-8 */
    size_t max_depth;
    SqlFlavour sql;
    bool keeps_spelling; /* SQL's types are named as they are written, and not for every system */
} DialectFile;

/* Something that a contract says and its export does not. */
typedef struct {
    Str id; /* of the check, where it is one */
    Str message;
} Loss;

typedef LIST_OF(Loss) LossList;

/* One export, from start to end. */
typedef struct {
    Arena *arena;
    const Contract *contract;
    LIST_OF(StatedObject) objects; /* just one, unless the dialect `takes_several` */
    SqlFlavour sql;
    Str package; /* of generated code; absent for the dialect's default */

    Buffer out;
    LossList losses;
} Export;

typedef struct {
    const char *name;

    /* Of the three that a registry holds. It reads them, with their imports, in place of `read`. */
    const Format *format;

    /* Whether the file says that it is of this dialect. It and `read` may be NULL. */
    bool (*detect)(const DialectFile *file);

    /* Appends at least one table. Fails with the line and column, where there is one. */
    MUST_USE bool (*read)(Arena *arena, const DialectFile *file, TableSchemaList *tables,
                          Error *error);

    /* Appends to `export->out`, and keeps the statements that it expresses. Fails with
     * ERROR_UNPROCESSABLE on what it can neither write nor leave out. */
    MUST_USE bool (*write)(Export *export, Error *error);

    bool takes_several; /* objects, in one file */
    bool has_64_bits;   /* for an integer of no stated width */
} Dialect;

/* Ends in a row without a name. */
extern const Dialect all_dialects[];

/* In any letter case. Fails with ERROR_MALFORMED, and lists the names. */
MUST_USE bool dialect_named(Str name, const Dialect **dialect, Error *error);

/* The first whose `detect` knows the file, or NULL. */
const Dialect *dialect_detect(const DialectFile *file);

/* Writes, and then adds to `export->losses` each statement that was not kept. */
MUST_USE bool dialect_write(const Dialect *dialect, Export *export, Error *error);

/* Names a loss that is no statement's, as when a tool refuses a null that the contract allows. Its
 * id is made like a check's, and ends in `kind`. */
void export_lose(Export *export, const DataElement *element, const char *kind, const char *message);

/* For a tool that cannot judge a column that is not there: names that as a loss, if a statement
 * that was kept is of an optional one. */
void export_lose_absence(Export *export, const StatedObject *stated);

/* Fails with ERROR_UNPROCESSABLE if two members of one struct have the same name in the data. */
MUST_USE bool export_vet_names(const Export *export, Error *error);
