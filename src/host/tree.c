/* The render thread's tree of open objects, and the close call. */
#include "host/call.h"

static List *siblings_of(RelumeObject *object)
{
    return object->parent ? &object->parent->render.children : &object->host->render.displays;
}

void object_open(RelumeObject *object)
{
    object->render.open = true;
    object->render.closing = object->parent && object->parent->render.closing;
    list_append(siblings_of(object), &object->render.link);
}

void object_close(RelumeObject *object)
{
    object->render.closing = true;
    LIST_EACH(link, &object->render.children)
        object_close(object_at(link));
    object->type->close(object);
    list_remove(siblings_of(object), &object->render.link);
    object->render.open = false;
    host_post(object->host, &object->closed);
}

static void mark_closing(RelumeObject *object)
{
    object->render.closing = true;
    LIST_EACH(link, &object->render.children)
        mark_closing(object_at(link));
}

static void wait_for_earlier_calls(Call *call)
{
    if (call->object->render.open && !call->object->render.closing) {
        mark_closing(call->object);
        call_cancel_where_closing(call->host);
        if (call->object->parent)
            call_claim(call, &call->object->parent->render.child_closes, CLAIM_ALONE);
    }
    call_park(call, &call->host->render.closers);
}

bool object_run_closers(RelumeHost *host)
{
    bool any = false;
    LIST_EACH(link, &host->render.closers) {
        Call *call = CONTAINER_OF(link, Call, waiting);
        if (call->object->render.busy)
            continue;
        if (call->object->render.open)
            object_close(call->object);
        call_finish(call);
        any = true;
    }
    return call_run_ready(host) || any;
}

RelumeStatus relume_object_close(RelumeObject *object, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = wait_for_earlier_calls, .is_close = true};
    Call *call;
    RelumeStatus status = call_create(&type, object, done, &call);
    if (status)
        return status;
    object->app.closed = true;
    RelumeHost *host = object->host;
    host_enter(host);
    object_retain(object);
    call_submit(call);
    if (object->type->closing)
        object->type->closing(object);
    object_release(object);
    host_leave(host);
    return RELUME_OK;
}
