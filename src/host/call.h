/*
 * An async call, from the application's thread to the render thread and back.
 *
 * Calls arrive in the order they were made. On arrival a call claims what it uses, and it takes its next step only
 * when each claim is granted and its job, if any, is over. So calls keep their order on each texture and blender, and
 * wait for nothing else.
 */
#pragma once

#include "base/error.h"
#include "host/object.h"

typedef struct Call Call;
typedef void CallStep(Call *call);

typedef struct {
    size_t size; /* of the struct that begins with the Call */
    /* Render thread. Like every step, it ends by finishing the call, parking it or naming its next step. */
    CallStep *arrive;
    /* Frees the call's own fields, on whichever thread ends it. Optional. */
    CallStep *clean_up;
    /* Application thread, optional: hands over or frees a value that owns something, around call_complete. */
    CallStep *deliver;
    bool cancellable; /* a close does not wait for it */
    bool tidies;      /* it arrives even if a dispose is on its way, so that what it ends is not taken for a leak */
    bool is_close;
    bool is_internal; /* the render thread makes it, with call_spawn, and nobody hears its result */
} CallType;

typedef enum {
    CLAIM_ALONE,   /* waits for all before it, and holds up all after it */
    CLAIM_SHARED,  /* waits for, and holds up, only those that must be alone */
    CLAIM_PASSING, /* waits like a shared claim, then leaves the line and holds up nothing */
} ClaimMode;

/* A place in the line for one resource. */
typedef struct {
    Link link;
    List *line; /* NULL once it has passed */
    Call *call;
    ClaimMode mode;
    bool granted;
} Claim;

static inline Claim *claim_at(Link *link)
{
    return link ? CONTAINER_OF(link, Claim, link) : NULL;
}

struct Call {
    Message message;
    const CallType *type;
    RelumeHost *host;
    RelumeObject *object;        /* NULL when connecting */
    RelumeObject *created;       /* the object that it opens, if it succeeds */
    RelumeObject *created_child; /* one that opens with it, and whose first reference is that object's */
    RelumeCompletion done;
    RelumeResult result;
    Tag tag;            /* for what it makes */
    size_t backlog;     /* the bytes that it brings, if a flood of such calls must be slowed down */
    RelumeTextureId id; /* of the texture that it names, if any */

    Link link;    /* among the host's calls */
    Link waiting; /* in `list`: the host's ready calls, or wherever it is parked */
    List *list;
    bool attached;         /* it counts towards its objects' `busy` */
    atomic_bool cancelled; /* which interrupts its job */
    CallStep *next;
    size_t blockers;
    Claim *claims, one_claim;
    size_t claim_count;

    Job job;
    Pool *pool; /* while the job is out */
    CallStep *work;
    Pool *move_to; /* the work sets it, to be run again there */
};

/*
 * Application thread. If the object is closed, the call comes with that error already set. The caller may set another,
 * and submits it either way.
 */
RelumeStatus call_create(const CallType *type, RelumeObject *object, RelumeCompletion done, Call **call);
RelumeStatus call_create_on_host(const CallType *type, RelumeHost *host, RelumeCompletion done, Call **call);
RelumeStatus call_submit(Call *call);

/* Gives the call a scene to release, or else an error. */
RelumeScene *call_bring_scene(Call *call, RelumeScene *scene);

/* Sets the call's tag. `label` may be NULL. */
void call_tag(Call *call, const char *label);

/* Makes the object that the call will open, unless the call has an error already. NULL if it did not. */
RelumeObject *call_create_object(Call *call, const ObjectType *type, const char *label);

static inline bool call_failed(const Call *call)
{
    return call->result.error.code != RELUME_OK;
}

/* Whether the application is going to get the call's value. */
static inline bool call_is_taken(const Call *call)
{
    return !call_failed(call) && call->done.callback;
}

/* Runs the completion. */
void call_complete(Call *call);

/* The `deliver` of a call that sets `pixels`. */
void call_deliver_pixels(Call *call);

/* The rest is for the render thread. */

/* A call of the render thread's own, which takes its first step as an arrived one would. NULL if it cannot be made. */
Call *call_spawn(const CallType *type, RelumeObject *display);

/* Makes room for claims beyond the first, before any is made. */
bool call_reserve_claims(Call *call, size_t count);
void call_claim(Call *call, List *line, ClaimMode mode);
void call_release_claims(Call *call);

/*
 * Has the resource alone at once. Those that had it must wait again, before their next step, and so must a step that is
 * running: see call_must_retry. No job of theirs may be using it.
 */
void call_claim_first(Call *call, List *line);

/* If the call has failed, or has lost a claim during this step, it arranges for its end or for `again`. */
bool call_must_retry(Call *call, CallStep *again);

/* Runs `work` on a worker. It may set the result; if it sets an error, that finishes the call when its turn comes. */
void call_start_job(Call *call, Pool *pool, CallStep *work);

/* Runs `next` once nothing blocks the call. */
void call_then(Call *call, CallStep *next);

/* Leaves the call in a list, whose owner finishes it later. */
void call_park(Call *call, List *list);

/* Sends the result, or the error in it, to the application, which may free the call before this returns. */
void call_finish(Call *call);

/* Runs the steps that are ready. True if there were any. */
bool call_run_ready(RelumeHost *host);

/* These end calls with RELUME_ERR_CLOSED: at once, or when a job that has started is over. */
void call_cancel_where_closing(RelumeHost *host);
void call_cancel_all(RelumeHost *host);

/* NULL unless the message is a call on its way back. */
const Call *call_of_result(const Message *message);
