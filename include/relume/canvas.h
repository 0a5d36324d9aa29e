/*
 * The web's Canvas 2D, as a recorder of pictures. It needs no host. Each call means what its namesake in the HTML
 * standard does, so a number that is not finite, or a setting out of its range, is ignored.
 *
 *     RelumeCanvas *canvas = relume_canvas_create(200, 100, NULL, &error);
 *     relume_canvas_set_color(canvas, RELUME_FILL, 0x3366ccff);
 *     relume_path_arc(relume_canvas_path(canvas), 100, 50, 40, 0, 2 * M_PI, false);
 *     relume_canvas_fill(canvas, NULL, RELUME_NONZERO);
 *     RelumePicture *picture = relume_canvas_to_picture(canvas, &error);
 *
 * A call that returns nothing and fails, as one past a limit does, has no effect, and the canvas goes on working. Ask
 * relume_canvas_check whether any has.
 */
#ifndef RELUME_CANVAS_H
#define RELUME_CANVAS_H

#include <relume/image.h>
#include <relume/picture.h>

#define RELUME_MAX_SAVES 65536
/* Of clips that are not upright rectangles. Together they may have as many points as one path. */
#define RELUME_MAX_CLIPS 512
#define RELUME_MAX_SHADOW_BLUR 2048
#define RELUME_MAX_COLOR_STOPS 65536
#define RELUME_MAX_DASHES 32768

/*
 * The caller owns it until relume_canvas_destroy, and one thread at a time may use it. Every call accepts NULL for it.
 * The pictures and images that it gave outlive it.
 */
typedef struct RelumeCanvas RelumeCanvas;

/* Zero is the default of each field. It is read only during the call that takes it. */
typedef struct RelumeCanvasOptions {
    bool is_opaque;               /* it starts black, and its alpha stays 1 */
    RelumeColorSpace color_space; /* of its pixels, and of every RelumeColor that it is given */
    uint64_t reserved[4];
} RelumeCanvasOptions;

/*
 * A canvas to destroy, or NULL. A side runs from 0 to RELUME_MAX_SIDE. `options` may be NULL. No pixels are allocated
 * until some are read.
 */
RELUME_API RelumeCanvas *relume_canvas_create(int32_t width, int32_t height, const RelumeCanvasOptions *options,
                                              RelumeError *error);
RELUME_API void relume_canvas_destroy(RelumeCanvas *canvas);

/* Gives the first failure since the last check, and forgets it. */
RELUME_API RelumeStatus relume_canvas_check(RelumeCanvas *canvas, RelumeError *error);

/* Erases the drawing, the path and all state. */
RELUME_API void relume_canvas_reset(RelumeCanvas *canvas);
/* Sets the size and resets the canvas, even if it had that size. */
RELUME_API void relume_canvas_resize(RelumeCanvas *canvas, int32_t width, int32_t height);

/* About how many bytes it keeps alive. */
RELUME_API size_t relume_canvas_memory(const RelumeCanvas *canvas);

/* ---- State: all that save and restore cover. */

RELUME_API void relume_canvas_save(RelumeCanvas *canvas);
RELUME_API void relume_canvas_restore(RelumeCanvas *canvas);

RELUME_API void relume_canvas_translate(RelumeCanvas *canvas, double x, double y);
RELUME_API void relume_canvas_scale(RelumeCanvas *canvas, double x, double y);
/* The angle is in radians, clockwise. */
RELUME_API void relume_canvas_rotate(RelumeCanvas *canvas, double angle);
/* Multiplies the transform by `matrix`, which then applies first. */
RELUME_API void relume_canvas_transform(RelumeCanvas *canvas, RelumeMatrix matrix);
RELUME_API void relume_canvas_set_transform(RelumeCanvas *canvas, RelumeMatrix matrix);
RELUME_API RelumeMatrix relume_canvas_get_transform(const RelumeCanvas *canvas);

