/*
 * One version of a texture's content. Whoever shares it sees it as immutable: only a sole owner may patch it.
 *
 * It is held in up to two forms. Loaded, its image has storage. Its backup is the file that it came from, or its packed
 * levels, in memory or in the spill file. With neither it is stranded: it lives only on its display's device. That is
 * only ever done to the content of one texture, and is undone before anything else gets a reference.
 */
#pragma once

#include "content/spill.h"
#include "image/image.h"

#include <pthread.h>
#include <stdatomic.h>

#define CONTENT_PATCH_HISTORY 16

typedef struct {
    atomic_int references;
    uint64_t id; /* never reused, so caches may be keyed by it */
    int32_t width, height;
    Image image; /* has no levels if the content is one colour, and always keeps its shape */
    Pixel color;
    size_t size;       /* of the storage of its levels */
    uint64_t revision; /* how many patches it has had */
    PixelRect patches[CONTENT_PATCH_HISTORY];

    /* The lock is held while a form comes or goes, which may take long. The atomics tell the state without it. */
    pthread_mutex_t lock;
    RelumeBytes backup;
    Extent spilled;
    bool backup_is_file;
    DecodeOptions decoding; /* of that file */
    atomic_size_t loaded_size, backup_size, spilled_size;
    atomic_int opened;

    /* For those who decide which forms it keeps. */
    atomic_int pictures, pins;
    _Atomic int64_t used_at;   /* when the CPU last changed it or drew from it, or 0 */
    _Atomic uint64_t drawn_in; /* the id of the last frame that drew it */
} Content;

/* Both give NULL when memory has run out. The first takes over the image, also then, and leaves it empty. */
Content *content_from_image(Image *image);
Content *content_from_color(int32_t width, int32_t height, Pixel color);

Content *content_retain(Content *content);
void content_release(Content *content);

static inline bool content_is_color(const Content *content)
{
    return content->image.level_count == 0;
}

static inline bool content_has_backup(const Content *content)
{
    return content->backup_size || content->spilled_size;
}

/* Whether opening it would have to decode. */
static inline bool content_is_unloaded(const Content *content)
{
    return !content_is_color(content) && !content->loaded_size;
}

static inline bool content_is_stranded(const Content *content)
{
    return content_is_unloaded(content) && !content_has_backup(content);
}

/* Any thread that holds a reference may call these. */

/* Keeps it loaded for a while, as the CPU is likely to need it again. */
void content_touch(Content *content);

static inline void content_touch_at(Content *content, int64_t now)
{
    atomic_store_explicit(&content->used_at, now, memory_order_relaxed);
}

/* Loads it if it must, and keeps it loaded until it is closed. After a failure it is not open. */
RelumeStatus content_open(Content *content, RelumeError *error);
void content_close(Content *content);

/* A level's pixels, which blocks are expanded to the first time. It must be open. NULL when memory has run out. */
const Bitmap *content_level(Content *content, int level);

/* Loads it now, and the pixels of its blocks too unless their format is `kept`, so that whoever draws it need not. */
RelumeStatus content_load(Content *content, ImageFormats kept, RelumeError *error);

/* A new bitmap with the full-size pixels. */
RelumeStatus content_copy_pixels(Content *content, Bitmap *copy, RelumeError *error);

/* Fills `into` with the part whose corner is at (x, y). */
RelumeStatus content_read(Content *content, int x, int y, const Bitmap *into, RelumeError *error);

/* Whether it is made of pixels, is loaded and has one owner. */
bool content_is_patchable(const Content *content);

/* Replaces a part, which must fit, and what the mip levels derive from it. The backup goes. */
void content_patch(Content *content, int x, int y, const Bitmap *part);

/* A rectangle of `level` that holds all that has changed since `revision`. */
PixelRect content_changed_since(const Content *content, uint64_t revision, int level);

/* The rest, in forms.c, changes the forms in which it is held. */

/* For new content: takes over the file that it was decoded from, and leaves that empty. */
void content_keep_file(Content *content, RelumeBytes *file, const DecodeOptions *decoding);

/* Slow, and for one thread at a time that holds a reference. They fail harmlessly, and then give false. */
bool content_pack(Content *content);
bool content_spill(Content *content);

/* Frees its storage if it has a backup and is not in use. It never waits. */
bool content_unload(Content *content);

/* These are for a sole owner. */
void content_drop_backup(Content *content);
void content_strand(Content *content);

/* Gives stranded content storage for the device's copy to be read into. If that fails, strand it again. */
RelumeStatus content_prepare_rescue(Content *content, RelumeError *error);
