/* Turns coloured and textured rectangles, under any transform, into clipped items. */
#include "plan/blitter.h"

#include <string.h>

/* The sprites come from another core. */
#define PREFETCHED_FLOATS 256

/* A texture as one run of boxes uses it, with the plan's index for the level that was used last. */
typedef struct {
    Content *content;
    int level;
    uint32_t image;
} Sampler;

bool box_area(const Matrix *m, const RelumeRect *rect, Area *area)
{
    *area = matrix_apply_area(m, (Area){rect->x, rect->y, rect->x + rect->width, rect->y + rect->height});
    return fabs(m->b * rect->width) + fabs(m->c * rect->height) < NEGLIGIBLE ||
           fabs(m->a * rect->width) + fabs(m->d * rect->height) < NEGLIGIBLE;
}

/* Measures the box in pixels from the first one of the bounds, so that a huge box keeps exact edges. */
static bool box_shape(const Matrix *matrix, const RelumeRect *rect, PixelRect bounds, Item *item)
{
    Matrix inverse = invert_at(matrix, bounds);
    double per_u = 1 / hypot(inverse.a, inverse.c), per_v = 1 / hypot(inverse.b, inverse.d);
    double left = (rect->x - inverse.e) * per_u, right = (rect->x + rect->width - inverse.e) * per_u;
    double top = (rect->y - inverse.f) * per_v, bottom = (rect->y + rect->height - inverse.f) * per_v;
    if (!(fabs(right - left) > NEGLIGIBLE && fabs(bottom - top) > NEGLIGIBLE))
        return false;
    item->bounds = bounds;
    set_mapping(item, &(Matrix){inverse.a * per_u, inverse.b * per_v, inverse.c * per_u, inverse.d * per_v, 0, 0},
                &(Area){CLAMP(MIN(left, right), -FAR, FAR), CLAMP(MIN(top, bottom), -FAR, FAR),
                        CLAMP(MAX(left, right), -FAR, FAR), CLAMP(MAX(top, bottom), -FAR, FAR)});
    return true;
}

void box_fill_clip(Planner *planner, Pixel color)
{
    if (color && !pixel_rect_is_empty(planner->state.clip.outer))
        planner_draw(planner, &(Item){.kind = ITEM_FILL, .bounds = planner->state.clip.outer, .color = color});
}

void box_fill(Planner *planner, const RelumeRect *rect, Pixel color)
{
    DrawState *state = &planner->state;
    Area area;
    bool upright = box_area(&state->matrix, rect, &area);
    Clip outside = state->clip, inside = clip_intersect(&outside, area);
    Item item = {.kind = ITEM_BOX, .color = color};
    if (upright) {
        state->clip = inside;
        box_fill_clip(planner, color);
        state->clip = outside;
    } else if (color && !pixel_rect_is_empty(inside.outer) && box_shape(&state->matrix, rect, inside.outer, &item)) {
        planner_draw(planner, &item);
    }
}

static bool use_level(Planner *planner, Sampler *sampler, int level)
{
    bool is_found = planner_find_image(planner, sampler->content, level, &sampler->image);
    sampler->level = is_found ? level : -1;
    return is_found;
}

/*
 * The level whose texels are nearest in size to a pixel, among those that still resolve the source. An image that is
 * squeezed one way keeps its detail the other way.
 */
int box_choose_level(const Content *content, const Matrix *to_texels, PixelRect texels)
{
    const Matrix *m = to_texels;
    double across = m->a * m->a + m->b * m->b, down = m->c * m->c + m->d * m->d;
    double squared_step = MIN(MAX(across, down), 2 * MIN(across, down));
    int level = 0;
    while (level + 1 < content->image.level_count && squared_step > (double)(2U << 2 * level) &&
           !pixel_rect_is_empty(image_texels_within(&content->image, texels, level + 1)))
        level++;
    return level;
}

static Pixel pixel_multiply(Pixel a, Pixel b)
{
    Pixel product = 0;
    for (int shift = 0; shift < 32; shift += 8)
        product |= multiply_255(a >> shift & 0xff, b >> shift & 0xff) << shift;
    return product;
}

static void draw_color_texture(Planner *planner, const Matrix *matrix, const Area *source, Pixel color)
{
    Matrix before = planner->state.matrix;
    planner->state.matrix = *matrix;
    box_fill(planner, &(RelumeRect){source->x0, source->y0, source->x1 - source->x0, source->y1 - source->y0}, color);
    planner->state.matrix = before;
}

ALWAYS_INLINE bool lies_on_pixels(const Matrix *m, const Area *source)
{
    const double slack = NEGLIGIBLE / RELUME_MAX_SIDE;
    return fabs(m->a - 1) + fabs(m->b) + fabs(m->c) + fabs(m->d - 1) < slack && is_whole(m->e) && is_whole(m->f) &&
           is_whole(source->x0) && is_whole(source->y0) && is_whole(source->x1) && is_whole(source->y1);
}

