/* Cairo, which draws all but shadows and filters. HarfBuzz shapes its text, since Cairo alone would not kern it. */
#include "argb.h"
#include "painter.h"

#include <cairo-ft.h>
#include <hb.h>
#include <stdlib.h>

enum { SUBPIXELS = 64 };

typedef struct Cairo {
    RelumeColor background;
    cairo_t *context;
    cairo_surface_t **images;
    cairo_font_face_t *face; /* a drawing has one font */
    hb_font_t *font;
    hb_buffer_t *buffer;
} Cairo;

static const char *init(void *self, const Setup *setup)
{
    Cairo *cairo = self;
    cairo_surface_t *frame = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, setup->width, setup->height);
    cairo->context = cairo_create(frame);
    cairo_surface_destroy(frame);
    cairo->background = setup->background;
    cairo->buffer = hb_buffer_create();
    cairo_set_line_width(cairo->context, 1);

    cairo_font_options_t *options = cairo_font_options_create();
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
    cairo_set_font_options(cairo->context, options);
    cairo_font_options_destroy(options);

    if (!(cairo->images = calloc(setup->image_count + 1, sizeof(cairo_surface_t *))))
        return "out of memory";
    for (size_t i = 0; i < setup->image_count; i++) {
        const RelumePixels *pixels = &setup->images[i];
        cairo->images[i] = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, pixels->width, pixels->height);
        if (cairo_surface_status(cairo->images[i]))
            return "out of memory";
        argb_from_pixels((void *)cairo_image_surface_get_data(cairo->images[i]), pixels);
        cairo_surface_mark_dirty(cairo->images[i]);
    }
    return NULL;
}

static void finish(void *self)
{
    Cairo *cairo = self;
    for (cairo_surface_t **image = cairo->images; image && *image; image++)
        cairo_surface_destroy(*image);
    free(cairo->images);
    hb_buffer_destroy(cairo->buffer);
    hb_font_destroy(cairo->font);
    cairo_font_face_destroy(cairo->face);
    cairo_destroy(cairo->context);
}

static double channel(double color, int index)
{
    return ((RelumeColor)color >> (24 - 8 * index) & 255) / 255.0;
}

static void set_color(cairo_t *context, double color)
{
    cairo_set_source_rgba(context, channel(color, 0), channel(color, 1), channel(color, 2), channel(color, 3));
}

static void set_gradient(cairo_t *context, const Call *call)
{
    const double *n = call->numbers;
    cairo_pattern_t *gradient = n[1] == RELUME_GRADIENT_LINEAR
                                    ? cairo_pattern_create_linear(n[2], n[3], n[5], n[6])
                                    : cairo_pattern_create_radial(n[2], n[3], n[4], n[5], n[6], n[7]);
    for (const double *stop = n + BEFORE_STOPS; stop < n + call->count; stop += 2) {
        cairo_pattern_add_color_stop_rgba(gradient, stop[0], channel(stop[1], 0), channel(stop[1], 1),
                                          channel(stop[1], 2), channel(stop[1], 3));
    }
    cairo_set_source(context, gradient);
    cairo_pattern_destroy(gradient);
}

static void load_font(Cairo *cairo, const char *family)
{
    FcPattern *wanted = FcNameParse((const FcChar8 *)family);
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcPattern *match = FcFontMatch(NULL, wanted, &(FcResult){FcResultMatch});
    FcChar8 *path = (FcChar8 *)"";
    FcPatternGetString(match, FC_FILE, 0, &path);

    /* The file alone, without the hinting that the system's settings add to a match. */
    FcPattern *file = FcPatternBuild(NULL, FC_FILE, FcTypeString, path, FC_INDEX, FcTypeInteger, 0, (char *)NULL);
    cairo->face = cairo_ft_font_face_create_for_pattern(file);
    hb_blob_t *blob = hb_blob_create_from_file((const char *)path);
    hb_face_t *face = hb_face_create(blob, 0);
    cairo->font = hb_font_create(face);
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    FcPatternDestroy(file);
    FcPatternDestroy(match);
    FcPatternDestroy(wanted);
}

static void set_font(Cairo *cairo, const char *family, double size)
{
    if (!cairo->face) {
        load_font(cairo, family);
        hb_font_set_scale(cairo->font, (int)(size * SUBPIXELS), (int)(size * SUBPIXELS));
    }
    cairo_set_font_face(cairo->context, cairo->face);
    cairo_set_font_size(cairo->context, size);
}

