/* Keeps track of a surface's keys and pointers. */
#include "host/input.h"

#include <stdio.h>
#include <string.h>

/* An application with so many signals waiting is busy, and gets no more repeats of a key until it has caught up. */
#define MOST_WAITING 16

static HeldKey *find_key(Input *input, const RelumeKeyInput *key)
{
    for (size_t i = 0; i < input->keys.count; i++) {
        HeldKey *held = &input->keys.items[i];
        bool has_place = key->scancode || key->code[0];
        if (held->scancode == key->scancode && strcmp(held->code, key->code) == 0 &&
            (has_place || strcmp(held->key, key->key) == 0))
            return held;
    }
    return NULL;
}

static void press_key(Input *input, RelumeSignal signal)
{
    const RelumeKeyInput *key = &signal.value.key;
    if (key->repeat && mailbox_count(&input->surface->host->outbox) > MOST_WAITING)
        return;
    HeldKey *held = find_key(input, key);
    if (!held && !(held = ARRAY_PUSH(&input->keys)))
        return;
    snprintf(held->key, sizeof held->key, "%s", key->key);
    snprintf(held->code, sizeof held->code, "%s", key->code);
    held->scancode = key->scancode;
    object_emit(input->surface, signal);
    if (key->text[0])
        object_emit(input->surface, (RelumeSignal){.kind = RELUME_SIGNAL_TEXT, .value.text = key->text});
}

static void release_key(Input *input, RelumeSignal signal)
{
    HeldKey *held = find_key(input, &signal.value.key);
    if (!held)
        return;
    object_emit(input->surface, signal);
    *held = input->keys.items[--input->keys.count];
}

static void set_focus(Input *input, bool has_focus)
{
    while (!has_focus && input->keys.count) {
        const HeldKey *held = &input->keys.items[--input->keys.count];
        object_emit(input->surface,
                    (RelumeSignal){
                        .kind = RELUME_SIGNAL_KEY_UP,
                        .value.key = {.key = held->key, .code = held->code, .text = "", .scancode = held->scancode}});
    }
    if (has_focus != input->has_focus)
        object_emit(input->surface, (RelumeSignal){.kind = has_focus ? RELUME_SIGNAL_FOCUS : RELUME_SIGNAL_BLUR});
    input->has_focus = has_focus;
}

/* The web orders the two differently. */
static uint32_t bit_of(int32_t button)
{
    return 1U << (button == 1 ? 2 : button == 2 ? 1 : button);
}

static void emit_pointer(const Input *input, RelumeSignalKind kind, const RelumePointerInput *pointer)
{
    object_emit(input->surface, (RelumeSignal){.kind = kind, .value.pointer = *pointer});
}

static void drop_pointer(Input *input, RelumePointerInput *pointer)
{
    pointer->cancelled = true;
    for (pointer->button = 0; pointer->buttons; pointer->button++) {
        if (pointer->buttons & bit_of(pointer->button)) {
            pointer->buttons &= ~bit_of(pointer->button);
            emit_pointer(input, RELUME_SIGNAL_POINTER_UP, pointer);
        }
    }
    pointer->button = -1;
    pointer->cancelled = false;
    if (pointer->type == RELUME_MOUSE)
        emit_pointer(input, RELUME_SIGNAL_POINTER_LEAVE, pointer);
    *pointer = input->pointers.items[--input->pointers.count];
}

static RelumePointerInput *find_pointer(Input *input, const RelumePointerInput *wanted, bool adds)
{
    for (size_t i = 0; i < input->pointers.count; i++)
        if (input->pointers.items[i].pointer_id == wanted->pointer_id && input->pointers.items[i].type == wanted->type)
            return &input->pointers.items[i];
    RelumePointerInput *added = adds ? ARRAY_PUSH(&input->pointers) : NULL;
    if (added)
        added->buttons = 0;
    return added;
}

static void take_pointer(Input *input, RelumeSignalKind kind, RelumePointerInput now)
{
    bool is_down = kind == RELUME_SIGNAL_POINTER_DOWN, is_up = kind == RELUME_SIGNAL_POINTER_UP;
    bool leaves = kind == RELUME_SIGNAL_POINTER_LEAVE;
    RelumePointerInput *pointer = find_pointer(input, &now, is_down || (now.type == RELUME_MOUSE && !is_up && !leaves));
    uint32_t changed = is_down || is_up ? bit_of(now.button) : 0;
    if (!pointer || (changed && (bool)(pointer->buttons & changed) == is_down))
        return;
    now.buttons = pointer->buttons ^ changed;
    now.button = changed ? now.button : -1;
    now.cancelled &= is_up;
    *pointer = now;
    if (!leaves)
        emit_pointer(input, kind, pointer);
    if (leaves || (now.type == RELUME_TOUCH && !now.buttons))
        drop_pointer(input, pointer);
}

void input_take(void *input, RelumeSignal signal)
{
    switch (signal.kind) {
    case RELUME_SIGNAL_KEY_DOWN:
        press_key(input, signal);
        break;
    case RELUME_SIGNAL_KEY_UP:
        release_key(input, signal);
        break;
    case RELUME_SIGNAL_FOCUS:
    case RELUME_SIGNAL_BLUR:
        set_focus(input, signal.kind == RELUME_SIGNAL_FOCUS);
        break;
    case RELUME_SIGNAL_WHEEL:
    case RELUME_SIGNAL_TEXT:
        object_emit(((Input *)input)->surface, signal);
        break;
    default:
        take_pointer(input, signal.kind, signal.value.pointer);
    }
}

void input_release(Input *input)
{
    while (input->pointers.count)
        drop_pointer(input, input->pointers.items);
    set_focus(input, false);
}

void input_finish(Input *input)
{
    free(input->keys.items);
    free(input->pointers.items);
}
