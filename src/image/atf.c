/*
 * The Adobe Texture Format: a header, then records for each face, mip level and family of GPU, in that order.
 * A record is a big-endian length and that many bytes; length 0 means that the piece is absent.
 */
#include "image/atf.h"

#include "base/error.h"
#include "base/thread.h"
#include "image/atf_level.h"
#include "image/codecs.h"
#include "image/pvrtc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWEST_VERSION = 3, CUBE_FACES = 6, MAX_SLOTS = 17, ABSENT = -1 };

/* The records of a level, for one format code. Only version 3 has those of ETC2, which come last. */
typedef struct {
    int slots[2]; /* before version 3, and from it */
    int first[FAMILY_COUNT];
    bool has_alpha, is_packed;
} Layout;

static const Layout layouts[] = {
    [0] = {{1, 1}, {0, ABSENT, ABSENT, ABSENT, ABSENT}, false, false},
    [1] = {{1, 1}, {0, ABSENT, ABSENT, ABSENT, ABSENT}, true, false},
    [2] = {{8, 11}, {ABSENT, 0, 8, 5, 2}, false, true},
    [3] = {{3, 4}, {ABSENT, 0, 3, 2, 1}, false, false},
    [4] = {{10, 16}, {ABSENT, 0, 10, 7, 4}, true, true},
    [5] = {{3, 4}, {ABSENT, 0, 3, 2, 1}, true, false},
    [12] = {{8, 12}, {ABSENT, 0, 8, 5, 2}, false, true},
    [13] = {{10, 17}, {ABSENT, 0, 10, 7, 4}, true, true},
};

static const char *const family_names[] = {"JPEG XR", "DXT", "ETC2", "ETC1", "PVRTC"};

typedef struct {
    int version, code, faces, levels;
    int width_log2, height_log2;
    bool only_first_level; /* the other levels are there, but hold no picture */
    RelumeBytes body;
} Header;

typedef struct {
    Header header;
    const Layout *layout;
    RelumeBytes records[IMAGE_MAX_LEVELS][MAX_SLOTS];
} Face;

/* The levels of one family that follow one another. A file made for streaming lacks the first few. */
typedef struct {
    int first, count;
    AtfLevel levels[IMAGE_MAX_LEVELS];
} Chain;

RelumeStatus atf_fail_damaged(RelumeError *error, const char *how)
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
        return atf_fail_damaged(error, "it ends too early");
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
    if (code >= (int)COUNT_OF(layouts) || !layouts[code].slots[0])
        return atf_fail_damaged(error, "its format code is unknown");
    if (longest > 31 || header->levels < 1 || header->levels > longest + 1)
        return atf_fail_damaged(error, "its size and its count of levels disagree");
    return bitmap_check_size((int64_t)1 << header->width_log2, (int64_t)1 << header->height_log2, "the image", error);
}

static RelumeStatus read_face(const RelumeBytes *file, int index, Face *face, RelumeError *error)
{
    *face = (Face){0};
    Header *header = &face->header;
    RelumeStatus status = read_header(file, header, error);
    if (status)
        return status;
    if (index >= header->faces)
        return FAIL_ARGUMENT(error, "face %d was asked for, but the ATF file is not a cube map", index);
    face->layout = &layouts[header->code];
    int slots = face->layout->slots[header->version == NEWEST_VERSION];
    for (int i = 0; i < header->faces * header->levels * slots; i++) {
        RelumeBytes record;
        if (!take_record(&header->body, header->version ? 4 : 3, &record))
            return atf_fail_damaged(error, "it ends too early");
        if (i / slots / header->levels == index)
            face->records[i / slots % header->levels][i % slots] = record;
    }
    return RELUME_OK;
}

static int32_t side_at(int log2, int level)
{
    return 1 << MAX(log2 - level, 0);
}

