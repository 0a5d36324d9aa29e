/*
 * BMP, through stb_image. That library makes up what a cut file lacks, and knows neither run lengths nor every header.
 * So the header is checked here and handed on in one plain form, and runs are expanded here.
 */
#include "image/codecs.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* A private copy: the application's may lack BMP, or be set to flip what it loads. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_ONLY_BMP
#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#include <stb_image.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, OS2_HEADER = 64, V4_HEADER = 108, V5_HEADER = 124 };
enum { PLAIN, RLE8, RLE4, BIT_FIELDS, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_PICTURE, JUMP };

#define EMBEDDED_PROFILE 0x4d424544 /* 'MBED' */

/* stb_image gets bands of about this many pixels, which bounds its memory and the wait for an interruption. */
#define BAND_AREA (1 << 18)

typedef struct {
    uint32_t header_size, depth, compression;
    int64_t width, height;
    bool is_top_down;
    uint32_t masks[4];     /* red, green, blue and alpha */
    uint32_t palette[256]; /* 0xRRGGBB */
    RelumeBytes data;
} Bmp;

/* A little-endian number. What lies past the end counts as 0. */
static uint32_t number_at(const RelumeBytes *bytes, size_t at, size_t size)
{
    uint32_t number = 0;
    if (at + size <= bytes->size)
        memcpy(&number, bytes->data + at, size);
    return number;
}

static RelumeStatus fail_damaged(const char *cause, RelumeError *error)
{
    return FAIL(error, RELUME_ERR_BAD_DATA, "the BMP file is damaged: %s", cause);
}

/* stb_image takes at most 8 bits a channel. */
static uint32_t keep_top_bits(uint32_t mask)
{
    while (__builtin_popcount(mask) > 8)
        mask &= mask - 1;
    return mask;
}

/* Returns where the masks end. */
static size_t read_masks(Bmp *bmp, const RelumeBytes *file)
{
    static const uint32_t usual[2][3] = {{0x7c00, 0x3e0, 0x1f}, {0xff0000, 0xff00, 0xff}};
    const size_t start = FILE_HEADER + INFO_HEADER;
    bool has_fields = bmp->compression >= BIT_FIELDS;
    bool has_alpha = bmp->compression == ALPHA_BIT_FIELDS || (bmp->header_size >= 56 && bmp->header_size != OS2_HEADER);
    for (size_t i = 0; i < 3; i++)
        bmp->masks[i] = has_fields ? keep_top_bits(number_at(file, start + 4 * i, 4)) : usual[bmp->depth > 16][i];
    if (has_alpha && (bmp->depth == 32 || (bmp->depth == 16 && has_fields)))
        bmp->masks[3] = keep_top_bits(number_at(file, start + 12, 4));
    return has_fields ? start + (has_alpha ? 16 : 12) : 0;
}

static bool has_known_depth(const Bmp *bmp)
{
    if (bmp->compression == RLE8 || bmp->compression == RLE4)
        return bmp->depth == (bmp->compression == RLE8 ? 8 : 4);
    return bmp->depth == 16 || bmp->depth == 32 ||
           (bmp->compression == PLAIN && (bmp->depth == 1 || bmp->depth == 4 || bmp->depth == 8 || bmp->depth == 24));
}

