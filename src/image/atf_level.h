/* One mip level of an ATF file, on its way from its records to blocks or pixels. */
#pragma once

#include "image/bitmap.h"
#include "image/jxr.h"

/* The ways in which a file may hold its picture, the best first. */
typedef enum { FAMILY_JPEG_XR, FAMILY_DXT, FAMILY_ETC2, FAMILY_ETC1, FAMILY_PVRTC, FAMILY_COUNT } Family;

typedef struct {
    Family family;
    bool has_alpha;
    int32_t width, height;
    const RelumeBytes *records; /* from its family's first */
} AtfLevel;

typedef struct {
    int32_t columns, rows;
    size_t count;
} Grid;

static inline Grid grid_of(const AtfLevel *level)
{
    int32_t least = level->family == FAMILY_PVRTC ? 2 : 1;
    int32_t columns = MAX(level->width / 4, least), rows = MAX(level->height / 4, least);
    return (Grid){columns, rows, (size_t)columns * (size_t)rows};
}

/* Of its blocks. */
static inline size_t level_size(const AtfLevel *level)
{
    return grid_of(level).count * (level->has_alpha && level->family != FAMILY_PVRTC ? 16 : 8);
}

RelumeStatus atf_fail_damaged(RelumeError *error, const char *how);

/* In atf_packed.c. A packed level has the ends of its blocks in one or two JPEG XR pictures, and the rest in LZMA. */
#define MAX_LEVEL_PICTURES 2
size_t packed_list_pictures(const AtfLevel *level, JxrPicture *pictures);

/* Takes those pictures once they are decoded. */
RelumeStatus packed_rebuild(const AtfLevel *level, const JxrPicture *pictures, uint8_t *blocks, RelumeError *error);
