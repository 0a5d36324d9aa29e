/*
 * The host, and what all async objects have in common: completions, signals and closing.
 *
 * A host and its objects belong to one application thread at a time. Their calls queue work for the render thread and
 * return at once. Completions and signals run on the application thread, and only inside relume_host_dispatch and its
 * two variants, relume_await and relume_host_dispose. They may make any call, those included.
 * A call that floods a blender or a texture waits, for at most 100 ms, while over 64 MiB of such calls are queued.
 *
 * A function that takes a RelumeCompletion returns RELUME_OK when that completion will be called, exactly once; bad
 * arguments and closed objects are reported there too. It returns an error, and calls nothing, only for a NULL object
 * or when there is no memory for the call itself; a result given to relume_into then has that error at once.
 */
#ifndef RELUME_HOST_H
#define RELUME_HOST_H

#include <relume/input.h>
#include <relume/scene.h>

/* One render thread and its workers. It ends with relume_host_dispose. */
typedef struct RelumeHost RelumeHost;

/*
 * A handle to something that only the render thread touches. The object ends when it or a parent is closed. The handle
 * stays valid, answering RELUME_ERR_CLOSED, until relume_object_release or relume_host_dispose.
 */
typedef struct RelumeObject RelumeObject;

/*
 * The four kinds of object, each the parent of the next; a shared manager's parent is its display. RELUME_OBJECT turns
 * any of them into a RelumeObject.
 */
typedef struct RelumeDisplay RelumeDisplay;
typedef struct RelumeSurface RelumeSurface;
typedef struct RelumeBlender RelumeBlender;
typedef struct RelumeTextures RelumeTextures;

/* relume/critical.h and relume/resources.h describe these. */
typedef struct RelumeCriticalPicture RelumeCriticalPicture;
typedef struct RelumeReport RelumeReport;

#ifdef __cplusplus
#define RELUME_OBJECT(handle) reinterpret_cast<RelumeObject *>(handle)
#else
// clang-format off
#define RELUME_OBJECT(handle) ((RelumeObject *)_Generic((handle), \
    RelumeDisplay *: (handle), RelumeSurface *: (handle), RelumeBlender *: (handle), RelumeTextures *: (handle)))
// clang-format on
#endif

typedef enum RelumeBackend { RELUME_BACKEND_AUTO, RELUME_BACKEND_VULKAN, RELUME_BACKEND_CPU } RelumeBackend;

/* A surface's size in points, and its pixels per point. */
typedef struct RelumeSize {
    int32_t width, height;
    double scale;
} RelumeSize;

/* With its NUL. */
#define RELUME_NAME_SIZE 64

typedef struct RelumeMonitor {
    char name[RELUME_NAME_SIZE]; /* such as "HDMI-A-1" */
    char description[128];
    int32_t x, y, width, height;       /* in the desktop's points */
    int32_t pixel_width, pixel_height; /* these four as it stands, after any rotation */
    int32_t width_mm, height_mm;       /* 0 if unknown */
    int32_t rotation;                  /* of the picture, in degrees anticlockwise */
    bool flipped;
    double scale, refresh_rate; /* the second in hertz, or 0 if unknown */
    uint64_t reserved[4];
} RelumeMonitor;

typedef struct RelumeMonitors {
    const RelumeMonitor *items;
    size_t count;
} RelumeMonitors;

/* What the compositor has made of a window. */
typedef struct RelumeSurfaceState {
    bool maximized, fullscreen;
    char monitor[RELUME_NAME_SIZE]; /* the name of one that shows it, or empty */
} RelumeSurfaceState;

typedef struct RelumeTextureInfo {
    int32_t width, height; /* in pixels */
    int32_t levels;
    double scale;
    const char *format; /* "rgba", "bc1", "bc3", "etc2" or "etc2a"; static */
} RelumeTextureInfo;

