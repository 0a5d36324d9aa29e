/* Colour profiles, through Little CMS. */
#include "image/profile.h"

#include "base/error.h"
#include "base/thread.h"

#include <lcms2.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Steps of linear light. Near black, where sRGB is steepest, five of them make one level. */
#define LIGHT_STEPS 16384

/* Makers of sRGB profiles round the primaries differently, by up to about this much. */
#define SRGB_TOLERANCE 0.002

/* No real primary is this far outside sRGB, and below it the sums cannot overflow. */
#define MAX_SHARE 64

/* Little CMS is given this many pixels at a time. */
#define LAB_RUN 256

/* The white of paper in high dynamic range. Light up to the knee's share of it is kept, and more is squeezed. */
#define WHITE_NITS 203
#define KNEE 0.5

const Primaries srgb_primaries = {{{0.3127, 0.3290}, {0.64, 0.33}, {0.30, 0.60}, {0.15, 0.06}}};

/* From the XYZ of ICC profiles, whose white is D50. */
static const double xyz_to_srgb[3][3] = {
    {3.134112, -1.617392, -0.490633}, {-0.978787, 1.916280, 0.033455}, {0.071983, -0.228986, 1.405385}};

typedef int32_t Light __attribute__((vector_size(4 * sizeof(int32_t))));

/*
 * Nearly every profile is three curves and a matrix. Tables of what each level of each channel adds in linear sRGB
 * apply those several times as fast as a transform of Little CMS does.
 */
typedef struct {
    enum { KEEP, BY_TABLES, BY_TRANSFORM, BY_MULTIPLYING_INKS } method;
    cmsHTRANSFORM transform;
    bool has_inks;
    Light shares[3][256];
} Converter;

static uint8_t level_of_light[LIGHT_STEPS + 1];

static double encode_srgb(double light)
{
    return 255 * (light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055);
}

static void fill_levels(void)
{
    for (int step = 0; step <= LIGHT_STEPS; step++)
        level_of_light[step] = (uint8_t)lround(encode_srgb((double)step / LIGHT_STEPS));
}

RelumeStatus profile_copy_icc(Profile *profile, const uint8_t *bytes, size_t size, RelumeError *error)
{
    uint8_t *copy = malloc(size + 1);
    if (!copy)
        return FAIL_MEMORY(error);
    profile->icc = (RelumeBytes){memcpy(copy, bytes, size), size};
    return RELUME_OK;
}

/* `primary` is the channel's colour in linear sRGB. Returns false for numbers that make no sense. */
static bool fill_shares(Converter *converter, int channel, const cmsToneCurve *curve, const double primary[3])
{
    bool is_srgb = true;
    for (int out = 0; out < 3; out++) {
        if (!(fabs(primary[out]) < MAX_SHARE))
            return false;
        is_srgb &= fabs(primary[out] - (out == channel)) < SRGB_TOLERANCE;
    }
    for (int level = 0; level < 256; level++) {
        double light = cmsEvalToneCurveFloat(curve, (float)level / 255);
        if (!(fabs(light) < MAX_SHARE))
            return false;
        is_srgb &= fabs(encode_srgb(light) - level) < 0.5;
        for (int out = 0; out < 3; out++)
            converter->shares[channel][level][out] = (int32_t)lround(light * primary[out] * LIGHT_STEPS);
    }
    if (!is_srgb)
        converter->method = BY_TABLES;
    return true;
}

static bool use_tables(Converter *converter, cmsHPROFILE icc, bool is_grey)
{
    static const cmsTagSignature curves[] = {cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};
    static const cmsTagSignature colorants[] = {cmsSigRedColorantTag, cmsSigGreenColorantTag, cmsSigBlueColorantTag};
    for (int channel = 0; channel < 3; channel++) {
        const cmsToneCurve *curve = cmsReadTag(icc, is_grey ? cmsSigGrayTRCTag : curves[channel]);
        const cmsCIEXYZ *xyz = is_grey ? NULL : cmsReadTag(icc, colorants[channel]);
        double primary[3];
        for (int out = 0; out < 3; out++) {
            const double *row = xyz_to_srgb[out];
            primary[out] = xyz ? row[0] * xyz->X + row[1] * xyz->Y + row[2] * xyz->Z : out == channel;
        }
        if (!curve || (!xyz && !is_grey) || !fill_shares(converter, channel, curve, primary)) {
            converter->method = KEEP;
            return false;
        }
    }
    return true;
}

