/* Image files, whole and damaged, where the sanitizers can watch the decoders. */
#include "support.h"

/* A 4x4 DXT5 file with the short header: one opaque red block, and empty PVRTC and ETC records. */
static const uint8_t atf[] = {'A', 'T', 'F', 0, 0,    29, 5, 2, 2, 1, 0, 0, 16, 255, 0, 0, 0, 0,
                              0,   0,   0,   0, 0xf8, 0,  0, 0, 0, 0, 0, 0, 0,  0,   0, 0, 0};

static RelumeStatus load(Stage *stage, const uint8_t *bytes, size_t size)
{
    RelumeStatus status =
        AWAIT(stage, relume_textures_from_bitmap, stage->textures, &(RelumeSource){.bytes = bytes, .size = size},
              &(RelumeTextureOptions){.mipmaps = RELUME_MIPMAPS_ON});
    if (status)
        return status;
    RelumeTextureId id = stage->result.value.texture;
    assert_int_equal(AWAIT(stage, relume_textures_read_pixels, stage->textures, id), RELUME_OK);
    return relume_textures_delete(stage->textures, id, (RelumeCompletion){0});
}

static void damage(Stage *stage, const uint8_t *file, size_t size)
{
    for (size_t length = 0; length < size; length += 1 + length / 16)
        if (length + 30 < size)
            assert_int_equal(load(stage, file, length), RELUME_ERR_BAD_DATA);
    uint64_t seed = size;
    uint8_t *copy = malloc(size);
    for (int round = 0; round < 300; round++) {
        memcpy(copy, file, size);
        copy[random_below(&seed, 1 + random_below(&seed, (uint32_t)size))] ^= (uint8_t)(1 << round % 8);
        RelumeStatus status = load(stage, copy, size);
        if (status)
            assert_in_range(status, RELUME_ERR_BAD_DATA, RELUME_ERR_LIMIT);
        else
            relume_free(stage->result.value.pixels.data);
    }
    free(copy);
}

static void lossless_files_of_any_size_come_back_as_they_were(void **state)
{
    Stage *stage = *state;
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        RelumePixels pixels = random_pixels(&seed, 1 + (int)random_below(&seed, 70), 1 + (int)random_below(&seed, 9));
        size_t size = (size_t)pixels.width * (size_t)pixels.height * 4;
        for (size_t i = 3; i < size; i += 4)
            pixels.data[i] = 255;
        RelumeBytes file;
        assert_int_equal(relume_encode_image(&pixels, round % 2 ? RELUME_PNG : RELUME_WEBP, 100, &file, NULL), 0);
        assert_int_equal(load(stage, file.data, file.size), RELUME_OK);
        assert_int_equal(stage->result.value.pixels.width, pixels.width);
        assert_memory_equal(stage->result.value.pixels.data, pixels.data, size);
        relume_free(stage->result.value.pixels.data);
        relume_free(file.data);
        free(pixels.data);
    }
}

static void an_atf_file_gives_its_blocks(void **state)
{
    Stage *stage = *state;
    assert_int_equal(AWAIT(stage, relume_textures_from_atf_data, stage->textures, atf, sizeof atf, NULL), RELUME_OK);
    RelumeTextureId id = stage->result.value.texture;
    assert_int_equal(AWAIT(stage, relume_textures_info, stage->textures, id), RELUME_OK);
    assert_string_equal(stage->result.value.info.format, "bc3");
    assert_int_equal(AWAIT(stage, relume_textures_read_pixels, stage->textures, id), RELUME_OK);
    assert_int_equal(color_at(&stage->result.value.pixels, 3, 3), 0xff0000ff);
    relume_free(stage->result.value.pixels.data);
}

static void a_damaged_file_loads_or_gets_a_coded_error(void **state)
{
    damage(*state, atf, sizeof atf);
    RelumePixels pixels = random_pixels(&(uint64_t){2}, 21, 13);
    for (int format = RELUME_PNG; format <= RELUME_WEBP; format++) {
        RelumeBytes file;
        assert_int_equal(relume_encode_image(&pixels, (RelumeImageFormat)format, 0, &file, NULL), RELUME_OK);
        damage(*state, file.data, file.size);
        relume_free(file.data);
    }
    free(pixels.data);
}

static void decoding_keeps_translucent_colours(void **state)
{
    (void)state;
    RelumePixels pixels = random_pixels(&(uint64_t){3}, 21, 13), decoded;
    RelumeBytes file;
    assert_int_equal(relume_encode_image(&pixels, RELUME_PNG, 0, &file, NULL), RELUME_OK);
    assert_int_equal(relume_decode_image(file.data, file.size, 1, &decoded, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(relume_decode_image(atf, sizeof atf, -1, &decoded, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(relume_decode_image(file.data, file.size, 0, &decoded, NULL), RELUME_OK);
    assert_memory_equal(decoded.data, pixels.data, (size_t)21 * 13 * 4);
    relume_free(decoded.data);
    assert_int_equal(relume_decode_image(atf, sizeof atf, 0, &decoded, NULL), RELUME_OK);
    assert_int_equal(color_at(&decoded, 3, 3), 0xff0000ff);
    relume_free(decoded.data);
    relume_free(file.data);
    free(pixels.data);
}

static void a_file_is_described_and_resampled(void **state)
{
    (void)state;
    uint8_t rgba[] = {255, 0, 0, 255, 0, 0, 255, 0};
    RelumeBytes file;
    assert_int_equal(relume_encode_image(&(RelumePixels){rgba, 2, 1}, RELUME_PNG, 0, &file, NULL), RELUME_OK);
    RelumeImageInfo info;
    assert_int_equal(relume_image_describe(file.data, 40, &info, NULL), RELUME_ERR_BAD_DATA);
    assert_int_equal(relume_image_describe(file.data, file.size, &info, NULL), RELUME_OK);
    assert_string_equal(info.format, "png");
    assert_string_equal(info.detail, "8-bit, RGB");
    assert_true(info.width == 2 && info.height == 1 && info.has_alpha && !info.is_animated);

    RelumeImage *image = relume_image_decode(file.data, file.size, NULL);
    RelumePixels pixels;
    assert_int_equal(relume_image_to_pixels(image, 0, 1, &pixels, NULL), RELUME_ERR_INVALID_ARGUMENT);
    assert_int_equal(relume_image_to_pixels(image, 1, 3, &pixels, NULL), RELUME_OK);
    assert_memory_equal(pixels.data + 8, ((uint8_t[]){255, 0, 0, 128}), 4);
    relume_free(pixels.data);
    relume_image_release(image);
    relume_free(file.data);
}

static void a_file_is_shrunk_to_fit(void **state)
{
    Stage *stage = *state;
    RelumeSource source = {.bytes = atf, .size = sizeof atf};
    RelumeTextureOptions options = {.max_height = 3};
    assert_int_equal(AWAIT(stage, relume_textures_from_bitmap, stage->textures, &source, &options), RELUME_OK);
    RelumeTextureId id = stage->result.value.texture;
    assert_int_equal(AWAIT(stage, relume_textures_info, stage->textures, id), RELUME_OK);
    assert_int_equal(stage->result.value.info.width, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        STAGE_TEST(lossless_files_of_any_size_come_back_as_they_were),
        STAGE_TEST(an_atf_file_gives_its_blocks),
        cmocka_unit_test(decoding_keeps_translucent_colours),
        cmocka_unit_test(a_file_is_described_and_resampled),
        STAGE_TEST(a_file_is_shrunk_to_fit),
        STAGE_TEST(a_damaged_file_loads_or_gets_a_coded_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
