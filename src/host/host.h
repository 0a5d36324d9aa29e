/* The host. Here and in its objects, `app` belongs to the application's thread and `render` to the render thread. */
#pragma once

#include "base/array.h"
#include "base/pool.h"
#include "host/backlog.h"
#include "host/mailbox.h"

#include <relume/host.h>

#include <poll.h>
#include <stdatomic.h>

struct RelumeHost {
    RelumeHostOptions options;
    Mailbox inbox, outbox; /* to and from the render thread */
    Backlog backlog;
    /* Apart, so that photographs or a long drawing hold up neither a frame, nor a change of pixels, nor an icon. */
    Pool *workers, *painters, *small_decoders, *large_decoders;
    Pool *keeper; /* one thread, that packs and spills backups */
    pthread_mutex_t health_lock;
    _Atomic int64_t busy_since; /* when the render thread began its turn, or 0 while it sleeps */
    int cores;
    bool reports_leaks;
    pthread_t thread;
    Message stop;
    atomic_bool interrupted; /* the stop is on its way, so the render thread cuts short what it can */

    struct {
        List objects; /* every handle */
        List keepers; /* of the displays that may have critical pictures */
        Map unheard;  /* descriptors whose calls a dispose has failed, so that the application never had them */
        uint64_t last_slot, last_serial;
        bool drops_backups;
        int depth; /* of the calls that deliver, which may nest */
        bool disposed;
    } app;

    struct {
        List displays;
        List calls;                  /* all that have arrived and not finished */
        List ready;                  /* those of them that can take their next step */
        List closers;                /* close calls that wait for earlier calls */
        ARRAY(struct pollfd) polled; /* the inbox, then each display */
        List connecting;             /* connect calls that wait for a compositor */
        bool stopping;
    } render;
};

/* These go around anything that runs the application's callbacks. The last leave frees a host that was disposed of. */
void host_enter(RelumeHost *host);
void host_leave(RelumeHost *host);

/* Sends a completion or a signal to the application's thread. */
void host_post(RelumeHost *host, Message *message);

/* For a call that is never queued. A result given to relume_into is settled, so that nobody awaits it for ever. */
void host_refuse(RelumeCompletion done, RelumeStatus status, const char *message);

/* In connect.c: tries again for the connect calls that wait. Returns when to do so next. */
int64_t connect_tick(RelumeHost *host);

/* In render_thread.c. */
void *render_thread_run(void *argument);
void render_thread_stop(Message *message);
