#include "cli/validate/jobs.h"

#include <unistd.h>

#include "base/clock.h"
#include "cli/contracts/operand.h"
#include "cli/limit_options.h"
#include "cli/serve/delivery_options.h"
#include "cli/table_options.h"
#include "cli/validate/target.h"
#include "lib/servers.h"
#include "records/tables/credentials.h"
#include "records/topic.h"

static bool read_common(const Arguments *arguments, ValidationJob *job, Error *error)
{
    Str now = arguments_text(arguments, "now");
    job->engine = engine_new(arguments->arena);
    job->options.allows_empty = arguments_flag(arguments, "allow-empty");
    job->options.max_depth = (size_t)limit_options_read(arguments).depth;
    job->validation.threads = (size_t)arguments_number(arguments, "threads");
    job->validation.now = clock_now();
    job->sql_timeout = arguments_number(arguments, "sql-timeout") * 1000;
    job->input.address.locations = arguments->operands;
    job->input.address.where = arguments_text(arguments, "where");
    if (now.data && !instant_read_milliseconds(now, &job->validation.now))
        return error_set(error, ERROR_MALFORMED, "--now must be a time like 2026-01-31T09:30:00Z");
    return table_options_read(arguments, &job->input.address, error) &&
           row_options_read(arguments, &job->options, error);
}

static bool open_topic(void *topic, Arena *arena, const ReadOptions *options, RecordReader **reader,
                       Error *error)
{
    return topic_open(arena, *(const TopicOptions *)topic, options, reader, error);
}

static bool use_topic(const Arguments *arguments, Str name, Str brokers, ValidationJob *job,
                      Error *error)
{
    Arena *arena = arguments->arena;
    TopicOptions *topic = ARENA_NEW(arena, TopicOptions);
    *topic = (TopicOptions){.name = str_copy(arena, name),
                            .brokers = str_copy(arena, brokers),
                            .sample = arguments_number(arguments, "sample"),
                            .timeout = (int)arguments_number(arguments, "timeout") * 1000};
    job->input.opener = (Opener){open_topic, topic, name};
    if (job->input.address.where.data)
        return error_set(error, ERROR_MALFORMED, "--where does not go with a topic");
    return kafka_properties_read(arguments, &topic->properties, error);
}

static bool choose_input(const Arguments *arguments, ValidationJob *job, Error *error)
{
    Address *address = &job->input.address;
    Str topic = arguments_text(arguments, "topic");
    bool has_server = arguments_typed(arguments, "server");
    if (topic.data && (address->locations.count > 0 || has_server))
        return error_set(error, ERROR_MALFORMED, "give a file or --topic, not both");
    if (has_server && address->locations.count > 0 && !address->driver.data)
        return error_set(error, ERROR_MALFORMED, "give an input or --server, not both");
    if (topic.data && arguments_text(arguments, "kafka").length == 0)
        return error_set(error, ERROR_MALFORMED, "--topic needs its brokers, from --kafka");
    if (topic.data)
        return use_topic(arguments, topic, arguments_text(arguments, "kafka"), job, error);
    if (has_server || address->driver.data || address->locations.count > 0)
        return true;
    LIST_PUSH(arguments->arena, &address->locations, STR("-"));
    return !isatty(STDIN_FILENO) ||
           error_set(error, ERROR_MALFORMED, "name a file, or pipe the records in");
}

/* A name that comes again adds to its records. The input's own database needs its driver. */
static bool add_given_references(const Arguments *arguments, ValidationJob *job, Error *error)
{
    Arena *arena = arguments->arena;
    StrList given = arguments_list(arguments, "reference");
    const Address *own = &job->input.address;
    for (size_t i = 0; i < given.count; i++) {
        Str name;
        Str location;
        if (!str_split_first(given.items[i], '=', &name, &location) || location_is_url_or_dsn(name))
            return error_set(error, ERROR_MALFORMED, "--reference must be written OBJECT=INPUT");
        Address *address = &job_reference(arena, job, name)->location.address;
        LIST_PUSH(arena, &address->locations, location);
        if (str_list_contains(own->locations, location)) {
            address->driver = own->driver;
            address->driver_options = own->driver_options;
        }
    }
    return true;
}

/* Keys are held against all the rows of the other objects, whatever --where says. */
static bool use_server(const Arguments *arguments, const Json *server, ValidationJob *job,
                       Error *error)
{
    Arena *arena = arguments->arena;
    const CheckPlan *plan = job->validation.target.plan;
    const Contract *contract = plan->contract;
    if (server_brokers(server).data)
        return use_topic(arguments, plan->object->physical_name, server_brokers(server), job,
                         error);
    for (size_t i = 0; i < contract->objects.count; i++) {
        const ContractObject *object = &contract->objects.items[i];
        JobReference *reference = job_reference(arena, job, object->name);
        Address *address = &reference->location.address;
        reference->may_go_unused = true;
        if (address->locations.count > 0)
            continue;
        *address = job->input.address;
        address->where = (Str){0};
        TRY(server_locate(arena, contract, server, object, address, error));
    }
    return server_locate(arena, contract, server, plan->object, &job->input.address, error);
}

static bool add_contract_job(const Arguments *arguments, ValidationJob common,
                             const Contract *contract, const ContractObject *object,
                             const Json *server, JobList *jobs, Error *error)
{
    Arena *arena = arguments->arena;
    ValidationJob *job = arena_copy(arena, &common, sizeof common);
    job->validation.target.plan =
        plan_new(arena, contract, object, arguments_list(arguments, "skip"));
    validate_writers_hint(&job->options, arena, object->subject);
    LIST_PUSH(arena, jobs, job);
    TRY(add_given_references(arguments, job, error));
    for (size_t i = 0; server && contract->objects.count > 1 && i < job->references.count; i++)
        job->references.items[i].may_go_unused = true;
    return !server || use_server(arguments, server, job, error);
}

static bool add_contract_jobs(const Arguments *arguments, ValidationJob *common, JobList *jobs,
                              Error *error)
{
    Str name = arguments_text(arguments, "object");
    const Contract *contract = NULL;
    const ContractObject *object;
    const Json *server = NULL;
    TRY(contract_operand_read(arguments, arguments_text(arguments, "contract"), &contract, error));
    if (arguments_typed(arguments, "server"))
        TRY(server_find(contract, arguments_text(arguments, "server"), &server, error) &&
            server_configure(server, common->engine, &common->options, error));
    Str hint = common->input.opener.open ? common->input.opener.name
                                         : address_subject(&common->input.address);
    if (!server || name.data || contract->objects.count == 0)
        return plan_choose_object(contract, name, hint, &object, error) &&
               add_contract_job(arguments, *common, contract, object, server, jobs, error);
    for (size_t i = 0; i < contract->objects.count; i++)
        TRY(add_contract_job(arguments, *common, contract, &contract->objects.items[i], server,
                             jobs, error));
    return true;
}

bool validate_jobs_read(const Arguments *arguments, JobList *jobs, StrList *files, Error *error)
{
    ValidationJob *common = ARENA_NEW(arguments->arena, ValidationJob);
    TRY(read_common(arguments, common, error) && choose_input(arguments, common, error));
    TRY(validate_target_load(arguments, &common->options, &common->validation.target, files,
                             error));
    if (arguments_typed(arguments, "contract"))
        TRY(add_contract_jobs(arguments, common, jobs, error));
    else
        LIST_PUSH(arguments->arena, jobs, common);
    for (size_t i = 0; i < jobs->count; i++)
        TRY(job_prepare(jobs->items[i], error));
    return table_options_vet(arguments, jobs->items[0]->dataset->places, error);
}
