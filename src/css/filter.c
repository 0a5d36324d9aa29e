/* The filter functions of Filter Effects 1. Browsers apply them to sRGB values, and not in linear light. */
#include "css/filter.h"

#include "base/error.h"
#include "base/macros.h"
#include "css/color.h"
#include "css/scanner.h"

#include <relume/scene.h>

#include <math.h>
#include <string.h>

/* That of a canvas's default font. */
#define PIXELS_PER_EM 10

/* More makes no difference to 8 bits, or to a shadow that has left every canvas. */
#define MAX_AMOUNT 65536
#define MAX_LENGTH 1e9

typedef struct {
    const char *name;
    double most;
    void (*make)(double amount, FilterStep *step);
} AmountFunction;

static const double grey[9] = {0.213, 0.715, 0.072, 0.213, 0.715, 0.072, 0.213, 0.715, 0.072};

/* Goes `amount` of the way from changing nothing to `target`. */
static void make_towards(const double target[9], double amount, FilterStep *step)
{
    step->kind = FILTER_COLOR;
    for (int i = 0; i < 9; i++)
        step->matrix[i] = (float)(target[i] * amount + (i % 4 ? 0 : 1 - amount));
}

static void make_line(double slope, double offset, FilterStep *step)
{
    step->kind = FILTER_COLOR;
    step->matrix[0] = step->matrix[4] = step->matrix[8] = (float)slope;
    step->offset = (float)offset;
}

static void make_brightness(double amount, FilterStep *step)
{
    make_line(amount, 0, step);
}

static void make_contrast(double amount, FilterStep *step)
{
    make_line(amount, (1 - amount) / 2, step);
}

static void make_invert(double amount, FilterStep *step)
{
    make_line(1 - 2 * amount, amount, step);
}

static void make_grayscale(double amount, FilterStep *step)
{
    static const double luminance[9] = {0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722, 0.2126, 0.7152, 0.0722};
    make_towards(luminance, amount, step);
}

static void make_sepia(double amount, FilterStep *step)
{
    static const double sepia[9] = {0.393, 0.769, 0.189, 0.349, 0.686, 0.168, 0.272, 0.534, 0.131};
    make_towards(sepia, amount, step);
}

static void make_saturate(double amount, FilterStep *step)
{
    make_towards(grey, 1 - amount, step);
}

static void make_opacity(double amount, FilterStep *step)
{
    step->kind = FILTER_OPACITY;
    step->color = (RelumeColor)(amount * 255 + 0.500001);
}

static const AmountFunction amount_functions[] = {
    {"brightness", MAX_AMOUNT, make_brightness},
    {"contrast", MAX_AMOUNT, make_contrast},
    {"grayscale", 1, make_grayscale},
    {"invert", 1, make_invert},
    {"opacity", 1, make_opacity},
    {"saturate", MAX_AMOUNT, make_saturate},
    {"sepia", 1, make_sepia},
};

static bool take_amount(const char **text, const AmountFunction *function, FilterStep *step)
{
    CssNumber number;
    double amount = 1;
    if (css_take_number(text, &number)) {
        if (number.value < 0 || (number.unit[0] && number.unit[0] != '%'))
            return false;
        amount = number.unit[0] ? number.value / 100 : number.value;
    }
    function->make(MIN(amount, function->most), step);
    return true;
}

static bool take_hue_rotation(const char **text, FilterStep *step)
{
    static const double quarter[9] = {-0.213, -0.715, 0.928, 0.143, 0.140, -0.283, -0.787, 0.715, 0.072};
    CssNumber number;
    double degrees = 0;
    if (css_take_number(text, &number) && !css_to_degrees(&number, &degrees) && (number.unit[0] || number.value != 0))
        return false;
    double angle = fmod(degrees, 360) * (M_PI / 180), cosine = cos(angle), sine = sin(angle);
    step->kind = FILTER_COLOR;
    for (int i = 0; i < 9; i++)
        step->matrix[i] = (float)(grey[i] * (1 - cosine) + (i % 4 ? 0 : cosine) + quarter[i] * sine);
    return true;
}

static bool take_length(const char **text, float *length)
{
    const char *at = *text;
    CssNumber number;
    double pixels, ems;
    if (!css_take_number(&at, &number) || !css_to_length(&number, &pixels, &ems))
        return false;
    *length = (float)CLAMP(pixels + ems * PIXELS_PER_EM, -MAX_LENGTH, MAX_LENGTH);
    *text = at;
    return true;
}

static bool take_drop_shadow(const char **text, FilterStep *step)
{
    *step = (FilterStep){.kind = FILTER_DROP_SHADOW, .color = 0xff};
    bool has_color = color_take(text, &step->color);
    if (!take_length(text, &step->dx) || !take_length(text, &step->dy))
        return false;
    take_length(text, &step->sigma);
    if (!has_color)
        color_take(text, &step->color);
    return step->sigma >= 0;
}

/* Stops before the closing bracket, or before an optional argument that is wrong. */
static bool take_arguments(const char **text, const char *name, FilterStep *step)
{
    for (size_t i = 0; i < COUNT_OF(amount_functions); i++)
        if (!strcmp(name, amount_functions[i].name))
            return take_amount(text, &amount_functions[i], step);
    if (!strcmp(name, "hue-rotate"))
        return take_hue_rotation(text, step);
    if (!strcmp(name, "drop-shadow"))
        return take_drop_shadow(text, step);
    step->kind = FILTER_BLUR;
    take_length(text, &step->sigma);
    return !strcmp(name, "blur") && step->sigma >= 0;
}

RelumeStatus filter_parse(const char *css, Filter *filter, RelumeError *error)
{
    const char *at = css;
    filter->count = 0;
    if (css_take_keyword(&at, "none") && css_at_end(at))
        return RELUME_OK;
    at = css;
    size_t count = 0;
    bool is_too_wide = false;
    do {
        char name[CSS_WORD_SIZE];
        FilterStep step = {0};
        bool is_function = css_take_function(&at, name);
        if (is_function && !strcmp(name, "url"))
            return FAIL(error, RELUME_ERR_UNSUPPORTED, "'%.80s' names an SVG filter; use the filter functions", css);
        if (!is_function || !take_arguments(&at, name, &step) || !css_take_closing(&at))
            return FAIL_ARGUMENT(error, "'%.80s' is not a CSS filter list, such as 'blur(4px) saturate(1.4)'", css);
        is_too_wide |= step.sigma > MAX_BLUR;
        if (count < MAX_FILTER_STEPS)
            filter->steps[count] = step;
        count++;
    } while (!css_at_end(at));
    if (count > MAX_FILTER_STEPS)
        return FAIL(error, RELUME_ERR_LIMIT, "a filter has %zu functions; the most is %d", count, MAX_FILTER_STEPS);
    if (is_too_wide)
        return FAIL(error, RELUME_ERR_LIMIT, "'%.80s' blurs by more than the most, which is %dpx", css, MAX_BLUR);
    filter->count = count;
    return RELUME_OK;
}

RelumeStatus relume_check_filter(const char *filter, RelumeError *error)
{
    Filter parsed;
    return filter ? filter_parse(filter, &parsed, error) : FAIL_ARGUMENT(error, "the filter is NULL");
}