static Chain find_chain(const Face *face, Family family)
{
    const Header *header = &face->header;
    Chain chain = {0};
    int slot = face->layout->first[family];
    for (int level = 0; slot != ABSENT && level < header->levels && !(chain.count && header->only_first_level);
         level++) {
        const RelumeBytes *records = &face->records[level][slot];
        /* Opaque PVRTC may have no flags, which come first. */
        if (records[face->layout->is_packed].size)
            chain.levels[chain.count++] =
                (AtfLevel){family, face->layout->has_alpha, side_at(header->width_log2, level),
                           side_at(header->height_log2, level), records};
        else if (chain.count)
            break;
        else
            chain.first++;
    }
    return chain;
}

/* The one that starts at the largest level. How ETC2 is packed is not known. */
static RelumeStatus choose_chain(const Face *face, Chain *best, RelumeError *error)
{
    bool has_unknown = false;
    best->count = 0;
    for (Family family = 0; family < FAMILY_COUNT; family++) {
        Chain chain = find_chain(face, family);
        if (family == FAMILY_ETC2 && face->layout->is_packed)
            has_unknown = chain.count;
        else if (chain.count && (!best->count || chain.first < best->first))
            *best = chain;
    }
    if (!best->count && has_unknown)
        return FAIL(
            error, RELUME_ERR_UNSUPPORTED,
            "the ATF file holds only packed ETC2, which Relume does not read; export it raw, or with DXT or ETC1 too");
    return best->count ? RELUME_OK : atf_fail_damaged(error, "all its levels are empty");
}

/* Vulkan has deprecated PVRTC, so that becomes pixels. */
static ImageFormat format_of(const AtfLevel *level)
{
    static const ImageFormat formats[FAMILY_COUNT][2] = {[FAMILY_DXT] = {IMAGE_BC1, IMAGE_BC3},
                                                         [FAMILY_ETC2] = {IMAGE_ETC2, IMAGE_ETC2_ALPHA},
                                                         [FAMILY_ETC1] = {IMAGE_ETC2, IMAGE_ETC2_PAIR}};
    return formats[level->family][level->has_alpha];
}

/* Takes over the blocks. */
static RelumeStatus finish_blocks(const AtfLevel *level, uint8_t *blocks, ImageLevel *made, RelumeError *error)
{
    if (format_of(level) != IMAGE_PIXELS) {
        *made = (ImageLevel){{NULL, level->width, level->height, level->width}, blocks};
        return RELUME_OK;
    }
    RelumeStatus status = bitmap_init(&made->bitmap, level->width, level->height, error);
    if (!status)
        decode_pvrtc(blocks, level->has_alpha, &made->bitmap);
    free(blocks);
    return status;
}

/* Pixels come as RGBA bytes. */
static RelumeStatus make_level(const AtfLevel *level, bool is_packed, JxrPicture *pictures, ImageLevel *made,
                               RelumeError *error)
{
    if (thread_is_interrupted())
        return FAIL_INTERRUPTED(error);
    if (level->family == FAMILY_JPEG_XR) {
        made->bitmap = pictures->pixels;
        pictures->pixels.pixels = NULL;
        return RELUME_OK;
    }
    size_t size = level_size(level);
    if (!is_packed && level->records->size != size)
        return atf_fail_damaged(error, "a level has the wrong length");
    uint8_t *blocks = malloc(size);
    if (!blocks)
        return FAIL_MEMORY(error);
    RelumeStatus status = is_packed ? packed_rebuild(level, pictures, blocks, error) : RELUME_OK;
    if (!is_packed)
        memcpy(blocks, level->records->data, size);
    if (!status)
        return finish_blocks(level, blocks, made, error);
    free(blocks);
    return status;
}

