/* The strokes of glyphs. */
#include "canvas/glyph_strokes.h"

#include "base/hash.h"

#include <stdlib.h>

/* They are flattened as for an em of this many pixels, and stay smooth well past it. */
#define FINENESS 512.0

#define MAX_BYTES ((size_t)4 << 20)

static void forget(GlyphStrokes *strokes)
{
    for (size_t i = 0; i < strokes->outlines.capacity; i++)
        if (strokes->outlines.entries[i].key)
            outline_release(strokes->outlines.entries[i].pointer);
    map_finish(&strokes->outlines);
    strokes->bytes = 0;
}

void glyph_strokes_finish(GlyphStrokes *strokes)
{
    forget(strokes);
    free(strokes->glyphs.items);
}

static Outline *stroke_outline(const Outline *glyph, const Stroke *stroke)
{
    const Matrix enlarge = {FINENESS, 0, 0, FINENESS, 0, 0};
    Area visible = matrix_apply_area(&enlarge, stroke_bounds(stroke, glyph->bounds));
    Polygons polygons = {0};
    RelumePath path = {.transform = &(Matrix){1 / FINENESS, 0, 0, 1 / FINENESS, 0, 0}};
    RelumeStatus status = polygons_stroke(&polygons, glyph->path, stroke, &enlarge, visible);
    for (size_t i = 0, at = 0; !status && i < polygons.ends.count; i++)
        for (size_t first = at; at < polygons.ends.items[i]; at++)
            (at == first ? relume_path_move_to : relume_path_line_to)(&path, polygons.points.items[at].x,
                                                                      polygons.points.items[at].y);
    Outline *outline = status || path.failure ? NULL : outline_create(path_view(&path));
    polygons_finish(&polygons);
    path_finish(&path);
    return outline;
}

static Outline *find(GlyphStrokes *strokes, uint64_t key, const Outline *glyph, const Stroke *stroke)
{
    MapEntry *entry = map_find(&strokes->outlines, key);
    if (entry)
        return entry->pointer;
    Outline *outline = stroke_outline(glyph, stroke);
    if (!outline || !(entry = map_insert(&strokes->outlines, key))) {
        outline_release(outline);
        return NULL;
    }
    strokes->bytes += sizeof *outline + path_size(outline->path);
    return entry->pointer = outline;
}

bool stroke_glyphs(GlyphStrokes *strokes, const TextLine *line, const Stroke *stroke, double em, size_t *bytes)
{
    if (strokes->bytes > MAX_BYTES)
        forget(strokes);
    if (!ARRAY_RESERVE(&strokes->glyphs, line->glyphs.count))
        return false;
    Stroke in_ems = *stroke;
    in_ems.width = fmax(stroke->width / em, 1e-9);
    in_ems.pen = MATRIX_IDENTITY;
    const double numbers[] = {in_ems.width, in_ems.cap, in_ems.join, in_ems.miter_limit};
    uint64_t hash = hash_bytes(0, numbers, sizeof numbers);
    size_t before = strokes->bytes;
    for (size_t i = 0; i < line->glyphs.count; i++) {
        PlacedGlyph glyph = line->glyphs.items[i];
        if (!(glyph.outline = find(strokes, hash_key(hash_mix(hash, glyph.outline->id)), glyph.outline, &in_ems)))
            return false;
        strokes->glyphs.items[i] = glyph;
    }
    *bytes += strokes->bytes - before;
    return true;
}
