/* Finding installed fonts through fontconfig. */
#include "text/system.h"

#include "base/macros.h"
#include "text/language.h"
#include "text/store.h"

#include <fontconfig/fontconfig.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Its strings and its set of characters belong to the configuration. */
typedef struct {
    Typeface typeface; /* without a file until it is opened */
    FontFile file;
    const char *path, *family;
    FcCharSet *characters;
    int index;
    bool is_color, is_broken;
} Installed;

typedef struct {
    const char *name, *other;
} Synonym;

static struct {
    FcConfig *config;
    Installed *fonts;
    size_t count;
    Map by_pattern, families;
    Map orders; /* for each language, a Family of all the fonts in the order of fallback */
} machine;

static const char *string_of(const FcPattern *pattern, const char *property, int index)
{
    FcChar8 *string;
    return FcPatternGetString(pattern, property, index, &string) == FcResultMatch ? (const char *)string : NULL;
}

static bool flag_of(const FcPattern *pattern, const char *property)
{
    FcBool flag;
    return FcPatternGetBool(pattern, property, 0, &flag) == FcResultMatch && flag;
}

static Range range_of(const FcPattern *pattern, const char *property, double usual)
{
    FcRange *range;
    double low = usual, high;
    FcPatternGetDouble(pattern, property, 0, &low);
    high = low;
    if (FcPatternGetRange(pattern, property, 0, &range) == FcResultMatch)
        FcRangeGetDouble(range, &low, &high);
    return (Range){(float)low, (float)high};
}

/* Fontconfig rounds the stretches of CSS that end in a half. */
static float exact_stretch(float width)
{
    return width == FC_WIDTH_EXTRACONDENSED || width == FC_WIDTH_SEMIEXPANDED ? width - 0.5F
           : width == FC_WIDTH_SEMICONDENSED                                  ? width + 0.5F
                                                                              : width;
}

/* A configuration may give a font any weight, and those off fontconfig's scale have no answer. */
static float css_weight(float weight)
{
    return (float)FcWeightToOpenTypeDouble(MIN(MAX(weight, FC_WEIGHT_THIN), FC_WEIGHT_EXTRABLACK));
}

/* False for a font that Relume cannot draw. */
static bool describe(const FcPattern *pattern, Installed *font)
{
    *font = (Installed){.path = string_of(pattern, FC_FILE, 0),
                        .family = string_of(pattern, FC_FAMILY, 0),
                        .is_color = flag_of(pattern, FC_COLOR)};
    int index = 0, slant = FC_SLANT_ROMAN;
    FcPatternGetInteger(pattern, FC_INDEX, 0, &index);
    FcPatternGetInteger(pattern, FC_SLANT, 0, &slant);
    FcPatternGetCharSet(pattern, FC_CHARSET, 0, &font->characters);
    Range weight = range_of(pattern, FC_WEIGHT, FC_WEIGHT_REGULAR),
          width = range_of(pattern, FC_WIDTH, FC_WIDTH_NORMAL);
    font->index = index & 0xffff;
    font->typeface = (Typeface){
        .weight = {css_weight(weight.low), css_weight(weight.high)},
        .stretch = {exact_stretch(width.low), exact_stretch(width.high)},
        .slant = slant == FC_SLANT_ROMAN    ? FONT_UPRIGHT
                 : slant == FC_SLANT_ITALIC ? FONT_ITALIC
                                            : FONT_OBLIQUE,
        .instance = (unsigned)index >> 16,
    };
    const char *format = string_of(pattern, FC_FONTFORMAT, 0);
    return font->path && font->family && font->characters && (font->is_color || flag_of(pattern, FC_OUTLINE)) &&
           format && (!strcmp(format, "TrueType") || !strcmp(format, "CFF"));
}

static bool destroy_family(void *pointer)
{
    Family *family = pointer;
    free(family->items);
    free(family);
    return true;
}

void system_finish(void)
{
    store_sweep(&machine.orders, destroy_family);
    store_sweep(&machine.families, destroy_family);
    map_finish(&machine.by_pattern);
    for (size_t i = 0; i < machine.count; i++)
        font_file_finish(&machine.fonts[i].file);
    free(machine.fonts);
    if (machine.config)
        FcConfigDestroy(machine.config);
    memset(&machine, 0, sizeof machine);
}

