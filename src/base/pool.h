/* A pool of worker threads, which start as they are needed. */
#pragma once

#include "base/list.h"

#include <stdbool.h>

typedef struct Pool Pool;

typedef struct Job {
    void (*run)(struct Job *job);
    Link link;
    bool queued;
} Job;

/* One step of a loop. `seat` is below the loop's width, and no two steps that run at once share it. */
typedef void PoolStep(void *context, int index, int seat);

/* Up to `threads` threads: the caller's and the pool's. */
typedef struct {
    Pool *pool;
    int threads;
} Crew;

Pool *pool_create(const char *name, int max_threads);

/* Runs the jobs that are still queued, then ends the threads. */
void pool_destroy(Pool *pool);

/* Jobs start in the order given. If no thread can be started, the job runs before this returns. */
void pool_submit(Pool *pool, Job *job);

/* True if the job had not started, and now never will. */
bool pool_cancel(Pool *pool, Job *job);

/* Runs `count` steps on up to `width` threads. The caller is one of them, so busy workers never hold it up. */
void pool_for(Pool *pool, int count, int width, PoolStep *step, void *context);
