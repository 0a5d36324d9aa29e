/* Opening fonts, and what their layout tables can do. */
#include "text/file.h"

#include "base/error.h"
#include "text/table.h"

#include <hb-aat.h>
#include <hb-ft.h>
#include <hb-ot.h>

#define PAIR_LOOKUP 2
#define EXTENSION_LOOKUP 9

#ifdef FT_CONFIG_OPTION_USE_BROTLI
#define READS_WOFF2 true
#else
#define READS_WOFF2 false
#endif

static FT_Library library;

static RelumeStatus explain(FT_Error failure, RelumeError *error)
{
    if (failure == FT_Err_Out_Of_Memory)
        return FAIL_MEMORY(error);
    if (failure == FT_Err_Unimplemented_Feature)
        return FAIL(error, RELUME_ERR_UNSUPPORTED, "the system's FreeType was built without support for this format");
    if (failure == FT_Err_Unknown_File_Format)
        return FAIL(error, RELUME_ERR_BAD_DATA, "it is not a TTF, OTF, TTC, WOFF or WOFF2 font");
    return FAIL(error, RELUME_ERR_BAD_DATA, "the font is damaged or cut short (FreeType's error %d)", failure);
}

/* FreeType's error is that of the last driver that tried the bytes, and so does not tell what they are. */
static FT_Error open_bytes(const void *bytes, size_t size, int index, FT_Face *face)
{
    FT_Error failure = FT_New_Memory_Face(library, bytes, (FT_Long)size, index, face);
    if (!failure || failure == FT_Err_Out_Of_Memory)
        return failure;
    switch (table_number((Table){bytes, size}, 0, 4)) {
    case HB_TAG('w', 'O', 'F', '2'):
        return READS_WOFF2 ? failure : FT_Err_Unimplemented_Feature;
    case HB_TAG('w', 'O', 'F', 'F'):
    case HB_TAG('t', 't', 'c', 'f'):
    case HB_TAG('O', 'T', 'T', 'O'):
    case HB_TAG('t', 'r', 'u', 'e'):
    case HB_TAG(0, 1, 0, 0):
        return failure;
    default:
        return FT_Err_Unknown_File_Format;
    }
}

static RelumeStatus prepare(FontFile *file, RelumeError *error)
{
    if (!FT_IS_SFNT(file->ft))
        return explain(FT_Err_Unknown_File_Format, error);
    file->hb = hb_ft_face_create(file->ft, NULL);
    if (file->hb == hb_face_get_empty())
        return FAIL_MEMORY(error);
    hb_blob_t *colr = hb_face_reference_table(file->hb, HB_TAG('C', 'O', 'L', 'R'));
    file->is_color = FT_HAS_COLOR(file->ft) || hb_ot_color_has_png(file->hb) || hb_blob_get_length(colr);
    hb_blob_destroy(colr);
    if (!hb_face_get_glyph_count(file->hb) || (!FT_IS_SCALABLE(file->ft) && !file->is_color))
        return FAIL(error, RELUME_ERR_BAD_DATA, "the font has neither outlines nor colour bitmaps");
    /* With a pixel to a font unit, FreeType gives fractions of units, which variable fonts need. */
    FT_Size_RequestRec size = {.type = FT_SIZE_REQUEST_TYPE_SCALES, .width = 64 << 16, .height = 64 << 16};
    FT_Error failure = FT_IS_SCALABLE(file->ft) ? FT_Request_Size(file->ft, &size) : 0;
    return failure ? explain(failure, error) : RELUME_OK;
}

RelumeStatus font_file_init(FontFile *file, const char *path, const void *bytes, size_t size, int index,
                            RelumeError *error)
{
    *file = (FontFile){0};
    FT_Error failure = library ? 0 : FT_Init_FreeType(&library);
    if (!failure)
        failure = path ? FT_New_Face(library, path, index, &file->ft) : open_bytes(bytes, size, index, &file->ft);
    RelumeStatus status = failure ? explain(failure, error) : prepare(file, error);
    if (status)
        font_file_finish(file);
    return status;
}

void font_file_finish(FontFile *file)
{
    hb_face_destroy(file->hb);
    if (file->ft)
        FT_Done_Face(file->ft);
    *file = (FontFile){0};
}

bool font_file_has_feature(const FontFile *file, hb_tag_t feature)
{
    hb_tag_t tag;
    for (unsigned i = 0, count = 1; count; i++) {
        hb_ot_layout_table_get_feature_tags(file->hb, HB_OT_TAG_GSUB, i, &count, &tag);
        if (count && tag == feature)
            return true;
    }
    return false;
}

/* HarfBuzz has no call that tells the type of a lookup. */
static bool positions_pairs(hb_face_t *face, size_t index)
{
    hb_blob_t *blob = hb_face_reference_table(face, HB_OT_TAG_GPOS);
    Table lookup = table_follow(table_follow(table_of(blob), 8, 2), 2 + 2 * index, 2);
    uint32_t type = table_number(lookup, 0, 2);
    if (type == EXTENSION_LOOKUP)
        type = table_number(table_follow(lookup, 6, 2), 2, 2);
    hb_blob_destroy(blob);
    return type == PAIR_LOOKUP;
}

static bool entangles(hb_face_t *face, hb_tag_t table, hb_codepoint_t space)
{
    /* All that HarfBuzz applies to those scripts unasked, and all that Relume asks for. */
    static const char names[] = "rvrnltraltrmrandabvmblwmccmploclmarkmkmkrligcaltcligcursdistkernligarclt"
                                "smcpc2scpcapc2pcunictitl";
    hb_tag_t features[sizeof names / 4 + 1] = {0};
    for (size_t i = 0; i < sizeof names / 4; i++)
        features[i] = hb_tag_from_string(names + 4 * i, 4);
    const hb_tag_t scripts[] = {HB_OT_TAG_DEFAULT_SCRIPT, HB_TAG('l', 'a', 't', 'n'), HB_TAG('g', 'r', 'e', 'k'),
                                HB_TAG('c', 'y', 'r', 'l'), HB_TAG_NONE};

    hb_set_t *lookups = hb_set_create(), *glyphs = hb_set_create();
    hb_ot_layout_collect_lookups(face, table, scripts, NULL, features, lookups);
    for (hb_codepoint_t lookup = HB_SET_VALUE_INVALID; hb_set_next(lookups, &lookup);)
        if (table == HB_OT_TAG_GSUB || !positions_pairs(face, lookup))
            hb_ot_layout_lookup_collect_glyphs(face, table, lookup, glyphs, glyphs, glyphs, NULL);
    bool found =
        hb_set_has(glyphs, space) || !hb_set_allocation_successful(lookups) || !hb_set_allocation_successful(glyphs);
    hb_set_destroy(glyphs);
    hb_set_destroy(lookups);
    return found;
}

bool font_file_keeps_words_apart(FontFile *file)
{
    if (file->words == WORDS_UNKNOWN) {
        FT_UInt space = FT_Get_Char_Index(file->ft, ' ');
        bool is_blank =
            space && !FT_Load_Glyph(file->ft, space, FT_LOAD_NO_SCALE) && !file->ft->glyph->outline.n_points;
        bool is_apart = is_blank && !file->is_color && !hb_aat_layout_has_substitution(file->hb) &&
                        !hb_aat_layout_has_positioning(file->hb) && !entangles(file->hb, HB_OT_TAG_GSUB, space) &&
                        !entangles(file->hb, HB_OT_TAG_GPOS, space);
        file->words = is_apart ? WORDS_APART : WORDS_ENTANGLED;
    }
    return file->words == WORDS_APART;
}
