/* A queue between threads, whose file descriptor is readable while it holds anything and is not attended. */
#pragma once

#include "base/list.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct Message {
    Link link;
    void (*handle)(struct Message *message); /* for the receiver to call */
} Message;

typedef struct {
    char apart[CACHE_LINE]; /* from what either thread does besides */
    pthread_mutex_t lock;
    List messages;
    atomic_size_t count;
    int fd;
    bool is_attended, is_readable;
    char apart_again[CACHE_LINE];
    int lingers_to_skip, lingers_in_vain; /* these three are the receiver's */
    bool has_taken_several;
    char apart_at_end[CACHE_LINE];
} Mailbox;

/* After a failure it still needs finishing. */
bool mailbox_init(Mailbox *mailbox);
void mailbox_finish(Mailbox *mailbox);

void mailbox_post(Mailbox *mailbox, Message *message);

typedef enum { MERGED, MERGE_GOES_ON, MERGE_STOPS } Merging;

/* Lets `merge` change a message that still waits, trying the newest first. True if it did. */
bool mailbox_merge(Mailbox *mailbox, Merging (*merge)(Message *message, const void *context), const void *context);

/* The oldest message, or NULL. */
Message *mailbox_take(Mailbox *mailbox);

/* All that it holds. Until they are handled, the receiver must take no others. */
List mailbox_take_all(Mailbox *mailbox);

/* The oldest, if `accepts` does. */
Message *mailbox_take_if(Mailbox *mailbox, bool (*accepts)(const Message *message, const void *context),
                         const void *context);

static inline size_t mailbox_count(const Mailbox *mailbox)
{
    return mailbox->count;
}

/* While the receiver is awake it needs no file descriptor, which spares both sides a system call. */
void mailbox_attend(Mailbox *mailbox, bool is_attended);

/*
 * Waits some microseconds without sleeping, and says whether there is a message. That is quicker than being woken. It
 * is tried ever more seldom while nothing comes of it.
 */
bool mailbox_linger(Mailbox *mailbox);
