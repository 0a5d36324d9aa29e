/* What a scene is lowered to, in device pixels, and what either executor draws. */
#pragma once

#include "base/rect.h"
#include "image/pixel.h"

#include <relume/scene.h>

#include <string.h>

/* backend/vulkan/shaders/item.glsl repeats these values. Those from ITEM_BLIT to ITEM_RECOLOR_LINEAR have an image. */
typedef enum {
    ITEM_FILL,           /* the colour, all over the bounds */
    ITEM_BOX,            /* the colour, inside the box */
    ITEM_BLIT,           /* the image, a texel to a pixel, all over the bounds */
    ITEM_NEAREST,        /* the image, inside the box */
    ITEM_LINEAR,         /* the image, inside the box */
    ITEM_PATTERN,        /* the image; the parameters are 1 or 0: it repeats across, repeats down, is not filtered */
    ITEM_AXIAL,          /* a ramp, at U */
    ITEM_RADIAL,         /* a ramp, at the greatest t whose circle at (t * p0, 0), of radius p1 + t * p2, has (U, V) */
    ITEM_CONIC,          /* a ramp, at the angle of (U, V) in turns */
    ITEM_BLUR,           /* see below */
    ITEM_RECOLOR,        /* the image, through the matrix */
    ITEM_RECOLOR_LINEAR, /* the same in linear light */
    ITEM_GROUP_BEGIN,    /* what follows goes to a layer: transparent, or with RELUME_COPY a copy of what is below */
    ITEM_GROUP_END,      /* draws that layer; it has the same bounds */
    ITEM_PICTURE,        /* stands before a picture that needs no group, and has no bounds */
    ITEM_RECALLED,       /* stands for a picture that was not planned again; no executor gets it. See recall.h */
} ItemKind;

/* A ramp's texels are read row by row. The first and the last are the colours below 0 and from 1. */
#define RAMP_WIDTH 128

/* Larger blurs are made of smaller images. A blur reaches three times its deviation, rounded up. */
#define MAX_DEVIATION 4
#define MAX_BLUR_RADIUS (3 * MAX_DEVIATION)

#define ITEM_IMAGE_BITS 21

/*
 * Everything about a pixel follows from its offset (dx, dy) in the bounds, never from the pixel before it, so it makes
 * no difference how an executor divides the work:
 *
 *     U = (u + dy * du_dy) + dx * du_dx, and V likewise, in single precision
 *     the box is u0 <= U <= u1 and v0 <= V <= v1; each edge fades over one pixel
 *     the image is sampled at (U, V) from the corner of `texels`, and clamped to that rectangle
 *     the result is sample * colour * coverage, rounded to 8 bits at each step, and then blended
 *
 * Patterns and ramps are always shaped; fills and the ends of groups may be. Only the end of a group has a blend that
 * is not bounded, and a shaped one has RELUME_SOURCE_OVER, or RELUME_COPY to replace what is below as far as it covers.
 *
 * A blur or a recolouring is the only item of its layer, and its image is a layer of the same size. A blur has the
 * deviation du_dx across or else dv_dy down, and with p0 takes its source for white.
 *
 * The Vulkan executor reads this layout as instance data.
 */
typedef struct {
    PixelRect bounds, texels;
    Pixel color;
    uint32_t kind : 4, blend : 5;
    uint32_t is_shaped : 1;  /* its coverage is that of a shape */
    uint32_t from_layer : 1; /* its image is one of the plan's layers */
    uint32_t image : ITEM_IMAGE_BITS;
    union {
        struct {
            float u, v, du_dx, dv_dx, du_dy, dv_dy;
            union {
                struct {
                    float u0, v0, u1, v1;
                };
                struct {
                    float p0, p1, p2;
                    uint32_t shape;
                };
            };
        };
        struct {
            float matrix[9], offset;
        };
        struct {             /* of a picture's first item */
            uint32_t extent; /* how many follow, without the end of its group */
            PixelRect area;
        };
    };
} Item;

