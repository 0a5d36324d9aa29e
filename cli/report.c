/* Errors and progress, on stderr. */
#include "report.h"

#include "text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ERASE_LINE "\r\033[K"

/* The lock of stderr guards these. */
static bool is_line_open;
static size_t done;

static bool can_update_line(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

void report(const char *format, ...)
{
    char *message;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    va_end(arguments);
    flockfile(stderr);
    fputs(is_line_open ? ERASE_LINE "relume: " : "relume: ", stderr);
    is_line_open = false;
    text_write(stderr, message ? message : "out of memory");
    fputc('\n', stderr);
    funlockfile(stderr);
    free(message);
}

void report_progress(size_t total, const char *path, const char *result)
{
    flockfile(stderr);
    done++;
    if (can_update_line()) {
        /* It has no name in it, since a line that wraps cannot be erased. */
        fprintf(stderr, ERASE_LINE "%zu of %zu files (%zu%%)", done, total, done * 100 / total);
        fflush(stderr);
        is_line_open = true;
    } else if (result) {
        fprintf(stderr, "[%zu/%zu] ", done, total);
        text_write(stderr, path);
        fputs(" -> ", stderr);
        text_write(stderr, result);
        fputc('\n', stderr);
    }
    funlockfile(stderr);
}

void report_end_progress(void)
{
    flockfile(stderr);
    if (is_line_open)
        fputc('\n', stderr);
    is_line_open = false;
    funlockfile(stderr);
}

bool fail(RelumeError *error, const char *format, ...)
{
    error->code = RELUME_ERR_IO;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_errno(RelumeError *error, const char *what)
{
    char cause[128];
    return fail(error, "%s: %s", what, strerror_r(errno, cause, sizeof cause));
}
