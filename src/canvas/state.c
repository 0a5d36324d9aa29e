/* The stack of states, the transform, and the settings that are numbers. */
#include "canvas/canvas.h"

#include "base/error.h"

_Static_assert(2 * RELUME_MAX_DASHES <= MAX_DASHES, "a list of odd length is doubled");

typedef struct {
    double first, least, most;
    bool is_whole;
} SettingRule;

#define ONE_OF(last)                                                                                                   \
    {                                                                                                                  \
        0, 0, (last), true                                                                                             \
    }

static const SettingRule rules[SETTING_COUNT] = {
    [RELUME_GLOBAL_ALPHA] = {1, 0, 1, false},
    [RELUME_COMPOSITE] = ONE_OF(RELUME_LUMINOSITY),
    [RELUME_SMOOTHING] = {1, 0, 1, true},
    [RELUME_SMOOTHING_QUALITY] = ONE_OF(RELUME_QUALITY_HIGH),
    [RELUME_LINE_WIDTH] = {1, DBL_TRUE_MIN, DBL_MAX, false},
    [RELUME_LINE_CAP] = ONE_OF(RELUME_CAP_SQUARE),
    [RELUME_LINE_JOIN] = ONE_OF(RELUME_JOIN_BEVEL),
    [RELUME_MITER_LIMIT] = {10, DBL_TRUE_MIN, DBL_MAX, false},
    [RELUME_DASH_OFFSET] = {0, -DBL_MAX, DBL_MAX, false},
    [RELUME_SHADOW_OFFSET_X] = {0, -DBL_MAX, DBL_MAX, false},
    [RELUME_SHADOW_OFFSET_Y] = {0, -DBL_MAX, DBL_MAX, false},
    [RELUME_SHADOW_BLUR] = {0, 0, DBL_MAX, false},
    [RELUME_TEXT_ALIGN] = ONE_OF(RELUME_ALIGN_CENTER),
    [RELUME_TEXT_BASELINE] = ONE_OF(RELUME_BASELINE_BOTTOM),
    [RELUME_DIRECTION] = ONE_OF(RELUME_RTL),
    [RELUME_FONT_KERNING] = ONE_OF(RELUME_KERNING_NONE),
    [RELUME_FONT_STRETCH] = {100, 50, 200, false},
    [RELUME_FONT_CAPS] = ONE_OF(RELUME_CAPS_TITLING),
    [RELUME_TEXT_RENDERING] = ONE_OF(RELUME_RENDERING_PRECISION),
};

static void hold_parts(const CanvasState *state, bool holds)
{
    void *parts[] = {state->styles[RELUME_FILL].brush,
                     state->styles[RELUME_STROKE].brush,
                     state->clip.paths,
                     state->dashes,
                     state->filter,
                     state->font,
                     state->letter_spacing,
                     state->word_spacing,
                     state->language};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (holds)
            shared_retain(parts[i]);
        else
            shared_release(parts[i]);
}

void relume_canvas_save(RelumeCanvas *canvas)
{
    if (!canvas)
        return;
    if (canvas->saved.count == RELUME_MAX_SAVES) {
        error_set(canvas_failure(canvas), RELUME_ERR_LIMIT, "more than %d states are saved; is a restore missing?",
                  RELUME_MAX_SAVES);
        return;
    }
    CanvasState *saved = ARRAY_PUSH(&canvas->saved);
    if (!saved) {
        (void)FAIL_MEMORY(canvas_failure(canvas));
        return;
    }
    *saved = canvas->state;
    hold_parts(saved, true);
}

void relume_canvas_restore(RelumeCanvas *canvas)
{
    if (!canvas || !canvas->saved.count)
        return;
    hold_parts(&canvas->state, false);
    canvas->state = canvas->saved.items[--canvas->saved.count];
}

void canvas_reset_state(RelumeCanvas *canvas)
{
    while (canvas->saved.count)
        relume_canvas_restore(canvas);
    hold_parts(&canvas->state, false);
    canvas->state = (CanvasState){.transform = MATRIX_IDENTITY, .styles = {{NULL, 0x000000ff}, {NULL, 0x000000ff}}};
    for (size_t i = 0; i < SETTING_COUNT; i++)
        canvas->state.settings[i] = rules[i].first;
}

