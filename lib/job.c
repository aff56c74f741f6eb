#include "lib/job.h"

#include "health/batch_levels.h"
#include "lib/data/split.h"
#include "lib/rules/rules.h"
#include "validation/referents.h"

typedef struct {
    ValidationJob *job;
    Arena *arena;
    CheckPlan *plan; /* NULL against a schema */
    SqlSandbox sandbox;
    Rules rules;
    Split split;
    Validation validation;
    int64_t *ends; /* for each input, how many records there were up to its last */
} Work;

static const ContractObject *object_named(const Contract *contract, Str name)
{
    for (size_t i = 0; i < contract->objects.count; i++) {
        if (str_equal(contract->objects.items[i].physical_name, name) &&
            !contract_find_object(contract, name))
            return &contract->objects.items[i];
    }
    return contract_find_object(contract, name);
}

bool job_queries_reference(const CheckPlan *plan, Str name)
{
    return rules_name_table(plan, name, object_named(plan->contract, name));
}

bool job_prepare(ValidationJob *job, Error *error)
{
    const CheckPlan *plan = job->validation.target.plan;
    if (plan && !job->input.address.table.data)
        job->input.address.table = plan->object->physical_name;
    target_describe(job->engine->arena, &job->validation.target, &job->options);
    return dataset_find(job->engine, &job->input, job->options, &job->dataset, error);
}

static bool find_reference(const Work *work, const JobReference *reference, FieldList fields,
                           Dataset **dataset, Error *error)
{
    const ContractObject *object = object_named(work->plan->contract, reference->name);
    DataLocation location = reference->location;
    ReadOptions options = work->job->options;
    options.format = INPUT_DETECTED;
    options.fields = fields;
    options.wants_all_columns = false;
    if (!location.address.table.data)
        location.address.table = object ? object->physical_name : reference->name;
    return dataset_find(work->job->engine, &location, options, dataset, error);
}

static bool read_reference(Work *work, const JobReference *reference, Error *error)
{
    CheckPlan *plan = work->plan;
    const ContractObject *object = object_named(plan->contract, reference->name);
    RuleTable table = {reference->name, object};
    bool is_used = reference->may_go_unused;
    for (size_t i = 0; i < plan->foreign_keys.count; i++) {
        ForeignKey *key = &plan->foreign_keys.items[i];
        if (!str_equal(key->target->name, object ? object->name : reference->name))
            continue;
        is_used = true;
        TRY(!plan_runs(plan, key->check) ||
            (find_reference(work, reference, key->target->record->type->fields, &table.dataset,
                            error) &&
             referents_read(work->arena, &work->validation, &table.dataset->source, key, error)));
    }
    if (job_queries_reference(plan, reference->name)) {
        TRY(find_reference(work, reference, object ? object->record->type->fields : (FieldList){0},
                           &table.dataset, error));
        LIST_PUSH(work->arena, &work->rules.tables, table);
        return true;
    }
    return is_used || plan->skips.count > 0 ||
           error_set(error, ERROR_MALFORMED, "no foreign key or sql rule of \"%.*s\" refers to it",
                     STR_ARG(plan->object->name));
}

static bool read_references(Work *work, Error *error)
{
    const ValidationJob *job = work->job;
    const ContractObject *object = work->plan->object;
    work->rules = (Rules){work->plan, &work->sandbox, .timeout = job->sql_timeout};
    LIST_PUSH(work->arena, &work->rules.tables, (RuleTable){object->name, object, job->dataset});
    for (size_t i = 0; i < job->references.count; i++) {
        const JobReference *reference = &job->references.items[i];
        if (!read_reference(work, reference, error))
            return error_wrap(error, "the reference %.*s", STR_ARG(reference->name));
    }
    return true;
}

static bool writes_parquet(const ValidationJob *job)
{
    const Validation *validation = &job->validation;
    return dataset_has_table(job->dataset) &&
           (validation->passed.write || (validation->quarantine.write && !job->quarantines_text));
}

static bool begin_split(Work *work, Error *error)
{
    const ValidationJob *job = work->job;
    Validation *validation = &work->validation;
    if (!dataset_is_table(job->dataset))
        return error_set(error, ERROR_UNPROCESSABLE,
                         "tables and other files cannot be written out as one file");
    work->split = (Split){job->dataset, validation->passed};
    *(job->quarantines_text ? &work->split.also : &work->split.quarantine) = validation->quarantine;
    validation->quarantines_reasons_only = !work->split.also.write;
    validation->passed = (RecordSink){0};
    return split_begin(&work->split, &validation->quarantine, error);
}

/* Without DuckDB, the rules will say that they need it. */
static bool keep_records(Work *work, Error *error)
{
    Dataset *dataset = work->job->dataset;
    bool is_split = writes_parquet(work->job);
    dataset->options.wants_all_columns |=
        work->job->quarantines_text && dataset_has_table(dataset) &&
        work->validation.quarantine.write && !work->validation.quarantines_reasons_only;
    const ArraySchema *schema = work->plan ? work->plan->root.schema : NULL;
    TRY(!is_split || dataset_keep_stored(dataset, &work->sandbox, schema, error));
    if (work->plan && rules_need_sandbox(&work->rules) && sql_sandbox_start(&work->sandbox, error))
        TRY(dataset_keep_typed(dataset, &work->sandbox, schema, error));
    work->validation.copy = dataset_visitor(dataset);
    return !is_split || begin_split(work, error);
}

static void note_progress(void *context, size_t input, int64_t records)
{
    const Work *work = context;
    const Validation *given = &work->job->validation;
    work->ends[input] = records;
    if (given->progress)
        given->progress(given->progress_context, input, records);
}

static bool check_records(Work *work, BatchResult *result, Error *error)
{
    Dataset *dataset = work->job->dataset;
    work->ends = ARENA_ARRAY(work->arena, int64_t, dataset->source.count);
    work->validation.progress = note_progress;
    work->validation.progress_context = work;
    TRY(validation_run(work->arena, &work->validation, &dataset->source, result, error));
    for (size_t i = 0; i < dataset->kept.count; i++)
        dataset->kept.items[i].end = work->ends[i];
    return true;
}

bool job_run(ValidationJob *job, BatchResult *result, Error *error)
{
    Arena *arena = job->engine->arena;
    Work *work = ARENA_NEW(arena, Work);
    *work = (Work){job,
                   arena,
                   (CheckPlan *)job->validation.target.plan,
                   {job->engine},
                   .validation = job->validation};
    TRY(!work->plan || read_references(work, error));
    TRY(keep_records(work, error) && check_records(work, result, error));
    TRY(!work->split.dataset || split_finish(&work->split, work->plan, result, error));
    TRY(!work->plan || rules_run(&work->rules, result, error));
    batch_levels_measure(arena, result);
    batch_result_judge(result);
    return true;
}

JobReference *job_reference(Arena *arena, ValidationJob *job, Str name)
{
    for (size_t i = 0; i < job->references.count; i++) {
        if (str_equal(job->references.items[i].name, name))
            return &job->references.items[i];
    }
    LIST_PUSH(arena, &job->references, (JobReference){name});
    return &job->references.items[job->references.count - 1];
}
