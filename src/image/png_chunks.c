/* The colour and animation chunks of a PNG file. */
#include "image/png_chunks.h"

#include "base/error.h"

#include <math.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { SIGNATURE_SIZE = 8, BEFORE_DATA = 8, CHUNK_OVERHEAD = 12, IHDR_SIZE = 13, FCTL_SIZE = 26, SEQUENCE_SIZE = 4 };

/* gAMA and cHRM hold multiples of this. */
#define UNIT 1e-5

/* Browsers take a lone gamma this close to 2.2 for sRGB, which is what its writer meant. */
#define GAMMA_TOLERANCE 0.05

/* Gives the data of the whole chunk at `*offset`, and moves on. */
static bool next_chunk(const RelumeBytes *file, size_t *offset, RelumeBytes *chunk)
{
    if (*offset + CHUNK_OVERHEAD > file->size)
        return false;
    *chunk = (RelumeBytes){file->data + *offset + BEFORE_DATA, png_get_uint_32(file->data + *offset)};
    *offset += CHUNK_OVERHEAD + chunk->size;
    return *offset <= file->size;
}

static bool has_type(RelumeBytes chunk, const char *type)
{
    return memcmp(chunk.data - 4, type, 4) == 0;
}

static uint32_t checksum(RelumeBytes chunk)
{
    return (uint32_t)crc32(0, chunk.data - 4, (unsigned)chunk.size + 4);
}

static bool is_intact(RelumeBytes chunk)
{
    return checksum(chunk) == png_get_uint_32(chunk.data + chunk.size);
}

static void keep_first(RelumeBytes *kept, RelumeBytes chunk, const char *type, size_t size)
{
    if (!kept->data && has_type(chunk, type) && chunk.size == size && is_intact(chunk))
        *kept = chunk;
}

PngChunks png_chunks_find(const RelumeBytes *file)
{
    PngChunks found = {0};
    RelumeBytes chunk, early_frame = {0};
    size_t offset = SIGNATURE_SIZE;
    while (next_chunk(file, &offset, &chunk) && !has_type(chunk, "IDAT")) {
        found.data_offset = offset;
        keep_first(&found.cicp, chunk, "cICP", 4);
        keep_first(&found.srgb, chunk, "sRGB", 1);
        keep_first(&found.gama, chunk, "gAMA", 4);
        keep_first(&found.chrm, chunk, "cHRM", 32);
        keep_first(&found.actl, chunk, "acTL", 8);
        keep_first(&early_frame, chunk, "fcTL", FCTL_SIZE);
    }
    while (found.actl.data && !early_frame.data && !found.late_frame.data && next_chunk(file, &offset, &chunk))
        keep_first(&found.late_frame, chunk, "fcTL", FCTL_SIZE);
    return found;
}

/* The code points are those of ITU-T H.273. Returns false for rare ones. */
static bool read_code_points(const uint8_t codes[4], Profile *profile)
{
    static const Primaries bt2020 = {{{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}};
    static const Primaries dci_p3 = {{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}};
    static const Primaries display_p3 = {{{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}};
    static const Primaries pal = {{{0.3127, 0.3290}, {0.64, 0.33}, {0.29, 0.60}, {0.15, 0.06}}};
    static const Primaries ntsc = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}};
    static const Primaries *const primaries[] = {
        [1] = &srgb_primaries, [5] = &pal, [6] = &ntsc, [7] = &ntsc, [9] = &bt2020, [11] = &dci_p3, [12] = &display_p3};
    static const double gammas[] = {[1] = 2.4, [4] = 2.2, [5] = 2.8, [6] = 2.4, [8] = 1, [14] = 2.4, [15] = 2.4};
    Curve curve = codes[1] == 13 ? CURVE_SRGB : codes[1] == 16 ? CURVE_PQ : codes[1] == 18 ? CURVE_HLG : CURVE_GAMMA;
    double gamma = codes[1] < COUNT_OF(gammas) ? gammas[codes[1]] : 0;
    bool is_full_range_rgb = codes[2] == 0 && codes[3] == 1;
    if (!is_full_range_rgb || codes[0] >= COUNT_OF(primaries) || !primaries[codes[0]] ||
        (curve == CURVE_GAMMA && !gamma))
        return false;
    profile->has_primaries = true;
    profile->primaries = *primaries[codes[0]];
    profile->curve = curve;
    profile->gamma = gamma;
    return true;
}

