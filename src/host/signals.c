/* Signals on their way from the render thread. */
#include "host/object.h"

#include <stdlib.h>
#include <string.h>

#define MAX_STRINGS 3

typedef struct {
    Message message;
    RelumeSignal signal;
    RelumeMonitor monitors[]; /* or the characters of its strings */
} SignalMessage;

static void deliver_signal(Message *message)
{
    const RelumeSignal *signal = &((SignalMessage *)message)->signal;
    /* A slot may dispatch, and so see the object closed. */
    object_signal(object_retain(signal->object), *signal);
    object_release(signal->object);
    free(message);
}

static int find_strings(RelumeSignal *signal, const char **strings[MAX_STRINGS])
{
    switch (signal->kind) {
    case RELUME_SIGNAL_CONTEXT_LOST:
        strings[0] = &signal->value.reason;
        return 1;
    case RELUME_SIGNAL_CONTEXT_CREATED:
        strings[0] = &signal->value.context.device;
        return 1;
    case RELUME_SIGNAL_TEXT:
        strings[0] = &signal->value.text;
        return 1;
    case RELUME_SIGNAL_KEY_DOWN:
    case RELUME_SIGNAL_KEY_UP:
        strings[0] = &signal->value.key.key;
        strings[1] = &signal->value.key.code;
        strings[2] = &signal->value.key.text;
        return 3;
    default:
        return 0;
    }
}

static bool is_motion(RelumeSignalKind kind)
{
    return kind == RELUME_SIGNAL_POINTER_MOVE || kind == RELUME_SIGNAL_WHEEL;
}

/* Motion may pass other motion and frames, but nothing whose meaning depends on where the pointer was. */
static Merging merge_motion(Message *message, const void *context)
{
    const RelumeSignal *newer = context;
    RelumeSignal *older = message->handle == deliver_signal ? &((SignalMessage *)message)->signal : NULL;
    if (!older || (!is_motion(older->kind) && older->kind != RELUME_SIGNAL_FRAME))
        return MERGE_STOPS;
    if (older->object != newer->object || older->kind != newer->kind)
        return MERGE_GOES_ON;
    if (newer->kind == RELUME_SIGNAL_POINTER_MOVE) {
        if (older->value.pointer.pointer_id != newer->value.pointer.pointer_id)
            return MERGE_GOES_ON;
        *older = *newer;
        return MERGED;
    }
    RelumeWheelInput wheel = newer->value.wheel;
    if (older->value.wheel.modifiers != wheel.modifiers || older->value.wheel.smooth != wheel.smooth)
        return MERGE_STOPS;
    wheel.delta_x += older->value.wheel.delta_x;
    wheel.delta_y += older->value.wheel.delta_y;
    older->value.wheel = wheel;
    return MERGED;
}

void object_emit(RelumeObject *object, RelumeSignal signal)
{
    signal.object = object;
    if (is_motion(signal.kind) && mailbox_merge(&object->host->outbox, merge_motion, &signal))
        return;
    const char **strings[MAX_STRINGS];
    int count = find_strings(&signal, strings);
    size_t monitors =
        signal.kind == RELUME_SIGNAL_MONITORS_CHANGED ? signal.value.monitors.count * sizeof(RelumeMonitor) : 0;
    size_t size = sizeof(SignalMessage) + monitors;
    for (int i = 0; i < count; i++)
        size += strlen(*strings[i]) + 1;
    SignalMessage *message = malloc(size);
    if (!message)
        return;
    if (monitors)
        signal.value.monitors.items = memcpy(message->monitors, signal.value.monitors.items, monitors);
    char *at = (char *)message->monitors;
    for (int i = 0; i < count; i++) {
        size_t length = strlen(*strings[i]) + 1;
        *strings[i] = memcpy(at, *strings[i], length);
        at += length;
    }
    message->message.handle = deliver_signal;
    message->signal = signal;
    host_post(object->host, &message->message);
}
