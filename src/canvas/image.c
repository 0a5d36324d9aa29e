/* The images that a canvas draws. */
#include "canvas/image.h"

#include "base/error.h"
#include "base/file.h"
#include "css/color.h"
#include "image/resample.h"

#include <stdlib.h>
#include <string.h>

RelumeStatus canvas_check_space(RelumeColorSpace space, RelumeError *error)
{
    if ((unsigned)space > RELUME_DISPLAY_P3)
        return FAIL_ARGUMENT(error, "the colour space must be sRGB or Display P3");
    return RELUME_OK;
}

static bool is_opaque(const Bitmap *bitmap)
{
    Pixel all = PIXEL_WHITE;
    for (int y = 0; y < bitmap->height && all >> 24 == 0xff; y++)
        for (const Pixel *at = bitmap_at(bitmap, 0, y), *end = at + bitmap->width; at < end; at++)
            all &= *at;
    return all >> 24 == 0xff;
}

/* Takes over the levels, whatever `status` says of their making. */
static RelumeImage *wrap(RelumeStatus status, Image *levels, RelumeColorSpace space, RelumeError *error)
{
    if (status) {
        image_finish(levels);
        return NULL;
    }
    Content *content = content_from_image(levels);
    RelumeImage *image = content ? malloc(sizeof *image) : NULL;
    if (!image) {
        content_release(content);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *image = (RelumeImage){.references = 1, .content = content, .space = space};
    image->is_opaque = is_opaque(canvas_image_bitmap(image));
    return image;
}

RelumeImage *canvas_image_adopt(Bitmap *bitmap, RelumeColorSpace space, RelumeError *error)
{
    Image levels = {.level_count = 1, .levels[0].bitmap = *bitmap};
    bitmap->pixels = NULL;
    return wrap(RELUME_OK, &levels, space, error);
}

RelumeImage *canvas_image_copy(const Bitmap *bitmap, RelumeColorSpace space, RelumeError *error)
{
    Bitmap copy;
    if (bitmap_init(&copy, bitmap->width, bitmap->height, error))
        return NULL;
    bitmap_copy(&copy, 0, 0, bitmap);
    return canvas_image_adopt(&copy, space, error);
}

RelumeImage *relume_image_from_pixels(const RelumePixels *pixels, RelumeColorSpace space, RelumeError *error)
{
    Bitmap bitmap;
    if (canvas_check_space(space, error) || bitmap_check_pixels(pixels, error) ||
        bitmap_init(&bitmap, pixels->width, pixels->height, error))
        return NULL;
    memcpy(bitmap.pixels, pixels->data, bitmap_area(&bitmap) * sizeof(Pixel));
    bitmap_import(&bitmap, false);
    return canvas_image_adopt(&bitmap, space, error);
}

RelumeImage *relume_image_decode(const void *bytes, size_t size, RelumeError *error)
{
    if (!bytes) {
        (void)FAIL_ARGUMENT(error, "the image's bytes are NULL");
        return NULL;
    }
    Image levels;
    RelumeStatus status =
        image_decode(&(RelumeBytes){(uint8_t *)bytes, size},
                     &(DecodeOptions){.mipmaps = RELUME_MIPMAPS_OFF, .wants_poster = true}, &levels, error);
    if (status || levels.format == IMAGE_PIXELS)
        return wrap(status, &levels, RELUME_SRGB, error);
    Bitmap expanded;
    status = image_copy_level(&levels, 0, &expanded, error);
    image_finish(&levels);
    return status ? NULL : canvas_image_adopt(&expanded, RELUME_SRGB, error);
}

RelumeImage *relume_image_load(const char *path, RelumeError *error)
{
    if (!path) {
        (void)FAIL_ARGUMENT(error, "the image's path is NULL");
        return NULL;
    }
    RelumeBytes file = {0};
    RelumeImage *image = NULL;
    if (!file_read(path, RELUME_MAX_FILE_SIZE, &file, error))
        image = relume_image_decode(file.data, file.size, error);
    free(file.data);
    if (!image)
        file_blame(path, error);
    return image;
}

RelumeImage *relume_image_retain(RelumeImage *image)
{
    if (image)
        image->references++;
    return image;
}

void relume_image_release(RelumeImage *image)
{
    if (!image || --image->references)
        return;
    relume_image_release(image->converted);
    relume_image_release(image->mipmapped);
    content_release(image->content);
    free(image);
}

int32_t relume_image_width(const RelumeImage *image)
{
    return image ? image->content->width : 0;
}

int32_t relume_image_height(const RelumeImage *image)
{
    return image ? image->content->height : 0;
}

size_t relume_image_memory(const RelumeImage *image)
{
    if (!image)
        return 0;
    return sizeof *image + sizeof(Content) + image->content->size + relume_image_memory(image->converted) +
           relume_image_memory(image->mipmapped);
}

RelumeStatus relume_image_to_pixels(const RelumeImage *image, int32_t width, int32_t height, RelumePixels *pixels,
                                    RelumeError *error)
{
    if (!image || !pixels)
        return FAIL_ARGUMENT(error, "%s is NULL", image ? "the place for the pixels" : "the image");
    *pixels = (RelumePixels){0};
    /* Its variants are a cache, which leaves the image as it was. */
    const RelumeImage *in_srgb = canvas_image_variant((RelumeImage *)image, RELUME_SRGB, false);
    if (!in_srgb)
        return FAIL_MEMORY(error);
    Bitmap resampled;
    RelumeStatus status = bitmap_resample(&resampled, canvas_image_bitmap(in_srgb), width, height, error);
    if (!status)
        *pixels = bitmap_export(&resampled);
    return status;
}

void canvas_push_conversion(RelumeBuilder *builder, RelumeColorSpace space)
{
    FilterStep step = {.kind = FILTER_LINEAR_COLOR};
    memcpy(step.matrix, space == RELUME_SRGB ? p3_to_srgb : srgb_to_p3, sizeof step.matrix);
    builder_push_filter(builder, &step, 1);
}

static RelumeImage *convert(const RelumeImage *image, RelumeColorSpace space)
{
    RelumeBuilder *builder = relume_builder_create();
    if (!builder)
        return NULL;
    canvas_push_conversion(builder, space);
    relume_builder_add_texture(builder, builder_bind(builder, image->content), 0, 0);
    RelumePicture *picture = builder_build_picture(builder, image->content->width, image->content->height, NULL);
    relume_builder_destroy(builder);
    Bitmap bitmap;
    bool is_drawn = picture && !offscreen_draw_picture(picture, 1, (Crew){NULL, 1}, &bitmap, NULL);
    relume_picture_release(picture);
    return is_drawn ? canvas_image_adopt(&bitmap, space, NULL) : NULL;
}

static RelumeImage *add_mipmaps(const RelumeImage *image)
{
    Image levels = {.level_count = 1};
    RelumeStatus status = content_copy_pixels(image->content, &levels.levels[0].bitmap, NULL);
    return wrap(status ? status : image_apply_mipmaps(&levels, RELUME_MIPMAPS_ON, NULL), &levels, image->space, NULL);
}

/* Two threads may make the same variant at once. The first to finish is kept. */
static RelumeImage *keep(_Atomic(RelumeImage *) *place, RelumeImage *made)
{
    RelumeImage *kept = NULL;
    if (atomic_compare_exchange_strong(place, &kept, made))
        return made;
    relume_image_release(made);
    return kept;
}

RelumeImage *canvas_image_variant(RelumeImage *image, RelumeColorSpace space, bool has_mipmaps)
{
    if (image->space != space)
        image = image->converted ? image->converted : keep(&image->converted, convert(image, space));
    if (image && has_mipmaps)
        image = image->mipmapped ? image->mipmapped : keep(&image->mipmapped, add_mipmaps(image));
    return image;
}
