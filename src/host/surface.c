/* Creating, configuring and closing a surface. */
#include "host/surface.h"

#include <string.h>

typedef struct {
    Call call;
    unsigned fields;
    WindowSettings settings;
} SettingsCall;

static void close_surface(RelumeObject *object)
{
    RelumeSurface *surface = (RelumeSurface *)object;
    list_remove(&surface->render.display->render.surfaces, &surface->render.link);
    upkeep_note(surface->render.display, 0);
    surface_drop_target(surface);
    binding_release(surface->render.shown);
    surface->render.display->render.platform->ops->destroy_window(surface->render.window);
    settings_finish(&surface->render.settings);
    input_finish(&surface->render.input);
}

/* One frame. A window may have more, which are the compositor's as much as its own. */
static size_t measure_surface(RelumeObject *object, Trace *trace)
{
    (void)trace;
    const Target *target = ((RelumeSurface *)object)->render.target;
    return target ? (size_t)target->width * (size_t)target->height * sizeof(Pixel) : 0;
}

static void note_signal(RelumeObject *object, const RelumeSignal *signal)
{
    RelumeSurface *surface = (RelumeSurface *)object;
    if (signal->kind == RELUME_SIGNAL_RESIZE)
        surface->app.size = signal->value.size;
    else if (signal->kind == RELUME_SIGNAL_STATE_CHANGED)
        surface->app.state = signal->value.state;
    else if (signal->kind == RELUME_SIGNAL_FOCUS || signal->kind == RELUME_SIGNAL_BLUR)
        surface->app.has_focus = signal->kind == RELUME_SIGNAL_FOCUS;
}

static const ObjectType surface_type = {
    .name = "surface",
    .kind = "surface",
    .size = sizeof(RelumeSurface),
    .signals = 1U << RELUME_SIGNAL_FRAME | 1U << RELUME_SIGNAL_RESIZE | 1U << RELUME_SIGNAL_CLOSE_REQUESTED |
               ((2U << RELUME_SIGNAL_BLUR) - (1U << RELUME_SIGNAL_STATE_CHANGED)),
    .close = close_surface,
    .measure = measure_surface,
    .note = note_signal,
};

void surface_adopt_window(RelumeSurface *surface, Window *window)
{
    surface->render.window = window;
    window->listener = input_take;
    window->owner = &surface->render.input;
}

RelumeSurfaceState surface_find_state(const RelumeSurface *surface)
{
    const Window *window = surface->render.window;
    RelumeSurfaceState state = {.maximized = window->offer.maximized, .fullscreen = window->offer.fullscreen};
    memcpy(state.monitor, window->monitor, sizeof state.monitor);
    return state;
}

static void run_create(Call *call)
{
    RelumeSurface *surface = (RelumeSurface *)call->created;
    RelumeDisplay *display = surface->render.display = (RelumeDisplay *)call->object;
    WindowSettings *given = &((SettingsCall *)call)->settings;
    Platform *platform = display->render.platform;
    Window *window;
    surface->render.settings = *given;
    if (!platform->ops->create_window(platform, &surface->render.settings, &window, &call->result.error)) {
        given->cursor = (Cursor){0};
        surface->render.input.surface = &surface->object;
        surface_adopt_window(surface, window);
        surface->app.size = surface->render.size = window->size;
        surface->app.state = surface->render.state = surface_find_state(surface);
        surface->health =
            (SurfaceHealth){.backend = display->render.context.backend->kind, .presented_at = clock_now()};
        object_open(&surface->object);
        list_append(&display->render.surfaces, &surface->render.link);
        call->result.value.surface = surface;
    }
    call_finish(call);
}

static void clean_up(Call *call)
{
    settings_finish(&((SettingsCall *)call)->settings);
}

static RelumeStatus create_call(const CallType *type, RelumeObject *object, unsigned fields,
                                const RelumeSurfaceOptions *options, RelumeCompletion done, Call **call)
{
    RelumeStatus status = call_create(type, object, done, call);
    if (!status && !call_failed(*call)) {
        ((SettingsCall *)*call)->fields = fields;
        settings_read(&((SettingsCall *)*call)->settings, fields, options, &(*call)->result.error);
    }
    return status;
}

RelumeStatus relume_display_create_surface(RelumeDisplay *display, const RelumeSurfaceOptions *options,
                                           RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(SettingsCall), .arrive = run_create, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = create_call(&type, RELUME_OBJECT(display), ALL_SETTINGS, options, done, &call);
    if (status)
        return status;
    call_create_object(call, &surface_type, options ? options->title : NULL);
    return call_submit(call);
}

static void run_configure(Call *call)
{
    RelumeSurface *surface = (RelumeSurface *)call->object;
    SettingsCall *own = (SettingsCall *)call;
    WindowSettings *settings = &surface->render.settings;
    if (own->fields & RELUME_SET_OPAQUE && own->settings.opaque != settings->opaque)
        surface_drop_target(surface);
    settings_move(settings, &own->settings, own->fields);
    if (own->fields & RELUME_SET_TITLE) {
        free(surface->object.tag.label);
        surface->object.tag.label = strdup(settings->title);
    }
    surface->render.display->render.platform->ops->configure(surface->render.window, own->fields);
    surface_refresh(surface);
    call_finish(call);
}

RelumeStatus relume_surface_configure(RelumeSurface *surface, unsigned fields, const RelumeSurfaceOptions *options,
                                      RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(SettingsCall), .arrive = run_configure, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = create_call(&type, RELUME_OBJECT(surface), fields, options, done, &call);
    return status ? status : call_submit(call);
}

static void run_minimize(Call *call)
{
    const RelumeSurface *surface = (RelumeSurface *)call->object;
    const PlatformOps *ops = surface->render.display->render.platform->ops;
    if (ops->minimize)
        ops->minimize(surface->render.window);
    call_finish(call);
}

RelumeStatus relume_surface_minimize(RelumeSurface *surface, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = run_minimize};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(surface), done, &call);
    return status ? status : call_submit(call);
}

RelumeSize relume_surface_size(const RelumeSurface *surface)
{
    return surface ? surface->app.size : (RelumeSize){0};
}

RelumeSurfaceState relume_surface_state(const RelumeSurface *surface)
{
    return surface ? surface->app.state : (RelumeSurfaceState){0};
}

bool relume_surface_has_focus(const RelumeSurface *surface)
{
    return surface && surface->app.has_focus;
}

static void run_request_frame(Call *call)
{
    ((RelumeSurface *)call->object)->render.frame_wanted = true;
    call_finish(call);
}

RelumeStatus relume_surface_request_next_frame(RelumeSurface *surface)
{
    static const CallType type = {.size = sizeof(Call), .arrive = run_request_frame};
    if (surface && object_is_closed(&surface->object))
        return RELUME_ERR_CLOSED;
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(surface), (RelumeCompletion){0}, &call);
    return status ? status : call_submit(call);
}
