/* An async object's handle and signals. */
#include "host/object.h"

#include <stdlib.h>
#include <string.h>

/* The other signals invite calls, which would fail once close has been called, even by the slot before. */
static bool is_heard(const RelumeObject *object, RelumeSignalKind kind)
{
    return kind == RELUME_SIGNAL_CLOSED || kind == RELUME_SIGNAL_TEXTURE_DELETED ||
           kind == RELUME_SIGNAL_PICTURE_CAPTURED || !object_is_closed(object);
}

static void run_slots(RelumeObject *object, const RelumeSignal *signal)
{
    /* A slot may connect and disconnect others, so find each next one by its id. Ids rise along the array. */
    uint64_t newest = object->host->app.last_slot, last = 0;
    for (size_t i = 0; i < object->app.slots.count; i++) {
        Slot slot = object->app.slots.items[i];
        if (slot.kind != signal->kind || slot.id <= last || slot.id > newest)
            continue;
        if (!is_heard(object, signal->kind))
            return;
        last = slot.id;
        slot.function(signal, slot.user);
        if (i >= object->app.slots.count || object->app.slots.items[i].id != slot.id)
            i = SIZE_MAX; /* starts again */
    }
}

void object_signal(RelumeObject *object, RelumeSignal signal)
{
    signal.object = object;
    if (signal.kind == RELUME_SIGNAL_TEXTURE_DELETED && map_find(&object->host->app.unheard, signal.value.texture))
        return;
    if (object->type->note)
        object->type->note(object, &signal);
    run_slots(object, &signal);
}

static void deliver_closed(Message *message)
{
    RelumeObject *object = CONTAINER_OF(message, RelumeObject, closed);
    object->app.closed = true;
    object_signal(object, (RelumeSignal){.kind = RELUME_SIGNAL_CLOSED});
    object->app.slots.count = 0;
    object_release(object);
}

RelumeObject *object_create(const ObjectType *type, RelumeHost *host, RelumeObject *parent)
{
    RelumeObject *object = calloc(1, type->size);
    if (!object)
        return NULL;
    *object = (RelumeObject){.type = type,
                             .host = host,
                             .parent = parent,
                             .serial = ++host->app.last_serial,
                             .closed.handle = deliver_closed,
                             .app.references = 1};
    list_append(&host->app.objects, &object->app.link);
    return object;
}

RelumeObject *object_retain(RelumeObject *object)
{
    object->app.references++;
    return object;
}

static void object_free(RelumeObject *object)
{
    list_remove(&object->host->app.objects, &object->app.link);
    free(object->app.slots.items);
    tag_finish(&object->tag);
    free(object);
}

void object_release(RelumeObject *object)
{
    if (!object || --object->app.references)
        return;
    if (object->type->freeing)
        object->type->freeing(object);
    object_free(object);
}

void object_free_all(RelumeHost *host)
{
    LIST_EACH(link, &host->app.objects)
        object_free(CONTAINER_OF(link, RelumeObject, app.link));
}

bool object_is_closed(const RelumeObject *object)
{
    if (object->host->app.disposed)
        return true;
    while (object && !object->app.closed)
        object = object->parent;
    return object;
}

void relume_object_release(RelumeObject *object)
{
    if (!object || !object->app.held)
        return;
    object->app.held = false;
    object_release(object);
}

uint64_t relume_object_connect(RelumeObject *object, RelumeSignalKind kind, RelumeSlot *slot, void *user)
{
    if (!object || !slot || (unsigned)kind >= 32 || !((object->type->signals | 1U << RELUME_SIGNAL_CLOSED) >> kind & 1))
        return 0;
    Slot *added = ARRAY_PUSH(&object->app.slots);
    if (!added)
        return 0;
    *added = (Slot){++object->host->app.last_slot, kind, slot, user};
    return added->id;
}

void relume_object_disconnect(RelumeObject *object, uint64_t slot)
{
    if (!object)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < object->app.slots.count; i++)
        if (object->app.slots.items[i].id != slot)
            object->app.slots.items[kept++] = object->app.slots.items[i];
    object->app.slots.count = kept;
}
