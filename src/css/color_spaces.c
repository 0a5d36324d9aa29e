/* Converting colours, by way of XYZ under D65 unless two spaces are forms of one. */
#include "css/color_spaces.h"

#include "base/macros.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* Of CIE Lab: where its curve turns from a line into a cube. */
#define LAB_KNEE (6.0 / 29)

/* From an encoded value to light: a line up to the knee, and then a power. */
typedef struct {
    double knee, slope, offset, power;
} Curve;

typedef struct {
    const char *name;
    ColorSpace base; /* of which it is a form with a hue; or itself */
    bool is_d50;
    const Curve *curve;
    const double *to_xyz;
} Space;

static const Curve srgb_curve = {0.04045, 12.92, 0.055, 2.4}, a98_curve = {0, 1, 0, 563.0 / 256},
                   prophoto_curve = {16.0 / 512, 16, 0, 1.8}, cube = {0, 1, 0, 3},
                   rec2020_curve = {0.081242858298633, 4.5, 0.09929682680944, 1 / 0.45};

// clang-format off
static const double
    from_srgb[] = {0.412390799266, 0.357584339384, 0.180480788402,
                   0.212639005872, 0.715168678768, 0.072192315361,
                   0.019330818716, 0.119194779795, 0.950532152250},
    from_p3[] = {0.486570948648, 0.265667693169, 0.198217285234,
                 0.228974564070, 0.691738521837, 0.079286914094,
                 0, 0.045113381859, 1.043944368901},
    from_a98[] = {0.576669042910, 0.185558237907, 0.188228646235,
                  0.297344975251, 0.627363566255, 0.075291458494,
                  0.027031361386, 0.070688852536, 0.991337536838},
    from_prophoto[] = {0.797766644901, 0.135181297401, 0.031347734128,
                       0.288074828819, 0.711835234242, 0.000089936939,
                       0, 0, 0.825104602510},
    from_rec2020[] = {0.636958048301, 0.144616903586, 0.168880975164,
                      0.262700212011, 0.677998071519, 0.059301716470,
                      0, 0.028072693049, 1.060985057711},
    from_cones[] = {1.226879875846, -0.557814994460, 0.281391045666,
                    -0.040575745215, 1.112286803280, -0.071711058066,
                    -0.076372936675, -0.421493332402, 1.586924019837},
    oklab_to_cones[] = {1, 0.396337777376, 0.215803757310,
                        1, -0.105561345816, -0.063854172826,
                        1, -0.089484177530, -1.291485548019},
    d50_to_d65[] = {0.955473421488, -0.023098454949, 0.063259243201,
                    -0.028369709334, 1.009995398081, 0.021041441192,
                    0.012314014864, -0.020507649299, 1.330365926242},
    d50_white[] = {0.3457 / 0.3585, 0, 0,
                   0, 1, 0,
                   0, 0, 0.2958 / 0.3585};
// clang-format on

static const Space spaces[] = {
    [SPACE_SRGB] = {"srgb", SPACE_SRGB, false, &srgb_curve, from_srgb},
    [SPACE_SRGB_LINEAR] = {"srgb-linear", SPACE_SRGB_LINEAR, false, NULL, from_srgb},
    [SPACE_DISPLAY_P3] = {"display-p3", SPACE_DISPLAY_P3, false, &srgb_curve, from_p3},
    [SPACE_DISPLAY_P3_LINEAR] = {"display-p3-linear", SPACE_DISPLAY_P3_LINEAR, false, NULL, from_p3},
    [SPACE_A98_RGB] = {"a98-rgb", SPACE_A98_RGB, false, &a98_curve, from_a98},
    [SPACE_PROPHOTO_RGB] = {"prophoto-rgb", SPACE_PROPHOTO_RGB, true, &prophoto_curve, from_prophoto},
    [SPACE_REC2020] = {"rec2020", SPACE_REC2020, false, &rec2020_curve, from_rec2020},
    [SPACE_XYZ_D50] = {"xyz-d50", SPACE_XYZ_D50, true, NULL, NULL},
    [SPACE_XYZ_D65] = {"xyz-d65", SPACE_XYZ_D65, false, NULL, NULL},
    [SPACE_LAB] = {"lab", SPACE_LAB, true, NULL, d50_white},
    [SPACE_OKLAB] = {"oklab", SPACE_OKLAB, false, &cube, from_cones},
    [SPACE_LCH] = {.name = "lch", .base = SPACE_LAB},
    [SPACE_OKLCH] = {.name = "oklch", .base = SPACE_OKLAB},
    [SPACE_HSL] = {.name = "hsl", .base = SPACE_SRGB},
    [SPACE_HWB] = {.name = "hwb", .base = SPACE_SRGB},
};

const char *color_space_name(ColorSpace space)
{
    return spaces[space].name;
}

bool color_space_by_name(const char *name, ColorSpace *space)
{
    if (!strcmp(name, "xyz"))
        name = "xyz-d65";
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        if (!strcmp(name, spaces[i].name)) {
            *space = (ColorSpace)i;
            return true;
        }
    }
    return false;
}

static void multiply(const double *m, double v[3])
{
    double x = v[0], y = v[1], z = v[2];
    for (int row = 0; row < 3; row++, m += 3)
        v[row] = m[0] * x + m[1] * y + m[2] * z;
}

static double determinant(const double m[9])
{
    return m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
}

