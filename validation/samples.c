#include "validation/samples.h"

#include "base/json_writer.h"
#include "base/utf8.h"
#include "compat/violations.h"
#include "validation/tally.h"

enum {
    LONGEST_VALUE = 80
};

static Str shorten(Str text)
{
    return utf8_truncate(text, LONGEST_SAMPLE_TEXT);
}

static int64_t lines_into_record(const Json *value)
{
    return value && value->position.line > 0 ? value->position.line - 1 : 0;
}

/* The cell that `value` was read from, where that is spelled otherwise. */
static const Json *as_written(Arena *arena, const Record *record, const Json *value)
{
    for (size_t i = 0; record->cell_values && i < record->cells.count; i++) {
        Str cell = record->cells.items[i];
        if (value == &record->cell_values[i])
            return str_equal(json_print(arena, value, JSON_COMPACT), cell)
                       ? value
                       : json_new_string(arena, cell);
    }
    return value;
}

static Str show_value(Arena *arena, const Json *value)
{
    Json shortened = *value;
    Str *text = value->kind == JSON_NUMBER ? &shortened.number : &shortened.string;
    if ((value->kind == JSON_NUMBER || value->kind == JSON_STRING) &&
        text->length > LONGEST_VALUE) {
        *text = str_concat(arena, utf8_truncate(*text, LONGEST_VALUE), STR("…"));
        shortened = (Json){JSON_STRING, .string = *text};
    }
    Str shown = json_print(arena, &shortened, JSON_COMPACT);
    return shown.length <= LONGEST_SAMPLE_TEXT ? shown : (Str){0};
}

/* The value in a slot, or NULL if it is missing. Appends the way there, as "items[2].price". A
 * map's keys are data, and so stand in no path. */
static const Json *locate(const PlanNode *node, const Array *array, size_t slot,
                          const Json *document, Buffer *path)
{
    if (!node->parent)
        return document;
    size_t parent_slot = array_parent_slot(array, slot);
    const Json *holder = locate(node->parent, array->parent, parent_slot, document, path);
    if (!array_is_of_entries(array)) {
        buffer_append_text(path, node->parent->parent ? "." : "");
        buffer_append(path, node->property ? node->property->name : node->field->name);
        return json_find(holder, node->field->name);
    }
    size_t index = slot - array->parent->entry_offsets[parent_slot];
    buffer_format(path, "[%zu]", index);
    if (json_is(holder, JSON_ARRAY) && index < holder->array.count)
        return holder->array.items[index];
    if (!json_is(holder, JSON_OBJECT) || index >= holder->object.count)
        return NULL;
    const JsonMember *entry = &holder->object.items[index];
    return node == node->parent->keys ? json_new_string(path->arena, entry->key) : entry->value;
}

/* Only a scalar is known to hold nothing secret, and only if it stands in its own column. Text in
 * place of an object or an array may well spell one. */
static bool may_be_secret(const BatchBreaches *found, const PlanNode *node, const Record *record,
                          const Json *value)
{
    return !node->parent || node->has_secrets || (value && value->kind >= JSON_ARRAY) ||
           (record->is_ragged && found->plan->root.has_secrets);
}

static void show(Arena *arena, const Json *value, bool is_secret, CheckSample *sample)
{
    if (!value || value->kind == JSON_NULL)
        return;
    sample->is_masked = is_secret;
    sample->value = is_secret ? (Str){0} : show_value(arena, value);
}

static CheckSample sample_of_key(Arena *arena, const BatchBreaches *found, const Breach *breach,
                                 size_t index, const Record *record)
{
    CheckSample sample = {.field = breach->check->field};
    Json *parts = json_new_array(arena);
    bool is_secret = breach->is_key_secret;
    for (size_t i = 0; i < breach->key.count; i++) {
        size_t field = breach->key.items[i];
        const PlanNode *node = found->plan->fields.items[field];
        const Json *part = locate(node, found->fields[field], index, record->view.document,
                                  &(Buffer){.arena = arena});
        sample.line = breach->key.count == 1 ? lines_into_record(part) : 0;
        is_secret |= may_be_secret(found, node, record, part);
        json_append(arena, parts, part ? as_written(arena, record, part) : json_null());
    }
    show(arena, breach->key.count == 1 ? parts->array.items[0] : parts, is_secret, &sample);
    return sample;
}

