/* A queue between threads. */
#include "host/mailbox.h"

#include <sys/eventfd.h>
#include <unistd.h>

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

void mailbox_post(Mailbox *mailbox, Message *message)
{
    pthread_mutex_lock(&mailbox->lock);
    list_append(&mailbox->messages, &message->link);
    if (mailbox->count++ == 0)
        eventfd_write(mailbox->fd, 1);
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

Message *mailbox_take(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    Link *link = list_shift(&mailbox->messages);
    if (link && --mailbox->count == 0)
        eventfd_read(mailbox->fd, &(eventfd_t){0});
    pthread_mutex_unlock(&mailbox->lock);
    return link ? CONTAINER_OF(link, Message, link) : NULL;
}

size_t mailbox_count(Mailbox *mailbox)
{
    pthread_mutex_lock(&mailbox->lock);
    size_t count = mailbox->count;
    pthread_mutex_unlock(&mailbox->lock);
    return count;
}
