/* Vector types as wide as the instruction set being compiled, and the few operations that C's operators lack. */
#pragma once

#include "base/macros.h"
#include "base/processor.h"

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__AVX512BW__)
#define LANES 16
#define X86(name) _mm512_##name
#define X86_BITS __m512i
#elif defined(__AVX2__)
#define LANES 8
#define X86(name) _mm256_##name
#define X86_BITS __m256i
#elif defined(__SSE4_1__)
#define LANES 4
#define X86(name) _mm_##name
#define X86_BITS __m128i
#else
#define LANES 4
#endif

#ifdef X86
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#define NEON
#endif

typedef float F32 __attribute__((vector_size(LANES * 4)));
typedef int32_t I32 __attribute__((vector_size(LANES * 4)));
typedef uint32_t U32 __attribute__((vector_size(LANES * 4)));
typedef uint16_t U16 __attribute__((vector_size(LANES * 4))); /* two for each pixel */

ALWAYS_INLINE U32 load(const void *from)
{
    U32 vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

/* One byte into each lane. */
ALWAYS_INLINE U32 load_bytes(const uint8_t *from)
{
#if LANES == 16
    return (U32)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from));
#elif LANES == 8
    return (U32)_mm256_cvtepu8_epi32(_mm_loadu_si64(from));
#elif defined(X86)
    return (U32)_mm_cvtepu8_epi32(_mm_loadu_si32(from));
#else
    return (U32){from[0], from[1], from[2], from[3]};
#endif
}

ALWAYS_INLINE void store(void *to, U32 vector)
{
    memcpy(to, &vector, sizeof vector);
}

/* Four lanes from each of LANES / 4 rows. */
ALWAYS_INLINE U32 load_rows(const uint32_t *from, ptrdiff_t stride)
{
#if LANES == 16
    return (U32)_mm512_inserti64x4(
        _mm512_castsi256_si512(_mm256_loadu2_m128i((const void *)(from + stride), (const void *)from)),
        _mm256_loadu2_m128i((const void *)(from + 3 * stride), (const void *)(from + 2 * stride)), 1);
#elif LANES == 8
    return (U32)_mm256_loadu2_m128i((const void *)(from + stride), (const void *)from);
#else
    (void)stride;
    return load(from);
#endif
}

ALWAYS_INLINE void store_rows(uint32_t *to, ptrdiff_t stride, U32 vector)
{
#if LANES == 16
    _mm256_storeu2_m128i((void *)(to + stride), (void *)to, _mm512_castsi512_si256((__m512i)vector));
    _mm256_storeu2_m128i((void *)(to + 3 * stride), (void *)(to + 2 * stride),
                         _mm512_extracti64x4_epi64((__m512i)vector, 1));
#elif LANES == 8
    _mm256_storeu2_m128i((void *)(to + stride), (void *)to, (__m256i)vector);
#else
    (void)stride;
    store(to, vector);
#endif
}

/* Each lane of `low` and then the same of `high`. */
ALWAYS_INLINE void store_pairs(void *to, U32 low, U32 high)
{
#if LANES == 16
    const __m512i order = _mm512_set_epi32(23, 7, 22, 6, 21, 5, 20, 4, 19, 3, 18, 2, 17, 1, 16, 0);
    U32 first = (U32)_mm512_permutex2var_epi32((__m512i)low, order, (__m512i)high);
    U32 second = (U32)_mm512_permutex2var_epi32((__m512i)low, (__m512i)((U32)order + 8), (__m512i)high);
#elif LANES == 8
    __m256i a = _mm256_unpacklo_epi32((__m256i)low, (__m256i)high),
            b = _mm256_unpackhi_epi32((__m256i)low, (__m256i)high);
    U32 first = (U32)_mm256_permute2x128_si256(a, b, 0x20), second = (U32)_mm256_permute2x128_si256(a, b, 0x31);
#else
    U32 first = {low[0], high[0], low[1], high[1]}, second = {low[2], high[2], low[3], high[3]};
#endif
    store(to, first);
    store((uint32_t *)to + LANES, second);
}

ALWAYS_INLINE U32 splat(uint32_t value)
{
    return (U32){0} + value;
}

ALWAYS_INLINE F32 splat_float(float value)
{
    return value - (F32){0};
}

ALWAYS_INLINE I32 lane_numbers(void)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (I32)load(numbers);
}

/* All ones in the first `count` lanes. */
ALWAYS_INLINE U32 first_lanes(int count)
{
    return (U32)(lane_numbers() < count);
}

