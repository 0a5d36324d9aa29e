/* The contenders that are called from C, behind one table. */
#ifndef BENCH_PAINTER_H
#define BENCH_PAINTER_H

#include <relume/relume.h>

/* drawings/drawing.ts has the same numbers. */
typedef enum Placing { ON_WHOLE_PIXELS, SCALED, TURNED } Placing;

typedef struct Batch {
    uint32_t image;
    Placing placing;
    const float *transforms; /* six numbers for each copy of the image */
    size_t count;
} Batch;

/* Recorded Canvas calls. Each is its Op, how many numbers follow, and those. contenders/tape.ts has the same codes. */
typedef enum Op {
    OP_SAVE,
    OP_RESTORE,
    OP_BEGIN_PATH,
    OP_MOVE,       /* x, y */
    OP_LINE,       /* x, y */
    OP_CUBIC,      /* three points */
    OP_ARC,        /* x, y, radius, start, end */
    OP_ROUND_RECT, /* x, y, width, height, radius */
    OP_FILL,
    OP_STROKE,
    OP_CLIP,
    OP_FILL_RECT,  /* x, y, width, height */
    OP_TEXT,       /* string, its size, x, y */
    OP_COLOR,      /* RelumeUse, RelumeColor; for the draws up to the next style */
    OP_GRADIENT,   /* RelumeUse, RelumeGradientKind, two of x, y and radius, and each stop's offset and colour */
    OP_LINE_WIDTH, /* width */
    OP_DASHES,     /* lengths */
    OP_SHADOW,     /* RelumeColor, blur, offset in y */
    OP_FONT,       /* string in CSS, string of the family, size */
} Op;

enum { BEFORE_STOPS = 8, MAX_STOPS = 16 };

typedef struct Tape {
    const double *numbers, *end;
    const char *strings; /* a string is an offset into these */
} Tape;

typedef struct Call {
    Op op;
    size_t count;
    const double *numbers;
} Call;

static inline bool tape_next(Tape *tape, Call *call)
{
    if (tape->numbers == tape->end)
        return false;
    *call = (Call){(Op)tape->numbers[0], (size_t)tape->numbers[1], tape->numbers + 2};
    tape->numbers += 2 + call->count;
    return true;
}

/* Over the background it has batches, a tape, or the pieces that were kept. */
typedef struct Frame {
    Batch *batches;
    size_t batch_count;
    const char *filter; /* of the batches, or NULL */
    Tape tape;
    RelumePoint last_piece;
} Frame;

typedef struct Setup {
    int32_t width, height;
    RelumeColor background;
    int32_t threads;
    const RelumePixels *images;
    size_t image_count;
} Setup;

/* `self` is `size` bytes that start as zero. A function that can fail gives the reason, or NULL. */
typedef struct Painter {
    const char *name;
    size_t size;
    const char *(*init)(void *self, const Setup *setup);
    void (*finish)(void *self);
    /* Optional. Keeps a drawing for all later frames. Only the last one moves. */
    const char *(*keep)(void *self, Tape tape, RelumeRect place);
    void (*issue)(void *self, const Frame *frame);
    /* Optional. Returns when the pixels are finished. */
    const char *(*wait)(void *self);
    const char *(*read)(void *self, const RelumePixels *into);
    /* Optional. */
    const char *(*device)(void *self);
} Painter;

extern const Painter relume_painter, pixman_painter, cairo_painter, sdl_painter, sdl_gl_painter;

#endif
