/* Puts the blocks of ATF's packed formats together again. A picture has all the first ends, and below them the second.
 */
#include "image/atf_level.h"

#include "base/error.h"
#include "image/lzma.h"
#include "image/pvrtc.h"

#include <stdlib.h>
#include <string.h>

size_t packed_list_pictures(const AtfLevel *level, JxrPicture *pictures)
{
    Grid grid = grid_of(level);
    const RelumeBytes *records = level->records;
    if (level->family != FAMILY_DXT) {
        int halves = level->family == FAMILY_ETC1 && level->has_alpha ? 4 : 2;
        pictures[0] = jxr_picture(records[2], JXR_555, grid.columns, halves * grid.rows);
        return 1;
    }
    pictures[0] = jxr_picture(records[level->has_alpha ? 3 : 1], JXR_565, grid.columns, 2 * grid.rows);
    if (level->has_alpha)
        pictures[1] = jxr_picture(records[1], JXR_GRAY, grid.columns, 2 * grid.rows);
    return 1 + (size_t)level->has_alpha;
}

/*
 * Lossy ends can come out in the order that means three colours and black, and speckle the picture. A block that uses
 * that black is given four colours.
 */
static void repair_dxt1(uint16_t ends[2], uint32_t *indices)
{
    const uint32_t low_bits = 0x55555555;
    if (ends[0] > ends[1] || !(*indices & *indices >> 1 & low_bits))
        return;
    *indices = ends[0] == ends[1] ? 0 : *indices ^ low_bits;
    uint16_t first = ends[0];
    ends[0] = ends[1];
    ends[1] = first;
}

static void join_dxt(const AtfLevel *level, const JxrPicture *pictures, const uint8_t *alpha_indices,
                     const uint8_t *color_indices, uint8_t *block)
{
    size_t count = grid_of(level).count;
    const Pixel *colors = pictures[0].pixels.pixels;
    for (size_t i = 0; i < count; i++, block += 8) {
        uint16_t ends[2] = {(uint16_t)colors[i], (uint16_t)colors[count + i]};
        uint32_t indices;
        memcpy(&indices, color_indices + 4 * i, sizeof indices);
        if (level->has_alpha) {
            block[0] = (uint8_t)pictures[1].pixels.pixels[i];
            block[1] = (uint8_t)pictures[1].pixels.pixels[count + i];
            memcpy(block + 2, alpha_indices + 6 * i, 6);
            block += 8;
        } else {
            repair_dxt1(ends, &indices);
        }
        memcpy(block, ends, sizeof ends);
        memcpy(block + 4, &indices, sizeof indices);
    }
}

static void join_etc1(size_t count, const Pixel *colors, const uint8_t *flags, const uint8_t *indices, uint8_t *block)
{
    for (size_t i = 0; i < count; i++, block += 8) {
        for (int channel = 0; channel < 3; channel++) {
            int first = (int)(colors[i] >> (10 - 5 * channel) & 31),
                second = (int)(colors[count + i] >> (10 - 5 * channel) & 31);
            /* Lossy ends may lie further apart than a difference can say. */
            block[channel] = (uint8_t)(flags[i] & 2 ? first << 3 | (CLAMP(second - first, -4, 3) & 7)
                                                    : (first >> 1) << 4 | second >> 1);
        }
        block[3] = flags[i];
        memcpy(block + 4, indices + 4 * i, 4);
    }
}

/* The picture is in rows, and all else in PVRTC's own order. */
static void join_pvrtc(const AtfLevel *level, const Pixel *colors, const uint8_t *flags, const uint8_t *modulation,
                       uint8_t *blocks)
{
    Grid grid = grid_of(level);
    for (int y = 0; y < grid.rows; y++) {
        for (int x = 0; x < grid.columns; x++, colors++) {
            size_t i = pvrtc_block_index(x, y, grid.columns, grid.rows);
            uint32_t bits = level->has_alpha ? flags[i] : flags[i] | 6;
            uint16_t ends[2] = {(uint16_t)((colors[0] & 0x7ffe) | (bits & 1) | (bits & 2) << 14),
                                (uint16_t)((colors[grid.count] & 0x7fff) | (bits & 4) << 13)};
            memcpy(blocks + 8 * i, modulation + 4 * i, 4);
            memcpy(blocks + 8 * i + 4, ends, sizeof ends);
        }
    }
}

RelumeStatus packed_rebuild(const AtfLevel *level, const JxrPicture *pictures, uint8_t *blocks, RelumeError *error)
{
    bool is_dxt = level->family == FAMILY_DXT;
    size_t count = is_dxt ? grid_of(level).count : level_size(level) / 8;
    /* Each family has four bytes of indices for a block, and before them flags or the indices of alpha. */
    size_t before = !is_dxt ? count : level->has_alpha ? 6 * count : 0;
    uint8_t *bytes = calloc(before + 4 * count, 1);
    if (!bytes)
        return FAIL_MEMORY(error);
    uint8_t *indices = bytes + before;
    bool has_before = before && (level->records->size || level->family != FAMILY_PVRTC || level->has_alpha);
    RelumeStatus status = has_before ? lzma_expand(level->records[0], bytes, before) : RELUME_OK;
    if (!status)
        status = lzma_expand(level->records[is_dxt ? 2 * level->has_alpha : 1], indices, 4 * count);
    if (!status && is_dxt)
        join_dxt(level, pictures, bytes, indices, blocks);
    else if (!status && level->family == FAMILY_ETC1)
        join_etc1(count, pictures->pixels.pixels, bytes, indices, blocks);
    else if (!status)
        join_pvrtc(level, pictures->pixels.pixels, bytes, indices, blocks);
    free(bytes);
    return status == RELUME_ERR_BAD_DATA ? atf_fail_damaged(error, "an LZMA record cannot be decoded")
           : status                      ? FAIL_MEMORY(error)
                                         : RELUME_OK;
}
