/* Packed levels are a run of Zstandard frames, one for each piece of each level. */
#include "content/packing.h"

#include "base/array.h"
#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <zstd.h>

/* Between pieces the work can be interrupted. */
#define PIECE ((size_t)4 << 20)
#define COMPRESSION_LEVEL 1

RelumeStatus pack_image(const Image *image, RelumeBytes *packed, RelumeError *error)
{
    ARRAY(uint8_t) out = {0};
    bool going = true;
    for (int level = 0; going && level < image->level_count; level++) {
        RelumeBytes bytes = image_storage(image, level);
        for (size_t at = 0; going && at < bytes.size; at += PIECE) {
            size_t size = MIN(PIECE, bytes.size - at), room = ZSTD_compressBound(size), made = 0;
            going = !thread_is_interrupted() && ARRAY_RESERVE(&out, out.count + room) &&
                    !ZSTD_isError(
                        made = ZSTD_compress(out.items + out.count, room, bytes.data + at, size, COMPRESSION_LEVEL));
            out.count += made;
        }
    }
    uint8_t *fitted = going && out.count ? realloc(out.items, out.count) : NULL;
    if (!fitted) {
        free(out.items);
        return FAIL_MEMORY(error);
    }
    *packed = (RelumeBytes){fitted, out.count};
    return RELUME_OK;
}

RelumeStatus unpack_image(RelumeBytes packed, const Image *image, RelumeError *error)
{
    for (int level = 0; level < image->level_count; level++) {
        RelumeBytes bytes = image_storage(image, level);
        for (size_t at = 0; at < bytes.size; at += PIECE) {
            size_t size = MIN(PIECE, bytes.size - at), frame = ZSTD_findFrameCompressedSize(packed.data, packed.size);
            if (thread_is_interrupted())
                return FAIL_INTERRUPTED(error);
            if (ZSTD_isError(frame) || ZSTD_decompress(bytes.data + at, size, packed.data, frame) != size)
                return FAIL_MEMORY(error); /* the bytes are Relume's own, so nothing else can be wrong */
            packed = (RelumeBytes){packed.data + frame, packed.size - frame};
        }
    }
    return RELUME_OK;
}
