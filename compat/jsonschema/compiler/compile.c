#include "compat/jsonschema/compiler/compile.h"

#include "base/utf8.h"
#include "compat/jsonschema/compiler/analysis.h"
#include "compat/jsonschema/compiler/compiler.h"
#include "compat/jsonschema/compiler/uri.h"

enum {
    /* Scopes can multiply. Past these, a reference that would need another one is opaque. */
    MAX_COPIED_WEIGHT = 1 << 19,
    MAX_SCOPE_DEPTH = 32,

    LONGEST_QUOTE = 200,
};

struct Scope {
    const Scope *outer;
    const SchemaResource *resource;
    size_t depth;
};

void subschema_fault(const Subschema *subschema, SourcePosition position, const char *format, ...)
{
    Compiler *compiler = subschema->compiler;
    if (subschema->task.resource->schema != compiler->schema || compiler->document->fault.data)
        return;
    va_list arguments;
    va_start(arguments, format);
    compiler->document->fault = str_format_list(compiler->arena, format, arguments);
    va_end(arguments);
    compiler->document->fault_position = position;
}

Keyword *subschema_add(Subschema *subschema, KeywordKind kind, KindSet applies_to, Word word,
                       size_t child_count)
{
    Compiler *compiler = subschema->compiler;
    const JsonMember *member = subschema->words[word];
    Keyword keyword = {.kind = kind, .applies_to = applies_to, .position = member->position};
    keyword.name = dialect_rule(subschema->task.resource->dialect, member->key)->name.data;
    if (child_count > 0)
        keyword.children = ARENA_ARRAY(compiler->arena, const Node *, child_count);
    keyword.child_count = child_count;
    LIST_PUSH(compiler->scratch, &compiler->keywords, keyword);
    return &compiler->keywords.items[compiler->keywords.count - 1];
}

static void add_opaque(Subschema *subschema, KindSet applies_to, Word word, Opaque opaque)
{
    subschema_add(subschema, KEYWORD_OPAQUE, applies_to, word, 0)->opaque =
        arena_copy(subschema->compiler->arena, &opaque, sizeof opaque);
}

void subschema_add_opaque(Subschema *subschema, KindSet applies_to, Word word, const Json *identity,
                          Str reason)
{
    add_opaque(subschema, applies_to, word, (Opaque){value_fingerprint(identity), reason});
}

const Regex *subschema_regex(Subschema *subschema, Str source, SourcePosition position, Str *reason)
{
    Compiler *compiler = subschema->compiler;
    const Regex *regex = hash_map_get(&compiler->regexes, source);
    Error error = {0};
    if (regex)
        return regex;
    if (regex_compile(compiler->arena, source, &regex, &error)) {
        hash_map_put(compiler->scratch, &compiler->regexes, source, regex);
        return regex;
    }
    *reason = str_format(compiler->arena, "the pattern \"%.*s\" is not valid: %s",
                         STR_ARG(utf8_truncate(source, LONGEST_QUOTE)), error.message);
    subschema_fault(subschema, position, "%s", reason->data);
    return NULL;
}

/* The outermost resource of the scope that has this dynamic anchor, or NULL. */
static const SchemaResource *scope_find(const Scope *scope, Str name)
{
    const SchemaResource *outermost = NULL;
    for (; scope; scope = scope->outer) {
        if (hash_map_get(&scope->resource->dynamic_anchors, name))
            outermost = scope->resource;
    }
    return outermost;
}

static const Scope *scope_enter(Compiler *compiler, const Scope *outer,
                                const SchemaResource *resource)
{
    if (resource->dynamic_names.count == 0)
        return outer;
    const Scope *scope = hash_map_get_pair(&compiler->scopes, outer, resource);
    if (scope)
        return scope;
    scope = outer;
    for (size_t i = 0; i < resource->dynamic_names.count && scope == outer; i++) {
        if (!scope_find(outer, resource->dynamic_names.items[i])) {
            Scope inner = {outer, resource, outer ? outer->depth + 1 : 1};
            scope = arena_copy(compiler->scratch, &inner, sizeof inner);
        }
    }
    hash_map_put_pair(compiler->scratch, &compiler->scopes, outer, resource, scope);
    return scope;
}

