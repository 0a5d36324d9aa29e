/* What the viewer makes of keys, pointers and wheels. */
#include "viewer.h"

#include <math.h>
#include <string.h>

#define ZOOM_STEP M_SQRT2
#define PAN_STEP 64     /* points */
#define DRAG_DISTANCE 4 /* points that a click may stray */

enum { MAIN_BUTTON = 0, SECONDARY_BUTTON = 2, BACK_BUTTON = 3, FORWARD_BUTTON = 4 };

typedef enum { NOTHING, NEXT, PREVIOUS, FIRST, LAST, ZOOM_IN, ZOOM_OUT, FIT, OWN_SIZE, FULLSCREEN, QUIT } Action;

typedef struct {
    const char *key;
    Action action;
    int pan_x, pan_y; /* what it does instead with Shift */
} Binding;

static const Binding bindings[] = {
    {"ArrowRight", NEXT, -1, 0},
    {"ArrowDown", NEXT, 0, -1},
    {" ", NEXT, 0, 0},
    {"PageDown", NEXT, 0, 0},
    {"ArrowLeft", PREVIOUS, 1, 0},
    {"ArrowUp", PREVIOUS, 0, 1},
    {"Backspace", PREVIOUS, 0, 0},
    {"PageUp", PREVIOUS, 0, 0},
    {"Home", FIRST, 0, 0},
    {"End", LAST, 0, 0},
    {"+", ZOOM_IN, 0, 0},
    {"=", ZOOM_IN, 0, 0},
    {"-", ZOOM_OUT, 0, 0},
    {"0", FIT, 0, 0},
    {"1", OWN_SIZE, 0, 0},
    {"f", FULLSCREEN, 0, 0},
    {"F11", FULLSCREEN, 0, 0},
    {"q", QUIT, 0, 0},
    {"Escape", QUIT, 0, 0},
    {NULL, NOTHING, 0, 0},
};

static const Binding *find_binding(const RelumeKeyInput *input)
{
    /* In a layout with no Latin letters, a key counts as the one in its place on a US keyboard. */
    bool is_foreign = (uint8_t)*input->key > 0x7f && strncmp(input->code, "Key", 3) == 0;
    const char *key = is_foreign ? input->code + 3 : input->key;
    const Binding *binding = bindings;
    while (binding->key && strcasecmp(binding->key, key) != 0)
        binding++;
    return binding;
}

static void act(Viewer *viewer, Action action)
{
    Framing *framing = &viewer->framing;
    switch (action) {
    case NEXT:
    case PREVIOUS:
        gallery_step(&viewer->gallery, action == PREVIOUS);
        break;
    case FIRST:
    case LAST:
        gallery_go_to_end(&viewer->gallery, action == LAST);
        break;
    case ZOOM_IN:
    case ZOOM_OUT:
        framing_zoom_by(framing, action == ZOOM_IN ? ZOOM_STEP : 1 / ZOOM_STEP,
                        (RelumePoint){framing->window.width / 2.0, framing->window.height / 2.0});
        viewer->is_stale = true;
        break;
    case FIT:
    case OWN_SIZE:
        framing_set_zoom(framing, action == FIT ? 0 : 1);
        viewer->is_stale = true;
        break;
    case FULLSCREEN:
        relume_surface_configure(
            viewer->surface, RELUME_SET_FULLSCREEN,
            &(RelumeSurfaceOptions){.fullscreen = !relume_surface_state(viewer->surface).fullscreen},
            (RelumeCompletion){0});
        break;
    case QUIT:
        viewer->is_done = true;
        break;
    case NOTHING:
        break;
    }
}

static void on_key(const RelumeSignal *signal, void *user)
{
    Viewer *viewer = user;
    const RelumeKeyInput *input = &signal->value.key;
    const Binding *binding = find_binding(input);
    if (input->modifiers & RELUME_SHIFT && (binding->pan_x || binding->pan_y)) {
        framing_pan(&viewer->framing, binding->pan_x * PAN_STEP, binding->pan_y * PAN_STEP);
        viewer->is_stale = true;
    } else if (!input->repeat || binding->action != FULLSCREEN) {
        act(viewer, binding->action);
    }
}

static void on_wheel(const RelumeSignal *signal, void *user)
{
    Viewer *viewer = user;
    const RelumeWheelInput *wheel = &signal->value.wheel;
    framing_zoom_by(&viewer->framing, pow(ZOOM_STEP, -wheel->delta_y / RELUME_WHEEL_STEP),
                    (RelumePoint){wheel->x, wheel->y});
    viewer->is_stale = true;
}

static void on_down(const RelumeSignal *signal, void *user)
{
    Viewer *viewer = user;
    const RelumePointerInput *pointer = &signal->value.pointer;
    if (pointer->button == SECONDARY_BUTTON || pointer->button == BACK_BUTTON) {
        act(viewer, PREVIOUS);
    } else if (pointer->button == FORWARD_BUTTON) {
        act(viewer, NEXT);
    } else if (pointer->button == MAIN_BUTTON && !viewer->press.is_down) {
        viewer->press = (Press){pointer->pointer_id, {pointer->x, pointer->y}, .is_down = true};
    }
}

static void on_move(const RelumeSignal *signal, void *user)
{
    Viewer *viewer = user;
    const RelumePointerInput *pointer = &signal->value.pointer;
    Press *press = &viewer->press;
    double x = pointer->x - press->at.x, y = pointer->y - press->at.y;
    if (!press->is_down || pointer->pointer_id != press->pointer_id || (!press->is_drag && hypot(x, y) < DRAG_DISTANCE))
        return;
    press->is_drag = true;
    press->at = (RelumePoint){pointer->x, pointer->y};
    framing_pan(&viewer->framing, x, y);
    viewer->is_stale = true;
}

static void on_up(const RelumeSignal *signal, void *user)
{
    Viewer *viewer = user;
    const RelumePointerInput *pointer = &signal->value.pointer;
    Press *press = &viewer->press;
    if (!press->is_down || pointer->pointer_id != press->pointer_id || pointer->button != MAIN_BUTTON)
        return;
    press->is_down = false;
    if (!press->is_drag && !pointer->cancelled)
        act(viewer, NEXT);
}

static void on_resize(const RelumeSignal *signal, void *user)
{
    (void)signal;
    ((Viewer *)user)->is_stale = true;
}

static void on_close(const RelumeSignal *signal, void *user)
{
    (void)signal;
    act(user, QUIT);
}

bool controls_connect(Viewer *viewer)
{
    RelumeObject *surface = RELUME_OBJECT(viewer->surface);
    return relume_object_connect(surface, RELUME_SIGNAL_KEY_DOWN, on_key, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_WHEEL, on_wheel, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_POINTER_DOWN, on_down, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_POINTER_MOVE, on_move, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_POINTER_UP, on_up, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_RESIZE, on_resize, viewer) &&
           relume_object_connect(surface, RELUME_SIGNAL_CLOSE_REQUESTED, on_close, viewer);
}
