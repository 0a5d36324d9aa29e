/* Starting the library's own threads, and interrupting them. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The thread takes none of the application's signals. `name` has at most 15 characters. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* Sets the flag that interrupts the calling thread, or NULL for none, and returns the previous one. */
const atomic_bool *thread_watch(const atomic_bool *flag);

/* That flag, for work that other threads help with. Never NULL. */
const atomic_bool *thread_interruption(void);

/* Long work asks this now and then. If true, nobody wants its result any more, so it may fail in any way. */
bool thread_is_interrupted(void);

/* The cores that this process may run on. */
int thread_core_count(void);