static Node *new_node(Compiler *compiler, const Schema *schema, const Json *json)
{
    Node *node = ARENA_NEW(compiler->arena, Node);
    *node = (Node){.json = json, .schema = schema, .index = (uint32_t)compiler->nodes.count};
    LIST_PUSH(compiler->scratch, &compiler->nodes, node);
    return node;
}

static const Node *node_at(Compiler *compiler, Location location, const Scope *scope)
{
    scope = scope_enter(compiler, scope, location.resource);
    Node *node = hash_map_get_pair(&compiler->nodes_by_place, location.json, scope);
    if (node)
        return node;
    node = new_node(compiler, location.resource->schema, location.json);
    hash_map_put_pair(compiler->scratch, &compiler->nodes_by_place, location.json, scope, node);
    LIST_PUSH(compiler->scratch, &compiler->queue, (Task){node, location.resource, scope});
    if (scope && hash_map_get_pair(&compiler->first_nodes, location.json, NULL))
        compiler->copied_weight += value_weight(location.json);
    else if (scope)
        hash_map_put_pair(compiler->scratch, &compiler->first_nodes, location.json, NULL, node);
    return node;
}

const Node *subschema_child(Subschema *subschema, const Json *json)
{
    Compiler *compiler = subschema->compiler;
    const Task *task = &subschema->task;
    if (json && json->kind != JSON_OBJECT && json->kind != JSON_BOOLEAN) {
        subschema_fault(subschema, json->position,
                        "expected a schema, which is an object or a boolean, found %s",
                        json_kind_name(json->kind));
        json = NULL;
    }
    if (!json)
        return new_node(compiler, task->node->schema, json_boolean(true));
    return node_at(compiler, resources_enter(&compiler->resources, task->resource, json),
                   task->scope);
}

const Node *subschema_implied_child(Subschema *subschema, const Json *json, Keyword keyword)
{
    Node *node = new_node(subschema->compiler, subschema->task.node->schema, json);
    node->keywords = arena_copy(subschema->compiler->arena, &keyword, sizeof keyword);
    node->keyword_count = 1;
    return node;
}

/* A reference to a dynamic anchor leads to the outermost anchor of that name. */
static Location redirect(Subschema *subschema, Str reference, Location target)
{
    Str name = uri_split(subschema->compiler->scratch, reference).fragment;
    const SchemaResource *outermost = scope_find(subschema->task.scope, name);
    if (!outermost || !hash_map_get(&target.resource->dynamic_anchors, name))
        return target;
    return (Location){hash_map_get(&outermost->dynamic_anchors, name), outermost};
}

static void compile_unresolved(Subschema *subschema, Word word)
{
    Compiler *compiler = subschema->compiler;
    const JsonMember *member = subschema->words[word];
    Str reference = member->value->string;
    Str address = uri_split(compiler->scratch, reference).address;
    JsonSchemaDraft draft;
    Opaque opaque = {.identity = value_fingerprint(member->value)};
    const char *problem = address.length == 0 ? "leads nowhere in this schema"
                                              : "leads nowhere in this schema or its references, "
                                                "and nothing is ever fetched";
    bool known = dialect_draft_named(address, &draft);
    opaque.metaschema = known && dialect_draft_named(reference, &draft);
    opaque.reason = str_format(compiler->arena, "%.*s \"%.*s\" %s", STR_ARG(member->key),
                               STR_ARG(utf8_truncate(reference, LONGEST_QUOTE)),
                               known ? "leads to a metaschema, which is not built in" : problem);
    if (!known)
        subschema_fault(subschema, member->value->position, "%s", opaque.reason.data);
    add_opaque(subschema, KINDS_ALL, word, opaque);
}

static Fingerprint fingerprint_texts(Compiler *compiler)
{
    SchemaImportList imports = schema_all_imports(compiler->scratch, &compiler->schema->source);
    Fingerprint whole = hash_fingerprint(compiler->schema->source.text);
    for (size_t i = 0; i < imports.count; i++) {
        whole = fingerprint_join(whole, hash_fingerprint(imports.items[i].name));
        whole = fingerprint_join(whole, hash_fingerprint(imports.items[i].schema->source.text));
    }
    return whole;
}

/* Such a reference is known to mean the same only at the same place in the same texts. */
static void compile_out_of_scopes(Subschema *subschema, Word word)
{
    Compiler *compiler = subschema->compiler;
    if (fingerprint_equal(compiler->texts, (Fingerprint){0}))
        compiler->texts = fingerprint_texts(compiler);
    Fingerprint place = {subschema->task.node->index, word};
    add_opaque(subschema, KINDS_ALL, word,
               (Opaque){fingerprint_join(compiler->texts, place),
                        STR("dynamic references lead to too many different places")});
}

