/* The host as the application's thread sees it: starting, delivering and disposing. */
#include "host/host.h"

#include "base/error.h"
#include "base/thread.h"
#include "host/call.h"
#include "host/leaks.h"
#include "host/object.h"

#include <relume/critical.h>

#include <stdlib.h>

/* Decoders outnumber the cores, so that a large file need not wait for a few huge ones. */
#define SPARE_DECODERS 2

/* A long draw takes a thread for each core, and must leave some for the others. */
#define DRAWS_AT_ONCE 8

static void destroy(RelumeHost *host)
{
    object_free_all(host);
    pool_destroy(host->large_decoders);
    pool_destroy(host->small_decoders);
    pool_destroy(host->keeper);
    pthread_mutex_destroy(&host->health_lock);
    pool_destroy(host->painters);
    pool_destroy(host->workers);
    backlog_finish(&host->backlog);
    mailbox_finish(&host->inbox);
    mailbox_finish(&host->outbox);
    map_finish(&host->app.unheard);
    free(host->render.polled.items);
    free(host);
}

RelumeHost *relume_host_create(const RelumeHostOptions *options, RelumeError *error)
{
    RelumeHost *host = calloc(1, sizeof *host);
    if (!host) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    host->options = options ? *options : (RelumeHostOptions){0};
    host->cores = thread_core_count();
    host->workers = pool_create("relume-worker", host->cores);
    host->painters = pool_create("relume-painter", host->cores * DRAWS_AT_ONCE);
    host->small_decoders = pool_create("relume-decoder", host->cores);
    host->large_decoders = pool_create("relume-decoder", host->cores + SPARE_DECODERS);
    host->keeper = pool_create("relume-keeper", 1);
    pthread_mutex_init(&host->health_lock, NULL);
    host->reports_leaks = leaks_are_wanted();
    backlog_init(&host->backlog);
    host->stop.handle = render_thread_stop;
    bool has_inbox = mailbox_init(&host->inbox), has_outbox = mailbox_init(&host->outbox);
    if (has_inbox && has_outbox && host->workers && host->painters && host->keeper && host->small_decoders &&
        host->large_decoders && ARRAY_RESERVE(&host->render.polled, 1) &&
        thread_start(&host->thread, "relume-render", render_thread_run, host))
        return host;
    error_set(error, RELUME_ERR_OUT_OF_MEMORY,
              "cannot start the render thread: no memory, threads or descriptors left");
    destroy(host);
    return NULL;
}

void host_post(RelumeHost *host, Message *message)
{
    mailbox_post(&host->outbox, message);
    if (host->options.wake)
        host->options.wake(host->options.user);
}

static void deliver(RelumeHost *host, size_t most)
{
    for (Message *message; most > 0 && (message = mailbox_take(&host->outbox)); most--)
        message->handle(message);
}

void host_enter(RelumeHost *host)
{
    host->app.depth++;
}

void host_leave(RelumeHost *host)
{
    if (--host->app.depth > 0 || !host->app.disposed)
        return;
    host->app.depth = 1;
    deliver(host, SIZE_MAX);
    destroy(host);
}

void relume_host_dispose(RelumeHost *host)
{
    if (!host)
        return;
    /* The thread ends before any callback runs, since a callback may end the process. */
    bool is_first = !host->app.disposed;
    if (is_first) {
        host->app.disposed = true;
        host->interrupted = true;
        mailbox_post(&host->inbox, &host->stop);
        pthread_join(host->thread, NULL);
        leaks_report_critical(host);
    }
    host_enter(host);
    relume_host_collect_critical(host);
    deliver(host, is_first ? SIZE_MAX : 0);
    host_leave(host);
}

void relume_host_set_handle_lost_context(RelumeHost *host, bool keeps_backups)
{
    if (host)
        host->app.drops_backups = !keeps_backups;
}

int relume_host_fd(const RelumeHost *host)
{
    return host ? host->outbox.fd : -1;
}

static void dispatch(RelumeHost *host, size_t most)
{
    host_enter(host);
    deliver(host, most);
    host_leave(host);
}

void relume_host_dispatch(RelumeHost *host)
{
    /* Only what is there now, or callbacks that make calls could keep the rest of an event loop waiting for ever. */
    if (host)
        dispatch(host, mailbox_count(&host->outbox));
}

size_t relume_host_dispatch_one(RelumeHost *host)
{
    size_t ready = host ? mailbox_count(&host->outbox) : 0;
    if (ready)
        dispatch(host, 1);
    return ready;
}

static bool is_accepted(const Message *message, const void *context)
{
    bool (*const *accepts)(RelumeCompletion done) = context;
    const Call *call = call_of_result(message);
    return call && !call_failed(call) && (*accepts)(call->done);
}

size_t relume_host_dispatch_results(RelumeHost *host, size_t most, bool (*accepts)(RelumeCompletion done))
{
    size_t count = 0;
    if (!host || !accepts)
        return 0;
    host_enter(host);
    for (Message *message;
         count < most && (message = mailbox_take_if(&host->outbox, is_accepted, (const void *)&accepts)); count++)
        message->handle(message);
    host_leave(host);
    return count;
}

size_t relume_host_count_ready(RelumeHost *host, bool lingers)
{
    return host && (!lingers || mailbox_linger(&host->outbox)) ? mailbox_count(&host->outbox) : 0;
}

static void store_result(const RelumeResult *result, void *into)
{
    *(RelumeResult *)into = *result;
}

RelumeCompletion relume_into(RelumeResult *result)
{
    if (!result)
        return (RelumeCompletion){0};
    *result = (RelumeResult){0};
    return (RelumeCompletion){store_result, result};
}

void host_refuse(RelumeCompletion done, RelumeStatus status, const char *message)
{
    if (done.callback == store_result) {
        RelumeResult *result = done.user;
        result->settled = true;
        error_set(&result->error, status, "%s", message);
    }
}

RelumeStatus relume_await(RelumeHost *host, RelumeResult *result)
{
    if (!result || (!host && !result->settled))
        return RELUME_ERR_INVALID_ARGUMENT;
    if (result->settled)
        return result->error.code;
    host_enter(host);
    while (!result->settled) {
        if (!mailbox_linger(&host->outbox))
            poll(&(struct pollfd){.fd = host->outbox.fd, .events = POLLIN}, 1, -1);
        deliver(host, 1);
    }
    host_leave(host);
    return result->error.code;
}
