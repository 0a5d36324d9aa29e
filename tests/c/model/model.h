/*
 * A simple model of ownership. It has no threads and no queues: each call takes effect as it is made, which is what
 * Relume promises that its own calls look like. Pixels are opaque or clear, so that drawing is plain copying.
 */
#pragma once

#include "../support.h"

#define MAX_THINGS 2048
#define MAX_STROKES 4
#define SURFACE_WIDTH 14
#define SURFACE_HEIGHT 10

/* Never changed once it is complete, and freed with the world. */
typedef struct {
    int width, height;
    RelumeColor pixels[];
} Image;

typedef enum { HOST, DISPLAY, SURFACE, BLENDER, MANAGER, TEXTURE, CRITICAL, PICTURE, KINDS } Kind;

typedef struct Thing Thing;

/* A texture, a picture or else a colour. */
typedef struct {
    Thing *source;
    RelumeColor color;
    int x, y, width, height;
} Stroke;

typedef struct {
    int count;
    Stroke strokes[MAX_STROKES];
} Scene;

struct Thing {
    Kind kind;
    int number;
    Thing *parent;
    void *handle; /* NULL until it is delivered, and once it is released */
    bool delivered;
    bool ended;      /* closed, deleted, emptied or disposed of; an object also ends with its parent */
    int end_signals; /* CLOSED or TEXTURE_DELETED */
    const Image *image;
    RelumeTextureId id;

    Thing *blender; /* of a surface */
    Thing *manager; /* of a blender, like the scene */
    Scene scene;
    int losses, lost_signals, created_signals; /* of a display */
    int collections;                           /* of a host or a display, that are under way */
    bool armed, called, signalled;             /* of a critical picture */
};

typedef struct Expected Expected;

/* What a call must complete with. */
struct Expected {
    const char *name;
    Thing *target;
    RelumeStatus status;
    bool may_be_cut_short; /* by a close */
    bool is_close;
    Thing *made;
    const Image *image;
    void (*check)(const Expected *expected, const RelumeResult *result);
    int completions;
};

typedef struct {
    uint64_t seed, random;
    RelumeBackend backend;
    Thing *host;
    Thing things[MAX_THINGS];
    Expected calls[MAX_THINGS];
    void *blocks[4 * MAX_THINGS];
    int thing_count, call_count, block_count, pending, depth;
    char log[1 << 17];
    size_t log_size;
} World;

extern World world;

/* world.c */
void world_begin(uint64_t seed, RelumeBackend backend);
void world_end(void);
__attribute__((format(printf, 1, 2))) void note(const char *format, ...);
_Noreturn void world_fail(const char *condition, const char *file, int line);
#define CHECK(condition) ((condition) ? (void)0 : world_fail(#condition, __FILE__, __LINE__))

int roll(int count);
Thing *thing_add(Kind kind, Thing *parent);
Thing *ancestor(Thing *thing, Kind kind);
bool has_ended(const Thing *thing);
int count_live(Kind kind);

/* One whose handle may be used, and mostly one that has not ended. `parent` narrows the choice, if it is given. */
Thing *pick(Kind kind, const Thing *parent);

/* images.c */
RelumeColor random_color(void);
Image *image_fill(int width, int height, RelumeColor color);
Image *image_random(int width, int height);
Image *image_patch(const Image *whole, const Image *part, int x, int y);
Image *image_draw(const Image *under, const Scene *scene);
RelumePixels image_pixels(const Image *image); /* free its data */
void image_check(const Image *image, const RelumePixels *pixels);

/* Mostly of that manager's textures. `status` is what a call with it must give, if it has no error yet. */
RelumeScene *scene_random(Scene *scene, const Thing *manager, RelumeStatus *status);

/* calls.c */
Expected *expect(const char *name, Thing *target);
RelumeCompletion completion(Expected *expected);
void adopt(Thing *object, void *handle);
void check_collected(const Thing *owner);
void check_quiet(void);

/* Makes a random call. Callbacks call it too, now and then. */
void step(void);
void step_sometimes(void);

/* The steps, in objects.c, textures.c and pictures.c. */
void connect_display(void), create_surface(void), create_blender(void), create_manager(void), close_object(void);
void lose_context(void), update_blender(void), read_blender(void), dispose_host(void);
void create_texture(void), clone_texture(void), update_texture(void), draw_texture(void), read_texture(void);
void delete_texture(void), prefetch_texture(void);
void capture(void), sanitize(void), arm(void), discard(void), drop_critical(void), collect(void), replay(void);
void drop_picture(void);
