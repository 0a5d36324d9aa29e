/* Monotonic time, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MILLISECONDS(count) (INT64_C(1000000) * (count))
#define NEVER INT64_MAX

static inline int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The timeout for a poll() that should end at `deadline`. */
static inline int clock_poll_timeout(int64_t deadline)
{
    if (deadline == NEVER)
        return -1;
    int64_t left = deadline - clock_now();
    return left <= 0 ? 0 : (int)((left + MILLISECONDS(1) - 1) / MILLISECONDS(1));
}