/* The settings that are numbers, named after a context's attributes. Each starts as 0, unless it says otherwise. */
typedef enum RelumeSetting {
    RELUME_GLOBAL_ALPHA,      /* 1 */
    RELUME_COMPOSITE,         /* a RelumeBlend */
    RELUME_SMOOTHING,         /* true */
    RELUME_SMOOTHING_QUALITY, /* a RelumeQuality */
    RELUME_LINE_WIDTH,        /* 1 */
    RELUME_LINE_CAP,          /* a RelumeLineCap */
    RELUME_LINE_JOIN,         /* a RelumeLineJoin */
    RELUME_MITER_LIMIT,       /* 10 */
    RELUME_DASH_OFFSET,
    RELUME_SHADOW_OFFSET_X,
    RELUME_SHADOW_OFFSET_Y,
    RELUME_SHADOW_BLUR,
    RELUME_TEXT_ALIGN,     /* a RelumeAlign */
    RELUME_TEXT_BASELINE,  /* a RelumeBaseline */
    RELUME_DIRECTION,      /* a RelumeDirection */
    RELUME_FONT_KERNING,   /* a RelumeKerning */
    RELUME_FONT_STRETCH,   /* in percent, from 50 to 200: 100, which leaves it to the font */
    RELUME_FONT_CAPS,      /* a RelumeCaps */
    RELUME_TEXT_RENDERING, /* a RelumeTextRendering, which is only a hint */
} RelumeSetting;

/* Above low, an image that is drawn smaller than it is uses mipmaps. */
typedef enum RelumeQuality { RELUME_QUALITY_LOW, RELUME_QUALITY_MEDIUM, RELUME_QUALITY_HIGH } RelumeQuality;
typedef enum RelumeDirection { RELUME_DIRECTION_INHERIT, RELUME_LTR, RELUME_RTL } RelumeDirection;
typedef enum RelumeKerning { RELUME_KERNING_AUTO, RELUME_KERNING_NORMAL, RELUME_KERNING_NONE } RelumeKerning;

typedef enum RelumeAlign {
    RELUME_ALIGN_START,
    RELUME_ALIGN_END,
    RELUME_ALIGN_LEFT,
    RELUME_ALIGN_RIGHT,
    RELUME_ALIGN_CENTER,
} RelumeAlign;

typedef enum RelumeBaseline {
    RELUME_BASELINE_ALPHABETIC,
    RELUME_BASELINE_TOP,
    RELUME_BASELINE_HANGING,
    RELUME_BASELINE_MIDDLE,
    RELUME_BASELINE_IDEOGRAPHIC,
    RELUME_BASELINE_BOTTOM,
} RelumeBaseline;

typedef enum RelumeCaps {
    RELUME_CAPS_NORMAL,
    RELUME_CAPS_SMALL,
    RELUME_CAPS_ALL_SMALL,
    RELUME_CAPS_PETITE,
    RELUME_CAPS_ALL_PETITE,
    RELUME_CAPS_UNICASE,
    RELUME_CAPS_TITLING,
} RelumeCaps;

typedef enum RelumeTextRendering {
    RELUME_RENDERING_AUTO,
    RELUME_RENDERING_SPEED,
    RELUME_RENDERING_LEGIBILITY,
    RELUME_RENDERING_PRECISION,
} RelumeTextRendering;

/* An enumeration or a truth value is given as its number. A value out of the setting's range is ignored. */
RELUME_API void relume_canvas_set(RelumeCanvas *canvas, RelumeSetting setting, double value);
/* NAN if there is no such setting. */
RELUME_API double relume_canvas_get(const RelumeCanvas *canvas, RelumeSetting setting);

