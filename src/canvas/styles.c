/* Colours, gradients and patterns, and the paints that they become. */
#include "canvas/canvas.h"

#include "base/error.h"
#include "css/color.h"

#include <string.h>

_Static_assert(RELUME_MAX_COLOR_STOPS <= MAX_COLOR_STOPS, "a display list takes every gradient");
_Static_assert(sizeof((RelumeCanvasColor){0}.text) == sizeof((CssColor){0}.text), "a colour's text is copied whole");

bool relume_canvas_parse_color(const char *css, RelumeColorSpace space, RelumeCanvasColor *color)
{
    CssColor parsed;
    if (!css || !color || !color_parse(css, &parsed))
        return false;
    color->value = color_pack(&parsed, space == RELUME_DISPLAY_P3);
    memcpy(color->text, parsed.text, sizeof color->text);
    return true;
}

static bool require_use(RelumeCanvas *canvas, RelumeUse use)
{
    return canvas_require(canvas, (unsigned)use <= RELUME_STROKE, "a style is for filling or for stroking");
}

static void set_style(RelumeCanvas *canvas, RelumeUse use, Style style)
{
    shared_release(canvas->state.styles[use].brush);
    canvas->state.styles[use] = style;
}

void relume_canvas_set_color(RelumeCanvas *canvas, RelumeUse use, RelumeColor color)
{
    if (require_use(canvas, use))
        set_style(canvas, use, (Style){NULL, color});
}

void relume_canvas_set_shadow_color(RelumeCanvas *canvas, RelumeColor color)
{
    if (canvas)
        canvas->state.shadow_color = color;
}

static void finish_brush(void *part)
{
    relume_image_release(((Brush *)part)->image);
}

static Brush *create_brush(RelumeCanvas *canvas, size_t stop_count)
{
    Brush *brush = shared_create(sizeof *brush + stop_count * sizeof(ColorStop), finish_brush);
    if (brush)
        *brush = (Brush){.shared = brush->shared};
    else
        (void)FAIL_MEMORY(canvas_failure(canvas));
    return brush;
}

static bool is_valid_gradient(const RelumeGradient *gradient)
{
    if (!gradient || (unsigned)gradient->kind > RELUME_GRADIENT_CONIC || (gradient->stop_count && !gradient->stops))
        return false;
    bool is_valid = isfinite(gradient->from.x) && isfinite(gradient->from.y) && isfinite(gradient->to.x) &&
                    isfinite(gradient->to.y) && isfinite(gradient->start) && isfinite(gradient->end);
    if (gradient->kind == RELUME_GRADIENT_RADIAL)
        is_valid &= gradient->start >= 0 && gradient->end >= 0;
    for (size_t i = 0; i < gradient->stop_count; i++)
        is_valid &= gradient->stops[i].offset >= 0 && gradient->stops[i].offset <= 1;
    return is_valid;
}

/* While they are sorted, each stop's colour is its place in the caller's list, which settles ties. */
static int compare_stops(const void *first, const void *second)
{
    const ColorStop *a = first, *b = second;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return a->color < b->color ? -1 : 1;
}

