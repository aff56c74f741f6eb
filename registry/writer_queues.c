#include "registry/writer_queues.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/thread.h"

/* There is one for as long as somebody has the turn of its name. */
struct WriterQueue {
    WriterQueues *writer_queues;
    ParkedQueue waiting;
    WriterQueue *next;
    size_t name_length;
    char name[];
};

/* A list will do: each queue has a writer that is on a worker or next for one. */
struct WriterQueues {
    pthread_mutex_t mutex;
    WriterQueue *queues;
};

WriterQueues *writer_queues_create(void)
{
    WriterQueues *writer_queues = memory_alloc_zeroed(1, sizeof *writer_queues);
    pthread_mutex_init(&writer_queues->mutex, NULL);
    return writer_queues;
}

void writer_queues_destroy(WriterQueues *writer_queues)
{
    pthread_mutex_destroy(&writer_queues->mutex);
    free(writer_queues);
}

static Str name_of(const WriterQueue *queue)
{
    return (Str){queue->name, queue->name_length};
}

/* The end of the list, if nobody has that turn. */
static WriterQueue **link_to(WriterQueues *writer_queues, Str name)
{
    WriterQueue **link = &writer_queues->queues;
    while (*link && !str_equal(name_of(*link), name))
        link = &(*link)->next;
    return link;
}

static WriterQueue *new_queue(WriterQueues *writer_queues, Str name)
{
    WriterQueue *queue = memory_alloc_zeroed(1, sizeof *queue + name.length);
    queue->writer_queues = writer_queues;
    queue->name_length = name.length;
    memcpy(queue->name, str_data(name), name.length);
    return queue;
}

bool ticket_take(WriterQueues *writer_queues, Str name, QueueTicket *ticket)
{
    if (ticket->queue && str_equal(name_of(ticket->queue), name))
        return true;
    ticket_return(ticket);
    ticket->wanted = name;
    LOCK_SCOPE(&writer_queues->mutex);
    WriterQueue **link = link_to(writer_queues, name);
    if (*link)
        return false;
    ticket->queue = *link = new_queue(writer_queues, name);
    return true;
}

bool ticket_await(WriterQueues *writer_queues, QueueTicket *ticket, Parked *parked, size_t longest)
{
    LOCK_SCOPE(&writer_queues->mutex);
    WriterQueue **link = link_to(writer_queues, ticket->wanted);
    if (*link) {
        if (!parked_join(&(*link)->waiting, parked, longest))
            return false;
        ticket->queue = *link;
        return true;
    }
    ticket->queue = *link = new_queue(writer_queues, ticket->wanted);
    parked->wake(parked->argument);
    return true;
}

void ticket_return(QueueTicket *ticket)
{
    WriterQueue *queue = ticket->queue;
    if (!queue)
        return;
    ticket->queue = NULL;
    LOCK_SCOPE(&queue->writer_queues->mutex);
    if (parked_wake_first(&queue->waiting))
        return;
    *link_to(queue->writer_queues, name_of(queue)) = queue->next;
    free(queue);
}
