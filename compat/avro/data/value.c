#include "compat/avro/value.h"

#include "base/buffer.h"
#include "base/utf8.h"

/* A message must keep room for its cause. */
enum {
    MOST_SHOWN_STEPS = 8,
    LONGEST_SHOWN_NAME = 64,
};

AvroValue avro_union_value(Arena *arena, const AvroType *type, AvroValue chosen)
{
    size_t branch = 0;
    while (type->branches.items[branch] != chosen.type)
        branch++;
    return (AvroValue){type, .chosen = arena_copy(arena, &chosen, sizeof chosen), .branch = branch};
}

static void append_path(Buffer *out, const AvroPath *path, size_t steps)
{
    if (path->parent && steps > 1)
        append_path(out, path->parent, steps - 1);
    else if (path->parent)
        buffer_append_text(out, "…");
    if (!path->name.data) {
        buffer_format(out, "[%zu]", path->index);
        return;
    }
    buffer_append_text(out, path->parent ? "." : "");
    buffer_append(out, utf8_truncate(path->name, LONGEST_SHOWN_NAME));
}

bool avro_fail_at(const AvroPath *path, Error *error)
{
    if (!path)
        return false;
    SCOPED(arena_release) Arena scratch = {0};
    Buffer out = {.arena = &scratch};
    append_path(&out, path, MOST_SHOWN_STEPS);
    return error_wrap(error, "%s", buffer_text(&out).data);
}