_Static_assert(sizeof(Item) == 64, "an item is one cache line");

/* Its fields from `kind` to `image`. */
static inline uint32_t item_mode(const Item *item)
{
    uint32_t mode;
    memcpy(&mode, (const char *)item + offsetof(Item, color) + sizeof item->color, sizeof mode);
    return mode;
}

static inline void item_set_mode(Item *item, uint32_t mode)
{
    memcpy((char *)item + offsetof(Item, color) + sizeof item->color, &mode, sizeof mode);
}

static inline bool item_has_image(const Item *item)
{
    return item->kind >= ITEM_BLIT && item->kind <= ITEM_RECOLOR_LINEAR;
}

static inline bool item_begins_picture(const Item *item)
{
    return item->kind == ITEM_PICTURE || (item->kind == ITEM_GROUP_BEGIN && item->extent);
}

/* With the first, and with the end of its group. */
static inline size_t picture_item_count(const Item *first)
{
    return first->extent + (first->kind == ITEM_GROUP_BEGIN ? 2U : 1U);
}

/* Whether nothing below it shows within `area`. */
static inline bool item_hides(const Item *item, PixelRect area)
{
    return item->kind == ITEM_FILL && !item->is_shaped && item->blend == RELUME_SOURCE_OVER &&
           item->color >> 24 == 0xff && pixel_rect_contains(item->bounds, area);
}

/* Whether it scales with its source's coverage, and any GPU blends it without reading the target. */
static inline bool blend_is_direct(RelumeBlend blend)
{
    return blend <= RELUME_SCREEN;
}

/* Whether a transparent source leaves the target as it is. */
static inline bool blend_is_bounded(RelumeBlend blend)
{
    return blend < RELUME_CLEAR || blend > RELUME_DESTINATION_ATOP;
}

/* The blends before RELUME_MULTIPLY add the source and the target, each times one of these. */
typedef enum { TIMES_ZERO, TIMES_ONE, TIMES_OTHER_ALPHA, TIMES_OTHER_CLEARNESS, TIMES_OTHER_INVERSE } BlendFactor;

typedef struct {
    BlendFactor source, target;
} BlendFactors;

static inline BlendFactors blend_factors(RelumeBlend blend)
{
    static const BlendFactors factors[RELUME_MULTIPLY] = {
        [RELUME_SOURCE_OVER] = {TIMES_ONE, TIMES_OTHER_CLEARNESS},
        [RELUME_DESTINATION_OVER] = {TIMES_OTHER_CLEARNESS, TIMES_ONE},
        [RELUME_DESTINATION_OUT] = {TIMES_ZERO, TIMES_OTHER_CLEARNESS},
        [RELUME_SOURCE_ATOP] = {TIMES_OTHER_ALPHA, TIMES_OTHER_CLEARNESS},
        [RELUME_XOR] = {TIMES_OTHER_CLEARNESS, TIMES_OTHER_CLEARNESS},
        [RELUME_LIGHTER] = {TIMES_ONE, TIMES_ONE},
        [RELUME_SCREEN] = {TIMES_ONE, TIMES_OTHER_INVERSE},
        [RELUME_CLEAR] = {TIMES_ZERO, TIMES_ZERO},
        [RELUME_COPY] = {TIMES_ONE, TIMES_ZERO},
        [RELUME_SOURCE_IN] = {TIMES_OTHER_ALPHA, TIMES_ZERO},
        [RELUME_SOURCE_OUT] = {TIMES_OTHER_CLEARNESS, TIMES_ZERO},
        [RELUME_DESTINATION_IN] = {TIMES_ZERO, TIMES_OTHER_ALPHA},
        [RELUME_DESTINATION_ATOP] = {TIMES_OTHER_CLEARNESS, TIMES_OTHER_ALPHA},
    };
    return factors[blend];
}
