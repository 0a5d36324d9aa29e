/* Starting the library's own threads. */
#pragma once

#include <pthread.h>
#include <stdbool.h>

/* The thread takes none of the application's signals. `name` has at most 15 characters. */
bool thread_start(pthread_t *thread, const char *name, void *(*run)(void *), void *argument);

/* The cores that this process may run on. */
int thread_core_count(void);
