/* A surface as a window. relume/host.h has the rules for these calls, and the signals that answer them. */
#ifndef RELUME_WINDOW_H
#define RELUME_WINDOW_H

#include <relume/host.h>

/* In points; 0 is no limit. They hold while the window floats. */
typedef struct RelumeSizeLimits {
    int32_t min_width, min_height, max_width, max_height;
} RelumeSizeLimits;

/* The pointer's look over a window. It is copied, with what it points to. */
typedef struct RelumeCursor {
    const char *name;           /* a CSS cursor, such as "pointer", or "none"; by default the arrow */
    const RelumePixels *pixels; /* in place of a name; up to 256 a side */
    int32_t x, y;               /* of their hot spot, in pixels */
    int32_t scale;              /* their pixels per point, which divides both sides; by default 1 */
} RelumeCursor;

/* All of it is copied, and comes back after a compositor's restart. The compositor has the last word. */
typedef struct RelumeSurfaceOptions {
    int32_t width, height; /* in points; required */
    const char *title;     /* UTF-8, up to 2,048 bytes */
    const char *app_id;    /* the name of its .desktop file, up to 255 bytes */
    RelumeSizeLimits limits;
    bool maximized, fullscreen;
    const char *monitor; /* the name of the one to fill. While that is missing, the compositor chooses. */
    bool opaque;         /* what is transparent shows as black, which saves the compositor work */
    bool inhibits_idle;  /* the screen stays on while the window is visible */
    bool undecorated;    /* it has no title bar; this one cannot be changed */
    RelumeCursor cursor;
    uint64_t reserved[8];
} RelumeSurfaceOptions;

/* Which of those relume_surface_configure changes. */
enum {
    RELUME_SET_SIZE = 1 << 0,
    RELUME_SET_TITLE = 1 << 1,
    RELUME_SET_APP_ID = 1 << 2,
    RELUME_SET_LIMITS = 1 << 3,
    RELUME_SET_MAXIMIZED = 1 << 4,
    RELUME_SET_FULLSCREEN = 1 << 5, /* and `monitor` */
    RELUME_SET_OPAQUE = 1 << 6,
    RELUME_SET_INHIBITS_IDLE = 1 << 7,
    RELUME_SET_CURSOR = 1 << 8,
};

/*
 * Changes the options that `fields` names, as RELUME_SET bits. Completes once the compositor has been asked. RESIZE and
 * STATE_CHANGED tell what came of it.
 */
RELUME_API RelumeStatus relume_surface_configure(RelumeSurface *surface, unsigned fields,
                                                 const RelumeSurfaceOptions *options, RelumeCompletion done);

/* Only the user can bring it back, and Wayland tells of neither. */
RELUME_API RelumeStatus relume_surface_minimize(RelumeSurface *surface, RelumeCompletion done);

/* Both as of the last signal dispatched. */
RELUME_API RelumeSurfaceState relume_surface_state(const RelumeSurface *surface);
RELUME_API bool relume_surface_has_focus(const RelumeSurface *surface);

/*
 * For tests, on the headless display: acts as if a user had caused an input signal, RESIZE or CLOSE_REQUESTED. Relume
 * works out `buttons`, and drops an up that had no down. A NULL string is empty. It completes after the signal.
 */
RELUME_API RelumeStatus relume_surface_inject(RelumeSurface *surface, const RelumeSignal *signal,
                                              RelumeCompletion done);

#endif
