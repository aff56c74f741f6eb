#include "cli/transfer/refusals.h"

#include "base/json_build.h"
#include "compat/check.h"
#include "compat/formats.h"
#include "registry/settings/config.h"
#include "registry/versions/metadata.h"
#include "registry/versions/parsed.h"

/* The judging of one subject. */
typedef struct {
    Arena *arena;
    const Snapshot *source;
    HashMap parsed; /* by a version's address */
} Trial;

static bool parse(Trial *trial, const ImportItem *version, int depth, const Schema **schema,
                  Error *error);

static bool resolve(Trial *trial, const ImportItem *version, int depth, SchemaImportList *imports,
                    Error *error)
{
    ReferenceList references = references_of(trial->arena, &version->content);
    FactList targets = item_references(trial->arena, version);
    for (size_t i = 0; i < targets.count; i++) {
        const Fact *fact = &targets.items[i];
        const ImportItem *target =
            snapshot_find(trial->source, FACT_VERSION, fact->name, fact->version);
        if (!target || !str_equal(target->content.type, version->content.type))
            return error_set(error, ERROR_INVALID_SCHEMA,
                             "it refers to %s, which is not there or is of another type",
                             fact_describe(trial->arena, fact).data);
        SchemaImport import = {references.items[i].name, fact->name, fact->version};
        TRY(parse(trial, target, depth + 1, &import.schema, error));
        LIST_PUSH(trial->arena, imports, import);
    }
    return true;
}

static bool parse(Trial *trial, const ImportItem *version, int depth, const Schema **schema,
                  Error *error)
{
    *schema = hash_map_get_pair(&trial->parsed, version, NULL);
    if (*schema)
        return true;
    const Format *format = format_named(version->content.type);
    if (!format)
        return error_set(error, ERROR_INVALID_SCHEMA, "Treaty does not know its type");
    if (depth > LONGEST_REFERENCE_CHAIN)
        return error_set(error, ERROR_INVALID_SCHEMA,
                         "its references go on too long, or in a circle");
    SchemaSource source = {.text = version->content.text, .max_depth = STORED_MAX_DEPTH};
    TRY(resolve(trial, version, depth, &source.imports, error));
    TRY(schema_parse(trial->arena, format, source, schema, error));
    hash_map_put_pair(trial->arena, &trial->parsed, version, NULL, *schema);
    return true;
}

static bool in_same_group(Arena *arena, Str group, const ImportItem *left, const ImportItem *right)
{
    return !group.data || str_equal(metadata_property(arena, left->content.metadata, group),
                                    metadata_property(arena, right->content.metadata, group));
}

static Check check_history(Trial *trial, const Config *config, ItemList live, const Schema *schema)
{
    Arena *arena = trial->arena;
    const ImportItem *last = live.items[live.count - 1];
    CheckRules rules = {config->level, config->lenient, config->fail_on_warning,
                        .budget = LIMITS_DEFAULT.check_budget};
    Check check = check_start(arena, rules, schema);
    bool goes_on = check_compares(&check);
    for (size_t i = live.count - 1; goes_on && i-- > 0;) {
        int32_t number = live.items[i]->fact.version;
        const Schema *earlier;
        Error unreadable;
        if (in_same_group(arena, config->compatibility_group, last, live.items[i]) &&
            parse(trial, live.items[i], 0, &earlier, &unreadable))
            goes_on =
                check_against(&check, earlier, str_format(arena, "version %d", number), number);
    }
    return check;
}

static const Json *refusal_json(Arena *arena, const Fact *version, const char *rule, Str message)
{
    Json *refusal = json_new_object(arena);
    json_put_string(arena, refusal, "subject", version->name);
    json_put_integer(arena, refusal, "version", version->version);
    json_put_string(arena, refusal, "rule", str_copy(arena, str_from(rule)));
    json_put_string(arena, refusal, "message", str_copy(arena, message));
    return refusal;
}

/* `live` is ascending. NULL if the last of them would have been let in. */
static const Json *judge(Arena *arena, const Snapshot *source, ItemList live)
{
    SCOPED(arena_release) Arena scratch = {0};
    Trial trial = {&scratch, source};
    const ImportItem *last = live.items[live.count - 1];
    Config config =
        config_of_record(&scratch, snapshot_setting_in_force(source, FACT_CONFIG, last->fact.name));
    config.level = snapshot_level_in_force(source, last->fact.name);
    VetRules rules = {.strict = config.validate_new_schemas, .fields = config.validate_fields};
    const Schema *schema;
    Error error;
    const ImportItem *before = live.count > 1 ? live.items[live.count - 2] : NULL;
    if (before && str_equal(before->content.type, last->content.type) &&
        !parse(&trial, before, 0, &rules.previous, &error))
        rules.previous = NULL;
    if (!parse(&trial, last, 0, &schema, &error) ||
        !schema->format->vet(&scratch, schema, rules, &error))
        return refusal_json(arena, &last->fact, "INVALID_SCHEMA", str_from(error.message));
    Check check = check_history(&trial, &config, live, schema);
    if (check.compatible)
        return NULL;
    return refusal_json(arena, &last->fact, finding_rule_name(check.findings.items[0].rule),
                        check.findings.items[0].message);
}

const Json *refusals_find(Arena *arena, const Snapshot *source, Progress *progress)
{
    Json *refusals = json_new_array(arena);
    ItemList versions = snapshot_versions(source, arena);
    ItemList live = {0};
    progress_start(progress, "Checking each subject's last change", versions.count);
    for (size_t i = 0; i < versions.count; i++) {
        const Fact *fact = &versions.items[i]->fact;
        if (!fact_is_deleted(fact))
            LIST_PUSH(arena, &live, versions.items[i]);
        progress_add(progress, 1);
        if (i + 1 < versions.count && str_equal(fact->name, versions.items[i + 1]->fact.name))
            continue;
        const Json *refusal = live.count ? judge(arena, source, live) : NULL;
        if (refusal)
            json_append(arena, refusals, refusal);
        live.count = 0;
    }
    return refusals;
}
