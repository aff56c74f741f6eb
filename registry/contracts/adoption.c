#include "registry/contracts/adoption.h"

#include "base/buffer.h"
#include "base/json_build.h"
#include "contracts/classify.h"

enum {
    MOST_NAMES_IN_WORDS = 20
};

const char *consumer_state_name(ConsumerState state)
{
    static const char *const names[] = {
        [CONSUMER_CURRENT] = "current",      [CONSUMER_UNAFFECTED] = "unaffected",
        [CONSUMER_SIGNED_OFF] = "signedOff", [CONSUMER_WAITED_FOR] = "waitedFor",
        [CONSUMER_DROPPED] = "lapsed",
    };
    return names[state];
}

/* It was recorded when the major was published, since a later release of the old major can make a
 * difference appear where there was only a number. */
static bool is_major_by_number(const Ledger *ledger, int64_t major)
{
    for (size_t i = 0; i < ledger->versions.count; i++) {
        const ContractVersion *version = ledger->versions.items[i];
        if (version->semver.major == major && contract_version_is_live(version) &&
            version->stored.affects_all)
            return true;
    }
    return false;
}

/* The difference between the ledger's majors `index` and `index + 1`. */
static bool step_after(Adoption *adoption, size_t index, const ContractDiff **step, Error *error)
{
    const Ledger *ledger = adoption->ledger;
    Arena *arena = ledger->session->arena;
    ContractVersion *from = ledger->majors.items[index];
    ContractVersion *to = ledger->majors.items[index + 1];
    *step = hash_map_get_pair(&adoption->steps, from, to);
    if (*step)
        return true;
    const Contract *older;
    const Contract *newer;
    TRY(ledger_read(ledger, from, &older, error));
    TRY(ledger_read(ledger, to, &newer, error));
    ContractDiff *diff = ARENA_NEW(arena, ContractDiff);
    if (is_major_by_number(ledger, to->semver.major))
        diff->claimed = BUMP_MAJOR;
    else
        *diff = contract_diff(arena, older, newer);
    hash_map_put_pair(arena, &adoption->steps, from, to, diff);
    *step = diff;
    return true;
}

static bool has_signed_past(const Consumer *consumer, int64_t major)
{
    return consumer->signoff && consumer->signoff->major > major;
}

bool adoption_place(Adoption *adoption, Consumer *consumer, Error *error)
{
    ContractVersionList majors = adoption->ledger->majors;
    bool has_signed = has_signed_past(consumer, consumer->stored.major);
    int64_t start = has_signed ? consumer->signoff->major : consumer->stored.major;
    consumer->holds = NULL;
    consumer->state = CONSUMER_DROPPED;
    if (majors.count == 0)
        return true;

    size_t index = 0;
    while (index + 1 < majors.count && majors.items[index]->semver.major < start)
        index++;
    if (majors.items[index]->semver.major == start && has_signed)
        consumer->state = CONSUMER_SIGNED_OFF;
    else if (majors.items[index]->semver.major == start)
        consumer->state = index + 1 == majors.count ? CONSUMER_CURRENT : CONSUMER_UNAFFECTED;

    for (; index + 1 < majors.count; index++) {
        const ContractDiff *step;
        TRY(step_after(adoption, index, &step, error));
        if (contract_diff_affects(step, consumer->fields)) {
            consumer->state = CONSUMER_WAITED_FOR;
            break;
        }
    }
    consumer->holds = majors.items[index];
    return true;
}

bool adoption_load(const Ledger *ledger, Adoption *adoption, Error *error)
{
    Session *session = ledger->session;
    StoredConsumerList stored;
    HashMap highest_signoffs = {0};
    *adoption = (Adoption){.ledger = ledger};
    TRY(consumers_of(&session->transaction, ledger->id, &stored, error));
    TRY(signoffs_of(&session->transaction, ledger->id, &adoption->signoffs, error));
    for (size_t i = 0; i < adoption->signoffs.count; i++) {
        const SignOff *signoff = &adoption->signoffs.items[i];
        hash_map_put(session->arena, &highest_signoffs, signoff->consumer, signoff);
    }
    for (size_t i = 0; i < stored.count; i++) {
        Consumer consumer = {
            .stored = stored.items[i],
            .fields =
                json_strings(session->arena, json_reread(session->arena, stored.items[i].fields)),
            .signoff = hash_map_get(&highest_signoffs, stored.items[i].name),
        };
        TRY(adoption_place(adoption, &consumer, error));
        LIST_PUSH(session->arena, &adoption->consumers, consumer);
    }
    return true;
}

