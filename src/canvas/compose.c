/* The standard's drawing model. */
#include "canvas/compose.h"

#include "base/error.h"
#include "geometry/vector.h"
#include "plan/item.h"

_Static_assert(RELUME_MAX_SHADOW_BLUR <= 2 * MAX_BLUR, "a shadow's deviation is half its blur");

/* However small a layer is, it costs about as much as this many pixels. */
#define LEAST_LAYER_AREA 256

/* A draw with this many may pass the rasteriser's limit, and must then take no other drawing with it. */
#define RISKY_WORK 16e6

/* Glyphs move to the nearest row, and edges are soft. */
#define INK_MARGIN 2

static Area visible_area(const RelumeCanvas *canvas)
{
    return canvas->state.clip.has_rect ? canvas->state.clip.rect : canvas_area(canvas);
}

bool canvas_can_draw(const RelumeCanvas *canvas)
{
    if (!canvas || area_is_empty(visible_area(canvas)))
        return false;
    const Matrix *m = &canvas->state.transform;
    bool is_moderate = fabs(m->a * m->d - m->b * m->c) > 1e-50 &&
                       fabs(m->a) + fabs(m->b) + fabs(m->c) + fabs(m->d) + fabs(m->e) + fabs(m->f) < 1e50;
    return is_moderate || (matrix_is_finite(m) && matrix_invert(m, &(Matrix){0}));
}

bool canvas_is_within(const RelumeCanvas *canvas, Area area)
{
    const Matrix *m = &canvas->state.transform;
    if (m->b == 0 && m->c == 0) {
        /* A side of width / scale may come back short by a rounding, which no pixel shows. */
        return area_contains(area_grow(matrix_apply_area(m, area), 1e-9), canvas_area(canvas));
    }
    Matrix inverse;
    return isfinite(m->a * m->d - m->b * m->c) && matrix_invert(m, &inverse) &&
           area_contains(area, matrix_apply_area(&inverse, canvas_area(canvas)));
}

static bool has_shadow(const CanvasState *state)
{
    const double *settings = state->settings;
    return (state->shadow_color & 0xff) && (settings[RELUME_SHADOW_BLUR] > 0 || settings[RELUME_SHADOW_OFFSET_X] != 0 ||
                                            settings[RELUME_SHADOW_OFFSET_Y] != 0);
}

int canvas_find_sources(const RelumeCanvas *canvas, Area areas[2])
{
    const CanvasState *state = &canvas->state;
    areas[0] = area_grow(canvas_area(canvas), state->filter ? state->filter->reach : 0);
    Matrix back = {1, 0, 0, 1, -state->settings[RELUME_SHADOW_OFFSET_X], -state->settings[RELUME_SHADOW_OFFSET_Y]};
    double blur = MIN(state->settings[RELUME_SHADOW_BLUR], RELUME_MAX_SHADOW_BLUR);
    areas[1] = area_grow(matrix_apply_area(&back, areas[0]), 2 * blur);
    return 1 + has_shadow(state);
}

static bool is_opaque(const CanvasState *state, const Style *style)
{
    return state->settings[RELUME_GLOBAL_ALPHA] == 1 && !state->filter &&
           (style->brush ? style->brush->is_opaque : (style->color & 0xff) == 0xff);
}

static bool can_lower_alpha(RelumeBlend blend)
{
    return blend == RELUME_DESTINATION_OUT || blend == RELUME_XOR || !blend_is_bounded(blend);
}

static Point shadow_offset(const CanvasState *state)
{
    return (Point){state->settings[RELUME_SHADOW_OFFSET_X], state->settings[RELUME_SHADOW_OFFSET_Y]};
}

/* Such a shadow is the mark again in another colour, and needs no layer. */
static bool has_plain_shadow(const CanvasState *state, const Mark *mark)
{
    return state->settings[RELUME_SHADOW_BLUR] == 0 && !mark->style->brush && !mark->has_own_colors && !state->filter;
}

static double layer_area(const RelumeCanvas *canvas, const Mark *mark, Point offset, double reach)
{
    Area bounds = matrix_apply_area(&(Matrix){1, 0, 0, 1, offset.x, offset.y}, mark->bounds);
    Area layer = area_intersect(area_grow(bounds, reach), area_grow(visible_area(canvas), MIN(reach, 3.0 * MAX_BLUR)));
    return MAX(area_size(layer), LEAST_LAYER_AREA);
}

