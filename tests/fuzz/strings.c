/* Any text, read as each kind of CSS value and as an SVG path. What is accepted must be finite, and must read back. */
#include "target.h"

#include "css/color.h"
#include "css/filter.h"
#include "css/font.h"
#include "css/length.h"

#include <relume/path.h>

#include <math.h>
#include <string.h>

static void try_color(const char *text)
{
    CssColor color, again;
    if (color_parse(text, &color))
        require(isfinite(color.rgb[0] + color.rgb[1] + color.rgb[2]) && color.alpha >= 0 && color.alpha <= 1 &&
                color_parse(color.text, &again));
}

static void try_filter(const char *text)
{
    Filter filter;
    if (filter_parse(text, &filter, NULL))
        return;
    for (const FilterStep *step = filter.steps; step < filter.steps + filter.count; step++)
        require(step->sigma >= 0 && step->sigma <= MAX_BLUR && isfinite(step->dx) && isfinite(step->dy) &&
                isfinite(step->matrix[0]) && isfinite(step->offset));
}

static void try_font(const char *text)
{
    CssFont *font = NULL, *again = NULL;
    if (font_parse(text, &font, NULL))
        return;
    require(isfinite(font->size) && font->size >= 0 && font->family_count > 0);
    require(strlen(font->text) > MAX_FONT_LENGTH ||
            (font_parse(font->text, &again, NULL) == RELUME_OK && again->family_count == font->family_count));
    free(again);
    free(font);
}

static void try_length(const char *text)
{
    CssLength length, again;
    if (length_parse(text, &length))
        require(isfinite(length.pixels) && isfinite(length.ems) && length_parse(length.text, &again));
}

static void try_path(const char *text)
{
    RelumePath *path = relume_path_create();
    relume_path_add_svg(path, text);
    const uint8_t *verbs;
    const RelumePoint *points;
    if (relume_path_get(path, &verbs, &points))
        require(isfinite(points->x) && isfinite(points->y));
    relume_path_destroy(path);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = strndup((const char *)bytes, size);
    try_color(text);
    try_filter(text);
    try_font(text);
    try_length(text);
    try_path(text);
    free(text);
    return 0;
}
