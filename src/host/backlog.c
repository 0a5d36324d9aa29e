/* The bytes that queued calls hold. */
#include "host/backlog.h"

#include "base/clock.h"

#define LIMIT ((size_t)64 << 20)
#define LONGEST_WAIT MILLISECONDS(100)

void backlog_init(Backlog *backlog)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&backlog->shrunk, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&backlog->lock, NULL);
    backlog->bytes = 0;
}

void backlog_finish(Backlog *backlog)
{
    pthread_cond_destroy(&backlog->shrunk);
    pthread_mutex_destroy(&backlog->lock);
}

void backlog_add(Backlog *backlog, size_t bytes)
{
    int64_t end = clock_now() + LONGEST_WAIT;
    const struct timespec deadline = {end / MILLISECONDS(1000), end % MILLISECONDS(1000)};
    pthread_mutex_lock(&backlog->lock);
    while (backlog->bytes > LIMIT)
        if (pthread_cond_timedwait(&backlog->shrunk, &backlog->lock, &deadline) != 0)
            break;
    backlog->bytes += bytes;
    pthread_mutex_unlock(&backlog->lock);
}

void backlog_remove(Backlog *backlog, size_t bytes)
{
    pthread_mutex_lock(&backlog->lock);
    backlog->bytes -= bytes;
    if (backlog->bytes <= LIMIT)
        pthread_cond_signal(&backlog->shrunk);
    pthread_mutex_unlock(&backlog->lock);
}
