/* Monotonic time, in nanoseconds. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MILLISECONDS(count) (INT64_C(1000000) * (count))
#define NEVER INT64_MAX

static inline int64_t clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t clock_now(void)
{
    return clock_read(CLOCK_MONOTONIC);
}

/* How long the machine has been suspended in all. Two clocks cannot be read at once, so these are bounds. */
static inline int64_t clock_suspended_at_least(void)
{
    int64_t boot = clock_read(CLOCK_BOOTTIME);
    return boot - clock_now();
}

static inline int64_t clock_suspended_at_most(void)
{
    int64_t now = clock_now();
    return clock_read(CLOCK_BOOTTIME) - now;
}

static inline double clock_in_ms(int64_t time)
{
    return (double)time / 1e6;
}

/* The timeout for a poll() that should end at `deadline`. */
static inline int clock_poll_timeout(int64_t deadline)
{
    if (deadline == NEVER)
        return -1;
    int64_t left = deadline - clock_now();
    return left <= 0 ? 0 : (int)((left + MILLISECONDS(1) - 1) / MILLISECONDS(1));
}
