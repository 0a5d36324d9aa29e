/* Turns RGBA bytes into Pixels and back. */
#include "image/conversions.h"

#include "base/simd.h"

#define PREFETCHED_BYTES 2048

typedef U32 Step(U32 pixels);

ALWAYS_INLINE U32 swap_red_and_blue(U32 pixels)
{
#ifdef X86
    U32 order = (U32)(lane_numbers() & 3) * 0x04040404 + 0x03000102;
    return (U32)X86(shuffle_epi8)((X86_BITS)pixels, (X86_BITS)order);
#else
    U32 ends = pixels & 0x00ff00ff;
    return (pixels & 0xff00ff00) | ends << 16 | ends >> 16;
#endif
}

ALWAYS_INLINE U32 limit_to_alpha(U32 pixels)
{
    U32 limited = pixels & 0xff000000;
    for (int shift = 0; shift < 24; shift += 8)
        limited |= (U32)lesser((I32)(pixels >> shift & 0xff), (I32)(pixels >> 24)) << shift;
    return limited;
}

ALWAYS_INLINE U32 import(U32 bytes)
{
    U16 alpha = spread_alpha(bytes), opaque = (U16)(swap_red_and_blue(bytes) | 0xff000000);
    return (U32)(times_255ths(opaque & 0xff, alpha) | times_255ths(opaque >> 8, alpha) << 8);
}

ALWAYS_INLINE U32 import_premultiplied(U32 bytes)
{
    return limit_to_alpha(swap_red_and_blue(bytes));
}

ALWAYS_INLINE U32 export(U32 pixels)
{
    pixels = swap_red_and_blue(pixels);
    /* Most runs have only opaque and transparent pixels, which need no division. */
    if (is_zero((pixels + 0x01000000) & 0xfe000000))
        return pixels;
    F32 factor = 255.0F / at_least(to_float((I32)(pixels >> 24)), splat_float(1));
    U32 straight = pixels & 0xff000000;
    /* The half is a hair over, so that exact ties round up whatever the division's own rounding. */
    for (int shift = 0; shift < 24; shift += 8)
        straight |=
            (U32)lesser(truncate_float(to_float((I32)(pixels >> shift & 0xff)) * factor + 0.5005F), (I32)splat(255))
            << shift;
    return straight;
}

ALWAYS_INLINE void convert(uint8_t *into, const uint8_t *from, size_t count, Step *step)
{
    for (; count >= LANES; count -= LANES, from += sizeof(U32), into += sizeof(U32)) {
        __builtin_prefetch(from + PREFETCHED_BYTES);
        store(into, step(load(from)));
    }
    U32 rest = {0};
    memcpy(&rest, from, count * sizeof(uint32_t));
    rest = step(rest);
    memcpy(into, &rest, count * sizeof(uint32_t));
}

#define DEFINE_CONVERSION(step)                                                                                        \
    static void step##_all(void *into, const void *from, size_t count)                                                 \
    {                                                                                                                  \
        convert(into, from, count, step);                                                                              \
    }

DEFINE_CONVERSION(import)
DEFINE_CONVERSION(import_premultiplied)
DEFINE_CONVERSION(limit_to_alpha)
DEFINE_CONVERSION(export)

const Conversions *IN_THIS_SET(conversions)(void)
{
    static const Conversions all = {import_all, import_premultiplied_all, limit_to_alpha_all, export_all};
    return &all;
}
