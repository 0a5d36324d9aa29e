/* Creating and closing a surface. */
#include "host/surface.h"

#include <string.h>

/* A Wayland message holds 4,096 bytes. */
#define MAX_TITLE 2048

typedef struct {
    Call call;
    RelumeSurfaceOptions options;
    char title[MAX_TITLE + 1];
} CreateCall;

static void close_surface(RelumeObject *object)
{
    RelumeSurface *surface = (RelumeSurface *)object;
    list_remove(&surface->render.display->render.surfaces, &surface->render.link);
    upkeep_note(surface->render.display, 0);
    surface_drop_target(surface);
    binding_release(surface->render.shown);
    surface->render.display->render.platform->ops->destroy_window(surface->render.window);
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
    if (signal->kind == RELUME_SIGNAL_RESIZE)
        ((RelumeSurface *)object)->app.size = signal->value.size;
}

static const ObjectType surface_type = {
    .name = "surface",
    .kind = "surface",
    .size = sizeof(RelumeSurface),
    .signals = 1U << RELUME_SIGNAL_FRAME | 1U << RELUME_SIGNAL_RESIZE | 1U << RELUME_SIGNAL_CLOSE_REQUESTED,
    .close = close_surface,
    .measure = measure_surface,
    .note = note_signal,
};

static void run_create(Call *call)
{
    RelumeSurface *surface = (RelumeSurface *)call->created;
    surface->render.display = (RelumeDisplay *)call->object;
    Platform *platform = surface->render.display->render.platform;
    if (!platform->ops->create_window(platform, &((CreateCall *)call)->options, &surface->render.window,
                                      &call->result.error)) {
        surface->app.size = surface->render.size = surface->render.window->size;
        surface->health = (SurfaceHealth){.backend = surface->render.display->render.context.backend->kind,
                                          .presented_at = clock_now()};
        object_open(&surface->object);
        list_append(&surface->render.display->render.surfaces, &surface->render.link);
        call->result.value.surface = surface;
    }
    call_finish(call);
}

static RelumeStatus check_create(CreateCall *create, const RelumeSurfaceOptions *options, RelumeError *error)
{
    if (!options)
        return FAIL_ARGUMENT(error, "a surface needs options, for its width and height");
    create->options = *options;
    if (options->title) {
        size_t length = strlen(options->title);
        if (length > MAX_TITLE)
            return FAIL(error, RELUME_ERR_LIMIT, "the title has %zu bytes; the limit is %d", length, MAX_TITLE);
        create->options.title = memcpy(create->title, options->title, length + 1);
    }
    return bitmap_check_size(options->width, options->height, "the surface", error);
}

RelumeStatus relume_display_create_surface(RelumeDisplay *display, const RelumeSurfaceOptions *options,
                                           RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(CreateCall), .arrive = run_create};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(display), done, &call);
    if (status)
        return status;
    if (!call_failed(call))
        check_create((CreateCall *)call, options, &call->result.error);
    call_create_object(call, &surface_type, ((CreateCall *)call)->options.title);
    return call_submit(call);
}

RelumeSize relume_surface_size(const RelumeSurface *surface)
{
    return surface ? surface->app.size : (RelumeSize){0};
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
