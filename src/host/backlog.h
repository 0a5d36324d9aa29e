/* Slows down an application that brings scenes and pixels faster than the render thread gets rid of them. */
#pragma once

#include "base/map.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t shrunk;
    size_t bytes;
    Map queued; /* how many calls each target has */
} Backlog;

void backlog_init(Backlog *backlog);
void backlog_finish(Backlog *backlog);

/*
 * `target` is any number but 0 for the texture or blender. While the backlog is over its limit, a target that has calls
 * queued first waits, but not for long: the render thread may be stuck. Other targets do not wait.
 */
void backlog_add(Backlog *backlog, uint64_t target, size_t bytes);
void backlog_remove(Backlog *backlog, uint64_t target, size_t bytes);
