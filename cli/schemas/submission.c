#include "cli/schemas/submission.h"

#include <inttypes.h>

#include "base/json_build.h"
#include "base/json_writer.h"
#include "base/suggest.h"
#include "cli/client/remote.h"
#include "cli/contracts/sending.h"
#include "cli/files/import_graph.h"
#include "cli/schemas/file_promises.h"
#include "cli/schemas/joint_contract.h"
#include "cli/schemas/results.h"
#include "cli/schemas/subject_pattern.h"
#include "cli/schemas/table_check.h"
#include "report/check_text.h"

enum {
    WIRE_SUBJECT_NOT_FOUND = 40401,
    WIRE_INCOMPATIBLE = 40901,
};

typedef struct {
    const Arguments *arguments;
    Arena *arena;
    Workspace *workspace;
    Client *client;
    bool registers;
    StrList provided;      /* the names of the --reference options, in their order */
    HashMap imports;       /* those that were sent, by subject */
    ContractSet contracts; /* those among the operands */
    FileResults tables;    /* likewise; they are passed over */
    FileResults *results;
} Sender;

typedef struct Parcel Parcel;

/* One file on its way to one subject. */
struct Parcel {
    const FileNode *node;
    Str subject;
    bool is_import;
    Str contract; /* the text of the one that is checked with it, if there is one */

    /* A check writes nothing, so it brings along the imports that registering would have added by
     * then, each after its own. The references are those of the file and of all these. */
    LIST_OF(const Parcel *) pending;
    StrList references;
    HashMap listed; /* what the two hold, by subject and by text */

    const Json *report; /* NULL if it was skipped */
    Str refused;        /* the file, this or an import, that the registry refused */
};

static bool send_parcel(Sender *sender, Parcel *parcel, FileError *failure);

static bool send_import(Sender *sender, FileImport import, const Parcel **sent, FileError *failure)
{
    const SchemaFile *file = import.node->file;
    *sent = hash_map_get(&sender->imports, import.name);
    if (*sent)
        return str_equal((*sent)->node->file->text, file->text) ||
               error_set(&failure->error, ERROR_MALFORMED,
                         "%.*s and %.*s are both imported as \"%.*s\", and cannot share that "
                         "subject",
                         STR_ARG((*sent)->node->file->name), STR_ARG(file->name),
                         STR_ARG(import.name));
    Parcel *parcel = ARENA_NEW(sender->arena, Parcel);
    *parcel = (Parcel){.node = import.node, .subject = import.name, .is_import = true};
    TRY(send_parcel(sender, parcel, failure));
    hash_map_put(sender->arena, &sender->imports, import.name, parcel);
    *sent = parcel;
    return true;
}

static void add_reference(Arena *arena, Parcel *parcel, Str reference)
{
    if (!hash_map_add(arena, &parcel->listed, reference, parcel))
        LIST_PUSH(arena, &parcel->references, reference);
}

static void add_pending(Arena *arena, Parcel *parcel, const Parcel *import)
{
    if (!hash_map_add(arena, &parcel->listed, import->subject, parcel))
        LIST_PUSH(arena, &parcel->pending, import);
}

static void add_import(Arena *arena, Parcel *parcel, const Parcel *import)
{
    int64_t version = json_get_integer(import->report, "version");
    if (version > 0) {
        add_reference(arena, parcel,
                      str_format(arena, "%.*s=%.*s:%" PRId64, STR_ARG(import->subject),
                                 STR_ARG(import->subject), version));
        return;
    }
    for (size_t i = 0; i < import->references.count; i++)
        add_reference(arena, parcel, import->references.items[i]);
    for (size_t i = 0; i < import->pending.count; i++)
        add_pending(arena, parcel, import->pending.items[i]);
    add_pending(arena, parcel, import);
}

static bool add_imports(Sender *sender, Parcel *parcel, FileError *failure)
{
    for (size_t i = 0; i < parcel->node->imports.count; i++) {
        const Parcel *sent;
        TRY(send_import(sender, parcel->node->imports.items[i], &sent, failure));
        if (sent->refused.data)
            parcel->refused = sent->refused;
        add_import(sender->arena, parcel, sent);
    }
    return true;
}

/* A file that was named alone takes every --reference, since in Avro a name is only a label. Any
 * other takes those that it needs. */