void relume_canvas_set_gradient(RelumeCanvas *canvas, RelumeUse use, const RelumeGradient *gradient)
{
    if (!require_use(canvas, use) ||
        !canvas_require(canvas, is_valid_gradient(gradient),
                        "a gradient needs finite numbers, radii that are not negative, and offsets from 0 to 1"))
        return;
    size_t count = gradient->stop_count;
    if (count > RELUME_MAX_COLOR_STOPS) {
        error_set(canvas_failure(canvas), RELUME_ERR_LIMIT, "the gradient has %zu stops; the limit is %d", count,
                  RELUME_MAX_COLOR_STOPS);
        return;
    }
    Brush *brush = create_brush(canvas, count);
    if (!brush)
        return;
    static const PaintKind kinds[] = {PAINT_LINEAR, PAINT_RADIAL, PAINT_CONIC};
    brush->paint = (Paint){.kind = kinds[gradient->kind],
                           .matrix = MATRIX_IDENTITY,
                           .from = gradient->from,
                           .to = gradient->to,
                           .start = gradient->start,
                           .end = gradient->end,
                           .stops = brush->stops,
                           .stop_count = count};
    for (size_t i = 0; i < count; i++)
        brush->stops[i] = (ColorStop){(float)gradient->stops[i].offset, (RelumeColor)i};
    qsort(brush->stops, count, sizeof(ColorStop), compare_stops);

    double distance = hypot(gradient->to.x - gradient->from.x, gradient->to.y - gradient->from.y);
    brush->is_opaque =
        count && (gradient->kind == RELUME_GRADIENT_LINEAR   ? distance > 0
                  : gradient->kind == RELUME_GRADIENT_RADIAL ? distance < fabs(gradient->end - gradient->start)
                                                             : true);
    for (size_t i = 0; i < count; i++) {
        brush->stops[i].color = gradient->stops[brush->stops[i].color].color;
        brush->is_opaque &= (brush->stops[i].color & 0xff) == 0xff;
    }
    set_style(canvas, use, (Style){brush, PIXEL_WHITE});
}

void relume_canvas_set_pattern(RelumeCanvas *canvas, RelumeUse use, RelumeImage *image, RelumeRepeat repeat,
                               const RelumeMatrix *matrix)
{
    bool is_valid = image && (unsigned)repeat <= RELUME_NO_REPEAT && (!matrix || matrix_is_finite(matrix));
    if (!require_use(canvas, use) ||
        !canvas_require(canvas, is_valid, "a pattern needs an image, a RelumeRepeat and a finite matrix"))
        return;
    Brush *brush = create_brush(canvas, 0);
    if (!brush)
        return;
    static const uint32_t flags[] = {PATTERN_REPEATS_X | PATTERN_REPEATS_Y, PATTERN_REPEATS_X, PATTERN_REPEATS_Y, 0};
    brush->paint =
        (Paint){.kind = PAINT_PATTERN, .matrix = matrix ? *matrix : MATRIX_IDENTITY, .pattern_flags = flags[repeat]};
    brush->image = relume_image_retain(image);
    brush->is_opaque = image->is_opaque && repeat == RELUME_REPEAT && !matrix;
    set_style(canvas, use, (Style){brush, PIXEL_WHITE});
}

RelumeTextureId canvas_bind_image(RelumeCanvas *canvas, RelumeImage *image, bool with_mipmaps)
{
    const RelumeImage *variant = canvas_image_variant(image, canvas->history.space, with_mipmaps);
    if (variant)
        return history_bind(&canvas->history, image, variant);
    (void)FAIL_MEMORY(canvas_failure(canvas));
    return 0;
}

bool canvas_paint(RelumeCanvas *canvas, const Style *style, double alpha, Paint *paint)
{
    const Brush *brush = style->brush;
    if (!brush) {
        static const Paint plain = {.kind = PAINT_COLOR}; /* copying it is quicker than clearing so much */
        *paint = plain;
        paint->color = color_fade(style->color, alpha);
        return true;
    }
    *paint = brush->paint;
    paint->color = color_fade(style->color, alpha);
    paint->matrix = matrix_multiply(&canvas->state.transform, &brush->paint.matrix);
    if (!matrix_invert(&paint->matrix, &(Matrix){0}) || !matrix_is_finite(&paint->matrix)) {
        *paint = (Paint){.kind = PAINT_COLOR};
        return true;
    }
    if (!brush->image)
        return true;
    paint->pattern_flags |= canvas->state.settings[RELUME_SMOOTHING] != 0 ? 0 : PATTERN_NEAREST;
    paint->texture =
        canvas_bind_image(canvas, brush->image, canvas_may_use_mipmaps(canvas) && matrix_shrinks(&paint->matrix));
    return paint->texture;
}
