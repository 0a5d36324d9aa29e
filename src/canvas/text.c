/* Placing, measuring and drawing a line of text. */
#include "canvas/shapes.h"

#include "base/error.h"
#include "geometry/vector.h"

_Static_assert((int)RELUME_CAPS_TITLING == (int)CAPS_TITLING, "the two lists of capitals are in one order");

/* A line with more colour glyphs than this could pass the limit of a scene, which would spoil its whole chunk. */
#define FEW_COLOR_GLYPHS 64

/* A glyph's picture is shared, so it takes no memory, but a scene may draw only so much of such pictures. */
#define WEIGHT_PER_BYTE 8

/* The same goes for outlines. */
#define OUTLINE_BYTES_PER_BYTE 128

/* A longer line of stroked glyphs could pass that limit by itself. */
#define FEW_STROKED_GLYPHS 4096

/* In pixels. Below this, rounding would be most of a font's height. */
#define LEAST_ROUNDED_SIZE 4

/* In the canvas's pixels. Larger glyphs are drawn as paths in any case, and exactly where they are. */
#define SMALL_EM 160

typedef struct {
    Mark mark;
    const TextLine *line;
    Matrix matrix;             /* from ems to the canvas's pixels */
    const PlacedGlyph *glyphs; /* the line's, or their strokes */
    const Stroke *stroke;
    const ShapeMark *shape; /* the glyphs as a path, if they need more than a plain colour */
} TextMark;

static double in_pixels(const Spacing *spacing, double size)
{
    return spacing ? spacing->length.pixels + spacing->length.ems * size : 0;
}

/* Fills in the canvas's line, and gives the font's size. False after a failure. */
static bool shape_line(RelumeCanvas *canvas, const char *text, size_t size, RelumeColor color, double *font_size)
{
    const CanvasFont *font = canvas_require(canvas, text || !size, "the text is NULL") ? canvas_font(canvas) : NULL;
    if (!font)
        return false;
    const CanvasState *state = &canvas->state;
    FontCaps caps = (FontCaps)state->settings[RELUME_FONT_CAPS];
    TextStyle style = {.size = font->css->size,
                       .letter_spacing = in_pixels(state->letter_spacing, font->css->size),
                       .word_spacing = in_pixels(state->word_spacing, font->css->size),
                       .caps = caps == CAPS_NORMAL ? font->css->caps : caps,
                       .is_rtl = state->settings[RELUME_DIRECTION] == RELUME_RTL,
                       .without_kerning = state->settings[RELUME_FONT_KERNING] == RELUME_KERNING_NONE,
                       .language = state->language ? state->language->tag : NULL,
                       .color = color};
    *font_size = style.size;
    return !text_shape(font->opened, &style, text ? text : "", size, &canvas->line, canvas_failure(canvas));
}

/* The point of the line that lands where the text is drawn, in the line's own ems. */
static Point find_anchor(const RelumeCanvas *canvas)
{
    const double *settings = canvas->state.settings;
    const FontMetrics *metrics = &canvas->line.metrics;
    bool is_rtl = settings[RELUME_DIRECTION] == RELUME_RTL;
    const double shares[] = {[RELUME_ALIGN_START] = is_rtl,
                             [RELUME_ALIGN_END] = !is_rtl,
                             [RELUME_ALIGN_LEFT] = 0,
                             [RELUME_ALIGN_RIGHT] = 1,
                             [RELUME_ALIGN_CENTER] = 0.5};
    const double heights[] = {[RELUME_BASELINE_ALPHABETIC] = 0,
                              [RELUME_BASELINE_TOP] = metrics->em_ascent,
                              [RELUME_BASELINE_HANGING] = metrics->hanging,
                              [RELUME_BASELINE_MIDDLE] = (metrics->em_ascent - metrics->em_descent) / 2,
                              [RELUME_BASELINE_IDEOGRAPHIC] = metrics->ideographic,
                              [RELUME_BASELINE_BOTTOM] = -metrics->em_descent};
    return (Point){shares[(int)settings[RELUME_TEXT_ALIGN]] * canvas->line.width,
                   0 - heights[(int)settings[RELUME_TEXT_BASELINE]]};
}