/* How a call ended. Each call names the member of `value` that it sets on success. */
typedef struct RelumeResult {
    bool settled;
    RelumeError error; /* its code is RELUME_OK on success */
    union {
        RelumeDisplay *display;
        RelumeSurface *surface;
        RelumeBlender *blender;
        RelumeTextures *textures;
        RelumeCriticalPicture *critical; /* the receiver releases it */
        RelumeReport *report;            /* the receiver frees it with relume_report_free */
        RelumeTextureId texture;
        RelumeTextureInfo info;
        RelumePixels pixels; /* the receiver frees `data` with relume_free */
        bool dropped;
        uint64_t reserved[8];
    } value;
} RelumeResult;

/* Where a result goes. With no callback it is thrown away. */
typedef struct RelumeCompletion {
    void (*callback)(const RelumeResult *result, void *user);
    void *user;
} RelumeCompletion;

typedef enum RelumeSignalKind {
    RELUME_SIGNAL_CLOSED,            /* any object: once, after its children, and last of its signals */
    RELUME_SIGNAL_CONTEXT_LOST,      /* display: `reason` */
    RELUME_SIGNAL_CONTEXT_CREATED,   /* display: `context`; after each loss and each change of back end */
    RELUME_SIGNAL_DISCONNECTED,      /* display: the compositor went away */
    RELUME_SIGNAL_RECONNECTED,       /* display: it is back, and so are the windows */
    RELUME_SIGNAL_FRAME,             /* surface: `time_ms`; time to draw, after an update, a request or a resize */
    RELUME_SIGNAL_RESIZE,            /* surface: `size` */
    RELUME_SIGNAL_CLOSE_REQUESTED,   /* surface: the user asked; nothing is closed */
    RELUME_SIGNAL_TEXTURE_DELETED,   /* textures: `texture` */
    RELUME_SIGNAL_TEXTURE_LOST,      /* textures: `texture` had no backup, and draws nothing until it is changed */
    RELUME_SIGNAL_RESTORE_REQUESTED, /* textures: `request`; answer with relume_textures_supply */
    RELUME_SIGNAL_PICTURE_CAPTURED,  /* blender: `critical`, after its completion; retain it to keep it */
    RELUME_SIGNAL_MONITORS_CHANGED,  /* display: `monitors` */
    RELUME_SIGNAL_STATE_CHANGED,     /* surface: `state` */
    /* The rest are a surface's input. Every down is followed by its up. Motion that still waits is merged. */
    RELUME_SIGNAL_POINTER_ENTER, /* `pointer`, for these five; a touch neither enters nor leaves */
    RELUME_SIGNAL_POINTER_LEAVE,
    RELUME_SIGNAL_POINTER_DOWN,
    RELUME_SIGNAL_POINTER_MOVE,
    RELUME_SIGNAL_POINTER_UP,
    RELUME_SIGNAL_WHEEL,    /* `wheel` */
    RELUME_SIGNAL_KEY_DOWN, /* `key`, for both */
    RELUME_SIGNAL_KEY_UP,
    RELUME_SIGNAL_TEXT,  /* `text`, in UTF-8 */
    RELUME_SIGNAL_FOCUS, /* it has the keyboard */
    RELUME_SIGNAL_BLUR,
} RelumeSignalKind;

typedef struct RelumeRestoreRequest {
    RelumeTextureId texture;
    uint64_t ticket; /* below 2^53 */
} RelumeRestoreRequest;

/* Valid, with its strings, while the slot runs. */
typedef struct RelumeSignal {
    RelumeSignalKind kind;
    RelumeObject *object;
    union {
        const char *reason;
        struct {
            RelumeBackend backend;
            const char *device;
        } context;
        double time_ms; /* on CLOCK_MONOTONIC */
        RelumeSize size;
        RelumeCriticalPicture *critical;
        RelumeTextureId texture;
        RelumeRestoreRequest request;
        RelumeMonitors monitors;
        RelumeSurfaceState state;
        RelumePointerInput pointer;
        RelumeWheelInput wheel;
        RelumeKeyInput key;
        const char *text;
        uint64_t reserved[12];
    } value;
} RelumeSignal;