static RelumeStatus read_header(Bmp *bmp, const RelumeBytes *file, RelumeError *error)
{
    bmp->header_size = number_at(file, FILE_HEADER, 4);
    size_t header_end = FILE_HEADER + (size_t)bmp->header_size;
    if (file->size < FILE_HEADER + CORE_HEADER)
        return fail_damaged("it ends too early", error);
    if (bmp->header_size < CORE_HEADER || bmp->header_size > V5_HEADER)
        return fail_damaged("its header has an unknown size", error);
    if (file->size < header_end)
        return fail_damaged("it ends too early", error);
    const RelumeBytes header = {file->data + FILE_HEADER, bmp->header_size};
    bool is_core = bmp->header_size == CORE_HEADER;
    int64_t height = (int32_t)(is_core ? number_at(&header, 6, 2) : number_at(&header, 8, 4));
    bmp->width = (int32_t)number_at(&header, 4, is_core ? 2 : 4);
    bmp->height = llabs(height);
    bmp->is_top_down = height < 0;
    bmp->depth = number_at(&header, is_core ? 10 : 14, 2);
    bmp->compression = number_at(&header, 16, 4);
    if ((bmp->compression > BIT_FIELDS && bmp->compression != ALPHA_BIT_FIELDS) || !has_known_depth(bmp))
        return FAIL(error, RELUME_ERR_UNSUPPORTED,
                    "Relume does not read BMP files of %u bits a pixel with compression %u; convert it to PNG",
                    bmp->depth, bmp->compression);

    size_t masks_end = read_masks(bmp, file), start = MAX(header_end, masks_end), entry = is_core ? 3 : 4;
    size_t offset = number_at(file, 10, 4), most = bmp->depth <= 8 ? (size_t)1 << bmp->depth : 0;
    size_t used = number_at(&header, 32, 4), count = used && used < most ? used : most;
    offset = offset ? offset : start + count * entry;
    if (offset < start)
        return fail_damaged("its pixels start inside its header", error);
    if (offset > file->size)
        return fail_damaged("it ends too early", error);
    for (size_t i = 0; i < MIN(count, (offset - start) / entry); i++)
        bmp->palette[i] = number_at(file, start + i * entry, 3);
    bmp->data = (RelumeBytes){file->data + offset, file->size - offset};
    return RELUME_OK;
}

static Pixel *row_of(const Bmp *bmp, const Bitmap *rgba, int64_t row)
{
    return bitmap_at(rgba, 0, (int)(bmp->is_top_down ? row : bmp->height - 1 - row));
}

/* `step` is 0 to repeat one byte, or 1 to go through them. Browsers cut a run at the end of its row. */
static void put_run(const Bmp *bmp, Pixel *row, int64_t x, const uint8_t *bytes, size_t count, size_t step)
{
    for (size_t i = 0; i < count && x < bmp->width; i++) {
        int index = bmp->depth == 8 ? bytes[i * step] : bytes[i / 2 * step] >> (i % 2 ? 0 : 4) & 15;
        row[x++] = 0xff000000 | __builtin_bswap32(bmp->palette[index]) >> 8;
    }
}

/* Pixels that the runs skip are transparent, and so cost nothing. */
static RelumeStatus expand_runs(const Bmp *bmp, Decoded *decoded, RelumeError *error)
{
    RelumeStatus status = decoded_allocate_part(decoded, (PixelRect){0}, error);
    if (status)
        return status;
    const uint8_t *at = bmp->data.data, *end = at + bmp->data.size;
    int64_t x = 0, y = 0, right = 0, rows = 0;
    while (y < bmp->height - (x >= bmp->width ? 1 : 0)) {
        if (end - at < 2 || thread_is_interrupted())
            return fail_damaged("it ends too early", error);
        size_t count = at[0], code = at[1];
        size_t extra = count || code < JUMP ? 0 : code == JUMP ? 2 : (code * bmp->depth + 15) / 16 * 2;
        if ((size_t)(end - at) < 2 + extra)
            return fail_damaged("it ends too early", error);
        if (count || code > JUMP) {
            put_run(bmp, row_of(bmp, &decoded->rgba, y), x, count ? at + 1 : at + 2, count ? count : code, !count);
            x += (int64_t)(count ? count : code);
            right = MAX(right, MIN(x, bmp->width));
            rows = y + 1;
        } else if (code == END_OF_PICTURE) {
            break;
        } else {
            x = code == JUMP ? x + at[2] : 0;
            y += code == JUMP ? at[3] : 1;
        }
        at += 2 + extra;
    }
    int32_t top = (int32_t)(bmp->is_top_down ? 0 : bmp->height - rows);
    decoded->part = pixel_rect(0, top, (int32_t)right, top + (int32_t)rows);
    return RELUME_OK;
}

