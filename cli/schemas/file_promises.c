#include "cli/schemas/file_promises.h"

#include "cli/files/paths.h"
#include "registry/contracts/ledger.h"

typedef struct {
    Arena *arena;
    HashMap by_relative_path; /* the schemas */
    HashMap by_stem;
    HashMap promises;
} Binder;

/* A new major is published before its schema is registered, so the old schema need not keep it. */
static bool binds_unchanged_schema(const ContractEntry *entry)
{
    Semver own = entry->contract->semver;
    const Contract *previous = entry->previous;
    return contract_is_promised(entry->contract) &&
           (!previous ||
            (previous->semver.major == own.major && semver_compare(previous->semver, own) != 0));
}

/* A version that is a draft or retired leaves the one before it in force. `led` has the ids of
 * the contracts that have a promised version among the files. */
static const Contract *in_force(ContractSet contracts, size_t index, const HashMap *led)
{
    const ContractEntry *entry = &contracts.items[index];
    if (!contract_entry_passed(entry))
        return NULL;
    if (contract_set_leads(contracts, index))
        return entry->contract;
    bool outlasts = entry->previous && contract_is_promised(entry->previous) &&
                    !hash_map_get(led, entry->contract->id);
    return outlasts ? entry->previous : NULL;
}

/* No file says which subject it is for, so the usual patterns of --subject stand in. */
static const SourceList *find_schemas(const Binder *binder, const ContractObject *object)
{
    Str subject = subject_parse(binder->arena, object->subject, DEFAULT_CONTEXT).name;
    Str topic = subject;
    if (str_ends_with(topic, STR("-value")))
        topic.length -= strlen("-value");
    const Str stems[] = {subject, topic, object->name, object->physical_name};
    const SourceList *found = hash_map_get(&binder->by_relative_path, subject);
    for (size_t i = 0; !found && i < COUNT_OF(stems); i++)
        found = hash_map_get(&binder->by_stem, stems[i]);
    return found;
}

static void add_promise(Binder *binder, Str path, FilePromise promise)
{
    FilePromises *promises = hash_map_get(&binder->promises, path);
    if (!promises) {
        promises = ARENA_NEW(binder->arena, FilePromises);
        hash_map_put(binder->arena, &binder->promises, path, promises);
    }
    LIST_PUSH(binder->arena, promises, promise);
}

static void bind_object(Binder *binder, const ContractObject *object, ContractEntry *entry)
{
    const SourceList *schemas = find_schemas(binder, object);
    for (size_t i = 0; schemas && i < schemas->count; i++)
        add_promise(binder, schemas->items[i].path,
                    (FilePromise){object, binds_unchanged_schema(entry)});
    if (!schemas)
        file_result_add_note(
            binder->arena, &entry->result,
            str_format(binder->arena,
                       "no schema file is named for the subject %.*s, so only the server "
                       "can compare the two",
                       STR_ARG(object->subject)));
}

static HashMap find_led(Arena *arena, ContractSet contracts)
{
    HashMap led = {0};
    for (size_t i = 0; i < contracts.count; i++) {
        if (contract_set_leads(contracts, i))
            hash_map_put(arena, &led, contracts.items[i].contract->id, &contracts.items[i]);
    }
    return led;
}

FilePromises file_promises_of_tables(Arena *arena, ContractSet contracts)
{
    HashMap led = find_led(arena, contracts);
    FilePromises promises = {0};
    for (size_t i = 0; i < contracts.count; i++) {
        const Contract *contract = in_force(contracts, i, &led);
        for (size_t k = 0; contract && k < contract->objects.count; k++) {
            const ContractObject *object = &contract->objects.items[k];
            if (!object->subject.data &&
                !str_is_ignoring_case(json_get_string(object->source, "physicalType"), "topic"))
                LIST_PUSH(arena, &promises,
                          (FilePromise){object, binds_unchanged_schema(&contracts.items[i])});
        }
    }
    return promises;
}

HashMap file_promises_by_path(Arena *arena, const PairingPlan *plan, ContractSet contracts)
{
    Binder binder = {arena};
    HashMap led = find_led(arena, contracts);
    for (size_t i = 0; i < plan->schemas.count; i++) {
        Source source = plan->schemas.items[i].source;
        source_index_add(arena, &binder.by_relative_path, source.relative, source);
        source_index_add(arena, &binder.by_stem, path_stem(source.path), source);
    }
    for (size_t i = 0; plan->schemas.count > 0 && i < contracts.count; i++) {
        const Contract *contract = in_force(contracts, i, &led);
        for (size_t k = 0; contract && k < contract->objects.count; k++) {
            if (contract->objects.items[k].subject.data)
                bind_object(&binder, &contract->objects.items[k], &contracts.items[i]);
        }
    }
    return binder.promises;
}

static void note_unsent(Arena *arena, ContractEntry *entry, const HashMap *sent)
{
    for (size_t i = 0; i < entry->contract->objects.count; i++) {
        const ContractObject *object = &entry->contract->objects.items[i];
        if (!object->subject.data || hash_map_get(sent, ledger_subject_of(arena, object).name))
            continue;
        Str note = str_format(
            arena, "no schema file goes to its subject %.*s, so none was compared with it",
            STR_ARG(object->subject));
        file_result_add_note(arena, &entry->result, note);
    }
}

void file_promises_note_unsent(Arena *arena, ContractSet contracts, StrList subjects)
{
    HashMap sent = {0};
    for (size_t i = 0; i < subjects.count; i++)
        hash_map_put(arena, &sent, subject_parse(arena, subjects.items[i], DEFAULT_CONTEXT).name,
                     &sent);
    for (size_t i = 0; subjects.count > 0 && i < contracts.count; i++) {
        if (contract_set_leads(contracts, i))
            note_unsent(arena, &contracts.items[i], &sent);
    }
}