static void add_given_references(const Sender *sender, Parcel *parcel)
{
    StrList given = arguments_list(sender->arguments, "reference");
    for (size_t i = 0; i < given.count; i++) {
        if (str_list_contains(parcel->node->provided, sender->provided.items[i]) ||
            (!parcel->is_import && results_are_of_one_file(sender->arguments)))
            add_reference(sender->arena, parcel, given.items[i]);
    }
}

/* References go in the body too, since there may be more than a request's head can hold. */
static bool is_bundle(const Parcel *parcel)
{
    return parcel->pending.count > 0 || parcel->references.count > 0 || parcel->contract.data;
}

static void add_settings(const Sender *sender, const Parcel *parcel, Buffer *target)
{
    const Arguments *arguments = sender->arguments;
    const FileNode *node = parcel->node;
    /* The subject's own type decides for a text that could be either. */
    if (parcel->is_import || sender->workspace->format || schema_file_format(node->file))
        remote_add_parameter(target, "type", str_from(node->format->name));
    if (arguments_flag(arguments, "normalize"))
        remote_add_parameter(target, "normalize", STR("true"));
    if (sender->registers) {
        remote_pass_option(target, arguments, "commit");
        remote_pass_option(target, arguments, "reason");
    }
    if (!parcel->is_import && sender->registers)
        remote_pass_option(target, arguments, "override");
    if (!sender->registers && (parcel->is_import || arguments_flag(arguments, "allow-new")))
        remote_add_parameter(target, "allowNew", STR("true"));
    if (sender->workspace->wants_edits)
        remote_add_parameter(target, "edits", STR("true"));
    if (is_bundle(parcel))
        remote_add_parameter(target, "withImports", STR("true"));
}

static Str target_of(const Sender *sender, const Parcel *parcel)
{
    Buffer target = remote_target(sender->arena, "/api/v1/subjects/", parcel->subject,
                                  sender->registers ? "/versions" : "/check");
    add_settings(sender, parcel, &target);
    return buffer_text(&target);
}

static Str body_of(Arena *arena, const Parcel *parcel)
{
    if (!is_bundle(parcel))
        return parcel->node->file->text;
    JsonWriter writer = json_writer(arena);
    json_begin_object(&writer);
    json_member_string(&writer, "schema", parcel->node->file->text);
    json_member_string(&writer, "contract", parcel->contract);
    json_write_key(&writer, STR("references"));
    json_begin_array(&writer);
    for (size_t i = 0; i < parcel->references.count; i++)
        json_write_string(&writer, parcel->references.items[i]);
    json_end_array(&writer);
    json_write_key(&writer, STR("imports"));
    json_begin_array(&writer);
    for (size_t i = 0; i < parcel->pending.count; i++) {
        json_begin_object(&writer);
        json_member_string(&writer, "name", parcel->pending.items[i]->subject);
        json_member_string(&writer, "schema", parcel->pending.items[i]->node->file->text);
        json_end_object(&writer);
    }
    json_end_array(&writer);
    json_end_object(&writer);
    return json_writer_text(&writer);
}

/* Absent also if the subjects cannot be listed. */
static Str nearest_subject(const Sender *sender, Str subject)
{
    const Json *listed;
    if (!client_call(sender->client, sender->arena, &(ClientRequest){"GET", STR("/subjects")},
                     &listed, &(Error){0}))
        return (Str){0};
    return suggest_nearest(subject, json_strings(sender->arena, listed));
}

static bool fail_for_subject(const Sender *sender, const Parcel *parcel, Error *error)
{
    Str nearest = nearest_subject(sender, parcel->subject);
    Str hint = nearest.data
                   ? str_format(sender->arena, " (the nearest is \"%.*s\")", STR_ARG(nearest))
                   : STR("");
    return error_set(error, ERROR_SUBJECT_NOT_FOUND,
                     "%.*s has no subject \"%.*s\"%s; if it is meant to be new, add --allow-new",
                     STR_ARG(client_name(sender->client)), STR_ARG(parcel->subject), hint.data);
}

static bool post(const Sender *sender, Parcel *parcel, FileError *failure)
{
    SCOPED(arena_release) Arena scratch = {0};
    ClientRequest request = {"POST", target_of(sender, parcel), body_of(&scratch, parcel)};
    ClientReply reply;
    TRY(client_send(sender->client, sender->arena, &request, &reply, &failure->error));
    bool succeeded =
        client_read_json(sender->client, sender->arena, reply, &parcel->report, &failure->error);
    int64_t code = json_get_integer(parcel->report, "error_code");
    if (json_get(parcel->report, "findings") && (succeeded || code == WIRE_INCOMPATIBLE))
        return true;
    if (succeeded)
        return error_set(&failure->error, ERROR_UNAVAILABLE, "%.*s does not answer as Treaty does",
                         STR_ARG(client_name(sender->client)));
    if (code == WIRE_SUBJECT_NOT_FOUND)
        return fail_for_subject(sender, parcel, &failure->error) ||
               file_error_in(failure, parcel->node->file);
    return import_graph_blame(sender->arena, parcel->node, failure);
}

