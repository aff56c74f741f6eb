#include "registry/health/downstream.h"

#include "base/json_build.h"
#include "health/datasets.h"
#include "registry/health/downstream_contracts.h"
#include "registry/health/lineage.h"
#include "storage/contracts/edges.h"

enum {
    MOST_NODES = 1000,
    MOST_EDGES = 10000,
    DATASETS_AT_ONCE = 500,
};

typedef struct {
    int64_t id;
    bool is_job;
    LIST_OF(LineageName) names; /* the one that it was found by, and then its symlinks */
    int64_t depth;
    int64_t seen_at;
    Str object; /* of the contract, that describes it */
} Node;

typedef struct {
    Arena *arena;
    Transaction *transaction;
    int64_t since;
    LIST_OF(Node *) nodes;
    HashMap nodes_by_name;
    Json *edges;
    HashMap edges_by_ends;
    int64_t edges_read; /* symlinks too */
    bool is_truncated;
} Graph;

/* One more than there is room for shows that the graph goes on. */
static EdgeBounds next_bounds(const Graph *graph)
{
    return (EdgeBounds){graph->since, MOST_EDGES - graph->edges_read + 1};
}

static void keep_what_fits(Graph *graph, EdgeList *edges)
{
    size_t room = (size_t)(MOST_EDGES - graph->edges_read);
    graph->is_truncated |= edges->count > room;
    edges->count = MIN_OF(edges->count, room);
    graph->edges_read += (int64_t)edges->count;
}

static Str key_of(Arena *arena, bool is_job, LineageName name)
{
    Str key = str_format(arena, "%d %zu ", is_job, name.space.length);
    return str_concat(arena, str_concat(arena, key, name.space), name.name);
}

static void add_name(Graph *graph, Node *node, LineageName name)
{
    Str key = key_of(graph->arena, node->is_job, name);
    if (!hash_map_add(graph->arena, &graph->nodes_by_name, key, node))
        LIST_PUSH(graph->arena, &node->names, name);
}

/* A table and its folder are one node, whichever of them a job names. */
static bool add_symlinks(Graph *graph, Node *dataset, Error *error)
{
    for (size_t i = 0; i < dataset->names.count; i++) {
        EdgeList links;
        TRY(symlinks_of(graph->transaction, dataset->names.items[i], next_bounds(graph), &links,
                        error));
        keep_what_fits(graph, &links);
        for (size_t j = 0; j < links.count; j++)
            add_name(graph, dataset, links.items[j].dataset);
    }
    return true;
}

/* Finds it or adds it. NULL once the graph is full. */
static Node *node_of(Graph *graph, bool is_job, const Edge *edge, int64_t depth)
{
    LineageName name = is_job ? edge->job : edge->dataset;
    Node *node = hash_map_get(&graph->nodes_by_name, key_of(graph->arena, is_job, name));
    if (!node && graph->nodes.count == MOST_NODES) {
        graph->is_truncated = true;
        return NULL;
    }
    if (!node) {
        node = ARENA_NEW(graph->arena, Node);
        *node = (Node){(int64_t)graph->nodes.count, is_job, .depth = depth};
        LIST_PUSH(graph->arena, &graph->nodes, node);
        add_name(graph, node, name);
    }
    node->seen_at = MAX_OF(node->seen_at, edge->seen_at);
    return node;
}

static bool dataset_of(Graph *graph, const Edge *edge, int64_t depth, Node **node, Error *error)
{
    size_t known = graph->nodes.count;
    *node = node_of(graph, false, edge, depth);
    return !*node || graph->nodes.count == known || add_symlinks(graph, *node, error);
}

static void connect_nodes(Graph *graph, const Node *from, const Node *to)
{
    if (!from || !to || hash_map_get_pair(&graph->edges_by_ends, from, to))
        return;
    Json *edge = json_new_object(graph->arena);
    json_put_integer(graph->arena, edge, "from", from->id);
    json_put_integer(graph->arena, edge, "to", to->id);
    json_append(graph->arena, graph->edges, edge);
    hash_map_put_pair(graph->arena, &graph->edges_by_ends, from, to, edge);
}

static LineageName copy_name(Arena *arena, LineageName name)
{
    return (LineageName){str_copy(arena, name.space), str_copy(arena, name.name)};
}

static bool add_own_dataset(Graph *graph, const ContractObject *object, Edge edge, Error *error)
{
    Node *node;
    edge.dataset = copy_name(graph->arena, edge.dataset);
    TRY(dataset_of(graph, &edge, 0, &node, error));
    if (node)
        node->object = object->name;
    return true;
}

/* Any number of other datasets can share a key, such as "parquet", so they come a page at a time.
 */
static bool add_own_datasets_of_key(Graph *graph, const Contract *contract,
                                    const ContractObject *object, Str key, Error *error)
{
    LineageName after = {STR(""), STR("")};
    while (!graph->is_truncated) {
        SCOPED(arena_release) Arena scratch = {0};
        Transaction *transaction = graph->transaction;
        EdgeList edges;
        transaction->arena = &scratch;
        bool is_read = edges_of_key(transaction, key, after,
                                    (EdgeBounds){graph->since, DATASETS_AT_ONCE}, &edges, error);
        transaction->arena = graph->arena;
        TRY(is_read);
        for (size_t i = 0; i < edges.count; i++) {
            if (dataset_is_described(&scratch, contract, object, edges.items[i].dataset.name))
                TRY(add_own_dataset(graph, object, edges.items[i], error));
        }
        if (edges.count < DATASETS_AT_ONCE)
            break;
        after = copy_name(graph->arena, edges.items[edges.count - 1].dataset);
    }
    return true;
}

