/* Faces: their axes, their metrics and their outlines. */
#include "text/face.h"

#include "text/color.h"
#include "text/store.h"

#include FT_BBOX_H
#include FT_MULTIPLE_MASTERS_H
#include FT_OUTLINE_H
#include FT_TRUETYPE_TABLES_H
#include <hb-ot.h>
#include <stdlib.h>

#define MAX_AXES 64
#define LEAST_BOLD 600
#define EMBOLDENING (1 / 28.0) /* in ems */
#define SHEAR 0.25
#define OBLIQUE_ANGLE 14.0F
#define SMALL_CAPITALS 0.7F
#define HANGING_SHARE 0.8
#define LEAST_ROUNDED_ASCENT 3 /* in pixels */

static Map faces;

/* Gives whether the font has that axis, and it has left its default. */
static bool set_axis(const FontFile *file, float *axes, hb_tag_t tag, float value)
{
    hb_ot_var_axis_info_t axis;
    if (!hb_ot_var_find_axis_info(file->hb, tag, &axis) || axis.axis_index >= MAX_AXES)
        return false;
    axes[axis.axis_index] = CLAMP(value, axis.min_value, axis.max_value);
    return axes[axis.axis_index] != axis.default_value;
}

/* Gives whether an axis has slanted it. */
static bool vary(Face *face)
{
    const FaceKey *key = &face->key;
    float axes[MAX_AXES];
    for (unsigned i = 0, count = 1; i < face->axis_count; i++) {
        hb_ot_var_axis_info_t axis;
        hb_ot_var_get_axis_infos(face->file->hb, i, &count, &axis);
        axes[i] = axis.default_value;
    }
    if (key->typeface->instance) {
        hb_ot_var_named_instance_get_design_coords(face->file->hb, key->typeface->instance - 1,
                                                   &(unsigned){face->axis_count}, axes);
    } else {
        set_axis(face->file, axes, HB_OT_TAG_VAR_AXIS_WEIGHT, key->weight);
        set_axis(face->file, axes, HB_OT_TAG_VAR_AXIS_WIDTH, key->stretch);
    }
    bool is_slanted = key->is_slanted && (set_axis(face->file, axes, HB_OT_TAG_VAR_AXIS_ITALIC, 1) ||
                                          set_axis(face->file, axes, HB_OT_TAG_VAR_AXIS_SLANT, -OBLIQUE_ANGLE));
    hb_font_set_var_coords_design(face->hb, axes, face->axis_count);
    for (unsigned i = 0; i < face->axis_count; i++)
        face->axes[i] = lround(axes[i] * 65536.0);
    return is_slanted;
}

static double baseline(const Face *face, hb_ot_layout_baseline_tag_t tag)
{
    hb_position_t height;
    return hb_ot_layout_get_baseline(face->hb, tag, HB_DIRECTION_LTR, HB_TAG('l', 'a', 't', 'n'),
                                     HB_OT_TAG_DEFAULT_LANGUAGE, &height)
               ? height * face->step
               : NAN;
}

static FontMetrics measure(const Face *face)
{
    hb_font_extents_t extents;
    hb_font_get_extents_for_direction(face->hb, HB_DIRECTION_LTR, &extents);
    double ascent = extents.ascender * face->step, descent = -extents.descender * face->step;
    /* The baseline divides the em square as it does the typographic height. */
    const TT_OS2 *os2 = FT_Get_Sfnt_Table(face->file->ft, FT_SFNT_OS2);
    bool is_typographic = os2 && os2->sTypoAscender > 0 && os2->sTypoDescender <= 0;
    double above = is_typographic ? os2->sTypoAscender : ascent,
           below = is_typographic ? -os2->sTypoDescender : descent;
    double share = above + below > 0 ? above / (above + below) : 1;
    return (FontMetrics){ascent,
                         descent,
                         share,
                         1 - share,
                         baseline(face, HB_OT_LAYOUT_BASELINE_TAG_HANGING),
                         baseline(face, HB_OT_LAYOUT_BASELINE_TAG_IDEO_EMBOX_BOTTOM_OR_LEFT)};
}

