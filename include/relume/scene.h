/* Scenes and their builder. These need no host. Coordinates are in points, with y pointing down. */
#ifndef RELUME_SCENE_H
#define RELUME_SCENE_H

#include <relume/path.h>
#include <relume/pixels.h>

/* The most pushes that may be open at once. A picture counts as one, and so does each of its own. */
#define RELUME_MAX_NESTING 1024

/* A weak reference that means something only to the manager that issued it. Never 0, below 2^53, never reused. */
typedef uint64_t RelumeTextureId;

/*
 * An immutable, reference-counted list of drawing operations. It comes from relume_builder_build, any thread may use
 * it, and it ends with its last release. It names textures by descriptor, and does not keep them.
 */
typedef struct RelumeScene RelumeScene;

/*
 * Recorded drawing with all the images that it needs. It is immutable and reference-counted: any thread may use it, and
 * it ends with its last release. relume/picture.h has its calls.
 */
typedef struct RelumePicture RelumePicture;

/*
 * Writes scenes. The caller owns it until relume_builder_destroy, and one thread at a time may use it. The first bad
 * argument is remembered and reported by relume_builder_build, so the other calls return nothing. Each push lasts until
 * its pop.
 */
typedef struct RelumeBuilder RelumeBuilder;

typedef enum RelumeSampling { RELUME_LINEAR, RELUME_NEAREST } RelumeSampling;

/* The web's composite operations. Picture files store these numbers. */
typedef enum RelumeBlend {
    RELUME_SOURCE_OVER,
    RELUME_DESTINATION_OVER,
    RELUME_DESTINATION_OUT,
    RELUME_SOURCE_ATOP,
    RELUME_XOR,
    RELUME_LIGHTER,
    RELUME_SCREEN,
    RELUME_CLEAR,
    RELUME_COPY,
    RELUME_SOURCE_IN,
    RELUME_SOURCE_OUT,
    RELUME_DESTINATION_IN,
    RELUME_DESTINATION_ATOP,
    RELUME_MULTIPLY,
    RELUME_OVERLAY,
    RELUME_DARKEN,
    RELUME_LIGHTEN,
    RELUME_COLOR_DODGE,
    RELUME_COLOR_BURN,
    RELUME_HARD_LIGHT,
    RELUME_SOFT_LIGHT,
    RELUME_DIFFERENCE,
    RELUME_EXCLUSION,
    RELUME_HUE,
    RELUME_SATURATION,
    RELUME_COLOR,
    RELUME_LUMINOSITY,
} RelumeBlend;

/*
 * Before its transform a sprite has its source's size in points, with its top left corner at the origin. A sprite with
 * a number that is not finite, or with an empty source, draws nothing. The arrays are the caller's.
 */
typedef struct RelumeSprites {
    size_t count;
    const float *transforms;  /* a, b, c, d, e, f for each sprite */
    const float *sources;     /* x, y, width, height in the texture's pixels; NULL for the whole texture */
    const RelumeColor *tints; /* multiplied in; NULL for none */
} RelumeSprites;

/* NULL when memory has run out. The other builder calls accept that NULL, and the build reports it. */
RELUME_API RelumeBuilder *relume_builder_create(void);
RELUME_API void relume_builder_destroy(RelumeBuilder *builder);

RELUME_API void relume_builder_push_offset(RelumeBuilder *builder, double x, double y);
/* Maps (x, y) to (a x + c y + e, b x + d y + f). */
RELUME_API void relume_builder_push_transform(RelumeBuilder *builder, double a, double b, double c, double d, double e,
                                              double f);
/* Sets how textures and sprites are sampled; at first it is linear. It does not reach into pictures. */
RELUME_API void relume_builder_push_sampling(RelumeBuilder *builder, RelumeSampling sampling);
/* The rectangle follows the transform, and a negative side reaches back from its corner. */
RELUME_API void relume_builder_push_clip_rect(RelumeBuilder *builder, RelumeRect rect);
/* A radius that does not fit is made smaller. */
RELUME_API void relume_builder_push_clip_round_rect(RelumeBuilder *builder, RelumeRect rect, double radius);
/* Clips to a copy of the path as it is now. */
RELUME_API void relume_builder_push_clip_path(RelumeBuilder *builder, const RelumePath *path, RelumeFillRule rule);
/* Composites its content as one group. What the group leaves transparent counts too, all over the clip. */
RELUME_API void relume_builder_push_blend(RelumeBuilder *builder, RelumeBlend blend);
/* Filters its content as one group, by a CSS list such as "blur(20px) saturate(1.4)". Lengths follow the transform. */
RELUME_API void relume_builder_push_filter(RelumeBuilder *builder, const char *filter);
/* Fades its content as one group. `alpha` is clamped to the range from 0 to 1. */
RELUME_API void relume_builder_push_opacity(RelumeBuilder *builder, double alpha);
RELUME_API void relume_builder_pop(RelumeBuilder *builder);

/* Fills the clip. */
RELUME_API void relume_builder_add_color(RelumeBuilder *builder, RelumeColor color);
/* Within the clip, filters what the enclosing group has drawn so far. */
RELUME_API void relume_builder_add_backdrop_filter(RelumeBuilder *builder, const char *filter);
/* Draws the whole texture at its own size. */
RELUME_API void relume_builder_add_texture(RelumeBuilder *builder, RelumeTextureId id, double x, double y);
/*
 * Draws `source`, which is in the texture's pixels, into `place`; NULL is the whole texture. Nothing outside the source
 * bleeds in. A width or height of NAN in `place` means the source's own, and a negative one mirrors.
 */
RELUME_API void relume_builder_add_texture_rect(RelumeBuilder *builder, RelumeTextureId id, RelumeRect place,
                                                const RelumeRect *source);
/* Draws many parts of one texture, each with its own transform and tint. It copies the arrays. */
RELUME_API void relume_builder_add_sprites(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites);
/*
 * Copies no array. They must stay as they are until `give_back` is called, once and on any thread: when the scene and
 * all that was made of it have gone, or when the builder fails or is destroyed.
 */
RELUME_API void relume_builder_lend_sprites(RelumeBuilder *builder, RelumeTextureId id, const RelumeSprites *sprites,
                                            void (*give_back)(void *user), void *user);
/* Draws it as one group, clipped to its size, with its top left corner at (x, y). The scene retains it. */
RELUME_API void relume_builder_add_picture(RelumeBuilder *builder, RelumePicture *picture, double x, double y);
/* Draws a finished scene as if its calls were made here. It is shared, and not copied. */
RELUME_API void relume_builder_add_scene(RelumeBuilder *builder, RelumeScene *scene);

/* Whether a builder would take the filter. */
RELUME_API RelumeStatus relume_check_filter(const char *filter, RelumeError *error);

/* Ends any open pushes and gives a scene to release, or NULL on an error. Either way the builder is empty again. */
RELUME_API RelumeScene *relume_builder_build(RelumeBuilder *builder, RelumeError *error);

/* Both accept NULL. */
RELUME_API RelumeScene *relume_scene_retain(RelumeScene *scene);
RELUME_API void relume_scene_release(RelumeScene *scene);

#endif
