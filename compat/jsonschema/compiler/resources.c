#include "compat/jsonschema/compiler/resources.h"

#include "base/buffer.h"
#include "compat/jsonschema/compiler/uri.h"
#include "compat/jsonschema/document.h"

enum {
    /* Each nested `$id` copies the address around it, so a longer one is not taken as a base. */
    LONGEST_BASE = 2048,
};

struct SourceText {
    SchemaResource root;
    bool searched;

    /* What this text calls things, its direct imports included. Two texts may use one name for
     * different versions of an import. */
    HashMap resources_by_address;
};

static Str resolve_address(Resources *resources, Str base, Str address)
{
    if (address.length > 0 && base.length > LONGEST_BASE)
        return address;
    return uri_resolve(resources->arena, base, address);
}

static void claim_address(Resources *resources, SourceText *text, Str address,
                          const SchemaResource *resource)
{
    hash_map_add(resources->arena, &text->resources_by_address, address, resource);
    hash_map_add(resources->arena, &resources->resources_by_address, address, resource);
}

static SchemaDialect dialect_of(const Schema *schema, const Json *json, SchemaDialect inherited)
{
    Str name = json_get_string(json, "$schema");
    SchemaDialect dialect = {.draft = DRAFT_7};
    if (!name.data)
        return inherited;
    if (dialect_draft_named(name, &dialect.draft))
        return dialect;
    if (str_ends_with(name, STR("#")))
        name.length--;
    for (size_t i = 0; i < schema->source.imports.count; i++) {
        const SchemaImport *import = &schema->source.imports.items[i];
        if (str_equal(import->name, name))
            return dialect_of_metaschema(jsonschema_document(import->schema)->root);
    }
    return dialect;
}

static Str identifier_of(const Json *json, SchemaDialect dialect)
{
    return json_get_string(json, dialect.draft == DRAFT_4 ? "id" : "$id");
}

static SourceText *add_text(Resources *resources, const Schema *schema, const Json *root,
                            Str address, SchemaDialect inherited)
{
    SourceText *text = ARENA_NEW(resources->arena, SourceText);
    text->root = (SchemaResource){.json = root, .schema = schema, .text = text, .address = address};
    text->root.dialect = dialect_of(schema, root, inherited);
    LIST_PUSH(resources->arena, &resources->texts, text);
    return text;
}

static void add_dynamic_anchor(Resources *resources, SchemaResource *resource, Str name,
                               const Json *json)
{
    if (!hash_map_add(resources->arena, &resource->dynamic_anchors, name, json))
        LIST_PUSH(resources->arena, &resource->dynamic_names, name);
}

static void note_anchors(Resources *resources, SchemaResource *resource, const Json *json)
{
    JsonSchemaDraft draft = resource->dialect.draft;
    Str anchor = json_get_string(json, "$anchor");
    Str dynamic = json_get_string(json, "$dynamicAnchor");
    const Json *recursive = json_get(json, "$recursiveAnchor");
    if (draft >= DRAFT_2019 && anchor.length > 0)
        hash_map_add(resources->arena, &resource->anchors, anchor, json);
    if (draft == DRAFT_2020 && dynamic.length > 0) {
        hash_map_add(resources->arena, &resource->anchors, dynamic, json);
        add_dynamic_anchor(resources, resource, dynamic, json);
    }
    if (draft == DRAFT_2019 && json == resource->json && json_is(recursive, JSON_BOOLEAN) &&
        recursive->boolean)
        add_dynamic_anchor(resources, resource, STR(""), json);
}

/* Returns the resource that holds `json`: a new one, if its identifier gives it an address. */
static SchemaResource *note_identifier(Resources *resources, SchemaResource *resource,
                                       const Json *json)
{
    Str identifier = identifier_of(json, resource->dialect);
    bool is_root = json == resource->json;
    bool hidden = resource->dialect.draft <= DRAFT_7 && json_get(json, "$ref") && !is_root;
    if (!identifier.data || hidden)
        return resource;
    UriReference split = uri_split(resources->arena, identifier);
    if (split.address.length > 0) {
        Str address = resolve_address(resources, resource->address, split.address);
        if (!is_root) {
            SchemaResource inner = {
                .json = json, .schema = resource->schema, .text = resource->text};
            inner.dialect = dialect_of(inner.schema, json, resource->dialect);
            resource = arena_copy(resources->arena, &inner, sizeof inner);
            hash_map_put_pair(resources->arena, &resources->resources_by_json, json, NULL,
                              resource);
        }
        resource->address = address;
        claim_address(resources, resource->text, address, resource);
    }
    if (split.fragment.length > 0)
        hash_map_add(resources->arena, &resource->anchors, split.fragment, json);
    return resource;
}

static void search_schema(Resources *resources, SchemaResource *resource, const Json *json)
{
    if (json->kind != JSON_OBJECT)
        return;
    resource = note_identifier(resources, resource, json);
    note_anchors(resources, resource, json);
    for (size_t i = 0; i < json->object.count; i++) {
        const Json *value = json->object.items[i].value;
        if (value->kind != JSON_OBJECT && value->kind != JSON_ARRAY)
            continue;
        const WordRule *rule = dialect_rule(resource->dialect, json->object.items[i].key);
        Holding holding = rule ? rule->holding : HOLDS_NO_SCHEMA;
        if (holding == HOLDS_SCHEMAS && value->kind == JSON_ARRAY) {
            for (size_t j = 0; j < value->array.count; j++)
                search_schema(resources, resource, value->array.items[j]);
        } else if (holding == HOLDS_SCHEMAS) {
            search_schema(resources, resource, value);
        } else if (holding == HOLDS_NAMED_SCHEMAS && value->kind == JSON_OBJECT) {
            for (size_t j = 0; j < value->object.count; j++)
                search_schema(resources, resource, value->object.items[j].value);
        }
    }
}

