/* The models of a properties file, such as schema.yml. */
#include "base/json_build.h"
#include "contracts/parts.h"
#include "dialects/dbt/jinja.h"
#include "dialects/dbt/model.h"

/* A test is a name, a name with its settings, or settings with a `test_name`. Before dbt 1.10 its
 * arguments and its config stood among the settings. */
static DbtTest read_test(const Json *entry, Str column)
{
    DbtTest test = {.kind = json_string_of(entry), .column = column};
    const Json *settings = entry;
    if (json_get(entry, "test_name")) {
        test.kind = json_get_string(entry, "test_name");
    } else if (json_members(entry).count == 1) {
        test.kind = entry->object.items[0].key;
        settings = entry->object.items[0].value;
    }
    test.arguments = json_get(settings, "arguments") ? json_get(settings, "arguments") : settings;
    test.config = json_get(settings, "config") ? json_get(settings, "config") : settings;
    if (!column.data)
        test.column = json_get_string(test.arguments, "column_name");
    return test;
}

static void add_tests(Arena *arena, const Json *holder, Str column, DbtTestList *tests)
{
    const Json *entries = json_get(holder, json_get(holder, "tests") ? "tests" : "data_tests");
    for (size_t i = 0; i < json_items(entries).count; i++)
        LIST_PUSH(arena, tests, read_test(entries->array.items[i], column));
}

/* What only dbt could fill in is left out. */
static const Json *rendered_column(Arena *arena, const Json *column)
{
    static const char *const keys[] = {"name", "description", "data_type"};
    Json *copy = json_shallow_copy(arena, column);
    copy->position = column->position;
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        json_remove(arena, copy, str_from(keys[i]));
        json_put_string(arena, copy, keys[i], jinja_unescape(arena, part_text(column, keys[i])));
    }
    return copy;
}

static HashMap set_of(Arena *arena, const Json *names)
{
    StrList texts = part_texts(arena, names);
    HashMap set = {0};
    for (size_t i = 0; i < texts.count; i++)
        hash_map_put(arena, &set, texts.items[i], names);
    return set;
}

/* A version has the model's columns, as its `include` and `exclude` choose them, and then its own.
 */
static JsonList columns_of_version(Arena *arena, const Json *model, const Json *version)
{
    JsonList own = json_items(json_get(version, "columns"));
    JsonList shared = json_items(json_get(model, "columns"));
    const Json *choice = NULL;
    for (size_t i = 0; i < own.count; i++)
        choice = json_get(own.items[i], "include") ? own.items[i] : choice;
    HashMap included = set_of(arena, json_get(choice, "include"));
    HashMap excluded = set_of(arena, json_get(choice, "exclude"));
    bool takes_all = !json_is(json_get(choice, "include"), JSON_ARRAY);
    for (size_t i = 0; i < own.count; i++)
        hash_map_put(arena, &excluded, part_text(own.items[i], "name"), own.items[i]);

    JsonList columns = {0};
    for (size_t i = 0; i < shared.count; i++) {
        Str name = part_text(shared.items[i], "name");
        if ((takes_all || hash_map_get(&included, name)) && !hash_map_get(&excluded, name))
            LIST_PUSH(arena, &columns, shared.items[i]);
    }
    for (size_t i = 0; i < own.count; i++) {
        if (own.items[i] != choice)
            LIST_PUSH(arena, &columns, own.items[i]);
    }
    return columns;
}

/* The version's, or else the model's. */
static const Json *inherited(const Json *model, const Json *version, const char *key)
{
    return json_get(json_get(version, key) ? version : model, key);
}

static const Json *setting(const Json *model, const Json *version, const char *key)
{
    return inherited(json_get(model, "config"), json_get(version, "config"), key);
}

/* Of a column that is listed twice, dbt takes the last entry in the place of the first, and runs
 * the tests of both. */
