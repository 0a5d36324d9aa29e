/* Textures, and the manager that issues and retires their descriptors. Only the render thread uses them. */
#pragma once

#include "base/list.h"
#include "base/tag.h"
#include "texture/usage.h"

#include <relume/textures.h>

/* Its descriptor holds one reference, and so does each scene and call that names it. */
typedef struct {
    int references;
    RelumeTextureId id;
    RelumeTextureOptions options; /* without the label */
    Tag tag;
    Content *content;
    Usage *usage;
    uint64_t changed_at; /* on the usage's count of changes */
    List claims;         /* for the host: the calls that wait to use it */
} Texture;

/* Zeroed, it is empty. It needs its usage before the first texture. */
typedef struct {
    Usage *usage;
    Map textures;
} TextureManager;

/* Issues a descriptor. It takes over the content and the tag, also when it fails. */
RelumeStatus manager_add(TextureManager *manager, Content *content, const RelumeTextureOptions *options, Tag tag,
                         RelumeTextureId *id, RelumeError *error);

RelumeStatus manager_find(const TextureManager *manager, RelumeTextureId id, Texture **texture, RelumeError *error);

/* Ends the descriptor, and with it one reference. */
void manager_retire(TextureManager *manager, Texture *texture);

/* Ends all descriptors, telling `retired` of each. */
void manager_finish(TextureManager *manager, void (*retired)(void *context, RelumeTextureId id), void *context);

Texture *texture_retain(Texture *texture);
void texture_release(Texture *texture);

/* Takes over the content. */
void texture_replace(Texture *texture, Content *content);

/* The content must be patchable, and the part must fit. */
void texture_patch(Texture *texture, RelumePoint at, const Bitmap *part);

RelumeTextureInfo texture_info(const Texture *texture);
