/* A queue between threads, whose file descriptor is readable while it holds anything. */
#pragma once

#include "base/list.h"

#include <pthread.h>
#include <stdbool.h>

typedef struct Message {
    Link link;
    void (*handle)(struct Message *message); /* for the receiver to call */
} Message;

typedef struct {
    pthread_mutex_t lock;
    List messages;
    size_t count;
    int fd;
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
size_t mailbox_count(Mailbox *mailbox);
