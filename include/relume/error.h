/* Error codes and messages, and the macros that every public header shares. */
#ifndef RELUME_ERROR_H
#define RELUME_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define RELUME_API extern "C" __attribute__((visibility("default")))
#else
#define RELUME_API __attribute__((visibility("default")))
#endif

/* How a call ended. Only success is 0, so a status can be tested as a failure. */
typedef enum RelumeStatus {
    RELUME_OK,
    RELUME_ERR_INVALID_ARGUMENT, /* the caller's mistake, such as a NULL or a number out of range */
    RELUME_ERR_CLOSED,           /* the object, or its host, is closed */
    RELUME_ERR_BAD_DESCRIPTOR,   /* deleted, never issued, or issued by another manager */
    RELUME_ERR_COLLECTED,        /* a critical picture that is empty */
    RELUME_ERR_TEXTURE_LOST,     /* reading a texture that had no backup, after a loss */
    RELUME_ERR_NO_DISPLAY,       /* no compositor answers */
    RELUME_ERR_NO_DEVICE,        /* Vulkan was asked for, and no device can draw */
    RELUME_ERR_BAD_DATA,         /* a file is damaged, or of no known format */
    RELUME_ERR_UNSUPPORTED,      /* a known format, version or feature that Relume lacks */
    RELUME_ERR_LIMIT,            /* past a documented limit */
    RELUME_ERR_IO,               /* a file cannot be read */
    RELUME_ERR_OUT_OF_MEMORY,
} RelumeStatus;

/* A plain value. A function that takes a `RelumeError *` fills it in when it fails, and accepts NULL. */
typedef struct RelumeError {
    RelumeStatus code;
    char message[500]; /* names the cause and, where there is one, the remedy */
} RelumeError;

/* The code's name in the JavaScript API, such as "ERR_CLOSED". The string is static. */
RELUME_API const char *relume_status_name(RelumeStatus status);

#endif
