/* Error names and messages. */
#include "base/error.h"

#include "base/macros.h"

#include <stdarg.h>
#include <stdio.h>

const char *relume_status_name(RelumeStatus status)
{
    static const char *const names[] = {
        [RELUME_OK] = "OK",
        [RELUME_ERR_INVALID_ARGUMENT] = "ERR_INVALID_ARGUMENT",
        [RELUME_ERR_CLOSED] = "ERR_CLOSED",
        [RELUME_ERR_BAD_DESCRIPTOR] = "ERR_BAD_DESCRIPTOR",
        [RELUME_ERR_COLLECTED] = "ERR_COLLECTED",
        [RELUME_ERR_TEXTURE_LOST] = "ERR_TEXTURE_LOST",
        [RELUME_ERR_NO_DISPLAY] = "ERR_NO_DISPLAY",
        [RELUME_ERR_NO_DEVICE] = "ERR_NO_DEVICE",
        [RELUME_ERR_BAD_DATA] = "ERR_BAD_DATA",
        [RELUME_ERR_UNSUPPORTED] = "ERR_UNSUPPORTED",
        [RELUME_ERR_LIMIT] = "ERR_LIMIT",
        [RELUME_ERR_IO] = "ERR_IO",
        [RELUME_ERR_OUT_OF_MEMORY] = "ERR_OUT_OF_MEMORY",
    };
    return (size_t)status < COUNT_OF(names) ? names[status] : "ERR_UNKNOWN";
}

void error_set(RelumeError *error, RelumeStatus code, const char *format, ...)
{
    if (!error)
        return;
    RelumeError made = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}