static void search_text(Resources *resources, SourceText *text)
{
    if (text->searched)
        return;
    text->searched = true;
    search_schema(resources, &text->root, text->root.json);
}

/* An import answers to its name as written, to that name seen from the importer, and to its own
 * identifier. */
static void open_import(Resources *resources, SourceText *importer, const SchemaImport *import)
{
    Str name = uri_split(resources->arena, import->name).address;
    Str address = resolve_address(resources, importer->root.address, name);
    SourceText *text = hash_map_get_pair(&resources->texts_by_schema, import->schema, NULL);
    if (!text) {
        text = add_text(resources, import->schema, jsonschema_document(import->schema)->root,
                        address, importer->root.dialect);
        hash_map_put_pair(resources->arena, &resources->texts_by_schema, import->schema, NULL,
                          text);
        search_text(resources, text);
    }
    claim_address(resources, importer, address, &text->root);
    claim_address(resources, importer, name, &text->root);
}

static void search_imports(Resources *resources)
{
    if (resources->imports_searched)
        return;
    resources->imports_searched = true;
    for (size_t i = 0; i < resources->texts.count; i++) {
        SourceText *importer = resources->texts.items[i];
        SchemaImportList imports = importer->root.schema->source.imports;
        for (size_t j = 0; j < imports.count; j++)
            open_import(resources, importer, &imports.items[j]);
        for (size_t j = 0; j < imports.count; j++) {
            const SourceText *text =
                hash_map_get_pair(&resources->texts_by_schema, imports.items[j].schema, NULL);
            claim_address(resources, importer, text->root.address, &text->root);
        }
    }
}

Location resources_open(Resources *resources, Arena *arena, const Schema *schema, const Json *root)
{
    *resources = (Resources){.arena = arena};
    SourceText *text =
        add_text(resources, schema, root, STR(""), (SchemaDialect){.draft = DRAFT_7});
    /* Dynamic anchors count from the root on, whether or not a reference has been met. */
    if (text->root.dialect.draft >= DRAFT_2019)
        search_text(resources, text);
    return (Location){root, &text->root};
}

Location resources_enter(Resources *resources, const SchemaResource *outer, const Json *json)
{
    if (!identifier_of(json, outer->dialect).data)
        return (Location){json, outer};
    search_text(resources, outer->text);
    const SchemaResource *own = hash_map_get_pair(&resources->resources_by_json, json, NULL);
    return (Location){json, own ? own : outer};
}

static const SchemaResource *find_resource(Resources *resources, const SchemaResource *from,
                                           Str written)
{
    if (written.length == 0)
        return from;
    search_imports(resources);
    const HashMap *maps[] = {&from->text->resources_by_address, &resources->resources_by_address};
    Str address = resolve_address(resources, from->address, written);
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        const SchemaResource *found = hash_map_get(maps[i], address);
        if (!found)
            found = hash_map_get(maps[i], written);
        if (found)
            return found;
    }
    return NULL;
}

static Str unescape_step(Arena *arena, Str step)
{
    if (!str_contains(step, STR("~")))
        return step;
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < step.length; i++) {
        Str rest = str_skip(step, i);
        bool slash = str_starts_with(rest, STR("~1"));
        buffer_append(&out, slash ? STR("/") : str_slice(rest, 0, 1));
        i += slash || str_starts_with(rest, STR("~0"));
    }
    return buffer_text(&out);
}

static const Json *take_step(const Json *json, Str step)
{
    int64_t index;
    if (json->kind != JSON_ARRAY)
        return json_find(json, step);
    if (!str_to_int64(step, &index) || index < 0 || (uint64_t)index >= json->array.count)
        return NULL;
    return json->array.items[index];
}

static bool follow_pointer(Resources *resources, Location at, Str steps, Location *target)
{
    Str step;
    while (str_next_piece(&steps, '/', &step)) {
        const Json *next = take_step(at.json, unescape_step(resources->arena, step));
        if (!next)
            return false;
        at = resources_enter(resources, at.resource, next);
    }
    *target = at;
    return true;
}

bool resources_resolve(Resources *resources, const SchemaResource *from, Str reference,
                       Location *target)
{
    search_text(resources, from->text);
    UriReference split = uri_split(resources->arena, reference);
    const SchemaResource *resource = find_resource(resources, from, split.address);
    if (!resource)
        return false;
    Location root = {resource->json, resource};
    if (!str_starts_with(split.fragment, STR("/"))) {
        if (split.fragment.length > 0)
            root.json = hash_map_get(&resource->anchors, split.fragment);
        *target = root;
        return root.json != NULL;
    }
    if (follow_pointer(resources, root, str_skip(split.fragment, 1), target))
        return true;

    /* Confluent lets `definitions` be reached as `$defs`. */
    Str prefix = STR("/$defs/");
    root.json = json_get(root.json, "definitions");
    return root.json && str_starts_with(split.fragment, prefix) &&
           follow_pointer(resources, root, str_skip(split.fragment, prefix.length), target);
}
