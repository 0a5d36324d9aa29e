/* Chooses the codec for a file. */
#include "image/codecs.h"

#include "base/error.h"
#include "base/file.h"
#include "image/atf.h"
#include "image/kinds.h"

#include <string.h>

#define DEFAULT_QUALITY 90

static RelumeStatus decode_bitmap(const FileKind *kind, const RelumeBytes *file, const DecodeOptions *options,
                                  Image *image, RelumeImageInfo *info, RelumeError *error)
{
    if (options->face)
        return FAIL_ARGUMENT(error, "face %d was asked for, but a %s file is not a cube map", options->face,
                             kind->name);
    Decoded decoded = {.limit = options->max_size,
                       .premultiplied = options->premultiplied,
                       .stays_rgba = options->stays_rgba,
                       .wants_poster = options->wants_poster};
    RelumeStatus status = kind->decode(file, &decoded, error);
    if (!status)
        status = decoded_develop(&decoded, error);
    if (!status) {
        image->levels[image->level_count++].bitmap = decoded.rgba;
        decoded.rgba.pixels = NULL;
        info->orientation = MAX(decoded.orientation, 1);
        info->has_alpha = decoded.has_alpha;
        info->has_profile = decoded.profile.icc.size;
        info->is_animated = decoded.is_animated;
        memcpy(info->detail, decoded.detail, sizeof info->detail);
    }
    decoded_finish(&decoded);
    return status;
}

static RelumeStatus decode(const RelumeBytes *file, const DecodeOptions *options, Image *image, RelumeImageInfo *info,
                           RelumeError *error)
{
    *image = (Image){.premultiplied = options->premultiplied, .stays_rgba = options->stays_rgba};
    const FileKind *kind;
    RelumeStatus status = file_check_size(file->size, RELUME_MAX_FILE_SIZE, error);
    if (!status)
        status = kind_of_file(file, options->only_atf, &kind, error);
    if (status)
        return status;
    *info = (RelumeImageInfo){.format = kind->format, .faces = 1, .orientation = 1};
    status = kind->decode ? decode_bitmap(kind, file, options, image, info, error)
                          : decode_atf(file, options->face, image, error);
    info->width = image->levels[0].bitmap.width;
    info->height = image->levels[0].bitmap.height;
    info->levels = image->level_count;
    if (!status && !kind->decode)
        describe_atf(file, info);
    return status;
}

RelumeStatus image_check_face(int face, RelumeError *error)
{
    return face < 0 || face > 5 ? FAIL_ARGUMENT(error, "a cube map's faces run from 0 to 5, not to %d", face)
                                : RELUME_OK;
}

RelumeStatus image_decode(const RelumeBytes *file, const DecodeOptions *options, Image *image, RelumeError *error)
{
    RelumeImageInfo info;
    RelumeStatus status = decode(file, options, image, &info, error);
    return status ? status : image_fit(image, options->max_size, options->mipmaps, error);
}

RelumeStatus relume_image_describe(const void *bytes, size_t size, RelumeImageInfo *info, RelumeError *error)
{
    if (!bytes || !info)
        return FAIL_ARGUMENT(error, "%s",
                             bytes ? "the place for the description is NULL" : "the image's bytes are NULL");
    Image image;
    RelumeStatus status =
        decode(&(RelumeBytes){(uint8_t *)bytes, size}, &(DecodeOptions){.wants_poster = true}, &image, info, error);
    image_finish(&image);
    for (int face = 1; !status && face < info->faces; face++) {
        status = image_decode(&(RelumeBytes){(uint8_t *)bytes, size}, &(DecodeOptions){.face = face}, &image, error);
        image_finish(&image);
    }
    if (status)
        *info = (RelumeImageInfo){0};
    return status;
}

RelumeStatus relume_decode_image(const void *bytes, size_t size, int32_t face, RelumePixels *pixels, RelumeError *error)
{
    if (!bytes || !pixels)
        return FAIL_ARGUMENT(error, "%s", bytes ? "the place for the pixels is NULL" : "the image's bytes are NULL");
    *pixels = (RelumePixels){0};
    if (image_check_face(face, error))
        return RELUME_ERR_INVALID_ARGUMENT;
    Image image;
    DecodeOptions options = {.stays_rgba = true, .face = face, .mipmaps = RELUME_MIPMAPS_OFF, .wants_poster = true};
    RelumeStatus status = image_decode(&(RelumeBytes){(uint8_t *)bytes, size}, &options, &image, error);
    if (!status)
        status = image_expand(&image, 0, error);
    if (!status) {
        Bitmap *rgba = &image.levels[0].bitmap;
        *pixels = (RelumePixels){(uint8_t *)rgba->pixels, rgba->width, rgba->height};
        rgba->pixels = NULL;
    }
    image_finish(&image);
    return status;
}

RelumeStatus relume_encode_image(const RelumePixels *pixels, RelumeImageFormat format, int quality, RelumeBytes *file,
                                 RelumeError *error)
{
    if (!file)
        return FAIL_ARGUMENT(error, "the place for the file is NULL");
    *file = (RelumeBytes){0};
    RelumeStatus status = bitmap_check_pixels(pixels, error);
    if (status)
        return status;
    if (quality < 0 || quality > 100)
        return FAIL_ARGUMENT(error, "the quality is %d; it must be from 1 to 100", quality);
    quality = quality ? quality : DEFAULT_QUALITY;
    switch (format) {
    case RELUME_PNG:
        return encode_png(pixels, file, error);
    case RELUME_JPEG:
        return encode_jpeg(pixels, quality, file, error);
    case RELUME_WEBP:
        return encode_webp(pixels, quality, file, error);
    }
    return FAIL_ARGUMENT(error, "the format must be PNG, JPEG or WebP");
}