/* About how many pixels the layers of a draw have. */
static double find_work(const RelumeCanvas *canvas, const Mark *mark, bool casts_shadow)
{
    const CanvasState *state = &canvas->state;
    double steps = state->filter ? (double)state->filter->filter.count : 0;
    double reach = state->filter ? state->filter->reach : 0;
    double work = state->filter ? steps * layer_area(canvas, mark, (Point){0, 0}, reach) : 0;
    if (casts_shadow && !has_plain_shadow(state, mark))
        work += (steps + 1) *
                layer_area(canvas, mark, shadow_offset(state), reach + 1.5 * state->settings[RELUME_SHADOW_BLUR]);
    return work;
}

static void write_filtered(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const CanvasFilter *filter = canvas->state.filter;
    if (filter)
        builder_push_filter(canvas->history.builder, filter->filter.steps, filter->filter.count);
    mark->write(canvas, mark, paint);
    if (filter)
        relume_builder_pop(canvas->history.builder);
}

static void write_shadow(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const CanvasState *state = &canvas->state;
    RelumeBuilder *builder = canvas->history.builder;
    Point offset = shadow_offset(state);
    relume_builder_push_offset(builder, offset.x, offset.y);
    if (has_plain_shadow(state, mark)) {
        mark->write(canvas, mark, &(Paint){.color = color_fade(state->shadow_color, (paint->color & 0xff) / 255.0)});
    } else {
        float sigma = (float)state->settings[RELUME_SHADOW_BLUR] / 2;
        builder_push_filter(builder, &(FilterStep){.kind = FILTER_SHADOW, .color = state->shadow_color, .sigma = sigma},
                            1);
        write_filtered(canvas, mark, paint);
        relume_builder_pop(builder);
    }
    relume_builder_pop(builder);
}

/* Outside the clip, whose soft edge would let some of the loss stay. */
static void restore_alpha(RelumeCanvas *canvas, Area changed)
{
    RelumeBuilder *builder = history_begin(&canvas->history, &(CanvasClip){0});
    Area area = area_intersect(area_grow(area_intersect(changed, visible_area(canvas)), 2), canvas_area(canvas));
    if (area_is_empty(area))
        return;
    relume_builder_push_blend(builder, RELUME_DESTINATION_OVER);
    builder_add_rect(builder, rect_of_area(area), 0x000000ff);
    relume_builder_pop(builder);
}

ALWAYS_INLINE RelumeBuilder *begin_mark(RelumeCanvas *canvas, const Mark *mark, bool stays_in_bounds)
{
    const CanvasClip *clip = &canvas->state.clip;
    if (!clip->paths || !stays_in_bounds || !canvas_clip_is_light(clip))
        return history_begin(&canvas->history, clip);
    CanvasClip needed = canvas_clip_around(clip, mark->bounds);
    return history_begin(&canvas->history, &needed);
}

ALWAYS_INLINE void write_blended(RelumeCanvas *canvas, const Mark *mark, const Paint *paint, RelumeBlend blend,
                                 bool is_shadow)
{
    bool stays_in_bounds = !is_shadow && !canvas->state.filter && blend_is_bounded(blend);
    RelumeBuilder *builder = begin_mark(canvas, mark, stays_in_bounds);
    if (blend != RELUME_SOURCE_OVER)
        relume_builder_push_blend(builder, blend);
    (is_shadow ? write_shadow : write_filtered)(canvas, mark, paint);
    if (blend != RELUME_SOURCE_OVER)
        relume_builder_pop(builder);
    if (canvas->is_opaque && can_lower_alpha(blend))
        restore_alpha(canvas, stays_in_bounds ? mark->bounds : canvas_area(canvas));
}