/*
 * It goes only as far as Lab. Little CMS interpolates a transform's results, and those in sRGB would have been clipped
 * first, which dulls the colours at the edge of the gamut. Only print has a black that needs moving to the screen's.
 */
static bool use_transform(Converter *converter, cmsHPROFILE icc)
{
    cmsHPROFILE lab = cmsCreateLab2Profile(NULL);
    if (!lab)
        return false;
    /* Browsers read the Lab of a 16-bit table on the scale of version 4, though by the standard it is 0.4% shorter. */
    char type[4] = {0};
    cmsReadRawTag(icc, cmsSigAToB0Tag, type, sizeof type);
    bool is_misread = cmsGetPCS(icc) == cmsSigLabData && memcmp(type, "mft2", sizeof type) == 0;
    converter->transform =
        converter->has_inks
            ? cmsCreateTransform(icc, TYPE_CMYK_8_REV, lab, TYPE_Lab_16, INTENT_PERCEPTUAL,
                                 cmsFLAGS_BLACKPOINTCOMPENSATION)
            : cmsCreateTransform(icc, TYPE_RGBA_8, lab, is_misread ? TYPE_LabV2_16 : TYPE_Lab_16, INTENT_PERCEPTUAL, 0);
    cmsCloseProfile(lab);
    if (converter->transform)
        converter->method = BY_TRANSFORM;
    return converter->transform;
}

/* Closes the profile, which may be NULL. Returns false if it does not suit the model, or is broken. */
static bool use_profile(Converter *converter, cmsHPROFILE icc, ColorModel model)
{
    if (!icc)
        return false;
    cmsColorSpaceSignature space = cmsGetColorSpace(icc);
    bool is_used;
    if (model == MODEL_CMYK)
        is_used = space == cmsSigCmykData && use_transform(converter, icc);
    else if (space == cmsSigRgbData)
        is_used = (cmsIsTag(icc, cmsSigAToB0Tag) && use_transform(converter, icc)) || use_tables(converter, icc, false);
    else
        is_used = space == cmsSigGrayData && model == MODEL_GREY && use_tables(converter, icc, true);
    cmsCloseProfile(icc);
    return is_used;
}