/* Sets the mapping of an item that is resampled, and returns its level, or -1 if it covers nothing. */
ALWAYS_INLINE int map_resampled(Item *item, const Content *content, const Matrix *matrix, const Area *source)
{
    Matrix m = invert_at(matrix, item->bounds);
    /* This refuses a box thinner than a trace, and with it every matrix that has no inverse or is not finite. */
    if (!((fabs(m.a) + fabs(m.c)) * NEGLIGIBLE < source->x1 - source->x0 &&
          (fabs(m.b) + fabs(m.d)) * NEGLIGIBLE < source->y1 - source->y0 && fabs(m.e) + fabs(m.f) < 1e15))
        return -1;
    int level = content->image.level_count > 1 ? box_choose_level(content, &m, item->texels) : 0;
    double k = 1;
    if (level) {
        item->texels = image_texels_within(&content->image, item->texels, level);
        k = 1.0 / (1 << level);
    }
    double x = item->texels.x0, y = item->texels.y0;
    set_mapping(item, &(Matrix){m.a * k, m.b * k, m.c * k, m.d * k, m.e * k - x, m.f * k - y},
                &(Area){source->x0 * k - x, source->y0 * k - y, source->x1 * k - x, source->y1 * k - y});
    return level;
}

/* For a source so thin that it rounds to no texel. It may yet be stretched over many pixels. */
static PixelRect texels_around(const Content *content, const Area *source)
{
    if (!(source->x0 < source->x1 && source->y0 < source->y1))
        return (PixelRect){0};
    int x = MIN(round_down(source->x0), content->width - 1), y = MIN(round_down(source->y0), content->height - 1);
    return pixel_rect(x, y, MAX(round_up(source->x1), x + 1), MAX(round_up(source->y1), y + 1));
}

ALWAYS_INLINE void draw_blit(Planner *planner, Sampler *sampler, Placed at, Pixel tint)
{
    if (!planner_shows(planner, at) || (sampler->level != 0 && !use_level(planner, sampler, 0)))
        return;
    Blitter blitter = blitter_begin(planner);
    if (blitter_add(&blitter, at, sampler->image, tint))
        blitter_end(&blitter, planner);
    else
        planner_blit(planner, at, sampler->image, tint);
}

/* `matrix` takes the texture's pixels to the device. What `source` has outside the texture is transparent. */
ALWAYS_INLINE void draw_image(Planner *planner, Sampler *sampler, const Matrix *matrix, Area source, Pixel tint)
{
    const Content *content = sampler->content;
    PixelRect texels = cut_area(&source, &(Area){0, 0, content->width, content->height});
    if (pixel_rect_is_empty(texels))
        texels = texels_around(content, &source);
    if (!tint || pixel_rect_is_empty(texels))
        return;
    if (content_is_color(content)) {
        draw_color_texture(planner, matrix, &source, pixel_multiply(content->color, tint));
        return;
    }
    Area area = matrix_apply_area(matrix, source);
    Item item = {.bounds = cut_area(&area, &planner->state.clip.area),
                 .texels = texels,
                 .color = tint,
                 .kind = planner->state.nearest ? ITEM_NEAREST : ITEM_LINEAR};
    if (pixel_rect_is_empty(item.bounds))
        return;
    if (lies_on_pixels(matrix, &source)) {
        int x = (int)(matrix->e + FAR + 0.5) - (int)FAR, y = (int)(matrix->f + FAR + 0.5) - (int)FAR;
        draw_blit(planner, sampler, (Placed){x + texels.x0, y + texels.y0, texels}, tint);
        return;
    }
    int level = map_resampled(&item, content, matrix, &source);
    if (level < 0 || (level != sampler->level && !use_level(planner, sampler, level)))
        return;
    item.image = sampler->image;
    planner_draw(planner, &item);
}

/* Whether the texture has pixels, and the transform keeps the size of `per_texel` of its units at one pixel. */
static bool keeps_texels(const Planner *planner, const Content *content, Point per_texel)
{
    const Matrix *m = &planner->state.matrix;
    return m->a * per_texel.x == 1 && m->d * per_texel.y == 1 && m->b == 0 && m->c == 0 && !content_is_color(content);
}

/* False unless it is exactly whole, and near. Adding this step leaves no fraction, and the integer in the low bits. */
ALWAYS_INLINE bool take_whole(double value, int *whole)
{
    const double step = 0x3p51, rounded = value + step;
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    *whole = (int)(uint32_t)bits;
    return rounded - step == value && fabs(value) < FAR;
}

