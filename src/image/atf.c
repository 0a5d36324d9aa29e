/*
 * The Adobe Texture Format: a header, then one record for each face, mip level and GPU family, in that order.
 * A record is a big-endian length and that many bytes; length 0 means that the piece is absent.
 */
#include "image/codecs.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

enum { RAW_OPAQUE = 3, RAW_ALPHA = 5, NEWEST_VERSION = 3, CUBE_FACES = 6 };

typedef struct {
    int version, code, faces, levels;
    int width_log2, height_log2;
    bool only_first_level; /* the other levels are there, but hold no picture */
    RelumeBytes body;
} Header;

static RelumeStatus fail_damaged(RelumeError *error, const char *how)
{
    return FAIL(error, RELUME_ERR_BAD_DATA, "the ATF file is damaged: %s", how);
}

/* Splits a length of `length_size` bytes, and the bytes that it counts, off the front of `rest`. */
static bool take_record(RelumeBytes *rest, size_t length_size, RelumeBytes *record)
{
    if (rest->size < length_size)
        return false;
    size_t length = 0;
    for (size_t i = 0; i < length_size; i++)
        length = length << 8 | rest->data[i];
    if (length > rest->size - length_size)
        return false;
    *record = (RelumeBytes){rest->data + length_size, length};
    *rest = (RelumeBytes){record->data + length, rest->size - length_size - length};
    return true;
}

static RelumeStatus read_header(const RelumeBytes *file, Header *header, RelumeError *error)
{
    bool is_long = file->size >= 8 && file->data[6] == 0xff;
    size_t skipped = is_long ? 8 : 3;
    RelumeBytes rest = {file->data + skipped, file->size - skipped}, all;
    if (!take_record(&rest, is_long ? 4 : 3, &all) || all.size < 4)
        return fail_damaged(error, "it ends too early");
    *header = (Header){
        .version = is_long ? file->data[7] : 0,
        .only_first_level = is_long && (file->data[5] & 1),
        .code = all.data[0] & 0x7f,
        .faces = all.data[0] & 0x80 ? CUBE_FACES : 1,
        .width_log2 = all.data[1],
        .height_log2 = all.data[2],
        .levels = all.data[3],
        .body = {all.data + 4, all.size - 4},
    };

    int code = header->code, longest = MAX(header->width_log2, header->height_log2);
    if (header->version > NEWEST_VERSION)
        return FAIL(error, RELUME_ERR_UNSUPPORTED, "the ATF file has version %d; Relume reads up to %d",
                    header->version, NEWEST_VERSION);
    if (code > RAW_ALPHA && code != 12 && code != 13)
        return fail_damaged(error, "its format code is unknown");
    if (code != RAW_OPAQUE && code != RAW_ALPHA)
        return FAIL(error, RELUME_ERR_UNSUPPORTED,
                    "the ATF file has format %d (%s); Relume reads the raw DXT formats 3 and 5, so export it as one",
                    code, code < 2 ? "JPEG XR" : "packed blocks");
    if (longest > 31 || header->levels < 1 || header->levels > longest + 1)
        return fail_damaged(error, "its size and its count of levels disagree");
    return bitmap_check_size((int64_t)1 << header->width_log2, (int64_t)1 << header->height_log2, "the image", error);
}

static RelumeStatus add_level(const Header *header, const RelumeBytes *blocks, Image *image, RelumeError *error)
{
    int32_t width = 1 << MAX(header->width_log2 - image->level_count, 0);
    int32_t height = 1 << MAX(header->height_log2 - image->level_count, 0);
    if (blocks->size != image_level_size(image->format, width, height))
        return fail_damaged(error, "a level has the wrong length");
    uint8_t *copy = malloc(blocks->size);
    if (!copy)
        return FAIL_MEMORY(error);
    memcpy(copy, blocks->data, blocks->size);
    image->levels[image->level_count++] = (ImageLevel){{NULL, width, height, width}, copy};
    return RELUME_OK;
}

RelumeStatus decode_atf(const RelumeBytes *file, int face, Image *image, RelumeError *error)
{
    Header header;
    RelumeStatus status = read_header(file, &header, error);
    if (status)
        return status;
    if (face >= header.faces)
        return FAIL_ARGUMENT(error, "face %d was asked for, but the ATF file is not a cube map", face);
    image->format = header.code == RAW_OPAQUE ? IMAGE_BC1 : IMAGE_BC3;

    int slots = header.version == 3 ? 4 : 3, usable_levels = header.only_first_level ? 1 : header.levels;
    for (int i = 0; i < header.faces * header.levels * slots && !status; i++) {
        RelumeBytes record;
        if (!take_record(&header.body, header.version ? 4 : 3, &record))
            return fail_damaged(error, "it ends too early");
        /* DXT is the first slot. The chain ends at the first level that is empty. */
        int level = i / slots % header.levels;
        if (i % slots == 0 && i / slots / header.levels == face && level == image->level_count &&
            level < usable_levels && record.size)
            status = add_level(&header, &record, image, error);
    }
    if (!status && !image->level_count)
        return FAIL(error, RELUME_ERR_UNSUPPORTED,
                    "the ATF file has no DXT data for its first level; export it with DXT as well as ETC or PVRTC");
    return status;
}
