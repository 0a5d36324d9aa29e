/* The render thread's loop: take calls, draw what is due, and sleep until something happens. */
#include "base/clock.h"
#include "base/thread.h"
#include "host/call.h"
#include "host/display.h"
#include "host/leaks.h"

void render_thread_stop(Message *message)
{
    RelumeHost *host = CONTAINER_OF(message, RelumeHost, stop);
    host->render.stopping = true;
    leaks_report_objects(host);
    call_cancel_all(host);
}

/* Only those that are there now, so that a flood of calls cannot keep frames from being drawn. */
static void take_messages(RelumeHost *host)
{
    host->busy_since = clock_now();
    for (List all = mailbox_take_all(&host->inbox); all.first;) {
        Message *message = CONTAINER_OF(list_shift(&all), Message, link);
        message->handle(message);
    }
}

static void sleep_until(RelumeHost *host, int64_t deadline)
{
    struct pollfd *entries = host->render.polled.items;
    nfds_t count = 1;
    entries[0] = (struct pollfd){.fd = host->inbox.fd, .events = POLLIN};
    LIST_EACH(link, &host->render.displays) {
        int64_t due = display_before_poll(display_at(link), &entries[count++]);
        deadline = MIN(deadline, due);
    }
    host->busy_since = 0;
    int timeout = clock_poll_timeout(deadline);
    bool sleeps = timeout && !mailbox_linger(&host->inbox), has_others = false;
    for (nfds_t i = 1; i < count; i++)
        has_others |= entries[i].fd >= 0;
    if (sleeps)
        mailbox_attend(&host->inbox, false);
    if (sleeps || has_others)
        poll(entries, count, sleeps ? timeout : 0);
    if (sleeps)
        mailbox_attend(&host->inbox, true);
    count = 1;
    LIST_EACH(link, &host->render.displays)
        display_after_poll(display_at(link), &entries[count++]);
}

/* Calls whose jobs had started hold textures, so those end before the objects do. */
static void shut_down(RelumeHost *host)
{
    mailbox_attend(&host->inbox, false);
    for (bool waiting = true; waiting;) {
        waiting = false;
        LIST_EACH(link, &host->render.calls)
            waiting |= CONTAINER_OF(link, Call, link)->cancelled;
        if (waiting) {
            poll(&(struct pollfd){.fd = host->inbox.fd, .events = POLLIN}, 1, -1);
            take_messages(host);
        }
    }
    LIST_EACH(link, &host->render.displays)
        object_close(&display_at(link)->object);
    object_run_closers(host);
}

void *render_thread_run(void *argument)
{
    RelumeHost *host = argument;
    thread_watch(&host->interrupted);
    for (take_messages(host); !host->render.stopping; take_messages(host)) {
        int64_t deadline = connect_tick(host);
        LIST_EACH(link, &host->render.displays) {
            int64_t due = display_tick(display_at(link));
            deadline = MIN(deadline, due);
        }
        sleep_until(host, object_run_closers(host) ? 0 : deadline);
    }
    shut_down(host);
    return NULL;
}
