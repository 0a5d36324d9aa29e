/* A queue between threads. */
#include "host/mailbox.h"

#include "base/clock.h"

#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define LINGER_NS 40000

/* In a flood, messages are left to gather: each look takes the lock and its cache line from the sender. */
#define GATHERING_NS 15000

#define MAX_DOUBLINGS 6

bool mailbox_init(Mailbox *mailbox)
{
    *mailbox = (Mailbox){.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    pthread_mutex_init(&mailbox->lock, NULL);
    return mailbox->fd >= 0;
}

void mailbox_finish(Mailbox *mailbox)
{
    if (mailbox->fd >= 0)
        close(mailbox->fd);
    pthread_mutex_destroy(&mailbox->lock);
}

static void update_fd(Mailbox *mailbox)
{
    if (mailbox->count && !mailbox->is_readable && !mailbox->is_attended) {
        eventfd_write(mailbox->fd, 1);
        mailbox->is_readable = true;
    } else if (!mailbox->count && mailbox->is_readable) {
        eventfd_read(mailbox->fd, &(eventfd_t){0});
        mailbox->is_readable = false;
    }
}

void mailbox_post(Mailbox *mailbox, Message *message)
{
    pthread_mutex_lock(&mailbox->lock);
    list_append(&mailbox->messages, &message->link);
    mailbox->count++;
    update_fd(mailbox);
    pthread_mutex_unlock(&mailbox->lock);
}

bool mailbox_merge(Mailbox *mailbox, Merging (*merge)(Message *message, const void *context), const void *context)
{
    Merging outcome = MERGE_GOES_ON;
    pthread_mutex_lock(&mailbox->lock);
    for (Link *link = mailbox->messages.last; link && outcome == MERGE_GOES_ON; link = link->previous)
        outcome = merge(CONTAINER_OF(link, Message, link), context);
    pthread_mutex_unlock(&mailbox->lock);
    return outcome == MERGED;
}

Message *mailbox_take_if(Mailbox *mailbox, bool (*accepts)(const Message *message, const void *context),
                         const void *context)
{
    Message *message = NULL;
    pthread_mutex_lock(&mailbox->lock);
    if (mailbox->count && (!accepts || accepts(CONTAINER_OF(mailbox->messages.first, Message, link), context))) {
        message = CONTAINER_OF(list_shift(&mailbox->messages), Message, link);
        mailbox->count--;
        update_fd(mailbox);
    }
    pthread_mutex_unlock(&mailbox->lock);
    return message;
}

Message *mailbox_take(Mailbox *mailbox)
{
    return mailbox_take_if(mailbox, NULL, NULL);
}

List mailbox_take_all(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    List all = mailbox->messages;
    mailbox->has_taken_several = mailbox->count > 1;
    mailbox->messages = (List){0};
    mailbox->count = 0;
    update_fd(mailbox);
    pthread_mutex_unlock(&mailbox->lock);
    return all;
}

void mailbox_attend(Mailbox *mailbox, bool is_attended)
{
    pthread_mutex_lock(&mailbox->lock);
    mailbox->is_attended = is_attended;
    update_fd(mailbox);
    pthread_mutex_unlock(&mailbox->lock);
}

bool mailbox_linger(Mailbox *mailbox)
{
    for (int64_t end = mailbox->has_taken_several ? clock_now() + GATHERING_NS : 0; end && clock_now() < end;)
        sched_yield();
    if (mailbox->count || mailbox->lingers_to_skip-- > 0)
        return mailbox->count;
    /* The sender may be waiting for this very core. */
    int64_t end = clock_now() + LINGER_NS;
    do
        sched_yield();
    while (!mailbox->count && clock_now() < end);
    bool has_come = mailbox->count;
    mailbox->lingers_in_vain = has_come ? 0 : MIN(mailbox->lingers_in_vain + 1, MAX_DOUBLINGS);
    mailbox->lingers_to_skip = (1 << mailbox->lingers_in_vain) - 1;
    return has_come;
}
