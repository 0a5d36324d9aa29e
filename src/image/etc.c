/* Decodes ETC1, ETC2 and EAC. A block is 64 big-endian bits, and numbers its texels down the columns. */
#include "image/codecs.h"

#include <endian.h>
#include <string.h>

typedef struct {
    int rgb[3];
} Color;

static uint64_t load_block(const uint8_t *bytes)
{
    uint64_t block;
    memcpy(&block, bytes, sizeof block);
    return be64toh(block);
}

static int field(uint64_t block, int high, int low)
{
    return (int)(block >> low & ((1U << (high - low + 1)) - 1));
}

static int widen(int value, int bits)
{
    return value << (8 - bits) | value >> (2 * bits - 8);
}

static Color from_nibbles(int red, int green, int blue)
{
    return (Color){{17 * red, 17 * green, 17 * blue}};
}

static uint32_t brighten(Color color, int step)
{
    uint32_t texel = 0xff000000;
    for (int i = 0; i < 3; i++)
        texel |= (uint32_t)CLAMP(color.rgb[i] + step, 0, 255) << 8 * i;
    return texel;
}

/* The two palettes are for the left and the right half, or with `flipped` the upper and the lower. */
static void look_up(uint64_t block, const uint32_t first[4], const uint32_t second[4], bool flipped,
                    uint32_t texels[16])
{
    for (int i = 0; i < 16; i++) {
        int x = i / 4, y = i % 4;
        texels[4 * y + x] = ((flipped ? y : x) < 2 ? first : second)[(block >> (15 + i) & 2) | (block >> i & 1)];
    }
}