/* The configuration is Relume's own, as the application may change or end the current one. */
static bool start(void)
{
    if (machine.config || text_store.is_starved || !(machine.config = FcInitLoadConfigAndFonts()))
        return machine.count;
    const FcFontSet *set = FcConfigGetFonts(machine.config, FcSetSystem);
    machine.fonts = set ? store_allocate((size_t)set->nfont * sizeof(Installed) + 1) : NULL;
    for (int i = 0; machine.fonts && i < set->nfont; i++) {
        Installed *font = &machine.fonts[machine.count];
        if (!describe(set->fonts[i], font))
            continue;
        machine.count++;
        store_insert(&machine.by_pattern, (uintptr_t)set->fonts[i], font);
        const char *name;
        for (int j = 0; (name = string_of(set->fonts[i], FC_FAMILY, j)); j++)
            family_add(&machine.families, name, &font->typeface);
    }
    if (text_store.is_starved)
        system_finish();
    return machine.count;
}

bool system_has_family(const char *name)
{
    return start() && store_find(&machine.families, family_key(name));
}

static bool suits(const Installed *font, const uint32_t *characters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!FcCharSetHasChar(font->characters, characters[i]))
            return false;
    return !font->is_broken;
}

static bool open_file(Installed *font)
{
    if (font->typeface.file)
        return true;
    /* The configuration's paths start from its system root, if it has one. */
    const char *root = (const char *)FcConfigGetSysRoot(machine.config);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root ? root : "", font->path);
    RelumeStatus status = font_file_init(&font->file, path, NULL, 0, font->index, NULL);
    font->is_broken = store_check(status != RELUME_ERR_OUT_OF_MEMORY) && status;
    font->typeface.file = status ? NULL : &font->file;
    return !status;
}

/* The best of the family's members that have the characters. */
static Typeface *open_best(const char *name, const uint32_t *characters, size_t count, const Traits *traits)
{
    const Family *family = store_find(&machine.families, family_key(name));
    while (family && !text_store.is_starved) {
        Installed *best = NULL;
        for (size_t i = 0; i < family->count; i++) {
            Installed *font = CONTAINER_OF(family->items[i], Installed, typeface);
            if (suits(font, characters, count) &&
                (!best || typeface_distance(&font->typeface, traits) < typeface_distance(&best->typeface, traits)))
                best = font;
        }
        if (!best || open_file(best))
            return best ? &best->typeface : NULL;
    }
    return NULL;
}

/* A request for a family, with all that the configuration adds to it. `language` may be NULL. */
static FcPattern *make_request(const char *family, const char *language)
{
    FcPattern *pattern = FcPatternCreate();
    if (store_check(pattern && FcPatternAddString(pattern, FC_FAMILY, (const FcChar8 *)family) &&
                    (!language || FcPatternAddString(pattern, FC_LANG, (const FcChar8 *)language)) &&
                    FcConfigSubstitute(machine.config, pattern, FcMatchPattern)))
        return pattern;
    if (pattern)
        FcPatternDestroy(pattern);
    return NULL;
}

static bool has_family(const FcPattern *pattern, const char *wanted)
{
    const char *name;
    for (int i = 0; (name = string_of(pattern, FC_FAMILY, i)); i++)
        if (!strcmp(name, wanted))
            return true;
    return false;
}

/* The configuration binds a true stand-in, such as a font with the same metrics, strongly, and a mere default weakly.
 */
static Typeface *match_name(const char *name, bool takes_defaults, const Traits *traits)
{
    FcPattern *request = make_request(name, NULL);
    if (!request)
        return NULL;
    /* It binds all emoji fonts to one another. One that is missing must not hand another the text's digits. */
    bool is_exact = !takes_defaults && (has_family(request, "emoji") || has_family(request, "math"));
    Typeface *found = is_exact ? open_best(name, NULL, 0, traits) : NULL;
    FcValue value;
    FcValueBinding binding;
    for (int i = 0;
         !is_exact && !found && FcPatternGetWithBinding(request, FC_FAMILY, i, &value, &binding) == FcResultMatch; i++)
        if (value.type == FcTypeString && (takes_defaults || binding != FcValueBindingWeak))
            found = open_best((const char *)value.u.s, NULL, 0, traits);
    FcPatternDestroy(request);
    return found;
}

