/* The viewer: view.c opens and runs it, controls.c takes its input, and stage.c draws it. */
#pragma once

#include "framing.h"
#include "gallery.h"

#include <relume/display.h>

/* Of the main button or a finger. It is a click until it has moved. */
typedef struct {
    uint64_t pointer_id;
    RelumePoint at;
    bool is_down, is_drag;
} Press;

typedef struct {
    RelumeHost *host;
    RelumeDisplay *display;
    RelumeSurface *surface;
    RelumeBlender *blender;
    RelumeBuilder *builder;
    RelumeTextureId checkerboard;
    Gallery gallery;
    Framing framing;
    size_t shown;  /* the file that the framing is for */
    bool is_stale; /* the window does not show how things stand */
    bool is_done, has_failed;
    Press press;
} Viewer;

/* Connects to the surface's signals. False when memory has run out. */
bool controls_connect(Viewer *viewer);

/* Sets `texture`. */
void stage_load_checkerboard(RelumeTextures *textures, RelumeCompletion done);

/* Brings the scene and the title up to date. While the current file is loading, the one before it stays. */
void stage_show(Viewer *viewer);
