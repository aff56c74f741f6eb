#include "cli/validate/registry_schemas.h"

#include "base/json_build.h"
#include "base/percent.h"
#include "cli/client/remote.h"
#include "cli/limit_options.h"
#include "compat/formats.h"

enum {
    HTTP_NOT_FOUND = 404
};

static bool connect_once(RegistrySchemas *schemas, Error *error)
{
    return schemas->client || client_open(schemas->arguments, &schemas->client, error);
}

/* A name without a context is in that of the subject that refers to it. */
static Str in_context_of(Arena *arena, Str referrer, Str subject)
{
    Str context;
    Str name;
    if (str_starts_with(subject, STR(":.")) || !str_starts_with(referrer, STR(":.")) ||
        !str_split_first(str_skip(referrer, 1), ':', &context, &name))
        return subject;
    return str_format(arena, ":%.*s:%.*s", STR_ARG(context), STR_ARG(subject));
}

static bool fetch_version(RegistrySchemas *schemas, Str subject, Str version, int64_t depth,
                          const Schema **schema, Error *error);

static bool parse_reply(RegistrySchemas *schemas, const Json *reply, Str subject, int64_t depth,
                        const Schema **schema, Error *error)
{
    Arena *arena = schemas->arguments->arena;
    Limits limits = limit_options_read(schemas->arguments);
    const Format *format = format_of_schema_type(json_get_string(reply, "schemaType"));
    SchemaSource source = {json_get_string(reply, "schema"), .max_depth = (size_t)limits.depth};
    if (!format || !source.text.data || depth > limits.references)
        return error_set(error, ERROR_UNPROCESSABLE, "%.*s gives no schema that can be used",
                         STR_ARG(client_name(schemas->client)));
    JsonList references = json_items(json_get(reply, "references"));
    for (size_t i = 0; i < references.count; i++) {
        const Json *reference = references.items[i];
        SchemaImport import = {json_get_string(reference, "name"),
                               in_context_of(arena, subject, json_get_string(reference, "subject")),
                               (int32_t)json_get_integer(reference, "version")};
        TRY(fetch_version(schemas, import.subject, str_format(arena, "%d", import.version),
                          depth + 1, &import.schema, error));
        if (import.schema->format != format)
            return error_set(error, ERROR_UNPROCESSABLE, "\"%.*s\" is of another format",
                             STR_ARG(import.subject));
        LIST_PUSH(arena, &source.imports, import);
    }
    return schema_parse(arena, format, source, schema, error);
}

/* A reference may be to a version that was soft-deleted. */
static bool fetch_version(RegistrySchemas *schemas, Str subject, Str version, int64_t depth,
                          const Schema **schema, Error *error)
{
    Arena *arena = schemas->arguments->arena;
    Buffer target = remote_target(arena, "/subjects/", subject, "/versions/");
    buffer_append(&target, percent_encode(arena, version));
    buffer_append_text(&target, depth > 0 ? "?deleted=true" : "");
    ClientRequest request = {.method = "GET", .target = buffer_text(&target)};
    *schema = hash_map_get(&schemas->by_version, request.target);
    if (*schema)
        return true;
    const Json *reply;
    TRY(client_call(schemas->client, arena, &request, &reply, error));
    TRY(parse_reply(schemas, reply, subject, depth, schema, error));
    hash_map_put(arena, &schemas->by_version, request.target, *schema);
    return true;
}

bool registry_schemas_by_version(RegistrySchemas *schemas, Str subject, Str version,
                                 const Schema **schema, Error *error)
{
    return connect_once(schemas, error) &&
           fetch_version(schemas, subject, version, 0, schema, error);
}

bool registry_schemas_of_writer(void *context, WriterName name, const Schema **schema, Error *error)
{
    RegistrySchemas *schemas = context;
    Arena *arena = schemas->arguments->arena;
    Str id = name.guid.data ? name.guid : str_format(arena, "%d", name.id);
    Buffer target =
        remote_target(arena, name.guid.data ? "/schemas/guids/" : "/schemas/ids/", id, "");
    remote_add_parameter(&target, "subject", schemas->hint);
    ClientRequest request = {.method = "GET", .target = buffer_text(&target)};
    ClientReply reply;
    const Json *json;
    *schema = NULL;
    TRY(connect_once(schemas, error));
    if (!client_send(schemas->client, arena, &request, &reply, error))
        return error_wrap(error, "the messages' schema %s is needed, from --url or --writer-schema",
                          id.data);
    return reply.status == HTTP_NOT_FOUND ||
           (client_read_json(schemas->client, arena, reply, &json, error) &&
            parse_reply(schemas, json, schemas->hint, 0, schema, error));
}
