/* The bytes that queued calls hold. */
#include "host/backlog.h"

#include "base/clock.h"
#include "base/thread.h"

#define LIMIT ((size_t)64 << 20)
#define FREE_CALLS 2 /* one that is under way, and the next */
#define LONGEST_WAIT MILLISECONDS(100)

void backlog_init(Backlog *backlog)
{
    thread_condition_init(&backlog->shrunk);
    pthread_mutex_init(&backlog->lock, NULL);
    backlog->bytes = 0;
    backlog->queued = (Map){0};
}

void backlog_finish(Backlog *backlog)
{
    map_finish(&backlog->queued);
    pthread_cond_destroy(&backlog->shrunk);
    pthread_mutex_destroy(&backlog->lock);
}

static bool must_wait(const Backlog *backlog, uint64_t target)
{
    const MapEntry *entry = map_find(&backlog->queued, target);
    return backlog->bytes > LIMIT && entry && entry->index >= FREE_CALLS;
}

void backlog_add(Backlog *backlog, uint64_t target, size_t bytes)
{
    int64_t deadline = clock_now() + LONGEST_WAIT;
    pthread_mutex_lock(&backlog->lock);
    while (must_wait(backlog, target))
        if (!thread_wait_until(&backlog->shrunk, &backlog->lock, deadline))
            break;
    backlog->bytes += bytes;
    MapEntry *entry = map_find(&backlog->queued, target);
    if (entry || (entry = map_insert(&backlog->queued, target)))
        entry->index++;
    pthread_mutex_unlock(&backlog->lock);
}

void backlog_remove(Backlog *backlog, uint64_t target, size_t bytes)
{
    pthread_mutex_lock(&backlog->lock);
    backlog->bytes -= bytes;
    MapEntry *entry = map_find(&backlog->queued, target);
    if (entry && --entry->index == 0)
        map_remove(&backlog->queued, entry);
    pthread_cond_signal(&backlog->shrunk);
    pthread_mutex_unlock(&backlog->lock);
}
