/* The life of an async call. */
#include "host/call.h"

#include "base/thread.h"
#include "host/leaks.h"
#include "picture/scene.h"

#include <stdlib.h>
#include <string.h>

static void fail_closed(Call *call)
{
    error_set(&call->result.error, RELUME_ERR_CLOSED, "the %s is closed",
              call->object ? call->object->type->name : "host");
}

void call_complete(Call *call)
{
    if (call_failed(call))
        call->result = (RelumeResult){.error = call->result.error};
    call->result.settled = true;
    if (call->done.callback)
        call->done.callback(&call->result, call->done.user);
}

void call_deliver_pixels(Call *call)
{
    if (!call_is_taken(call))
        free(call->result.value.pixels.data);
    call_complete(call);
}

static void deliver(Message *message)
{
    Call *call = CONTAINER_OF(message, Call, message);
    if (call_failed(call)) {
        object_release(call->created); /* it never opened */
    } else {
        if (call->created_child)
            object_retain(call->created_child);
        /* To the application it is still pending, and anything that it made has been closed since. */
        if (call->host->app.disposed && !call->type->is_close)
            fail_closed(call);
    }
    if (call_is_taken(call) && call->created) {
        call->created->app.held = true;
        object_retain(call->created);
    }
    (call->type->deliver ? call->type->deliver : call_complete)(call);
    object_release(call->object);
    tag_finish(&call->tag);
    free(call);
}

const Call *call_of_result(const Message *message)
{
    return message->handle == deliver ? CONTAINER_OF(message, const Call, message) : NULL;
}

static void send_back(Call *call)
{
    if (call->type->clean_up)
        call->type->clean_up(call);
    call->message.handle = deliver;
    if (call->type->is_internal)
        free(call);
    else
        host_post(call->host, &call->message);
}

static void attach(Call *call)
{
    list_append(&call->host->render.calls, &call->link);
    call->attached = !call->type->is_close;
    for (RelumeObject *object = call->object; call->attached && object; object = object->parent)
        object->render.busy++;
}

Call *call_spawn(const CallType *type, RelumeObject *display)
{
    Call *call = display->host->interrupted ? NULL : calloc(1, type->size);
    if (call) {
        *call = (Call){.type = type, .host = display->host, .object = display, .claims = &call->one_claim};
        attach(call);
    }
    return call;
}

static void arrive(Message *message)
{
    Call *call = CONTAINER_OF(message, Call, message);
    RelumeHost *host = call->host;
    attach(call);
    if (host->interrupted && !call->type->is_close && !call->type->tidies) {
        fail_closed(call);
        call_finish(call);
    } else {
        call->type->arrive(call);
    }
    call_run_ready(host);
}

RelumeStatus call_create_on_host(const CallType *type, RelumeHost *host, RelumeCompletion done, Call **call)
{
    *call = host ? malloc(type->size) : NULL;
    if (!*call) {
        RelumeStatus status = host ? RELUME_ERR_OUT_OF_MEMORY : RELUME_ERR_INVALID_ARGUMENT;
        host_refuse(done, status, host ? "out of memory" : "the object or host is NULL");
        return status;
    }
    memset(*call, 0, type->size);
    (*call)->message.handle = arrive;
    (*call)->type = type;
    (*call)->host = host;
    (*call)->done = done;
    (*call)->claims = &(*call)->one_claim;
    if (host->app.disposed && !type->is_close)
        fail_closed(*call);
    return RELUME_OK;
}

RelumeStatus call_create(const CallType *type, RelumeObject *object, RelumeCompletion done, Call **call)
{
    RelumeStatus status = call_create_on_host(type, object ? object->host : NULL, done, call);
    if (status)
        return status;
    (*call)->object = object_retain(object);
    if (object_is_closed(object) && !type->is_close)
        fail_closed(*call);
    return RELUME_OK;
}

RelumeScene *call_bring_scene(Call *call, RelumeScene *scene)
{
    if (scene)
        call->backlog = scene->bulk;
    else if (!call_failed(call))
        (void)FAIL_ARGUMENT(&call->result.error, "the scene is NULL; see the error of its build");
    return relume_scene_retain(scene);
}

void call_tag(Call *call, const char *label)
{
    if (call_failed(call))
        return;
    call->tag = (Tag){label ? strdup(label) : NULL, leaks_describe_caller(call->host)};
    if (label && !call->tag.label)
        (void)FAIL_MEMORY(&call->result.error);
}

RelumeObject *call_create_object(Call *call, const ObjectType *type, const char *label)
{
    call_tag(call, label);
    if (call_failed(call))
        return NULL;
    call->created = object_create(type, call->host, call->object);
    if (call->created)
        call->created->tag = tag_take(&call->tag);
    else
        (void)FAIL_MEMORY(&call->result.error);
    return call->created;
}

/* Descriptors are below 2^53. */
static uint64_t backlog_target(const Call *call)
{
    return call->id ? call->id : ~call->object->serial;
}

RelumeStatus call_submit(Call *call)
{
    if (call_failed(call) || call->host->app.disposed) {
        send_back(call);
        return RELUME_OK;
    }
    if (call->backlog)
        backlog_add(&call->host->backlog, backlog_target(call), call->type->size + call->backlog);
    mailbox_post(&call->host->inbox, &call->message);
    return RELUME_OK;
}

