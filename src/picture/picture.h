/* A picture: a scene, and the content that each of its descriptors stands for. */
#pragma once

#include "base/hash.h"
#include "picture/scene.h"

#include <relume/picture.h>

struct RelumePicture {
    atomic_int references;
    uint64_t id;
    int32_t width, height;
    RelumeScene *scene;
    BoundTexture textures[]; /* one for each that the scene names */
};

/* Retains the scene and the contents, and copies no pixel. NULL when memory has run out. */
RelumePicture *picture_create(RelumeScene *scene, const BoundTexture *textures, int32_t width, int32_t height);

/* An id like no other for a scene as this picture has it: in another, its descriptors may stand for other content. */
static inline uint64_t id_within(const RelumePicture *owner, const RelumeScene *scene)
{
    return hash_mix(hash_mix(0, owner->id), scene->id) | (uint64_t)1 << 63;
}

/* About how much it keeps alive. What it holds in two ways may count twice. */
size_t picture_bulk(const RelumePicture *picture);

/* The memory that it takes without its scene and contents. */
size_t picture_size(const RelumePicture *picture);
