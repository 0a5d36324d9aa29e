/* From a texture's source to its content. */
#include "texture/source.h"

#include "backend/cpu/offscreen.h"
#include "base/error.h"
#include "base/file.h"
#include "picture/picture.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

RelumeStatus source_check_options(const RelumeTextureOptions *given, RelumeTextureOptions *options, RelumeError *error)
{
    *options = given ? *given : (RelumeTextureOptions){0};
    options->label = NULL;
    if (options->scale == 0)
        options->scale = 1;
    if (!(options->scale > 0) || isinf(options->scale))
        return FAIL_ARGUMENT(error, "a texture's scale must be a positive number, not %g", options->scale);
    if ((unsigned)options->mipmaps > RELUME_MIPMAPS_OFF)
        return FAIL_ARGUMENT(error, "a texture's mipmaps must be one of the RELUME_MIPMAPS values");
    if ((unsigned)options->handle_lost_context > RELUME_BACKUP_OFF)
        return FAIL_ARGUMENT(error, "a texture's handle_lost_context must be one of the RELUME_BACKUP values");
    if (image_check_face(options->face, error))
        return RELUME_ERR_INVALID_ARGUMENT;
    if (options->max_width < 0 || options->max_height < 0)
        return FAIL_ARGUMENT(error, "a texture's max_width and max_height must not be negative");
    return RELUME_OK;
}

RelumeStatus source_init(Source *source, const RelumeSource *given, RelumeError *error)
{
    if (!given || !!given->path + !!given->bytes + !!given->pixels + !!given->picture != 1)
        return FAIL_ARGUMENT(error, "a texture's source must have exactly one of a path, bytes, pixels and a picture");
    if (given->picture) {
        source->picture = relume_picture_retain(given->picture);
        return RELUME_OK;
    }
    if (given->path)
        return (source->path = strdup(given->path)) ? RELUME_OK : FAIL_MEMORY(error);
    if (given->pixels) {
        RelumeStatus status = bitmap_check_pixels(given->pixels, error);
        if (!status)
            status = bitmap_init(&source->rgba, given->pixels->width, given->pixels->height, error);
        if (!status)
            memcpy(source->rgba.pixels, given->pixels->data, bitmap_area(&source->rgba) * sizeof(Pixel));
        return status;
    }
    if (file_check_size(given->size, RELUME_MAX_FILE_SIZE, error))
        return RELUME_ERR_LIMIT;
    uint8_t *copy = malloc(given->size + 1);
    if (!copy)
        return FAIL_MEMORY(error);
    source->file = (RelumeBytes){memcpy(copy, given->bytes, given->size), given->size};
    return RELUME_OK;
}

void source_finish(Source *source)
{
    free(source->path);
    free(source->file.data);
    bitmap_finish(&source->rgba);
    relume_picture_release(source->picture);
    *source = (Source){0};
}

size_t source_size(const Source *source)
{
    return source->picture ? picture_bulk(source->picture)
                           : source->file.size + bitmap_area(&source->rgba) * sizeof(Pixel);
}

bool source_is_large(const Source *source)
{
    struct stat file;
    return source->path ? stat(source->path, &file) == 0 && file.st_size > SOURCE_LARGE_FILE
                        : source->file.size > SOURCE_LARGE_FILE;
}

/* A picture is drawn smaller, which is sharper and cheaper than shrinking its pixels. */
static double scale_to_fit(const RelumePicture *picture, const RelumeTextureOptions *options)
{
    double scale = options->scale;
    if (options->max_width)
        scale = fmin(scale, (double)options->max_width / picture->width);
    if (options->max_height)
        scale = fmin(scale, (double)options->max_height / picture->height);
    return scale;
}

/* For a source that is not a file. */
static RelumeStatus rasterise(Source *source, const RelumeTextureOptions *options, Image *image, RelumeError *error)
{
    Bitmap *bitmap = &image->levels[image->level_count++].bitmap;
    RelumeStatus status = RELUME_OK;
    if (source->picture) {
        status = offscreen_draw_picture(source->picture, scale_to_fit(source->picture, options), source->crew, bitmap,
                                        error);
    } else {
        bitmap_import(&source->rgba, options->premultiplied);
        *bitmap = source->rgba;
        source->rgba.pixels = NULL;
    }
    return status ? status : image_fit(image, source_size_limit(options), options->mipmaps, error);
}

static RelumeStatus decode(Source *source, const DecodeOptions *decoding, Image *image, RelumeError *error)
{
    RelumeStatus status =
        source->path ? file_read(source->path, RELUME_MAX_FILE_SIZE, &source->file, error) : RELUME_OK;
    if (!status)
        status = image_decode(&source->file, decoding, image, error);
    if (status && source->path)
        file_blame(source->path, error);
    return status;
}

/* Takes over the image, whatever `status` says of its making. */
static RelumeStatus wrap(RelumeStatus status, Image *image, Content **content, RelumeError *error)
{
    if (status) {
        image_finish(image);
        return status;
    }
    *content = content_from_image(image);
    return *content ? RELUME_OK : FAIL_MEMORY(error);
}

RelumeStatus source_load(Source *source, const RelumeTextureOptions *options, ImageFormats kept, Content **content,
                         RelumeError *error)
{
    Image image = {0};
    DecodeOptions decoding = {.premultiplied = options->premultiplied,
                              .only_atf = source->only_atf,
                              .face = options->face,
                              .mipmaps = options->mipmaps,
                              .max_size = source_size_limit(options)};
    bool is_file = !source->picture && !source->rgba.pixels;
    RelumeStatus status =
        is_file ? decode(source, &decoding, &image, error) : rasterise(source, options, &image, error);
    status = wrap(status, &image, content, error);
    if (!status && is_file)
        content_keep_file(*content, &source->file, &decoding);
    source_finish(source);
    return status ? status : content_load(*content, kept, error);
}

RelumeStatus source_copy_content(Content *from, bool mipmaps, Content **content, RelumeError *error)
{
    Image image = {.level_count = 1};
    RelumeStatus status = content_copy_pixels(from, &image.levels[0].bitmap, error);
    if (!status && mipmaps)
        status = image_apply_mipmaps(&image, RELUME_MIPMAPS_ON, error);
    return wrap(status, &image, content, error);
}
