/* The colour glyphs of any font that FreeType opens must be measured and recorded, and soon. */
#include "target.h"

#include "text/paint_graph.h"

#include <math.h>

#define GLYPHS 4

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    FontFile file;
    if (font_file_init(&file, NULL, bytes, size, 0, NULL))
        return 0;
    Face face = {.key.scale = 1, .file = &file, .hb = hb_font_create(file.hb), .to_ems = {.a = 1, .d = 1}};
    for (uint32_t index = 0; index < GLYPHS; index++) {
        Area bounds;
        if (!paint_graph_measure(&face, index, &bounds))
            continue;
        require(!isnan(bounds.x0) && !isnan(bounds.y0) && !isnan(bounds.x1) && !isnan(bounds.y1));
        RelumeBuilder *builder = relume_builder_create();
        paint_graph_draw(&face, index, bounds, builder);
        relume_scene_release(relume_builder_build(builder, NULL));
        relume_builder_destroy(builder);
    }
    hb_font_destroy(face.hb);
    font_file_finish(&file);
    return 0;
}
