/* Connecting a display, keeping it going and closing it. */
#include "host/display.h"

#include "base/clock.h"
#include "host/call.h"
#include "host/surface.h"
#include "host/trace.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Call call;
    char *name;
    RelumeConnectOptions options;
} ConnectCall;

static void forget_content(Usage *usage, const Content *content)
{
    Backend *backend = CONTAINER_OF(usage, RelumeDisplay, render.usage)->render.context.backend;
    if (backend->ops->forget)
        backend->ops->forget(backend, content);
}

static void close_display(RelumeObject *object)
{
    RelumeDisplay *display = (RelumeDisplay *)object;
    context_finish(&display->render.context);
    plan_finish(&display->render.plan);
    map_finish(&display->render.usage.counts);
    if (display->render.platform)
        display->render.platform->ops->destroy(display->render.platform);
}

static void note_backend(RelumeDisplay *display, RelumeBackend backend, const char *device)
{
    display->app.backend = backend;
    memcpy(display->app.device, device, strlen(device) + 1);
}

static size_t measure_display(RelumeObject *object, Trace *trace)
{
    const RelumeDisplay *display = (RelumeDisplay *)object;
    Backend *backend = display->render.context.backend;
    if (backend->ops->measure)
        trace->report.device_bytes += backend->ops->measure(backend);
    return display->render.plan.items.capacity * sizeof(Item);
}

static void collect_critical(RelumeObject *object)
{
    keeper_collect(&((RelumeDisplay *)object)->app.keeper);
}

static void note_signal(RelumeObject *object, const RelumeSignal *signal)
{
    if (signal->kind == RELUME_SIGNAL_CLOSED)
        collect_critical(object); /* those that were being captured when close was called */
    if (signal->kind == RELUME_SIGNAL_CONTEXT_CREATED)
        note_backend((RelumeDisplay *)object, signal->value.context.backend, signal->value.context.device);
}

static const ObjectType display_type = {
    .name = "display",
    .kind = "display",
    .size = sizeof(RelumeDisplay),
    .signals =
        1U << RELUME_SIGNAL_CONTEXT_LOST | 1U << RELUME_SIGNAL_CONTEXT_CREATED | 1U << RELUME_SIGNAL_DISCONNECTED,
    .close = close_display,
    .measure = measure_display,
    .closing = collect_critical,
    .note = note_signal,
};

static RelumeStatus open_display(RelumeDisplay *display, const ConnectCall *connect, RelumeError *error)
{
    RelumeHost *host = display->object.host;
    size_t polled = 2;
    LIST_EACH(link, &host->render.displays)
        polled++;
    if (!ARRAY_RESERVE(&host->render.polled, polled))
        return FAIL_MEMORY(error);
    Platform **platform = &display->render.platform;
    RelumeStatus status = strcmp(connect->name, "headless") == 0 ? headless_connect(platform, error)
                                                                 : wayland_connect(connect->name, platform, error);
    return status ? status
                  : context_init(&display->render.context, &connect->options, (*platform)->compositor, host->workers,
                                 error);
}

static void run_connect(Call *call)
{
    RelumeDisplay *display = (RelumeDisplay *)call->created;
    if (open_display(display, (ConnectCall *)call, &call->result.error)) {
        close_display(&display->object);
    } else {
        const Backend *backend = display->render.context.backend;
        note_backend(display, backend->kind, backend->device);
        display->render.usage.unused = forget_content;
        display->render.painters = (Crew){call->host->painters, ((ConnectCall *)call)->options.threads};
        display->render.alive_at = clock_now();
        object_open(&display->object);
        call->result.value.display = display;
    }
    call_finish(call);
}

static void clean_up_connect(Call *call)
{
    free(((ConnectCall *)call)->name);
}

static RelumeStatus check_connect(ConnectCall *connect, const char *name, RelumeError *error)
{
    RelumeConnectOptions *options = &connect->options;
    if ((unsigned)options->backend > RELUME_BACKEND_CPU)
        return FAIL_ARGUMENT(error, "the back end must be one of the RELUME_BACKEND values");
    if (options->threads < 0)
        return FAIL_ARGUMENT(error, "the number of threads must be positive, not %d", options->threads);
    int cores = connect->call.host->cores;
    options->threads = options->threads ? MIN(options->threads, cores) : cores;
    if (!name)
        name = getenv("WAYLAND_DISPLAY");
    connect->name = strdup(name && *name ? name : "wayland-0");
    return connect->name ? RELUME_OK : FAIL_MEMORY(error);
}

RelumeStatus relume_host_connect(RelumeHost *host, const char *name, const RelumeConnectOptions *options,
                                 RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(ConnectCall), .arrive = run_connect, .clean_up = clean_up_connect};
    Call *call;
    RelumeStatus status = call_create_on_host(&type, host, done, &call);
    if (status)
        return status;
    ((ConnectCall *)call)->options = options ? *options : (RelumeConnectOptions){0};
    check_connect((ConnectCall *)call, name, &call->result.error);
    call_create_object(call, &display_type, ((ConnectCall *)call)->name);
    return call_submit(call);
}

RelumeBackend relume_display_backend(const RelumeDisplay *display)
{
    return display ? display->app.backend : RELUME_BACKEND_AUTO;
}

const char *relume_display_device(const RelumeDisplay *display)
{
    return display ? display->app.device : "";
}

static bool has_untold_disconnection(const RelumeDisplay *display)
{
    return display->render.platform->disconnected && !display->render.disconnected;
}

int64_t display_tick(RelumeDisplay *display)
{
    if (has_untold_disconnection(display)) {
        display->render.disconnected = true;
        object_emit(&display->object, (RelumeSignal){.kind = RELUME_SIGNAL_DISCONNECTED});
    }
    Context *context = &display->render.context;
    int failures = context->failures;
    int64_t alive_at = display->render.alive_at;
    LIST_EACH(link, &display->render.surfaces)
        surface_draw_if_due(surface_at(link));
    if (context->backend != context->cpu && context->failures == failures && display->render.alive_at != alive_at)
        context->failures = 0;

    /* Drawing comes first for all of them, because a loss in one surface repaints the others. */
    int64_t deadline = display_watch_gpu(display);
    LIST_EACH(link, &display->render.surfaces) {
        int64_t due = surface_settle(surface_at(link));
        deadline = MIN(deadline, due);
    }
    return deadline;
}

bool display_before_poll(RelumeDisplay *display, struct pollfd *entry)
{
    Platform *platform = display->render.platform;
    *entry = (struct pollfd){.fd = -1};
    if (platform->ops->before_poll)
        platform->ops->before_poll(platform, entry);
    /* Waiting for the compositor's answer to one thing may have brought in events for others. */
    LIST_EACH(link, &display->render.surfaces)
        if (surface_at(link)->render.window->events)
            return false;
    return !has_untold_disconnection(display);
}

void display_after_poll(RelumeDisplay *display, const struct pollfd *entry)
{
    Platform *platform = display->render.platform;
    if (platform->ops->after_poll)
        platform->ops->after_poll(platform, entry);
}