static void add_result(Sender *sender, const Parcel *parcel)
{
    FileResult result = {
        .file = parcel->node->file->name, .from_server = true, .report = parcel->report};
    if (parcel->is_import && !sender->registers)
        result.import_subject = parcel->subject;
    if (!parcel->report) {
        result.outcome = FILE_SKIPPED;
        result.message = str_format(sender->arena, "skipped, since its import %.*s was refused",
                                    STR_ARG(parcel->refused));
    }
    bool was_there = json_get(parcel->report, "id") && !json_get_boolean(parcel->report, "created");
    if (!parcel->is_import || !was_there)
        LIST_PUSH(sender->arena, sender->results, result);
}

static bool send_parcel(Sender *sender, Parcel *parcel, FileError *failure)
{
    TRY(add_imports(sender, parcel, failure));
    add_given_references(sender, parcel);
    TRY(parcel->refused.data || post(sender, parcel, failure));
    add_result(sender, parcel);
    if (parcel->report && !check_succeeded(parcel->report))
        parcel->refused = parcel->node->file->name;
    return true;
}

/* The text of the one that is to be published with the subject's schema, if there is one. */
static Str contract_for(const Sender *sender, Str subject)
{
    const Contract *named = sender->workspace->contract;
    if (named && joint_contract_object(sender->arena, named, subject))
        return named->text;
    for (size_t i = 0; i < sender->contracts.count; i++) {
        const ContractEntry *entry = &sender->contracts.items[i];
        if (contract_entry_is_pending(entry) && contract_set_leads(sender->contracts, i) &&
            joint_contract_object(sender->arena, entry->contract, subject))
            return entry->contract->text;
    }
    return (Str){0};
}

static bool send_source(Sender *sender, Source source, Str subject, FileError *failure)
{
    Workspace *workspace = sender->workspace;
    const SchemaFile *file;
    FileNode *node;
    TRY(workspace_read(workspace, source.path, &file, failure));
    ImportSite site = {file, workspace_format_of(workspace, file, NULL),
                       import_home_of(source, file)};
    TRY(import_graph_build(workspace, site, sender->provided, &node, failure));
    Parcel parcel = {.node = node, .subject = subject, .contract = contract_for(sender, subject)};
    return send_parcel(sender, &parcel, failure);
}

static bool read_provided(Sender *sender, Error *error)
{
    StrList given = arguments_list(sender->arguments, "reference");
    for (size_t i = 0; i < given.count; i++) {
        Str name;
        Str place;
        if (!str_split_last(given.items[i], '=', &name, &place) || !str_contains(place, STR(":")))
            return error_set(error, ERROR_MALFORMED,
                             "--reference is written name=subject:version, as in "
                             "item.proto=items:latest, not \"%s\"",
                             given.items[i].data);
        LIST_PUSH(sender->arena, &sender->provided, name);
    }
    return true;
}

static bool name_subjects(const Sender *sender, SourceList schemas, StrList *subjects, Error *error)
{
    const Contract *contract = sender->workspace->contract;
    Str pattern = arguments_text(sender->arguments, "subject");
    if (contract && schemas.count == 0)
        return error_set(error, ERROR_MALFORMED, "--contract needs a schema to judge it with");
    if (contract && !pattern.data)
        TRY(joint_contract_subject(contract, &pattern, error));
    if (schemas.count > 0 && !pattern.data)
        return error_set(error, ERROR_MALFORMED,
                         "say what to check against: --against FILE, or --subject NAME to ask the "
                         "server");
    TRY(subject_pattern_apply(sender->arena, pattern, schemas, subjects, error));
    return !contract || joint_contract_require_any(sender->arena, contract, *subjects, error);
}

