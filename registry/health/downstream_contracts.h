/* The other contracts that a contract's data flows into, and so their consumers.
 *
 * One is reached by a dataset that it describes. It is also reached through a consumer, of the
 * first contract or of one that was reached, whose name is its id or that of one of its producers.
 */
#pragma once

#include "registry/contracts/adoption.h"

/* A name of a dataset in the lineage graph. */
typedef struct {
    int64_t node;
    int64_t depth;
    Str name;
} ReachedDataset;

typedef LIST_OF(ReachedDataset) ReachedDatasetList;

/* An array of {id, name, depth, consumers}, each with either `datasets`, the nodes that it
 * describes, or `through`: {contract, consumer}. It has only those that the principal may see, and
 * goes on through no others. `datasets` are by depth. */
MUST_USE bool downstream_contracts_json(const Adoption *adoption, ReachedDatasetList datasets,
                                        Json *contracts, Error *error);
