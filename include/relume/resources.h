/*
 * Seeing what a host holds. With RELUME_DEBUG=leaks in the environment when the host is created, relume_host_dispose
 * also writes to stderr what was never closed, deleted or discarded, and where it was made.
 */
#ifndef RELUME_RESOURCES_H
#define RELUME_RESOURCES_H

#include <relume/host.h>

/* One entry of a report. It ends with that, and so do its strings. */
typedef struct RelumeResource {
    /* "display", "surface", "blender", "texture-manager", "texture" or "critical-picture" */
    const char *kind;
    uint64_t id;            /* a texture's descriptor, or else a serial number within the host */
    const char *owner_kind; /* NULL for a display */
    uint64_t owner_id;
    const char *label;  /* a display's name, a surface's title or a texture's label; may be NULL */
    const char *origin; /* where it was made, with RELUME_DEBUG=leaks; otherwise NULL */
    uint64_t bytes;     /* content counts at its decoded size, once, and for a texture if there is one */
} RelumeResource;

/*
 * A snapshot that its receiver owns, strings included, until relume_report_free. It outlives the host, and any thread
 * may read or free it.
 */
struct RelumeReport {
    uint64_t device_bytes;           /* what the displays have allocated on their GPUs, without swapchains */
    uint64_t backup_bytes_in_memory; /* of textures, shown scenes and critical pictures, with decoded copies of those */
    uint64_t backup_bytes_on_disk;
    size_t count;
    const RelumeResource *resources; /* each after its owner */
};

/* Sets `report`. It waits for no other call, so a texture that is still loading is not in it. */
RELUME_API RelumeStatus relume_host_trace_resources(RelumeHost *host, RelumeCompletion done);

/* Accepts NULL. */
RELUME_API void relume_report_free(RelumeReport *report);

#endif
