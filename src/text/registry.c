/* Registering the application's own fonts. */
#include "text/registry.h"

#include "base/error.h"
#include "base/file.h"
#include "base/macros.h"
#include "css/scanner.h"
#include "text/store.h"
#include "text/system.h"

#include <relume/fonts.h>

#include <hb-ot.h>
#include <stdlib.h>
#include <string.h>

#define MAX_COLLECTION 1024

/* A file's bytes, and each font in them. */
typedef struct {
    RelumeBytes bytes;
    ARRAY(FontFile) files;
} Source;

/* A RelumeFontFace once it is read. */
typedef struct {
    const char *family;
    Range weight; /* zero for the font's own */
    bool has_slant;
    FontSlant slant;
} Overrides;

static Map sources; /* by a hash of their bytes */
static Map families;
static Family all;

const Family *registry_family(const char *name)
{
    return families.count ? store_find(&families, family_key(name)) : NULL;
}

const Family *registry_all(void)
{
    return &all;
}

static bool take_weight(const char **text, float *weight)
{
    CssNumber number = {0};
    if (css_take_keyword(text, "normal"))
        number.value = 400;
    else if (css_take_keyword(text, "bold"))
        number.value = 700;
    else
        css_take_number(text, &number);
    *weight = (float)number.value;
    return !number.unit[0] && number.value >= 1 && number.value <= 1000;
}

static bool parse_weight(const char *text, Range *range)
{
    float first, second;
    if (!take_weight(&text, &first))
        return false;
    second = first;
    if (!css_at_end(text) && !take_weight(&text, &second))
        return false;
    *range = (Range){MIN(first, second), MAX(first, second)};
    return css_at_end(text);
}

static bool parse_slant(const char *text, FontSlant *slant)
{
    *slant = css_take_keyword(&text, "italic")    ? FONT_ITALIC
             : css_take_keyword(&text, "oblique") ? FONT_OBLIQUE
                                                  : FONT_UPRIGHT;
    CssNumber angle;
    for (double degrees; *slant == FONT_OBLIQUE && css_take_number(&text, &angle);)
        if (!css_to_degrees(&angle, &degrees))
            return false;
    return (*slant || css_take_keyword(&text, "normal")) && css_at_end(text);
}

static RelumeStatus read_overrides(const RelumeFontFace *face, Overrides *overrides, RelumeError *error)
{
    *overrides = (Overrides){.family = face ? face->family : NULL, .has_slant = face && face->style};
    if (overrides->family && (!*face->family || strlen(face->family) > MAX_FONT_LENGTH))
        return FAIL_ARGUMENT(error, "the family's name must have from 1 to %d bytes", MAX_FONT_LENGTH);
    if (face && face->weight && !parse_weight(face->weight, &overrides->weight))
        return FAIL_ARGUMENT(error, "'%.40s' is not a weight; use normal, bold or a number from 1 to 1000",
                             face->weight);
    if (overrides->has_slant && !parse_slant(face->style, &overrides->slant))
        return FAIL_ARGUMENT(error, "'%.40s' is not a style; use normal, italic or oblique", face->style);
    return RELUME_OK;
}

static void source_destroy(Source *source)
{
    for (size_t i = 0; i < source->files.count; i++)
        font_file_finish(&source->files.items[i]);
    free(source->files.items);
    free(source->bytes.data);
    free(source);
}

static RelumeStatus open_files(Source *source, RelumeError *error)
{
    for (long index = 0, count = 1; index < count; index++) {
        FontFile *file = ARRAY_PUSH(&source->files);
        if (!file)
            return FAIL_MEMORY(error);
        RelumeStatus status = font_file_init(file, NULL, source->bytes.data, source->bytes.size, (int)index, error);
        if (status)
            return status;
        count = source->files.items[0].ft->num_faces;
        if (count > MAX_COLLECTION)
            return FAIL(error, RELUME_ERR_LIMIT, "the collection has more than %d fonts", MAX_COLLECTION);
    }
    return RELUME_OK;
}

/* Takes over the bytes if they are new. */
static RelumeStatus find_source(RelumeBytes *bytes, Source **found, RelumeError *error)
{
    uint64_t key = store_hash(bytes->data, bytes->size, 0);
    if ((*found = store_find(&sources, key)))
        return RELUME_OK;
    Source *source = store_allocate(sizeof *source);
    if (!source)
        return FAIL_MEMORY(error);
    source->bytes = *bytes;
    *bytes = (RelumeBytes){0};
    RelumeStatus status = open_files(source, error);
    if (!status && !store_insert(&sources, key, source))
        status = FAIL_MEMORY(error);
    if (status)
        source_destroy(source);
    else
        *found = source;
    return status;
}

