/* The settings that are strings. */
#include "canvas/canvas.h"

#include "base/error.h"

#include <string.h>

#define FIRST_FONT "10px sans-serif"
#define MAX_LANGUAGE_LENGTH 255

/* A part that ends with a copy of `text`, at `offset`. NULL after a failure. */
static void *create_with_text(RelumeCanvas *canvas, size_t offset, const char *text, void (*finish)(void *))
{
    size_t size = strlen(text) + 1;
    char *part = shared_create(ROUND_UP(offset + size, sizeof(double)), finish);
    if (part)
        memcpy(part + offset, text, size);
    else
        (void)FAIL_MEMORY(canvas_failure(canvas));
    return part;
}

/* Bad syntax is ignored, as on the web. So is a reference to a document, which a canvas here never has. */
static void report_unless_ignored(RelumeCanvas *canvas, const RelumeError *error)
{
    if (error->code != RELUME_ERR_INVALID_ARGUMENT && error->code != RELUME_ERR_UNSUPPORTED)
        *canvas_failure(canvas) = *error;
}

static void finish_font(void *part)
{
    CanvasFont *font = part;
    font_release(font->opened);
    free(font->css);
}

static CanvasFont *parse_font(RelumeCanvas *canvas, const char *source)
{
    CssFont *css;
    RelumeError error;
    if (font_parse(source, &css, &error)) {
        report_unless_ignored(canvas, &error);
        return NULL;
    }
    CanvasFont *font = create_with_text(canvas, offsetof(CanvasFont, source), source, finish_font);
    if (!font) {
        free(css);
        return NULL;
    }
    font->css = css;
    font->opened = NULL;
    return font;
}

/* A frame names the same few fonts again and again. */
static void set_font(RelumeCanvas *canvas, const char *source)
{
    CanvasFont **fonts = canvas->fonts;
    size_t at = 0;
    while (at < REMEMBERED_FONTS && !(fonts[at] && strcmp(fonts[at]->source, source) == 0))
        at++;
    CanvasFont *font = at < REMEMBERED_FONTS ? fonts[at] : parse_font(canvas, source);
    if (!font)
        return;
    if (at == REMEMBERED_FONTS)
        shared_release(fonts[--at]);
    memmove(fonts + 1, fonts, at * sizeof(CanvasFont *));
    fonts[0] = shared_retain(font);
    shared_release(canvas->state.font);
    canvas->state.font = font;
}

CanvasFont *canvas_font(RelumeCanvas *canvas)
{
    if (!canvas->state.font)
        set_font(canvas, FIRST_FONT);
    CanvasFont *font = canvas->state.font;
    double stretch = canvas->state.settings[RELUME_FONT_STRETCH];
    if (!font || (font->opened && font->opened_stretch == stretch))
        return font;
    double own_stretch = font->css->stretch;
    font->css->stretch = stretch == 100 ? own_stretch : stretch;
    Font *opened = font_open(font->css);
    font->css->stretch = own_stretch;
    if (!opened) {
        (void)FAIL_MEMORY(canvas_failure(canvas));
        return NULL;
    }
    font_release(font->opened);
    font->opened = opened;
    font->opened_stretch = stretch;
    return font;
}

static void set_filter(RelumeCanvas *canvas, const char *text)
{
    Filter parsed;
    RelumeError error;
    if (filter_parse(text, &parsed, &error)) {
        report_unless_ignored(canvas, &error);
        return;
    }
    CanvasFilter *filter = NULL;
    if (parsed.count) {
        if (!(filter = create_with_text(canvas, offsetof(CanvasFilter, text), text, NULL)))
            return;
        filter->filter = parsed;
        filter->reach = 0;
        for (const FilterStep *step = parsed.steps; step < parsed.steps + parsed.count; step++)
            filter->reach += 3.0 * step->sigma + fmaxf(fabsf(step->dx), fabsf(step->dy));
    }
    shared_release(canvas->state.filter);
    canvas->state.filter = filter;
}

static void set_spacing(RelumeCanvas *canvas, Spacing **place, const char *text)
{
    CssLength length;
    if (!length_parse(text, &length))
        return;
    Spacing *spacing = shared_create(sizeof *spacing, NULL);
    if (!spacing) {
        (void)FAIL_MEMORY(canvas_failure(canvas));
        return;
    }
    spacing->length = length;
    shared_release(*place);
    *place = spacing;
}

static void set_language(RelumeCanvas *canvas, const char *tag)
{
    if (strlen(tag) > MAX_LANGUAGE_LENGTH)
        return;
    Language *language = NULL;
    if (strcmp(tag, "inherit") != 0 && !(language = create_with_text(canvas, offsetof(Language, tag), tag, NULL)))
        return;
    shared_release(canvas->state.language);
    canvas->state.language = language;
}

void relume_canvas_set_string(RelumeCanvas *canvas, RelumeStringSetting setting, const char *value)
{
    if (!canvas_require(canvas, value, "a setting's value is NULL"))
        return;
    switch (setting) {
    case RELUME_FONT:
        set_font(canvas, value);
        return;
    case RELUME_FILTER:
        set_filter(canvas, value);
        return;
    case RELUME_LETTER_SPACING:
        set_spacing(canvas, &canvas->state.letter_spacing, value);
        return;
    case RELUME_WORD_SPACING:
        set_spacing(canvas, &canvas->state.word_spacing, value);
        return;
    case RELUME_LANGUAGE:
        set_language(canvas, value);
        return;
    }
    canvas_require(canvas, false, "there is no such setting");
}

const char *relume_canvas_get_string(const RelumeCanvas *canvas, RelumeStringSetting setting)
{
    if (!canvas)
        return "";
    const CanvasState *state = &canvas->state;
    switch (setting) {
    case RELUME_FONT:
        return state->font ? state->font->css->text : FIRST_FONT;
    case RELUME_FILTER:
        return state->filter ? state->filter->text : "none";
    case RELUME_LETTER_SPACING:
        return state->letter_spacing ? state->letter_spacing->length.text : "0px";
    case RELUME_WORD_SPACING:
        return state->word_spacing ? state->word_spacing->length.text : "0px";
    case RELUME_LANGUAGE:
        return state->language ? state->language->tag : "inherit";
    }
    return "";
}
