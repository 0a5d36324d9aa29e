/* Takes fields from the compressed body of a picture file. */
#include "picture/reader.h"

#include "base/error.h"

#include <zstd_errors.h>

bool reader_expect(Reader *reader, bool holds, const char *damage)
{
    if (!holds && !reader->error.code)
        error_set(&reader->error, RELUME_ERR_BAD_DATA, "the picture is damaged: %s", damage);
    return holds && !reader->error.code;
}

bool expect_memory(Reader *reader, bool allocated)
{
    if (!allocated && !reader->error.code)
        (void)FAIL_MEMORY(&reader->error);
    return allocated && !reader->error.code;
}

bool expect_bytes(Reader *reader, uint64_t size)
{
    return reader_expect(reader, size <= reader->left, "a record runs past its end");
}

void decompress(Reader *reader, ZSTD_outBuffer *out)
{
    while (out->pos < out->size && !reader->frame_ended && !reader->error.code) {
        size_t result = ZSTD_decompressStream(reader->decompressor, out, &reader->input);
        bool starved = result && out->pos < out->size && reader->input.pos == reader->input.size;
        expect_memory(reader, ZSTD_getErrorCode(result) != ZSTD_error_memory_allocation);
        reader_expect(reader, !ZSTD_isError(result) && !starved, "its body cannot be decompressed");
        reader->frame_ended = result == 0;
    }
}

bool take(Reader *reader, void *bytes, size_t size)
{
    ZSTD_outBuffer out = {bytes, size, 0};
    if (!expect_bytes(reader, size))
        return false;
    reader->left -= size;
    decompress(reader, &out);
    return reader_expect(reader, out.pos == size, "its body is shorter than its header says");
}

uint8_t take_byte(Reader *reader)
{
    uint8_t value = 0;
    return take(reader, &value, sizeof value) ? value : 0;
}

uint32_t take_word(Reader *reader)
{
    uint32_t value = 0;
    return take(reader, &value, sizeof value) ? value : 0;
}

uint8_t take_up_to(Reader *reader, uint8_t most)
{
    uint8_t value = take_byte(reader);
    return reader_expect(reader, value <= most, "a field has an unknown value") ? value : 0;
}

Record take_reference(Reader *reader)
{
    uint32_t number = take_word(reader);
    return number < reader->records.count ? reader->records.items[number] : (Record){0};
}

void *reserve_scratch(Reader *reader, int index, uint64_t size, size_t memory)
{
    bool is_ready = expect_bytes(reader, size) &&
                    reader_expect(reader, memory <= MAX_SCENE_WEIGHT, "a count is out of range") &&
                    expect_memory(reader, ARRAY_RESERVE(&reader->scratch[index], memory + 1));
    return is_ready ? reader->scratch[index].items : NULL;
}

PathView take_path(Reader *reader)
{
    PathView path = {.point_count = take_word(reader)};
    path.verb_count = take_word(reader);
    reader_expect(reader, path.point_count <= RELUME_MAX_PATH_POINTS, "a path has too many points");
    Point *points = reserve_scratch(reader, 0, path_size(path), path_size(path));
    if (!points || !take(reader, points, path_size(path)))
        return (PathView){0};
    path.points = points;
    path.verbs = (const void *)(points + path.point_count);
    return reader_expect(reader, path_is_valid(path), "a path is malformed") ? path : (PathView){0};
}
