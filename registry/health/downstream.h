/* The graph of what lies downstream of a contract's data, as OpenLineage events have shown it. */
#pragma once

#include "registry/contracts/adoption.h"

/* {nodes, edges, contracts, truncated}. A node is {id, kind, namespace, name, symlinks, depth,
 * lastSeenAt}, and an edge {from, to} in the direction that data flows. The contract's own datasets
 * have depth 0, the jobs that read them 1, what those write 2, and so on; the jobs that write them
 * have -1. `contracts` are those of downstream_contracts.h. */
MUST_USE bool downstream_json(const Adoption *adoption, const Json **graph, Error *error);
