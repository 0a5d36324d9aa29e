/* The table that both executors implement. One thread at a time uses an executor and its targets. */
#pragma once

#include "backend/output.h"
#include "plan/schedule.h"

#include <relume/host.h>

typedef enum {
    DRAW_DONE,
    DRAW_BUSY,   /* the window has no free buffer; try again soon */
    DRAW_STALE,  /* the target no longer fits its window; make a new one */
    DRAW_LOST,   /* the executor is of no more use; destroy its targets, then it */
    DRAW_FULL,   /* it does not fit on the device, which is unharmed */
    DRAW_FAILED, /* memory ran out, a backup cannot be read, or the thread was interrupted */
} DrawResult;

typedef struct Backend Backend;

/* Where frames go: a window or, with no output, memory. An executor extends it. */
typedef struct {
    int32_t width, height;
    Output *output;
    Backend *executor;
    Effort effort; /* of its last frame */
} Target;

/* Each result but DRAW_DONE, DRAW_BUSY and DRAW_FULL comes with an error. */
typedef struct {
    void (*destroy)(Backend *backend);
    DrawResult (*create_target)(Backend *backend, const Target *wanted, Target **target, RelumeError *error);
    void (*destroy_target)(Backend *backend, Target *target);
    /* Draws what differs of a plan of the target's size, and presents it. The pixels are finished when this returns. */
    DrawResult (*draw)(Backend *backend, Target *target, Plan *plan, RelumeError *error);
    /* Copies the last frame of a target in memory. */
    DrawResult (*read)(Backend *backend, Target *target, const Bitmap *into, RelumeError *error);
} BackendOps;

/* What an executor with a device has besides. The CPU executor draws from loaded content, and caches nothing. */
typedef struct {
    /* Checks that an idle device is still there. */
    DrawResult (*probe)(Backend *backend, RelumeError *error);
    /* After a loss, once its targets are destroyed: frees a little, or gives false if it hangs and cannot be destroyed
     * yet. */
    bool (*wind_down)(Backend *backend);
    /* False if the plan is sure to need more than the device's limits or its budget. */
    bool (*may_fit)(Backend *backend, const Plan *plan);
    /* Whether it has an up-to-date copy of that level, or with ALL_LEVELS of each. */
    bool (*holds)(Backend *backend, const Content *content, int level);
    /* Uploads all levels ahead of their use. Unless it `evicts`, they get only room that is free. */
    DrawResult (*admit)(Backend *backend, Content *content, bool evicts, RelumeError *error);
    /* Reads stranded content back. Eviction does the same by itself. */
    DrawResult (*rescue)(Backend *backend, Content *content, RelumeError *error);
    /* Drops what is cached of a content that will not be drawn again. */
    void (*forget)(Backend *backend, const Content *content);
    /* Frees what has been forgotten. */
    void (*trim)(Backend *backend);
    uint64_t (*allocated)(Backend *backend);
} DeviceOps;

#define ALL_LEVELS (-1)

/* How much of a budget one target's cached layers may take. */
static inline uint64_t backend_layer_budget(uint64_t budget)
{
    return MIN(budget / 4, (uint64_t)128 << 20);
}

struct Backend {
    const BackendOps *ops;
    const DeviceOps *cache; /* NULL without a device */
    Backend *next_dead;     /* for its owner, while it waits to be destroyed */
    uint64_t budget;        /* of device memory */
    RelumeBackend kind;
    ImageFormats block_formats; /* those that it draws without their being expanded */
    char device[256];
};