/* Browsers measure in single precision. That also hides the rounding of a length's way through ems. */
static double measured(double ems, double size)
{
    double pixels = ems * size;
    return fabs(pixels) < FLT_MAX ? (float)pixels + 0.0F : pixels;
}

/* Browsers round a font's ascent and descent, and layouts that were made for them place lines by those. */
static double in_whole_pixels(double ems, double size)
{
    return size >= LEAST_ROUNDED_SIZE && isfinite(ems * size) ? round(ems * size) / size : ems;
}

RelumeTextMetrics relume_canvas_measure_text(RelumeCanvas *canvas, const char *text, size_t size)
{
    double em;
    if (!shape_line(canvas, text, size, 0, &em))
        return (RelumeTextMetrics){0};
    const TextLine *line = &canvas->line;
    const FontMetrics *metrics = &line->metrics;
    Point anchor = find_anchor(canvas);
    return (RelumeTextMetrics){.width = measured(line->width, em),
                               .ink_left = measured(anchor.x - line->ink.x0, em),
                               .ink_right = measured(line->ink.x1 - anchor.x, em),
                               .ink_ascent = measured(anchor.y - line->ink.y0, em),
                               .ink_descent = measured(line->ink.y1 - anchor.y, em),
                               .font_ascent = measured(in_whole_pixels(metrics->ascent, em) + anchor.y, em),
                               .font_descent = measured(in_whole_pixels(metrics->descent, em) - anchor.y, em),
                               .em_ascent = measured(metrics->em_ascent + anchor.y, em),
                               .em_descent = measured(metrics->em_descent - anchor.y, em),
                               .hanging_baseline = measured(metrics->hanging + anchor.y, em),
                               .alphabetic_baseline = measured(anchor.y, em),
                               .ideographic_baseline = measured(metrics->ideographic + anchor.y, em)};
}

static void write_color_glyphs(RelumeCanvas *canvas, const TextMark *text, uint32_t alpha)
{
    RelumeBuilder *builder = canvas->history.builder;
    bool is_faded = alpha < 0xff, is_converted = canvas->history.space != RELUME_SRGB;
    if (is_faded)
        relume_builder_push_opacity(builder, alpha / 255.0);
    if (is_converted)
        canvas_push_conversion(builder, canvas->history.space);
    for (size_t i = 0; i < text->line->color_glyphs.count; i++) {
        const ColorGlyph *glyph = &text->line->color_glyphs.items[i];
        Matrix m = matrix_multiply(&text->matrix, &(Matrix){1 / glyph->em, 0, 0, 1 / glyph->em, glyph->x, glyph->y});
        if (!matrix_is_finite(&m))
            continue;
        relume_builder_push_transform(builder, m.a, m.b, m.c, m.d, m.e, m.f);
        relume_builder_add_picture(builder, glyph->picture, 0, 0);
        relume_builder_pop(builder);
        canvas->history.bytes += glyph->picture->scene->weight / WEIGHT_PER_BYTE;
    }
    for (int pushes = is_faded + is_converted; pushes > 0; pushes--)
        relume_builder_pop(builder);
}

static void write_glyphs(RelumeCanvas *canvas, const TextMark *text, RelumeColor color)
{
    size_t count = text->line->glyphs.count, outlines = 0;
    builder_add_glyphs(canvas->history.builder, &text->matrix, text->glyphs, count, color);
    for (size_t i = 0; i < count; i++)
        outlines += path_size(text->glyphs[i].outline->path);
    canvas->history.bytes += outlines / OUTLINE_BYTES_PER_BYTE;
}

static void write_text(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const TextMark *text = (const TextMark *)mark;
    const TextLine *line = text->line;
    if (text->shape && text->shape->path.verb_count)
        text->shape->mark.write(canvas, &text->shape->mark, paint);
    else if (!text->shape && line->glyphs.count)
        write_glyphs(canvas, text, paint->color);
    if (line->color_glyphs.count)
        write_color_glyphs(canvas, text, paint->color & 0xff);
}