FontMetrics face_metrics(const Face *face, double size)
{
    FontMetrics metrics = face->metrics;
    /* Browsers give these in whole pixels, and libraries place their lines by them. Tiny text is meant to be scaled. */
    if (metrics.ascent * size >= LEAST_ROUNDED_ASCENT) {
        metrics.ascent = round(metrics.ascent * size) / size;
        metrics.descent = round(metrics.descent * size) / size;
    }
    metrics.hanging = isnan(metrics.hanging) ? metrics.ascent * HANGING_SHARE : metrics.hanging;
    metrics.ideographic = isnan(metrics.ideographic) ? -metrics.descent : metrics.ideographic;
    return metrics;
}

static Face *find(const FaceKey *key)
{
    uint64_t hash = store_hash(key, sizeof *key, 0);
    Face *face = store_find(&faces, hash);
    if (face)
        return face;
    FontFile *file = key->typeface->file;
    unsigned axis_count = hb_ot_var_get_axis_count(file->hb), units = hb_face_get_upem(file->hb);
    axis_count = MIN(axis_count, MAX_AXES);
    hb_font_t *font = hb_font_create(file->hb);
    face =
        store_check(font != hb_font_get_empty()) ? store_allocate(sizeof *face + axis_count * sizeof(FT_Fixed)) : NULL;
    if (!face || !store_insert(&faces, hash, face)) {
        hb_font_destroy(font);
        free(face);
        return NULL;
    }
    text_store.growth += 4096; /* for HarfBuzz's part */
    double unit = (double)key->scale / units;
    *face = (Face){
        .key = *key, .hash = hash, .file = file, .hb = font, .step = unit / UNIT_PARTS, .axis_count = axis_count};
    hb_font_set_scale(font, (int)units * UNIT_PARTS, (int)units * UNIT_PARTS);
    bool has_slant =
        (axis_count && vary(face)) || key->typeface->slant || (file->ft->style_flags & FT_STYLE_FLAG_ITALIC);
    double shear = key->is_slanted && !has_slant ? SHEAR : 0;
    hb_font_set_synthetic_slant(font, (float)shear);
    face->to_ems = (Matrix){unit, 0, unit * shear, -unit, 0, 0};
    face->metrics = measure(face);
    return face;
}

Face *face_find(const Typeface *typeface, const Traits *traits)
{
    const FT_FaceRec *ft = typeface->file->ft;
    bool is_bold = typeface->weight.high >= LEAST_BOLD || (ft->style_flags & FT_STYLE_FLAG_BOLD);
    return find(&(FaceKey){
        .typeface = typeface,
        .weight = CLAMP(traits->weight, typeface->weight.low, typeface->weight.high),
        .stretch = CLAMP(traits->stretch, typeface->stretch.low, typeface->stretch.high),
        .is_emboldened = traits->weight >= LEAST_BOLD && !is_bold && !typeface->file->is_color,
        .is_slanted = traits->slant || typeface->slant,
        .scale = 1,
    });
}

Face *face_for_small_capitals(const Face *face)
{
    FaceKey key = face->key;
    key.scale = SMALL_CAPITALS;
    return find(&key);
}

bool face_covers(const Face *face, uint32_t character)
{
    hb_codepoint_t glyph, first, second;
    if (hb_font_get_nominal_glyph(face->hb, character, &glyph))
        return true;
    if (character == 0xa0 || (character >= 0x2000 && character <= 0x200a) || character == 0x202f || character == 0x205f)
        return face_covers(face, ' ');
    if (character == 0x2011) /* the hyphen that does not break */
        return face_covers(face, 0x2010);
    return hb_unicode_decompose(hb_unicode_funcs_get_default(), character, &first, &second) &&
           face_covers(face, first) && (!second || face_covers(face, second));
}

/* FreeType's coordinates are in 64ths of a font unit. */
static int move_to(const FT_Vector *to, void *path)
{
    relume_path_close(path);
    relume_path_move_to(path, (double)to->x / 64, (double)to->y / 64);
    return 0;
}

static int line_to(const FT_Vector *to, void *path)
{
    relume_path_line_to(path, (double)to->x / 64, (double)to->y / 64);
    return 0;
}

static int quadratic_to(const FT_Vector *control, const FT_Vector *to, void *path)
{
    relume_path_quadratic_to(path, (double)control->x / 64, (double)control->y / 64, (double)to->x / 64,
                             (double)to->y / 64);
    return 0;
}

