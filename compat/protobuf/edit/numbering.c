#include "compat/protobuf/edit/numbering.h"

/* Protobuf keeps these field numbers for itself. */
enum {
    FIRST_INTERNAL_NUMBER = 19000,
    LAST_INTERNAL_NUMBER = 19999,
};

typedef struct {
    int64_t first;
    int64_t last;
} Span;

typedef LIST_OF(Span) SpanList;

/* One version of the type. */
typedef struct {
    const ProtoType *type;
    ProtoMemberList members;
    HashMap by_name;
    HashMap by_number;
    HashMap reused;  /* the positions at which a finding has another type for a number */
    SpanList barred; /* reserved, or left to extensions; in order, and apart */
} Side;

ProtoMemberList proto_members(Arena *arena, const ProtoType *type)
{
    ProtoMemberList members = {0};
    for (size_t i = 0; i < type->fields.count; i++) {
        const ProtoField *field = &type->fields.items[i];
        LIST_PUSH(arena, &members,
                  (ProtoMember){field->name, field->number, field->position, field});
    }
    for (size_t i = 0; i < type->values.count; i++) {
        const ProtoEnumValue *value = &type->values.items[i];
        LIST_PUSH(arena, &members, (ProtoMember){value->name, value->number, value->position});
    }
    return members;
}

const ProtoMember *proto_member_at(const ProtoType *type, ProtoMemberList members,
                                   SchemaPlace place)
{
    for (size_t i = 0; place.schema == type->file->schema && i < members.count; i++) {
        SourcePosition position = members.items[i].position;
        if (position.line == place.position.line && position.column == place.position.column)
            return &members.items[i];
    }
    return NULL;
}

static void add_spans(Arena *arena, SpanList *spans, ProtoRangeList ranges)
{
    for (size_t i = 0; i < ranges.count; i++) {
        if (!ranges.items[i].name.data)
            LIST_PUSH(arena, spans, (Span){ranges.items[i].first, ranges.items[i].last});
    }
}

static int compare_spans(const void *left, const void *right)
{
    int64_t difference = ((const Span *)left)->first - ((const Span *)right)->first;
    return (difference > 0) - (difference < 0);
}

static SpanList barred_numbers(Arena *arena, const ProtoType *type)
{
    SpanList spans = {0};
    SpanList joined = {0};
    add_spans(arena, &spans, type->reserved);
    add_spans(arena, &spans, type->extension_ranges);
    if (type->kind != PROTO_ENUM)
        LIST_PUSH(arena, &spans, (Span){FIRST_INTERNAL_NUMBER, LAST_INTERNAL_NUMBER});
    list_sort(spans.items, spans.count, sizeof(Span), compare_spans);
    for (size_t i = 0; i < spans.count; i++) {
        Span *last = joined.count ? &joined.items[joined.count - 1] : NULL;
        if (last && spans.items[i].first <= last->last)
            last->last = MAX_OF(last->last, spans.items[i].last);
        else
            LIST_PUSH(arena, &joined, spans.items[i]);
    }
    return joined;
}

/* The span that has `number`, or NULL. */
static const Span *barring(const Side *side, int64_t number)
{
    for (size_t low = 0, high = side->barred.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const Span *span = &side->barred.items[middle];
        if (number < span->first)
            high = middle;
        else if (number > span->last)
            low = middle + 1;
        else
            return span;
    }
    return NULL;
}

static Str number_key(const ProtoMember *member)
{
    return (Str){(const char *)&member->number, sizeof member->number};
}

static Side side_of(Arena *arena, const ProtoType *type)
{
    Side side = {type, proto_members(arena, type), .barred = barred_numbers(arena, type)};
    for (size_t i = 0; i < side.members.count; i++) {
        const ProtoMember *member = &side.members.items[i];
        hash_map_add(arena, &side.by_name, member->name, member);
        hash_map_add(arena, &side.by_number, number_key(member), member);
    }
    return side;
}