ALWAYS_INLINE bool is_zero(U32 vector)
{
#if LANES == 16
    return !_mm512_test_epi32_mask((__m512i)vector, (__m512i)vector);
#elif LANES == 8
    return _mm256_testz_si256((__m256i)vector, (__m256i)vector);
#else
    return !(vector[0] | vector[1] | vector[2] | vector[3]);
#endif
}

ALWAYS_INLINE I32 truncate_float(F32 value)
{
    return __builtin_convertvector(value, I32);
}

ALWAYS_INLINE F32 to_float(I32 value)
{
    return __builtin_convertvector(value, F32);
}

/* `condition` has all ones or none in each lane. */
ALWAYS_INLINE F32 choose(I32 condition, F32 yes, F32 no)
{
    return (F32)(((I32)yes & condition) | ((I32)no & ~condition));
}

ALWAYS_INLINE I32 choose_whole(I32 condition, I32 yes, I32 no)
{
    return (I32)choose(condition, (F32)yes, (F32)no);
}

ALWAYS_INLINE I32 lesser(I32 a, I32 b)
{
#ifdef X86
    return (I32)X86(min_epi32)((X86_BITS)a, (X86_BITS)b);
#else
    return choose_whole(a < b, a, b);
#endif
}

ALWAYS_INLINE I32 greater(I32 a, I32 b)
{
#ifdef X86
    return (I32)X86(max_epi32)((X86_BITS)a, (X86_BITS)b);
#else
    return choose_whole(a > b, a, b);
#endif
}

/* Halves go away from zero. */
ALWAYS_INLINE I32 round_float(F32 value)
{
    return truncate_float(value + (F32)(((U32)value & 0x80000000) | (U32)splat_float(0.5F)));
}

ALWAYS_INLINE F32 magnitude(F32 value)
{
    return (F32)((U32)value & 0x7fffffff);
}

/* For values that an int32_t holds. */
ALWAYS_INLINE F32 floor_float(F32 value)
{
    F32 whole = to_float(truncate_float(value));
    return whole + to_float(whole > value);
}

ALWAYS_INLINE F32 square_root(F32 value)
{
#ifdef X86
    return X86(sqrt_ps)(value);
#elif defined(NEON)
    return (F32)vsqrtq_f32((float32x4_t)value);
#else
    return (F32){sqrtf(value[0]), sqrtf(value[1]), sqrtf(value[2]), sqrtf(value[3])};
#endif
}

/* These two give `limit` for a NaN. */
ALWAYS_INLINE F32 at_most(F32 value, F32 limit)
{
#ifdef X86
    return X86(min_ps)(value, limit);
#else
    return choose(value < limit, value, limit);
#endif
}

ALWAYS_INLINE F32 at_least(F32 value, F32 limit)
{
#ifdef X86
    return X86(max_ps)(value, limit);
#else
    return choose(value > limit, value, limit);
#endif
}

ALWAYS_INLINE F32 within(F32 value, float low, float high)
{
    return at_most(at_least(value, splat_float(low)), splat_float(high));
}

/* a * b / 255, correctly rounded, for values up to 255. */
ALWAYS_INLINE U16 times_255ths(U16 a, U16 b)
{
    U16 product = a * b + 128;
#ifdef X86
    return (U16)X86(mulhi_epu16)((X86_BITS)product, X86(set1_epi16)(257));
#else
    return (product + (product >> 8)) >> 8;
#endif
}

/* a * b / 32768, rounded half up, for signed values. */
ALWAYS_INLINE U16 times_fraction(U16 a, U16 b)
{
#ifdef X86
    return (U16)X86(mulhrs_epi16)((X86_BITS)a, (X86_BITS)b);
#elif defined(NEON)
    return (U16)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
#else
    I32 low = (((I32)((U32)a << 16) >> 16) * ((I32)((U32)b << 16) >> 16) + 0x4000) >> 15;
    I32 high = (((I32)a >> 16) * ((I32)b >> 16) + 0x4000) >> 15;
    return (U16)(((U32)low & 0xffff) | (U32)high << 16);
#endif
}

/* The low half of each lane, in both halves. */
ALWAYS_INLINE U16 spread_low(U32 value)
{
#ifdef X86
    U32 order = (U32)(lane_numbers() & 3) * 0x04040404 + 0x01000100;
    return (U16)X86(shuffle_epi8)((X86_BITS)value, (X86_BITS)order);
#else
    return (U16)((value & 0xffff) | value << 16);
#endif
}

