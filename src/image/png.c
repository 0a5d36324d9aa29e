/* PNG, through libpng. */
#include "image/codecs.h"

#include "base/error.h"
#include "base/thread.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* Deflate cannot shrink by more than this, which exposes a tiny file that claims a huge picture. */
#define MAX_DEFLATE_RATIO 1032

static void on_error(png_structp png, png_const_charp message)
{
    error_set(png_get_error_ptr(png), RELUME_ERR_BAD_DATA, "the PNG file is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message)
{
    (void)png, (void)message;
}

static void read_bytes(png_structp png, png_bytep into, size_t count)
{
    RelumeBytes *rest = png_get_io_ptr(png);
    if (count > rest->size || thread_is_interrupted())
        png_error(png, "it ends too early");
    memcpy(into, rest->data, count);
    rest->data += count;
    rest->size -= count;
}

static RelumeStatus read_image(png_structp png, png_infop info, size_t file_size, Decoded *decoded, RelumeError *error)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* so that Relume's own limit is the one reported */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep) "zTXt\0iTXt\0tEXt", 3);
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    RelumeStatus status = bitmap_check_size(width, height, "the image", error);
    if (status)
        return status;
    if (png_get_rowbytes(png, info) * height / MAX_DEFLATE_RATIO > file_size)
        png_error(png, "it ends too early");
    status = bitmap_init(&decoded->rgba, width, height, error);
    if (status)
        return status;

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < decoded->rgba.height; y++)
            png_read_row(png, (png_bytep)bitmap_at(&decoded->rgba, 0, y), NULL);

    png_bytep exif;
    png_uint_32 exif_size;
    if (png_get_eXIf_1(png, info, &exif_size, &exif))
        decoded->orientation = exif_orientation(exif, exif_size);
    return RELUME_OK;
}

static RelumeStatus read_guarded(png_structp png, png_infop info, size_t size, Decoded *decoded, RelumeError *error)
{
    if (setjmp(png_jmpbuf(png)))
        return RELUME_ERR_BAD_DATA;
    return read_image(png, info, size, decoded, error);
}

RelumeStatus decode_png(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    RelumeBytes rest = *file;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, error, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &rest, read_bytes);
    RelumeStatus status = info ? read_guarded(png, info, file->size, decoded, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    return status;
}

RelumeStatus encode_png(const RelumePixels *pixels, RelumeBytes *file, RelumeError *error)
{
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)pixels->width,
                       .height = (uint32_t)pixels->height,
                       .format = PNG_FORMAT_RGBA};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *data = malloc(size);
    if (!data || !png_image_write_to_memory(&image, data, &size, 0, pixels->data, 0, NULL)) {
        free(data);
        return FAIL_MEMORY(error);
    }
    uint8_t *trimmed = realloc(data, size);
    *file = (RelumeBytes){trimmed ? trimmed : data, size};
    return RELUME_OK;
}