static void compile_reference(Subschema *subschema, Word word)
{
    Compiler *compiler = subschema->compiler;
    const Task *task = &subschema->task;
    if (!subschema->words[word])
        return;
    const Json *reference = subschema->words[word]->value;
    Location target;
    if (!resources_resolve(&compiler->resources, task->resource, reference->string, &target) ||
        (target.json->kind != JSON_OBJECT && target.json->kind != JSON_BOOLEAN)) {
        compile_unresolved(subschema, word);
    } else if (compiler->copied_weight > MAX_COPIED_WEIGHT ||
               (task->scope && task->scope->depth > MAX_SCOPE_DEPTH)) {
        compile_out_of_scopes(subschema, word);
    } else {
        if (word != WORD_REF)
            target = redirect(subschema, reference->string, target);
        const Node *node = node_at(compiler, target, task->scope);
        subschema_add(subschema, KEYWORD_REFERENCE, KINDS_ALL, word, 1)->children[0] = node;
    }
}

/* From 2019-09 on, a definition is vetted even if nothing uses it. */
static void compile_definitions(Subschema *subschema, Word word)
{
    const JsonMember *member = subschema->words[word];
    const SchemaResource *resource = subschema->task.resource;
    if (!member || member->value->kind != JSON_OBJECT || resource->dialect.draft < DRAFT_2019 ||
        resource->schema != subschema->compiler->schema)
        return;
    for (size_t i = 0; i < member->value->object.count; i++)
        subschema_child(subschema, member->value->object.items[i].value);
}

static void collect_words(Subschema *subschema)
{
    const Json *json = subschema->task.node->json;
    SchemaDialect dialect = subschema->task.resource->dialect;
    bool only_reference = dialect.draft <= DRAFT_7 && json_get_string(json, "$ref").data;
    for (size_t i = 0; i < json->object.count; i++) {
        const JsonMember *member = &json->object.items[i];
        const WordRule *rule = dialect_rule(dialect, member->key);
        if (!rule || (only_reference && rule->word != WORD_REF && rule->word != WORD_SCHEMA))
            continue;
        if (word_rule_allows(rule, member->value))
            subschema->words[rule->word] = member;
        else
            subschema_fault(subschema, member->value->position, "\"%s\" must be %s, not %s",
                            rule->name.data,
                            word_rule_expectation(subschema->compiler->scratch, rule).data,
                            json_kind_name(member->value->kind));
    }
}

static void fill_node(Compiler *compiler, Task task)
{
    Node *node = task.node;
    compiler->keywords.count = 0;
    if (node->json->kind == JSON_OBJECT) {
        Subschema subschema = {.compiler = compiler, .task = task};
        collect_words(&subschema);
        compile_assertions(&subschema);
        compile_reference(&subschema, WORD_REF);
        compile_reference(&subschema, WORD_DYNAMIC_REF);
        compile_reference(&subschema, WORD_RECURSIVE_REF);
        compile_applicators(&subschema);
        compile_definitions(&subschema, WORD_DEFS);
        compile_definitions(&subschema, WORD_DEFINITIONS);
    } else if (!node->json->boolean) {
        LIST_PUSH(compiler->scratch, &compiler->keywords,
                  (Keyword){KEYWORD_TYPE, KINDS_ALL, "false", node->json->position});
    }
    node->keyword_count = compiler->keywords.count;
    node->keywords = arena_copy(compiler->arena, compiler->keywords.items,
                                node->keyword_count * sizeof(Keyword));
}

void jsonschema_compile(Arena *arena, const Schema *schema, JsonSchemaDocument *document)
{
    SCOPED(arena_release) Arena scratch = {0};
    Compiler compiler = {
        .arena = arena, .scratch = &scratch, .schema = schema, .document = document};
    Location root = resources_open(&compiler.resources, &scratch, schema, document->root);
    document->compiled = node_at(&compiler, root, NULL);
    for (size_t i = 0; i < compiler.queue.count; i++)
        fill_node(&compiler, compiler.queue.items[i]);
    analyse_nodes(arena, &scratch, compiler.nodes.items, compiler.nodes.count);
}