static RelumeStatus make_levels(const Chain *chain, bool is_packed, Image *image, RelumeError *error)
{
    JxrPicture pictures[IMAGE_MAX_LEVELS * MAX_LEVEL_PICTURES];
    size_t firsts[IMAGE_MAX_LEVELS], count = 0;
    for (int i = 0; i < chain->count; i++) {
        const AtfLevel *level = &chain->levels[i];
        firsts[i] = count;
        if (level->family == FAMILY_JPEG_XR)
            pictures[count++] =
                jxr_picture(level->records[0], level->has_alpha ? JXR_RGBA : JXR_RGB, level->width, level->height);
        else if (is_packed)
            count += packed_list_pictures(level, pictures + count);
    }
    RelumeStatus status = count ? jxr_decode(pictures, count, error) : RELUME_OK;
    for (int i = 0; i < chain->count && !status; i++) {
        ImageLevel *made = &image->levels[chain->first + i];
        status = make_level(&chain->levels[i], is_packed, pictures + firsts[i], made, error);
        if (!status && made->bitmap.pixels)
            image_import(image, &made->bitmap);
    }
    while (count)
        bitmap_finish(&pictures[--count].pixels);
    return status;
}

/* A quarter of the way from a to b. */
static Pixel lean(Pixel a, Pixel b)
{
    const uint32_t mask = 0xff00ff;
    uint32_t even = 3 * (a & mask) + (b & mask) + 0x20002, odd = 3 * (a >> 8 & mask) + (b >> 8 & mask) + 0x20002;
    return (even >> 2 & mask) | (odd >> 2 & mask) << 8;
}

/* As linear sampling would. */
static void enlarge(const Bitmap *full, const Bitmap *half)
{
    for (int y = 0; y < full->height; y++) {
        const Pixel *near = bitmap_at(half, 0, y / 2),
                    *far = bitmap_at(half, 0, CLAMP(y / 2 + y % 2 * 2 - 1, 0, half->height - 1));
        for (int x = 0; x < full->width; x++) {
            int other = CLAMP(x / 2 + x % 2 * 2 - 1, 0, half->width - 1);
            *bitmap_at(full, x, y) = lean(lean(near[x / 2], near[other]), lean(far[x / 2], far[other]));
        }
    }
}

/* The texture keeps the size that the file declares, which is what an atlas's rectangles are measured in. */
static RelumeStatus fill_first_levels(const Header *header, int first, Image *image, RelumeError *error)
{
    RelumeStatus status = RELUME_OK;
    for (int level = first; level < image->level_count && !status; level++) {
        status = image_expand(image, level, error);
        free(image->levels[level].blocks);
        image->levels[level].blocks = NULL;
    }
    image->format = IMAGE_PIXELS;
    /* Only premultiplied colour can be filtered. */
    if (!status && image->stays_rgba)
        bitmap_import(&image->levels[first].bitmap, false);
    for (int level = first - 1; level >= 0 && !status; level--) {
        Bitmap *full = &image->levels[level].bitmap;
        if (!(status =
                  bitmap_init(full, side_at(header->width_log2, level), side_at(header->height_log2, level), error)))
            enlarge(full, &image->levels[level + 1].bitmap);
    }
    for (int level = 0; level <= first && !status && image->stays_rgba; level++) {
        const Bitmap *made = &image->levels[level].bitmap;
        pixels_export((uint8_t *)made->pixels, made->pixels, bitmap_area(made));
    }
    return status;
}

RelumeStatus decode_atf(const RelumeBytes *file, int face_index, Image *image, RelumeError *error)
{
    Face face;
    Chain chain;
    RelumeStatus status = read_face(file, face_index, &face, error);
    if (status || (status = choose_chain(&face, &chain, error)))
        return status;
    image->level_count = chain.first + chain.count;
    image->format = format_of(chain.levels);
    status = make_levels(&chain, face.layout->is_packed, image, error);
    return status || !chain.first ? status : fill_first_levels(&face.header, chain.first, image, error);
}

void describe_atf(const RelumeBytes *file, RelumeImageInfo *info)
{
    Face face;
    if (read_face(file, 0, &face, NULL))
        return;
    info->faces = face.header.faces;
    info->has_alpha = face.layout->has_alpha;
    int length = snprintf(info->detail, sizeof info->detail, "version %d, format %d%s", face.header.version,
                          face.header.code, face.layout->is_packed ? ", packed" : "");
    for (Family family = 0; family < FAMILY_COUNT; family++)
        if (find_chain(&face, family).count)
            length +=
                snprintf(info->detail + length, sizeof info->detail - (size_t)length, ", %s", family_names[family]);
}
