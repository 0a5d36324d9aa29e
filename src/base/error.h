/* Filling in a RelumeError. */
#pragma once

#include <relume/error.h>

/* `error` may be NULL. The arguments may point into its own message. */
__attribute__((format(printf, 3, 4))) void error_set(RelumeError *error, RelumeStatus code, const char *format, ...);

/* Copies `cause` to `error`, which may be NULL, and gives its code. */
static inline RelumeStatus error_pass_on(RelumeError *error, const RelumeError *cause)
{
    if (error)
        *error = *cause;
    return cause->code;
}

/* Sets the error and has the value of its code. */
#define FAIL(error, code, ...) (error_set((error), (code), __VA_ARGS__), (code))
#define FAIL_MEMORY(error) FAIL((error), RELUME_ERR_OUT_OF_MEMORY, "out of memory")
#define FAIL_INTERRUPTED(error) FAIL((error), RELUME_ERR_CLOSED, "it was stopped")
#define FAIL_ARGUMENT(error, ...) FAIL((error), RELUME_ERR_INVALID_ARGUMENT, __VA_ARGS__)
