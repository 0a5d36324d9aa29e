/* Slows down an application that brings scenes and pixels faster than the render thread gets rid of them. */
#pragma once

#include <pthread.h>
#include <stddef.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t shrunk;
    size_t bytes;
} Backlog;

void backlog_init(Backlog *backlog);
void backlog_finish(Backlog *backlog);

/* First waits for a backlog that is over its limit to shrink, but not for long: the render thread may be stuck. */
void backlog_add(Backlog *backlog, size_t bytes);
void backlog_remove(Backlog *backlog, size_t bytes);
