/* The call with which a test plays the user of a headless surface. */
#include "host/surface.h"

#include <string.h>

#define MAX_BUTTON 15
#define MAX_TEXT 4096

typedef struct {
    Call call;
    RelumeSignal signal;
    char key[KEY_NAME_SIZE], code[KEY_NAME_SIZE], text[MAX_TEXT + 1];
} InjectCall;

static void resize(RelumeSurface *surface, RelumeSize size)
{
    Window *window = surface->render.window;
    Offer offer = window->offer;
    offer.width = size.width;
    offer.height = size.height;
    /* The same size may come twice, with one of the application's own between. */
    window_note_shown(window, window->size);
    window_take_offer(window, offer);
    window_fit(window, size.scale);
    surface_refresh(surface);
}

static void run_inject(Call *call)
{
    RelumeSurface *surface = (RelumeSurface *)call->object;
    const RelumeSignal *signal = &((InjectCall *)call)->signal;
    if (surface->render.window->output)
        error_set(&call->result.error, RELUME_ERR_UNSUPPORTED, "input can be injected only on the display 'headless'");
    else if (signal->kind == RELUME_SIGNAL_RESIZE)
        resize(surface, signal->value.size);
    else if (signal->kind == RELUME_SIGNAL_CLOSE_REQUESTED)
        object_emit(&surface->object, *signal);
    else
        input_take(&surface->render.input, *signal);
    call_finish(call);
}

static RelumeStatus read_key(InjectCall *inject, RelumeError *error)
{
    RelumeKeyInput *key = &inject->signal.value.key, given = *key;
    key->key = inject->key;
    key->code = inject->code;
    key->text = inject->text;
    RelumeStatus status = copy_text(inject->key, sizeof inject->key, given.key, "the key", error);
    if (!status)
        status = copy_text(inject->code, sizeof inject->code, given.code, "the code", error);
    return status ? status : copy_text(inject->text, sizeof inject->text, given.text, "the text", error);
}

static RelumeStatus check_pointer(const RelumeSignal *signal, RelumeError *error)
{
    const RelumePointerInput *pointer = &signal->value.pointer;
    bool has_button = signal->kind == RELUME_SIGNAL_POINTER_DOWN || signal->kind == RELUME_SIGNAL_POINTER_UP;
    if (has_button && (pointer->button < 0 || pointer->button > MAX_BUTTON))
        return FAIL_ARGUMENT(error, "the button must be from 0 to %d, not %d", MAX_BUTTON, pointer->button);
    if ((unsigned)pointer->type > RELUME_TOUCH || !isfinite(pointer->x) || !isfinite(pointer->y))
        return FAIL_ARGUMENT(error, "the pointer's type is unknown, or its place is not finite");
    return RELUME_OK;
}

static RelumeStatus read_signal(InjectCall *inject, const RelumeSignal *signal, RelumeError *error)
{
    if (!signal)
        return FAIL_ARGUMENT(error, "the signal is NULL");
    inject->signal = *signal;
    if (signal->kind >= RELUME_SIGNAL_POINTER_ENTER && signal->kind <= RELUME_SIGNAL_POINTER_UP)
        return check_pointer(signal, error);
    const RelumeWheelInput *wheel = &signal->value.wheel;
    const RelumeSize *size = &signal->value.size;
    switch (signal->kind) {
    case RELUME_SIGNAL_WHEEL:
        return isfinite(wheel->x + wheel->y + wheel->delta_x + wheel->delta_y)
                   ? RELUME_OK
                   : FAIL_ARGUMENT(error, "a number of the wheel is not finite");
    case RELUME_SIGNAL_KEY_DOWN:
    case RELUME_SIGNAL_KEY_UP:
        return read_key(inject, error);
    case RELUME_SIGNAL_TEXT:
        inject->signal.value.text = inject->text;
        return copy_text(inject->text, sizeof inject->text, signal->value.text, "the text", error);
    case RELUME_SIGNAL_RESIZE:
        if (!(size->scale >= 1.0 / MAX_SCALE && size->scale <= MAX_SCALE))
            return FAIL_ARGUMENT(error, "the scale must be from 1/%d to %d, not %g", MAX_SCALE, MAX_SCALE, size->scale);
        return bitmap_check_size(size->width, size->height, "the surface", error);
    case RELUME_SIGNAL_FOCUS:
    case RELUME_SIGNAL_BLUR:
    case RELUME_SIGNAL_CLOSE_REQUESTED:
        return RELUME_OK;
    default:
        return FAIL_ARGUMENT(error, "only input, a resize and a request to close can be injected");
    }
}

RelumeStatus relume_surface_inject(RelumeSurface *surface, const RelumeSignal *signal, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(InjectCall), .arrive = run_inject};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(surface), done, &call);
    if (status)
        return status;
    if (!call_failed(call))
        read_signal((InjectCall *)call, signal, &call->result.error);
    return call_submit(call);
}
