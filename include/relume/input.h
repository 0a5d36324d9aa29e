/* What the signals of pointers and keyboards carry. Places are in points, and names and numbers are the web's. */
#ifndef RELUME_INPUT_H
#define RELUME_INPUT_H

#include <relume/error.h>

/* The bits of `modifiers`. */
enum { RELUME_SHIFT = 1, RELUME_CTRL = 2, RELUME_ALT = 4, RELUME_META = 8 };

typedef enum RelumePointerType { RELUME_MOUSE, RELUME_TOUCH } RelumePointerType;

/* A plain value, with the meanings of the web's PointerEvent. */
typedef struct RelumePointerInput {
    double x, y;
    int32_t button;      /* that changed: 0 main, 1 middle, 2 secondary, 3 back, 4 forward, up to 15; or -1 */
    uint32_t buttons;    /* that are down now: 1 main, 2 secondary, 4 middle, 8 back, and so on */
    uint64_t pointer_id; /* each touch has a new one */
    RelumePointerType type;
    uint32_t modifiers;
    bool cancelled; /* it is up because the compositor took the gesture or the device went, and is no click */
} RelumePointerInput;

/* A notch of a wheel. */
#define RELUME_WHEEL_STEP 120

/* A plain value. A notch moves a delta by RELUME_WHEEL_STEP. */
typedef struct RelumeWheelInput {
    double x, y;
    double delta_x, delta_y; /* positive to the right and down */
    uint32_t modifiers;
    bool smooth; /* from a touchpad or the like, which has no notches */
} RelumeWheelInput;

/* Its strings are UTF-8, and valid only while the slot that is given it runs. */
typedef struct RelumeKeyInput {
    const char *key;   /* what it means: "a", "A", "Enter", "Dead" */
    const char *code;  /* where it is, in any layout: "KeyA", "Space" */
    const char *text;  /* that it types, which also comes as a signal of its own; may be empty */
    uint32_t scancode; /* Linux's, as in <linux/input-event-codes.h> */
    uint32_t modifiers;
    bool repeat;
} RelumeKeyInput;

#endif
