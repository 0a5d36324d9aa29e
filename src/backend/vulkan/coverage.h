/* The strips of all the shaped items of a frame, made on all its threads before anything is recorded. */
#pragma once

#include "backend/vulkan/pipeline.h"
#include "plan/schedule.h"

/* The part of one item that one window shows. */
typedef struct {
    const Item *item;
    PixelRect part;
    int seat;
    size_t first, count;
} Cut;

/* What one thread rasterises with and into. */
typedef struct {
    Raster made;
    ARRAY(Strip) strips;
    ARRAY(uint8_t) alphas;
    size_t offset;  /* of those in the frame's buffer */
    char apart[64]; /* from the cache line of the next */
} Cutter;

/* Zeroed, it is empty. It keeps its memory from one frame to the next. */
typedef struct {
    ARRAY(Cut) cuts; /* the caller lists them */
    ARRAY(Cutter) cutters;
    size_t span_count, alpha_count;
} Coverage;

/* False if it was interrupted, or if the spans and alphas take more than `limit` bytes or than there is memory. */
bool coverage_make(Coverage *coverage, const Schedule *schedule, Crew crew, size_t limit);

/* This comes before the next. */
void coverage_write_alphas(Coverage *coverage, void *buffer, size_t offset);
void coverage_write_spans(const Coverage *coverage, const Cut *cut, uint32_t item, Span *spans);

/* It is left empty. */
void coverage_finish(Coverage *coverage);
