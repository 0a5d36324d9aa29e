/* Connecting, with backoff. */
#include "display/dialer.h"

#include "base/clock.h"

#include <stdlib.h>
#include <string.h>

/* The wait between tries doubles from 16 ms to about half a second. */
#define FIRST_RETRY MILLISECONDS(16)
#define MAX_DOUBLINGS 5

/* Most compositors answer within the first; the others are looked at again and again. */
#define FIRST_LISTEN MILLISECONDS(5)
#define LISTEN_INTERVAL MILLISECONDS(10)

const char *dialer_resolve(const char *name)
{
    if (!name)
        name = getenv("WAYLAND_DISPLAY");
    return name && *name ? name : "wayland-0";
}

void dialer_back_off(Dialer *dialer)
{
    dialer->next_at = clock_now() + (FIRST_RETRY << dialer->failures);
    dialer->failures = MIN(dialer->failures + 1, MAX_DOUBLINGS);
}

RelumeStatus dialer_try(Dialer *dialer, const char *name, Platform **platform, RelumeError *error)
{
    if (strcmp(name, "headless") == 0)
        return headless_connect(dialer->refresh_rate, platform, error);
    int64_t deadline = dialer->ringing ? 0 : clock_now() + FIRST_LISTEN;
    bool answered = false;
    RelumeStatus status = dialer->ringing ? RELUME_OK : wayland_connect(name, &dialer->ringing, error);
    if (!status)
        status = wayland_greet(dialer->ringing, name, deadline, &answered, error);
    if (status) {
        dialer_finish(dialer);
        dialer_back_off(dialer);
    } else if (answered) {
        *platform = dialer->ringing;
        dialer->ringing = NULL;
    } else {
        dialer->next_at = clock_now() + LISTEN_INTERVAL;
    }
    return status;
}

void dialer_finish(Dialer *dialer)
{
    if (dialer->ringing)
        dialer->ringing->ops->destroy(dialer->ringing);
    dialer->ringing = NULL;
}
