/* Fonts: walking their lists of families, and falling back on others. */
#include "text/choice.h"

#include "text/characters.h"
#include "text/registry.h"
#include "text/store.h"
#include "text/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    Face *face;
    bool is_generic;
} Member;

struct Font {
    atomic_int references; /* the table of fonts has one */
    Traits traits;

    /* Families are looked up only as far as texts have needed. */
    size_t looked_up;
    ARRAY(Member) members;
    Face *primary;
    bool knows_primary;
    uint64_t ascii[2];
    Map choices; /* by cluster and language */

    size_t family_count;
    FontFamily families[];
};

/* The characters of a cluster that need glyphs, as they are and composed. */
typedef struct {
    uint32_t plain[MAX_CLUSTER], composed[MAX_CLUSTER];
    size_t plain_count, composed_count;
} Need;

static Map fonts;

Font *font_find(const CssFont *css)
{
    /* Whole weights are as fine as the eye can tell, and keep the faces of a variable font few. */
    Traits traits = {roundf((float)css->weight), (float)css->stretch, css->slant};
    uint64_t key = store_hash(&traits, sizeof traits, 0);
    size_t size = sizeof(Font) + css->family_count * sizeof(FontFamily);
    for (size_t i = 0; i < css->family_count; i++) {
        size_t length = strlen(css->families[i].name);
        key = store_hash(css->families[i].name, length, key + css->families[i].is_generic);
        size += length + 1;
    }
    Font *font = store_find(&fonts, key);
    if (font) {
        font->references++;
        return font;
    }
    if (!(font = store_allocate(size)) || !store_insert(&fonts, key, font)) {
        free(font);
        return NULL;
    }
    text_store.growth += 1024; /* for its members and choices */
    *font = (Font){.references = 2, .traits = traits, .family_count = css->family_count};
    char *names = (char *)(font->families + css->family_count);
    for (size_t i = 0; i < css->family_count; i++) {
        font->families[i] = (FontFamily){names, css->families[i].is_generic};
        names = stpcpy(names, css->families[i].name) + 1;
    }
    return font;
}

void font_release(Font *font)
{
    if (font)
        font->references--;
}

static bool forget(void *pointer)
{
    Font *font = pointer;
    map_finish(&font->choices);
    font->looked_up = font->members.count = 0;
    font->knows_primary = false;
    if (font->references > 1)
        return false;
    free(font->members.items);
    free(font);
    return true;
}

void fonts_forget(void)
{
    store_sweep(&fonts, forget);
}

static void add_member(Font *font, const Typeface *typeface, bool is_generic)
{
    Face *face = typeface ? face_find(typeface, &font->traits) : NULL;
    if (face && store_check(ARRAY_RESERVE(&font->members, font->members.count + 1)))
        font->members.items[font->members.count++] = (Member){face, is_generic};
}

static void look_up(Font *font, const FontFamily *name)
{
    const Family *family = registry_family(name->name);
    if (!family) {
        add_member(font, system_match(name, &font->traits), name->is_generic);
        return;
    }
    double least = INFINITY;
    for (size_t i = 0; i < family->count; i++)
        least = fmin(least, typeface_distance(family->items[i], &font->traits));
    /* Equal typefaces act as one, as a web font comes in a file for each script. */
    for (size_t i = family->count; i-- > 0;)
        if (typeface_distance(family->items[i], &font->traits) == least)
            add_member(font, family->items[i], false);
}

/* NULL past the last. */
static const Member *member_at(Font *font, size_t index)
{
    while (index >= font->members.count && font->looked_up < font->family_count)
        look_up(font, &font->families[font->looked_up++]);
    if (!font->members.count && font->looked_up++ == font->family_count)
        look_up(font, &(FontFamily){"serif", true});
    return index < font->members.count ? &font->members.items[index] : NULL;
}

static bool covers_all(const Face *face, const uint32_t *characters, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!face_covers(face, characters[i]))
            return false;
    return true;
}

static bool meets(const Face *face, const Need *need)
{
    return covers_all(face, need->plain, need->plain_count) ||
           (need->composed_count < need->plain_count && covers_all(face, need->composed, need->composed_count));
}

static Face *fall_back(const Font *font, const Need *need, bool is_color, hb_language_t language)
{
    const Typeface *best = system_fall_back(need->composed, need->composed_count, is_color, language, &font->traits);
    if (!best && need->composed_count < need->plain_count)
        best = system_fall_back(need->plain, need->plain_count, is_color, language, &font->traits);
    /* A registered font that nobody has named is better than an empty box. */
    const Family *registered = registry_all();
    for (size_t i = 0, count = best ? 0 : registered->count; i < count; i++) {
        const Typeface *typeface = registered->items[i];
        if (typeface->file->is_color != is_color ||
            (best && typeface_distance(typeface, &font->traits) >= typeface_distance(best, &font->traits)))
            continue;
        const Face *face = face_find(typeface, &font->traits);
        best = face && meets(face, need) ? typeface : best;
    }
    return best ? face_find(best, &font->traits) : NULL;
}

static Need need_of(const uint32_t *cluster, size_t length)
{
    Need need = {0};
    for (size_t i = 0; i < length; i++) {
        if (character_is_ignorable(cluster[i]))
            continue;
        need.plain[need.plain_count++] = cluster[i];
        uint32_t *next = &need.composed[need.composed_count], both;
        if (need.composed_count && hb_unicode_compose(hb_unicode_funcs_get_default(), next[-1], cluster[i], &both))
            next[-1] = both;
        else
            need.composed[need.composed_count++] = cluster[i];
    }
    return need;
}

static Face *choose(Font *font, const uint32_t *cluster, size_t length, hb_language_t language)
{
    Need need = need_of(cluster, length);
    Presentation presentation = cluster_presentation(cluster, length);
    bool wants_color = presentation == PRESENTS_EMOJI || presentation == PRESENTS_EMOJI_BY_DEFAULT;
    Face *second_best = NULL;
    const Member *member;
    for (size_t i = 0; (member = member_at(font, i)); i++) {
        if (!meets(member->face, &need))
            continue;
        /* Unless the text itself says how to show an emoji, a family that is asked for by name has its way. */
        if (presentation == PRESENTS_ANY || member->face->file->is_color == wants_color ||
            (presentation == PRESENTS_EMOJI_BY_DEFAULT && !member->is_generic))
            return member->face;
        second_best = second_best ? second_best : member->face;
    }
    Face *face = fall_back(font, &need, wants_color, language);
    return face ? face : second_best ? second_best : fall_back(font, &need, !wants_color, language);
}

Face *font_choose(Font *font, const uint32_t *cluster, size_t length, hb_language_t language)
{
    uint64_t key = store_hash(cluster, length * sizeof *cluster, (uintptr_t)language);
    const MapEntry *known = map_find(&font->choices, key);
    if (known)
        return known->pointer;
    Face *face = choose(font, cluster, length, language);
    store_insert(&font->choices, key, face);
    return face;
}

Face *font_primary(Font *font)
{
    if (font->knows_primary)
        return font->primary;
    const Member *first = member_at(font, 0);
    Face *face = first ? first->face : choose(font, &(uint32_t){'x'}, 1, NULL);
    if (!first && !face)
        face = choose(font, &(uint32_t){' '}, 1, NULL);
    font->ascii[0] = font->ascii[1] = 0;
    for (uint32_t character = ' '; face && character <= '~'; character++)
        font->ascii[character / 64] |= (uint64_t)face_covers(face, character) << character % 64;
    font->knows_primary = true;
    return font->primary = face;
}

const uint64_t *font_ascii(const Font *font)
{
    return font->ascii;
}
