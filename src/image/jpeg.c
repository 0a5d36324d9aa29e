/* JPEG, through libjpeg-turbo. */
#include "image/codecs.h"

#include "base/error.h"
#include "base/thread.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include <jerror.h>

/* Each scan of a progressive file costs a pass over the picture. Real files have about ten. */
#define MAX_SCANS 256

typedef struct {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    RelumeError error;
} Guard;

static void on_error(j_common_ptr codec)
{
    Guard *guard = (Guard *)codec->err;
    char text[JMSG_LENGTH_MAX];
    guard->manager.format_message(codec, text);
    int code = guard->manager.msg_code;
    if (code == JERR_OUT_OF_MEMORY)
        (void)FAIL_MEMORY(&guard->error);
    else if (code == JERR_IMAGE_TOO_BIG)
        error_set(&guard->error, RELUME_ERR_LIMIT, "the image is past the limit of %d pixels a side", RELUME_MAX_SIDE);
    else if (code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED || code == JERR_CONVERSION_NOTIMPL)
        error_set(&guard->error, RELUME_ERR_UNSUPPORTED, "%s; save the file as an ordinary 8-bit JPEG", text);
    else
        error_set(&guard->error, RELUME_ERR_BAD_DATA, "the JPEG file is damaged: %s", text);
    longjmp(guard->escape, 1);
}

/* libjpeg only warns when it has to make pixels up. Other warnings are about oddities that real cameras write. */
static void on_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (level < 0 &&
        (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(codec);
}

static void on_progress(j_common_ptr codec)
{
    if (((j_decompress_ptr)codec)->input_scan_number <= MAX_SCANS && !thread_is_interrupted())
        return;
    Guard *guard = (Guard *)codec->err;
    error_set(&guard->error, RELUME_ERR_LIMIT, "the JPEG file has more than %d scans", MAX_SCANS);
    longjmp(guard->escape, 1);
}

static struct jpeg_error_mgr *guard_init(Guard *guard)
{
    jpeg_std_error(&guard->manager);
    guard->manager.error_exit = on_error;
    guard->manager.emit_message = on_message;
    guard->error.code = RELUME_OK;
    return &guard->manager;
}

static RelumeStatus guard_report(const Guard *guard, RelumeError *error)
{
    if (error && guard->error.code)
        *error = guard->error;
    return guard->error.code;
}

/* Files store the inks inverted, as Photoshop does: 255 is none. */
static void cmyk_to_rgba(uint8_t *row, int width)
{
    for (int x = 0; x < width; x++, row += 4) {
        for (int channel = 0; channel < 3; channel++)
            row[channel] = (uint8_t)multiply_255(row[channel], row[3]);
        row[3] = 0xff;
    }
}

static void read_image(j_decompress_ptr codec, Decoded *decoded, RelumeError *error)
{
    jpeg_save_markers(codec, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(codec, TRUE);
    if (bitmap_init(&decoded->rgba, codec->image_width, codec->image_height, error))
        return;
    for (jpeg_saved_marker_ptr marker = codec->marker_list; marker && !decoded->orientation; marker = marker->next)
        decoded->orientation = exif_orientation(marker->data, marker->data_length);

    bool inks = codec->jpeg_color_space == JCS_CMYK || codec->jpeg_color_space == JCS_YCCK;
    codec->out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(codec);
    for (int y = 0; y < decoded->rgba.height; y++) {
        JSAMPROW row = (JSAMPROW)bitmap_at(&decoded->rgba, 0, y);
        jpeg_read_scanlines(codec, &row, 1);
        if (inks)
            cmyk_to_rgba(row, decoded->rgba.width);
    }
}

static void read_guarded(Guard *guard, j_decompress_ptr codec, const RelumeBytes *file, Decoded *decoded)
{
    struct jpeg_progress_mgr progress = {.progress_monitor = on_progress};
    if (setjmp(guard->escape) == 0) {
        jpeg_create_decompress(codec);
        codec->progress = &progress;
        jpeg_mem_src(codec, file->data, file->size);
        read_image(codec, decoded, &guard->error);
    }
    codec->progress = NULL;
}

RelumeStatus decode_jpeg(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    Guard guard;
    struct jpeg_decompress_struct codec = {.err = guard_init(&guard)};
    read_guarded(&guard, &codec, file, decoded);
    jpeg_destroy_decompress(&codec);
    return guard_report(&guard, error);
}

static void write_image(j_compress_ptr codec, const RelumePixels *pixels, int quality)
{
    codec->image_width = (JDIMENSION)pixels->width;
    codec->image_height = (JDIMENSION)pixels->height;
    codec->input_components = 4;
    codec->in_color_space = JCS_EXT_BGRX;
    jpeg_set_defaults(codec);
    jpeg_set_quality(codec, quality, TRUE);
    jpeg_start_compress(codec, TRUE);

    size_t row_size = (size_t)pixels->width * sizeof(Pixel);
    JSAMPROW row = codec->mem->alloc_large((j_common_ptr)codec, JPOOL_IMAGE, row_size);
    for (int y = 0; y < pixels->height; y++) {
        /* Premultiplying is what puts the picture on black. */
        memcpy(row, pixels->data + (size_t)y * row_size, row_size);
        bitmap_import(&(Bitmap){(Pixel *)row, pixels->width, 1, pixels->width}, false);
        jpeg_write_scanlines(codec, &row, 1);
    }
    jpeg_finish_compress(codec);
}

static void write_guarded(Guard *guard, j_compress_ptr codec, FILE *stream, const RelumePixels *pixels, int quality)
{
    if (setjmp(guard->escape))
        return;
    jpeg_create_compress(codec);
    jpeg_stdio_dest(codec, stream);
    write_image(codec, pixels, quality);
}

RelumeStatus encode_jpeg(const RelumePixels *pixels, int quality, RelumeBytes *file, RelumeError *error)
{
    /* jpeg_mem_dest would lose track of its buffer after an error. */
    char *data = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&data, &size);
    if (!stream)
        return FAIL_MEMORY(error);
    Guard guard;
    struct jpeg_compress_struct codec = {.err = guard_init(&guard)};
    write_guarded(&guard, &codec, stream, pixels, quality);
    jpeg_destroy_compress(&codec);
    if (fclose(stream) != 0 || guard.error.code) {
        free(data);
        return FAIL_MEMORY(error);
    }
    *file = (RelumeBytes){(uint8_t *)data, size};
    return RELUME_OK;
}
