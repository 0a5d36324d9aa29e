/* Turns gradients and patterns into items. */
#include "plan/planner.h"

#include "base/hash.h"

#define MIN_RAMP (2 * RAMP_WIDTH)
#define MAX_RAMP (128 * RAMP_WIDTH)

/* Keeps the executors' squares finite. A paint that is squeezed further is far finer than a pixel. */
#define MAX_STEP 1e12

static Pixel mix_stops(const ColorStop *before, const ColorStop *after, double at)
{
    float fraction =
        after->offset > before->offset ? (float)(at - before->offset) / (after->offset - before->offset) : 0;
    float channels[4];
    for (int i = 0; i < 4; i++) {
        float from = (float)(before->color >> 8 * i & 0xff), to = (float)(after->color >> 8 * i & 0xff);
        channels[i] = from + (to - from) * fraction;
    }
    float alpha = channels[0] / 255;
    Pixel pixel = (uint32_t)(255 * alpha + 0.5F) << 24;
    for (int i = 1; i < 4; i++)
        pixel |= (uint32_t)(MIN(channels[i], 255) * alpha + 0.5F) << 8 * (i - 1);
    return pixel;
}

/* The offsets that a ramp holds. */
typedef struct {
    double first, last;
} Range;

static void fill_ramp(Pixel *ramp, int size, Range range, const ColorStop *stops, size_t count)
{
    size_t next = 0;
    for (int i = 0; i < size; i++) {
        double at = range.first + (range.last - range.first) * (i - 0.5) / (size - 2);
        while (next < count && stops[next].offset <= at)
            next++;
        ramp[i] = mix_stops(&stops[next ? next - 1 : 0], &stops[MIN(next, count - 1)], at);
    }
}

/* The ramp has two texels or more for each of the pixels that it spans. */
static bool use_ramp(Planner *planner, const Paint *paint, Range range, double pixels, Item *item)
{
    int size = MIN_RAMP;
    while (size < MAX_RAMP && size < 2 * pixels && planner->stock_used < MAX_STOCK_USED)
        size *= 2;
    Stock *stock = &planner->plan->stock;
    uint64_t key = hash_key(hash_bytes(hash_bytes((uint64_t)size, &range, sizeof range), stored_stops(paint),
                                       paint->stop_count * sizeof(ColorStop)));
    Stocked *ramp = stock_find(stock, key);
    if (!ramp && (ramp = stock_add(stock, key, RAMP_WIDTH, size / RAMP_WIDTH)))
        fill_ramp(stocked_bitmap(ramp)->pixels, size, range, stored_stops(paint), paint->stop_count);
    if (!planner_use_stocked(planner, ramp))
        return false;
    item->image = ramp->image;
    item->texels = ramp->texels;
    return true;
}

static bool map_paint(Item *item, const Matrix *to_device, Matrix *inverse)
{
    *inverse = invert_at(to_device, item->bounds);
    const Matrix *m = inverse;
    return fabs(m->a) + fabs(m->b) + fabs(m->c) + fabs(m->d) < MAX_STEP && isfinite(m->e) && isfinite(m->f);
}

/* No ramp has the texels for a very long linear gradient, so it gets those of the part that the item shows. */
static Range narrow_range(const Item *item, Matrix *inverse)
{
    double across = inverse->a * pixel_rect_width(item->bounds), down = inverse->c * pixel_rect_height(item->bounds);
    Range range = {MAX(inverse->e + MIN(across, 0) + MIN(down, 0), 0),
                   MIN(inverse->e + MAX(across, 0) + MAX(down, 0), 1)};
    double length = range.last - range.first;
    if (!(length > 0))
        return (Range){0, 1};
    *inverse = matrix_multiply(&(Matrix){1 / length, 0, 0, 1, -range.first / length, 0}, inverse);
    return range;
}