static bool read_columns(Arena *arena, JsonList entries, DbtModel *model, Error *error)
{
    HashMap last = {0};
    StrList names = {0};
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i]->kind != JSON_OBJECT)
            return error_set_at(error, ERROR_INVALID_SCHEMA, entries.items[i]->position,
                                "a column must be an object with a name");
        const Json *column = rendered_column(arena, entries.items[i]);
        Str name = json_get_string(column, "name");
        if (!hash_map_get(&last, name))
            LIST_PUSH(arena, &names, name);
        hash_map_put(arena, &last, name, column);
        add_tests(arena, column, name, &model->tests);
    }
    for (size_t i = 0; i < names.count; i++)
        LIST_PUSH(arena, &model->columns, hash_map_get(&last, names.items[i]));
    return true;
}

static bool read_model(Arena *arena, const Json *entry, const Json *version, DbtModel *model,
                       Error *error)
{
    Str alias = jinja_unescape(arena, json_string_of(setting(entry, version, "alias")));
    *model = (DbtModel){
        .name = jinja_unescape(arena, part_text(entry, "name")),
        .description =
            jinja_unescape(arena, json_string_of(inherited(entry, version, "description"))),
        .tags = part_texts(arena, setting(entry, version, "tags")),
        .materialization = json_string_of(setting(entry, version, "materialized")),
        .is_enforced = json_get_boolean(setting(entry, version, "contract"), "enforced"),
        .constraints = json_items(inherited(entry, version, "constraints")),
        .position = entry->position,
    };
    if (model->name.length == 0)
        return error_set_at(error, ERROR_INVALID_SCHEMA, entry->position, "a model needs a name");
    Str number = part_text(version, "v");
    model->table = alias.length > 0 ? alias
                   : version
                       ? str_format(arena, "%.*s_v%.*s", STR_ARG(model->name), STR_ARG(number))
                       : model->name;
    bool has_own_tests = json_get(version, "tests") || json_get(version, "data_tests");
    add_tests(arena, has_own_tests ? version : entry, (Str){0}, &model->tests);
    return read_columns(arena, columns_of_version(arena, entry, version), model, error);
}

static Str latest_version(Arena *arena, const Json *entry)
{
    Str latest = part_text(entry, "latest_version");
    JsonList versions = json_items(json_get(entry, "versions"));
    double highest = 0;
    for (size_t i = 0; i < versions.count && !json_get(entry, "latest_version"); i++) {
        Str text = part_text(versions.items[i], "v");
        double number = 0;
        bool is_number = part_number(arena, json_get(versions.items[i], "v"), &number, &(Str){0});
        if (i == 0 || (is_number ? number > highest : str_compare(text, latest) > 0)) {
            latest = text;
            highest = number;
        }
    }
    return latest;
}

static bool add_versions(Arena *arena, const Json *entry, DbtModelList *models, Error *error)
{
    JsonList versions = json_items(json_get(entry, "versions"));
    Str latest = latest_version(arena, entry);
    for (size_t i = 0; i < MAX_OF(versions.count, 1); i++) {
        const Json *version = versions.count > 0 ? versions.items[i] : NULL;
        const Json *enabled = setting(entry, version, "enabled");
        Str number = part_text(version, "v");
        DbtModel model;
        TRY(read_model(arena, entry, version, &model, error));
        if (version && !str_equal(number, latest))
            model.name = str_format(arena, "%.*s_v%.*s", STR_ARG(model.name), STR_ARG(number));
        if (!json_is(enabled, JSON_BOOLEAN) || enabled->boolean)
            LIST_PUSH(arena, models, model);
    }
    return true;
}

bool dbt_properties_models(Arena *arena, const Json *document, DbtModelList *models, Error *error)
{
    JsonList entries = json_items(json_get(document, "models"));
    for (size_t i = 0; i < entries.count; i++)
        TRY(add_versions(arena, entries.items[i], models, error));
    return true;
}
