/* A canvas and its drawing state. */
#pragma once

#include "base/error.h"
#include "canvas/glyph_strokes.h"
#include "canvas/history.h"
#include "css/length.h"
#include "geometry/areas.h"
#include "text/text.h"

#include <relume/canvas.h>

#define SETTING_COUNT (RELUME_TEXT_RENDERING + 1)
#define REMEMBERED_FONTS 16

/* A gradient or a pattern. */
typedef struct {
    Shared shared;
    Paint paint; /* without the transform, the global alpha and a pattern's texture */
    RelumeImage *image;
    bool is_opaque; /* everywhere */
    ColorStop stops[];
} Brush;

typedef struct {
    Brush *brush; /* NULL for the colour */
    RelumeColor color;
} Style;

typedef struct {
    Shared shared;
    size_t count;
    double lengths[];
} Dashes;

typedef struct {
    Shared shared;
    Filter filter;
    double reach; /* how far it spreads a pixel */
    char text[];
} CanvasFilter;

typedef struct {
    Shared shared;
    CssFont *css;
    Font *opened; /* once it has been used */
    double opened_stretch;
    char source[];
} CanvasFont;

typedef struct {
    Shared shared;
    CssLength length;
} Spacing;

typedef struct {
    Shared shared;
    char tag[];
} Language;

/* A part that is NULL has its first value. */
typedef struct {
    Matrix transform;
    double settings[SETTING_COUNT];
    Style styles[2]; /* by RelumeUse */
    RelumeColor shadow_color;
    CanvasClip clip;
    Dashes *dashes;
    CanvasFilter *filter;
    CanvasFont *font;
    Spacing *letter_spacing, *word_spacing;
    Language *language;
} CanvasState;

struct RelumeCanvas {
    CanvasState state;
    ARRAY(CanvasState) saved;
    History history;
    bool is_opaque;
    RelumePath path, scratch; /* both in the canvas's pixels */
    TextLine line;
    GlyphStrokes strokes;
    CanvasFont *fonts[REMEMBERED_FONTS]; /* the last used comes first */
    RelumeError failure, later_failure;
};

/* Where a call that returns nothing puts its error. Only the first is kept. */
static inline RelumeError *canvas_failure(RelumeCanvas *canvas)
{
    return canvas->failure.code ? &canvas->later_failure : &canvas->failure;
}

static inline Area canvas_area(const RelumeCanvas *canvas)
{
    return (Area){0, 0, canvas->history.width, canvas->history.height};
}

/* Whether there is a canvas and `valid` holds. If not, that is its failure. */
static inline bool canvas_require(RelumeCanvas *canvas, bool valid, const char *complaint)
{
    if (canvas && !valid)
        error_set(canvas_failure(canvas), RELUME_ERR_INVALID_ARGUMENT, "%s", complaint);
    return canvas && valid;
}

/* Drops all that it has drawn. */
void canvas_erase(RelumeCanvas *canvas);

/* state.c: drops the saved states too. */
void canvas_reset_state(RelumeCanvas *canvas);
Stroke canvas_stroke(const RelumeCanvas *canvas);

/* strings.c: the font of the state, or NULL after a failure. */
CanvasFont *canvas_font(RelumeCanvas *canvas);

/* styles.c: for the next change of the history, the style as a paint. False after a failure. */
bool canvas_paint(RelumeCanvas *canvas, const Style *style, double alpha, Paint *paint);

/* An image is drawn through mipmaps if both of these hold, for the matrix that takes it to the canvas's pixels. */
static inline bool canvas_may_use_mipmaps(const RelumeCanvas *canvas)
{
    const double *settings = canvas->state.settings;
    return settings[RELUME_SMOOTHING] != 0 && settings[RELUME_SMOOTHING_QUALITY] > RELUME_QUALITY_LOW;
}

static inline bool matrix_shrinks(const Matrix *m)
{
    return MIN(m->a * m->a + m->b * m->b, m->c * m->c + m->d * m->d) < 0.99;
}

/* For the next change, a descriptor for an image, or 0 after a failure. */
RelumeTextureId canvas_bind_image(RelumeCanvas *canvas, RelumeImage *image, bool with_mipmaps);

static inline RelumeColor color_fade(RelumeColor color, double alpha)
{
    return (color & 0xffffff00) | (RelumeColor)((color & 0xff) * alpha + 0.5); // NOLINT(bugprone-incorrect-roundings)
}
