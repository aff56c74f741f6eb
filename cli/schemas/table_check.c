#include "cli/schemas/table_check.h"

#include "base/json_build.h"
#include "cli/files/paths.h"
#include "cli/files/table_file.h"
#include "cli/schemas/results.h"
#include "contracts/agreement.h"
#include "records/tables/place.h"
#include "report/findings_json.h"

typedef LIST_OF(const ContractObject *) ObjectList;

typedef struct {
    Workspace *workspace;
    Arena *arena;
    CheckRules rules;
    FilePromises promises;
    ObjectList objects; /* of the contract that was named */
    HashMap found;      /* those of them that some table was held to */
    bool is_alone;      /* one source was named, and it has to have them all */
} Run;

/* One source on its way to a verdict. */
typedef struct {
    Source source;
    TableFile file;
    TableFile previous;          /* has no tables if there is none */
    const TableSchema *doubtful; /* on either side, where no contract judges it */
    Check check;
    SchemaNames names;
    ChangeList changes;
    StrList judged; /* the objects that it was held to */
    HashMap messages;
} Case;

static Str subject_of(const Run *run, Source source)
{
    return location_subject(path_identity(run->arena, source.path));
}

static bool is_named_for(const ContractObject *object, Str name)
{
    Str table = object->physical_name;
    str_split_last(table, '.', &(Str){0}, &table);
    return str_equal(object->name, name) || str_equal(table, name);
}

static TableSelection selection_for(const Run *run, Source source)
{
    TableSelection selection = {0};
    for (size_t i = 0; i < run->objects.count; i++) {
        const ContractObject *object = run->objects.items[i];
        LIST_PUSH(run->arena, &selection.names, object->physical_name);
        if (run->objects.count == 1 || is_named_for(object, subject_of(run, source)))
            selection.fields = object->record->type->fields;
    }
    return selection;
}

static void note_source(const Run *run, Case *subject, const TableFile *file)
{
    if (file->set.source)
        LIST_PUSH(run->arena, &subject->names, (SchemaName){file->set.source, file->set.name});
}

/* A file that was named cannot just be skipped. */
static bool note_doubt(const Run *run, Case *subject, const TableFile *file, Error *error)
{
    if (run->objects.count == 0 && !subject->doubtful)
        subject->doubtful = table_file_doubtful(file);
    return !subject->doubtful || subject->source.root.data ||
           table_vet_certain(subject->doubtful, "cannot be compared (--table picks another)",
                             error);
}

static bool judge_history(const Run *run, SourceList history, Case *subject, FileError *failure)
{
    Arena *arena = run->arena;
    const TableFile *newer = &subject->file;
    TableSelection selection = selection_for(run, subject->source);
    if (newer->has_names)
        selection.names = table_file_names(arena, newer);
    bool goes_on = true;
    for (size_t i = history.count; goes_on && i-- > 0;) {
        TableFile older;
        TRY(table_file_read(run->workspace, history.items[i].path, selection, &older, failure));
        TRY(table_files_vet_pair(&older, newer, &failure->error));
        if (schema_file_is_stream(history.items[i].path))
            older.set.name = STR("the old schema");
        if (!note_doubt(run, subject, &older, &failure->error)) {
            failure->error.position = (SourcePosition){0};
            return error_wrap(&failure->error, "in %.*s", STR_ARG(older.set.name));
        }
        note_source(run, subject, &older);
        goes_on = table_files_check(&subject->check, &older, newer);
        if (i + 1 < history.count)
            continue;
        subject->previous = older;
        subject->changes = table_files_diff(arena, &older, newer);
    }
    return true;
}

static const Field *previous_record(const Case *subject, const ContractObject *object)
{
    TableSchemaList tables = subject->previous.set.tables;
    for (size_t i = tables.count; i-- > 0;) {
        if (!subject->previous.has_names || table_is_named(&tables.items[i], object->physical_name))
            return tables.items[i].record;
    }
    return NULL;
}

