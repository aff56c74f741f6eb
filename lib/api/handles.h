/* What stands behind the handles of treaty.h, and what its functions share. */
#pragma once

#include <locale.h>

#include "base/thread.h"
#include "compat/check.h"
#include "dialects/sql_flavour.h"
#include "lib/job.h"

#pragma GCC visibility push(default)
#include "lib/treaty.h"
#pragma GCC visibility pop

struct treaty_contract {
    Arena arena;
    const Contract *contract;
    Str summary;
};

/* What is known of one of the two arguments of `treaty_check`. */
typedef struct {
    bool is_location;
    HashMap imports; /* texts that end in a NUL, by their names */
} CheckSide;

struct treaty_options {
    Arena arena;
    atomic_bool is_stopped;

    /* All that a job takes from them. A `now` of 0 is the time of the call. */
    ValidationJob job;
    Str duckdb;
    Str object;
    StrList skips;
    StrList known;
    int passed_descriptor; /* or -1 */
    int quarantine_descriptor;
    bool makes_profile;
    bool keeps_reasons;
    bool is_part;
    bool is_for_queries;

    const Format *format; /* NULL to tell it from the text */
    CheckRules rules;
    SqlFlavour sql;
    CheckSide proposed;
    CheckSide earlier;
};

struct treaty_report {
    Arena arena;
    treaty_result result;
    const char *forms[TREATY_TALLY + 1];
};

/* `given`, or the defaults in its place. */
const treaty_options *options_or_defaults(const treaty_options *given, treaty_options *room);

treaty_report *report_new(treaty_result result);

/* Copies the text, unless it is absent. */
void report_set(treaty_report *report, treaty_form form, Str text);

/* Gives `status`. `out` may be NULL. */
treaty_status error_export(const Error *error, treaty_status status, treaty_error *out);

/* Numbers are read and written as in C, until the enclosing block ends. */
#define IN_PLAIN_LOCALE()                                                                          \
    SCOPED(locale_restore) __attribute__((unused)) const locale_t hosts_ =                         \
        uselocale(thread_plain_locale())

static inline void locale_restore(const locale_t *hosts)
{
    uselocale(*hosts);
}