static bool add_own_datasets(Graph *graph, const Contract *contract, const ContractObject *object,
                             Error *error)
{
    StrList keys = dataset_keys_of(graph->arena, object);
    for (size_t i = 0; i < keys.count; i++)
        TRY(add_own_datasets_of_key(graph, contract, object, keys.items[i], error));
    return true;
}

static bool add_jobs_by_name(Graph *graph, const Node *dataset, LineageName name, bool writers,
                             Error *error)
{
    EdgeList edges;
    TRY(edges_of_dataset(graph->transaction, dataset_key(graph->arena, name.name), name, writers,
                         next_bounds(graph), &edges, error));
    keep_what_fits(graph, &edges);
    for (size_t i = 0; i < edges.count; i++) {
        const Edge *edge = &edges.items[i];
        if (writers)
            connect_nodes(graph, node_of(graph, true, edge, -1), dataset);
        else
            connect_nodes(graph, dataset, node_of(graph, true, edge, dataset->depth + 1));
    }
    return true;
}

static bool add_jobs(Graph *graph, const Node *dataset, bool writers, Error *error)
{
    for (size_t i = 0; i < dataset->names.count; i++)
        TRY(add_jobs_by_name(graph, dataset, dataset->names.items[i], writers, error));
    return true;
}

static bool add_outputs(Graph *graph, const Node *job, Error *error)
{
    EdgeList edges;
    TRY(edges_of_outputs(graph->transaction, job->names.items[0], next_bounds(graph), &edges,
                         error));
    keep_what_fits(graph, &edges);
    for (size_t i = 0; i < edges.count; i++) {
        Node *dataset;
        TRY(dataset_of(graph, &edges.items[i], job->depth + 1, &dataset, error));
        connect_nodes(graph, job, dataset);
    }
    return true;
}

/* Breadth first, so a depth is that of the shortest way, and a cycle ends by itself. */
static bool walk(Graph *graph, Error *error)
{
    size_t own_count = graph->nodes.count;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        TRY(node->is_job ? add_outputs(graph, node, error) : add_jobs(graph, node, false, error));
    }
    for (size_t i = 0; i < own_count; i++)
        TRY(add_jobs(graph, graph->nodes.items[i], true, error));
    return true;
}

static const Json *put_name(Arena *arena, Json *json, LineageName name)
{
    json_put_string(arena, json, "namespace", name.space);
    json_put_string(arena, json, "name", name.name);
    return json;
}

static const Json *node_json(Arena *arena, const Node *node)
{
    Json *json = json_new_object(arena);
    json_put_integer(arena, json, "id", node->id);
    json_put_string(arena, json, "kind", node->is_job ? STR("job") : STR("dataset"));
    put_name(arena, json, node->names.items[0]);
    Json *symlinks = json_new_array(arena);
    for (size_t i = 1; i < node->names.count; i++)
        json_append(arena, symlinks, put_name(arena, json_new_object(arena), node->names.items[i]));
    json_put_unless_empty(arena, json, "symlinks", symlinks);
    json_put_string(arena, json, "object", node->object);
    json_put_integer(arena, json, "depth", node->depth);
    json_put_string(arena, json, "lastSeenAt", clock_format(arena, node->seen_at));
    return json;
}

static ReachedDatasetList datasets_downstream(const Graph *graph)
{
    ReachedDatasetList datasets = {0};
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = graph->nodes.items[i];
        for (size_t j = 0; j < node->names.count && !node->is_job && node->depth > 0; j++)
            LIST_PUSH(graph->arena, &datasets,
                      (ReachedDataset){node->id, node->depth, node->names.items[j].name});
    }
    return datasets;
}

bool downstream_json(const Adoption *adoption, const Json **result, Error *error)
{
    const Ledger *ledger = adoption->ledger;
    Arena *arena = ledger->session->arena;
    Graph graph = {.arena = arena,
                   .transaction = &ledger->session->transaction,
                   .since = ledger->now - LINEAGE_LIFETIME,
                   .edges = json_new_array(arena)};
    for (size_t i = 0; i < ledger->majors.count; i++) {
        const Contract *contract;
        TRY(ledger_read(ledger, ledger->majors.items[i], &contract, error));
        for (size_t j = 0; j < contract->objects.count; j++)
            TRY(add_own_datasets(&graph, contract, &contract->objects.items[j], error));
    }
    TRY(walk(&graph, error));
    Json *contracts = json_new_array(arena);
    TRY(downstream_contracts_json(adoption, datasets_downstream(&graph), contracts, error));

    Json *nodes = json_new_array(arena);
    for (size_t i = 0; i < graph.nodes.count; i++)
        json_append(arena, nodes, node_json(arena, graph.nodes.items[i]));
    Json *json = json_new_object(arena);
    json_put(arena, json, "nodes", nodes);
    json_put(arena, json, "edges", graph.edges);
    json_put(arena, json, "contracts", contracts);
    json_put(arena, json, "truncated", json_boolean(graph.is_truncated));
    *result = json;
    return true;
}
