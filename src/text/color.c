/* Making pictures of colour glyphs: bitmaps, and layers of outlines. */
#include "text/color.h"

#include "text/paint_graph.h"
#include "text/store.h"

#include <hb-ot.h>

/* The points to an em in a picture of outlines. */
#define PICTURE_EM 128.0

/* `area` is in the builder's points, whose origin is the glyph's. The picture takes the whole points around it. */
static Area begin(RelumeBuilder *builder, Area area)
{
    Area whole = {floor(area.x0), floor(area.y0), ceil(area.x1), ceil(area.y1)};
    relume_builder_push_offset(builder, -whole.x0, -whole.y0);
    return whole;
}

static void end(RelumeBuilder *builder, Area whole, double em, Glyph *glyph)
{
    double width = whole.x1 - whole.x0, height = whole.y1 - whole.y0;
    if (!(width >= 1 && width <= RELUME_MAX_SIDE && height >= 1 && height <= RELUME_MAX_SIDE))
        return;
    RelumeError error = {0};
    RelumePicture *picture = builder_build_picture(builder, (int32_t)width, (int32_t)height, &error);
    glyph->color = (ColorGlyph){picture, em, (float)(whole.x0 / em), (float)(whole.y0 / em)};
    text_store.growth += picture ? picture_bulk(picture) : 0;
    store_check(error.code != RELUME_ERR_OUT_OF_MEMORY);
}

static Content *decode(hb_blob_t *png)
{
    unsigned size;
    RelumeBytes file = {(uint8_t *)hb_blob_get_data(png, &size), 0};
    file.size = size;
    Image image = {0};
    RelumeStatus status = image_decode(&file, &(DecodeOptions){.mipmaps = RELUME_MIPMAPS_ON}, &image, NULL);
    Content *content = status ? NULL : content_from_image(&image);
    store_check(status ? status != RELUME_ERR_OUT_OF_MEMORY : content != NULL);
    image_finish(&image);
    return content;
}

/* Newer versions of HarfBuzz widen a glyph's box by the font's slant. */
static bool find_upright_box(const Face *face, uint32_t index, hb_glyph_extents_t *box)
{
    float slant = hb_font_get_synthetic_slant(face->hb);
    hb_font_set_synthetic_slant(face->hb, 0);
    bool is_found = hb_font_get_glyph_extents(face->hb, index, box);
    hb_font_set_synthetic_slant(face->hb, slant);
    return is_found && box->width > 0 && box->height < 0;
}

/* From the largest strike of CBDT or sbix. A point of the picture is a pixel of that. */
static bool draw_bitmap(const Face *face, uint32_t index, RelumeBuilder *builder, Glyph *glyph)
{
    hb_blob_t *png = hb_ot_color_glyph_reference_png(face->hb, index);
    Content *content = hb_blob_get_length(png) ? decode(png) : NULL;
    hb_blob_destroy(png);
    hb_glyph_extents_t box;
    bool is_drawn = content && find_upright_box(face, index, &box);
    if (is_drawn) {
        double width = box.width * face->step, height = -(double)box.height * face->step, em = content->width / width;
        double x = box.x_bearing * face->step, y = -(double)box.y_bearing * face->step;
        double shear = face->to_ems.c / face->to_ems.d;
        Matrix to_ems = {1 / em, 0, shear * height / content->height, height / content->height, x + shear * y, y};
        glyph->ink = matrix_apply_area(&to_ems, (Area){0, 0, content->width, content->height});
        Area whole = begin(builder, matrix_apply_area(&(Matrix){em, 0, 0, em, 0, 0}, glyph->ink));
        relume_builder_push_transform(builder, 1, 0, to_ems.c * em, to_ems.d * em, to_ems.e * em, to_ems.f * em);
        relume_builder_add_texture(builder, builder_bind(builder, content), 0, 0);
        end(builder, whole, em, glyph);
    }
    content_release(content);
    return is_drawn;
}

static bool draw_outlines(Face *face, uint32_t index, RelumeBuilder *builder, Glyph *glyph)
{
    Area bounds;
    if (!paint_graph_measure(face, index, &bounds))
        return false;
    if (!(bounds.x0 < bounds.x1 && bounds.y0 < bounds.y1))
        return true;
    Matrix m = matrix_multiply(&(Matrix){PICTURE_EM, 0, 0, PICTURE_EM, 0, 0}, &face->to_ems);
    glyph->ink = matrix_apply_area(&face->to_ems, bounds);
    Area whole = begin(builder, matrix_apply_area(&m, bounds));
    relume_builder_push_transform(builder, m.a, m.b, m.c, m.d, m.e, m.f);
    paint_graph_draw(face, index, bounds, builder);
    end(builder, whole, PICTURE_EM, glyph);
    return true;
}

bool color_glyph_load(Face *face, uint32_t index, Glyph *glyph)
{
    RelumeBuilder *builder = relume_builder_create();
    bool is_color = store_check(builder) &&
                    (draw_outlines(face, index, builder, glyph) || draw_bitmap(face, index, builder, glyph));
    relume_builder_destroy(builder);
    return is_color;
}
