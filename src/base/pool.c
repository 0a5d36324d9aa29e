/* A pool of worker threads. Loops go before jobs, because a frame is waiting for them. */
#include "base/pool.h"

#include "base/thread.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct {
    Link link; /* in the pool's list while it has a free seat */
    PoolStep *step;
    void *context;
    int count, width;
    atomic_int next;
    int seats_taken, helpers;
} Loop;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work_added, helper_left;
    List jobs, loops;
    int queued, idle;
    bool stopping;
    int avoided_core; /* that the threads keep off, or -1 */
    const char *name;
    int thread_count, max_threads;
    pthread_t threads[];
};

static _Thread_local const Pool *own_pool; /* of a worker */

static void run_steps(Loop *loop, int seat)
{
    for (int index; (index = atomic_fetch_add_explicit(&loop->next, 1, memory_order_relaxed)) < loop->count;)
        loop->step(loop->context, index, seat);
}

static void help_loop(Pool *pool, Loop *loop)
{
    int seat = loop->seats_taken++;
    if (loop->seats_taken == loop->width)
        list_remove(&pool->loops, &loop->link);
    loop->helpers++;
    pthread_mutex_unlock(&pool->lock);
    run_steps(loop, seat);
    pthread_mutex_lock(&pool->lock);
    if (--loop->helpers == 0)
        pthread_cond_broadcast(&pool->helper_left);
}

static void dequeue(Pool *pool, Job *job)
{
    list_remove(&pool->jobs, &job->link);
    job->queued = false;
    pool->queued--;
}

static void *work(void *argument)
{
    Pool *pool = argument;
    own_pool = pool;
    pthread_mutex_lock(&pool->lock);
    for (;;) {
        if (pool->loops.first) {
            pool->idle--;
            help_loop(pool, CONTAINER_OF(pool->loops.first, Loop, link));
            pool->idle++;
        } else if (pool->jobs.first) {
            Job *job = CONTAINER_OF(pool->jobs.first, Job, link);
            dequeue(pool, job);
            pool->idle--;
            pthread_mutex_unlock(&pool->lock);
            job->run(job);
            pthread_mutex_lock(&pool->lock);
            pool->idle++;
        } else if (pool->stopping) {
            break;
        } else {
            pthread_cond_wait(&pool->work_added, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void start_threads(Pool *pool, int wanted_idle)
{
    while (pool->idle < wanted_idle && pool->thread_count < pool->max_threads &&
           thread_start(&pool->threads[pool->thread_count], pool->name, work, pool)) {
        pool->thread_count++;
        pool->idle++;
        if (pool->avoided_core >= 0)
            pool->avoided_core = CPU_SETSIZE; /* no core, so that the next call sets this thread too */
    }
}

/*
 * Linux often wakes a thread on its waker's core while another core idles, above all in a virtual machine, and a loop
 * is over before that is put right. So helpers keep off the caller's core. Jobs get all the cores back.
 */
static void avoid_core(Pool *pool, int core)
{
    if (core == pool->avoided_core)
        return;
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return;
    if (core >= 0)
        CPU_CLR((size_t)core, &cores);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_setaffinity_np(pool->threads[i], sizeof cores, &cores);
    pool->avoided_core = core;
}

Pool *pool_create(const char *name, int max_threads)
{
    Pool *pool = calloc(1, sizeof *pool + (size_t)max_threads * sizeof pool->threads[0]);
    if (!pool)
        return NULL;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_added, NULL);
    pthread_cond_init(&pool->helper_left, NULL);
    pool->avoided_core = -1;
    pool->name = name;
    pool->max_threads = max_threads;
    return pool;
}

void pool_destroy(Pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_added);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->helper_left);
    pthread_cond_destroy(&pool->work_added);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void pool_submit(Pool *pool, Job *job)
{
    pthread_mutex_lock(&pool->lock);
    start_threads(pool, pool->queued + 1);
    avoid_core(pool, -1);
    bool has_threads = pool->thread_count > 0;
    if (has_threads) {
        list_append(&pool->jobs, &job->link);
        job->queued = true;
        pool->queued++;
    }
    pthread_mutex_unlock(&pool->lock);
    if (has_threads)
        pthread_cond_signal(&pool->work_added);
    else
        job->run(job);
}

bool pool_cancel(Pool *pool, Job *job)
{
    pthread_mutex_lock(&pool->lock);
    bool queued = job->queued;
    if (queued)
        dequeue(pool, job);
    pthread_mutex_unlock(&pool->lock);
    return queued;
}

void pool_for(Pool *pool, int count, int width, PoolStep *step, void *context)
{
    Loop loop = {.step = step, .context = context, .count = count, .width = MIN(width, count), .seats_taken = 1};
    if (loop.width <= 1) {
        run_steps(&loop, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    start_threads(pool, loop.width - 1);
    if (own_pool != pool) /* a worker would drive itself off its core */
        avoid_core(pool, sched_getcpu());
    list_append(&pool->loops, &loop.link);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 1; i < loop.width; i++)
        pthread_cond_signal(&pool->work_added);

    run_steps(&loop, 0);

    pthread_mutex_lock(&pool->lock);
    if (loop.seats_taken < loop.width)
        list_remove(&pool->loops, &loop.link);
    while (loop.helpers)
        pthread_cond_wait(&pool->helper_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}
