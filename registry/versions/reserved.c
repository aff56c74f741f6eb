#include "registry/versions/reserved.h"

#include "registry/versions/metadata.h"

typedef struct {
    StrList in_order;
    HashMap by_name;
} ReservedNames;

static ReservedNames read_reserved(Arena *arena, Str metadata)
{
    ReservedNames names = {0};
    Str rest = metadata_property(arena, metadata, PROPERTY_RESERVED);
    Str name;
    while (str_next_piece(&rest, ',', &name)) {
        name = str_trim(name);
        if (name.length > 0 && !hash_map_add(arena, &names.by_name, name, name.data))
            LIST_PUSH(arena, &names.in_order, name);
    }
    return names;
}

static bool has_room(const Check *check)
{
    return check->compatible || check->findings.count < COMPARISON_MAX_FINDINGS;
}

void reserved_check_unused(Check *check, Str metadata)
{
    Arena *arena = check->arena;
    ReservedNames reserved = read_reserved(arena, metadata);
    if (reserved.in_order.count == 0)
        return;
    Outline outline = check->proposed->format->outline(arena, check->proposed);
    for (size_t i = 0; i < outline.count && has_room(check); i++) {
        const Element *field = &outline.items[i];
        if (!field->top_level || !hash_map_get(&reserved.by_name, field->name))
            continue;
        Finding finding = {
            .rule = FINDING_FIELD_CONFLICTS_WITH_RESERVED_FIELD,
            .severity = SEVERITY_BREAKING,
            .path = field->path,
            .message = str_format(arena, "field \"%.*s\" has a name that confluent:reserved lists",
                                  STR_ARG(field->name)),
            .fix = STR("give the field another name"),
            .no_witness = STR("this is a rule about names, which no record breaks"),
            .in_reader = field->place,
        };
        check_add(check, finding);
    }
}

void reserved_check_kept(Check *check, Str metadata, const Version *previous)
{
    Arena *arena = check->arena;
    ReservedNames now = read_reserved(arena, metadata);
    StrList before = read_reserved(arena, previous->schema.content.metadata).in_order;
    for (size_t i = 0; i < before.count && has_room(check); i++) {
        if (hash_map_get(&now.by_name, before.items[i]))
            continue;
        Finding finding = {
            .rule = FINDING_RESERVED_FIELD_REMOVED,
            .severity = SEVERITY_BREAKING,
            .path = before.items[i],
            .message = str_format(
                arena, "version %d reserves the name \"%.*s\", and the new schema does not",
                previous->number, STR_ARG(before.items[i])),
            .fix = STR("keep the name in the metadata property confluent:reserved"),
            .no_witness = STR("this is a rule about names, which no record breaks"),
            .version = previous->number,
            .against = str_format(arena, "version %d", previous->number),
        };
        check_add(check, finding);
    }
}
