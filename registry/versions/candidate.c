#include "registry/versions/candidate.h"

#include <inttypes.h>

#include "base/base64.h"
#include "base/crypto.h"
#include "compat/formats.h"
#include "registry/rules/rule_set.h"
#include "registry/versions/lookup.h"
#include "registry/versions/metadata.h"

enum {
    MATCH_DIGEST_BYTES = 15
};

static bool fail_as_invalid(const Format *format, Error *error)
{
    return error->code == ERROR_INVALID_SCHEMA &&
           error_wrap(error, "Invalid %s schema", format->name);
}

static bool vet_size(const Limits *limits, const Submission *submission, Error *error)
{
    size_t size =
        submission->text.length + submission->metadata.length + submission->rule_set.length;
    for (size_t i = 0; i < submission->references.count; i++)
        size += submission->references.items[i].name.length;
    for (size_t i = 0; i < submission->pending.count; i++)
        size = MAX_OF(size, submission->pending.items[i].text.length);
    if (size <= (size_t)limits->schema_size)
        return true;
    return error_set(error, ERROR_SCHEMA_TOO_LARGE,
                     "the schema has %zu bytes, over the limit of %" PRId64 " (--max-schema-size)",
                     size, limits->schema_size);
}

static bool vet_reference_count(const Limits *limits, size_t count, Error *error)
{
    if (count <= (size_t)limits->references)
        return true;
    return error_set(error, ERROR_INVALID_SCHEMA,
                     "it has %zu references, direct or not, over the limit of %" PRId64
                     " (--max-references)",
                     count, limits->references);
}

static bool parse_and_print(Session *session, const Format *format, const Submission *submission,
                            Candidate *candidate, Error *error)
{
    Arena *arena = session->arena;
    const Limits *limits = &session->registry->limits;
    TRY(vet_reference_count(limits, submission->references.count + submission->pending.count,
                            error));
    TRY(parsed_references(session, format, submission->subject.context, submission->references,
                          &candidate->resolution, error));
    SchemaSource source = {submission->text, candidate->resolution.imports, (size_t)limits->depth};
    TRY(pending_imports_add(arena, format, submission->pending, &source, error));
    TRY(vet_reference_count(limits, schema_all_imports(arena, &source).count, error));
    TRY(schema_parse(arena, format, source, &candidate->schema, error));

    ReferenceList references = candidate->resolution.references;
    if (candidate->normalized)
        references = references_normalized(arena, references);
    candidate->content.references = references_print(arena, references);
    PrintStyle style = candidate->normalized ? PRINT_NORMALIZED : PRINT_STORED;
    return format->print(arena, candidate->schema, style, &candidate->content.text, error);
}

bool candidate_parse(Session *session, const Submission *submission, const Config *config,
                     Candidate *candidate, Error *error)
{
    const Format *format = format_of_schema_type(submission->type);
    if (!format)
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "Invalid schema type \"%.*s\": use AVRO, PROTOBUF or JSON",
                         STR_ARG(submission->type));
    if (submission_is_blank(submission))
        return error_set(error, ERROR_INVALID_SCHEMA, "Empty schema");
    TRY(vet_size(&session->registry->limits, submission, error));
    *candidate = (Candidate){
        .subject = submission->subject,
        .content.type = str_from(format->name),
        .content.metadata = submission->metadata,
        .content.rule_set = submission->rule_set,
        .normalized = submission->normalize || config->normalize,
    };
    return parse_and_print(session, format, submission, candidate, error) ||
           fail_as_invalid(format, error);
}

/* NULL unless the subject has a latest version that parses, in the candidate's format. */
static bool find_previous(Session *session, const Candidate *candidate, const Schema **previous,
                          Error *error)
{
    const Version *latest;
    *previous = NULL;
    TRY(lookup_try_version(session, candidate->subject, VERSION_LATEST, LIVE_ONLY, &latest, error));
    if (!latest || !str_equal(latest->schema.content.type, candidate->content.type) ||
        parsed_schema(session, &latest->schema, previous, error))
        return true;
    *previous = NULL;
    return error->code == ERROR_INVALID_SCHEMA;
}

bool candidate_vet(Session *session, const Candidate *candidate, const Config *config, Error *error)
{
    const Format *format = candidate->schema->format;
    const Reference *deleted = candidate->resolution.deleted;
    if (deleted && config->validate_new_schemas)
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "Invalid %s schema: reference \"%.*s\" is to version %d of subject "
                         "'%.*s', which is deleted",
                         format->name, STR_ARG(deleted->name), deleted->version,
                         STR_ARG(deleted->subject));
    VetRules rules = {.strict = config->validate_new_schemas, .fields = config->validate_fields};
    if (format->vet(session->arena, candidate->schema, rules, error))
        return true;
    TRY(find_previous(session, candidate, &rules.previous, error));
    return format->vet(session->arena, candidate->schema, rules, error) ||
           fail_as_invalid(format, error);
}

void candidate_inherit(Arena *arena, Candidate *candidate, const Config *config,
                       const Version *latest, int32_t number, bool stamp_version)
{
    Str metadata = candidate->content.metadata;
    Str rule_set = candidate->content.rule_set;
    if (latest && !metadata.data)
        metadata = latest->schema.content.metadata;
    if (latest && !rule_set.data)
        rule_set = latest->schema.content.rule_set;

    metadata = metadata_merge(arena, config->default_metadata, metadata);
    metadata = metadata_merge(arena, metadata, config->override_metadata);
    if (number > 0 && (stamp_version || metadata_property(arena, metadata, PROPERTY_VERSION).data))
        metadata = metadata_with_property(arena, metadata, PROPERTY_VERSION,
                                          str_format(arena, "%d", number));
    candidate->content.metadata = metadata;

    rule_set = rule_set_merge(arena, config->default_rule_set, rule_set);
    candidate->content.rule_set = rule_set_merge(arena, rule_set, config->override_rule_set);
}

bool match_digest_of(Arena *arena, const Schema *schema, Str *digest, Error *error)
{
    Str key;
    TRY(schema->format->print(arena, schema, PRINT_MATCH_KEY, &key, error));
    *digest = base64_encode(arena, str_slice(crypto_sha256(arena, key), 0, MATCH_DIGEST_BYTES));
    return true;
}

bool candidate_match_digest(Arena *arena, const Candidate *candidate, Str *digest, Error *error)
{
    const Schema *schema = candidate->schema;
    if (candidate->normalized) {
        SchemaSource source = schema->source;
        source.text = candidate->content.text;
        TRY(schema_parse(arena, schema->format, source, &schema, error));
    }
    return match_digest_of(arena, schema, digest, error);
}