/* Its space has `from` at the origin, and is turned and scaled so that the executors need few numbers. */
static bool paint_gradient(Planner *planner, const Paint *paint, const Matrix *to_device, Item *item)
{
    Point axis = {paint->to.x - paint->from.x, paint->to.y - paint->from.y};
    double distance = hypot(axis.x, axis.y), growth = paint->end - paint->start, reach = 1;
    item->kind = ITEM_AXIAL;
    if (paint->kind == PAINT_CONIC) {
        item->kind = ITEM_CONIC;
        axis = (Point){cos(paint->start), sin(paint->start)};
    } else if (paint->kind == PAINT_RADIAL) {
        double unit = MAX(distance, fabs(growth));
        if (!(unit > 0 && fabs(paint->start) < unit * MAX_STEP))
            return false;
        bool touch = fabs(distance - fabs(growth)) < unit * 1e-6;
        item->kind = ITEM_RADIAL;
        item->p0 = touch ? 1 : (float)(distance / unit);
        item->p1 = (float)(paint->start / unit);
        item->p2 = (float)(touch ? copysign(1, growth) : growth / unit);
        axis = distance > 0 ? (Point){axis.x / distance * unit, axis.y / distance * unit} : (Point){unit, 0};
        reach = 2;
    }
    Matrix m = matrix_multiply(to_device, &(Matrix){axis.x, axis.y, -axis.y, axis.x, paint->from.x, paint->from.y});
    Matrix inverse;
    if (!paint->stop_count || !map_paint(item, &m, &inverse))
        return false;
    double pixels = reach * MAX(hypot(m.a, m.b), hypot(m.c, m.d));
    Range range = item->kind == ITEM_AXIAL && 2 * pixels > MAX_RAMP ? narrow_range(item, &inverse) : (Range){0, 1};
    pixels *= range.last - range.first;
    inverse.e = CLAMP(inverse.e, -MAX_STEP, MAX_STEP);
    inverse.f = CLAMP(inverse.f, -MAX_STEP, MAX_STEP);
    set_steps(item, &inverse);
    if (paint->kind == PAINT_CONIC)
        pixels = 2 * M_PI *
                 (hypot(item->bounds.x0 - m.e, item->bounds.y0 - m.f) + pixel_rect_width(item->bounds) +
                  pixel_rect_height(item->bounds));
    return use_ramp(planner, paint, range, pixels, item);
}

/* Content of one colour has no pixels, so one texel stands for it. */
static bool use_texel(Planner *planner, Pixel color, Item *item)
{
    Stock *stock = &planner->plan->stock;
    uint64_t key = hash_key(hash_mix(1, color));
    Stocked *texel = stock_find(stock, key);
    if (!texel && (texel = stock_add(stock, key, 1, 1)))
        *stocked_bitmap(texel)->pixels = color;
    if (!planner_use_stocked(planner, texel))
        return false;
    item->image = texel->image;
    return true;
}

static bool paint_pattern(Planner *planner, const Paint *paint, Content *content, const Matrix *to_device, Item *item)
{
    bool is_color = content_is_color(content);
    Matrix inverse;
    if (!map_paint(item, to_device, &inverse))
        return false;
    int level = is_color ? 0 : box_choose_level(content, &inverse, pixel_rect(0, 0, content->width, content->height));
    int width = is_color ? 1 : content->image.levels[level].bitmap.width;
    int height = is_color ? 1 : content->image.levels[level].bitmap.height;
    Matrix m = matrix_multiply(to_device,
                               &(Matrix){(double)content->width / width, 0, 0, (double)content->height / height, 0, 0});
    inverse = invert_at(&m, item->bounds);
    bool across = paint->pattern_flags & PATTERN_REPEATS_X, down = paint->pattern_flags & PATTERN_REPEATS_Y;
    inverse.e = across ? fmod(inverse.e, width) : CLAMP(inverse.e, -MAX_STEP, MAX_STEP);
    inverse.f = down ? fmod(inverse.f, height) : CLAMP(inverse.f, -MAX_STEP, MAX_STEP);
    bool lies_on_pixels = m.a == 1 && m.b == 0 && m.c == 0 && m.d == 1 && is_whole(m.e) && is_whole(m.f);
    set_steps(item, &inverse);
    item->kind = ITEM_PATTERN;
    item->texels = pixel_rect(0, 0, width, height);
    item->p0 = across;
    item->p1 = down;
    item->p2 = paint->pattern_flags & PATTERN_NEAREST || is_color || lies_on_pixels ? 1 : 0;
    if (is_color)
        return use_texel(planner, content->color, item);
    uint32_t image = 0;
    bool is_found = planner_find_image(planner, content, level, &image);
    item->image = image;
    return is_found;
}

bool paint_item(Planner *planner, const Paint *paint, const Slots *slots, Item *item)
{
    Matrix to_device = matrix_multiply(&planner->state.matrix, &paint->matrix);
    return paint->kind == PAINT_PATTERN
               ? paint_pattern(planner, paint, slots_find(slots, (uint32_t)paint->texture)->content, &to_device, item)
               : paint_gradient(planner, paint, &to_device, item);
}