/* The range of a variable font's axis, or the one value of any other font. */
static Range own_range(hb_font_t *font, hb_style_tag_t tag)
{
    hb_ot_var_axis_info_t axis;
    if (hb_ot_var_find_axis_info(hb_font_get_face(font), (hb_tag_t)tag, &axis))
        return (Range){CLAMP(axis.min_value, 1, 1000), CLAMP(axis.max_value, 1, 1000)};
    float value = hb_style_get_value(font, tag);
    value = CLAMP(value, 1, 1000);
    return (Range){value, value};
}

static Typeface describe(FontFile *file, const Overrides *overrides)
{
    hb_font_t *font = hb_font_create(file->hb);
    store_check(font != hb_font_get_empty());
    FontSlant own_slant = file->ft->style_flags & FT_STYLE_FLAG_ITALIC ? FONT_ITALIC : FONT_UPRIGHT;
    Typeface typeface = {
        .file = file,
        .weight = overrides->weight.low > 0 ? overrides->weight : own_range(font, HB_STYLE_TAG_WEIGHT),
        .stretch = own_range(font, HB_STYLE_TAG_WIDTH),
        .slant = overrides->has_slant ? overrides->slant : own_slant,
    };
    hb_font_destroy(font);
    return typeface;
}

/* If the family has this typeface already, makes that its newest. */
static bool renew(Family *family, const Typeface *typeface)
{
    for (size_t i = 0; family && i < family->count; i++) {
        Typeface *old = family->items[i];
        if (old->file == typeface->file && old->slant == typeface->slant && old->weight.low == typeface->weight.low &&
            old->weight.high == typeface->weight.high) {
            memmove(family->items + i, family->items + i + 1, (family->count - i - 1) * sizeof(Typeface *));
            family->items[family->count - 1] = old;
            text_store.has_new_fonts |= i + 1 < family->count;
            return true;
        }
    }
    return false;
}

static RelumeStatus add_typeface(FontFile *file, const Overrides *overrides, RelumeError *error)
{
    const char *name = overrides->family ? overrides->family : file->ft->family_name;
    if (!name || !*name)
        return FAIL_ARGUMENT(error, "the font has no name of its own; give it a family");
    Typeface described = describe(file, overrides);
    if (renew(store_find(&families, family_key(name)), &described))
        return RELUME_OK;
    Typeface *typeface = store_allocate(sizeof *typeface);
    if (!typeface || !ARRAY_RESERVE(&all, all.count + 1) || !family_add(&families, name, typeface)) {
        free(typeface);
        return FAIL_MEMORY(error);
    }
    *typeface = described;
    all.items[all.count++] = typeface;
    text_store.has_new_fonts = true;
    return RELUME_OK;
}

/* Frees the bytes, or keeps them. */
static RelumeStatus add_bytes(RelumeBytes bytes, const Overrides *overrides, RelumeError *error)
{
    store_lock();
    Source *source = NULL;
    RelumeStatus status = find_source(&bytes, &source, error);
    /* The newest of equal typefaces wins, and that should be a collection's first. */
    for (size_t i = source ? source->files.count : 0; !status && i-- > 0;)
        status = add_typeface(&source->files.items[i], overrides, error);
    store_unlock();
    free(bytes.data);
    return status;
}

RelumeStatus relume_register_font(const char *path, const RelumeFontFace *face, RelumeError *error)
{
    if (!path)
        return FAIL_ARGUMENT(error, "the font's path is NULL");
    Overrides overrides;
    RelumeBytes bytes;
    RelumeStatus status = read_overrides(face, &overrides, error);
    if (status)
        return status;
    status = file_read(path, RELUME_MAX_FONT_SIZE, &bytes, error);
    if (!status)
        status = add_bytes(bytes, &overrides, error);
    if (status && error)
        error_set(error, status, "%.300s: %s", path, error->message);
    return status;
}

RelumeStatus relume_register_font_data(const void *bytes, size_t size, const RelumeFontFace *face, RelumeError *error)
{
    if (!bytes && size)
        return FAIL_ARGUMENT(error, "the font's bytes are NULL");
    if (size > RELUME_MAX_FONT_SIZE)
        return FAIL(error, RELUME_ERR_LIMIT, "the font is larger than the limit of %zu MiB",
                    RELUME_MAX_FONT_SIZE >> 20);
    Overrides overrides;
    RelumeStatus status = read_overrides(face, &overrides, error);
    if (status)
        return status;
    RelumeBytes copy = {malloc(size + 1), size};
    if (!copy.data)
        return FAIL_MEMORY(error);
    if (size)
        memcpy(copy.data, bytes, size);
    return add_bytes(copy, &overrides, error);
}

bool relume_has_font_family(const char *family)
{
    if (!family)
        return false;
    store_lock();
    bool is_known = registry_family(family) || system_has_family(family);
    store_unlock();
    return is_known;
}
