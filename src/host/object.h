/* What async objects share: handles, slots, the tree of parents and children, and closing. */
#pragma once

#include "base/tag.h"
#include "host/host.h"

typedef struct Trace Trace;

typedef struct {
    const char *name, *kind; /* in a message, and in a report */
    size_t size;
    unsigned signals; /* a bit for each RelumeSignalKind besides CLOSED */
    /* Render thread: frees what the object holds. Its children are closed and no call is using it. */
    void (*close)(RelumeObject *object);
    /* Render thread, both optional: reports what it owns besides its children; gives the bytes that it alone adds. */
    void (*list)(RelumeObject *object, Trace *trace);
    size_t (*measure)(RelumeObject *object, Trace *trace);
    /*
     * Application thread, all optional: close has been called; takes note of a signal before the slots do; is about to
     * be freed.
     */
    void (*closing)(RelumeObject *object);
    void (*note)(RelumeObject *object, const RelumeSignal *signal);
    void (*freeing)(RelumeObject *object);
} ObjectType;

typedef struct {
    uint64_t id;
    RelumeSignalKind kind;
    RelumeSlot *function;
    void *user;
} Slot;

/* Every kind of object begins with this. */
struct RelumeObject {
    const ObjectType *type;
    RelumeHost *host;
    RelumeObject *parent; /* valid only while this one is open: children close first */
    uint64_t serial;
    Tag tag;
    bool is_part;   /* it came with its parent, unasked */
    Message closed; /* its last signal, which must not fail for want of memory */

    struct {
        Link link;
        int references; /* one for being open, one for the handle and one for each call in flight */
        bool held;      /* the application has the handle */
        bool closed;    /* close was called, or the signal came */
        ARRAY(Slot) slots;
    } app;

    struct {
        Link link;
        List children;
        List child_closes; /* the line of calls that close a child, for one that must come after them */
        size_t busy;       /* unfinished calls on it and its descendants */
        bool open;         /* between object_open and object_close */
        bool closing;      /* a close call has arrived for it or a parent */
    } render;
};

static inline RelumeObject *object_at(Link *link)
{
    return CONTAINER_OF(link, RelumeObject, render.link);
}

/* Application thread. A new object has only the reference for being open. */
RelumeObject *object_create(const ObjectType *type, RelumeHost *host, RelumeObject *parent);
RelumeObject *object_retain(RelumeObject *object);
void object_release(RelumeObject *object);
bool object_is_closed(const RelumeObject *object);
/* Runs the slots now. The caller has a reference. */
void object_signal(RelumeObject *object, RelumeSignal signal);
void object_free_all(RelumeHost *host);

/* Render thread. */
void object_open(RelumeObject *object);
void object_close(RelumeObject *object);
/* In signals.c. It copies what the signal points to. */
void object_emit(RelumeObject *object, RelumeSignal signal);

/* Closes the objects whose earlier calls have finished. Then runs the steps that are ready. True if either did
 * anything. */
bool object_run_closers(RelumeHost *host);
