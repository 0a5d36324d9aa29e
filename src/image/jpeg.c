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

/* What the markers hold. The bytes are the file's. */
typedef struct {
    RelumeBytes exif;
    RelumeBytes icc[256]; /* a profile comes in pieces, numbered from 1 */
    int icc_count;
} Markers;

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

/* Whether a file that ends here may lack only its end marker. If it lacks more, the Huffman decoder says so. */
static bool is_in_last_scan(j_decompress_ptr codec)
{
    if (codec->arith_code || !codec->input_scan_number)
        return false;
    if (!codec->progressive_mode)
        return codec->comps_in_scan == codec->num_components;
    bool is_whole = codec->coef_bits;
    for (int i = 0; is_whole && i < codec->num_components * DCTSIZE2; i++)
        is_whole = codec->coef_bits[i / DCTSIZE2][i % DCTSIZE2] == 0;
    return is_whole;
}

/* libjpeg only warns when it has to make pixels up. Other warnings are about oddities that real cameras write. */
static void on_message(j_common_ptr codec, int level)
{
    int code = codec->err->msg_code;
    if (code == JWRN_JPEG_EOF && is_in_last_scan((j_decompress_ptr)codec))
        return;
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

/* jpeg_save_markers would take time by the square of their number. */
static boolean on_marker(j_decompress_ptr codec)
{
    static const char exif[] = "Exif", icc[] = "ICC_PROFILE";
    Markers *markers = codec->client_data;
    struct jpeg_source_mgr *source = codec->src;
    uint8_t *at = (uint8_t *)source->next_input_byte;
    size_t size = source->bytes_in_buffer < 2 ? SIZE_MAX : (size_t)MAX(at[0] << 8 | at[1], 2);
    if (size > source->bytes_in_buffer)
        ERREXIT(codec, JERR_INPUT_EOF);
    source->next_input_byte += size;
    source->bytes_in_buffer -= size;
    at += 2;
    size -= 2;
    if (!markers->exif.data && size > sizeof exif && memcmp(at, exif, sizeof exif) == 0) {
        markers->exif = (RelumeBytes){at, size};
    } else if (size >= sizeof icc + 2 && memcmp(at, icc, sizeof icc) == 0) {
        markers->icc[at[sizeof icc]] = (RelumeBytes){at + sizeof icc + 2, size - sizeof icc - 2};
        markers->icc_count = at[sizeof icc + 1];
    }
    return TRUE;
}

/* A profile that lacks a piece is ignored. */
static RelumeStatus join_profile(const Markers *markers, RelumeBytes *icc, RelumeError *error)
{
    size_t size = 0;
    for (int i = 1; i <= markers->icc_count; i++) {
        if (!markers->icc[i].data)
            return RELUME_OK;
        size += markers->icc[i].size;
    }
    if (!size)
        return RELUME_OK;
    if (!(icc->data = malloc(size)))
        return FAIL_MEMORY(error);
    for (int i = 1; i <= markers->icc_count; icc->size += markers->icc[i++].size)
        memcpy(icc->data + icc->size, markers->icc[i].data, markers->icc[i].size);
    return RELUME_OK;
}

static RelumeStatus read_header(j_decompress_ptr codec, Decoded *decoded, RelumeError *error)
{
    jpeg_set_marker_processor(codec, JPEG_APP0 + 1, on_marker);
    jpeg_set_marker_processor(codec, JPEG_APP0 + 2, on_marker);
    jpeg_read_header(codec, TRUE);
    RelumeStatus status = decoded_init(decoded, codec->image_width, codec->image_height, error);
    if (status)
        return status;
    /* A Huffman code takes at least a bit a block, which exposes a tiny file that claims a huge picture. */
    const jpeg_component_info *first = codec->cur_comp_info[0];
    if (!codec->arith_code &&
        (size_t)first->width_in_blocks * first->height_in_blocks / 8 > codec->src->bytes_in_buffer)
        ERREXIT(codec, JERR_INPUT_EOF);

    /* Browsers take inks for inverted, as Photoshop stores them, whether or not Adobe's marker says so. */
    bool has_inks = codec->jpeg_color_space == JCS_CMYK || codec->jpeg_color_space == JCS_YCCK;
    bool is_grey = codec->jpeg_color_space == JCS_GRAYSCALE;
    codec->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    decoded->profile.model = has_inks ? MODEL_CMYK : is_grey ? MODEL_GREY : MODEL_RGB;
    decoded_note(decoded, true, codec->progressive_mode ? "progressive" : "baseline");
    decoded_note(decoded, codec->arith_code, "arithmetic");
    decoded_note(decoded, true, has_inks ? "CMYK" : is_grey ? "grey" : "RGB");
    const Markers *markers = codec->client_data;
    if (markers->exif.data)
        decoded->orientation = exif_orientation(markers->exif.data, markers->exif.size);
    return join_profile(markers, &decoded->profile.icc, error);
}

static void read_image(j_decompress_ptr codec, Decoded *decoded, RelumeError *error)
{
    if (read_header(codec, decoded, error))
        return;
    /* Only halvings have vector code in libjpeg-turbo. */
    decoded->reduction = MIN(decoded_reduction(decoded), DCTSIZE);
    codec->scale_num = 1;
    codec->scale_denom = (unsigned)decoded->reduction;
    jpeg_start_decompress(codec);
    /* From version 3 it reads lossless files, and never scales those. */
    if (codec->output_width == codec->image_width)
        decoded->reduction = 1;
    if (decoded_allocate(decoded, (PixelSize){(int32_t)codec->output_width, (int32_t)codec->output_height}, error))
        return;
    for (int y = 0; y < decoded->rgba.height; y++) {
        JSAMPROW row = (JSAMPROW)bitmap_at(&decoded->rgba, 0, y);
        jpeg_read_scanlines(codec, &row, 1);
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
    Markers markers = {0};
    struct jpeg_decompress_struct codec = {.err = guard_init(&guard), .client_data = &markers};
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
        pixels_import((Pixel *)row, pixels->data + (size_t)y * row_size, (size_t)pixels->width, false);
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