static void hold_to(const Run *run, Case *subject, size_t index, const ContractObject *object)
{
    const TableFile *file = &subject->file;
    FindingList findings = contract_table_disagreements(
        run->arena, object, previous_record(subject, object), file->set.tables.items[index].record);
    size_t counts[SEVERITY_BREAKING + 1] = {0};
    for (size_t i = 0; i < findings.count; i++) {
        Finding finding = findings.items[i];
        if (hash_map_add(run->arena, &subject->messages, finding.message, run) ||
            ++counts[finding.severity] > COMPARISON_MAX_FINDINGS)
            continue;
        finding.in_reader.schema = file->set.source;
        if (file->set.are_variants && file->set.tables.count > 1)
            finding.message = str_format(run->arena, "%.*s, as in %.*s", STR_ARG(finding.message),
                                         STR_ARG(file->files.items[index]));
        check_add(&subject->check, finding);
    }
}

/* `*count` is how many tables of the source are the object's. */
static bool judge_object(const Run *run, Case *subject, const ContractObject *object, bool is_meant,
                         size_t *count, Error *error)
{
    TableSchemaList tables = subject->file.set.tables;
    bool has_names = subject->file.has_names;
    Str picked = run->workspace->table;
    str_split_last(picked, '.', &(Str){0}, &picked);
    is_meant =
        is_meant || (!has_names &&
                     is_named_for(object, picked.data ? picked : subject_of(run, subject->source)));
    *count = 0;
    for (size_t i = 0; i < tables.count; i++) {
        if (has_names ? !table_is_named(&tables.items[i], object->physical_name) : !is_meant)
            continue;
        if (++*count > 1 && has_names)
            return error_set(error, ERROR_UNPROCESSABLE,
                             "several tables are named \"%.*s\": put the one of the contract's "
                             "object in its physicalName, with its schema, or pick it with --table",
                             STR_ARG(object->physical_name));
        TRY(table_vet_certain(&tables.items[i], "cannot be held to the contract", error));
        hold_to(run, subject, i, object);
    }
    return true;
}

static Finding missing_table(Arena *arena, const ContractObject *object)
{
    return (Finding){
        .rule = FINDING_CONTRACT_TABLE_MISSING,
        .severity = SEVERITY_BREAKING,
        .path = object->name,
        .message = str_format(arena, "%.*s is in the contract, but there is no table \"%.*s\"",
                              STR_ARG(object->name), STR_ARG(object->physical_name)),
        .fix = STR("add the table, or give its name as the object's physicalName; --object checks "
                   "one object alone"),
    };
}

static bool judge_contract(Run *run, Case *subject, Error *error)
{
    bool is_named = !subject->source.root.data;
    for (size_t i = 0; i < run->objects.count; i++) {
        const ContractObject *object = run->objects.items[i];
        size_t count;
        TRY(judge_object(run, subject, object, is_named && run->objects.count == 1, &count, error));
        if (count > 0) {
            hash_map_put_pair(run->arena, &run->found, object, NULL, object);
            LIST_PUSH(run->arena, &subject->judged, object->name);
        } else if (run->is_alone && subject->file.has_names) {
            check_add(&subject->check, missing_table(run->arena, object));
        }
    }
    return run->objects.count == 0 || subject->judged.count > 0 || !is_named ||
           subject->file.has_names ||
           error_set(error, ERROR_MALFORMED,
                     "the contract has %zu objects, and this table is named for none of them: pick "
                     "one with --object",
                     run->objects.count);
}

/* A table that a contract binds cannot just be dropped from its file. */
static bool judge_promises(const Run *run, Case *subject, Error *error)
{
    bool is_unchanged = subject->previous.set.tables.count > 0 && subject->changes.count == 0;
    for (size_t i = 0; i < run->promises.count; i++) {
        FilePromise promise = run->promises.items[i];
        size_t count;
        if (is_unchanged && !promise.binds_unchanged_schema)
            continue;
        TRY(judge_object(run, subject, promise.object, false, &count, error));
        if (count == 0 && subject->previous.has_names && previous_record(subject, promise.object))
            check_add(&subject->check, missing_table(run->arena, promise.object));
    }
    return true;
}

static const Json *report_on(const Run *run, const Case *subject)
{
    Arena *arena = run->arena;
    Check check = subject->check;
    check.rules.level = run->rules.level ? run->rules.level : level_default();
    Json *report = check_json(arena, &check, subject->names);
    if (run->rules.level)
        json_put(arena, report, "changes", changes_json(arena, subject->changes));
    else
        json_remove(arena, report, STR("level"));
    if (run->objects.count > 0) {
        json_put_string(arena, report, "contract", run->workspace->contract->id);
        json_put(arena, report, "objects", json_new_strings(arena, subject->judged));
    }
    return report;
}