/* Where --contract names another contract for a subject, that one goes with its schema. */
static bool check_contracts(Sender *sender, SourceList sources, StrList subjects, Error *error)
{
    const Contract *named = sender->workspace->contract;
    StrList joint_subjects = {0};
    sender->contracts = contract_set_read(sender->workspace, sources);
    for (size_t i = 0; named && i < sender->contracts.count; i++) {
        const Contract *contract = sender->contracts.items[i].contract;
        if (contract_set_leads(sender->contracts, i) && str_equal(contract->text, named->text))
            named = NULL;
    }
    for (size_t i = 0; i < subjects.count; i++) {
        if (!named || !joint_contract_object(sender->arena, named, subjects.items[i]))
            LIST_PUSH(sender->arena, &joint_subjects, subjects.items[i]);
    }
    TRY(contracts_send_to_check(sender->workspace, sender->client, sender->contracts,
                                joint_subjects, error));
    file_promises_note_unsent(sender->arena, sender->contracts, subjects);
    return true;
}

static bool pass_over_contracts(Sender *sender, SourceList sources, bool has_schemas, Error *error)
{
    const Str advice = STR("a contract, which \"treaty contract publish\" publishes");
    for (size_t i = 0; i < sources.count; i++) {
        Source source = sources.items[i];
        if (!source.is_contract)
            continue;
        if (!source.root.data || !has_schemas)
            return error_set(error, ERROR_MALFORMED, "%.*s is %s",
                             STR_ARG(schema_file_name(source.path)), advice.data);
        FileResult result = {source.path, FILE_SKIPPED, .is_contract = true,
                             .message = str_concat(sender->arena, STR("skipped: it is "), advice)};
        LIST_PUSH(sender->arena, &sender->contracts, (ContractEntry){source, .result = result});
    }
    return true;
}

static bool send_schemas(Sender *sender, SourceList sources, StrList subjects, Error *error)
{
    Arena *arena = sender->arena;
    for (size_t i = 0; i < sources.count; i++) {
        FileError failure = {0};
        if (send_source(sender, sources.items[i], subjects.items[i], &failure))
            continue;
        if (failure.error.code == ERROR_UNAVAILABLE && sender->results->count == 0) {
            *error = failure.error;
            return false;
        }
        LIST_PUSH(arena, sender->results,
                  result_of_failure(arena, sources.items[i].path, &failure));
    }
    return true;
}

static bool pass_over_tables(Sender *sender, SourceList sources, Error *error)
{
    FileResults passed_over = {0};
    bool is_named = false;
    for (size_t i = 0; i < sources.count && !is_named; i++) {
        if (!sources.items[i].is_table)
            continue;
        LIST_PUSH(sender->arena, &passed_over,
                  table_passed_over(sender->workspace, sources.items[i]));
        is_named = !sources.items[i].root.data;
    }
    if (is_named || (passed_over.count > 0 && passed_over.count == sources.count))
        return error_set(error, ERROR_MALFORMED,
                         "%.*s is a table's schema, which no registry holds: use treaty check with "
                         "--against, or with --contract and no --subject",
                         STR_ARG(passed_over.items[passed_over.count - 1].file));
    sender->tables = passed_over;
    return true;
}

static bool send_all(Sender *sender, SourceList sources, Error *error)
{
    SourceList schemas = {0};
    StrList subjects;
    TRY(read_provided(sender, error));
    TRY(pass_over_tables(sender, sources, error));
    for (size_t i = 0; i < sources.count; i++) {
        if (!sources.items[i].is_contract && !sources.items[i].is_table)
            LIST_PUSH(sender->arena, &schemas, sources.items[i]);
    }
    TRY(name_subjects(sender, schemas, &subjects, error));
    TRY(client_open(sender->arguments, &sender->client, error));
    TRY(sender->registers ? pass_over_contracts(sender, sources, schemas.count > 0, error)
                          : check_contracts(sender, sources, subjects, error));
    TRY(send_schemas(sender, schemas, subjects, error));
    contract_set_add_results(sender->arena, sender->contracts, sender->results);
    for (size_t i = 0; i < sender->tables.count; i++)
        LIST_PUSH(sender->arena, sender->results, sender->tables.items[i]);
    return true;
}

bool submission_check(const Arguments *arguments, Workspace *workspace, SourceList sources,
                      FileResults *results, Error *error)
{
    return send_all(&(Sender){arguments, arguments->arena, workspace, .results = results}, sources,
                    error);
}

bool submission_register(const Arguments *arguments, Workspace *workspace, FileResults *results,
                         Error *error)
{
    Sender sender = {arguments, arguments->arena, workspace, .registers = true, .results = results};
    SourceList sources;
    return workspace_operand_sources(workspace, arguments->operands, &sources, error) &&
           send_all(&sender, sources, error);
}
