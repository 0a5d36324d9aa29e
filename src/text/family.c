/* The font matching of CSS Fonts 4. */
#include "text/family.h"

#include "base/macros.h"
#include "text/store.h"

#include <fontconfig/fontconfig.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than any two weights or stretches differ by. */
#define FAR 1024.0

uint64_t family_key(const char *name)
{
    char *folded = (char *)FcStrDowncase((const FcChar8 *)name);
    uint64_t key = store_check(folded) ? store_hash(folded, strlen(folded), 0) : 1;
    FcStrFree((FcChar8 *)folded);
    return key;
}

bool family_add(Map *families, const char *name, Typeface *typeface)
{
    uint64_t key = family_key(name);
    Family *family = store_find(families, key);
    if (family) {
        if (!store_check(ARRAY_RESERVE(family, family->count + 1)))
            return false;
    } else if (!(family = store_allocate(sizeof *family)) || !store_check(ARRAY_RESERVE(family, 1)) ||
               !store_insert(families, key, family)) {
        free(family ? family->items : NULL);
        free(family);
        return false;
    }
    family->items[family->count++] = typeface;
    return true;
}

/* Every value on the preferred side of the wanted one comes before any on the other. */
static double sided_distance(double offered, double wanted, bool prefers_less)
{
    return fabs(offered - wanted) + (offered != wanted && (offered < wanted) != prefers_less ? FAR : 0);
}

static double weight_distance(double offered, double wanted)
{
    if (wanted < 400 || wanted > 500)
        return sided_distance(offered, wanted, wanted < 400);
    /* In this band it looks up to 500, then down, and only then above 500. */
    return sided_distance(offered, wanted, false) + (offered > 500 ? 2 * FAR : 0);
}

double typeface_distance(const Typeface *typeface, const Traits *traits)
{
    static const int slants[3][3] = {
        [FONT_UPRIGHT] = {[FONT_UPRIGHT] = 0, [FONT_OBLIQUE] = 1, [FONT_ITALIC] = 2},
        [FONT_ITALIC] = {[FONT_ITALIC] = 0, [FONT_OBLIQUE] = 1, [FONT_UPRIGHT] = 2},
        [FONT_OBLIQUE] = {[FONT_OBLIQUE] = 0, [FONT_ITALIC] = 1, [FONT_UPRIGHT] = 2},
    };
    double stretch = CLAMP(traits->stretch, typeface->stretch.low, typeface->stretch.high);
    double weight = CLAMP(traits->weight, typeface->weight.low, typeface->weight.high);
    /* The stretch decides first, then the slant, then the weight. */
    double rank = round(sided_distance(stretch, traits->stretch, traits->stretch <= 100) * 16) * 3 +
                  slants[traits->slant][typeface->slant];
    return rank * 4 * FAR + weight_distance(weight, traits->weight);
}
