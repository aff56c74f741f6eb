/* The options of treaty.h, by their names. */
#include <stdlib.h>
#include <unistd.h>

#include "base/input_limits.h"
#include "base/memory.h"
#include "compat/formats.h"
#include "dialects/sql_flavour.h"
#include "lib/api/handles.h"
#include "model/words.h"
#include "records/arrow/held.h"

enum {
    LONGEST_SQL_TIMEOUT = 86400
};

const treaty_options *options_or_defaults(const treaty_options *given, treaty_options *room)
{
    if (given)
        return given;
    *room = (treaty_options){
        .job = {.options.max_depth = (size_t)LIMITS_DEFAULT.depth,
                .validation.most_memory = sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE),
                .sql_timeout = JOB_SQL_TIMEOUT},
        .passed_descriptor = -1,
        .quarantine_descriptor = -1,
        .rules = {level_default(), .budget = LIMITS_DEFAULT.check_budget},
    };
    return room;
}

treaty_options *treaty_options_new(void)
{
    treaty_options *options = memory_alloc(sizeof *options);
    options_or_defaults(NULL, options);
    return options;
}

void treaty_options_free(treaty_options *options)
{
    if (options)
        arena_release(&options->arena);
    free(options);
}

void treaty_options_stop(treaty_options *options)
{
    if (options)
        options->is_stopped = true;
}

static bool *flag_named(treaty_options *options, Str name)
{
    return str_is(name, "allow-empty")        ? &options->job.options.allows_empty
           : str_is(name, "fail-on-warning")  ? &options->rules.fail_on_warning
           : str_is(name, "profile")          ? &options->makes_profile
           : str_is(name, "reasons")          ? &options->keeps_reasons
           : str_is(name, "queries")          ? &options->is_for_queries
           : str_is(name, "location")         ? &options->proposed.is_location
           : str_is(name, "earlier-location") ? &options->earlier.is_location
           : str_is(name, "part")             ? &options->is_part
                                              : NULL;
}

static Str *text_named(treaty_options *options, Str name)
{
    Address *address = &options->job.input.address;
    return str_is(name, "object")   ? &options->object
           : str_is(name, "duckdb") ? &options->duckdb
           : str_is(name, "where")  ? &address->where
           : str_is(name, "table")  ? &address->table
           : str_is(name, "driver") ? &address->driver
                                    : NULL;
}

static bool set_number(treaty_options *options, Str name, Str value, Error *error)
{
    ValidationJob *job = &options->job;
    int64_t number;
    int64_t most = str_is(name, "memory-limit")  ? INT64_MAX
                   : str_is(name, "sql-timeout") ? LONGEST_SQL_TIMEOUT
                                                 : INT32_MAX;
    int64_t least = word_is_among(name, "memory-limit sql-timeout");
    if (!str_to_int64(value, &number) || number < least || number > most)
        return error_set(error, ERROR_MALFORMED, "\"%s\" cannot be \"%s\"", name.data, value.data);
    if (str_is(name, "threads"))
        job->validation.threads = (size_t)number;
    else if (str_is(name, "memory-limit"))
        job->validation.most_memory = number;
    else if (str_is(name, "sql-timeout"))
        job->sql_timeout = number * 1000;
    else
        *(str_is(name, "passed-fd") ? &options->passed_descriptor
                                    : &options->quarantine_descriptor) = (int)number;
    return true;
}

static bool set_pair(treaty_options *options, Str name, Str pair, Error *error)
{
    Arena *arena = &options->arena;
    ValidationJob *job = &options->job;
    Str key;
    Str value;
    if (!str_split_first(pair, '=', &key, &value))
        return error_set(error, ERROR_MALFORMED, "\"%s\" must be written name=value", name.data);
    if (str_is(name, "reference"))
        LIST_PUSH(arena, &job_reference(arena, job, key)->location.address.locations, value);
    else if (str_ends_with(name, STR("import")))
        hash_map_put(
            arena, str_is(name, "import") ? &options->proposed.imports : &options->earlier.imports,
            key, value.data);
    else
        LIST_PUSH(arena, &job->input.address.driver_options,
                  (NameValue){str_copy(arena, key).data, value.data});
    return true;
}

