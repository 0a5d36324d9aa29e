/* What the writer and the reader of picture files share. docs/picture-format.md defines the format. */
#pragma once

#include "picture/shapes.h"

#include <zlib.h>

#define FORMAT_SIGNATURE "\x89RLM\r\n\x1a\n"
#define FORMAT_VERSION 1

#define MAX_BODY_SIZE ((uint64_t)4 << 30)
#define MAX_RECORDS ((uint32_t)1 << 20)

/* The same in every version. Numbers are copied as they are: image/bitmap.c insists on a little-endian machine. */
typedef struct {
    char signature[8];
    uint32_t checksum;
    uint32_t version;
    uint64_t file_size;
    uint64_t body_size; /* once it is decompressed */
} FileHeader;

_Static_assert(sizeof(FileHeader) == 32, "the header has no padding");

_Static_assert(sizeof(FilterStep) == 60 && sizeof(ColorStop) == 8, "these are stored as they are");

/* These numbers are stored, so they never change. */
enum { RECORD_COLOR = 1, RECORD_IMAGE = 2, RECORD_PICTURE = 3, RECORD_OUTLINE = 4 };
enum { HAS_SOURCES = 1, HAS_TINTS = 2 };
enum { IS_EVENODD = 1, HAS_STROKE = 2, HAS_PAINT = 4 };
enum {
    STORED_END = 0,
    STORED_TRANSFORM = 1,
    STORED_SAMPLING = 2,
    STORED_CLIP = 3,
    STORED_OPACITY = 4,
    STORED_POP = 5,
    STORED_COLOR = 6,
    STORED_TEXTURE = 7,
    STORED_SPRITES = 8,
    STORED_PICTURE = 9,
    STORED_SPLICE = 10,
    STORED_CLIP_PATH = 11,
    STORED_BLEND = 12,
    STORED_FILTER = 13,
    STORED_BACKDROP = 14,
    STORED_SHAPE = 15,
    STORED_GLYPHS = 16,
};

/* Of all that follows the checksum. */
static inline uint32_t format_checksum(const uint8_t *file, size_t size)
{
    return (uint32_t)crc32_z(0, file + offsetof(FileHeader, version), size - offsetof(FileHeader, version));
}