typedef void RelumeSlot(const RelumeSignal *signal, void *user);

/* Zero is the default of every field, and `reserved` must stay zero, here and in all other options. */
typedef struct RelumeHostOptions {
    /*
     * For an event loop that cannot poll a file descriptor. Called once for each completion or signal that becomes
     * ready, on any thread. It must not call Relume.
     */
    void (*wake)(void *user);
    /*
     * For a binding to another language, where a C backtrace says little. With RELUME_DEBUG=leaks it is called inside
     * each call that makes something, and gives the caller's place as lines of text, which Relume frees with free().
     */
    char *(*describe_caller)(void *user);
    void *user;
    uint64_t reserved[4];
} RelumeHostOptions;

/* Starts a render thread. `options` may be NULL. */
RELUME_API RelumeHost *relume_host_create(const RelumeHostOptions *options, RelumeError *error);

/*
 * Fails the pending calls with RELUME_ERR_CLOSED, closes everything, collects the critical pictures, delivers what is
 * left, and frees the host with the handles of all its objects. Accepts NULL.
 */
RELUME_API void relume_host_dispose(RelumeHost *host);

/* Whether the textures made from now on keep a backup, unless their options say. At first they do. */
RELUME_API void relume_host_set_handle_lost_context(RelumeHost *host, bool keeps_backups);

/* Readable for as long as there is something to dispatch. Poll it; do not read or close it. */
RELUME_API int relume_host_fd(const RelumeHost *host);

/* Runs the completions and signals that are ready. Never blocks. */
RELUME_API void relume_host_dispatch(RelumeHost *host);

/* Runs the oldest of them, if there is one, and returns how many were ready, counting that one. */
RELUME_API size_t relume_host_dispatch_one(RelumeHost *host);

/*
 * For bindings, which may hand on many results at once: runs up to `most` of the oldest, for as long as each is a
 * success whose completion `accepts` takes, and returns how many. `accepts` must not call Relume.
 */
RELUME_API size_t relume_host_dispatch_results(RelumeHost *host, size_t most, bool (*accepts)(RelumeCompletion done));

/*
 * Returns how many are ready. With `lingers`, if none is and answers have come quickly of late, it first waits up to 40
 * microseconds, which is quicker than sleeping in poll and being woken.
 */
RELUME_API size_t relume_host_count_ready(RelumeHost *host, bool lingers);

/* A completion that clears `*result` now and stores into it later. */
RELUME_API RelumeCompletion relume_into(RelumeResult *result);

/* Blocks and dispatches until a result given to relume_into is settled, and returns its code. */
RELUME_API RelumeStatus relume_await(RelumeHost *host, RelumeResult *result);

/* Returns the slot's id, or 0 if the object has no such signal or memory has run out. */
RELUME_API uint64_t relume_object_connect(RelumeObject *object, RelumeSignalKind kind, RelumeSlot *slot, void *user);
RELUME_API void relume_object_disconnect(RelumeObject *object, uint64_t slot);

/*
 * Closes the children and then the object, after the calls already made on them. Only textures still loading and a
 * rehearsed loss still waiting for its GPU are cut short, with RELUME_ERR_CLOSED. From this call on their only signals
 * are CLOSED, TEXTURE_DELETED and PICTURE_CAPTURED. Closing twice is harmless. Closing a display collects its critical
 * pictures before this returns, and any that were still being captured just before its CLOSED.
 */
RELUME_API RelumeStatus relume_object_close(RelumeObject *object, RelumeCompletion done);

/* Gives up the handle. It does not close the object, which lives on until its parent closes. Accepts NULL. */
RELUME_API void relume_object_release(RelumeObject *object);

#endif
