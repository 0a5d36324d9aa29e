/* A surface's input on its way to the application. It remembers what is held, so that every down gets its up. */
#pragma once

#include "host/object.h"

#define KEY_NAME_SIZE 64

typedef struct {
    char key[KEY_NAME_SIZE], code[KEY_NAME_SIZE];
    uint32_t scancode;
} HeldKey;

/* Zeroed and given its surface, it is ready. */
typedef struct {
    RelumeObject *surface;
    bool has_focus;
    ARRAY(HeldKey) keys;
    ARRAY(RelumePointerInput) pointers; /* that are inside or down */
} Input;

/* All for the render thread. The first is a window's listener. */
void input_take(void *input, RelumeSignal signal);

/* As if all the devices had gone. */
void input_release(Input *input);

void input_finish(Input *input);
