/* A thread for calls that take no timeout. */
#include "base/courier.h"

#include "base/clock.h"
#include "base/macros.h"
#include "base/thread.h"

#include <stdlib.h>

#define WAIT_SLICE MILLISECONDS(50)
#define GRACE MILLISECONDS(1600)

struct Courier {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    Errand *errand, *last;
    bool stopping, abandoned;
    max_align_t parcel[];
};

static void free_courier(Courier *courier)
{
    pthread_cond_destroy(&courier->changed);
    pthread_mutex_destroy(&courier->lock);
    free(courier);
}

static void *run(void *argument)
{
    Courier *courier = argument;
    pthread_mutex_lock(&courier->lock);
    while (courier->errand || !courier->stopping) {
        Errand *errand = courier->errand;
        if (!errand) {
            pthread_cond_wait(&courier->changed, &courier->lock);
            continue;
        }
        pthread_mutex_unlock(&courier->lock);
        errand(courier->parcel);
        pthread_mutex_lock(&courier->lock);
        courier->errand = NULL;
        pthread_cond_broadcast(&courier->changed);
    }
    pthread_mutex_unlock(&courier->lock);
    if (courier->abandoned) {
        if (courier->last)
            courier->last(courier->parcel);
        free_courier(courier);
    }
    return NULL;
}

Courier *courier_create(size_t size)
{
    Courier *courier = calloc(1, sizeof *courier + size);
    if (!courier)
        return NULL;
    pthread_mutex_init(&courier->lock, NULL);
    thread_condition_init(&courier->changed);
    if (thread_start(&courier->thread, "relume-driver", run, courier))
        return courier;
    free_courier(courier);
    return NULL;
}

void *courier_parcel(Courier *courier)
{
    return courier->parcel;
}

void courier_send(Courier *courier, Errand *errand)
{
    pthread_mutex_lock(&courier->lock);
    courier->errand = errand;
    pthread_mutex_unlock(&courier->lock);
    pthread_cond_broadcast(&courier->changed);
}

bool courier_wait(Courier *courier, int64_t deadline)
{
    pthread_mutex_lock(&courier->lock);
    for (int64_t now; courier->errand && (now = clock_now()) < deadline && !thread_is_interrupted_for(GRACE);)
        thread_wait_until(&courier->changed, &courier->lock, MIN(deadline, now + WAIT_SLICE));
    bool is_idle = !courier->errand;
    pthread_mutex_unlock(&courier->lock);
    return is_idle;
}

void courier_destroy(Courier *courier, Errand *last)
{
    if (!courier)
        return;
    pthread_t thread = courier->thread;
    pthread_mutex_lock(&courier->lock);
    bool abandoned = courier->abandoned = courier->errand;
    courier->stopping = true;
    courier->last = last;
    pthread_cond_broadcast(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
    if (abandoned) {
        pthread_detach(thread);
    } else {
        pthread_join(thread, NULL);
        free_courier(courier);
    }
}
