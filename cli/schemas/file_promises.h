/* Which schema files have to keep which contracts. */
#pragma once

#include "cli/contracts/set.h"
#include "cli/schemas/offline.h"
#include "cli/schemas/pairing.h"

/* The FilePromises of each schema that has any. A contract that binds a subject for which there is
 * no file gets a note. */
HashMap file_promises_by_path(Arena *arena, const PairingPlan *plan, ContractSet contracts);

/* The same note for a check on the server, where the schema files go to `subjects`. */
void file_promises_note_unsent(Arena *arena, ContractSet contracts, StrList subjects);

/* The objects in force that are no topics, and so may be tables. */
FilePromises file_promises_of_tables(Arena *arena, ContractSet contracts);
