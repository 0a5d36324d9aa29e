/* An LZMA decoder for a stream of a known size, whose output is its whole dictionary. */
#include "image/lzma.h"

#include "base/macros.h"

#include <stdlib.h>
#include <string.h>

enum { STATES = 12, FIRST_MATCH_STATE = 7, POSITIONS = 16, LITERAL_ODDS = 0x300, ODDS_BITS = 11, HEADER_SIZE = 5 };
enum { FIRST_LONG_SLOT = 14, ALIGN_BITS = 4, SHORTEST_MATCH = 2 };

/* How likely a bit is to be 0, out of 1 << ODDS_BITS. */
typedef uint16_t Odds;

typedef struct {
    Odds is_long, is_longer, low[POSITIONS][8], middle[POSITIONS][8], high[256];
} LengthModel;

typedef struct {
    Odds is_match[STATES][POSITIONS], is_whole_repeat[STATES][POSITIONS];
    Odds is_repeat[STATES], is_older[3][STATES];
    Odds slots[4][64], near[128], alignment[1 << ALIGN_BITS];
    LengthModel lengths, repeat_lengths;
    Odds literals[];
} Model;

typedef struct {
    const uint8_t *next, *end;
    uint32_t range, code;
    bool has_run_out;
} Coder;

ALWAYS_INLINE void refill(Coder *coder)
{
    if (coder->range >> 24)
        return;
    coder->has_run_out |= coder->next == coder->end;
    coder->range <<= 8;
    coder->code = coder->code << 8 | (coder->has_run_out ? 0 : *coder->next++);
}

ALWAYS_INLINE uint32_t take_bit(Coder *coder, Odds *odds)
{
    refill(coder);
    uint32_t bound = (coder->range >> ODDS_BITS) * *odds;
    if (coder->code < bound) {
        coder->range = bound;
        *odds += ((1 << ODDS_BITS) - *odds) >> 5;
        return 0;
    }
    coder->range -= bound;
    coder->code -= bound;
    *odds -= *odds >> 5;
    return 1;
}

/* The highest bit comes first. */
ALWAYS_INLINE uint32_t take_tree(Coder *coder, Odds *tree, int bits)
{
    uint32_t node = 1;
    for (int i = 0; i < bits; i++)
        node = node << 1 | take_bit(coder, &tree[node]);
    return node - (1U << bits);
}

static uint32_t take_reversed_tree(Coder *coder, Odds *tree, int bits)
{
    uint32_t forwards = take_tree(coder, tree, bits), value = 0;
    for (int i = 0; i < bits; i++)
        value = value << 1 | (forwards >> i & 1);
    return value;
}

static uint32_t take_even_bits(Coder *coder, int bits)
{
    uint32_t value = 0;
    for (int i = 0; i < bits; i++) {
        refill(coder);
        coder->range >>= 1;
        bool is_set = coder->code >= coder->range;
        coder->code -= is_set ? coder->range : 0;
        value = value << 1 | is_set;
    }
    return value;
}

/* Less SHORTEST_MATCH. */
static uint32_t take_length(Coder *coder, LengthModel *model, size_t position)
{
    if (!take_bit(coder, &model->is_long))
        return take_tree(coder, model->low[position], 3);
    return take_bit(coder, &model->is_longer) ? 16 + take_tree(coder, model->high, 8)
                                              : 8 + take_tree(coder, model->middle[position], 3);
}

/* Less 1. */
static uint32_t take_distance(Coder *coder, Model *model, uint32_t length)
{
    uint32_t slot = take_tree(coder, model->slots[MIN(length, 3)], 6);
    if (slot < 4)
        return slot;
    int bits = (int)(slot / 2) - 1;
    uint32_t base = (2 | (slot & 1)) << bits;
    if (slot < FIRST_LONG_SLOT)
        return base + take_reversed_tree(coder, model->near + base - slot, bits);
    base += take_even_bits(coder, bits - ALIGN_BITS) << ALIGN_BITS;
    return base + take_reversed_tree(coder, model->alignment, ALIGN_BITS);
}

