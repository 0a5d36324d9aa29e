/* Writing a canvas's pixels, and getting its drawing out as pixels, files, images and pictures. */
#include "canvas/canvas.h"

#include "base/error.h"
#include "base/pages.h"

#include <string.h>

static RelumeStatus check_pixels(const RelumePixels *pixels, RelumeColorSpace space, RelumeError *error)
{
    if (!pixels || !pixels->data || pixels->width < 1 || pixels->height < 1)
        return FAIL_ARGUMENT(error, "the pixels need data, and sides of at least 1");
    return canvas_check_space(space, error);
}

static uint8_t *bytes_at(const RelumePixels *pixels, int64_t x, int64_t y)
{
    return pixels->data + (y * pixels->width + x) * 4;
}

/* The part of the canvas that `part` of some pixels lies on, when their corner is at (x, y). */
static PixelRect overlap(const RelumeCanvas *canvas, Area part, double x, double y)
{
    Area area = area_intersect((Area){part.x0 + x, part.y0 + y, part.x1 + x, part.y1 + y}, canvas_area(canvas));
    return area_is_empty(area) ? (PixelRect){0} : pixel_rect((int)area.x0, (int)area.y0, (int)area.x1, (int)area.y1);
}

static RelumeImage *import_part(RelumeCanvas *canvas, const RelumePixels *pixels, RelumeColorSpace space,
                                PixelRect place, int64_t x, int64_t y)
{
    Bitmap bitmap;
    if (bitmap_init(&bitmap, place.x1 - place.x0, place.y1 - place.y0, canvas_failure(canvas)))
        return NULL;
    for (int row = 0; row < bitmap.height; row++) {
        Pixel *into = bitmap_at(&bitmap, 0, row);
        const uint8_t *from = bytes_at(pixels, place.x0 - x, place.y0 + row - y);
        if (canvas->is_opaque) {
            from = memcpy(into, from, (size_t)bitmap.width * sizeof(Pixel));
            for (int i = 0; i < bitmap.width; i++)
                into[i] |= 0xff000000;
        }
        pixels_import(into, from, (size_t)bitmap.width, false);
    }
    return canvas_image_adopt(&bitmap, space, canvas_failure(canvas));
}

static void replace(RelumeCanvas *canvas, RelumeImage *image, PixelRect place)
{
    History *history = &canvas->history;
    CanvasClip clip = {.rect = {place.x0, place.y0, place.x1, place.y1}};
    if (area_contains(clip.rect, canvas_area(canvas)))
        history_clear(history);
    else if (history_is_hidden_by(history, clip.rect))
        canvas_erase(canvas);
    else
        clip.has_rect = !image->is_opaque;
    if (history_expect(history, clip.rect, area_size(clip.rect), canvas_failure(canvas)))
        return;
    RelumeBuilder *builder = history_begin(history, &clip);
    if (clip.has_rect)
        relume_builder_push_blend(builder, RELUME_COPY);
    relume_builder_add_texture(builder, history_bind(history, image, image), place.x0, place.y0);
    if (clip.has_rect)
        relume_builder_pop(builder);
    history_end(history, canvas_failure(canvas));
}

void relume_canvas_put_pixels(RelumeCanvas *canvas, const RelumePixels *pixels, RelumeColorSpace space, int32_t x,
                              int32_t y, const RelumeRect *part)
{
    if (!canvas || check_pixels(pixels, space, canvas_failure(canvas)) || (part && !rect_is_finite(*part)))
        return;
    Area whole = {0, 0, pixels->width, pixels->height};
    PixelRect place = overlap(canvas, part ? area_intersect(area_of_rect(*part), whole) : whole, x, y);
    RelumeImage *image = pixel_rect_is_empty(place) ? NULL : import_part(canvas, pixels, space, place, x, y);
    if (!image)
        return;
    RelumeImage *variant = canvas_image_variant(image, canvas->history.space, false);
    if (variant)
        replace(canvas, variant, place);
    else
        (void)FAIL_MEMORY(canvas_failure(canvas));
    relume_image_release(image);
}

static void export_part(History *history, const Bitmap *from, const RelumePixels *into, int64_t x, int64_t y)
{
    painter_export(&history->painter, from, bytes_at(into, x, y), (size_t)into->width * 4);
}

static RelumeStatus read_part(History *history, PixelRect place, RelumeColorSpace space, const RelumePixels *into,
                              int64_t x, int64_t y, RelumeError *error)
{
    RelumeError failure;
    const Bitmap *raster = history_raster(history, &failure);
    if (!raster)
        return error_pass_on(error, &failure);
    Bitmap part = {bitmap_at(raster, place.x0, place.y0), place.x1 - place.x0, place.y1 - place.y0, raster->stride};
    if (space == history->space) {
        export_part(history, &part, into, x, y);
        return RELUME_OK;
    }
    RelumeImage *image = canvas_image_copy(&part, history->space, NULL);
    const RelumeImage *variant = image ? canvas_image_variant(image, space, false) : NULL;
    if (variant)
        export_part(history, canvas_image_bitmap(variant), into, x, y);
    relume_image_release(image);
    return variant ? RELUME_OK : FAIL_MEMORY(error);
}

RelumeStatus relume_canvas_read_pixels(RelumeCanvas *canvas, int32_t x, int32_t y, RelumeColorSpace space,
                                       const RelumePixels *into, RelumeError *error)
{
    RelumeStatus status = canvas ? check_pixels(into, space, error) : FAIL_ARGUMENT(error, "the canvas is NULL");
    if (status)
        return status;
    PixelRect place = overlap(canvas, (Area){0, 0, into->width, into->height}, x, y);
    int64_t area = (int64_t)into->width * into->height;
    pages_expect_writing(into->data, (size_t)area * 4);
    if (pixel_rect_area(place) < area)
        memset(into->data, 0, (size_t)area * 4);
    if (pixel_rect_is_empty(place))
        return RELUME_OK;
    return read_part(&canvas->history, place, space, into, (int64_t)place.x0 - x, (int64_t)place.y0 - y, error);
}

static RelumeStatus check_has_pixels(const RelumeCanvas *canvas, RelumeError *error)
{
    if (!canvas)
        return FAIL_ARGUMENT(error, "the canvas is NULL");
    return bitmap_check_size(canvas->history.width, canvas->history.height, "the canvas", error);
}

RelumePicture *relume_canvas_to_picture(RelumeCanvas *canvas, RelumeError *error)
{
    return check_has_pixels(canvas, error) ? NULL : relume_picture_retain(history_picture(&canvas->history, error));
}

RelumeImage *relume_canvas_to_image(RelumeCanvas *canvas, RelumeError *error)
{
    return check_has_pixels(canvas, error) ? NULL : relume_image_retain(history_snapshot(&canvas->history, error));
}

RelumeStatus relume_canvas_encode(RelumeCanvas *canvas, RelumeImageFormat format, int quality, RelumeBytes *file,
                                  RelumeError *error)
{
    if (file)
        *file = (RelumeBytes){0};
    Bitmap bitmap;
    RelumeStatus status = check_has_pixels(canvas, error);
    if (status || (status = bitmap_init(&bitmap, canvas->history.width, canvas->history.height, error)))
        return status;
    RelumePixels pixels = {(uint8_t *)bitmap.pixels, bitmap.width, bitmap.height};
    status = relume_canvas_read_pixels(canvas, 0, 0, RELUME_SRGB, &pixels, error);
    if (!status)
        status = relume_encode_image(&pixels, format, quality, file, error);
    bitmap_finish(&bitmap);
    return status;
}
