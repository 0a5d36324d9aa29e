/* PNG, through libpng. */
#include "image/codecs.h"

#include "base/array.h"
#include "base/error.h"
#include "base/thread.h"
#include "image/png_chunks.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Deflate cannot shrink by more than this, which exposes a tiny file that claims a huge picture. */
#define MAX_DEFLATE_RATIO 1032

typedef struct {
    RelumeBytes rest;
    PngChunks chunks;
    PixelSize screen; /* with a late frame: the animation's size, and the frame's place */
    PixelRect place;
    bool lacked_memory;
} Reading;

/* libpng tells of a failed allocation as it does of damage, or goes on without the chunk that needed it. */
static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = malloc(size);
    ((Reading *)png_get_mem_ptr(png))->lacked_memory |= !memory;
    return memory;
}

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

static RelumeStatus read_metadata(png_structp png, png_infop info, const PngChunks *chunks, Decoded *decoded,
                                  RelumeError *error)
{
    int type = png_get_color_type(png, info);
    char depth[16];
    (void)snprintf(depth, sizeof depth, "%d-bit", png_get_bit_depth(png, info));
    decoded_note(decoded, png_get_interlace_type(png, info), "interlaced");
    decoded_note(decoded, true, depth);
    decoded_note(decoded, true,
                 type == PNG_COLOR_TYPE_PALETTE ? "palette"
                 : type & PNG_COLOR_MASK_COLOR  ? "RGB"
                                                : "grey");
    decoded->has_alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    decoded->is_animated = chunks->actl.data && png_get_uint_32(chunks->actl.data) > 1;
    decoded->profile.model = type & PNG_COLOR_MASK_COLOR ? MODEL_RGB : MODEL_GREY;

    png_bytep bytes;
    png_uint_32 size;
    if (png_get_eXIf_1(png, info, &size, &bytes))
        decoded->orientation = exif_orientation(bytes, size);
    png_charp name;
    int compression;
    if (png_chunks_read_color(chunks, &decoded->profile) && png_get_iCCP(png, info, &name, &compression, &bytes, &size))
        return profile_copy_icc(&decoded->profile, bytes, size, error);
    return RELUME_OK;
}

static RelumeStatus read_image(png_structp png, png_infop info, const Reading *reading, Decoded *decoded,
                               RelumeError *error)
{
    /* libpng would drop a good profile for disagreeing with the other chunks of colour. */
    static const png_byte skipped[][5] = {"zTXt", "iTXt", "tEXt", "sPLT", "gAMA", "cHRM", "sRGB"};
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, (png_const_bytep)skipped, COUNT_OF(skipped));
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* so that Relume's own limit is the one reported */
    png_read_info(png, info);
    uint32_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    RelumeStatus status = decoded_init(decoded, width, height, error);
    if (!status)
        status = read_metadata(png, info, &reading->chunks, decoded, error);
    if (status)
        return status;
    if (png_get_rowbytes(png, info) * height / MAX_DEFLATE_RATIO > reading->rest.size)
        png_error(png, "it ends too early");
    if (reading->chunks.late_frame.data) {
        decoded->size = reading->screen;
        status = decoded_allocate_part(decoded, reading->place, error);
    } else {
        status = decoded_allocate(decoded, decoded->size, error);
    }
    if (status)
        return status;

    png_set_expand(png);
    png_set_strip_16(png); /* as browsers do; rounding instead shows near black, once a gamma is applied */
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int y = decoded->part.y0; y < decoded->part.y1; y++)
            png_read_row(png, (png_bytep)bitmap_at(&decoded->rgba, decoded->part.x0, y), NULL);
    return RELUME_OK;
}

static RelumeStatus read_guarded(png_structp png, png_infop info, const Reading *reading, Decoded *decoded,
                                 RelumeError *error)
{
    if (setjmp(png_jmpbuf(png)))
        return RELUME_ERR_BAD_DATA;
    return read_image(png, info, reading, decoded, error);
}

RelumeStatus decode_png(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    Reading reading = {.rest = *file, .chunks = png_chunks_find(file)};
    RelumeBytes still = {0};
    if (decoded->wants_poster)
        reading.chunks.late_frame = still;
    if (reading.chunks.late_frame.data) {
        RelumeStatus status =
            png_chunks_extract_frame(&reading.chunks, file, &still, &reading.screen, &reading.place, error);
        if (status)
            return status;
        reading.rest = still;
    }
    png_structp png =
        png_create_read_struct_2(PNG_LIBPNG_VER_STRING, error, on_error, on_warning, &reading, allocate, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reading.rest, read_bytes);
    RelumeStatus status = info ? read_guarded(png, info, &reading, decoded, error) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    free(still.data);
    return reading.lacked_memory ? FAIL_MEMORY(error) : status;
}

/* The default, 6, takes several times as long and saves little. */
#define COMPRESSION_LEVEL 2

typedef ARRAY(uint8_t) Written;

static void write_bytes(png_structp png, png_bytep from, size_t count)
{
    Written *written = png_get_io_ptr(png);
    if (!ARRAY_RESERVE(written, written->count + count))
        png_error(png, "out of memory");
    memcpy(written->items + written->count, from, count);
    written->count += count;
}

/* Without one, libpng would take the bytes for a FILE. */
static void flush_nothing(png_structp png)
{
    (void)png;
}

static bool is_opaque(const RelumePixels *pixels)
{
    uint8_t all = 0xff;
    for (size_t i = 0, count = (size_t)pixels->width * (size_t)pixels->height; i < count; i++)
        all &= pixels->data[4 * i + 3];
    return all == 0xff;
}

static void write_image(png_structp png, png_infop info, const RelumePixels *pixels)
{
    bool has_alpha = !is_opaque(pixels);
    png_set_IHDR(png, info, (uint32_t)pixels->width, (uint32_t)pixels->height, 8,
                 has_alpha ? PNG_COLOR_TYPE_RGBA : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FAST_FILTERS);
    png_set_compression_level(png, COMPRESSION_LEVEL);
    png_write_info(png, info);
    if (!has_alpha)
        png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < (size_t)pixels->height; y++)
        png_write_row(png, pixels->data + y * (size_t)pixels->width * 4);
    png_write_end(png, NULL);
}

static bool write_guarded(png_structp png, png_infop info, const RelumePixels *pixels)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    write_image(png, info, pixels);
    return true;
}

RelumeStatus encode_png(const RelumePixels *pixels, RelumeBytes *file, RelumeError *error)
{
    Written written = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &written, write_bytes, flush_nothing);
    bool is_written = info && write_guarded(png, info, pixels);
    png_destroy_write_struct(&png, &info);
    if (!is_written) {
        free(written.items);
        return FAIL_MEMORY(error);
    }
    uint8_t *trimmed = realloc(written.items, written.count);
    *file = (RelumeBytes){trimmed ? trimmed : written.items, written.count};
    return RELUME_OK;
}