/* These two give nits. HLG is taken for a screen of 1,000, and its gamma is applied to each channel. */
static double decode_pq(double signal)
{
    double root = pow(signal, 1 / 78.84375);
    return 10000 * pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

static double decode_hlg(double signal)
{
    double scene = signal <= 0.5 ? signal * signal / 3 : (exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * pow(scene, 1.2);
}

static cmsToneCurve *build_tone_map(double (*decode)(double signal))
{
    float lights[256];
    for (int level = 0; level < 256; level++) {
        double light = decode(level / 255.0) / WHITE_NITS, excess = fmax(light - KNEE, 0) / (1 - KNEE);
        lights[level] = (float)(fmin(light, KNEE) + (1 - KNEE) * excess / (1 + excess));
    }
    return cmsBuildTabulatedToneCurveFloat(NULL, COUNT_OF(lights), lights);
}

static cmsToneCurve *build_curve(const Profile *profile)
{
    static const double srgb_curve[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    if (profile->curve == CURVE_SRGB)
        return cmsBuildParametricToneCurve(NULL, 4, srgb_curve);
    if (profile->curve == CURVE_GAMMA)
        return cmsBuildGamma(NULL, profile->gamma);
    return build_tone_map(profile->curve == CURVE_PQ ? decode_pq : decode_hlg);
}

static cmsHPROFILE open_primaries(const Profile *profile)
{
    cmsCIExyY points[4];
    for (int i = 0; i < 4; i++)
        points[i] = (cmsCIExyY){profile->primaries.xy[i][0], profile->primaries.xy[i][1], 1};
    cmsToneCurve *curve = build_curve(profile);
    if (!curve)
        return NULL;
    cmsHPROFILE icc = cmsCreateRGBProfile(&points[0], &(cmsCIExyYTRIPLE){points[1], points[2], points[3]},
                                          (cmsToneCurve *[]){curve, curve, curve});
    cmsFreeToneCurve(curve);
    return icc;
}

static void converter_init(Converter *converter, const Profile *profile)
{
    *converter = (Converter){.has_inks = profile->model == MODEL_CMYK};
    const RelumeBytes *icc = &profile->icc;
    if (icc->size && use_profile(converter, cmsOpenProfileFromMem(icc->data, (uint32_t)icc->size), profile->model))
        return;
    if (converter->has_inks)
        converter->method = BY_MULTIPLYING_INKS;
    else if (profile->has_primaries)
        use_profile(converter, open_primaries(profile), profile->model);
}

static void apply_tables(const Converter *converter, uint8_t *rgba, size_t count)
{
    for (const uint8_t *end = rgba + count * sizeof(Pixel); rgba < end; rgba += sizeof(Pixel)) {
        Light light = converter->shares[0][rgba[0]] + converter->shares[1][rgba[1]] + converter->shares[2][rgba[2]];
        Light is_over = light > LIGHT_STEPS;
        light = (light & (light > 0) & ~is_over) | (LIGHT_STEPS & is_over);
        for (int channel = 0; channel < 3; channel++)
            rgba[channel] = level_of_light[light[channel]];
    }
}

static float expand_lab(float value)
{
    return value > 6.0F / 29 ? value * value * value : (value - 4.0F / 29) * (108.0F / 841);
}

static void apply_transform(const Converter *converter, uint8_t *rgba, size_t count)
{
    uint16_t lab[LAB_RUN][3];
    for (size_t i = 0; i < count; i++, rgba += sizeof(Pixel)) {
        if (i % LAB_RUN == 0)
            cmsDoTransform(converter->transform, rgba, lab, (uint32_t)MIN(LAB_RUN, count - i));
        const uint16_t *color = lab[i % LAB_RUN];
        float middle = (float)color[0] * (100.0F / 65535 / 116) + 16.0F / 116;
        double x = cmsD50X * expand_lab(middle + (float)(color[1] - 0x8080) * (1.0F / 257 / 500));
        double y = expand_lab(middle);
        double z = cmsD50Z * expand_lab(middle - (float)(color[2] - 0x8080) * (1.0F / 257 / 200));
        for (int channel = 0; channel < 3; channel++) {
            const double *row = xyz_to_srgb[channel];
            int step = (int)((row[0] * x + row[1] * y + row[2] * z) * LIGHT_STEPS + 0.5);
            rgba[channel] = level_of_light[CLAMP(step, 0, LIGHT_STEPS)];
        }
    }
}

static void convert(const Converter *converter, Pixel *row, size_t count)
{
    if (converter->method == BY_TABLES)
        apply_tables(converter, (uint8_t *)row, count);
    else if (converter->method == BY_TRANSFORM)
        apply_transform(converter, (uint8_t *)row, count);
    else if (converter->method == BY_MULTIPLYING_INKS)
        for (size_t i = 0; i < count; i++)
            row[i] = pixel_scale(row[i], row[i] >> 24);
    for (size_t i = 0; converter->has_inks && i < count; i++)
        row[i] |= 0xff000000;
}

RelumeStatus profile_import(const Profile *profile, const Bitmap *bitmap, PixelRect part, bool premultiplied,
                            bool stays_rgba, RelumeError *error)
{
    Converter converter;
    converter_init(&converter, profile);
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (converter.method != KEEP)
        pthread_once(&once, fill_levels);
    /* A profile's curves are for straight colour. */
    bool straightens = premultiplied && converter.method != KEEP && !converter.has_inks;
    int32_t width = part.x1 - part.x0, y = part.y0;
    for (; y < part.y1 && !thread_is_interrupted(); y++) {
        Bitmap row = {bitmap_at(bitmap, part.x0, y), width, 1, width};
        if (straightens) {
            bitmap_import(&row, true);
            pixels_export((uint8_t *)row.pixels, row.pixels, (size_t)width);
        }
        convert(&converter, row.pixels, (size_t)width);
        if (!stays_rgba)
            bitmap_import(&row, premultiplied && !straightens);
    }
    if (converter.transform)
        cmsDeleteTransform(converter.transform);
    return y < part.y1 ? FAIL_INTERRUPTED(error) : RELUME_OK;
}