/* Whether the mark, if it is opaque, leaves nothing of what was drawn before. */
ALWAYS_INLINE bool hides_history(const RelumeCanvas *canvas, const Mark *mark)
{
    const CanvasClip *clip = &canvas->state.clip;
    if (!mark->covers_canvas && !mark->fills_bounds)
        return false;
    Area cover = area_intersect(visible_area(canvas), mark->covers_canvas ? canvas_area(canvas) : mark->bounds);
    return history_is_hidden_by(&canvas->history, cover) &&
           (!clip->paths || (canvas_clip_is_light(clip) && !canvas_clip_around(clip, canvas->history.ink).paths));
}

ALWAYS_INLINE double count_pixels(const RelumeCanvas *canvas, const Mark *mark)
{
    double pixels = area_size(area_intersect(mark->bounds, visible_area(canvas)));
    return mark->most_pixels > 0 ? MIN(pixels, mark->most_pixels) : pixels;
}

/* A blur is given twice its reach, since it is made at a lower resolution. */
static RelumeStatus announce(RelumeCanvas *canvas, const Mark *mark, RelumeBlend blend, bool casts_shadow)
{
    const CanvasState *state = &canvas->state;
    Area ink = area_grow(mark->bounds, mark->fills_bounds ? 0 : INK_MARGIN);
    if (state->filter)
        ink = area_grow(ink, 2 * state->filter->reach + INK_MARGIN);
    if (casts_shadow) {
        Point offset = shadow_offset(state);
        Area shadow = matrix_apply_area(&(Matrix){1, 0, 0, 1, offset.x, offset.y}, ink);
        ink = area_join(ink, area_grow(shadow, 3 * state->settings[RELUME_SHADOW_BLUR] + INK_MARGIN));
    }
    double pixels = blend_is_bounded(blend) ? count_pixels(canvas, mark) : area_size(visible_area(canvas));
    return history_expect(&canvas->history, area_intersect(ink, visible_area(canvas)), pixels, canvas_failure(canvas));
}

void canvas_compose(RelumeCanvas *canvas, const Mark *mark)
{
    const CanvasState *state = &canvas->state;
    RelumeBlend blend = (RelumeBlend)state->settings[RELUME_COMPOSITE];
    bool casts_shadow = has_shadow(state);
    if (casts_shadow && state->settings[RELUME_SHADOW_BLUR] > RELUME_MAX_SHADOW_BLUR) {
        error_set(canvas_failure(canvas), RELUME_ERR_LIMIT, "the shadow's blur is %g; the limit is %d",
                  state->settings[RELUME_SHADOW_BLUR], RELUME_MAX_SHADOW_BLUR);
        return;
    }
    bool is_unclipped = canvas_clip_is_none(&state->clip);
    if ((blend == RELUME_COPY && is_unclipped) ||
        (blend == RELUME_SOURCE_OVER && is_opaque(state, mark->style) && hides_history(canvas, mark))) {
        canvas_erase(canvas);
        casts_shadow &= blend != RELUME_COPY && !(mark->covers_canvas && is_unclipped);
        blend = RELUME_SOURCE_OVER;
    }
    if (announce(canvas, mark, blend, casts_shadow))
        return;
    double work = find_work(canvas, mark, casts_shadow);
    if (work > RISKY_WORK && history_set_apart(&canvas->history, canvas_failure(canvas)))
        return;
    canvas->history.work += work;
    Paint paint;
    if (canvas_paint(canvas, mark->style, state->settings[RELUME_GLOBAL_ALPHA], &paint)) {
        if (casts_shadow)
            write_blended(canvas, mark, &paint, blend, true);
        write_blended(canvas, mark, &paint, blend, false);
    }
    history_end(&canvas->history, canvas_failure(canvas));
}

void canvas_cut_out(RelumeCanvas *canvas, const Mark *mark)
{
    if (hides_history(canvas, mark)) {
        canvas_erase(canvas);
        return;
    }
    double pixels = count_pixels(canvas, mark);
    if (history_expect(&canvas->history, (Area){0}, pixels, canvas_failure(canvas)))
        return;
    RelumeBuilder *builder = begin_mark(canvas, mark, true);
    if (!canvas->is_opaque)
        relume_builder_push_blend(builder, RELUME_DESTINATION_OUT);
    mark->write(canvas, mark, &(Paint){.color = 0x000000ff});
    if (!canvas->is_opaque)
        relume_builder_pop(builder);
    history_end(&canvas->history, canvas_failure(canvas));
}