static void draw_text(const Cairo *cairo, const char *text, int size, RelumePoint pen)
{
    hb_buffer_clear_contents(cairo->buffer);
    hb_buffer_add_utf8(cairo->buffer, text, size, 0, size);
    hb_buffer_guess_segment_properties(cairo->buffer);
    hb_shape(cairo->font, cairo->buffer, NULL, 0);
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(cairo->buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(cairo->buffer, NULL);
    cairo_glyph_t *glyphs = cairo_glyph_allocate((int)count);
    if (!glyphs)
        return;
    for (unsigned i = 0; i < count; i++) {
        glyphs[i] = (cairo_glyph_t){infos[i].codepoint, pen.x, pen.y};
        pen.x += (double)positions[i].x_advance / SUBPIXELS;
    }
    cairo_show_glyphs(cairo->context, glyphs, (int)count);
    cairo_glyph_free(glyphs);
}

static void replay(Cairo *cairo, const Call *call, const char *strings)
{
    cairo_t *context = cairo->context;
    const double *n = call->numbers;
    switch (call->op) {
    case OP_SAVE:
        cairo_save(context);
        break;
    case OP_RESTORE:
        cairo_restore(context);
        break;
    case OP_BEGIN_PATH:
        cairo_new_path(context);
        break;
    case OP_MOVE:
        cairo_move_to(context, n[0], n[1]);
        break;
    case OP_LINE:
        cairo_line_to(context, n[0], n[1]);
        break;
    case OP_CUBIC:
        cairo_curve_to(context, n[0], n[1], n[2], n[3], n[4], n[5]);
        break;
    case OP_ARC:
        cairo_arc(context, n[0], n[1], n[2], n[3], n[4]);
        break;
    case OP_FILL:
        cairo_fill_preserve(context);
        break;
    case OP_STROKE:
        cairo_stroke_preserve(context);
        break;
    case OP_CLIP:
        cairo_clip_preserve(context);
        break;
    case OP_FILL_RECT:
        cairo_new_path(context);
        cairo_rectangle(context, n[0], n[1], n[2], n[3]);
        cairo_fill(context);
        break;
    case OP_TEXT:
        draw_text(cairo, strings + (size_t)n[0], (int)n[1], (RelumePoint){n[2], n[3]});
        break;
    case OP_COLOR:
        set_color(context, n[1]);
        break;
    case OP_GRADIENT:
        set_gradient(context, call);
        break;
    case OP_LINE_WIDTH:
        cairo_set_line_width(context, n[0]);
        break;
    case OP_DASHES:
        cairo_set_dash(context, n, (int)call->count, 0);
        break;
    case OP_FONT:
        set_font(cairo, strings + (size_t)n[1], n[2]);
        break;
    case OP_ROUND_RECT: /* only cards have these two */
    case OP_SHADOW:
        break;
    }
}

static void draw_batch(const Cairo *cairo, const Batch *batch)
{
    cairo_pattern_t *pattern = cairo_pattern_create_for_surface(cairo->images[batch->image]);
    cairo_pattern_set_filter(pattern, CAIRO_FILTER_BILINEAR);
    for (const float *m = batch->transforms; m < batch->transforms + 6 * batch->count; m += 6) {
        cairo_set_matrix(cairo->context, &(cairo_matrix_t){m[0], m[1], m[2], m[3], m[4], m[5]});
        cairo_set_source(cairo->context, pattern);
        cairo_paint(cairo->context);
        set_color(cairo->context, 0); /* Cairo ignores a source that it has already, and would keep its matrix */
    }
    cairo_pattern_destroy(pattern);
}

static void issue(void *self, const Frame *frame)
{
    Cairo *cairo = self;
    cairo_save(cairo->context);
    set_color(cairo->context, cairo->background);
    cairo_paint(cairo->context);
    for (size_t i = 0; i < frame->batch_count; i++)
        draw_batch(cairo, &frame->batches[i]);
    Call call;
    for (Tape tape = frame->tape; tape_next(&tape, &call);)
        replay(cairo, &call, tape.strings);
    cairo_restore(cairo->context);
}

static const char *flush(void *self)
{
    cairo_t *context = ((Cairo *)self)->context;
    cairo_surface_flush(cairo_get_target(context));
    return cairo_status(context) ? cairo_status_to_string(cairo_status(context)) : NULL;
}

static const char *read_pixels(void *self, const RelumePixels *into)
{
    argb_to_pixels((void *)cairo_image_surface_get_data(cairo_get_target(((Cairo *)self)->context)), into);
    return NULL;
}

const Painter cairo_painter = {
    "cairo", sizeof(Cairo), init, finish, .issue = issue, .wait = flush, .read = read_pixels,
};
