/* Replays the numbers that a JavaScript context or Path2D wrote. */
#include "canvas.h"

#include <stdlib.h>

/* ../canvas/tape.ts has the same codes, and says what follows each. The first five are the RelumeVerbs. */
// clang-format off
enum {
    MOVE, LINE, QUADRATIC, CUBIC, CLOSE, ARC_TO, ARC, ELLIPSE, RECT, ROUND_RECT,
    BEGIN_PATH, SAVE, RESTORE, RESET, RESIZE, TRANSFORM, SET_TRANSFORM, ROTATE, SET, SET_COLOR, SET_SHADOW_COLOR,
    FILL_RECT, STROKE_RECT, CLEAR_RECT,
    SET_STRING, SET_DASHES, SET_GRADIENT, SET_PATTERN, FILL, STROKE, CLIP, TEXT, IMAGE, IMAGE_PART, PIXELS,
};
// clang-format on

/* A call's first number is its code, plus this times the count of the numbers that follow. */
#define PER_NUMBER 64

typedef struct {
    napi_env env;
    RelumeCanvas *canvas;
    napi_value attachments;
    napi_value attachment; /* the one at `index` */
    Held *held;            /* what that holds, once it has been asked */
    double index;
    RelumeError *error;
} Replay;

static RelumeRect rect_at(const double *n)
{
    return (RelumeRect){n[0], n[1], n[2], n[3]};
}

static RelumeMatrix matrix_at(const double *n)
{
    return (RelumeMatrix){n[0], n[1], n[2], n[3], n[4], n[5]};
}

static void add_to_path(RelumePath *path, int code, const double *n)
{
    switch (code) {
    case MOVE:
        relume_path_move_to(path, n[0], n[1]);
        break;
    case LINE:
        relume_path_line_to(path, n[0], n[1]);
        break;
    case QUADRATIC:
        relume_path_quadratic_to(path, n[0], n[1], n[2], n[3]);
        break;
    case CUBIC:
        relume_path_cubic_to(path, n[0], n[1], n[2], n[3], n[4], n[5]);
        break;
    case ARC_TO:
        relume_path_arc_to(path, n[0], n[1], n[2], n[3], n[4]);
        break;
    case ARC:
        relume_path_arc(path, n[0], n[1], n[2], n[3], n[4], n[5] != 0);
        break;
    case ELLIPSE:
        relume_path_ellipse(path, n[0], n[1], n[2], n[3], n[4], n[5], n[6], n[7] != 0);
        break;
    case RECT:
        relume_path_rect(path, rect_at(n));
        break;
    case ROUND_RECT:
        relume_path_round_rect(path, rect_at(n),
                               (RelumePoint[]){{n[4], n[5]}, {n[6], n[7]}, {n[8], n[9]}, {n[10], n[11]}});
        break;
    default:
        relume_path_close(path);
    }
}

RelumePath *replay_path(napi_env env, napi_value snapshot)
{
    size_t count;
    const double *numbers = get_array(env, snapshot, &count);
    RelumePath *path = relume_path_create();
    for (size_t at = 0; at < count; at += 1 + (size_t)numbers[at] / PER_NUMBER)
        add_to_path(path, (int)numbers[at] % PER_NUMBER, numbers + at + 1);
    return path;
}

static int points_of(RelumeVerb verb)
{
    static const int counts[] = {[RELUME_MOVE] = 1, [RELUME_LINE] = 1, [RELUME_QUADRATIC] = 2, [RELUME_CUBIC] = 3};
    return verb == RELUME_CLOSE ? 0 : counts[verb];
}

napi_value make_path_numbers(napi_env env, const RelumePath *path)
{
    const uint8_t *verbs;
    const RelumePoint *point;
    size_t verb_count = relume_path_get(path, &verbs, &point), count = verb_count;
    for (size_t i = 0; i < verb_count; i++)
        count += 2 * (size_t)points_of(verbs[i]);
    double *n;
    napi_value buffer = make_array_buffer(env, count * sizeof *n, (void **)&n), array = NULL;
    if (!buffer)
        return NULL;
    for (size_t i = 0; i < verb_count; i++) {
        *n++ = verbs[i] + 2 * PER_NUMBER * points_of(verbs[i]);
        for (const RelumePoint *end = point + points_of(verbs[i]); point < end; point++) {
            *n++ = point->x;
            *n++ = point->y;
        }
    }
    napi_create_typedarray(env, napi_float64_array, count, buffer, 0, &array);
    return array;
}

static void replay_plain(RelumeCanvas *canvas, int code, const double *n)
{
    switch (code) {
    case BEGIN_PATH:
        relume_path_reset(relume_canvas_path(canvas));
        break;
    case SAVE:
        relume_canvas_save(canvas);
        break;
    case RESTORE:
        relume_canvas_restore(canvas);
        break;
    case RESET:
        relume_canvas_reset(canvas);
        break;
    case RESIZE:
        relume_canvas_resize(canvas, (int32_t)n[0], (int32_t)n[1]);
        break;
    case TRANSFORM:
        relume_canvas_transform(canvas, matrix_at(n));
        break;
    case SET_TRANSFORM:
        relume_canvas_set_transform(canvas, matrix_at(n));
        break;
    case ROTATE:
        relume_canvas_rotate(canvas, n[0]);
        break;
    case SET:
        relume_canvas_set(canvas, (RelumeSetting)n[0], n[1]);
        break;
    case SET_COLOR:
        relume_canvas_set_color(canvas, (RelumeUse)n[0], (RelumeColor)n[1]);
        break;
    case SET_SHADOW_COLOR:
        relume_canvas_set_shadow_color(canvas, (RelumeColor)n[0]);
        break;
    case FILL_RECT:
        relume_canvas_fill_rect(canvas, rect_at(n));
        break;
    case STROKE_RECT:
        relume_canvas_stroke_rect(canvas, rect_at(n));
        break;
    default:
        relume_canvas_clear_rect(canvas, rect_at(n));
    }
}

