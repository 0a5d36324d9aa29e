/* LZMA as ATF stores it. liblzma refuses the real files that have more than four bits of literal context. */
#pragma once

#include <relume/pixels.h>

/* The record is five bytes of properties and a bare stream, with no size or end. It fails for bad data or no memory. */
RelumeStatus lzma_expand(RelumeBytes record, uint8_t *out, size_t size);