static bool judge(Run *run, Pairing pairing, Case *subject, FileError *failure)
{
    TRY(table_file_read(run->workspace, pairing.source.path, selection_for(run, pairing.source),
                        &subject->file, failure));
    TRY(note_doubt(run, subject, &subject->file, &failure->error));
    subject->check = check_start(run->arena, run->rules, subject->file.avro);
    note_source(run, subject, &subject->file);
    return judge_history(run, pairing.history, subject, failure) &&
           judge_contract(run, subject, &failure->error) &&
           judge_promises(run, subject, &failure->error);
}

/* A folder may hold the SQL of any database, and a file that nobody has touched breaks nothing. */
static bool is_untouched(const Run *run, Pairing pairing)
{
    SourceList history = pairing.history;
    return pairing.source.root.data && history.count > 0 && run->objects.count == 0 &&
           table_files_are_equal(run->workspace, pairing.source.path,
                                 history.items[history.count - 1].path);
}

static FileResult check_source(Run *run, Pairing pairing)
{
    Arena *arena = run->arena;
    Str name = table_file_name(run->workspace, pairing.source.path);
    Case subject = {pairing.source};
    FileError failure = {0};
    if (!judge(run, pairing, &subject, &failure)) {
        if (subject.check.arena || !is_untouched(run, pairing))
            return result_of_failure(arena, name, &failure);
        return (FileResult){
            name, FILE_SKIPPED,
            .message = str_format(arena, "skipped: it is unchanged, and cannot be read: %s",
                                  failure.error.message)};
    }
    if (!run->rules.level && subject.judged.count == 0 && subject.check.compatible)
        return (FileResult){name, FILE_SKIPPED,
                            .message = STR("skipped: it has no table of the contract")};
    const TableSchema *doubtful = subject.doubtful;
    if (doubtful && subject.check.compatible)
        return (FileResult){name, FILE_SKIPPED,
                            .message =
                                str_format(arena, "skipped: \"%.*s\" cannot be compared: %s",
                                           STR_ARG(doubtful->record->name), doubtful->doubt)};
    bool is_new = run->rules.level && pairing.history.count == 0;
    FileResult result = {name, is_new ? FILE_NEW : FILE_JUDGED, .report = report_on(run, &subject)};
    pairing_add_notes(arena, pairing, run->rules.level, &result);
    return result;
}

static void add_missing(const Run *run, FileResults *results)
{
    Case rest = {.check = check_start(run->arena, run->rules, NULL)};
    for (size_t i = 0; i < run->objects.count; i++) {
        if (!hash_map_get_pair(&run->found, run->objects.items[i], NULL))
            check_add(&rest.check, missing_table(run->arena, run->objects.items[i]));
    }
    if (!rest.check.compatible)
        LIST_PUSH(run->arena, results,
                  (FileResult){run->workspace->contract->id, .report = report_on(run, &rest)});
}

void tables_check(Workspace *workspace, CheckRules rules, Pairings tables, FilePromises promises,
                  bool are_all, FileResults *results)
{
    const Contract *contract = workspace->contract;
    Run run = {workspace, workspace->arena, rules, promises};
    run.is_alone = are_all && tables.count == 1 && !tables.items->source.root.data;
    for (size_t i = 0; contract && i < contract->objects.count; i++) {
        if (!workspace->object || workspace->object == &contract->objects.items[i])
            LIST_PUSH(run.arena, &run.objects, &contract->objects.items[i]);
    }
    for (size_t i = 0; i < tables.count; i++)
        LIST_PUSH(run.arena, results, check_source(&run, tables.items[i]));
    if (are_all && tables.count > 0 && !run.is_alone)
        add_missing(&run, results);
}

FileResult table_passed_over(const Workspace *workspace, Source source)
{
    return (FileResult){table_file_name(workspace, source.path), FILE_SKIPPED,
                        .message = STR("skipped: it is a table's schema, which treaty check judges "
                                       "with --against, or with --contract and no --subject")};
}
