/*
 * A texture manager issues descriptors and owns what they name, until they are deleted or it closes. relume/host.h has
 * the rules for all its calls. Bytes and pixels are the caller's again as soon as a call returns; a path is opened
 * later, by a worker. Options may be NULL.
 */
#ifndef RELUME_TEXTURES_H
#define RELUME_TEXTURES_H

#include <relume/host.h>

/* The largest image file, in bytes. */
#define RELUME_MAX_FILE_SIZE ((size_t)1 << 30)

/* Whether a texture has smaller copies, which keep it smooth when it is drawn small. */
typedef enum RelumeMipmaps {
    RELUME_MIPMAPS_DEFAULT, /* those of an ATF file that has them */
    RELUME_MIPMAPS_ON,      /* the file's, or else made by Relume */
    RELUME_MIPMAPS_OFF,
} RelumeMipmaps;

/* Whether a texture keeps a copy from which a loss restores it. */
typedef enum RelumeBackup {
    RELUME_BACKUP_DEFAULT, /* as relume_host_set_handle_lost_context says */
    RELUME_BACKUP_ON,
    RELUME_BACKUP_OFF, /* after a loss it is reported by RELUME_SIGNAL_TEXTURE_LOST */
} RelumeBackup;

/* What a loss restores a texture from, in place of its own backup. */
typedef enum RelumeRestore {
    RELUME_RESTORE_NOTHING,
    RELUME_RESTORE_SOURCE, /* one of the texture's size, until the texture is next changed */
    RELUME_RESTORE_ASK,    /* RELUME_SIGNAL_RESTORE_REQUESTED */
} RelumeRestore;

/*
 * Zero is the default of each field. The call copies them; all but `face` stay with the texture, and apply to its
 * updates.
 */
typedef struct RelumeTextureOptions {
    double scale; /* pixels per point, which sets the default size in a scene; 0 means 1 */
    RelumeMipmaps mipmaps;
    RelumeBackup handle_lost_context;
    bool premultiplied; /* the source's colour is already multiplied by its alpha */
    int32_t face;       /* of an ATF cube map, from 0 to 5 */
    const char *label;  /* for relume_host_trace_resources; it is copied */
    /*
     * A source is shrunk to fit within these, keeping its aspect; 0 sets no limit. It is never enlarged, and a part for
     * an update is left as it is.
     */
    int32_t max_width, max_height;
    uint64_t reserved[5];
} RelumeTextureOptions;

/*
 * Exactly one of: a file's path, a file's bytes, raw pixels or a picture. A file is PNG, JPEG, WebP, GIF, BMP or ATF,
 * told by content. A picture is rasterised at the texture's scale. The call that takes it copies or retains what it
 * points to.
 */
typedef struct RelumeSource {
    const char *path;
    const void *bytes;
    size_t size;
    const RelumePixels *pixels;
    RelumePicture *picture;
    uint64_t reserved[2];
} RelumeSource;

/* A place in a texture, in pixels from its top left corner. */
typedef struct RelumeOffset {
    int32_t x, y;
} RelumeOffset;

/* Sets `texture`, once it is ready to draw. It takes any kind of source. */
RELUME_API RelumeStatus relume_textures_from_bitmap(RelumeTextures *textures, const RelumeSource *source,
                                                    const RelumeTextureOptions *options, RelumeCompletion done);
/* Sets `texture`: a copy of the pixels. */
RELUME_API RelumeStatus relume_textures_from_bitmap_data(RelumeTextures *textures, const RelumePixels *pixels,
                                                         const RelumeTextureOptions *options, RelumeCompletion done);
/* Sets `texture`, from the bytes of an ATF file and of no other kind. */
RELUME_API RelumeStatus relume_textures_from_atf_data(RelumeTextures *textures, const void *bytes, size_t size,
                                                      const RelumeTextureOptions *options, RelumeCompletion done);
/* Sets `texture`: so many pixels of one colour. */
RELUME_API RelumeStatus relume_textures_from_color(RelumeTextures *textures, int32_t width, int32_t height,
                                                   RelumeColor color, const RelumeTextureOptions *options,
                                                   RelumeCompletion done);
/* Sets `texture`: the picture, rasterised at the texture's scale, so that in a scene it has the picture's size. */
RELUME_API RelumeStatus relume_textures_from_picture(RelumeTextures *textures, RelumePicture *picture,
                                                     const RelumeTextureOptions *options, RelumeCompletion done);

/*
 * Sets `texture`: one with the options and the content that `id` has at this place in the call order. Nothing is copied
 * until one of them changes.
 */
RELUME_API RelumeStatus relume_textures_clone(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done);

/* Replaces the content and its size or, with `at`, a part that lies inside it. On an error the content stays. */
RELUME_API RelumeStatus relume_textures_update(RelumeTextures *textures, RelumeTextureId id, const RelumeSource *source,
                                               const RelumeOffset *at, RelumeCompletion done);

/*
 * Draws a scene over the content, at the texture's scale, and retains the scene meanwhile. The scene may name this
 * texture too, and then sees it as it was before.
 */
RELUME_API RelumeStatus relume_textures_draw(RelumeTextures *textures, RelumeTextureId id, RelumeScene *scene,
                                             RelumeCompletion done);

/* Sets what a loss restores it from. `source` is only for RELUME_RESTORE_SOURCE. What the texture shows now stays. */
RELUME_API RelumeStatus relume_textures_restore_on_lost_context(RelumeTextures *textures, RelumeTextureId id,
                                                                RelumeRestore restore, const RelumeSource *source,
                                                                RelumeCompletion done);

/*
 * Answers a request with a source of the texture's size, or with NULL. For up to a second, the windows that show the
 * texture keep their last frame and the calls on it wait. With no good answer by then it is reported lost, and a later
 * one repaints it, unless it has been changed meanwhile.
 */
RELUME_API RelumeStatus relume_textures_supply(RelumeTextures *textures, RelumeRestoreRequest request,
                                               const RelumeSource *source, RelumeCompletion done);

/* Brings the texture onto the device, so that the next scene that draws it need not wait. */
RELUME_API RelumeStatus relume_textures_prefetch(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done);

/* A pinned texture is prefetched, is never evicted, and returns straight after a loss. All must fit in the budget. */
RELUME_API RelumeStatus relume_textures_set_pinned(RelumeTextures *textures, RelumeTextureId id, bool pinned,
                                                   RelumeCompletion done);

/* Sets `info`. */
RELUME_API RelumeStatus relume_textures_info(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done);

/* Sets `pixels`. Textures are stored premultiplied, so the colour of a translucent pixel comes back rounded. */
RELUME_API RelumeStatus relume_textures_read_pixels(RelumeTextures *textures, RelumeTextureId id,
                                                    RelumeCompletion done);

/* Ends the descriptor at this place in the call order. A scene that is shown keeps the texture until the next one. */
RELUME_API RelumeStatus relume_textures_delete(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done);

#endif
