/* CSS filter lists. */
#pragma once

#include <relume/pixels.h>

#define MAX_FILTER_STEPS 32

/* The largest standard deviation of a blur. */
#define MAX_BLUR 1024

/* Picture files store these numbers. */
typedef enum {
    FILTER_BLUR,         /* sigma */
    FILTER_COLOR,        /* straight RGB from 0 to 1 becomes matrix * RGB + offset, clamped */
    FILTER_LINEAR_COLOR, /* the same in linear light, between two uses of sRGB's curve */
    FILTER_OPACITY,      /* the alpha of color */
    FILTER_DROP_SHADOW,  /* sigma, color, dx and dy */
    FILTER_SHADOW,       /* sigma and color: the shadow alone, in place of the source. CSS has no name for it. */
} FilterKind;

/* The fields that its kind does not use are zero. */
typedef struct {
    uint32_t kind;
    RelumeColor color;
    float sigma, dx, dy;
    float matrix[9], offset; /* row by row */
} FilterStep;

typedef struct {
    size_t count; /* 0 for "none" */
    FilterStep steps[MAX_FILTER_STEPS];
} Filter;

/* RELUME_ERR_INVALID_ARGUMENT for bad syntax, RELUME_ERR_LIMIT past the limits, RELUME_ERR_UNSUPPORTED for url(). */
RelumeStatus filter_parse(const char *css, Filter *filter, RelumeError *error);
