/* The table that both executors implement. One thread at a time uses an executor and its targets. */
#pragma once

#include "backend/output.h"
#include "plan/plan.h"

#include <relume/host.h>

typedef enum {
    DRAW_DONE,
    DRAW_BUSY,   /* the window has no free buffer; try again soon */
    DRAW_STALE,  /* the target no longer fits its window; make a new one */
    DRAW_LOST,   /* the executor is of no more use; destroy its targets, then it */
    DRAW_FAILED, /* memory ran out, or the thread was interrupted */
} DrawResult;

typedef struct Backend Backend;

/* Where frames go: a window or, with no output, memory. An executor extends it. */
typedef struct {
    int32_t width, height;
    Output *output;
} Target;

/* Each result but DRAW_DONE and DRAW_BUSY comes with an error. */
typedef struct {
    void (*destroy)(Backend *backend);
    DrawResult (*create_target)(Backend *backend, const Target *wanted, Target **target, RelumeError *error);
    void (*destroy_target)(Backend *backend, Target *target);
    /* Draws a plan of the target's size, and presents it. The pixels are finished when this returns. */
    DrawResult (*draw)(Backend *backend, Target *target, const Plan *plan, RelumeError *error);
    /* Copies the last frame of a target in memory. */
    DrawResult (*read)(Backend *backend, Target *target, const Bitmap *into, RelumeError *error);
    /* Drops what is cached of a content that will not be drawn again. May be NULL. */
    void (*forget)(Backend *backend, const Content *content);
    /* Checks that an idle device is still there. NULL where it cannot be lost. */
    DrawResult (*probe)(Backend *backend, RelumeError *error);
    /* Frees what has been forgotten, and gives the bytes of device memory that are left. NULL without a device. */
    uint64_t (*measure)(Backend *backend);
} BackendOps;

struct Backend {
    const BackendOps *ops;
    RelumeBackend kind;
    bool samples_blocks; /* it draws BC1 and BC3 without their being expanded */
    char device[256];
};
