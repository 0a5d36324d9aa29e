/* Errors and progress, on stderr. Any thread may call these. What they print goes through text_write. */
#pragma once

#include <relume/error.h>

#define PRINTS(at) __attribute__((format(printf, (at), (at) + 1)))

PRINTS(1) void report(const char *format, ...);

/* Counts one more of `total` files as done. `result` is what became of it, or NULL after a failure. */
void report_progress(size_t total, const char *path, const char *result);

/* Ends the line that a terminal was having updated, if there is one. */
void report_end_progress(void);

/* Fills in the error for a later report, and gives false. */
PRINTS(2) bool fail(RelumeError *error, const char *format, ...);

/* The same, with the words for errno after `what`. */
bool fail_errno(RelumeError *error, const char *what);
