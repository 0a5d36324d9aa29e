/* A surface: a window, the scene that it shows, and when that is drawn. */
#pragma once

#include "base/clock.h"
#include "host/binding.h"
#include "host/call.h"
#include "host/display.h"
#include "host/input.h"

struct RelumeSurface {
    RelumeObject object;

    /* The render thread sets these before the application first sees the surface. */
    struct {
        RelumeSize size;
        RelumeSurfaceState state;
        bool has_focus;
    } app;

    SurfaceHealth health;

    struct {
        RelumeDisplay *display;
        Link link; /* among its surfaces */
        WindowSettings settings;
        Input input;
        Window *window;
        Window *next_window;      /* on a new connection, until every surface has one */
        RelumeSize size;          /* as the application was last told */
        RelumeSurfaceState state; /* likewise */
        Target *target;           /* made when it is first needed, on the executor that draws the frame */
        int64_t gpu_retry_at;     /* the device had no room for a frame, so until then the CPU draws them */
        int gpu_refusals;

        /* Of its last frame. */
        uint64_t frame_id, images_hash;
        bool is_drawn_by_cpu;
        bool awaits_present;

        Binding *shown;
        bool has_picture;      /* there has been a scene; before that the window is not on screen */
        bool dirty;            /* the target lacks the picture */
        uint64_t changes_seen; /* on the display's count of texture changes */
        int64_t retry_at;      /* it is not drawn before then, unless a new scene comes */
        RelumeError failure;   /* of the last drawing */

        List updates; /* the call whose scene is shown and not yet drawn, if any */
        int64_t updated_at;
        bool animating;    /* the frame signal that is owed follows a scene, and so will probably bring another */
        bool frame_wanted; /* a frame signal is owed */
        int64_t frame_at;  /* when it is due, where no compositor says so; otherwise 0 */
    } render;
};

static inline RelumeSurface *surface_at(Link *link)
{
    return CONTAINER_OF(link, RelumeSurface, render.link);
}

/* All for the render thread. */

void surface_adopt_window(RelumeSurface *surface, Window *window);
RelumeSurfaceState surface_find_state(const RelumeSurface *surface);

/* In pacing.c: */

/* Takes over the binding. `update`, if any, is finished when the scene has been drawn or dropped. */
void surface_show(RelumeSurface *surface, Binding *binding, Call *update);
void surface_draw_if_due(RelumeSurface *surface);

/* Finishes the update and sends the frame signal, if their time has come. Returns when to look again. */
int64_t surface_settle(RelumeSurface *surface);

/* In painting.c: */

/* Takes in the window's size and state and the textures' changes, which may make the surface dirty. */
void surface_refresh(RelumeSurface *surface);

/* Draws now, recovering from any loss. */
void surface_paint(RelumeSurface *surface);

/* The two halves of a recovery. The second is false if the executor was lost again. */
void surface_drop_target(RelumeSurface *surface);
bool surface_restore(RelumeSurface *surface, RelumeError *cause);

RelumeStatus surface_read(RelumeSurface *surface, Bitmap *bitmap, RelumeError *error);