static void decode_halves(uint64_t block, const Color bases[2], uint32_t texels[16])
{
    static const int steps[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    uint32_t palettes[2][4];
    for (int half = 0; half < 2; half++) {
        const int *step = steps[field(block, 39 - 3 * half, 37 - 3 * half)];
        for (int i = 0; i < 4; i++)
            palettes[half][i] = brighten(bases[half], i < 2 ? step[i] : -step[i - 2]);
    }
    look_up(block, palettes[0], palettes[1], field(block, 32, 32), texels);
}

static const int distances[8] = {3, 6, 11, 16, 23, 32, 41, 64};

static void decode_t(uint64_t block, uint32_t texels[16])
{
    Color a =
        from_nibbles(field(block, 60, 59) << 2 | field(block, 57, 56), field(block, 55, 52), field(block, 51, 48));
    Color b = from_nibbles(field(block, 47, 44), field(block, 43, 40), field(block, 39, 36));
    int distance = distances[field(block, 35, 34) << 1 | field(block, 32, 32)];
    const uint32_t palette[] = {brighten(a, 0), brighten(b, distance), brighten(b, 0), brighten(b, -distance)};
    look_up(block, palette, palette, false, texels);
}

/* The order of its two colours is the last bit of its distance. */
static void decode_h(uint64_t block, uint32_t texels[16])
{
    int first = field(block, 62, 56) << 5 | field(block, 52, 51) << 3 | field(block, 49, 47),
        second = field(block, 46, 35);
    Color a = from_nibbles(first >> 8, first >> 4 & 15, first & 15),
          b = from_nibbles(second >> 8, second >> 4 & 15, second & 15);
    int distance = distances[field(block, 34, 34) << 2 | field(block, 32, 32) << 1 | (first >= second)];
    const uint32_t palette[] = {brighten(a, distance), brighten(a, -distance), brighten(b, distance),
                                brighten(b, -distance)};
    look_up(block, palette, palette, false, texels);
}

static Color from_676(int red, int green, int blue)
{
    return (Color){{widen(red, 6), widen(green, 7), widen(blue, 6)}};
}

static void decode_plane(uint64_t block, uint32_t texels[16])
{
    Color origin = from_676(field(block, 62, 57), field(block, 56, 56) << 6 | field(block, 54, 49),
                            field(block, 48, 48) << 5 | field(block, 44, 43) << 3 | field(block, 41, 39));
    Color right =
        from_676(field(block, 38, 34) << 1 | field(block, 32, 32), field(block, 31, 25), field(block, 24, 19));
    Color below = from_676(field(block, 18, 13), field(block, 12, 6), field(block, 5, 0));
    for (int i = 0; i < 16; i++) {
        int x = i % 4, y = i / 4;
        Color color;
        for (int c = 0; c < 3; c++)
            color.rgb[c] = ((4 - x - y) * origin.rgb[c] + x * right.rgb[c] + y * below.rgb[c] + 2) / 4;
        texels[i] = brighten(color, 0);
    }
}

/* A difference that leaves its range means another mode for each channel. ETC1 has none of them. */
static void decode_colors(uint64_t block, uint32_t texels[16])
{
    static void (*const modes[3])(uint64_t, uint32_t[16]) = {decode_t, decode_h, decode_plane};
    bool is_differential = field(block, 33, 33);
    Color bases[2];
    for (int c = 0; c < 3; c++) {
        int byte = field(block, 63 - 8 * c, 56 - 8 * c), second = (byte >> 3) + (byte & 3) - (byte & 4);
        if (is_differential && (second < 0 || second > 31)) {
            modes[c](block, texels);
            return;
        }
        bases[0].rgb[c] = is_differential ? widen(byte >> 3, 5) : 17 * (byte >> 4);
        bases[1].rgb[c] = is_differential ? widen(second, 5) : 17 * (byte & 15);
    }
    decode_halves(block, bases, texels);
}

static void set_alpha(uint32_t *texel, uint32_t alpha)
{
    *texel = (*texel & 0xffffff) | alpha << 24;
}

static void decode_eac(uint64_t block, uint32_t texels[16])
{
    /* The first four steps go down by these, and the others up by one less. */
    static const int steps[16][4] = {{3, 6, 9, 15}, {3, 7, 10, 13}, {2, 5, 8, 13}, {2, 4, 6, 13},
                                     {3, 6, 8, 12}, {3, 7, 9, 11},  {4, 7, 8, 11}, {3, 5, 8, 11},
                                     {2, 6, 8, 10}, {2, 5, 8, 10},  {2, 4, 8, 10}, {2, 5, 7, 10},
                                     {3, 4, 7, 10}, {1, 2, 3, 10},  {4, 6, 8, 9},  {3, 5, 7, 9}};
    for (int i = 0; i < 16; i++) {
        int index = field(block, 47 - 3 * i, 45 - 3 * i), step = steps[field(block, 51, 48)][index & 3];
        int alpha = field(block, 63, 56) + field(block, 55, 52) * (index < 4 ? -step : step - 1);
        set_alpha(&texels[i % 4 * 4 + i / 4], (uint32_t)CLAMP(alpha, 0, 255));
    }
}

void decode_etc(ImageFormat format, const uint8_t *blocks, const Bitmap *rgba)
{
    size_t picture_size = image_level_size(IMAGE_ETC2, rgba->width, rgba->height);
    for (int y = 0; y < rgba->height; y += 4) {
        for (int x = 0; x < rgba->width; x += 4, blocks += format == IMAGE_ETC2_ALPHA ? 16 : 8) {
            uint32_t texels[16], grays[16];
            decode_colors(load_block(format == IMAGE_ETC2_ALPHA ? blocks + 8 : blocks), texels);
            if (format == IMAGE_ETC2_ALPHA) {
                decode_eac(load_block(blocks), texels);
            } else if (format == IMAGE_ETC2_PAIR) {
                decode_colors(load_block(blocks + picture_size), grays);
                for (int i = 0; i < 16; i++)
                    set_alpha(&texels[i], grays[i] >> 8 & 0xff);
            }
            bitmap_copy(rgba, x, y, &(Bitmap){texels, MIN(4, rgba->width - x), MIN(4, rgba->height - y), 4});
        }
    }
}
