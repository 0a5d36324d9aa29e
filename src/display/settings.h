/* What an application has asked of a window. It outlives the window, so that a new compositor gets the same. */
#pragma once

#include "image/bitmap.h"

#include <relume/window.h>

#define ALL_SETTINGS (2U * RELUME_SET_CURSOR - 1)

/* A Wayland message holds 4,096 bytes. */
#define MAX_TITLE 2048

typedef struct {
    const char *css, *x11; /* older themes have only the second */
} CursorName;

/* With neither a name nor pixels it is hidden. */
typedef struct {
    const CursorName *name;
    Bitmap bitmap;
    int32_t x, y, scale;
} Cursor;

/* The size and the two states follow what the user does to the window. Zeroed, it may be finished. */
typedef struct {
    int32_t width, height; /* when it floats */
    RelumeSizeLimits limits;
    bool maximized, fullscreen, opaque, inhibits_idle, undecorated;
    Cursor cursor;
    char title[MAX_TITLE + 1], app_id[256], monitor[RELUME_NAME_SIZE];
} WindowSettings;

extern const CursorName *const default_cursor;

/* Checks and copies those fields into zeroed settings. */
RelumeStatus settings_read(WindowSettings *settings, unsigned fields, const RelumeSurfaceOptions *options,
                           RelumeError *error);

/* `from` still needs finishing. */
void settings_move(WindowSettings *to, WindowSettings *from, unsigned fields);
void settings_finish(WindowSettings *settings);

/* `what` names the string in the error. NULL is taken for an empty one. */
RelumeStatus copy_text(char *to, size_t size, const char *text, const char *what, RelumeError *error);
