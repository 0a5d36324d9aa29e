/* What a machine has to draw with, and what relume_host_connect would make of it. This needs no host. */
#ifndef RELUME_DEVICES_H
#define RELUME_DEVICES_H

#include <relume/host.h>

typedef enum RelumeDeviceKind {
    RELUME_DEVICE_OTHER,
    RELUME_DEVICE_INTEGRATED,
    RELUME_DEVICE_DISCRETE,
    RELUME_DEVICE_VIRTUAL,
    RELUME_DEVICE_SOFTWARE,
} RelumeDeviceKind;

/* A Vulkan device, as a plain value. */
typedef struct RelumeDevice {
    char name[256];
    char vulkan_version[16]; /* such as "1.3.230" */
    RelumeDeviceKind kind;
    uint32_t vendor_id, device_id;
    uint32_t max_side;            /* of an image, in pixels */
    uint64_t memory;              /* the bytes of its largest local heap */
    bool is_usable;               /* it can draw, and present to the compositor if there is one */
    bool samples_bc, samples_etc; /* such textures stay compressed on it */
    uint64_t reserved[4];
} RelumeDevice;

/* A snapshot that its receiver owns, with all that it points to, until relume_free. Any thread may read it. */
typedef struct RelumeSurvey {
    char display[256];         /* the name that was tried */
    RelumeError display_error; /* why no compositor answered there; the rest is then about the headless display */
    char compositor[RELUME_NAME_SIZE]; /* the name of the process at the socket, or empty if that is unknown */
    RelumeMonitors monitors;
    const RelumeDevice *devices; /* in the loader's order of preference */
    size_t device_count;
    RelumeError vulkan_error; /* why there are none */
    RelumeBackend backend;    /* the one that default options give */
    char device[256];         /* as relume_display_device would name it */
    char reason[600];         /* for that choice, in words */
} RelumeSurvey;

/*
 * Connects to `display`, which is named as for relume_host_connect, and starts a back end there to see whether it does.
 * It blocks, on any thread, and gives up on a compositor after 3 seconds and on a driver's call after 10. A machine
 * with no compositor, loader or driver is an answer. Free the survey with relume_free; NULL means that memory ran out.
 */
RELUME_API RelumeSurvey *relume_survey(const char *display, RelumeError *error);

#endif
