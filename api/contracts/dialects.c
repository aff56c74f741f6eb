/* Drafting a contract from a file or a subject, and exporting one. Neither stores anything. */
#include "api/contracts/handlers.h"
#include "api/contracts/views.h"
#include "api/reply.h"
#include "base/clock.h"
#include "base/json_build.h"
#include "base/utf8.h"
#include "contracts/document.h"
#include "dialects/sql_flavour.h"
#include "lib/export.h"
#include "lib/file_draft.h"
#include "registry/versions/lookup.h"
#include "registry/versions/parsed.h"

enum {
    MOST_MILLISECONDS = 30 * 1000
};

/* An empty one is absent. */
static bool read_parameter(const Request *request, const char *name, Str *text, Error *error)
{
    Str value = request_parameter(request, name);
    *text = value.length > 0 ? value : (Str){0};
    return utf8_is_valid(value) || error_set(error, ERROR_MALFORMED, "\"%s\" must be UTF-8", name);
}

static bool draft_subject(Request *request, DraftOptions options, const Json **document,
                          Error *error)
{
    Arena *arena = request->arena;
    const Version *version;
    const Schema *schema;
    if (!options.subject.data)
        return error_set(error, ERROR_MALFORMED,
                         "send a file of records or a schema as the body, or name a \"subject\"");
    Subject subject = request_parse_subject(request, options.subject);
    TRY(principal_require_subject(request->principal, subject, error));
    TRY(lookup_version(&request->session, subject, VERSION_LATEST, LIVE_ONLY, &version, error));
    TRY(parsed_schema(&request->session, &version->schema, &schema, error));
    return contract_draft(arena, schema_fields(arena, schema, (Str){0}),
                          draft_with_id(arena, options, options.subject), document, error);
}

bool contracts_draft(Request *request, Error *error)
{
    Arena *arena = request->arena;
    MemoryFile upload = {.bytes = request->body, .limits = &request->session.registry->limits};
    DraftOptions options = {.deadline = clock_steady() + MOST_MILLISECONDS};
    const Json *document;
    TRY(read_parameter(request, "file", &upload.name, error));
    TRY(read_parameter(request, "id", &options.id, error));
    TRY(read_parameter(request, "subject", &options.subject, error));
    TRY(read_parameter(request, "owner", &options.owner, error));
    if (upload.bytes.length == 0 && !upload.name.data)
        TRY(draft_subject(request, options, &document, error));
    else if (!draft_upload(arena, &upload, options, &document, error))
        return error_wrap(error, "%.*s", STR_ARG(upload.name.data ? upload.name : STR("the file")));
    Str text = document_to_yaml(arena, document);
    if (reply_should_be_text(request))
        return reply_text(request, text);
    Json *reply = json_new_object(arena);
    json_put(arena, reply, "document", document);
    json_put_string(arena, reply, "text", text);
    return reply_json(request, reply);
}

static const Json *losses_json(Arena *arena, LossList losses)
{
    Json *list = json_new_array(arena);
    for (size_t i = 0; i < losses.count; i++) {
        Json *loss = json_new_object(arena);
        json_put_string(arena, loss, "id", losses.items[i].id);
        json_put_string(arena, loss, "message", losses.items[i].message);
        json_append(arena, list, loss);
    }
    return list;
}

static bool read_export_options(const Request *request, Export *export, Error *error)
{
    TRY(read_parameter(request, "package", &export->package, error));
    Str sql;
    TRY(read_parameter(request, "sql", &sql, error));
    return !sql.data || sql_flavour_read(sql, &export->sql, error);
}

bool contracts_export(Request *request, Error *error)
{
    Arena *arena = request->arena;
    Ledger ledger;
    ContractVersion *version;
    const Dialect *dialect;
    Str type;
    Str object;
    Export export = {arena};
    TRY(ledger_load_known(&request->session, request_path_value(request, "id"), &ledger, error));
    TRY(view_find_version(request, &ledger, &version, error));
    TRY(ledger_read(&ledger, version, &export.contract, error));
    TRY(read_parameter(request, "type", &type, error));
    TRY(read_parameter(request, "object", &object, error));
    TRY(read_export_options(request, &export, error));
    TRY(dialect_named(type.data ? type : STR("avro"), &dialect, error));
    TRY(export_write(dialect, object, &export, error));
    Json *reply = json_new_object(arena);
    json_put_string(arena, reply, "type", str_from(dialect->name));
    json_put_string(arena, reply, "text", buffer_text(&export.out));
    json_put(arena, reply, "losses", losses_json(arena, export.losses));
    return reply_json(request, reply);
}
