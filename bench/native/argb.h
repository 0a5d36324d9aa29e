/* The premultiplied ARGB words that pixman and Cairo draw with. */
#ifndef BENCH_ARGB_H
#define BENCH_ARGB_H

#include <relume/pixels.h>

static inline void argb_from_pixels(uint32_t *words, const RelumePixels *pixels)
{
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++) {
        const uint8_t *rgba = pixels->data + 4 * i;
        words[i] = rgba[3];
        for (size_t channel = 0; channel < 3; channel++)
            words[i] = words[i] << 8 | (rgba[channel] * rgba[3] + 127U) / 255;
    }
}

/* The words must be opaque. */
static inline void argb_to_pixels(const uint32_t *words, const RelumePixels *pixels)
{
    for (size_t i = 0; i < (size_t)pixels->width * (size_t)pixels->height; i++) {
        for (size_t channel = 0; channel < 4; channel++)
            pixels->data[4 * i + channel] = (uint8_t)(words[i] >> (48 - 8 * channel) % 32);
    }
}

#endif
