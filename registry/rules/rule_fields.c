#include "registry/rules/rule_fields.h"

#include "base/json_build.h"
#include "registry/rules/rule_mentions.h"
#include "registry/rules/rule_set.h"
#include "registry/versions/parsed.h"

/* Where more fields than this share a name, no time goes into telling them apart. */
enum {
    MOST_NAMESAKES = 16
};

typedef LIST_OF(const Element *) ElementList;

typedef struct {
    HashMap by_name;   /* → ElementList */
    HashMap top_level; /* name → Element */
} Fields;

typedef struct {
    Check *check;
    const Version *latest;
    Fields before;
    Fields after;
    HashMap tagged; /* a tag → StrList of the names that the metadata gives it to */
    HashMap warned; /* the elements */
} Inquiry;

static Fields fields_of(Arena *arena, const Schema *schema)
{
    Outline outline = schema->format->outline(arena, schema);
    Fields fields = {0};
    for (size_t i = 0; i < outline.count; i++) {
        const Element *field = &outline.items[i];
        if (field->kind != ELEMENT_FIELD || field->is_unused)
            continue;
        ElementList *namesakes = hash_map_get(&fields.by_name, field->name);
        if (!namesakes) {
            namesakes = ARENA_NEW(arena, ElementList);
            hash_map_put(arena, &fields.by_name, field->name, namesakes);
        }
        LIST_PUSH(arena, namesakes, field);
        if (field->top_level)
            hash_map_put(arena, &fields.top_level, field->name, field);
    }
    return fields;
}

static ElementList fields_named(const Fields *fields, Str name)
{
    const ElementList *namesakes = hash_map_get(&fields->by_name, name);
    return namesakes ? *namesakes : (ElementList){0};
}

/* A field's path starts with that of its owner, or with the name of its owner's type. */
static bool is_inside(const Element *field, const Element *owner)
{
    Str home;
    Str name;
    if (!str_split_last(field->path, '.', &home, &name))
        return false;
    return str_equal(home, owner->path) || str_contains(owner->type, home);
}

/* NULL unless the mention says where the field is, and it is there. */
static const Element *find_exactly(const Fields *fields, Mention mention)
{
    if (mention.is_at_top)
        return hash_map_get(&fields->top_level, mention.name);
    ElementList namesakes = fields_named(fields, mention.name);
    ElementList owners =
        mention.owner.data ? fields_named(fields, mention.owner) : (ElementList){0};
    if (namesakes.count > MOST_NAMESAKES || owners.count > MOST_NAMESAKES)
        return NULL;
    for (size_t i = 0; i < namesakes.count; i++) {
        for (size_t k = 0; k < owners.count; k++) {
            if (is_inside(namesakes.items[i], owners.items[k]))
                return namesakes.items[i];
        }
    }
    return NULL;
}

/* The field that the mention led to and no longer does, or NULL. */
static const Element *find_lost(const Inquiry *inquiry, Mention mention)
{
    ElementList before = fields_named(&inquiry->before, mention.name);
    ElementList after = fields_named(&inquiry->after, mention.name);
    const Element *exact = find_exactly(&inquiry->before, mention);
    if (exact && (mention.is_at_top || after.count < before.count))
        return find_exactly(&inquiry->after, mention) ? NULL : exact;
    return before.count > 0 && after.count == 0 ? before.items[0] : NULL;
}

/* `how` completes "the rule …". */
static void warn_if_lost(Inquiry *inquiry, Mention mention, const Json *rule, const char *how)
{
    Check *check = inquiry->check;
    const Element *field = find_lost(inquiry, mention);
    if (!field || hash_map_get_pair(&inquiry->warned, field, NULL) ||
        inquiry->warned.count >= COMPARISON_MAX_FINDINGS)
        return;
    hash_map_put_pair(check->arena, &inquiry->warned, field, NULL, field);
    Str name = json_get_string(rule, "name");
    Finding finding = {
        .rule = FINDING_RULE_FIELD_REMOVED,
        .severity = SEVERITY_WARNING,
        .path = field->path,
        .message = str_format(check->arena,
                              "field \"%.*s\" is gone, but the new version has the rule \"%.*s\", "
                              "which %s",
                              STR_ARG(field->path), STR_ARG(name), how),
        .fix = STR("keep the field under that name, or register the schema with a ruleSet and "
                   "metadata that fit it"),
        .no_witness = STR("clients run the rules, so only they can show this"),
        .in_writer = field->place,
        .version = inquiry->latest->number,
        .against = str_format(check->arena, "version %d", inquiry->latest->number),
    };
    check_add(check, finding);
}

/* Tags in the text go along with a field that is renamed. Those in the metadata stay behind. */
static HashMap names_by_tag(Arena *arena, Str metadata)
{
    HashMap names = {0};
    JsonMemberList paths = json_members(json_get(json_reread(arena, metadata), "tags"));
    for (size_t i = 0; i < paths.count; i++) {
        Str name = paths.items[i].key;
        Str scope;
        str_split_last(name, '.', &scope, &name);
        JsonList tags = json_items(paths.items[i].value);
        for (size_t k = 0; k < tags.count; k++) {
            Str tag = json_string_of(tags.items[k]);
            StrList *list = hash_map_get(&names, tag);
            if (!list) {
                list = ARENA_NEW(arena, StrList);
                hash_map_put(arena, &names, tag, list);
            }
            LIST_PUSH(arena, list, name);
        }
    }
    return names;
}

static void check_rule(Inquiry *inquiry, const Json *rule)
{
    if (json_get_boolean(rule, "disabled"))
        return;
    MentionList mentions = rule_mentions(inquiry->check->arena, rule);
    for (size_t i = 0; i < mentions.count; i++)
        warn_if_lost(inquiry, mentions.items[i], rule, "names it");
    JsonList tags = json_items(json_get(rule, "tags"));
    for (size_t i = 0; i < tags.count; i++) {
        StrList *names = hash_map_get(&inquiry->tagged, json_string_of(tags.items[i]));
        while (names && names->count > 0) /* one rule is enough to name */
            warn_if_lost(inquiry, (Mention){names->items[--names->count]}, rule,
                         "finds it by a tag that the metadata gives to that name");
    }
}

bool rule_fields_check(Session *session, const Version *latest, const Content *proposed,
                       Check *check, Error *error)
{
    Arena *arena = check->arena;
    const Schema *earlier;
    if (!latest || !proposed->rule_set.data)
        return true;
    if (!parsed_schema(session, &latest->schema, &earlier, error))
        return error->code == ERROR_INVALID_SCHEMA;
    Inquiry inquiry = {
        .check = check,
        .latest = latest,
        .before = fields_of(arena, earlier),
        .after = fields_of(arena, check->proposed),
        .tagged = names_by_tag(arena, proposed->metadata),
    };
    JsonList rules =
        rule_set_without_new_migrations(arena, proposed->rule_set, latest->schema.content.rule_set);
    for (size_t i = 0; i < rules.count; i++)
        check_rule(&inquiry, rules.items[i]);
    return true;
}