/* After a match, the byte that would have continued it guides the bits for as long as they agree. */
ALWAYS_INLINE uint8_t take_literal(Coder *coder, Odds *odds, const uint8_t *guide)
{
    uint32_t node = 1;
    for (int shift = 7; guide && shift >= 0; shift--) {
        uint32_t expected = *guide >> shift & 1;
        node = node << 1 | take_bit(coder, &odds[(1 + expected) * 256 + node]);
        guide = (node & 1) == expected ? guide : NULL;
    }
    while (node < 256)
        node = node << 1 | take_bit(coder, &odds[node]);
    return (uint8_t)node;
}

/* Gives its length, and leaves its distance first among the recent ones. */
static uint32_t take_match(Coder *coder, Model *model, int *state, uint32_t recent[4], size_t position)
{
    int before = *state, age = 0;
    bool follows_literal = before < FIRST_MATCH_STATE;
    if (!take_bit(coder, &model->is_repeat[before])) {
        uint32_t length = take_length(coder, &model->lengths, position);
        memmove(recent + 1, recent, 3 * sizeof *recent);
        recent[0] = take_distance(coder, model, length);
        *state = follows_literal ? 7 : 10;
        return length + SHORTEST_MATCH;
    }
    while (age < 3 && take_bit(coder, &model->is_older[age][before]))
        age++;
    if (age == 0 && !take_bit(coder, &model->is_whole_repeat[before][position])) {
        *state = follows_literal ? 9 : 11;
        return 1;
    }
    uint32_t distance = recent[age];
    memmove(recent + 1, recent, (size_t)age * sizeof *recent);
    recent[0] = distance;
    *state = follows_literal ? 8 : 11;
    return take_length(coder, &model->repeat_lengths, position) + SHORTEST_MATCH;
}

static bool expand(Coder coder, Model *model, int properties, uint8_t *out, size_t size)
{
    const int context_bits = properties % 9;
    const size_t literal_mask = ((size_t)1 << properties / 9 % 5) - 1,
                 position_mask = ((size_t)1 << properties / 45) - 1;
    uint32_t recent[4] = {0};
    int state = 0;
    for (size_t at = 0; at < size && !coder.has_run_out;) {
        if (!take_bit(&coder, &model->is_match[state][at & position_mask])) {
            size_t context = (at & literal_mask) << context_bits | (size_t)(at ? out[at - 1] : 0) >> (8 - context_bits);
            out[at] = take_literal(&coder, model->literals + context * LITERAL_ODDS,
                                   state < FIRST_MATCH_STATE ? NULL : out + at - recent[0] - 1);
            state = state < 4 ? 0 : state < 10 ? state - 3 : state - 6;
            at++;
            continue;
        }
        size_t end = at + take_match(&coder, model, &state, recent, at & position_mask);
        if (recent[0] >= at)
            return false;
        for (end = MIN(end, size); at < end; at++)
            out[at] = out[at - recent[0] - 1];
    }
    return !coder.has_run_out;
}

RelumeStatus lzma_expand(RelumeBytes record, uint8_t *out, size_t size)
{
    /* The coder starts with a zero and four bytes. */
    if (record.size < HEADER_SIZE + 5 || record.data[0] >= 9 * 5 * 5 || record.data[HEADER_SIZE])
        return RELUME_ERR_BAD_DATA;
    int properties = record.data[0];
    size_t count = sizeof(Model) / sizeof(Odds) + ((size_t)LITERAL_ODDS << (properties % 9 + properties / 9 % 5));
    Odds *odds = malloc(count * sizeof *odds);
    if (!odds)
        return RELUME_ERR_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        odds[i] = 1 << (ODDS_BITS - 1);
    Coder coder = {record.data + HEADER_SIZE + 1, record.data + record.size, UINT32_MAX, 0, false};
    for (int i = 0; i < 4; i++)
        coder.code = coder.code << 8 | *coder.next++;
    bool is_whole = expand(coder, (Model *)odds, properties, out, size);
    free(odds);
    return is_whole ? RELUME_OK : RELUME_ERR_BAD_DATA;
}
