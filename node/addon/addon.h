/*
 * The Node-API addon: a thin client of the C API. Only the TypeScript layer calls it, and that has checked the types of
 * all arguments. Objects cross as BigInt handles. ../native.ts describes each function.
 */
#pragma once

#include <relume/relume.h>

#include <node_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#define MAX_ARGUMENTS 8

typedef struct Held Held;
typedef struct Loan Loan;

/* A result that is only numbers, as ../channel.ts reads it. */
typedef struct {
    double call, kind, values[5];
} PlainResult;

#define MAX_PLAIN_RESULTS 256

/* One for each JavaScript thread. */
typedef struct {
    napi_env env;
    RelumeHost *host;    /* from the first connect until a dispose */
    RelumeHost *leaving; /* the one whose dispose is running callbacks */
    RelumeBuilder *builder;
    napi_threadsafe_function wake;
    atomic_bool woken; /* and JavaScript has yet to hear of it */
    napi_ref on_result, on_plain_results, on_signal, describe_caller;
    napi_ref plain_buffer; /* whose memory this is: */
    PlainResult *plain_results;
    size_t plain_count;
    bool is_gathering; /* more are about to come */
    LIST_HEAD(, Held) held;
    _Atomic(Loan *) ended_loans;
    size_t reported_memory, swept_memory; /* with pictures: as the engine last heard, and the least since a sweep */
    bool ending;                          /* JavaScript can no longer be called */
    size_t canvas_memory;                 /* with that of images */
} Addon;

typedef struct {
    Addon *addon;
    napi_env env;
    napi_value values[MAX_ARGUMENTS];
} Arguments;

/* values.c: between JavaScript's values and C's. */
Arguments get_arguments(napi_env env, napi_callback_info info);
bool is_defined(napi_env env, napi_value value);
napi_value get_field(napi_env env, napi_value object, const char *name);
double get_number(napi_env env, napi_value value);
int32_t get_integer(napi_env env, napi_value value); /* saturates */
bool get_boolean(napi_env env, napi_value value);
void *get_handle(napi_env env, napi_value value);
char *get_string(napi_env env, napi_value value);                /* to be freed; NULL if it is not a string */
void *get_array(napi_env env, napi_value value, size_t *length); /* never NULL for a typed array */
RelumePixels get_pixels(napi_env env, napi_value value);
RelumeTextureId to_texture_id(double number); /* 0 if it cannot be one */

napi_value make_number(napi_env env, double number);
napi_value make_string(napi_env env, const char *text); /* NULL for NULL */
napi_value make_boolean(napi_env env, bool truth);
napi_value make_backend(napi_env env, RelumeBackend backend);
napi_value make_handle(napi_env env, const void *handle);
napi_value make_error(napi_env env, const RelumeError *error);
napi_value throw_error(napi_env env, const RelumeError *error);

/* While an exception is pending, no function can be called and no promise settled. */
void forget_exception(napi_env env);

/* These give NULL when memory has run out. */
napi_value make_array_buffer(napi_env env, size_t size, void **data);
napi_value make_bytes(napi_env env, napi_typedarray_type type, const void *bytes, size_t size);
napi_value make_buffer(napi_env env, RelumeBytes bytes);
napi_value make_pixels(napi_env env, const RelumePixels *pixels);

/* NULL stands for undefined. It gives NULL if the function threw, or cannot be called any more. */
napi_value call_back(napi_env env, napi_ref function, napi_value first, napi_value second, napi_value third);

typedef struct {
    const char *name;
    napi_value value;
} Field;

/* The fields end with one that has no name. Those with no value are left out. */
napi_value make_object(napi_env env, const Field *fields);
#define MAKE_OBJECT(env, ...) make_object((env), (const Field[]){__VA_ARGS__, {NULL, NULL}})

/* signals.c: what signals carry, and objects start with. */
extern const char *const signal_names[RELUME_SIGNAL_BLUR + 1];
napi_value make_signal_value(napi_env env, const RelumeSignal *signal);
napi_value make_display_state(napi_env env, const RelumeDisplay *display);
napi_value make_surface_state(napi_env env, const RelumeSurface *surface);

/* deliver.c: results and signals on their way to JavaScript. */
typedef enum {
    GIVES_NOTHING, /* the first four are plain, and ../channel.ts has the same codes */
    GIVES_TEXTURE,
    GIVES_DROPPED,
    GIVES_INFO,
    GIVES_DISPLAY,
    GIVES_SURFACE,
    GIVES_BLENDER,
    GIVES_SHARING_BLENDER,
    GIVES_MANAGER,
    GIVES_CRITICAL,
    GIVES_REPORT,
    GIVES_PIXELS,
} ResultKind;

bool gives_plain_result(RelumeCompletion done);
void deliver_plain_results(Addon *addon);

/* A completion for the call whose number is the first argument. If it has no callback, an error has been thrown. */
RelumeCompletion begin_call(const Arguments *arguments, ResultKind kind);

/* Throws if the call was refused, and so will never complete. */
napi_value end_call(const Arguments *arguments, RelumeCompletion done, RelumeStatus status);

/* held.c: what belongs to JavaScript values. It has one of the five, or none once it is released.
 */
struct Held {
    RelumePicture *picture;
    RelumeCriticalPicture *critical;
    RelumeScene *scene;
    RelumeCanvas *canvas;
    RelumeImage *image;
    size_t memory;     /* of those two, as last counted */
    napi_ref callback; /* for the critical picture's collection */
    Addon *addon;      /* NULL once it is released */
    napi_ref value;    /* weak */
    LIST_ENTRY(Held) link;
};

/* These take over one reference, also when they fail and give NULL. The second is `held`, `width` and `height`. */
napi_value hold(Addon *addon, Held owned);
napi_value make_held(Addon *addon, RelumePicture *picture, RelumeCriticalPicture *critical);

/* NULL if the value is something else. */
Held *get_held(napi_env env, napi_value value);
RelumePicture *get_picture(napi_env env, napi_value value);

void held_release(Held *held);

/* After anything that may have changed how much memory a canvas or an image holds. */
void held_recount(Held *held);

/* Tells the engine what all these hold now, so that it collects garbage when that is worth it. */
void report_memory(Addon *addon);

/* work.c: something that needs no host, on a thread of its own. Its struct begins with this. */
typedef struct Work {
    void (*run)(struct Work *work);
    /* Frees the work's own fields. Without an error, it also gives the result. */
    napi_value (*finish)(napi_env env, struct Work *work);
    RelumeError error;
    RelumeStop *stop; /* requested when the JavaScript thread ends */
    pthread_t thread;
    bool is_running;
    napi_threadsafe_function done;
    napi_deferred deferred;
} Work;

/* Gives a promise, and takes over the work, which is from malloc. */
napi_value start_work(napi_env env, const char *name, Work *work);

/* scene.c: gives a scene to release, or throws. */
RelumeScene *replay_scene(Addon *addon, napi_value numbers, napi_value attachments);

/* Lets go of the arrays that scenes no longer need. */
void end_loans(Addon *addon);

/* Each adds its functions to the module. */
void export_object_calls(napi_env env, napi_value exports);
void export_window_calls(napi_env env, napi_value exports);
void export_texture_calls(napi_env env, napi_value exports);
void export_picture_calls(napi_env env, napi_value exports);
void export_scene_calls(napi_env env, napi_value exports);
void export_stats(napi_env env, napi_value exports);
void export_encoder(napi_env env, napi_value exports);
void export_canvas_calls(napi_env env, napi_value exports);
void export_function(napi_env env, napi_value exports, const char *name, napi_callback function);

extern const RelumeError out_of_memory;