/* False unless it is exactly some of the texture's texels. */
ALWAYS_INLINE bool take_texels(const Content *content, RelumeRect source, PixelRect *texels)
{
    int x, y, width, height;
    if (!take_whole(source.x, &x) || !take_whole(source.y, &y) || !take_whole(source.width, &width) ||
        !take_whole(source.height, &height))
        return false;
    *texels = pixel_rect(x, y, x + width, y + height);
    return (x | y) >= 0 && width > 0 && height > 0 && x + width <= content->width && y + height <= content->height;
}

/* Most sprites are whole texels on whole pixels, and draw_image would take several times as long to see that. */
ALWAYS_INLINE bool take_corner(const Matrix *m, Point corner, Placed *at)
{
    return take_whole(m->a * corner.x + m->e, &at->x) && take_whole(m->d * corner.y + m->f, &at->y);
}

void box_texture(Planner *planner, const BoundTexture *texture, const TextureOp *op)
{
    RelumeRect source =
        op->has_source ? op->source : (RelumeRect){0, 0, texture->content->width, texture->content->height};
    double across = isnan(op->place.width) ? 1 / texture->scale : op->place.width / source.width;
    double down = isnan(op->place.height) ? 1 / texture->scale : op->place.height / source.height;
    Sampler sampler = {texture->content, -1, 0};
    Placed at;
    if (keeps_texels(planner, texture->content, (Point){across, down}) &&
        take_texels(texture->content, source, &at.texels) &&
        take_corner(&planner->state.matrix, (Point){op->place.x, op->place.y}, &at)) {
        draw_blit(planner, &sampler, at, PIXEL_WHITE);
        return;
    }
    Matrix matrix =
        matrix_multiply(&planner->state.matrix,
                        &(Matrix){across, 0, 0, down, op->place.x - source.x * across, op->place.y - source.y * down});
    draw_image(planner, &sampler, &matrix,
               (Area){source.x, source.y, source.x + source.width, source.y + source.height}, PIXEL_WHITE);
}

static void draw_sprite(Planner *planner, Sampler *sampler, double k, const float *t, const float *source, Pixel tint)
{
    double x = source[0], y = source[1], x1 = x + source[2], y1 = y + source[3];
    Matrix own = {t[0] * k, t[1] * k, t[2] * k, t[3] * k, t[4], t[5]};
    own.e -= own.a * x + own.c * y;
    own.f -= own.b * x + own.d * y;
    if (!isfinite(own.e + own.f + x1 + y1))
        return;
    Matrix matrix = matrix_multiply(&planner->state.matrix, &own);
    draw_image(planner, sampler, &matrix, (Area){x, y, x1, y1}, tint);
}

/* Adds those from `i` on for as long as they need no more than a blitter, and gives the index of the next. */
ALWAYS_INLINE size_t blit_sprites(Planner *planner, const Sampler sampler, const RelumeSprites sprites, size_t i)
{
    static const float unturned[4] = {1, 0, 0, 1};
    const Matrix matrix = planner->state.matrix;
    Blitter blitter = blitter_begin(planner);
    Placed at = {.texels = pixel_rect(0, 0, sampler.content->width, sampler.content->height)};
    for (; i < sprites.count; i++) {
        const float *t = sprites.transforms + 6 * i, *source = sprites.sources ? sprites.sources + 4 * i : NULL;
        Pixel tint = sprites.tints ? pixel_from_color(sprites.tints[i]) : PIXEL_WHITE;
        __builtin_prefetch(t + PREFETCHED_FLOATS);
        // NOLINTNEXTLINE(*-memory-comparison,cert-exp42-c,cert-flp37-c): a negative zero only goes the longer way
        if (memcmp(t, unturned, sizeof unturned) != 0 || !take_corner(&matrix, (Point){t[4], t[5]}, &at) ||
            (source &&
             !take_texels(sampler.content, (RelumeRect){source[0], source[1], source[2], source[3]}, &at.texels)) ||
            (tint && !blitter_add(&blitter, at, sampler.image, tint)))
            break;
    }
    blitter_end(&blitter, planner);
    return i;
}

void box_sprites(Planner *planner, const BoundTexture *texture, const RelumeSprites *sprites)
{
    Sampler sampler = {texture->content, -1, 0};
    const float whole[4] = {0, 0, (float)texture->content->width, (float)texture->content->height};
    const double k = 1 / texture->scale;
    const bool may_blit = keeps_texels(planner, texture->content, (Point){k, k});
    const RelumeSprites all = *sprites;
    for (size_t i = 0; i < all.count; i++) {
        if (may_blit && sampler.level == 0 && all.transforms[6 * i] == 1)
            i = all.sources || all.tints
                    ? blit_sprites(planner, sampler, all, i)
                    : blit_sprites(planner, sampler, (RelumeSprites){all.count, all.transforms, NULL, NULL}, i);
        if (i < all.count)
            draw_sprite(planner, &sampler, k, all.transforms + 6 * i, all.sources ? all.sources + 4 * i : whole,
                        all.tints ? pixel_from_color(all.tints[i]) : PIXEL_WHITE);
    }
}