static void run_out_of_memory(Replay *replay)
{
    *replay->error = out_of_memory;
}

static void replay_string(Replay *replay, int code, const double *n)
{
    Text text;
    text_init(&text, replay->env, replay->attachment);
    if (!text.bytes)
        run_out_of_memory(replay);
    else if (code == SET_STRING)
        relume_canvas_set_string(replay->canvas, (RelumeStringSetting)n[0], text.bytes);
    else
        relume_canvas_draw_text(replay->canvas, (RelumeUse)n[0], text.bytes, text.size, (RelumePoint){n[1], n[2]},
                                n[3]);
    text_finish(&text);
}

static void replay_gradient(Replay *replay, const double *n)
{
    size_t count;
    const double *pairs = get_array(replay->env, replay->attachment, &count);
    RelumeColorStop *stops = malloc((count / 2 + 1) * sizeof *stops);
    if (!stops) {
        run_out_of_memory(replay);
        return;
    }
    for (size_t i = 0; i < count / 2; i++)
        stops[i] = (RelumeColorStop){pairs[2 * i], (RelumeColor)pairs[2 * i + 1]};
    RelumeGradient gradient = {(RelumeGradientKind)n[1], {n[2], n[3]}, {n[4], n[5]}, n[6], n[7], stops, count / 2};
    relume_canvas_set_gradient(replay->canvas, (RelumeUse)n[0], &gradient);
    free(stops);
}

static void replay_shape(Replay *replay, int code, const double *n)
{
    RelumePath *path = NULL;
    if (replay->attachment && !(path = replay_path(replay->env, replay->attachment)))
        run_out_of_memory(replay);
    else if (code == STROKE)
        relume_canvas_stroke(replay->canvas, path);
    else
        (code == FILL ? relume_canvas_fill : relume_canvas_clip)(replay->canvas, path, (RelumeFillRule)n[0]);
    relume_path_destroy(path);
}

static void replay_image(Replay *replay, int code, const double *n)
{
    Held *source = replay->held ? replay->held : (replay->held = get_held(replay->env, replay->attachment));
    RelumeRect rect = code == IMAGE ? (RelumeRect){0} : rect_at(n + 4), *part = code == IMAGE ? NULL : &rect;
    if (source->canvas) {
        relume_canvas_draw_canvas(replay->canvas, source->canvas, rect_at(n), part);
        held_recount(source);
    } else if (source->image) {
        relume_canvas_draw_image(replay->canvas, source->image, rect_at(n), part);
    }
}

static void replay_attached(Replay *replay, int code, const double *n)
{
    napi_env env = replay->env;
    if (code == IMAGE || code == IMAGE_PART) {
        replay_image(replay, code, n);
    } else if (code == SET_STRING || code == TEXT) {
        replay_string(replay, code, n);
    } else if (code == SET_DASHES) {
        size_t count;
        const double *lengths = get_array(env, replay->attachment, &count);
        relume_canvas_set_dashes(replay->canvas, lengths, count);
    } else if (code == SET_GRADIENT) {
        replay_gradient(replay, n);
    } else if (code == SET_PATTERN) {
        RelumeMatrix matrix = matrix_at(n + 2);
        relume_canvas_set_pattern(replay->canvas, (RelumeUse)n[0], get_held(env, replay->attachment)->image,
                                  (RelumeRepeat)n[1], &matrix);
    } else if (code == PIXELS) {
        RelumePixels pixels = get_pixels(env, replay->attachment);
        RelumeRect part = rect_at(n + 3);
        relume_canvas_put_pixels(replay->canvas, &pixels, (RelumeColorSpace)n[0], (int32_t)n[1], (int32_t)n[2], &part);
    } else {
        replay_shape(replay, code, n);
    }
}

/* False once the thread is being terminated. */
static bool find_attachment(Replay *replay, double index)
{
    if (index == replay->index)
        return true;
    replay->attachment = NULL;
    replay->held = NULL;
    replay->index = index;
    return index < 0 ||
           napi_get_element(replay->env, replay->attachments, (uint32_t)index, &replay->attachment) == napi_ok;
}

RelumeStatus replay_calls(napi_env env, RelumeCanvas *canvas, const double *numbers, size_t count,
                          napi_value attachments, RelumeError *error)
{
    Replay replay = {env, canvas, attachments, NULL, NULL, -1, error};
    RelumePath *path = relume_canvas_path(canvas);
    error->code = RELUME_OK;
    for (size_t at = 0; at < count; at += 1 + (size_t)numbers[at] / PER_NUMBER) {
        int code = (int)numbers[at] % PER_NUMBER;
        const double *n = numbers + at + 1;
        if (code < BEGIN_PATH) {
            add_to_path(path, code, n);
        } else if (code < SET_STRING) {
            replay_plain(canvas, code, n);
        } else if (find_attachment(&replay, n[0])) {
            replay_attached(&replay, code, n + 1);
        } else {
            break;
        }
    }
    return error->code;
}
