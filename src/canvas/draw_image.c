/* Drawing an image. */
#include "canvas/compose.h"

/* How far beyond its source an image may be sampled. */
#define SAMPLING_MARGIN 2

typedef struct {
    Mark mark;
    RelumeImage *image;
    Area source, place;
    const Matrix *matrix; /* from `place` to the canvas's pixels */
} ImageMark;

ALWAYS_INLINE bool wants_mipmaps(const RelumeCanvas *canvas, const ImageMark *mark)
{
    if (!canvas_may_use_mipmaps(canvas))
        return false;
    RelumeRect source = rect_of_area(mark->source), place = rect_of_area(mark->place);
    Matrix stretch =
        matrix_multiply(mark->matrix, &(Matrix){place.width / source.width, 0, 0, place.height / source.height, 0, 0});
    return matrix_shrinks(&stretch);
}

static void write_image(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const ImageMark *own = (const ImageMark *)mark;
    RelumeBuilder *builder = canvas->history.builder;
    RelumeRect source = rect_of_area(own->source), place = rect_of_area(own->place);
    const Matrix *m = own->matrix;
    RelumeTextureId id = canvas_bind_image(canvas, own->image, wants_mipmaps(canvas, own));
    if (!id)
        return;
    bool is_faded = (paint->color & 0xff) < 0xff, is_nearest = canvas->state.settings[RELUME_SMOOTHING] == 0;
    bool is_moved = m->a != 1 || m->b != 0 || m->c != 0 || m->d != 1 || m->e != 0 || m->f != 0;
    if (is_faded)
        relume_builder_push_opacity(builder, (paint->color & 0xff) / 255.0);
    if (is_nearest)
        relume_builder_push_sampling(builder, RELUME_NEAREST);
    if (is_moved)
        relume_builder_push_transform(builder, m->a, m->b, m->c, m->d, m->e, m->f);
    builder_add_texture(builder, id, &place, &source);
    for (int pushes = is_faded + is_nearest + is_moved; pushes > 0; pushes--)
        relume_builder_pop(builder);
}

/* What the source loses to the image's edges, the place loses in proportion. */
ALWAYS_INLINE void trim_to_image(ImageMark *mark, Area whole)
{
    Area asked = mark->source, *place = &mark->place;
    if (area_contains(whole, asked))
        return;
    Area kept = mark->source = area_intersect(asked, whole);
    double x = (place->x1 - place->x0) / (asked.x1 - asked.x0), y = (place->y1 - place->y0) / (asked.y1 - asked.y0);
    *place = (Area){place->x0 + (kept.x0 - asked.x0) * x, place->y0 + (kept.y0 - asked.y0) * y,
                    place->x0 + (kept.x1 - asked.x0) * x, place->y0 + (kept.y1 - asked.y0) * y};
}

/* All of the mark but its image, which has the area `whole`. False if there is nothing to draw. */
ALWAYS_INLINE bool lay_out(RelumeCanvas *canvas, Area whole, RelumeRect place, const RelumeRect *source,
                           ImageMark *mark)
{
    RelumeRect from = source ? *source : rect_of_area(whole);
    if (!canvas_can_draw(canvas) || !rect_is_finite(place) || !rect_is_finite(from))
        return false;
    static const Style white = {NULL, PIXEL_WHITE};
    mark->source = area_of_rect(from);
    mark->place = area_of_rect(place);
    mark->matrix = &canvas->state.transform;
    trim_to_image(mark, whole);
    mark->mark = (Mark){write_image, &white, matrix_apply_area(mark->matrix, mark->place), .has_own_colors = true};
    return !area_is_empty(mark->source) && !area_is_empty(mark->place) && rect_is_finite(rect_of_area(mark->place));
}

static void draw(RelumeCanvas *canvas, ImageMark *mark, RelumeImage *image)
{
    mark->image = image;
    mark->mark.covers_canvas = image->is_opaque && canvas_is_within(canvas, mark->place);
    mark->mark.fills_bounds = image->is_opaque && keeps_upright(mark->matrix);
    canvas_compose(canvas, &mark->mark);
}

void relume_canvas_draw_image(RelumeCanvas *canvas, RelumeImage *image, RelumeRect place, const RelumeRect *source)
{
    ImageMark mark;
    if (canvas_require(canvas, image, "the image is NULL") &&
        lay_out(canvas, (Area){0, 0, relume_image_width(image), relume_image_height(image)}, place, source, &mark))
        draw(canvas, &mark, image);
}

void relume_canvas_draw_canvas(RelumeCanvas *canvas, RelumeCanvas *other, RelumeRect place, const RelumeRect *source)
{
    ImageMark mark;
    if (!canvas_require(canvas, other, "the other canvas is NULL") ||
        !lay_out(canvas, canvas_area(other), place, source, &mark))
        return;
    /* The mipmaps of a part would differ from those of the whole. */
    Area needed = canvas_area(other);
    if (!wants_mipmaps(canvas, &mark))
        needed = area_intersect(area_round_out(area_grow(mark.source, SAMPLING_MARGIN)), needed);
    PixelRect part = pixel_rect((int)needed.x0, (int)needed.y0, (int)needed.x1, (int)needed.y1);
    RelumeImage *image = history_copy(&other->history, &part, canvas_failure(canvas));
    if (!image)
        return;
    mark.source = matrix_apply_area(&(Matrix){1, 0, 0, 1, -part.x0, -part.y0}, mark.source);
    draw(canvas, &mark, image);
    relume_image_release(image);
}
