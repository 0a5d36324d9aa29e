/* The standard's drawing model: how anything that is drawn gets its filter, shadow, alpha, blend and clip. */
#pragma once

#include "canvas/canvas.h"

/* The struct of each kind begins with this. */
typedef struct Mark {
    /* Adds it to the history's builder, in the canvas's pixels. It may be called twice. */
    void (*write)(RelumeCanvas *canvas, const struct Mark *mark, const Paint *paint);
    const Style *style;
    Area bounds;
    bool has_own_colors; /* it takes only the alpha of its paint, at least in part */
    bool covers_canvas;  /* if its paint is opaque */
    bool fills_bounds;   /* likewise */
    double most_pixels;  /* if it is known to paint no more than so many, whatever its bounds; else 0 */
} Mark;

/* Whether a draw can show at all. Then the transform is finite, and has an inverse. */
bool canvas_can_draw(const RelumeCanvas *canvas);

/* Whether the transform takes the area over the whole canvas. */
bool canvas_is_within(const RelumeCanvas *canvas, Area area);

static inline bool keeps_upright(const Matrix *m)
{
    return (m->b == 0 && m->c == 0) || (m->a == 0 && m->d == 0);
}

/* Gives how many areas a draw can show from, and those: one through the filter, and one as a shadow. */
int canvas_find_sources(const RelumeCanvas *canvas, Area areas[2]);

void canvas_compose(RelumeCanvas *canvas, const Mark *mark);

/* Makes what the mark covers transparent, or black, within the clip and whatever the rest of the state. */
void canvas_cut_out(RelumeCanvas *canvas, const Mark *mark);
