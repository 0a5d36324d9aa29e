/* Starting the library's own threads, and interrupting them. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The thread takes none of the application's signals. `name` has at most 15 characters. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Sets the flag that interrupts the calling thread, or NULL for none, and returns the previous one. */
const atomic_bool *thread_watch(const atomic_bool *flag);

/* That flag, for work that other threads help with. Never NULL. */
const atomic_bool *thread_interruption(void);

/* Long work asks this now and then. If true, nobody wants its result any more, so it may fail in any way. */
bool thread_is_interrupted(void);

/* For a wait that should go on a little after an interruption: whether this thread first saw one that long ago. */
bool thread_is_interrupted_for(int64_t grace);

/* A condition whose timed waits follow clock_now, and such a wait. False if it ran out. */
void thread_condition_init(pthread_cond_t *condition);
bool thread_wait_until(pthread_cond_t *condition, pthread_mutex_t *lock, int64_t deadline);

/* The cores that this process may run on. */
int thread_core_count(void);
