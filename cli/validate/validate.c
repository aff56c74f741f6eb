/* treaty validate */
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/temp_files.h"
#include "cli/client/remote.h"
#include "cli/commands.h"
#include "cli/files/workspace.h"
#include "cli/limit_options.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/serve/delivery_options.h"
#include "cli/table_options.h"
#include "cli/validate/jobs.h"
#include "cli/validate/outputs.h"
#include "cli/validate/run_report.h"
#include "report/health_text.h"
#include "report/validation.h"

enum {
    QUIET_MILLISECONDS = 500
};

static const Option main_options[] = {
    {"schema", OPTION_TEXT, "FILE", "validate against this Avro, Protobuf or JSON Schema file"},
    {"subject", OPTION_TEXT, "NAME", "against this subject's latest schema"},
    {"contract", OPTION_TEXT, "FILE|ID", "against a contract; by its id, the major in force"},
    {"version", OPTION_TEXT, "VERSION", "another version of that subject or contract"},
    {"object", OPTION_TEXT, "NAME",
     "which object of a contract; else the one named like the input"},
    {"message", OPTION_TEXT, "NAME", "which message of a Protobuf schema; else the first"},
    {"server", OPTION_TEXT, "NAME", "check every object where this one of its servers has it"},
    {"reference", OPTION_LIST, "OBJECT=FILE",
     "the records that a foreign key or a sql rule refers to"},
    {"sql-timeout", OPTION_NUMBER, "SECONDS", "how long a sql rule may take", "60", 1, 86400, true},
    {"skip", OPTION_LIST, "CHECK_ID",
     "pass over these checks, on the record; * stands for any text"},
    {"allow-empty", OPTION_FLAG, NULL, "take an input with nothing in it as a batch of no records"},
    {"now", OPTION_TEXT, "TIME", "the time at which freshness is judged, as for a backfill"},
    {"quarantine", OPTION_TEXT, "FILE",
     "write the invalid records with their reasons: NDJSON, or Parquet for a table"},
    {"passed", OPTION_TEXT, "FILE",
     "write the others, in the input's format or as Parquet; - is standard output"},
    RUN_REPORT_OPTIONS,
    {"format", OPTION_CHOICE, "text|json", "json is the route's own reply", "text"},
    {"writer-schema", OPTION_TEXT, "FILE", "that of Kafka-framed messages, in place of a server's"},
    {"topic", OPTION_TEXT, "NAME", "read the newest messages of this Kafka topic"},
    {"sample", OPTION_NUMBER, "COUNT", "how many of them", "1000", 1, INT64_MAX},
    {"kafka", OPTION_TEXT, "BROKERS", "its brokers: HOST:PORT,...", .is_setting = true},
    KAFKA_PROPERTY_OPTIONS,
    {"threads", OPTION_NUMBER, "COUNT", "how many to use; 0 is one for each core", "0", 0, 16},
    {0},
};

/* One job, and what came of it. */
typedef struct {
    ValidationJob *job;
    RunReport *run_report; /* NULL without --report */
    BatchResult result;
} Outcome;

typedef struct {
    Progress progress;
    int64_t start;
} Meter;

static bool vet_options(const Arguments *arguments, Error *error)
{
    static const struct {
        const char *option;
        const char *needs[2];
    } rules[] = {
        {"version", {"subject", "contract"}},
        {"object", {"contract"}},
        {"reference", {"contract"}},
        {"skip", {"contract"}},
        {"server", {"contract"}},
        {"message", {"schema", "subject"}},
        {"sample", {"topic", "server"}},
        {"report", {"contract"}},
        {"producer", {"report"}},
        {"run-id", {"report"}},
        {"backfill", {"report"}},
    };
    int targets = arguments_typed(arguments, "schema") + arguments_typed(arguments, "subject") +
                  arguments_typed(arguments, "contract");
    if (targets != 1)
        return error_set(error, ERROR_MALFORMED, "give one of --schema, --subject and --contract");
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        const char *const *needs = rules[i].needs;
        if (arguments_typed(arguments, rules[i].option) && !arguments_typed(arguments, needs[0]) &&
            !(needs[1] && arguments_typed(arguments, needs[1])))
            return error_set(error, ERROR_MALFORMED, "--%s goes with --%s%s%s", rules[i].option,
                             needs[0], needs[1] ? " or --" : "", needs[1] ? needs[1] : "");
    }
    return true;
}

/* One file or one condition cannot be about several objects. */
static bool vet_for_several(const Arguments *arguments, Error *error)
{
    static const char *const options[] = {"passed", "quarantine", "where"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (arguments_typed(arguments, options[i]))
            return error_set(error, ERROR_MALFORMED,
                             "the server has several objects, so --%s needs --object", options[i]);
    }
    return true;
}

/* A short run shows nothing. */
static void show_progress(void *context, size_t input, int64_t records)
{
    (void)input;
    Meter *meter = context;
    if (!meter->progress.stage && clock_steady() - meter->start >= QUIET_MILLISECONDS)
        progress_start(&meter->progress, "Records checked", 0);
    if (meter->progress.stage)
        progress_add(&meter->progress, (size_t)records - meter->progress.done);
}

