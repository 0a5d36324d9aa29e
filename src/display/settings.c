/* Checks and keeps a window's settings. */
#include "display/settings.h"

#include "base/error.h"

#include <string.h>

#define MAX_CURSOR_SIDE 256

static const CursorName cursor_names[] = {
    {"default", "left_ptr"},
    {"auto", "left_ptr"},
    {"context-menu", "left_ptr"},
    {"help", "question_arrow"},
    {"pointer", "hand2"},
    {"progress", "left_ptr_watch"},
    {"wait", "watch"},
    {"cell", "plus"},
    {"crosshair", "cross"},
    {"text", "xterm"},
    {"vertical-text", "xterm"},
    {"alias", "dnd-link"},
    {"copy", "dnd-copy"},
    {"move", "fleur"},
    {"no-drop", "dnd-none"},
    {"not-allowed", "crossed_circle"},
    {"grab", "hand1"},
    {"grabbing", "fleur"},
    {"all-scroll", "fleur"},
    {"col-resize", "sb_h_double_arrow"},
    {"row-resize", "sb_v_double_arrow"},
    {"n-resize", "top_side"},
    {"e-resize", "right_side"},
    {"s-resize", "bottom_side"},
    {"w-resize", "left_side"},
    {"ne-resize", "top_right_corner"},
    {"nw-resize", "top_left_corner"},
    {"se-resize", "bottom_right_corner"},
    {"sw-resize", "bottom_left_corner"},
    {"ew-resize", "sb_h_double_arrow"},
    {"ns-resize", "sb_v_double_arrow"},
    {"nesw-resize", "fd_double_arrow"},
    {"nwse-resize", "bd_double_arrow"},
    {"zoom-in", "plus"},
    {"zoom-out", "plus"},
};

const CursorName *const default_cursor = cursor_names;

RelumeStatus copy_text(char *to, size_t size, const char *text, const char *what, RelumeError *error)
{
    size_t length = text ? strlen(text) : 0;
    if (length >= size)
        return FAIL(error, RELUME_ERR_LIMIT, "%s has %zu bytes; the limit is %zu", what, length, size - 1);
    memcpy(to, text ? text : "", length + 1);
    return RELUME_OK;
}

static RelumeStatus read_cursor_name(Cursor *cursor, const char *name, RelumeError *error)
{
    for (size_t i = 0; i < COUNT_OF(cursor_names); i++)
        if (strcmp(name, cursor_names[i].css) == 0)
            cursor->name = &cursor_names[i];
    if (cursor->name || strcmp(name, "none") == 0)
        return RELUME_OK;
    return FAIL_ARGUMENT(error, "the cursor must be one of CSS, such as 'default', 'pointer' or 'none', not '%.60s'",
                         name);
}

static RelumeStatus read_cursor(Cursor *cursor, const RelumeCursor *given, RelumeError *error)
{
    const RelumePixels *pixels = given->pixels;
    if (!pixels)
        return read_cursor_name(cursor, given->name ? given->name : "default", error);
    RelumeStatus status = bitmap_check_pixels(pixels, error);
    if (status)
        return status;
    *cursor = (Cursor){.x = given->x, .y = given->y, .scale = given->scale ? given->scale : 1};
    if (MAX(pixels->width, pixels->height) > MAX_CURSOR_SIDE)
        return FAIL(error, RELUME_ERR_LIMIT, "the cursor is %dx%d; the limit is %d a side", pixels->width,
                    pixels->height, MAX_CURSOR_SIDE);
    if (cursor->x < 0 || cursor->y < 0 || cursor->x >= pixels->width || cursor->y >= pixels->height)
        return FAIL_ARGUMENT(error, "the cursor's hot spot (%d, %d) lies outside its pixels", cursor->x, cursor->y);
    if (cursor->scale < 0 || pixels->width % cursor->scale || pixels->height % cursor->scale)
        return FAIL_ARGUMENT(error, "the cursor's scale must divide its sides, and %d does not", cursor->scale);
    if ((status = bitmap_init(&cursor->bitmap, pixels->width, pixels->height, error)))
        return status;
    memcpy(cursor->bitmap.pixels, pixels->data, bitmap_area(&cursor->bitmap) * sizeof(Pixel));
    bitmap_import(&cursor->bitmap, false);
    return RELUME_OK;
}

