/* Lets the writers of one subject take turns within this process. Their checks would only undo
 * each other, and a slow one would never win. Correctness does not rest on this: the committer
 * confirms every check, against other processes too.
 *
 * Nobody blocks here. A writer that finds the turn taken gives up its thread and queues, and a turn
 * that ends passes straight to the first in its queue, so no newcomer gets ahead. */
#pragma once

#include "registry/parked.h"

typedef struct WriterQueues WriterQueues;
typedef struct WriterQueue WriterQueue;

WriterQueues *writer_queues_create(void);
void writer_queues_destroy(WriterQueues *writer_queues);

/* One writer's claim to a turn. `{0}` has none. */
typedef struct {
    WriterQueue *queue; /* of the name whose turn it has, or will have when it is woken */
    Str wanted;         /* borrowed from the last `ticket_take` */
} QueueTicket;

/* True if the turn was free or is this writer's already. One of another name is ended first. */
MUST_USE bool ticket_take(WriterQueues *writer_queues, Str name, QueueTicket *ticket);

/* Wakes `parked` when the turn that is wanted has come, which may be now. False, and it is never
 * woken, if `longest` are waiting for that turn. */
MUST_USE bool ticket_await(WriterQueues *writer_queues, QueueTicket *ticket, Parked *parked,
                           size_t longest);

/* Does nothing if it has none. */
void ticket_return(QueueTicket *ticket);
