/* What the viewer's window shows: a slide on a checkerboard, and a title. */
#include "report.h"
#include "text.h"
#include "viewer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BACKGROUND 0x202020ff

/* The checkerboard is a tile with a pixel for each square. */
enum { SQUARES = 64, SQUARE_POINTS = 8, DARK = 0x66, LIGHT = 0x99 };

/* From here on an image's pixels are shown as squares. */
#define SHARP_ZOOM 4

void stage_load_checkerboard(RelumeTextures *textures, RelumeCompletion done)
{
    uint8_t tile[SQUARES * SQUARES][4];
    for (int i = 0; i < SQUARES * SQUARES; i++) {
        memset(tile[i], (i / SQUARES + i) % 2 ? DARK : LIGHT, 3);
        tile[i][3] = 0xff;
    }
    relume_textures_from_bitmap_data(textures, &(RelumePixels){(uint8_t *)tile, SQUARES, SQUARES}, NULL, done);
}

static void add_checkerboard(Viewer *viewer, RelumeRect place)
{
    enum { SIDE = SQUARES * SQUARE_POINTS };
    RelumeBuilder *builder = viewer->builder;
    relume_builder_push_clip_rect(builder, place);
    relume_builder_push_sampling(builder, RELUME_NEAREST);
    for (int y = 0; y < viewer->framing.window.height; y += SIDE)
        for (int x = 0; x < viewer->framing.window.width; x += SIDE)
            relume_builder_add_texture_rect(builder, viewer->checkerboard, (RelumeRect){x, y, SIDE, SIDE}, NULL);
    relume_builder_pop(builder);
    relume_builder_pop(builder);
}

static void on_drawn(const RelumeResult *result, void *user)
{
    Viewer *viewer = user;
    if (!result->error.code || result->error.code == RELUME_ERR_CLOSED)
        return;
    report("%s: %s", viewer->gallery.paths[viewer->shown], result->error.message);
    viewer->has_failed = true;
}

static void draw(Viewer *viewer, const Slide *slide)
{
    RelumeBuilder *builder = viewer->builder;
    RelumeRect place = framing_place(&viewer->framing);
    relume_builder_add_color(builder, BACKGROUND);
    add_checkerboard(viewer, place);
    if (slide->picture) {
        relume_builder_push_transform(builder, place.width / slide->width, 0, 0, place.height / slide->height, place.x,
                                      place.y);
        relume_builder_add_picture(builder, slide->picture, 0, 0);
    } else {
        bool is_sharp = framing_zoom(&viewer->framing) >= SHARP_ZOOM;
        relume_builder_push_sampling(builder, is_sharp ? RELUME_NEAREST : RELUME_LINEAR);
        relume_builder_add_texture_rect(builder, slide->texture, place, NULL);
    }
    RelumeResult failure = {0};
    RelumeScene *scene = relume_builder_build(builder, &failure.error);
    if (scene)
        relume_blender_update(viewer->blender, scene, (RelumeCompletion){on_drawn, viewer});
    else
        on_drawn(&failure, viewer);
    relume_scene_release(scene);
}

static void set_title(Viewer *viewer)
{
    const Gallery *gallery = &viewer->gallery;
    char *title = NULL;
    size_t size;
    FILE *stream = open_memstream(&title, &size);
    if (!stream)
        return;
    text_write(stream, text_base_name(gallery->paths[gallery->current]));
    if (gallery->count > 1)
        fprintf(stream, " (%zu/%zu)", gallery->current + 1, gallery->count);
    fprintf(stream, " - %.0f%%", fmax(100 * framing_zoom(&viewer->framing), 1));
    if (fclose(stream) == 0)
        relume_surface_configure(viewer->surface, RELUME_SET_TITLE, &(RelumeSurfaceOptions){.title = title},
                                 (RelumeCompletion){0});
    free(title);
}

void stage_show(Viewer *viewer)
{
    const Slide *slide = gallery_current(&viewer->gallery);
    if (!slide || (slide->index == viewer->shown && !viewer->is_stale))
        return;
    Framing *framing = &viewer->framing;
    if (slide->index != viewer->shown)
        framing_set_zoom(framing, 0);
    viewer->shown = slide->index;
    viewer->is_stale = false;
    framing->window = relume_surface_size(viewer->surface);
    /* An image is sized in the monitor's pixels, and a picture in points. */
    double unit = slide->picture ? 1 : framing->window.scale;
    framing->width = slide->width / unit;
    framing->height = slide->height / unit;
    set_title(viewer);
    draw(viewer, slide);
}
