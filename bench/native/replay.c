/* Plays a tape on Relume's canvas. */
#include "replay.h"

#include <math.h>

static void set_gradient(RelumeCanvas *canvas, const Call *call)
{
    const double *n = call->numbers;
    RelumeColorStop stops[MAX_STOPS];
    RelumeGradient gradient = {(RelumeGradientKind)n[1], {n[2], n[3]}, {n[5], n[6]}, n[4], n[7], stops, 0};
    for (const double *stop = n + BEFORE_STOPS; stop < n + call->count && gradient.stop_count < MAX_STOPS; stop += 2)
        stops[gradient.stop_count++] = (RelumeColorStop){stop[0], (RelumeColor)stop[1]};
    relume_canvas_set_gradient(canvas, (RelumeUse)n[0], &gradient);
}

static void replay(RelumeCanvas *canvas, const Call *call, const char *strings)
{
    const double *n = call->numbers;
    switch (call->op) {
    case OP_SAVE:
        relume_canvas_save(canvas);
        break;
    case OP_RESTORE:
        relume_canvas_restore(canvas);
        break;
    case OP_BEGIN_PATH:
        relume_path_reset(relume_canvas_path(canvas));
        break;
    case OP_MOVE:
        relume_path_move_to(relume_canvas_path(canvas), n[0], n[1]);
        break;
    case OP_LINE:
        relume_path_line_to(relume_canvas_path(canvas), n[0], n[1]);
        break;
    case OP_CUBIC:
        relume_path_cubic_to(relume_canvas_path(canvas), n[0], n[1], n[2], n[3], n[4], n[5]);
        break;
    case OP_ARC:
        relume_path_arc(relume_canvas_path(canvas), n[0], n[1], n[2], n[3], n[4], false);
        break;
    case OP_ROUND_RECT:
        relume_path_round_rect(relume_canvas_path(canvas), (RelumeRect){n[0], n[1], n[2], n[3]},
                               (RelumePoint[]){{n[4], n[4]}, {n[4], n[4]}, {n[4], n[4]}, {n[4], n[4]}});
        break;
    case OP_FILL:
        relume_canvas_fill(canvas, NULL, RELUME_NONZERO);
        break;
    case OP_STROKE:
        relume_canvas_stroke(canvas, NULL);
        break;
    case OP_CLIP:
        relume_canvas_clip(canvas, NULL, RELUME_NONZERO);
        break;
    case OP_FILL_RECT:
        relume_canvas_fill_rect(canvas, (RelumeRect){n[0], n[1], n[2], n[3]});
        break;
    case OP_TEXT:
        relume_canvas_draw_text(canvas, RELUME_FILL, strings + (size_t)n[0], (size_t)n[1], (RelumePoint){n[2], n[3]},
                                INFINITY);
        break;
    case OP_COLOR:
        relume_canvas_set_color(canvas, (RelumeUse)n[0], (RelumeColor)n[1]);
        break;
    case OP_GRADIENT:
        set_gradient(canvas, call);
        break;
    case OP_LINE_WIDTH:
        relume_canvas_set(canvas, RELUME_LINE_WIDTH, n[0]);
        break;
    case OP_DASHES:
        relume_canvas_set_dashes(canvas, n, call->count);
        break;
    case OP_SHADOW:
        relume_canvas_set_shadow_color(canvas, (RelumeColor)n[0]);
        relume_canvas_set(canvas, RELUME_SHADOW_BLUR, n[1]);
        relume_canvas_set(canvas, RELUME_SHADOW_OFFSET_Y, n[2]);
        break;
    case OP_FONT:
        relume_canvas_set_string(canvas, RELUME_FONT, strings + (size_t)n[0]);
        break;
    }
}

void replay_on_canvas(RelumeCanvas *canvas, Tape tape)
{
    relume_canvas_save(canvas);
    for (Call call; tape_next(&tape, &call);)
        replay(canvas, &call, tape.strings);
    relume_canvas_restore(canvas);
}