/* The settings that are strings, each with its first value. */
typedef enum RelumeStringSetting {
    RELUME_FONT,           /* "10px sans-serif" */
    RELUME_FILTER,         /* "none" */
    RELUME_LETTER_SPACING, /* "0px" */
    RELUME_WORD_SPACING,   /* "0px" */
    RELUME_LANGUAGE,       /* a BCP 47 tag, or "inherit" for the process's */
} RelumeStringSetting;

/* Copies the value. One that does not parse is ignored. */
RELUME_API void relume_canvas_set_string(RelumeCanvas *canvas, RelumeStringSetting setting, const char *value);
/* The value as the web reads it back. It is the canvas's, and valid until the state changes. */
RELUME_API const char *relume_canvas_get_string(const RelumeCanvas *canvas, RelumeStringSetting setting);
/* The lengths, or NULL if there are none. They are the canvas's, and valid until the state changes. */
RELUME_API const double *relume_canvas_get_dashes(const RelumeCanvas *canvas, size_t *count);
/* Copies the lengths of dashes and gaps, twice over if their count is odd. With none, lines are solid. */
RELUME_API void relume_canvas_set_dashes(RelumeCanvas *canvas, const double *lengths, size_t count);

/* ---- Styles. The canvas copies what it is given, and retains a pattern's image. */

/* Which of the two styles is meant: fillStyle or strokeStyle. */
typedef enum RelumeUse { RELUME_FILL, RELUME_STROKE } RelumeUse;
typedef enum RelumeGradientKind {
    RELUME_GRADIENT_LINEAR,
    RELUME_GRADIENT_RADIAL,
    RELUME_GRADIENT_CONIC,
} RelumeGradientKind;
typedef enum RelumeRepeat { RELUME_REPEAT, RELUME_REPEAT_X, RELUME_REPEAT_Y, RELUME_NO_REPEAT } RelumeRepeat;

typedef struct RelumeColorStop {
    double offset; /* from 0 to 1 */
    RelumeColor color;
} RelumeColorStop;

/* The caller's, with its stops, which may be in any order. It is read only during the call that takes it. */
typedef struct RelumeGradient {
    RelumeGradientKind kind;
    RelumePoint from, to; /* a linear gradient's ends, or a radial one's centres; a conic one has only `from` */
    double start, end;    /* a radial gradient's radii; `start` is also a conic one's angle */
    const RelumeColorStop *stops;
    size_t stop_count;
} RelumeGradient;

RELUME_API void relume_canvas_set_color(RelumeCanvas *canvas, RelumeUse use, RelumeColor color);
/* Its points follow the transform of each draw that uses it. */
RELUME_API void relume_canvas_set_gradient(RelumeCanvas *canvas, RelumeUse use, const RelumeGradient *gradient);
/* Retains the image. `matrix` places its pixels before the transform of each draw applies, and may be NULL. */
RELUME_API void relume_canvas_set_pattern(RelumeCanvas *canvas, RelumeUse use, RelumeImage *image, RelumeRepeat repeat,
                                          const RelumeMatrix *matrix);
RELUME_API void relume_canvas_set_shadow_color(RelumeCanvas *canvas, RelumeColor color);

/* A parsed colour, as a plain value. */
typedef struct RelumeCanvasColor {
    RelumeColor value;
    char text[96]; /* as fillStyle reads back */
} RelumeCanvasColor;

/* For a canvas in `space`. False if it is not a CSS colour. */
RELUME_API bool relume_canvas_parse_color(const char *css, RelumeColorSpace space, RelumeCanvasColor *color);

/* ---- Drawing. A `path` of NULL is the canvas's own. */

/*
 * The canvas's own path, which ends with it: never destroy it. Add to it with the calls of relume/path.h, which then
 * follow the transform. relume_path_reset is beginPath.
 */
RELUME_API RelumePath *relume_canvas_path(RelumeCanvas *canvas);

