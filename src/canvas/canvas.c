/* A canvas's lifetime, and its failures. */
#include "canvas/canvas.h"

#include "base/error.h"

static RelumeStatus check_size(int32_t width, int32_t height, RelumeError *error)
{
    if (width < 0 || height < 0)
        return FAIL_ARGUMENT(error, "the canvas is %dx%d; a side cannot be negative", width, height);
    if (width > RELUME_MAX_SIDE || height > RELUME_MAX_SIDE)
        return FAIL(error, RELUME_ERR_LIMIT, "the canvas is %dx%d; the limit is %d pixels a side", width, height,
                    RELUME_MAX_SIDE);
    return RELUME_OK;
}

RelumeCanvas *relume_canvas_create(int32_t width, int32_t height, const RelumeCanvasOptions *options,
                                   RelumeError *error)
{
    RelumeCanvasOptions chosen = options ? *options : (RelumeCanvasOptions){0};
    if (check_size(width, height, error) || canvas_check_space(chosen.color_space, error))
        return NULL;
    RelumeCanvas *canvas = calloc(1, sizeof *canvas);
    if (!canvas || !(canvas->history.builder = relume_builder_create())) {
        free(canvas);
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    canvas->is_opaque = chosen.is_opaque;
    canvas->history.space = chosen.color_space;
    canvas->path.transform = canvas->scratch.transform = &canvas->state.transform;
    relume_canvas_resize(canvas, width, height);
    if (!relume_canvas_check(canvas, error))
        return canvas;
    relume_canvas_destroy(canvas);
    return NULL;
}

void relume_canvas_destroy(RelumeCanvas *canvas)
{
    if (!canvas)
        return;
    canvas_reset_state(canvas);
    free(canvas->saved.items);
    history_finish(&canvas->history);
    path_finish(&canvas->path);
    path_finish(&canvas->scratch);
    text_line_finish(&canvas->line);
    glyph_strokes_finish(&canvas->strokes);
    for (size_t i = 0; i < REMEMBERED_FONTS; i++)
        shared_release(canvas->fonts[i]);
    free(canvas);
}

RelumeStatus relume_canvas_check(RelumeCanvas *canvas, RelumeError *error)
{
    if (!canvas)
        return FAIL_ARGUMENT(error, "the canvas is NULL");
    RelumeStatus status = canvas->failure.code ? error_pass_on(error, &canvas->failure) : RELUME_OK;
    canvas->failure.code = RELUME_OK;
    return status;
}

void canvas_erase(RelumeCanvas *canvas)
{
    history_clear(&canvas->history);
    if (!canvas->is_opaque || area_is_empty(canvas_area(canvas)))
        return;
    builder_add_rect(history_begin(&canvas->history, &(CanvasClip){0}), rect_of_area(canvas_area(canvas)), 0x000000ff);
    history_end(&canvas->history, canvas_failure(canvas));
}

void relume_canvas_reset(RelumeCanvas *canvas)
{
    if (!canvas)
        return;
    canvas_reset_state(canvas);
    relume_path_reset(&canvas->path);
    canvas_erase(canvas);
}

void relume_canvas_resize(RelumeCanvas *canvas, int32_t width, int32_t height)
{
    if (!canvas || check_size(width, height, canvas_failure(canvas)))
        return;
    history_resize(&canvas->history, width, height);
    relume_canvas_reset(canvas);
}

RelumePath *relume_canvas_path(RelumeCanvas *canvas)
{
    return canvas ? &canvas->path : NULL;
}

size_t relume_canvas_memory(const RelumeCanvas *canvas)
{
    if (!canvas)
        return 0;
    const ClipPath *clip = canvas->state.clip.paths;
    size_t points = canvas->path.points.capacity + canvas->scratch.points.capacity + (clip ? clip->points : 0);
    return sizeof *canvas + canvas->strokes.bytes + history_memory(&canvas->history) + points * sizeof(Point) +
           canvas->saved.capacity * sizeof(CanvasState) + canvas->line.glyphs.capacity * sizeof(PlacedGlyph);
}