/* The alpha of each pixel, in both halves of its lane. */
ALWAYS_INLINE U16 spread_alpha(U32 pixels)
{
#ifdef X86
    U32 order = (U32)(lane_numbers() & 3) * 0x00040004 + 0x80038003;
    return (U16)X86(shuffle_epi8)((X86_BITS)pixels, (X86_BITS)order);
#else
    return spread_low(pixels >> 24);
#endif
}

ALWAYS_INLINE U32 gather(const uint32_t *base, I32 indices)
{
#if LANES == 16
    return (U32)_mm512_i32gather_epi32((__m512i)indices, base, 4);
#elif LANES == 8
    /* On most processors that have no more than AVX2, the instruction that gathers is slower than single loads. */
    volatile uint32_t at[LANES] __attribute__((aligned(32)));
    *(volatile I32 *)at = indices;
    __m256i v[LANES];
    for (int i = 0; i < LANES; i++)
        v[i] = _mm256_broadcastd_epi32(_mm_loadu_si32(base + at[i]));
    for (int i = 0; i < LANES; i += 2)
        v[i] = _mm256_blend_epi32(v[i], v[i + 1], 0xaa);
    return (U32)_mm256_blend_epi32(_mm256_blend_epi32(v[0], v[2], 0xcc), _mm256_blend_epi32(v[4], v[6], 0xcc), 0xf0);
#else
    return (U32){base[indices[0]], base[indices[1]], base[indices[2]], base[indices[3]]};
#endif
}

/* For each lane, the one of `vector` that the low bits of its index name. */
ALWAYS_INLINE U32 permute(U32 vector, I32 indices)
{
#if LANES == 16
    return (U32)_mm512_permutexvar_epi32((__m512i)indices, (__m512i)vector);
#elif LANES == 8
    return (U32)_mm256_permutevar8x32_epi32((__m256i)vector, (__m256i)indices);
#elif defined(X86)
    return (U32)_mm_shuffle_epi8((__m128i)vector, (__m128i)((indices & 3) * 0x04040404 + 0x03020100));
#elif defined(NEON)
    return (U32)vqtbl1q_u8((uint8x16_t)vector, (uint8x16_t)((indices & 3) * 0x04040404 + 0x03020100));
#else
    return (U32){vector[indices[0] & 3], vector[indices[1] & 3], vector[indices[2] & 3], vector[indices[3] & 3]};
#endif
}

#if LANES == 8
ALWAYS_INLINE F32 load_four_pairs(const uint32_t *base, const uint32_t *indices)
{
    __m256i pairs[4];
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_broadcastq_epi64(_mm_loadu_si64(base + indices[i % 2 + i / 2 * 4]));
    return (F32)_mm256_blend_epi32(_mm256_blend_epi32(pairs[0], pairs[1], 0x0c),
                                   _mm256_blend_epi32(pairs[2], pairs[3], 0xc0), 0xf0);
}
#endif

/* The pixel at each of LANES indices, and the one after it. One load fetches both. */
ALWAYS_INLINE void gather_pairs(const uint32_t *base, const uint32_t *indices, U32 *left, U32 *right)
{
#if LANES == 16
    __m512i low = _mm512_i32gather_epi64(_mm256_loadu_si256((const void *)indices), base, 4);
    __m512i high = _mm512_i32gather_epi64(_mm256_loadu_si256((const void *)(indices + 8)), base, 4);
    *left = (U32)_mm512_permutex2var_epi32(low, (__m512i)(lane_numbers() * 2), high);
    *right = (U32)_mm512_permutex2var_epi32(low, (__m512i)(lane_numbers() * 2 + 1), high);
#elif LANES == 8
    F32 low = load_four_pairs(base, indices), high = load_four_pairs(base, indices + 2);
    *left = (U32)_mm256_shuffle_ps(low, high, 0x88);
    *right = (U32)_mm256_shuffle_ps(low, high, 0xdd);
#else
    typedef uint64_t Pairs __attribute__((vector_size(16)));
    uint64_t pairs[4];
    for (int i = 0; i < 4; i++)
        memcpy(&pairs[i], base + indices[i], sizeof pairs[i]);
    U32 low = (U32)(Pairs){pairs[0], pairs[1]}, high = (U32)(Pairs){pairs[2], pairs[3]};
    *left = (U32){low[0], low[2], high[0], high[2]};
    *right = (U32){low[1], low[3], high[1], high[3]};
#endif
}
