/* Finds out what the machine has, by taking the steps of a connect without a host. */
#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"
#include "display/dialer.h"
#include "host/context.h"

#include <relume/devices.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <wayland-client-core.h>

#define COMPOSITOR_TIME MILLISECONDS(3000)

/* One allocation, so that one relume_free ends it. */
typedef struct {
    RelumeSurvey base;
    RelumeMonitor monitors[MAX_MONITORS];
    RelumeDevice devices[MAX_DEVICES];
} Survey;

/* The courier's parcel. */
typedef struct {
    struct wl_display *compositor;
    RelumeDevice devices[MAX_DEVICES];
    size_t count;
    RelumeError error;
} Listing;

static Platform *dial(const char *name, RelumeError *error)
{
    Dialer dialer = {0};
    Platform *platform = NULL;
    int64_t deadline = clock_now() + COMPOSITOR_TIME;
    while (!dialer_try(&dialer, name, &platform, error) && !platform) {
        if (clock_now() >= deadline) {
            error_set(error, RELUME_ERR_NO_DISPLAY, "the compositor at '%s' does not answer", name);
            break;
        }
        poll(NULL, 0, clock_poll_timeout(dialer.next_at));
    }
    dialer_finish(&dialer);
    return platform;
}

/* Wayland has no request for it. */
static void name_compositor(RelumeSurvey *survey, struct wl_display *compositor)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(wl_display_get_fd(compositor), SOL_SOCKET, SO_PEERCRED, &peer, &size))
        return;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/comm", peer.pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    if (fgets(survey->compositor, sizeof survey->compositor, file))
        survey->compositor[strcspn(survey->compositor, "\n")] = '\0';
    fclose(file);
}

static void carry_out(void *parcel)
{
    Listing *listing = parcel;
    listing->count = gpu_list(listing->compositor, listing->devices, &listing->error);
}

/* False if the driver is stuck. */
static bool list_devices(Survey *survey, struct wl_display *compositor)
{
    Courier *courier = courier_create(sizeof(Listing));
    if (!courier) {
        (void)FAIL_MEMORY(&survey->base.vulkan_error);
        return true;
    }
    Listing *listing = courier_parcel(courier);
    listing->compositor = compositor;
    courier_send(courier, carry_out);
    bool has_answered = courier_wait(courier, clock_now() + DRIVER_TIME);
    if (has_answered) {
        memcpy(survey->devices, listing->devices, sizeof survey->devices);
        survey->base.device_count = listing->count;
        survey->base.vulkan_error = listing->error;
    } else {
        error_set(&survey->base.vulkan_error, RELUME_ERR_NO_DEVICE, DRIVER_SILENCE);
    }
    courier_destroy(courier, NULL);
    return has_answered;
}

static const char *explain(const RelumeSurvey *survey, const Context *context, bool presents)
{
    if (survey->backend == RELUME_BACKEND_VULKAN)
        return presents ? "it is the first hardware Vulkan device that can present to the compositor"
                        : "it is the first hardware Vulkan device that can draw";
    if (survey->vulkan_error.code)
        return survey->vulkan_error.message;
    bool has_software = false, has_hardware = false;
    for (size_t i = 0; i < survey->device_count; i++)
        *(survey->devices[i].kind == RELUME_DEVICE_SOFTWARE ? &has_software : &has_hardware) |=
            survey->devices[i].is_usable;
    return has_software && !has_hardware ? "only a software Vulkan device is usable, and the CPU back end is faster"
                                         : context->refusal.message;
}

static RelumeStatus examine(Survey *survey, Platform *platform, RelumeError *error)
{
    RelumeSurvey *base = &survey->base;
    bool is_stuck = !list_devices(survey, platform->compositor);
    if (base->vulkan_error.code == RELUME_ERR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    /* A connect would wait for a stuck driver in vain, and then take the CPU. */
    RelumeConnectOptions options = {.backend = is_stuck ? RELUME_BACKEND_CPU : RELUME_BACKEND_AUTO,
                                    .threads = thread_core_count()};
    Context context;
    RelumeStatus status = context_init(&context, &options, platform->compositor, NULL, error);
    if (!status) {
        base->backend = context.backend->kind;
        snprintf(base->device, sizeof base->device, "%s", context.backend->device);
        const char *reason = explain(base, &context, platform->compositor);
        memccpy(base->reason, reason, '\0', sizeof base->reason - 1);
    }
    platform->is_lent = !context_finish(&context) || is_stuck;
    return status;
}

RelumeSurvey *relume_survey(const char *display, RelumeError *error)
{
    Survey *survey = calloc(1, sizeof *survey);
    if (!survey) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    RelumeSurvey *base = &survey->base;
    base->monitors.items = survey->monitors;
    base->devices = survey->devices;
    display = dialer_resolve(display);
    snprintf(base->display, sizeof base->display, "%s", display);
    Platform *platform = dial(display, &base->display_error);
    if (platform) {
        base->monitors.count = platform->monitor_count;
        memcpy(survey->monitors, platform->monitors, sizeof survey->monitors);
        if (platform->compositor)
            name_compositor(base, platform->compositor);
    }
    RelumeStatus status = platform ? RELUME_OK : headless_connect(0, &platform, error);
    if (!status) {
        status = examine(survey, platform, error);
        platform->ops->destroy(platform);
    }
    if (!status)
        return base;
    free(survey);
    return NULL;
}