Consumer *adoption_consumer(const Adoption *adoption, Str name)
{
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        if (str_equal(adoption->consumers.items[i].stored.name, name))
            return &adoption->consumers.items[i];
    }
    return NULL;
}

bool adoption_require_consumer(const Adoption *adoption, Str name, Consumer **consumer,
                               Error *error)
{
    *consumer = adoption_consumer(adoption, name);
    return *consumer || error_set(error, ERROR_NOT_FOUND,
                                  "\"%.*s\" is not a declared consumer of the contract \"%.*s\"",
                                  STR_ARG(name), STR_ARG(adoption->ledger->id));
}

bool adoption_is_in_force(const Adoption *adoption, const ContractVersion *version)
{
    if (!contract_version_is_live(version))
        return false;
    const ContractVersion *major = ledger_major(adoption->ledger, version->semver.major);
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        if (adoption->consumers.items[i].holds == major)
            return true;
    }
    return major == ledger_latest(adoption->ledger);
}

ContractVersion *adoption_governing(const Adoption *adoption)
{
    ContractVersionList majors = adoption->ledger->majors;
    for (size_t i = 0; i < majors.count; i++) {
        if (adoption_is_in_force(adoption, majors.items[i]))
            return majors.items[i];
    }
    return NULL;
}

StrList adoption_waited_for(const Adoption *adoption, const ContractVersion *major)
{
    StrList names = {0};
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        const Consumer *consumer = &adoption->consumers.items[i];
        if (consumer->state == CONSUMER_WAITED_FOR && (!major || consumer->holds == major))
            LIST_PUSH(adoption->ledger->session->arena, &names, consumer->stored.name);
    }
    return names;
}

StrList adoption_users_of(const Adoption *adoption, int64_t major)
{
    StrList names = {0};
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        const Consumer *consumer = &adoption->consumers.items[i];
        bool holds = consumer->holds && consumer->holds->semver.major == major;
        bool has_signed = consumer->signoff && consumer->signoff->major == major;
        if ((holds || has_signed || consumer->stored.major == major) &&
            !has_signed_past(consumer, major))
            LIST_PUSH(adoption->ledger->session->arena, &names, consumer->stored.name);
    }
    return names;
}

StrList adoption_declared_on(const Adoption *adoption, int64_t major)
{
    StrList names = {0};
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        const StoredConsumer *consumer = &adoption->consumers.items[i].stored;
        if (consumer->major == major)
            LIST_PUSH(adoption->ledger->session->arena, &names, consumer->name);
    }
    return names;
}

StrList adoption_readers_of(const Adoption *adoption, StrList paths)
{
    StrList names = {0};
    for (size_t i = 0; i < adoption->consumers.count; i++) {
        const Consumer *consumer = &adoption->consumers.items[i];
        bool reads = paths.count == 0;
        for (size_t j = 0; j < paths.count && !reads; j++)
            reads = consumer_reads(consumer, paths.items[j]);
        if (reads)
            LIST_PUSH(adoption->ledger->session->arena, &names, consumer->stored.name);
    }
    return names;
}

bool consumer_reads(const Consumer *consumer, Str path)
{
    for (size_t i = 0; i < consumer->fields.count; i++) {
        if (contract_paths_overlap(consumer->fields.items[i], path))
            return true;
    }
    return consumer->fields.count == 0;
}

Str consumers_in_words(Arena *arena, StrList names)
{
    Buffer words = {.arena = arena};
    size_t shown = MIN_OF(names.count, MOST_NAMES_IN_WORDS);
    for (size_t i = 0; i < shown; i++) {
        if (i > 0)
            buffer_append_text(&words, i + 1 == names.count ? " and " : ", ");
        buffer_append(&words, names.items[i]);
    }
    if (shown < names.count)
        buffer_format(&words, " and %zu more", names.count - shown);
    return buffer_text(&words);
}
