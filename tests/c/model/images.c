/* The model's pixels and scenes. */
#include "model.h"

RelumeColor random_color(void)
{
    return roll(4) ? (RelumeColor)roll(1 << 24) << 8 | 0xff : 0;
}

Image *image_fill(int width, int height, RelumeColor color)
{
    Image *image = malloc(sizeof *image + (size_t)(width * height) * sizeof(RelumeColor));
    CHECK(image && world.block_count < 4 * MAX_THINGS);
    world.blocks[world.block_count++] = image;
    *image = (Image){width, height};
    for (int i = 0; i < width * height; i++)
        image->pixels[i] = color;
    return image;
}

Image *image_random(int width, int height)
{
    Image *image = image_fill(width, height, 0);
    for (int i = 0; i < width * height; i++)
        image->pixels[i] = random_color();
    return image;
}

static void put(Image *to, const Image *from, int left, int top, bool replaces)
{
    for (int y = 0; y < from->height; y++) {
        for (int x = 0; x < from->width; x++) {
            RelumeColor color = from->pixels[y * from->width + x];
            if ((color || replaces) && left + x >= 0 && left + x < to->width && top + y >= 0 && top + y < to->height)
                to->pixels[(top + y) * to->width + left + x] = color;
        }
    }
}

Image *image_patch(const Image *whole, const Image *part, int x, int y)
{
    Image *result = image_fill(whole->width, whole->height, 0);
    put(result, whole, 0, 0, true);
    put(result, part, x, y, true);
    return result;
}

Image *image_draw(const Image *under, const Scene *scene)
{
    Image *result = image_patch(under, under, 0, 0);
    for (const Stroke *each = scene->strokes; each < scene->strokes + scene->count; each++)
        put(result, each->source ? each->source->image : image_fill(each->width, each->height, each->color), each->x,
            each->y, false);
    return result;
}

RelumePixels image_pixels(const Image *image)
{
    RelumePixels pixels = {malloc((size_t)(image->width * image->height) * 4), image->width, image->height};
    for (int i = 0; i < image->width * image->height * 4; i++)
        pixels.data[i] = (uint8_t)(image->pixels[i / 4] >> (24 - i % 4 * 8));
    return pixels;
}

void image_check(const Image *image, const RelumePixels *pixels)
{
    CHECK(pixels->width == image->width && pixels->height == image->height);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            CHECK(color_at(pixels, x, y) == image->pixels[y * image->width + x]);
}

static void add_stroke(RelumeBuilder *builder, const Stroke *stroke)
{
    const Thing *source = stroke->source;
    if (!source) {
        relume_builder_push_clip_rect(builder, (RelumeRect){stroke->x, stroke->y, stroke->width, stroke->height});
        relume_builder_push_offset(builder, 0, 0);
        relume_builder_add_color(builder, stroke->color);
        relume_builder_pop(builder);
        relume_builder_pop(builder);
    } else if (source->kind == PICTURE) {
        relume_builder_add_picture(builder, source->handle, stroke->x, stroke->y);
    } else {
        relume_builder_add_texture(builder, source->id, stroke->x, stroke->y);
    }
    note(" %d@%d,%d", source ? source->number : -1, stroke->x, stroke->y);
}

RelumeScene *scene_random(Scene *scene, const Thing *manager, RelumeStatus *status)
{
    RelumeBuilder *builder = relume_builder_create();
    scene->count = roll(MAX_STROKES + 1);
    for (Stroke *stroke = scene->strokes; stroke < scene->strokes + scene->count; stroke++) {
        int choice = roll(6);
        *stroke = (Stroke){.source = choice == 0   ? NULL
                                     : choice == 1 ? pick(PICTURE, NULL)
                                                   : pick(TEXTURE, roll(30) ? manager : NULL)};
        stroke->color = random_color();
        stroke->x = roll(10) - 3;
        stroke->y = roll(8) - 3;
        stroke->width = 1 + roll(20);
        stroke->height = 1 + roll(16);
        add_stroke(builder, stroke);
        const Thing *source = stroke->source;
        if (!*status && source && source->kind == TEXTURE && (source->parent != manager || has_ended(source)))
            *status = RELUME_ERR_BAD_DESCRIPTOR;
    }
    /* Half are too long for the render thread to draw by itself. */
    for (int padding = roll(2) * 100; padding > 0; padding--)
        relume_builder_push_offset(builder, 0, 0);
    RelumeScene *built = relume_builder_build(builder, NULL);
    relume_builder_destroy(builder);
    CHECK(built);
    return built;
}