static bool set_for_check(treaty_options *options, Str name, Str value, Error *error)
{
    if (str_is(name, "type"))
        return format_from_word(value, &options->format, error);
    if (str_is(name, "sql"))
        return sql_flavour_read(value, &options->sql, error);
    if (str_is(name, "policy")) {
        options->rules.lenient = str_is_ignoring_case(value, "lenient");
        return word_is_among(value, "strict lenient") ||
               error_set(error, ERROR_MALFORMED, "\"policy\" must be STRICT or LENIENT");
    }
    if (!level_find(value))
        return error_set(error, ERROR_MALFORMED, "\"level\" must be " LEVEL_NAMES);
    options->rules.level = level_find(value);
    return true;
}

static bool set_option(treaty_options *options, Str name, Str value, Error *error)
{
    static const char *const for_reading[] = READ_OPTION_NAMES;
    Arena *arena = &options->arena;
    if (flag_named(options, name)) {
        *flag_named(options, name) = str_is(value, "true");
        return str_is(value, "true") || str_is(value, "false") ||
               error_set(error, ERROR_MALFORMED, "\"%s\" must be true or false", name.data);
    }
    if (text_named(options, name)) {
        *text_named(options, name) = value;
        return true;
    }
    if (str_is(name, "skip") || str_is(name, "known")) {
        LIST_PUSH(arena, str_is(name, "skip") ? &options->skips : &options->known, value);
        return true;
    }
    if (str_is(name, "now"))
        return instant_read_milliseconds(value, &options->job.validation.now) ||
               error_set(error, ERROR_MALFORMED,
                         "\"now\" must be a time like 2026-01-31T09:30:00Z");
    for (size_t i = 0; i < COUNT_OF(for_reading); i++) {
        if (str_is(name, for_reading[i]))
            return read_options_set(arena, &options->job.options, name.data, value, error);
    }
    if (word_is_among(name, "threads memory-limit sql-timeout passed-fd quarantine-fd"))
        return set_number(options, name, value, error);
    if (word_is_among(name, "reference driver-option import earlier-import"))
        return set_pair(options, name, value, error);
    if (word_is_among(name, "type level policy sql"))
        return set_for_check(options, name, value, error);
    return error_set(error, ERROR_MALFORMED, "there is no option \"%s\"", name.data);
}

static bool require(const void *argument, Error *error)
{
    return argument || error_set(error, ERROR_MALFORMED, "an argument is NULL");
}

/* Names are in lower case, which the comparisons of words above would not insist on. */
static bool require_name(const char *name, Error *error)
{
    return require(name, error) &&
           (name[strspn(name, "abcdefghijklmnopqrstuvwxyz-")] == '\0' ||
            error_set(error, ERROR_MALFORMED, "there is no option \"%s\"", name));
}

treaty_status treaty_options_set(treaty_options *options, const char *name, const char *value,
                                 treaty_error *error)
{
    IN_PLAIN_LOCALE();
    Error failure;
    if (require(options, &failure) && require_name(name, &failure) && require(value, &failure) &&
        set_option(options, str_from(name), str_copy(&options->arena, str_from(value)), &failure))
        return TREATY_OK;
    return error_export(&failure, TREATY_BAD_OPTION, error);
}

static bool open_held(void *held, Arena *arena, const ReadOptions *options, RecordReader **reader,
                      Error *error)
{
    ArrowArrayStream stream = held_stream_replay(held, arena);
    return arrow_stream_open(arena, &stream, (TableFacts){0}, options, reader, error);
}

treaty_status treaty_options_add_reference(treaty_options *options, const char *name,
                                           struct ArrowArrayStream *stream, treaty_error *error)
{
    HeldStream *held;
    Error failure;
    if (!require(options, &failure) || !require(name, &failure) ||
        !held_stream_take(&options->arena, stream, &held, &failure))
        return error_export(&failure, TREATY_BAD_INPUT, error);
    Str own = str_copy(&options->arena, str_from(name));
    job_reference(&options->arena, &options->job, own)->location.opener =
        (Opener){open_held, held, .is_table = true};
    return TREATY_OK;
}
