#include "registry/change_clock.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/buffer.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/memory.h"

enum {
    SLOT_OF_EVERYTHING,
    SLOT_OF_ANYTHING,
    SLOT_OF_PURGE,
    SLOT_OF_DEFAULTS,
    FIRST_SHARED_SLOT,
    SHARED_SLOT_COUNT = 1 << 17,
};

struct ChangeClock {
    atomic_uint_fast64_t clock;
    atomic_uint_fast64_t touched_at[FIRST_SHARED_SLOT + SHARED_SLOT_COUNT];
};

static uint32_t slot_of(Dependency dependency)
{
    switch (dependency.kind) {
    case DEPENDS_ON_SUBJECT:
    case DEPENDS_ON_ID:
    case DEPENDS_ON_KEY:
    case DEPENDS_ON_GUID:
    case DEPENDS_ON_SUBSCRIPTIONS:
    case DEPENDS_ON_CONTRACT:
        return FIRST_SHARED_SLOT +
               (uint32_t)((hash_bytes(dependency.name) + dependency.kind) % SHARED_SLOT_COUNT);
    case DEPENDS_ON_ANYTHING:
        return SLOT_OF_ANYTHING;
    case DEPENDS_ON_PURGE:
        return SLOT_OF_PURGE;
    case DEPENDS_ON_DEFAULTS:
        return SLOT_OF_DEFAULTS;
    default: /* so a change of an association, which is rare, outdates every basis */
        return SLOT_OF_EVERYTHING;
    }
}

ChangeClock *change_clock_create(void)
{
    return memory_alloc_zeroed(1, sizeof(ChangeClock));
}

void change_clock_destroy(ChangeClock *change_clock)
{
    free(change_clock);
}

Basis basis_begin(const ChangeClock *change_clock)
{
    return (Basis){.as_of = change_clock->clock};
}

void basis_add(Arena *arena, Basis *basis, Dependency dependency)
{
    uint32_t slot = slot_of(dependency);
    if (basis->slots.count == 0 || basis->slots.items[basis->slots.count - 1] != slot)
        LIST_PUSH(arena, &basis->slots, slot);
}

void basis_end_at(Basis *basis, int64_t time)
{
    basis->ends_at = basis->ends_at ? MIN_OF(basis->ends_at, time) : time;
}

bool basis_is_current(const ChangeClock *change_clock, const Basis *basis)
{
    if (basis->ends_at != 0 && clock_now() >= basis->ends_at)
        return false;
    for (size_t i = 0; i < basis->slots.count; i++) {
        if (change_clock->touched_at[basis->slots.items[i]] > basis->as_of)
            return false;
    }
    return change_clock->touched_at[SLOT_OF_EVERYTHING] <= basis->as_of;
}

void change_clock_touch(ChangeClock *change_clock, Dependency dependency)
{
    uint64_t next_tick = change_clock->clock + 1;
    change_clock->touched_at[slot_of(dependency)] = next_tick;
    change_clock->touched_at[SLOT_OF_ANYTHING] = next_tick;
}

void change_clock_tick(ChangeClock *change_clock)
{
    change_clock->clock++;
}

/* One a line: the kind's letter, then the name. */
Str dependencies_print(Arena *arena, DependencyList dependencies)
{
    Buffer printed = {.arena = arena};
    for (size_t i = 0; i < dependencies.count; i++) {
        buffer_append_char(&printed, (char)dependencies.items[i].kind);
        buffer_append(&printed, dependencies.items[i].name);
        buffer_append_char(&printed, '\n');
    }
    return buffer_text(&printed);
}

void change_clock_touch_printed(ChangeClock *change_clock, Str printed)
{
    change_clock_touch(change_clock, (Dependency){.kind = DEPENDS_ON_ANYTHING});
    Str line;
    while (str_next_piece(&printed, '\n', &line)) {
        if (line.length > 0)
            change_clock_touch(change_clock,
                               (Dependency){(DependencyKind)line.data[0], str_skip(line, 1)});
    }
}