RELUME_API void relume_canvas_fill(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule);
RELUME_API void relume_canvas_stroke(RelumeCanvas *canvas, const RelumePath *path);
/* Narrows the clip. Only a restore or a reset widens it again. */
RELUME_API void relume_canvas_clip(RelumeCanvas *canvas, const RelumePath *path, RelumeFillRule rule);

/* The point is in the canvas's pixels, whatever the transform. */
RELUME_API bool relume_canvas_is_in_path(RelumeCanvas *canvas, const RelumePath *path, RelumePoint point,
                                         RelumeFillRule rule);
/* The same for the stroke that the line settings would give the path. */
RELUME_API bool relume_canvas_is_in_stroke(RelumeCanvas *canvas, const RelumePath *path, RelumePoint point);

RELUME_API void relume_canvas_fill_rect(RelumeCanvas *canvas, RelumeRect rect);
RELUME_API void relume_canvas_stroke_rect(RelumeCanvas *canvas, RelumeRect rect);
RELUME_API void relume_canvas_clear_rect(RelumeCanvas *canvas, RelumeRect rect);

/* Draws `source`, which is in the image's pixels, into `place`; NULL is all of it. The caller may release the image. */
RELUME_API void relume_canvas_draw_image(RelumeCanvas *canvas, RelumeImage *image, RelumeRect place,
                                         const RelumeRect *source);

/* The same with the pixels of a canvas, which may be this one. Only what is needed of them is copied. */
RELUME_API void relume_canvas_draw_canvas(RelumeCanvas *canvas, RelumeCanvas *other, RelumeRect place,
                                          const RelumeRect *source);

/* The text is `size` bytes of UTF-8, and at most 1 MiB. A `max_width` of INFINITY never narrows it. */
RELUME_API void relume_canvas_draw_text(RelumeCanvas *canvas, RelumeUse use, const char *text, size_t size,
                                        RelumePoint at, double max_width);

/*
 * A plain value: distances from the point that the text would be drawn at, in the directions of the web's TextMetrics.
 */
typedef struct RelumeTextMetrics {
    double width;
    double ink_left, ink_right, ink_ascent, ink_descent;
    double font_ascent, font_descent, em_ascent, em_descent;
    double hanging_baseline, alphabetic_baseline, ideographic_baseline;
} RelumeTextMetrics;

/* All zero after a failure. */
RELUME_API RelumeTextMetrics relume_canvas_measure_text(RelumeCanvas *canvas, const char *text, size_t size);

/*
 * Replaces pixels, whatever the state, with a copy of those given in `space`. They have their corner at (x, y); only
 * `part` of them is used, or all for NULL.
 */
RELUME_API void relume_canvas_put_pixels(RelumeCanvas *canvas, const RelumePixels *pixels, RelumeColorSpace space,
                                         int32_t x, int32_t y, const RelumeRect *part);

/* ---- Results. None of them changes the drawing. All but the last fail for a canvas with no pixels. */

/*
 * A picture in sRGB, to release, or NULL. Nothing is rasterised. It is vector up to 32 MiB of drawing since the last
 * full clear or opaque cover; older drawing is flattened at the canvas's resolution.
 */
RELUME_API RelumePicture *relume_canvas_to_picture(RelumeCanvas *canvas, RelumeError *error);

/* Its pixels as they are now, to release, or NULL. It is the same image until the canvas changes. */
RELUME_API RelumeImage *relume_canvas_to_image(RelumeCanvas *canvas, RelumeError *error);

/* As relume_encode_image does, in sRGB. */
RELUME_API RelumeStatus relume_canvas_encode(RelumeCanvas *canvas, RelumeImageFormat format, int quality,
                                             RelumeBytes *file, RelumeError *error);

/* Fills the caller's pixels with those from (x, y) on. What lies outside the canvas is transparent. */
RELUME_API RelumeStatus relume_canvas_read_pixels(RelumeCanvas *canvas, int32_t x, int32_t y, RelumeColorSpace space,
                                                  const RelumePixels *into, RelumeError *error);

#endif
