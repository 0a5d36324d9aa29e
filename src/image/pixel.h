/* Arithmetic on one pixel. */
#pragma once

#include <relume/pixels.h>

/* 0xAARRGGBB in sRGB, premultiplied, so no colour exceeds the alpha. It is what wl_shm and Vulkan both must accept. */
typedef uint32_t Pixel;

#define PIXEL_WHITE 0xffffffffU

/* a * b / 255, correctly rounded. */
static inline uint32_t multiply_255(uint32_t a, uint32_t b)
{
    uint32_t product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

/* All four channels times `alpha` / 255, rounded like multiply_255. */
static inline Pixel pixel_scale(Pixel pixel, uint32_t alpha)
{
    uint32_t even = (pixel & 0xff00ff) * alpha + 0x800080, odd = (pixel >> 8 & 0xff00ff) * alpha + 0x800080;
    return ((even + (even >> 8 & 0xff00ff)) >> 8 & 0xff00ff) | ((odd + (odd >> 8 & 0xff00ff)) & 0xff00ff00);
}

static inline Pixel pixel_from_color(RelumeColor color)
{
    return pixel_scale(color >> 8 | 0xff000000, color & 0xff);
}