static Area text_bounds(const TextMark *text)
{
    Area bounds = matrix_apply_area(&text->matrix, text->line->ink);
    return text->stroke ? stroke_bounds(text->stroke, bounds) : bounds;
}

static const RelumePath *trace_glyphs(RelumeCanvas *canvas, const Matrix *matrix)
{
    relume_path_reset(&canvas->scratch);
    for (size_t i = 0; i < canvas->line.glyphs.count; i++) {
        const PlacedGlyph *glyph = &canvas->line.glyphs.items[i];
        Matrix placed = matrix_multiply(matrix, &(Matrix){1, 0, 0, 1, glyph->x, glyph->y});
        path_add_view(&canvas->scratch, glyph->outline->path, &placed);
    }
    return &canvas->scratch;
}

static void draw_as_path(RelumeCanvas *canvas, TextMark *mark, bool is_small)
{
    /* Plain glyphs go on the nearest row, and an outline must fit the fill that it goes with. */
    if (is_small && mark->matrix.b == 0)
        mark->matrix.f = floor(mark->matrix.f + 0.5);
    ShapeMark shape;
    if (!canvas_make_shape(canvas, trace_glyphs(canvas, &mark->matrix), RELUME_NONZERO, mark->stroke, &shape))
        return;
    TextMark traced = *mark;
    traced.shape = &shape;
    traced.mark.bounds = text_bounds(mark);
    canvas_compose(canvas, &traced.mark);
}

void relume_canvas_draw_text(RelumeCanvas *canvas, RelumeUse use, const char *text, size_t size, RelumePoint at,
                             double max_width)
{
    double em;
    if (!canvas_require(canvas, (unsigned)use <= RELUME_STROKE, "text is filled or stroked") ||
        !canvas_can_draw(canvas) || !(max_width > 0))
        return;
    const Style *style = &canvas->state.styles[use];
    if (!shape_line(canvas, text, size, style->brush ? 0 : style->color, &em))
        return;
    const TextLine *line = &canvas->line;
    Point anchor = find_anchor(canvas);
    double em_across = line->width * em > max_width ? max_width / line->width : em;
    Matrix placement = {em_across, 0, 0, em, at.x - anchor.x * em_across, at.y - anchor.y * em};
    Stroke stroke = canvas_stroke(canvas);
    TextMark mark = {.mark = {write_text, style, .has_own_colors = line->color_glyphs.count > 0},
                     .line = line,
                     .matrix = matrix_multiply(&canvas->state.transform, &placement),
                     .glyphs = line->glyphs.items,
                     .stroke = use == RELUME_STROKE ? &stroke : NULL};
    if (!matrix_is_finite(&mark.matrix) || em == 0 || (!line->glyphs.count && !line->color_glyphs.count))
        return;
    if (line->color_glyphs.count > FEW_COLOR_GLYPHS && history_seal(&canvas->history, canvas_failure(canvas)))
        return;
    bool is_small = matrix_stretch(&mark.matrix) < SMALL_EM;
    bool strokes_each_glyph = is_small && em_across == em && stroke.width <= em && !stroke.dash_count &&
                              line->glyphs.count <= FEW_STROKED_GLYPHS;
    if (mark.mark.style->brush || (mark.stroke && !strokes_each_glyph)) {
        draw_as_path(canvas, &mark, is_small);
        return;
    }
    if (mark.stroke && !stroke_glyphs(&canvas->strokes, line, &stroke, em, &canvas->history.bytes)) {
        (void)FAIL_MEMORY(canvas_failure(canvas));
        return;
    }
    mark.glyphs = mark.stroke ? canvas->strokes.glyphs.items : mark.glyphs;
    mark.mark.bounds = text_bounds(&mark);
    canvas_compose(canvas, &mark.mark);
}
