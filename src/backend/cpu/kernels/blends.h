/* The composite operations other than source-over, as Compositing and Blending Level 1 defines them. */
#pragma once

#include "backend/cpu/kernels/pixels.h"

ALWAYS_INLINE Wide times_factor(U32 pixels, BlendFactor factor, U32 other)
{
    switch (factor) {
    case TIMES_ZERO:
        return (Wide){0};
    case TIMES_ONE:
        return widen(pixels);
    case TIMES_OTHER_ALPHA:
        return scale(widen(pixels), spread_alpha(other));
    case TIMES_OTHER_CLEARNESS:
        return scale(widen(pixels), spread_alpha(~other));
    default:
        return multiply(widen(pixels), widen(~other));
    }
}

ALWAYS_INLINE U16 saturate(U16 sum)
{
    return (sum | (U16)(sum > 255)) & 0xff;
}

ALWAYS_INLINE U32 blend_by_factors(BlendFactors factors, U32 source, U32 target)
{
    Wide a = times_factor(source, factors.source, target), b = times_factor(target, factors.target, source);
    return narrow((Wide){saturate(a.blue_red + b.blue_red), saturate(a.green_alpha + b.green_alpha)});
}

ALWAYS_INLINE F32 hard_light(F32 below, F32 above)
{
    return choose(above <= 0.5F, 2 * below * above, 1 - 2 * (1 - below) * (1 - above));
}

ALWAYS_INLINE F32 dodge(F32 below, F32 above)
{
    return at_most(below / at_least(1 - above, splat_float(1e-6F)), splat_float(1));
}

ALWAYS_INLINE F32 blend_channel(RelumeBlend blend, F32 below, F32 above)
{
    switch (blend) {
    case RELUME_MULTIPLY:
        return below * above;
    case RELUME_OVERLAY:
        return hard_light(above, below);
    case RELUME_DARKEN:
        return at_most(below, above);
    case RELUME_LIGHTEN:
        return at_least(below, above);
    case RELUME_COLOR_DODGE:
        return dodge(below, above);
    case RELUME_COLOR_BURN:
        return 1 - dodge(1 - below, 1 - above);
    case RELUME_HARD_LIGHT:
        return hard_light(below, above);
    case RELUME_SOFT_LIGHT: {
        F32 lifted = choose(below <= 0.25F, ((16 * below - 12) * below + 4) * below, square_root(below));
        return below + (2 * above - 1) * choose(above <= 0.5F, below * (1 - below), lifted - below);
    }
    case RELUME_DIFFERENCE:
        return magnitude(below - above);
    default:
        return below + above - 2 * below * above;
    }
}

ALWAYS_INLINE F32 luminosity(const F32 rgb[3])
{
    return 0.3F * rgb[0] + 0.59F * rgb[1] + 0.11F * rgb[2];
}

ALWAYS_INLINE F32 lowest(const F32 rgb[3])
{
    return at_most(at_most(rgb[0], rgb[1]), rgb[2]);
}

ALWAYS_INLINE F32 saturation(const F32 rgb[3])
{
    return at_least(at_least(rgb[0], rgb[1]), rgb[2]) - lowest(rgb);
}

/* Takes the hue of one colour, the saturation of another and the luminosity of a third, as far as the gamut allows. */
ALWAYS_INLINE void combine(const F32 hue[3], const F32 saturated[3], const F32 luminous[3], F32 result[3])
{
    const F32 tiny = splat_float(1e-6F);
    F32 stretch = saturation(saturated) / at_least(saturation(hue), tiny), low = lowest(hue);
    for (int i = 0; i < 3; i++)
        result[i] = (hue[i] - low) * stretch;
    F32 own = luminosity(result), wanted = luminosity(luminous);
    F32 fit = at_most(wanted / at_least(own, tiny), (1 - wanted) / at_least(saturation(result) - own, tiny));
    for (int i = 0; i < 3; i++)
        result[i] = wanted + (result[i] - own) * at_most(fit, splat_float(1));
}

static inline U32 blend_colors(RelumeBlend blend, U32 source, U32 target)
{
    const Straight above = straighten(source), below = straighten(target);
    F32 mixed[3];
    if (blend >= RELUME_HUE)
        combine(blend == RELUME_HUE || blend == RELUME_COLOR ? above.rgb : below.rgb,
                blend == RELUME_SATURATION || blend == RELUME_COLOR ? above.rgb : below.rgb,
                blend == RELUME_LUMINOSITY ? above.rgb : below.rgb, mixed);
    for (int i = 0; blend < RELUME_HUE && i < 3; i++)
        mixed[i] = blend_channel(blend, below.rgb[i], above.rgb[i]);
    F32 both = above.alpha * below.alpha;
    for (int i = 0; i < 3; i++)
        mixed[i] = (above.alpha - both) * above.rgb[i] + (below.alpha - both) * below.rgb[i] + both * mixed[i];
    return pack(mixed, above.alpha + below.alpha - both);
}

/* `from` has the patch's stride. */
static inline void blend_patch(const Patch *patch, const Pixel *from, Pixel tint, RelumeBlend blend)
{
    const BlendFactors factors = blend_factors(blend < RELUME_MULTIPLY ? blend : RELUME_COPY);
    const Wide color = widen(splat(tint));
    const Patch at = *patch;
    for (ptrdiff_t row = 0; row < at.rows * at.stride; row += at.stride) {
        for (int x = 0; x < at.width; x += LANES) {
            U32 source = load(from + row + x), target = load(at.first + row + x);
            if (tint != PIXEL_WHITE)
                source = narrow(multiply(widen(source), color));
            store_first(at.first + row + x,
                        blend < RELUME_MULTIPLY ? blend_by_factors(factors, source, target)
                                                : blend_colors(blend, source, target),
                        at.width - x);
        }
    }
}