static RelumeStatus check_range(int32_t low, int32_t high, const char *side, RelumeError *error)
{
    if (low < 0 || high < 0 || (high && low > high))
        return FAIL_ARGUMENT(error, "the %s cannot be limited to the range from %d to %d", side, low, high);
    if (MAX(low, high) > RELUME_MAX_SIDE)
        return FAIL(error, RELUME_ERR_LIMIT, "a limit of the %s is past %d", side, RELUME_MAX_SIDE);
    return RELUME_OK;
}

RelumeStatus settings_read(WindowSettings *settings, unsigned fields, const RelumeSurfaceOptions *options,
                           RelumeError *error)
{
    if (!options)
        return FAIL_ARGUMENT(error, "the surface's options are NULL");
    if (fields & ~ALL_SETTINGS)
        return FAIL_ARGUMENT(error, "the fields must be RELUME_SET bits, not 0x%x", fields);
    const RelumeSizeLimits *limits = &options->limits;
    settings->width = options->width;
    settings->height = options->height;
    settings->limits = *limits;
    settings->maximized = options->maximized;
    settings->fullscreen = options->fullscreen;
    settings->opaque = options->opaque;
    settings->inhibits_idle = options->inhibits_idle;
    settings->undecorated = options->undecorated;
    RelumeStatus status = RELUME_OK;
    if (fields & RELUME_SET_TITLE)
        status = copy_text(settings->title, sizeof settings->title, options->title ? options->title : "Relume",
                           "the title", error);
    if (!status && fields & RELUME_SET_SIZE)
        status = bitmap_check_size(options->width, options->height, "the surface", error);
    if (!status && fields & RELUME_SET_APP_ID)
        status = copy_text(settings->app_id, sizeof settings->app_id, options->app_id, "the application id", error);
    if (!status && fields & RELUME_SET_FULLSCREEN)
        status = copy_text(settings->monitor, sizeof settings->monitor, options->monitor, "the monitor's name", error);
    if (!status && fields & RELUME_SET_LIMITS &&
        !(status = check_range(limits->min_width, limits->max_width, "width", error)))
        status = check_range(limits->min_height, limits->max_height, "height", error);
    return !status && fields & RELUME_SET_CURSOR ? read_cursor(&settings->cursor, &options->cursor, error) : status;
}

void settings_move(WindowSettings *to, WindowSettings *from, unsigned fields)
{
#define FIELD(bit, member)                                                                                             \
    {                                                                                                                  \
        bit, offsetof(WindowSettings, member), sizeof(__typeof__(to->member))                                          \
    }
    static const struct {
        unsigned bit;
        size_t offset, size;
    } members[] = {
        FIELD(RELUME_SET_SIZE, width),
        FIELD(RELUME_SET_SIZE, height),
        FIELD(RELUME_SET_TITLE, title),
        FIELD(RELUME_SET_APP_ID, app_id),
        FIELD(RELUME_SET_LIMITS, limits),
        FIELD(RELUME_SET_MAXIMIZED, maximized),
        FIELD(RELUME_SET_FULLSCREEN, fullscreen),
        FIELD(RELUME_SET_FULLSCREEN, monitor),
        FIELD(RELUME_SET_OPAQUE, opaque),
        FIELD(RELUME_SET_INHIBITS_IDLE, inhibits_idle),
    };
#undef FIELD
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (fields & members[i].bit)
            memcpy((char *)to + members[i].offset, (const char *)from + members[i].offset, members[i].size);
    if (fields & RELUME_SET_CURSOR) {
        Cursor before = to->cursor;
        to->cursor = from->cursor;
        from->cursor = before;
    }
}

void settings_finish(WindowSettings *settings)
{
    bitmap_finish(&settings->cursor.bitmap);
}
