#include "registry/health/downstream_contracts.h"

#include "base/clock.h"
#include "base/json_build.h"
#include "health/datasets.h"
#include "registry/health/lineage.h"
#include "storage/contracts/consumers.h"
#include "storage/contracts/tallies.h"

typedef struct {
    Str id;
    int64_t depth;
    Json *datasets;
    Json *through;
} Reached;

typedef struct {
    Session *session;
    Arena *arena;
    HashMap datasets_by_key;       /* a ReachedDatasetList */
    HashMap contracts_by_producer; /* a StrList; a contract is also its own producer */
    LIST_OF(Reached *) reached;    /* the first is where it starts */
    HashMap reached_by_id;
} Walk;

static Reached *reach(Walk *walk, Str id, int64_t depth)
{
    Reached *reached = hash_map_get(&walk->reached_by_id, id);
    if (!reached) {
        reached = ARENA_NEW(walk->arena, Reached);
        *reached = (Reached){id, .depth = depth, .datasets = json_new_array(walk->arena)};
        hash_map_put(walk->arena, &walk->reached_by_id, id, reached);
        LIST_PUSH(walk->arena, &walk->reached, reached);
    }
    reached->depth = MIN_OF(reached->depth, depth);
    return reached;
}

/* Finds it, or adds a copy of `empty`. */
static void *list_at(Arena *arena, HashMap *map, Str key, const void *empty, size_t size)
{
    if (!hash_map_get(map, key))
        hash_map_put(arena, map, key, arena_copy(arena, empty, size));
    return hash_map_get(map, key);
}

static void match_object(Walk *walk, Arena *scratch, Str id, const Contract *contract,
                         const ContractObject *object, HashMap *matched)
{
    StrList keys = dataset_keys_of(scratch, object);
    for (size_t i = 0; i < keys.count; i++) {
        const ReachedDatasetList *datasets = hash_map_get(&walk->datasets_by_key, keys.items[i]);
        for (size_t j = 0; datasets && j < datasets->count; j++) {
            const ReachedDataset *dataset = &datasets->items[j];
            Str node = {(const char *)&dataset->node, sizeof dataset->node};
            if (dataset_is_described(scratch, contract, object, dataset->name) &&
                !hash_map_add(scratch, matched, node, dataset))
                json_append(walk->arena, reach(walk, id, dataset->depth)->datasets,
                            json_new_integer(walk->arena, dataset->node));
        }
    }
}

static bool match_contract(Session *scratch, Str id, void *argument, Error *error)
{
    Ledger ledger;
    HashMap matched = {0};
    TRY(ledger_load(scratch, id, &ledger, error));
    for (size_t i = 0; i < ledger.majors.count; i++) {
        const Contract *contract;
        TRY(ledger_read(&ledger, ledger.majors.items[i], &contract, error));
        for (size_t j = 0; j < contract->objects.count; j++)
            match_object(argument, scratch->arena, id, contract, &contract->objects.items[j],
                         &matched);
    }
    return true;
}

/* One pass over the contracts, however many datasets there are. */
static bool follow_datasets(Walk *walk, ReachedDatasetList datasets, Error *error)
{
    for (size_t i = 0; i < datasets.count; i++) {
        Str key = dataset_key(walk->arena, datasets.items[i].name);
        ReachedDatasetList *own = list_at(walk->arena, &walk->datasets_by_key, key,
                                          &(ReachedDatasetList){0}, sizeof *own);
        LIST_PUSH(walk->arena, own, datasets.items[i]);
    }
    return datasets.count == 0 || ledger_peek_at_all(walk->session, match_contract, walk, error);
}

static void note_producer(Walk *walk, Str producer, Str id)
{
    StrList *ids =
        list_at(walk->arena, &walk->contracts_by_producer, producer, &(StrList){0}, sizeof *ids);
    if (principal_covers(walk->session->principal, id))
        LIST_PUSH(walk->arena, ids, id);
}

static bool find_producers(Walk *walk, int64_t now, Error *error)
{
    Transaction *transaction = &walk->session->transaction;
    StrList ids;
    StoredTallyList producers;
    TRY(contracts_list(transaction, STR(""), INT32_MAX, &ids, error));
    TRY(tallies_producers(transaction, (now - LINEAGE_LIFETIME) / CLOCK_DAY, &producers, error));
    for (size_t i = 0; i < ids.count; i++)
        note_producer(walk, ids.items[i], ids.items[i]);
    for (size_t i = 0; i < producers.count; i++)
        note_producer(walk, producers.items[i].producer, producers.items[i].contract);
    return true;
}

static void follow_consumer(Walk *walk, const Reached *from, Str consumer)
{
    const StrList *ids = hash_map_get(&walk->contracts_by_producer, consumer);
    for (size_t i = 0; ids && i < ids->count; i++) {
        if (hash_map_get(&walk->reached_by_id, ids->items[i]))
            continue;
        Reached *reached = reach(walk, ids->items[i], from->depth + 2);
        reached->through = json_new_object(walk->arena);
        json_put_string(walk->arena, reached->through, "contract", from->id);
        json_put_string(walk->arena, reached->through, "consumer", consumer);
    }
}

static const Json *consumer_json(Arena *arena, const StoredConsumer *consumer)
{
    Json *json = json_new_object(arena);
    json_put_string(arena, json, "name", consumer->name);
    json_put_integer(arena, json, "major", consumer->major);
    json_put_string(arena, json, "contact", consumer->contact);
    return json;
}

/* A contract that promises nothing any more leads nowhere. */
static bool visit(Walk *walk, const Reached *reached, Json *contracts, Error *error)
{
    Arena *arena = walk->arena;
    Ledger ledger;
    StoredConsumerList stored;
    TRY(ledger_load(walk->session, reached->id, &ledger, error));
    if (ledger.majors.count == 0)
        return true;
    TRY(consumers_of(&walk->session->transaction, reached->id, &stored, error));
    Json *consumers = json_new_array(arena);
    for (size_t i = 0; i < stored.count; i++) {
        json_append(arena, consumers, consumer_json(arena, &stored.items[i]));
        follow_consumer(walk, reached, stored.items[i].name);
    }
    if (reached == walk->reached.items[0])
        return true;
    Json *json = json_new_object(arena);
    json_put_string(arena, json, "id", reached->id);
    json_put(arena, json, "name",
             json_get(json_reread(arena, ledger_latest(&ledger)->stored.summary), "name"));
    json_put_integer(arena, json, "depth", reached->depth);
    json_put_unless_empty(arena, json, "datasets", reached->datasets);
    json_put(arena, json, "through", reached->through);
    json_put(arena, json, "consumers", consumers);
    json_append(arena, contracts, json);
    return true;
}

bool downstream_contracts_json(const Adoption *adoption, ReachedDatasetList datasets,
                               Json *contracts, Error *error)
{
    const Ledger *ledger = adoption->ledger;
    Walk walk = {ledger->session, ledger->session->arena};
    reach(&walk, ledger->id, 0);
    TRY(follow_datasets(&walk, datasets, error));
    if (walk.reached.count == 1 && adoption->consumers.count == 0)
        return true;
    TRY(find_producers(&walk, ledger->now, error));
    for (size_t i = 0; i < walk.reached.count; i++)
        TRY(visit(&walk, walk.reached.items[i], contracts, error));
    return true;
}
