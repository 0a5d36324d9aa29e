/* Decodes PVRTC. Its blocks' colours make two small pictures, which are enlarged, and each texel mixes those two. */
#include "image/pvrtc.h"

#include <string.h>

/* Red, green and blue in five bits, and alpha in four. */
typedef struct {
    uint32_t channels[4];
} Color;

typedef struct {
    uint32_t modulation;
    bool punches; /* through, in one of its four mixtures */
    Color ends[2];
} Block;

static size_t spread_bits(size_t value)
{
    value = (value | value << 8) & 0x00ff00ff;
    value = (value | value << 4) & 0x0f0f0f0f;
    value = (value | value << 2) & 0x33333333;
    return (value | value << 1) & 0x55555555;
}

size_t pvrtc_block_index(int x, int y, int columns, int rows)
{
    size_t side = (size_t)MIN(columns, rows), low = side - 1;
    return spread_bits((size_t)y & low) | spread_bits((size_t)x & low) << 1 | ((size_t)(x | y) & ~low) * side;
}

static uint32_t to_five_bits(uint32_t value, int bits)
{
    return value << (5 - bits) | value >> (2 * bits - 5);
}

/* The first of a block's two has a bit less of blue. */
static Color read_color(uint32_t word, int missing)
{
    bool is_opaque = word >> 15;
    int bits = is_opaque ? 5 : 4;
    uint32_t mask = (1U << bits) - 1;
    return (Color){{to_five_bits(word >> 2 * bits & mask, bits), to_five_bits(word >> bits & mask, bits),
                    to_five_bits((word & mask) >> missing, bits - missing), is_opaque ? 15 : word >> 11 & 14}};
}

static Block read_block(const uint8_t *blocks, size_t index)
{
    uint32_t words[2];
    memcpy(words, blocks + index * sizeof words, sizeof words);
    return (Block){words[0], words[1] & 1, {read_color(words[1] & 0xffff, 1), read_color(words[1] >> 16, 0)}};
}

/* The texel at (x, y) from the centre of the first of four blocks, which are in rows. */
static uint32_t decode_texel(const Block around[4], uint32_t x, uint32_t y)
{
    static const uint32_t eighths[2][4] = {{0, 3, 5, 8}, {0, 4, 4, 8}};
    const uint32_t weights[4] = {(4 - x) * (4 - y), x * (4 - y), (4 - x) * y, x * y};
    const Block *own = &around[(y & 2) | x >> 1];
    uint32_t choice = own->modulation >> (8 * (y ^ 2) + 2 * (x ^ 2)) & 3, share = eighths[own->punches][choice],
             texel = 0;
    for (int c = 0; c < 4; c++) {
        uint32_t ends[2];
        for (int end = 0; end < 2; end++) {
            uint32_t sum = 0;
            for (int i = 0; i < 4; i++)
                sum += weights[i] * around[i].ends[end].channels[c];
            ends[end] = c < 3 ? (sum >> 1) + (sum >> 6) : sum + (sum >> 4);
        }
        texel |= (ends[0] * (8 - share) + ends[1] * share) / 8 << 8 * c;
    }
    return own->punches && choice == 2 ? texel & 0xffffff : texel;
}

void decode_pvrtc(const uint8_t *blocks, bool has_alpha, const Bitmap *rgba)
{
    int columns = MAX(rgba->width / 4, 2), rows = MAX(rgba->height / 4, 2);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            Block around[4];
            for (int i = 0; i < 4; i++)
                around[i] = read_block(
                    blocks, pvrtc_block_index((column + i % 2) % columns, (row + i / 2) % rows, columns, rows));
            for (int i = 0; i < 16; i++) {
                int x = (4 * column + 2 + i % 4) & (4 * columns - 1), y = (4 * row + 2 + i / 4) & (4 * rows - 1);
                if (x < rgba->width && y < rgba->height)
                    *bitmap_at(rgba, x, y) =
                        decode_texel(around, (uint32_t)i % 4, (uint32_t)i / 4) | (has_alpha ? 0 : 0xff000000);
            }
        }
    }
}