bool png_chunks_read_color(const PngChunks *chunks, Profile *profile)
{
    /* In a file of high dynamic range, a profile is there for readers that cannot show that range. */
    if (chunks->cicp.data && read_code_points(chunks->cicp.data, profile))
        return profile->curve == CURVE_PQ || profile->curve == CURVE_HLG;
    /* Browsers ignore cHRM without gAMA. */
    if (chunks->srgb.data || !chunks->gama.data || !png_get_uint_32(chunks->gama.data))
        return true;
    profile->curve = CURVE_GAMMA;
    profile->gamma = 1 / (UNIT * png_get_uint_32(chunks->gama.data));
    profile->has_primaries = chunks->chrm.data || fabs(2.2 / profile->gamma - 1) > GAMMA_TOLERANCE;
    profile->primaries = srgb_primaries;
    for (size_t i = 0; chunks->chrm.data && i < 8; i++)
        profile->primaries.xy[i / 2][i % 2] = UNIT * png_get_uint_32(chunks->chrm.data + 4 * i);
    return true;
}

static void append_data(RelumeBytes *still, const uint8_t *data, size_t size)
{
    static const char type[4] = {'I', 'D', 'A', 'T'};
    RelumeBytes chunk = {still->data + still->size + BEFORE_DATA, size};
    png_save_uint_32(chunk.data - BEFORE_DATA, (uint32_t)size);
    memcpy(chunk.data - sizeof type, type, sizeof type);
    memcpy(chunk.data, data, size);
    png_save_uint_32(chunk.data + size, checksum(chunk));
    still->size += CHUNK_OVERHEAD + size;
}

RelumeStatus png_chunks_extract_frame(const PngChunks *chunks, const RelumeBytes *file, RelumeBytes *still,
                                      PixelSize *screen, PixelRect *place, RelumeError *error)
{
    const uint8_t *control = chunks->late_frame.data;
    RelumeBytes header = {file->data + SIGNATURE_SIZE + BEFORE_DATA, png_get_uint_32(file->data + SIGNATURE_SIZE)},
                chunk;
    if (!has_type(header, "IHDR") || header.size != IHDR_SIZE || !is_intact(header))
        return FAIL(error, RELUME_ERR_BAD_DATA, "the PNG file is damaged: its header is wrong");
    int64_t width = png_get_uint_32(header.data), height = png_get_uint_32(header.data + 4);
    int64_t left = png_get_uint_32(control + 12), right = left + png_get_uint_32(control + 4);
    int64_t top = png_get_uint_32(control + 16), bottom = top + png_get_uint_32(control + 8);
    if (left == right || top == bottom || right > width || bottom > height)
        return FAIL(error, RELUME_ERR_BAD_DATA, "the PNG file is damaged: its first frame lies outside the picture");
    RelumeStatus status = bitmap_check_size(width, height, "the image", error);
    if (status)
        return status;
    *screen = (PixelSize){(int32_t)width, (int32_t)height};
    *place = pixel_rect((int32_t)left, (int32_t)top, (int32_t)right, (int32_t)bottom);

    *still = (RelumeBytes){malloc(file->size), chunks->data_offset};
    if (!still->data)
        return FAIL_MEMORY(error);
    memcpy(still->data, file->data, still->size);
    header.data = still->data + SIGNATURE_SIZE + BEFORE_DATA;
    memcpy(header.data, control + 4, 8);
    png_save_uint_32(header.data + IHDR_SIZE, checksum(header));
    size_t offset = (size_t)(control - file->data) + FCTL_SIZE + 4;
    while (next_chunk(file, &offset, &chunk) && !has_type(chunk, "fcTL"))
        if (has_type(chunk, "fdAT") && chunk.size >= SEQUENCE_SIZE && is_intact(chunk))
            append_data(still, chunk.data + SEQUENCE_SIZE, chunk.size - SEQUENCE_SIZE);
    return RELUME_OK;
}
