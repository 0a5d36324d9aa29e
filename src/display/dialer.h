/* Keeps trying for a display that may not be there yet, without holding up its thread. */
#pragma once

#include "display/platform.h"

/* Zeroed, it is ready to try at once. */
typedef struct {
    Platform *ringing; /* its socket is open, and it has yet to answer */
    int64_t next_at;   /* when to call dialer_try again */
    int failures;
    double refresh_rate; /* for the headless display */
} Dialer;

/* The display that a public call means by `name`, which may be NULL. It reads the environment. */
const char *dialer_resolve(const char *name);

/* Sets `*platform` once there is one. After an error it may be tried again, and each wait is longer. */
RelumeStatus dialer_try(Dialer *dialer, const char *name, Platform **platform, RelumeError *error);

/* Counts a failure, such as a connection that did not last. */
void dialer_back_off(Dialer *dialer);

void dialer_finish(Dialer *dialer);
