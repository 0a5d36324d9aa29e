/* Resampling of premultiplied pixels with a Catmull-Rom filter, which is widened to shrink without aliasing. */
#include "image/resample.h"

#include "base/error.h"
#include "base/processor.h"
#include "base/thread.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FILTER_RADIUS 2
#define CHANNELS 4

typedef float Channels __attribute__((vector_size(CHANNELS * sizeof(float))));

/* For each pixel along one side of the result: `taps` weights, of the source pixels from `first` on. */
typedef struct {
    int taps;
    int32_t *first;
    float *weights;
} Filter;

PixelSize size_fit(PixelSize size, PixelSize limit)
{
    int64_t width = limit.width ? MIN(limit.width, size.width) : size.width;
    int64_t height = limit.height ? MIN(limit.height, size.height) : size.height;
    if (width * size.height < height * size.width)
        height = (width * size.height + size.width / 2) / size.width;
    else
        width = (height * size.width + size.height / 2) / size.height;
    return (PixelSize){(int32_t)MAX(width, 1), (int32_t)MAX(height, 1)};
}

static float catmull_rom(double distance)
{
    double x = fabs(distance);
    return (float)(x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0);
}

static bool filter_init(Filter *filter, int32_t available, double extent, int32_t count)
{
    double step = extent / count, spread = MAX(step, 1), radius = FILTER_RADIUS * spread;
    int taps = filter->taps = MIN((int)ceil(2 * radius), available);
    filter->first = calloc((size_t)count, sizeof *filter->first);
    filter->weights = calloc((size_t)count * (size_t)taps, sizeof *filter->weights);
    if (!filter->first || !filter->weights)
        return false;
    for (ptrdiff_t i = 0; i < count; i++) {
        double centre = ((double)i + 0.5) * step - 0.5;
        int first = filter->first[i] = MIN(MAX((int)floor(centre - radius) + 1, 0), available - taps);
        float *weights = filter->weights + i * taps, total = 0;
        for (int tap = 0; tap < taps; tap++)
            total += weights[tap] = catmull_rom((first + tap - centre) / spread);
        for (int tap = 0; tap < taps; tap++)
            weights[tap] /= total;
    }
    return true;
}

static void filter_finish(Filter *filter)
{
    free(filter->first);
    free(filter->weights);
}

/* The filter overshoots at edges, and a colour must not exceed its alpha. */
ALWAYS_INLINE Pixel to_pixel(Channels sum)
{
    typedef int32_t Integers __attribute__((vector_size(sizeof(Channels))));
    Integers rounded = __builtin_convertvector(sum + 0.5F, Integers);
    int32_t alpha = MIN(MAX(rounded[3], 0), 255);
    Pixel pixel = (Pixel)alpha;
    for (int channel = 2; channel >= 0; channel--)
        pixel = pixel << 8 | (Pixel)MIN(MAX(rounded[channel], 0), alpha);
    return pixel;
}

/* Down first, as that pass reads every source pixel and runs on whole vectors. `sums` has room for a source row. */
ALWAYS_INLINE void make_row(const Bitmap *to, const Bitmap *from, const Filter filters[2], int y, float *restrict sums)
{
    const Filter *across = &filters[0], *down = &filters[1];
    size_t length = (size_t)from->width * CHANNELS;
    memset(sums, 0, length * sizeof *sums);
    for (int tap = 0; tap < down->taps; tap++) {
        const uint8_t *row = (const uint8_t *)bitmap_at(from, 0, down->first[y] + tap);
        float weight = down->weights[(ptrdiff_t)y * down->taps + tap];
        for (size_t i = 0; i < length; i++)
            sums[i] += weight * (float)row[i];
    }
    Pixel *out = bitmap_at(to, 0, y);
    const float *weight = across->weights;
    for (int x = 0, width = to->width, taps = across->taps; x < width; x++) {
        const float *column = sums + (ptrdiff_t)across->first[x] * CHANNELS;
        Channels sum = {0}, value;
        for (int tap = 0; tap < taps; tap++, column += CHANNELS) {
            memcpy(&value, column, sizeof value);
            sum += value * *weight++;
        }
        out[x] = to_pixel(sum);
    }
}

#ifdef __x86_64__
__attribute__((target("avx2"))) static void make_row_avx2(const Bitmap *to, const Bitmap *from, const Filter filters[2],
                                                          int y, float *sums)
{
    make_row(to, from, filters, y, sums);
}
#endif

static RelumeStatus make_rows(const Bitmap *to, const Bitmap *from, const Filter filters[2], float *sums,
                              RelumeError *error)
{
    for (int y = 0; y < to->height; y++) {
        if (thread_is_interrupted())
            return FAIL_INTERRUPTED(error);
#ifdef __x86_64__
        if (processor_set() >= SET_AVX2) {
            make_row_avx2(to, from, filters, y, sums);
            continue;
        }
#endif
        make_row(to, from, filters, y, sums);
    }
    return RELUME_OK;
}

static RelumeStatus resample(Bitmap *to, const Bitmap *from, double across, double down, PixelSize size,
                             RelumeError *error)
{
    *to = (Bitmap){0};
    RelumeStatus status = bitmap_init(to, size.width, size.height, error);
    if (status)
        return status;
    if (size.width == across && size.height == down) {
        bitmap_copy(to, 0, 0, &(Bitmap){from->pixels, size.width, size.height, from->stride});
        return RELUME_OK;
    }
    Filter filters[2] = {0};
    float *sums = malloc((size_t)from->width * CHANNELS * sizeof *sums);
    bool has_memory = sums && filter_init(&filters[0], from->width, across, size.width) &&
                      filter_init(&filters[1], from->height, down, size.height);
    status = has_memory ? make_rows(to, from, filters, sums, error) : FAIL_MEMORY(error);
    filter_finish(&filters[0]);
    filter_finish(&filters[1]);
    free(sums);
    if (status)
        bitmap_finish(to);
    return status;
}

RelumeStatus bitmap_resample(Bitmap *to, const Bitmap *from, int32_t width, int32_t height, RelumeError *error)
{
    return resample(to, from, from->width, from->height, (PixelSize){width, height}, error);
}

RelumeStatus bitmap_resize(Bitmap *bitmap, double across, double down, PixelSize size, RelumeError *error)
{
    if (size.width == bitmap->width && size.height == bitmap->height)
        return RELUME_OK;
    Bitmap resized;
    RelumeStatus status = resample(&resized, bitmap, across, down, size, error);
    if (!status) {
        bitmap_finish(bitmap);
        *bitmap = resized;
    }
    return status;
}
