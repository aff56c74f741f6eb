#include "compat/avro/resolver.h"

#include "compat/avro/data/default_value.h"
#include "compat/avro/describe.h"

#define fail(path, error, ...)                                                                     \
    (error_describe((error), ERROR_MALFORMED, (SourcePosition){0}, __VA_ARGS__),                   \
     avro_fail_at((path), (error)), error_failure())

/* The value being resolved, whose type is no union, and the one being filled in. */
typedef struct {
    AvroResolver *resolver;
    const AvroValue *written;
    const AvroPath *path;
    AvroValue *read;
    Error *error;
} Task;

static bool take_default(AvroResolver *resolver, const AvroField *field, const AvroPath *path,
                         AvroValue *read, Error *error)
{
    if (!field->default_value)
        return fail(path, error, "the record lacks this field, and the reader has no default");
    AvroValue *value = hash_map_get_pair(&resolver->defaults, field, NULL);
    if (!value) {
        Arena *arena = resolver->matcher->arena;
        if (!avro_default_value(arena, field, &resolver->default_steps, read))
            return fail(path, error,
                        "the record lacks this field, and the reader's default is no value of it");
        value = arena_copy(arena, read, sizeof *read);
        hash_map_put_pair(arena, &resolver->defaults, field, NULL, value);
    }
    *read = *value;
    return true;
}

static bool resolve_field(const Task *task, const AvroField *field, AvroFieldSource source,
                          AvroValue *read)
{
    AvroPath here = {task->path, field->name};
    if (source.rival)
        return fail(&here, task->error, "both \"%.*s\" and \"%.*s\" would be read into this field",
                    STR_ARG(source.field->name), STR_ARG(source.rival->name));
    if (!source.field)
        return take_default(task->resolver, field, &here, read, task->error);
    const AvroValue *written = &task->written->items[source.field - task->written->type->fields];
    return avro_resolve(task->resolver, written, field->type, &here, read, task->error);
}

bool avro_resolve_field(AvroResolver *resolver, const AvroValue *written, const AvroType *reader,
                        const AvroField *field, const AvroPath *path, AvroValue *read, Error *error)
{
    const AvroFieldSource *plan =
        avro_plan_fields(resolver->matcher, written->type, reader, resolver->match_rule);
    Task task = {resolver, written, path, read, error};
    return resolve_field(&task, field, plan[field - reader->fields], read);
}

static AvroValue *new_items(const Task *task, size_t count)
{
    AvroValue *items = ARENA_ARRAY(task->resolver->arena, AvroValue, count);
    task->read->items = items;
    task->read->count = count;
    return items;
}

static bool resolve_record(const Task *task)
{
    const AvroType *reader = task->read->type;
    const AvroFieldSource *plan = avro_plan_fields(task->resolver->matcher, task->written->type,
                                                   reader, task->resolver->match_rule);
    AvroValue *items = new_items(task, reader->field_count);
    for (size_t i = 0; i < reader->field_count; i++)
        TRY(resolve_field(task, &reader->fields[i], plan[i], &items[i]));
    return true;
}

static bool resolve_items(const Task *task)
{
    const AvroType *reader = task->read->type;
    size_t stride = reader->kind == AVRO_KIND_MAP ? 2 : 1;
    AvroValue *items = new_items(task, task->written->count);
    for (size_t i = 0; i < task->written->count; i++) {
        const AvroValue *item = &task->written->items[i];
        AvroPath here = {.parent = task->path, .index = i / stride};
        bool is_key = i % stride < stride - 1;
        TRY(avro_resolve(task->resolver, item, is_key ? item->type : reader->element, &here,
                         &items[i], task->error));
    }
    return true;
}

static bool resolve_symbol(const Task *task)
{
    const AvroType *reader = task->read->type;
    Str name = task->written->symbol->name;
    const AvroSymbol *symbol = avro_find_symbol(reader, name);
    task->read->symbol = symbol ? symbol : avro_default_symbol(reader);
    if (!task->read->symbol)
        return fail(task->path, task->error, "enum %.*s has no symbol %.*s",
                    STR_ARG(avro_label(reader)), STR_ARG(name));
    return true;
}

static bool resolve_scalar(const Task *task)
{
    const AvroValue *written = task->written;
    const AvroType *reader = task->read->type;
    if (reader->kind == AVRO_KIND_FIXED && reader->size != written->type->size)
        return fail(task->path, task->error, "found %zu bytes, expected %zu", written->type->size,
                    reader->size);
    *task->read = *written;
    task->read->type = reader;
    if (avro_is_floating(reader) && !avro_is_floating(written->type))
        task->read->real = reader->kind == AVRO_KIND_FLOAT ? (double)(float)written->integer
                                                           : (double)written->integer;
    return true;
}

static bool fail_mismatch(const Task *task)
{
    Arena *arena = task->resolver->arena;
    return fail(task->path, task->error, "found %s, expected %s",
                avro_describe_briefly(arena, task->written->type).data,
                avro_describe_briefly(arena, task->read->type).data);
}

static bool resolve_branch(const Task *task)
{
    AvroResolver *resolver = task->resolver;
    const AvroType *reader = task->read->type;
    const AvroType *branch =
        avro_choose_branch(resolver->matcher, task->written->type, reader, resolver->match_rule);
    if (!branch)
        return fail_mismatch(task);
    AvroValue chosen;
    TRY(avro_resolve(resolver, task->written, branch, task->path, &chosen, task->error));
    *task->read = avro_union_value(resolver->arena, reader, chosen);
    return true;
}

bool avro_resolve(AvroResolver *resolver, const AvroValue *written, const AvroType *reader,
                  const AvroPath *path, AvroValue *read, Error *error)
{
    if (written->type->kind == AVRO_KIND_UNION)
        written = written->chosen;
    *read = (AvroValue){reader};
    Task task = {resolver, written, path, read, error};
    if (reader->kind == AVRO_KIND_UNION)
        return resolve_branch(&task);
    if (!avro_kinds_match(written->type->kind, reader->kind) ||
        !avro_names_resolve(resolver->matcher, written->type, reader))
        return fail_mismatch(&task);
    switch (reader->kind) {
    case AVRO_KIND_RECORD:
        return resolve_record(&task);
    case AVRO_KIND_ARRAY:
    case AVRO_KIND_MAP:
        return resolve_items(&task);
    case AVRO_KIND_ENUM:
        return resolve_symbol(&task);
    default:
        return resolve_scalar(&task);
    }
}
