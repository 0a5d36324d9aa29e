/* Drawing an image. */
#include "canvas/compose.h"

typedef struct {
    Mark mark;
    RelumeImage *image;
    Area source, place;
    Matrix matrix; /* from `place` to the canvas's pixels */
} ImageMark;

static void write_image(RelumeCanvas *canvas, const Mark *mark, const Paint *paint)
{
    const ImageMark *own = (const ImageMark *)mark;
    RelumeBuilder *builder = canvas->history.builder;
    RelumeRect source = rect_of_area(own->source), place = rect_of_area(own->place);
    const Matrix *m = &own->matrix;
    Matrix stretch = {place.width / source.width, 0, 0, place.height / source.height, 0, 0};
    Matrix whole = matrix_multiply(m, &stretch);
    RelumeTextureId id = canvas_bind_image(canvas, own->image, &whole);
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
    relume_builder_add_texture_rect(builder, id, place, &source);
    for (int pushes = is_faded + is_nearest + is_moved; pushes > 0; pushes--)
        relume_builder_pop(builder);
}

static Area image_bounds(const Mark *mark)
{
    const ImageMark *own = (const ImageMark *)mark;
    return matrix_apply_area(&own->matrix, own->place);
}

/* What the source loses to the image's edges, the place loses in proportion. */
static void trim_to_image(ImageMark *mark)
{
    Area asked = mark->source, *place = &mark->place;
    Area whole = {0, 0, relume_image_width(mark->image), relume_image_height(mark->image)};
    if (area_contains(whole, asked))
        return;
    Area kept = mark->source = area_intersect(asked, whole);
    double x = (place->x1 - place->x0) / (asked.x1 - asked.x0), y = (place->y1 - place->y0) / (asked.y1 - asked.y0);
    *place = (Area){place->x0 + (kept.x0 - asked.x0) * x, place->y0 + (kept.y0 - asked.y0) * y,
                    place->x0 + (kept.x1 - asked.x0) * x, place->y0 + (kept.y1 - asked.y0) * y};
}

void relume_canvas_draw_image(RelumeCanvas *canvas, RelumeImage *image, RelumeRect place, const RelumeRect *source)
{
    RelumeRect from = source ? *source : (RelumeRect){0, 0, relume_image_width(image), relume_image_height(image)};
    if (!canvas_require(canvas, image, "the image is NULL") || !canvas_can_draw(canvas) || !rect_is_finite(place) ||
        !rect_is_finite(from))
        return;
    static const Style white = {NULL, PIXEL_WHITE};
    ImageMark mark = {{write_image, image_bounds, &white, true, false},
                      image,
                      area_of_rect(from),
                      area_of_rect(place),
                      canvas->state.transform};
    trim_to_image(&mark);
    if (area_is_empty(mark.source) || area_is_empty(mark.place) || !rect_is_finite(rect_of_area(mark.place)))
        return;
    mark.mark.covers_canvas = image->is_opaque && canvas_is_within(canvas, mark.place);
    canvas_compose(canvas, &mark.mark);
}
