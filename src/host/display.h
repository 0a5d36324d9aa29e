/* A display: a platform and a rendering context, shared by its surfaces. */
#pragma once

#include "backend/cpu/bands.h"
#include "display/platform.h"
#include "host/context.h"
#include "host/critical.h"
#include "host/object.h"
#include "texture/usage.h"

struct RelumeDisplay {
    RelumeObject object;

    /* The render thread sets these before the application first sees the display. */
    struct {
        RelumeBackend backend;
        char device[sizeof((Backend){0}).device];
        Keeper keeper;
    } app;

    struct {
        Platform *platform;
        Context context;
        Plan plan;
        Usage usage;
        Crew painters; /* that draw into its textures */
        List surfaces;
        List rehearsals;   /* loseContext calls that wait for the GPU */
        int64_t alive_at;  /* when the device last did some work */
        bool disconnected; /* and the application has been told */
    } render;
};

/* All for the render thread. */

static inline RelumeDisplay *display_at(Link *link)
{
    return (RelumeDisplay *)object_at(link);
}

/* Draws and signals what is due. Returns when that will next be. */
int64_t display_tick(RelumeDisplay *display);

/* False if there is already something to tick for. */
bool display_before_poll(RelumeDisplay *display, struct pollfd *entry);
void display_after_poll(RelumeDisplay *display, const struct pollfd *entry);

/* Reports a real loss, replaces the executor and repaints every surface. */
void display_recover(RelumeDisplay *display, const RelumeError *cause);

/* In recovery.c: returns to the GPU and probes an idle one. Gives when it next needs to. */
int64_t display_watch_gpu(RelumeDisplay *display);
