/* Reads a picture file: its header and its records. */
#include "picture/reader.h"

#include "base/error.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static Content *read_image(Reader *reader, int32_t width, int32_t height)
{
    Image image = {.format = (ImageFormat)take_up_to(reader, IMAGE_FORMAT_COUNT - 1)};
    image.premultiplied = take_up_to(reader, 1);
    int levels = take_up_to(reader, IMAGE_MAX_LEVELS);
    reader_expect(reader, levels == 1 || (levels && MAX(width, height) > 1 << (levels - 2)),
                  "an image has a wrong count of levels");
    uint64_t size = 0;
    for (; image.level_count < levels; width = (width + 1) / 2, height = (height + 1) / 2) {
        image.levels[image.level_count++].bitmap = (Bitmap){NULL, width, height, width};
        size += image_level_size(image.format, width, height);
    }
    if (!expect_bytes(reader, size) || image_allocate_storage(&image, &reader->error))
        return NULL;
    for (int level = 0; level < levels; level++) {
        RelumeBytes storage = image_storage(&image, level);
        if (take(reader, storage.data, storage.size) && image.format == IMAGE_PIXELS)
            bitmap_limit_to_alpha(&image.levels[level].bitmap);
    }
    if (!reader->error.code)
        return content_from_image(&image);
    image_finish(&image);
    return NULL;
}

static void read_slots(Reader *reader)
{
    uint32_t count = take_word(reader);
    reader_expect(reader, count <= MAX_RECORDS, "it names too many textures");
    for (reader->slots.count = 0; reader->slots.count < count && !reader->error.code;) {
        BoundTexture texture = {take_reference(reader).content, 0};
        take(reader, &texture.scale, sizeof texture.scale);
        if (reader_expect(reader, texture.content, "a texture names a missing image") &&
            reader_expect(reader, texture.scale > 0 && isfinite(texture.scale),
                          "a texture's scale is not a positive number") &&
            expect_memory(reader, ARRAY_RESERVE(&reader->slots, reader->slots.count + 1)))
            reader->slots.items[reader->slots.count++] = texture;
    }
}

static RelumeScene *read_scene(Reader *reader)
{
    for (uint8_t code; !builder_has_failed(reader->builder) && (code = take_byte(reader)) != STORED_END;)
        read_op(reader, code);
    RelumeError refusal = {0};
    RelumeScene *scene = relume_builder_build(reader->builder, &refusal);
    if (scene)
        reader_expect(reader, (reader->scenes_size += scene->size) <= MAX_SCENE_WEIGHT, "it has too many operations");
    else if (reader_expect(reader, refusal.code != RELUME_ERR_INVALID_ARGUMENT, refusal.message))
        reader->error = refusal;
    return scene;
}

static RelumePicture *read_picture(Reader *reader, int32_t width, int32_t height)
{
    read_slots(reader);
    RelumeScene *scene = read_scene(reader);
    BoundTexture *textures = scene && !reader->error.code ? calloc(scene->texture_count + 1, sizeof *textures) : NULL;
    for (size_t i = 0; textures && i < scene->texture_count; i++)
        textures[i] = reader->slots.items[scene->textures[i] - 1];
    RelumePicture *picture = textures ? picture_create(scene, textures, width, height) : NULL;
    free(textures);
    relume_scene_release(scene);
    return picture;
}

static void read_record(Reader *reader)
{
    uint8_t kind = take_byte(reader);
    int32_t width = kind == RECORD_OUTLINE ? 1 : (int32_t)take_word(reader);
    int32_t height = kind == RECORD_OUTLINE ? 1 : (int32_t)take_word(reader);
    if (!reader_expect(reader, kind >= RECORD_COLOR && kind <= RECORD_OUTLINE, "it has an unknown record") ||
        !reader_expect(reader, !bitmap_check_size(width, height, "", NULL), "a record's size is out of range") ||
        !reader_expect(reader, reader->records.count < MAX_RECORDS, "it has too many records") ||
        !expect_memory(reader, ARRAY_RESERVE(&reader->records, reader->records.count + 1)))
        return;
    Record record = {0};
    if (kind == RECORD_PICTURE) {
        record.picture = read_picture(reader, width, height);
    } else if (kind == RECORD_OUTLINE) {
        record.outline = outline_create(take_path(reader));
    } else if (kind == RECORD_IMAGE) {
        record.content = read_image(reader, width, height);
    } else {
        Pixel color = take_word(reader);
        bitmap_limit_to_alpha(&(Bitmap){&color, 1, 1, 1});
        record.content = content_from_color(width, height, color);
    }
    expect_memory(reader, record.content || record.picture || record.outline);
    reader->records.items[reader->records.count++] = record;
}

