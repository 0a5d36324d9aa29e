/* pixman, which draws images. */
#include "argb.h"
#include "painter.h"

#include <math.h>
#include <pixman.h>
#include <stdlib.h>

typedef struct Pixman {
    Setup setup;
    pixman_image_t *frame, **images;
} Pixman;

static const char *init(void *self, const Setup *setup)
{
    Pixman *pixman = self;
    pixman->setup = *setup;
    pixman->frame = pixman_image_create_bits(PIXMAN_a8r8g8b8, setup->width, setup->height, NULL, 0);
    pixman->images = calloc(setup->image_count + 1, sizeof(pixman_image_t *));
    if (!pixman->frame || !pixman->images)
        return "out of memory";
    for (size_t i = 0; i < setup->image_count; i++) {
        const RelumePixels *pixels = &setup->images[i];
        if (!(pixman->images[i] = pixman_image_create_bits(PIXMAN_a8r8g8b8, pixels->width, pixels->height, NULL, 0)))
            return "out of memory";
        argb_from_pixels(pixman_image_get_data(pixman->images[i]), pixels);
    }
    return NULL;
}

static void finish(void *self)
{
    Pixman *pixman = self;
    for (pixman_image_t **image = pixman->images; image && *image; image++)
        pixman_image_unref(*image);
    free(pixman->images);
    if (pixman->frame)
        pixman_image_unref(pixman->frame);
}

/* Composites only the image's bounding box. pixman wants the map from that box back to the image. */
static void composite_mapped(pixman_image_t *frame, pixman_image_t *image, const float *m)
{
    float width = (float)pixman_image_get_width(image), height = (float)pixman_image_get_height(image);
    float left = floorf(m[4] + fminf(m[0], 0) * width + fminf(m[2], 0) * height);
    float top = floorf(m[5] + fminf(m[1], 0) * width + fminf(m[3], 0) * height);
    float right = ceilf(m[4] + fmaxf(m[0], 0) * width + fmaxf(m[2], 0) * height);
    float bottom = ceilf(m[5] + fmaxf(m[1], 0) * width + fmaxf(m[3], 0) * height);
    float scale = 1 / (m[0] * m[3] - m[1] * m[2]);
    float a = m[3] * scale, b = -m[1] * scale, c = -m[2] * scale, d = m[0] * scale, x = left - m[4], y = top - m[5];
    struct pixman_f_transform exact = {{{a, c, a * x + c * y}, {b, d, b * x + d * y}, {0, 0, 1}}};
    pixman_transform_t back;
    pixman_transform_from_pixman_f_transform(&back, &exact);
    pixman_image_set_transform(image, &back);
    pixman_image_composite32(PIXMAN_OP_OVER, image, NULL, frame, 0, 0, 0, 0, (int)left, (int)top, (int)(right - left),
                             (int)(bottom - top));
}

static void draw_batch(const Pixman *pixman, const Batch *batch)
{
    pixman_image_t *image = pixman->images[batch->image];
    int width = pixman_image_get_width(image), height = pixman_image_get_height(image);
    bool is_whole = batch->placing == ON_WHOLE_PIXELS;
    pixman_image_set_transform(image, NULL);
    pixman_image_set_filter(image, is_whole ? PIXMAN_FILTER_NEAREST : PIXMAN_FILTER_BILINEAR, NULL, 0);
    for (const float *m = batch->transforms; m < batch->transforms + 6 * batch->count; m += 6) {
        if (is_whole)
            pixman_image_composite32(PIXMAN_OP_OVER, image, NULL, pixman->frame, 0, 0, 0, 0, (int)m[4], (int)m[5],
                                     width, height);
        else
            composite_mapped(pixman->frame, image, m);
    }
}

static void issue(void *self, const Frame *frame)
{
    const Pixman *pixman = self;
    const Setup *setup = &pixman->setup;
    pixman_fill(pixman_image_get_data(pixman->frame), setup->width, 32, 0, 0, setup->width, setup->height,
                0xff000000 | setup->background >> 8);
    for (size_t i = 0; i < frame->batch_count; i++)
        draw_batch(pixman, &frame->batches[i]);
}

static const char *read_pixels(void *self, const RelumePixels *into)
{
    argb_to_pixels(pixman_image_get_data(((Pixman *)self)->frame), into);
    return NULL;
}

const Painter pixman_painter = {"pixman", sizeof(Pixman), init, finish, .issue = issue, .read = read_pixels};
