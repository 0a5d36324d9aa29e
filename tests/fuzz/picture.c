/* Whatever the reader accepts must draw, and must draw the same once it has been written and read again. */
#include "picture.h"

#include "picture/format.h"

#include <stdlib.h>
#include <string.h>
#include <zstd.h>

/* Heavier pictures are right to be slow. */
#define MAX_DRAWN_WEIGHT (1 << 16)
#define DRAWN_SIDE 48.0

static RelumeBytes seal(uint8_t *file, size_t size, uint64_t body_size)
{
    FileHeader header = {.version = FORMAT_VERSION, .file_size = size, .body_size = body_size};
    memcpy(header.signature, FORMAT_SIGNATURE, sizeof header.signature);
    memcpy(file, &header, sizeof header);
    header.checksum = format_checksum(file, size);
    return (RelumeBytes){memcpy(file, &header, sizeof header), size};
}

RelumeBytes wrap_body(const uint8_t *body, size_t size)
{
    size_t room = ZSTD_compressBound(size);
    uint8_t *file = malloc(sizeof(FileHeader) + room);
    return seal(file, sizeof(FileHeader) + ZSTD_compress(file + sizeof(FileHeader), room, body, size, -5), size);
}

static RelumePicture *read_or_refuse(const uint8_t *file, size_t size)
{
    RelumeError error = {0};
    RelumePicture *picture = relume_picture_deserialize(file, size, &error);
    require(picture || (error.message[0] && (error.code == RELUME_ERR_BAD_DATA || error.code == RELUME_ERR_LIMIT ||
                                             error.code == RELUME_ERR_UNSUPPORTED)));
    return picture;
}

static RelumePixels draw(const RelumePicture *picture)
{
    RelumePixels pixels;
    double scale = MIN(1, DRAWN_SIDE / MAX(picture->width, picture->height));
    require(relume_picture_to_pixels(picture, scale, NULL, &pixels, NULL) == RELUME_OK);
    return pixels;
}

static void try_file(RelumeBytes file)
{
    RelumePicture *picture = read_or_refuse(file.data, file.size);
    free(file.data);
    if (picture && picture->scene->weight <= MAX_DRAWN_WEIGHT) {
        require(relume_picture_serialize(picture, &file, NULL) == RELUME_OK);
        RelumePicture *copy = relume_picture_deserialize(file.data, file.size, NULL);
        require(copy);
        RelumePixels first = draw(picture), second = draw(copy);
        require(first.width == second.width && first.height == second.height &&
                memcmp(first.data, second.data, (size_t)(first.width * first.height) * 4) == 0);
        free(first.data);
        free(second.data);
        free(file.data);
        relume_picture_release(copy);
    }
    relume_picture_release(picture);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    try_file(wrap_body(bytes, size));
    /* The same bytes as a whole file, and as a compressed body whose size is in their first. */
    relume_picture_release(read_or_refuse(bytes, size));
    if (size) {
        uint8_t *file = malloc(sizeof(FileHeader) + size);
        memcpy(file + sizeof(FileHeader), bytes + 1, size - 1);
        try_file(seal(file, sizeof(FileHeader) + size - 1, bytes[0]));
    }
    require(relume_picture_memory() == 0);
    return 0;
}
