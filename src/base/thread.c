/* Starting the library's own threads, and interrupting them. */
#include "base/thread.h"

#include "base/clock.h"

#include <sched.h>
#include <signal.h>

static _Thread_local const atomic_bool *watched;

bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    /* A fault must still reach the application's crash handler. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGILL);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, NULL, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_setname_np(*thread, name);
    return started;
}

const atomic_bool *thread_watch(const atomic_bool *flag)
{
    const atomic_bool *before = watched;
    watched = flag;
    return before;
}

const atomic_bool *thread_interruption(void)
{
    static atomic_bool never;
    return watched ? watched : &never;
}

bool thread_is_interrupted(void)
{
    return *thread_interruption();
}

bool thread_is_interrupted_for(int64_t grace)
{
    static _Thread_local int64_t since;
    since = !thread_is_interrupted() ? 0 : since ? since : clock_now();
    return since && clock_now() >= since + grace;
}

void thread_condition_init(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

bool thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline)
{
    const struct timespec time = {deadline / MILLISECONDS(1000), deadline % MILLISECONDS(1000)};
    return pthread_cond_timedwait(condition, lock, &time) == 0;
}

int thread_core_count(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}