/* The checksum comes before the version, so that damage is never taken for a newer file. */
static bool read_header(Reader *reader, const uint8_t *file, size_t size)
{
    FileHeader header;
    if (!size || memcmp(file, FORMAT_SIGNATURE, MIN(size, sizeof header.signature)) != 0) {
        error_set(&reader->error, RELUME_ERR_BAD_DATA, "%s",
                  !size                                  ? "the picture is empty"
                  : memmem(file, MIN(size, 8), "RLM", 3) ? "the picture is damaged: was it copied or saved as text?"
                                                         : "this is not a serialised picture");
        return false;
    }
    if (!reader_expect(reader, size >= sizeof header, "it is cut short"))
        return false;
    memcpy(&header, file, sizeof header);
    if (!reader_expect(reader, size >= header.file_size, "it is cut short") ||
        !reader_expect(reader, size == header.file_size, "other bytes follow its end") ||
        !reader_expect(reader, header.checksum == format_checksum(file, size), "its checksum does not match") ||
        !reader_expect(reader, header.version > 0, "its version is 0"))
        return false;
    if (header.version > FORMAT_VERSION)
        error_set(&reader->error, RELUME_ERR_UNSUPPORTED,
                  "the picture has format version %" PRIu32 ", and this Relume reads up to %d; upgrade it",
                  header.version, FORMAT_VERSION);
    else if (header.body_size > MAX_BODY_SIZE)
        error_set(&reader->error, RELUME_ERR_LIMIT, "the picture holds more than the limit of 4 GiB");
    reader->input = (ZSTD_inBuffer){file, size, sizeof header};
    reader->left = header.body_size;
    return !reader->error.code;
}

/* The last record is the file's picture. */
static RelumePicture *read_body(Reader *reader)
{
    while (reader->left && !reader->error.code)
        read_record(reader);
    ZSTD_outBuffer surplus = {&(uint8_t){0}, 1, 0};
    decompress(reader, &surplus);
    RelumePicture *last = reader->records.count ? reader->records.items[reader->records.count - 1].picture : NULL;
    reader_expect(reader, !surplus.pos && reader->input.pos == reader->input.size,
                  "its body is longer than its header says");
    return reader_expect(reader, last, "it does not end with a picture") ? relume_picture_retain(last) : NULL;
}

RelumePicture *relume_picture_deserialize(const void *bytes, size_t size, RelumeError *error)
{
    if (!bytes && size) {
        (void)FAIL_ARGUMENT(error, "the bytes are NULL");
        return NULL;
    }
    Reader reader = {.decompressor = ZSTD_createDCtx(), .builder = relume_builder_create()};
    bool readable = read_header(&reader, bytes, size) && expect_memory(&reader, reader.decompressor && reader.builder);
    RelumePicture *picture = readable ? read_body(&reader) : NULL;
    for (size_t i = 0; i < reader.records.count; i++) {
        content_release(reader.records.items[i].content);
        relume_picture_release(reader.records.items[i].picture);
        outline_release(reader.records.items[i].outline);
    }
    for (size_t i = 0; i < COUNT_OF(reader.scratch); i++)
        free(reader.scratch[i].items);
    free(reader.records.items);
    free(reader.slots.items);
    relume_builder_destroy(reader.builder);
    ZSTD_freeDCtx(reader.decompressor);
    if (!picture)
        error_pass_on(error, &reader.error);
    return picture;
}