void call_park(Call *call, List *list)
{
    call->list = list;
    list_append(list, &call->waiting);
}

static void unpark(Call *call)
{
    if (call->list)
        list_remove(call->list, &call->waiting);
    call->list = NULL;
}

static void unblock(Call *call)
{
    if (--call->blockers == 0 && call->next)
        call_park(call, &call->host->render.ready);
}

void call_then(Call *call, CallStep *next)
{
    call->next = next;
    call->blockers++;
    unblock(call);
}

bool call_run_ready(RelumeHost *host)
{
    bool any = host->render.ready.first;
    while (host->render.ready.first) {
        Call *call = CONTAINER_OF(list_shift(&host->render.ready), Call, waiting);
        CallStep *step = call_failed(call) ? call_finish : call->next;
        call->list = NULL;
        call->next = NULL;
        step(call);
    }
    return any;
}

bool call_reserve_claims(Call *call, size_t count)
{
    Claim *claims = count > 1 ? calloc(count, sizeof *claims) : call->claims;
    if (claims)
        call->claims = claims;
    return claims;
}

static bool may_grant(const Claim *claim)
{
    const Claim *before = claim_at(claim->link.previous);
    return !before || (before->granted && before->mode == CLAIM_SHARED && claim->mode != CLAIM_ALONE);
}

static void grant_from(Claim *claim)
{
    for (Claim *next; claim && !claim->granted && may_grant(claim); claim = next) {
        next = claim_at(claim->link.next);
        claim->granted = true;
        if (claim->mode == CLAIM_PASSING) {
            list_remove(claim->line, &claim->link);
            claim->line = NULL;
        }
        unblock(claim->call);
    }
}

void call_claim(Call *call, List *line, ClaimMode mode)
{
    Claim *claim = &call->claims[call->claim_count++];
    *claim = (Claim){.line = line, .call = call, .mode = mode};
    call->blockers++;
    list_append(line, &claim->link);
    grant_from(claim);
}

void call_claim_first(Call *call, List *line)
{
    for (Claim *claim = claim_at(line->first); claim && claim->granted; claim = claim_at(claim->link.next)) {
        claim->granted = false;
        claim->call->blockers++;
        unpark(claim->call);
    }
    Claim *claim = &call->claims[call->claim_count++];
    *claim = (Claim){.line = line, .call = call, .mode = CLAIM_ALONE, .granted = true};
    list_prepend(line, &claim->link);
}

bool call_must_retry(Call *call, CallStep *again)
{
    bool must = call_failed(call) || call->blockers;
    if (must)
        call_then(call, again);
    return must;
}

void call_release_claims(Call *call)
{
    for (; call->claim_count; call->claim_count--) {
        Claim *claim = &call->claims[call->claim_count - 1];
        if (claim->line) {
            list_remove(claim->line, &claim->link);
            grant_from(claim_at(claim->link.next));
        }
    }
}

static void end_job(Message *message)
{
    Call *call = CONTAINER_OF(message, Call, message);
    RelumeHost *host = call->host;
    call->pool = NULL;
    if (call->cancelled) {
        fail_closed(call);
        call_finish(call);
    } else {
        if (call->move_to)
            call_start_job(call, call->move_to, call->work);
        unblock(call);
    }
    call_run_ready(host);
}

static void run_job(Job *job)
{
    Call *call = CONTAINER_OF(job, Call, job);
    const atomic_bool *before = thread_watch(&call->cancelled);
    call->work(call);
    thread_watch(before);
    call->message.handle = end_job;
    mailbox_post(&call->host->inbox, &call->message);
}

void call_start_job(Call *call, Pool *pool, CallStep *work)
{
    call->blockers++;
    call->pool = pool;
    call->work = work;
    call->move_to = NULL;
    call->job.run = run_job;
    pool_submit(pool, &call->job);
}

/* Lets the call's objects close without it. */
static void detach(Call *call)
{
    for (RelumeObject *object = call->object; call->attached && object; object = object->parent)
        object->render.busy--;
    call->attached = false;
    if (call->type->is_internal)
        call->object = NULL; /* it has no reference */
}

void call_finish(Call *call)
{
    unpark(call);
    call_release_claims(call);
    if (call->claims != &call->one_claim)
        free(call->claims);
    if (call->backlog)
        backlog_remove(&call->host->backlog, backlog_target(call), call->type->size + call->backlog);
    detach(call);
    list_remove(&call->host->render.calls, &call->link);
    send_back(call);
}

static void cancel(Call *call)
{
    call->cancelled = true;
    if (call->pool && !pool_cancel(call->pool, &call->job)) {
        detach(call);
        return;
    }
    fail_closed(call);
    call_finish(call);
}

void call_cancel_where_closing(RelumeHost *host)
{
    LIST_EACH(link, &host->render.calls) {
        Call *call = CONTAINER_OF(link, Call, link);
        if (call->type->cancellable && !call->cancelled && call->object->render.closing)
            cancel(call);
    }
}

void call_cancel_all(RelumeHost *host)
{
    LIST_EACH(link, &host->render.calls) {
        Call *call = CONTAINER_OF(link, Call, link);
        if (!call->type->is_close && !call->cancelled)
            cancel(call);
    }
}