static bool run_job(const Arguments *arguments, Outcome *outcome, Error *error)
{
    Validation *validation = &outcome->job->validation;
    Meter meter = {.start = clock_steady()};
    if (arguments_flag(arguments, "report")) {
        outcome->run_report = run_report_begin(arguments, validation->target.plan);
        validation->observer = &outcome->run_report->observer;
    }
    if (isatty(STDERR_FILENO)) {
        validation->progress = show_progress;
        validation->progress_context = &meter;
    }
    bool is_done = job_run(outcome->job, &outcome->result, error);
    validation->progress_context = NULL;
    progress_end(&meter.progress);
    return is_done;
}

/* A batch is judged whether or not the server can be told, and a violation outranks that trouble.
 */
static const Json *report_on(Arena *arena, const Outcome *outcome, ExitStatus *status)
{
    const BatchResult *result = &outcome->result;
    Json *report = validation_json(arena, result);
    const Json *run = NULL;
    Error error;
    bool is_in_trouble =
        outcome->run_report && !run_report_send(outcome->run_report, result, &run, &error);
    json_put(arena, report, "run", is_in_trouble ? NULL : run);
    if (is_in_trouble)
        output_error(str_from(error.message));
    if ((is_in_trouble || result->is_incomplete) && *status == EXIT_FINE)
        *status = EXIT_TROUBLE;
    if (result->failed || str_is(json_get_string(run, "result"), "failed"))
        *status = EXIT_REFUSED;
    return report;
}

/* Where records take standard output, the report makes way. */
static void print_reports(const Arguments *arguments, OutputFiles files, const Json *reports)
{
    Arena *arena = arguments->arena;
    JsonList each = reports->array;
    bool makes_way = record_file_is_standard_output(files.passed) ||
                     record_file_is_standard_output(files.quarantine);
    TextOptions options = {.colour = !makes_way && output_has_colour(),
                           .names_object = each.count > 1};
    Buffer out = {.arena = arena};
    if (str_is(arguments_text(arguments, "format"), "json")) {
        const Json *whole =
            each.count == 1 ? each.items[0] : validation_json_of_all(arena, reports);
        buffer_format(&out, "%s\n", json_print(arena, whole, JSON_INDENTED).data);
        each.count = 0;
    }
    for (size_t i = 0; i < each.count; i++) {
        buffer_append_text(&out, i > 0 ? "\n" : "");
        buffer_append(&out, validation_text(arena, each.items[i], options));
        buffer_append(&out, health_receipt_text(arena, each.items[i]));
    }
    if (makes_way)
        (void)fwrite(out.data, 1, out.length, stderr);
    else
        output_write(buffer_text(&out));
}

static bool run(const Arguments *arguments, ExitStatus *status, Error *error)
{
    Arena *arena = arguments->arena;
    JobList jobs = {0};
    StrList schema_files = {0};
    OutputFiles files = {0};
    temp_files_remove_on_signals();
    TRY(vet_options(arguments, error) &&
        validate_jobs_read(arguments, &jobs, &schema_files, error));
    TRY(jobs.count == 1 || vet_for_several(arguments, error));
    TRY(output_files_open(arguments, schema_files, jobs.items[0], &files, error));
    Outcome *outcomes = ARENA_ARRAY(arena, Outcome, jobs.count);
    for (size_t i = 0; i < jobs.count; i++) {
        outcomes[i].job = jobs.items[i];
        TRY(run_job(arguments, &outcomes[i], error));
        if (outcomes[i].run_report)
            outcomes[i].run_report->is_one_of_many = jobs.count > 1;
    }
    if (outcomes->result.failed || !outcomes->result.is_incomplete)
        TRY(record_file_finish(files.quarantine, error) && record_file_finish(files.passed, error));
    Json *reports = json_new_array(arena);
    for (size_t i = 0; i < jobs.count; i++)
        json_append(arena, reports, report_on(arena, &outcomes[i], status));
    print_reports(arguments, files, reports);
    return true;
}

const Command validate_command = {
    .name = "validate",
    .operands = "[FILE|FOLDER|URL...]",
    .most_operands = SIZE_MAX,
    .summary = "Check records against a schema, a subject or a contract",
    .details =
        "It reads CSV, JSON, Avro, Parquet and Kafka's messages, from files, folders, patterns, "
        "S3\n"
        "or standard input; and Delta, Iceberg and database tables. Several inputs are one batch.\n"
        "Records never leave this machine. The exit status is 1 if a check fails, 2 if a blocking\n"
        "check could not be run, and 0 if checks only warn.",
    .examples = "treaty validate orders.csv --contract orders.odcs.yaml\n"
                "treaty validate events.ndjson.gz --subject events-value --quarantine bad.ndjson\n"
                "treaty validate orders.csv --contract orders --report --run-id 2026-01-31\n"
                "treaty validate lake/orders --where \"day = '2026-01-31'\" --contract orders\n"
                "treaty validate postgresql://db/shop --table orders --contract orders\n"
                "treaty validate --contract orders --server production\n"
                "treaty validate --topic orders --kafka localhost:9092 --contract orders",
    .options = {main_options, table_options, row_options, workspace_options, client_options,
                limit_options},
    .run = run,
};
