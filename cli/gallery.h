/* The viewer's files, in a ring. Only the current one and its two neighbours are loaded; bad ones are passed over. */
#pragma once

#include <relume/textures.h>

enum { GALLERY_SLIDES = 3 };

/* A loaded file: a texture or a picture. With neither, its place is free. */
typedef struct {
    size_t index;
    RelumeTextureId texture;
    RelumePicture *picture;
    int32_t width, height;
} Slide;

typedef struct {
    char *const *paths;
    size_t count, current;
    bool *is_bad;
    size_t bad_count;
    bool goes_back; /* the way that the user last moved */
    RelumeTextures *textures;
    Slide slides[GALLERY_SLIDES];
    Slide *loading; /* one at a time, so that a held key cannot pile up work */
} Gallery;

bool gallery_init(Gallery *gallery, char *const *paths, size_t count, RelumeTextures *textures);

/* After the host has been disposed of. */
void gallery_finish(Gallery *gallery);

/* Drops what is no longer near and starts to load what is. Call it after each dispatch. */
void gallery_tend(Gallery *gallery);

/* NULL while it is loading. */
const Slide *gallery_current(const Gallery *gallery);

void gallery_step(Gallery *gallery, bool goes_back);
void gallery_go_to_end(Gallery *gallery, bool is_last);