/* Undoes `multiply`, by Cramer's rule. */
static void divide(const double *m, double v[3])
{
    double known[3] = {v[0], v[1], v[2]}, replaced[9];
    for (int column = 0; column < 3; column++) {
        for (int i = 0; i < 9; i++)
            replaced[i] = i % 3 == column ? known[i / 3] : m[i];
        v[column] = determinant(replaced) / determinant(m);
    }
}

static double decode(const Curve *curve, double value)
{
    if (fabs(value) <= curve->knee)
        return value / curve->slope;
    return copysign(pow((fabs(value) + curve->offset) / (1 + curve->offset), curve->power), value);
}

static double encode(const Curve *curve, double light)
{
    if (fabs(light) * curve->slope <= curve->knee)
        return light * curve->slope;
    return copysign(pow(fabs(light), 1 / curve->power) * (1 + curve->offset) - curve->offset, light);
}

static void to_xyz(double v[3], const Space *space)
{
    if (space->base == SPACE_OKLAB)
        multiply(oklab_to_cones, v);
    if (space->base == SPACE_LAB) {
        double y = (v[0] + 16) / 116, roots[] = {y + v[1] / 500, y, y - v[2] / 200};
        for (int i = 0; i < 3; i++)
            v[i] = roots[i] > LAB_KNEE ? pow(roots[i], 3) : 3 * LAB_KNEE * LAB_KNEE * (roots[i] - 4.0 / 29);
    }
    for (int i = 0; space->curve && i < 3; i++)
        v[i] = decode(space->curve, v[i]);
    if (space->to_xyz)
        multiply(space->to_xyz, v);
    if (space->is_d50)
        multiply(d50_to_d65, v);
}

static void from_xyz(double v[3], const Space *space)
{
    if (space->is_d50)
        divide(d50_to_d65, v);
    if (space->to_xyz)
        divide(space->to_xyz, v);
    for (int i = 0; space->curve && i < 3; i++)
        v[i] = encode(space->curve, v[i]);
    if (space->base == SPACE_OKLAB)
        divide(oklab_to_cones, v);
    if (space->base == SPACE_LAB) {
        double roots[3];
        for (int i = 0; i < 3; i++)
            roots[i] = cbrt(v[i]) > LAB_KNEE ? cbrt(v[i]) : v[i] / (3 * LAB_KNEE * LAB_KNEE) + 4.0 / 29;
        v[0] = 116 * roots[1] - 16;
        v[1] = 500 * (roots[0] - roots[1]);
        v[2] = 200 * (roots[1] - roots[2]);
    }
}

/* The hue's pure colour, squeezed into the range from `low` to `high`. */
static void hue_channels(double degrees, double low, double high, double rgb[3])
{
    for (int i = 0; i < 3; i++) {
        double distance = fabs(remainder(degrees - 120 * i, 360));
        rgb[i] = low + (high - low) * CLAMP(2 - distance / 60, 0, 1);
    }
}

static void to_base(double v[3], ColorSpace space)
{
    if (space == SPACE_HSL) {
        double lightness = v[2] / 100, reach = v[1] / 100 * MIN(lightness, 1 - lightness);
        hue_channels(v[0], lightness - reach, lightness + reach, v);
    } else if (space == SPACE_HWB) {
        double total = MAX(v[1] + v[2], 100);
        hue_channels(v[0], v[1] / total, 1 - v[2] / total, v);
    } else if (space == SPACE_LCH || space == SPACE_OKLCH) {
        double chroma = v[1], angle = v[2] * (M_PI / 180);
        v[1] = chroma * cos(angle);
        v[2] = chroma * sin(angle);
    }
}

static void from_base(double v[3], ColorSpace space)
{
    if (space == SPACE_HSL || space == SPACE_HWB) {
        int top = v[0] >= MAX(v[1], v[2]) ? 0 : v[1] >= v[2] ? 1 : 2;
        double high = v[top], low = MIN(v[0], MIN(v[1], v[2])), range = high - low, most = 1 - fabs(high + low - 1);
        v[0] = range > 1e-6 ? fmod(360 + 120 * top + 60 * (v[(top + 1) % 3] - v[(top + 2) % 3]) / range, 360) : NAN;
        v[1] = 100 * (space == SPACE_HWB ? low : fabs(most) > 1e-6 ? range / most : 0);
        v[2] = 100 * (space == SPACE_HWB ? 1 - high : (high + low) / 2);
    } else if (space == SPACE_LCH || space == SPACE_OKLCH) {
        double chroma = hypot(v[1], v[2]), degrees = fmod(atan2(v[2], v[1]) * (180 / M_PI) + 360, 360);
        v[1] = chroma;
        v[2] = chroma > (space == SPACE_LCH ? 1.5e-3 : 4e-6) ? degrees : NAN;
    }
}

void color_convert(double parts[3], ColorSpace from, ColorSpace to)
{
    for (int i = 0; i < 3; i++)
        parts[i] = isnan(parts[i]) ? 0 : parts[i];
    if (from == to)
        return;
    to_base(parts, from);
    if (spaces[from].base != spaces[to].base) {
        to_xyz(parts, &spaces[spaces[from].base]);
        from_xyz(parts, &spaces[spaces[to].base]);
    }
    for (int i = 0; i < 3; i++)
        parts[i] = fabs(parts[i]) < 1e-9 ? 0 : CLAMP(parts[i], -FLT_MAX, FLT_MAX);
    from_base(parts, to);
}