static bool has_same_type(const ProtoMember *left, const ProtoMember *right)
{
    if (!left->field || !right->field)
        return true;
    const ProtoType *first = left->field->type.definition;
    const ProtoType *second = right->field->type.definition;
    return left->field->type.kind == right->field->type.kind &&
           left->field->map_key == right->field->map_key &&
           (!first || !second || str_equal(first->full_name, second->full_name));
}

static Str position_key(const SourcePosition *position)
{
    return (Str){(const char *)position, sizeof *position};
}

static bool is_of_reuse(FindingRule rule)
{
    return rule == FINDING_FIELD_NUMBER_REUSED || rule == FINDING_FIELD_KIND_CHANGED ||
           rule == FINDING_FIELD_SCALAR_KIND_CHANGED || rule == FINDING_FIELD_NAMED_TYPE_CHANGED;
}

static void note_reuses(Arena *arena, Side *now, FindingList findings)
{
    for (size_t i = 0; i < findings.count; i++) {
        SchemaPlace place = finding_place_in_new(&findings.items[i]);
        if (place.schema == now->type->file->schema && is_of_reuse(findings.items[i].rule))
            hash_map_put(arena, &now->reused, str_copy(arena, position_key(&place.position)), now);
    }
}

/* Whether `member`, whose name is new, has a number that means something else in `old`. */
static bool needs_unused_number(const Side *old, const Side *now, const ProtoMember *member,
                                bool *is_left_free)
{
    const ProtoMember *owner = hash_map_get(&old->by_number, number_key(member));
    *is_left_free = !owner || !hash_map_get(&now->by_name, owner->name);
    if (!owner)
        return barring(old, member->number);
    return !*is_left_free || (!has_same_type(owner, member) &&
                              hash_map_get(&now->reused, position_key(&member->position)));
}

static int64_t next_unused(const Side *old, const Side *now, int64_t number)
{
    for (;;) {
        const Span *span = barring(old, number + 1);
        span = span ? span : barring(now, number + 1);
        if (!span)
            return number + 1;
        number = span->last;
    }
}

/* An author who changed the type too, or reserved the old number, meant to leave it. */
static int32_t number_to_keep(const Side *now, const ProtoMember *member, const ProtoMember *former)
{
    bool goes_back = former && has_same_type(former, member) && !barring(now, former->number);
    return (goes_back ? former : member)->number;
}

Numbering proto_plan_numbering(Arena *arena, const ProtoType *old_type, const ProtoType *changed,
                               FindingList findings)
{
    Side old = side_of(arena, old_type);
    Side now = side_of(arena, changed);
    Numbering plan = {0};
    ProtoMemberList displaced = {0};
    int64_t highest = 0;
    note_reuses(arena, &now, findings);
    for (size_t i = 0; i < old.members.count; i++)
        highest = MAX_OF(highest, old.members.items[i].number);
    for (size_t i = 0; i < now.members.count; i++) {
        ProtoMember member = now.members.items[i];
        const ProtoMember *former = hash_map_get(&old.by_name, member.name);
        bool is_left_free;
        if (!former && needs_unused_number(&old, &now, &member, &is_left_free)) {
            LIST_PUSH(arena, &displaced, member);
            if (is_left_free && !barring(&now, member.number))
                LIST_PUSH(arena, &plan.reserved, member.number);
            continue;
        }
        member.number = number_to_keep(&now, &member, former);
        highest = MAX_OF(highest, member.number);
        if (member.number != now.members.items[i].number)
            LIST_PUSH(arena, &plan.moved, member);
    }
    for (size_t i = 0; i < displaced.count; i++) {
        highest = next_unused(&old, &now, highest);
        if (highest > PROTO_MAX_FIELD_NUMBER)
            return (Numbering){0};
        displaced.items[i].number = (int32_t)highest;
        LIST_PUSH(arena, &plan.moved, displaced.items[i]);
    }
    return plan;
}