void relume_canvas_set_transform(RelumeCanvas *canvas, RelumeMatrix matrix)
{
    if (canvas && matrix_is_finite(&matrix))
        canvas->state.transform = matrix;
}

void relume_canvas_transform(RelumeCanvas *canvas, RelumeMatrix matrix)
{
    if (canvas && matrix_is_finite(&matrix))
        canvas->state.transform = matrix_multiply(&canvas->state.transform, &matrix);
}

void relume_canvas_translate(RelumeCanvas *canvas, double x, double y)
{
    relume_canvas_transform(canvas, (Matrix){1, 0, 0, 1, x, y});
}

void relume_canvas_scale(RelumeCanvas *canvas, double x, double y)
{
    relume_canvas_transform(canvas, (Matrix){x, 0, 0, y, 0, 0});
}

/* No double is a quarter turn exactly. The nearest ones are taken for it, so that what was upright stays so. */
static double without_noise(double value, double other)
{
    return fabs(other) == 1 && fabs(value) < 1e-14 ? 0 : value;
}

void relume_canvas_rotate(RelumeCanvas *canvas, double angle)
{
    double sine = without_noise(sin(angle), cos(angle)), cosine = without_noise(cos(angle), sin(angle));
    relume_canvas_transform(canvas, (Matrix){cosine, sine, -sine, cosine, 0, 0});
}

RelumeMatrix relume_canvas_get_transform(const RelumeCanvas *canvas)
{
    return canvas ? canvas->state.transform : MATRIX_IDENTITY;
}

void relume_canvas_set(RelumeCanvas *canvas, RelumeSetting setting, double value)
{
    if (!canvas_require(canvas, (unsigned)setting < SETTING_COUNT, "there is no such setting"))
        return;
    const SettingRule *rule = &rules[setting];
    if (value >= rule->least && value <= rule->most && (!rule->is_whole || value == (int)value))
        canvas->state.settings[setting] = value;
}

double relume_canvas_get(const RelumeCanvas *canvas, RelumeSetting setting)
{
    return canvas && (unsigned)setting < SETTING_COUNT ? canvas->state.settings[setting] : NAN;
}

void relume_canvas_set_dashes(RelumeCanvas *canvas, const double *lengths, size_t count)
{
    if (!canvas_require(canvas, lengths || !count, "the dashes are NULL"))
        return;
    if (count > RELUME_MAX_DASHES) {
        error_set(canvas_failure(canvas), RELUME_ERR_LIMIT, "the dash list has %zu lengths; the limit is %d", count,
                  RELUME_MAX_DASHES);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (!isfinite(lengths[i]) || lengths[i] < 0)
            return;
    Dashes *dashes = NULL;
    if (count) {
        size_t even = count % 2 ? 2 * count : count;
        if (!(dashes = shared_create(sizeof *dashes + even * sizeof(double), NULL))) {
            (void)FAIL_MEMORY(canvas_failure(canvas));
            return;
        }
        dashes->count = even;
        for (size_t i = 0; i < even; i++)
            dashes->lengths[i] = lengths[i % count];
    }
    shared_release(canvas->state.dashes);
    canvas->state.dashes = dashes;
}

const double *relume_canvas_get_dashes(const RelumeCanvas *canvas, size_t *count)
{
    const Dashes *dashes = canvas ? canvas->state.dashes : NULL;
    if (count)
        *count = dashes ? dashes->count : 0;
    return dashes ? dashes->lengths : NULL;
}

Stroke canvas_stroke(const RelumeCanvas *canvas)
{
    const CanvasState *state = &canvas->state;
    Stroke stroke = {.width = state->settings[RELUME_LINE_WIDTH],
                     .cap = (RelumeLineCap)state->settings[RELUME_LINE_CAP],
                     .join = (RelumeLineJoin)state->settings[RELUME_LINE_JOIN],
                     .miter_limit = state->settings[RELUME_MITER_LIMIT],
                     .pen = {state->transform.a, state->transform.b, state->transform.c, state->transform.d, 0, 0},
                     .dash_offset = state->settings[RELUME_DASH_OFFSET]};
    stroke.dashes = relume_canvas_get_dashes(canvas, &stroke.dash_count);
    return stroke;
}