static const char *other_name(const Synonym *synonyms, const char *name)
{
    while (synonyms->name && FcStrCmpIgnoreCase((const FcChar8 *)synonyms->name, (const FcChar8 *)name))
        synonyms++;
    return synonyms->other;
}

static Typeface *match_family(const FontFamily *family, const Traits *traits)
{
    /* Drawing code from the web is laid out for the fonts that Chromium takes for these. */
    static const Synonym usual[] = {{"sans-serif", "Arial"},
                                    {"serif", "Times New Roman"},
                                    {"cursive", "Comic Sans MS"},
                                    {"fantasy", "Impact"},
                                    {0}};
    static const Synonym configured[] = {
        {"ui-serif", "serif"}, {"ui-monospace", "monospace"}, {"sans", "sans-serif"}, {0}};
    /* These have the same metrics too, but the configuration binds them weakly. */
    static const Synonym twins[] = {{"Helvetica", "Arial"},
                                    {"Times", "Times New Roman"},
                                    {"Courier", "Courier New"},
                                    {"Arial", "Helvetica"},
                                    {"Times New Roman", "Times"},
                                    {"Courier New", "Courier"},
                                    {0}};
    const char *name = family->name, *synonym = other_name(configured, name);
    if (synonym)
        return match_name(synonym, true, traits);
    const char *first = family->is_generic ? other_name(usual, name) : name;
    const char *second = family->is_generic ? name : other_name(twins, name);
    Typeface *found = first ? match_name(first, false, traits) : NULL;
    return found || !second ? found : match_name(second, family->is_generic, traits);
}

Typeface *system_match(const FontFamily *family, const Traits *traits)
{
    /* For a machine with none of the fonts that the configuration names for these, such as one with Liberation alone.
     */
    static const Synonym last_resorts[] = {{"monospace", "Courier New"}, {"ui-monospace", "Courier New"},
                                           {"system-ui", "Arial"},       {"ui-sans-serif", "Arial"},
                                           {"ui-rounded", "Arial"},      {0}};
    if (!start())
        return NULL;
    Typeface *found = match_family(family, traits);
    const char *last = found || !family->is_generic ? NULL : other_name(last_resorts, family->name);
    return last ? match_name(last, false, traits) : found;
}

static const Family *fallback_order(hb_language_t language)
{
    char name[16];
    language_to_fontconfig(language, name);
    uint64_t key = store_hash(name, strlen(name), 0);
    Family *order = store_find(&machine.orders, key);
    if (order)
        return order;
    FcPattern *request = make_request("sans-serif", name);
    if (!request)
        return NULL;
    FcDefaultSubstitute(request);
    FcResult result;
    FcFontSet *sorted = FcFontSort(machine.config, request, FcFalse, NULL, &result);
    FcPatternDestroy(request);
    if (!store_check(sorted))
        return NULL;
    order = store_allocate(sizeof *order);
    if (order && store_check(ARRAY_RESERVE(order, (size_t)sorted->nfont)) &&
        store_insert(&machine.orders, key, order)) {
        for (int i = 0; i < sorted->nfont; i++) {
            Installed *font = store_find(&machine.by_pattern, (uintptr_t)sorted->fonts[i]);
            if (font)
                order->items[order->count++] = &font->typeface;
        }
    } else if (order) {
        destroy_family(order);
        order = NULL;
    }
    FcFontSetDestroy(sorted);
    return order;
}

Typeface *system_fall_back(const uint32_t *characters, size_t count, bool is_color, hb_language_t language,
                           const Traits *traits)
{
    const Family *order = start() ? fallback_order(language) : NULL;
    for (size_t i = 0; order && i < order->count; i++) {
        const Installed *font = CONTAINER_OF(order->items[i], Installed, typeface);
        Typeface *found = font->is_color == is_color && suits(font, characters, count)
                              ? open_best(font->family, characters, count, traits)
                              : NULL;
        if (found)
            return found;
    }
    return NULL;
}
