#include "registry/transfer/import_entity.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "registry/associations/changes.h"
#include "registry/encryption/deks.h"
#include "registry/encryption/key_json.h"
#include "registry/transfer/entity.h"

typedef struct {
    Session *session;
    Str source;
    const Fact *fact;
    const Json *shown; /* NULL if it is to be removed */
    Event *event;
} Arrival;

static bool came_from_source(const Arrival *arrival, Fact held, bool *did, Error *error)
{
    Str known;
    TRY(imported_value(&arrival->session->transaction, arrival->source, &held, &known, error));
    *did = entity_same_essence(known, held.value);
    return true;
}

/* `held` is what is here, and has no value if nothing is. */
static bool decide(const Arrival *arrival, Fact held, bool *changes, Error *error)
{
    *changes = !str_equal(held.value, arrival->fact->value);
    if (!held.value.data || entity_same_essence(held.value, arrival->fact->value))
        return true;
    TRY(came_from_source(arrival, held, changes, error));
    return *changes || !arrival->shown ||
           error_set(error, ERROR_NOT_PERMITTED, "it is another one here than at the source");
}

static bool import_kek(const Arrival *arrival, Error *error)
{
    Session *session = arrival->session;
    Transaction *transaction = &session->transaction;
    Str name = arrival->fact->name;
    const Kek *held;
    bool changes;
    TRY(keks_get(transaction, name, &held, error));
    TRY(decide(arrival, held ? entity_of_kek(session->arena, held).fact : (Fact){0}, &changes,
               error));
    if (!changes)
        return true;
    if (arrival->shown) {
        Kek kek;
        *arrival->event =
            kek_event(session, name, held ? EVENT_ACTION_KEK_UPDATED : EVENT_ACTION_KEK_CREATED);
        TRY(kek_read(session->arena, arrival->shown, &kek, error));
        kek.written_at = kek.written_at ? kek.written_at : clock_now();
        return keks_put(transaction, &kek, error);
    }
    StrList subjects;
    TRY(deks_subjects(transaction, name, true, &subjects, error));
    if (subjects.count > 0)
        return error_set(error, ERROR_KEY_REFERENCED, "it still has DEKs here");
    *arrival->event = kek_event(session, name, EVENT_ACTION_KEK_DELETED);
    return keks_remove(transaction, name, error);
}

static bool import_dek(const Arrival *arrival, Error *error)
{
    Session *session = arrival->session;
    Transaction *transaction = &session->transaction;
    Dek dek = entity_named_dek(arrival->fact);
    const Dek *held;
    const Kek *kek;
    bool changes;
    TRY(deks_get(transaction, &dek, &held, error));
    TRY(decide(arrival, held ? entity_of_dek(session->arena, held).fact : (Fact){0}, &changes,
               error));
    if (!changes)
        return true;
    EventAction action = held ? EVENT_ACTION_DEK_UPDATED : EVENT_ACTION_DEK_CREATED;
    *arrival->event =
        dek_event(session, (DekList){&dek, 1}, arrival->shown ? action : EVENT_ACTION_DEK_DELETED);
    if (!arrival->shown)
        return deks_remove(transaction, &dek, error);
    TRY(kek_find(session, dek.kek, true, &kek, error));
    TRY(dek_read(arrival->shown, &dek, error));
    dek.created_at = dek.created_at ? dek.created_at : clock_now();
    return deks_put(transaction, &dek, error);
}

/* Serializers stop at a topic that has two. */
static bool require_no_own_namesake(const Arrival *arrival, const Association *wanted, Error *error)
{
    Session *session = arrival->session;
    AssociationList others;
    TRY(associations_of_name(&session->transaction, wanted->resource.name, &others, error));
    for (size_t i = 0; i < others.count; i++) {
        const Association *other = &others.items[i];
        bool is_theirs;
        if (!str_equal(other->resource.namespace, wanted->resource.namespace) ||
            other->type != wanted->type || str_equal(other->resource.id, wanted->resource.id))
            continue;
        TRY(came_from_source(arrival, entity_of_association(session->arena, other).fact, &is_theirs,
                             error));
        if (!is_theirs)
            return error_set(error, ERROR_RESOURCE_ASSOCIATED,
                             "the topic '%.*s' has one here under the id '%.*s': delete that",
                             STR_ARG(other->resource.name), STR_ARG(other->resource.id));
    }
    return true;
}

static bool import_association(const Arrival *arrival, Error *error)
{
    Session *session = arrival->session;
    Transaction *transaction = &session->transaction;
    Association wanted = entity_named_association(arrival->fact);
    const Association *held;
    bool changes;
    TRY(associations_get(transaction, wanted.resource.id, wanted.type, &held, error));
    TRY(decide(arrival, held ? entity_of_association(session->arena, held).fact : (Fact){0},
               &changes, error));
    if (!changes)
        return true;
    if (!arrival->shown) {
        *arrival->event = association_event(session, held, EVENT_ACTION_ASSOCIATION_DELETED);
        return associations_remove(transaction, held, error);
    }
    TRY(association_read(arrival->shown, &wanted, error));
    TRY(require_no_own_namesake(arrival, &wanted, error));
    *arrival->event = association_event(session, &wanted, EVENT_ACTION_ASSOCIATION_SET);
    /* Its name may have changed, and may be one that cannot be stored as a dependency. */
    if (held || str_contains(wanted.resource.name, STR("\n")))
        event_touch(session, arrival->event, (Dependency){.kind = DEPENDS_ON_EVERYTHING});
    return associations_put(transaction, &wanted, error);
}

bool import_entity(Session *session, Str source, const ImportItem *item, Event *event, Error *error)
{
    Arrival arrival = {session, source, &item->fact, json_reread(session->arena, item->entity),
                       event};
    *event = (Event){0};
    if (item->fact.kind == FACT_ASSOCIATION)
        return import_association(&arrival, error);
    return (item->fact.kind == FACT_KEK ? import_kek : import_dek)(&arrival, error);
}
