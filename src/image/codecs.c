/* Chooses the codec for a file. */
#include "image/codecs.h"

#include "base/error.h"
#include "image/atf.h"

#include <relume/image.h>
#include <string.h>

#define DEFAULT_QUALITY 90

typedef struct {
    const char *name;
    size_t offset;
    const char *magic;
    RelumeStatus (*decode)(const RelumeBytes *file, Decoded *decoded, RelumeError *error);
} FileKind;

static const FileKind atf = {"ATF", 0, "ATF", NULL};

/* Kinds with no decoder are here so that the error can name them. */
static const FileKind kinds[] = {
    {"PNG", 0, "\x89PNG", decode_png},
    {"JPEG", 0, "\xff\xd8\xff", decode_jpeg},
    {"WebP", 8, "WEBP", decode_webp},
    {"GIF", 0, "GIF8", NULL},
    {"BMP", 0, "BM", NULL},
    {"TIFF", 0, "II*", NULL},
    {"AVIF", 4, "ftypavi", NULL},
    {"HEIC", 4, "ftyphei", NULL},
    {"SVG", 0, "<svg", NULL},
};

static bool is_kind(const RelumeBytes *file, const FileKind *kind)
{
    size_t length = strlen(kind->magic);
    return file->size >= kind->offset + length && memcmp(file->data + kind->offset, kind->magic, length) == 0;
}

static RelumeStatus decode(const RelumeBytes *file, const DecodeOptions *options, Image *image, RelumeError *error)
{
    *image = (Image){.premultiplied = options->premultiplied};
    if (is_kind(file, &atf))
        return decode_atf(file, options->face, image, error);

    const FileKind *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds) && !kind; i++)
        if (is_kind(file, &kinds[i]))
            kind = &kinds[i];
    if (!kind)
        return FAIL(error, RELUME_ERR_BAD_DATA, "%s",
                    !file->size         ? "the file is empty"
                    : options->only_atf ? "this is not an ATF file"
                                        : "this is not a PNG, JPEG, WebP or ATF file");
    if (!kind->decode)
        return FAIL(error, RELUME_ERR_UNSUPPORTED, "Relume does not read %s files; convert it to PNG, JPEG or WebP",
                    kind->name);
    if (options->only_atf)
        return FAIL(error, RELUME_ERR_BAD_DATA, "this is a %s file, not ATF; load it with fromBitmap", kind->name);
    if (options->face)
        return FAIL_ARGUMENT(error, "face %d was asked for, but a %s file is not a cube map", options->face,
                             kind->name);

    Decoded decoded = {0};
    RelumeStatus status = kind->decode(file, &decoded, error);
    if (!status) {
        bitmap_import(&decoded.rgba, options->premultiplied);
        status = bitmap_orient(&decoded.rgba, decoded.orientation, error);
    }
    image->levels[image->level_count++].bitmap = decoded.rgba;
    return status;
}

RelumeStatus image_decode(const RelumeBytes *file, const DecodeOptions *options, Image *image, RelumeError *error)
{
    RelumeStatus status = decode(file, options, image, error);
    return status ? status : image_apply_mipmaps(image, options->mipmaps, error);
}

RelumeStatus relume_image_describe(const void *bytes, size_t size, RelumeImageInfo *info, RelumeError *error)
{
    if (!bytes || !info)
        return FAIL_ARGUMENT(error, "%s",
                             bytes ? "the place for the description is NULL" : "the image's bytes are NULL");
    RelumeBytes file = {(uint8_t *)bytes, size};
    Image image;
    RelumeStatus status = decode(&file, &(DecodeOptions){0}, &image, error);
    *info = (RelumeImageInfo){.width = image.levels[0].bitmap.width,
                              .height = image.levels[0].bitmap.height,
                              .levels = image.level_count,
                              .faces = 1,
                              .orientation = 1};
    info->format = is_kind(&file, &kinds[0])   ? "png"
                   : is_kind(&file, &kinds[1]) ? "jpeg"
                   : is_kind(&file, &atf)      ? "atf"
                                               : "webp";
    if (!status && is_kind(&file, &atf))
        describe_atf(&file, info);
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