/* A rule's expectation is about the batch, and says little of one record. */
static Str describe_breach(const DataCheck *check, bool is_missing)
{
    static const struct {
        const char *kind;
        Str message;
    } messages[] = {
        {"nullValues", STR_INIT("is null")},
        {"missingValues", STR_INIT("counts as missing")},
        {"invalidValues", STR_INIT("is not a valid value")},
        {"duplicateValues", STR_INIT("repeats an earlier value")},
        {KEYWORD_UNEXPECTED, STR_INIT("is not in the contract")},
        {CHECK_FUTURE, STR_INIT("lies in the future, and does not count for freshness")},
    };
    if (strcmp(check->kind, "required") == 0)
        return is_missing ? STR("is required, but missing") : STR("is required, but null");
    for (size_t i = 0; i < COUNT_OF(messages); i++) {
        if (strcmp(check->kind, messages[i].kind) == 0)
            return messages[i].message;
    }
    return check->expectation;
}

static CheckSample sample_of_value(Arena *arena, const BatchBreaches *found, const Breach *breach,
                                   size_t index, const Record *record)
{
    const PlanNode *node = breach->node;
    Buffer path = {.arena = arena};
    size_t slot =
        bitmap_next(breach->slots, array_first_slot(breach->array, index), breach->slot_count);
    const Json *value = locate(node, breach->array, slot, record->view.document, &path);
    if (breach->unlisted.data) {
        buffer_append_text(&path, node->parent ? "." : "");
        buffer_append(&path, shorten(breach->unlisted));
        value = json_find(value, breach->unlisted);
    }
    CheckSample sample = {.line = lines_into_record(value),
                          .field = shorten(buffer_text(&path)),
                          .message = describe_breach(breach->check, !value)};
    if (value && !breach->unlisted.data)
        show(arena, as_written(arena, record, value), may_be_secret(found, node, record, value),
             &sample);
    return sample;
}

/* Even the one character that a parser quotes may be of a secret. */
static CheckSample sample_of_fault(Str fault, bool has_secrets)
{
    const char *quote = has_secrets ? memmem(fault.data, fault.length, ", found '", 9) : NULL;
    if (quote)
        fault.length = (size_t)(quote - fault.data);
    return (CheckSample){.field = STR(""), .message = shorten(fault)};
}

Reason reason_of_breach(Arena *arena, const BatchBreaches *found, const Breach *breach,
                        size_t index, const Record *record)
{
    Reason reason = {breach->check};
    if (record->fault.data) {
        reason.sample = sample_of_fault(record->fault, found->plan->root.has_secrets);
    } else if (breach->key.count > 0) {
        reason.sample = sample_of_key(arena, found, breach, index, record);
        reason.sample.message = describe_breach(breach->check, false);
    } else {
        reason.sample = sample_of_value(arena, found, breach, index, record);
    }
    return reason;
}

/* "/items/3/price" is counted with "/items/0/price", with a star for the index. */
static Str pointer_without_indexes(Arena *arena, Str pointer)
{
    Buffer field = {.arena = arena};
    Str step;
    for (bool is_first = true; str_next_piece(&pointer, '/', &step); is_first = false) {
        int64_t index;
        buffer_append_text(&field, is_first ? "" : "/");
        buffer_append(&field, str_to_int64(step, &index) ? STR("*") : step);
    }
    return buffer_text(&field);
}

static Reason reason_of_violation(Arena *arena, const Violation *violation)
{
    Str path = shorten(violation->path);
    Str field = pointer_without_indexes(arena, path);
    DataCheck check = {plan_check_id(arena, NULL, field, violation->keyword), violation->keyword,
                       field, .blocking = !violation_only_warns(violation), .per_record = true};
    return (Reason){arena_copy(arena, &check, sizeof check),
                    {.line = lines_into_record(violation->value),
                     .field = {str_data(path), path.length},
                     .message = shorten(violation->message)}};
}

ReasonList reasons_against_schema(Arena *arena, Validator *validator, const Record *record)
{
    ReasonList reasons = {0};
    if (record->fault.data) {
        LIST_PUSH(arena, &reasons,
                  reason_of_violation(arena, &(Violation){STR(""), "syntax", record->fault}));
        return reasons;
    }
    ViolationList violations =
        validator->schema->format->records->validate(validator, arena, &record->view);
    for (size_t i = 0; i < violations.count; i++)
        LIST_PUSH(arena, &reasons, reason_of_violation(arena, &violations.items[i]));
    return reasons;
}
