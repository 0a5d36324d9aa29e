/* A display: a platform and a rendering context, shared by its surfaces. */
#pragma once

#include "backend/cpu/bands.h"
#include "display/dialer.h"
#include "host/context.h"
#include "host/critical.h"
#include "host/health.h"
#include "host/object.h"
#include "host/upkeep.h"

struct RelumeDisplay {
    RelumeObject object;

    /* The render thread sets these before the application first sees the display. */
    struct {
        RelumeBackend backend;
        char device[sizeof((Backend){0}).device];
        Keeper keeper;
        RelumeMonitor monitors[MAX_MONITORS];
        size_t monitor_count;
    } app;

    RelumeDisplayStats health;

    struct {
        Platform *platform;
        Context context;
        Plan plan;
        Usage usage;
        Crew painters; /* that draw into its textures */
        List surfaces;
        List rehearsals;  /* loseContext calls that wait for the GPU */
        int64_t alive_at; /* when the device last did some work */
        bool has_drawn;   /* on the device, since the last tick */
        uint64_t losses, losses_seen;
        Upkeep upkeep;
        List restorers;    /* the calls that wait for the application to supply a texture, the oldest first */
        size_t restoring;  /* how many textures have such a call, in that list or still in their line */
        bool disconnected; /* and the application has been told */
        Dialer dialer;
        int64_t connected_at;
    } render;
};

/* All for the render thread. */

static inline RelumeDisplay *display_at(Link *link)
{
    return (RelumeDisplay *)object_at(link);
}

extern const ObjectType display_type;

/* Takes over the platform. After a failure the display has been closed again. */
RelumeStatus display_open(RelumeDisplay *display, Platform *platform, const RelumeConnectOptions *options,
                          RelumeError *error);

/* Draws and signals what is due. Returns when that will next be. */
int64_t display_tick(RelumeDisplay *display);

/* Emits the platform's monitors, if they have changed. */
void display_tell_monitors(RelumeDisplay *display);

/* Gives when the poll must end, which is at once if there is already something to tick for. */
int64_t display_before_poll(RelumeDisplay *display, struct pollfd *entry);
void display_after_poll(RelumeDisplay *display, const struct pollfd *entry);

/* Reports a real loss, replaces the executor and repaints every surface. */
void display_recover(RelumeDisplay *display, const RelumeError *cause);

/* In recovery.c: returns to the GPU and probes an idle one. Gives when it next needs to. */
int64_t display_watch_gpu(RelumeDisplay *display);

/* In reconnect.c: tells of a compositor that has gone, and rebuilds the windows on the next. Gives when to retry. */
int64_t display_watch_compositor(RelumeDisplay *display);

/* In textures_restore.c: what a loss does to textures with no backup, and the end of the wait for the application. */
void display_lose_textures(RelumeDisplay *display);
int64_t display_watch_restorers(RelumeDisplay *display);

/* In loading.c: decodes, on all its threads, what the executor lacks for the display's plan. */
DrawResult display_load_plan(RelumeDisplay *display, Backend *backend, RelumeError *error);