/* Writes the start of a file with a version 4 header and that many rows, top first. Returns its size. */
static size_t write_header(const Bmp *bmp, int32_t rows, uint8_t *into)
{
    size_t palette_size = bmp->depth <= 8 ? sizeof(uint32_t) << bmp->depth : 0;
    uint32_t size = FILE_HEADER + V4_HEADER + (uint32_t)palette_size;
    uint32_t words[3 + V4_HEADER / 4] = {
        0, 0, size, V4_HEADER, (uint32_t)bmp->width, (uint32_t)-rows, bmp->depth << 16 | 1};
    if (bmp->depth == 16 || bmp->depth == 32) {
        words[7] = BIT_FIELDS;
        memcpy(&words[3 + INFO_HEADER / 4], bmp->masks, sizeof bmp->masks);
    }
    into[0] = 'B';
    into[1] = 'M';
    memcpy(into + 2, words, sizeof words);
    memcpy(into + FILE_HEADER + V4_HEADER, bmp->palette, palette_size);
    return size;
}

static RelumeStatus read_band(const Bmp *bmp, const uint8_t *band, size_t size, int32_t first, const Bitmap *rgba,
                              RelumeError *error)
{
    int width, rows, channels;
    uint8_t *pixels = stbi_load_from_memory(band, (int)size, &width, &rows, &channels, 4);
    if (!pixels)
        return strcmp(stbi_failure_reason(), "outofmem") ? fail_damaged("its colour masks make no sense", error)
                                                         : FAIL_MEMORY(error);
    size_t row_size = (size_t)width * sizeof(Pixel);
    for (int y = 0; y < rows; y++)
        memcpy(row_of(bmp, rgba, first + y), pixels + (size_t)y * row_size, row_size);
    stbi_image_free(pixels);
    return RELUME_OK;
}

static RelumeStatus read_rows(const Bmp *bmp, Decoded *decoded, RelumeError *error)
{
    size_t bits = (size_t)bmp->width * bmp->depth, stride = (bits + 31) / 32 * 4;
    if (bmp->data.size < stride * (size_t)(bmp->height - 1) + (bits + 7) / 8)
        return fail_damaged("it ends too early", error);
    int32_t most = (int32_t)MIN(BAND_AREA / bmp->width, bmp->height);
    uint8_t *band = malloc(FILE_HEADER + V4_HEADER + sizeof bmp->palette + stride * (size_t)most);
    RelumeStatus status = band ? decoded_allocate(decoded, decoded->size, error) : FAIL_MEMORY(error);
    for (int32_t first = 0; !status && first < bmp->height; first += most) {
        int32_t rows = (int32_t)MIN(most, bmp->height - first);
        size_t header_size = write_header(bmp, rows, band), start = stride * (size_t)first;
        size_t size = MIN(stride * (size_t)rows, bmp->data.size - start);
        memcpy(band + header_size, bmp->data.data + start, size);
        status = thread_is_interrupted() ? FAIL_INTERRUPTED(error)
                                         : read_band(bmp, band, header_size + size, first, &decoded->rgba, error);
    }
    free(band);
    decoded->has_alpha = bmp->masks[3];
    return status;
}

RelumeStatus decode_bmp(const RelumeBytes *file, Decoded *decoded, RelumeError *error)
{
    Bmp bmp = {0};
    RelumeStatus status = read_header(&bmp, file, error);
    if (!status)
        status = decoded_init(decoded, bmp.width, bmp.height, error);
    if (status)
        return status;
    bool has_runs = bmp.compression == RLE8 || bmp.compression == RLE4;
    decoded_note(decoded, has_runs, "run lengths");
    decoded_note(decoded, true, bmp.depth <= 8 ? "palette" : "RGB");
    status = has_runs ? expand_runs(&bmp, decoded, error) : read_rows(&bmp, decoded, error);
    if (status || bmp.header_size != V5_HEADER || number_at(file, FILE_HEADER + 56, 4) != EMBEDDED_PROFILE)
        return status;
    size_t start = FILE_HEADER + (size_t)number_at(file, FILE_HEADER + 112, 4);
    size_t size = number_at(file, FILE_HEADER + 116, 4);
    return start + size > file->size ? RELUME_OK : profile_copy_icc(&decoded->profile, file->data + start, size, error);
}