static int cubic_to(const FT_Vector *first, const FT_Vector *second, const FT_Vector *to, void *path)
{
    relume_path_cubic_to(path, (double)first->x / 64, (double)first->y / 64, (double)second->x / 64,
                         (double)second->y / 64, (double)to->x / 64, (double)to->y / 64);
    return 0;
}

bool face_trace(Face *face, uint32_t index, RelumePath *path)
{
    static const FT_Outline_Funcs pen = {move_to, line_to, quadratic_to, cubic_to, 0, 0};
    FT_Face ft = face->file->ft;
    FT_Error failure = FT_Load_Glyph(ft, index, FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP);
    FT_Outline *outline = &ft->glyph->outline;
    if (!store_check(failure != FT_Err_Out_Of_Memory) || failure || ft->glyph->format != FT_GLYPH_FORMAT_OUTLINE ||
        !outline->n_points)
        return false;
    if (face->key.is_emboldened) {
        FT_Pos strength = lround(ft->units_per_EM * EMBOLDENING) * 64;
        FT_Outline_Embolden(outline, strength);
        FT_Outline_Translate(outline, -strength / 2, -strength / 2);
    }
    failure = FT_Outline_Decompose(outline, &pen, path);
    relume_path_close(path);
    return store_check(path->failure != RELUME_ERR_OUT_OF_MEMORY) && !failure && !path->failure;
}

/* Around the curves of the outline that was last traced, and not around their control points. */
static Area traced_ink(const Face *face)
{
    FT_Outline *outline = &face->file->ft->glyph->outline;
    FT_Outline_Transform(outline, &(FT_Matrix){1 << 16, lround(face->to_ems.c / face->to_ems.a * 65536), 0, 1 << 16});
    FT_BBox box;
    FT_Outline_Get_BBox(outline, &box);
    double unit = face->to_ems.a / 64;
    return (Area){(double)box.xMin * unit, (double)-box.yMax * unit, (double)box.xMax * unit, (double)-box.yMin * unit};
}

static void load(Face *face, uint32_t index, Glyph *glyph)
{
    if (face->axis_count && face->file->varied_for != face->hash) {
        FT_Set_Var_Design_Coordinates(face->file->ft, face->axis_count, face->axes);
        face->file->varied_for = face->hash;
    }
    if (face->file->is_color && color_glyph_load(face, index, glyph))
        return;
    RelumePath path = {.transform = &face->to_ems};
    if (face_trace(face, index, &path)) {
        glyph->outline = outline_create(path_view(&path));
        store_check(glyph->outline);
        glyph->ink = traced_ink(face);
        text_store.growth += sizeof(Outline) + path_size(path_view(&path));
    }
    path_finish(&path);
}

static bool destroy_glyph(void *pointer)
{
    Glyph *glyph = pointer;
    outline_release(glyph->outline);
    relume_picture_release(glyph->color.picture);
    free(glyph);
    return true;
}

Glyph *face_glyph(Face *face, uint32_t index, RelumeColor text_color)
{
    uint64_t key = ((uint64_t)(text_color >> 8) << 32 | index) + 1;
    Glyph *glyph = store_find(&face->glyphs, key);
    if (glyph || text_store.is_starved || !(glyph = store_allocate(sizeof *glyph)))
        return glyph;
    *glyph = (Glyph){.index = index, .text_color = text_color | 0xff};
    face->loading = glyph;
    load(face, index, glyph);
    face->loading = NULL;
    if (!text_store.is_starved && store_insert(&face->glyphs, key, glyph))
        return glyph;
    destroy_glyph(glyph);
    return NULL;
}

/* To drop one that a scene holds would free nothing, and would make the same glyph look like a new one. */
static bool destroy_unused_glyph(void *pointer)
{
    const Glyph *glyph = pointer;
    bool is_used =
        glyph->outline ? glyph->outline->references > 1 : glyph->color.picture && glyph->color.picture->references > 1;
    return !is_used && destroy_glyph(pointer);
}

static bool destroy_face(void *pointer)
{
    Face *face = pointer;
    store_sweep(&face->glyphs, destroy_glyph);
    hb_font_destroy(face->hb);
    free(face);
    return true;
}

static bool destroy_unused_face(void *pointer)
{
    Face *face = pointer;
    store_sweep(&face->glyphs, destroy_unused_glyph);
    return !face->glyphs.count && destroy_face(face);
}

void faces_trim(bool drops_all)
{
    store_sweep(&faces, drops_all ? destroy_face : destroy_unused_face);
}
