/* Textures, and the manager that issues and retires their descriptors. Only the render thread uses them. */
#pragma once

#include "base/list.h"
#include "base/tag.h"
#include "texture/usage.h"

#include <relume/textures.h>

/* Zeroed, it is empty. It needs its usage before the first texture. */
typedef struct {
    Usage *usage;
    Map textures;
} TextureManager;

/* What a loss restores a texture from. With any but the first, its content may live on the device alone. */
typedef enum { FROM_BACKUP, FROM_NOTHING, FROM_GIVEN, FROM_APPLICATION } Restore;

/* Its descriptor holds one reference, and so does each scene and call that names it. */
typedef struct {
    int references;
    RelumeTextureId id;
    TextureManager *manager;      /* NULL once the descriptor has ended */
    RelumeTextureOptions options; /* without the label */
    Tag tag;
    Content *content;
    Usage *usage;
    Link link;           /* among the usage's textures */
    uint64_t changed_at; /* on the usage's count of changes */
    bool is_pinned;

    Restore restore;
    Content *given;
    Content *blank;  /* of the content's size; made before that is stranded, so that losing it cannot fail */
    bool is_lost;    /* it is blank for want of a backup */
    uint64_t ticket; /* of the request to the application, for as long as an answer is wanted */

    /* For the host. */
    List claims;           /* the calls that wait to use it */
    struct Call *restorer; /* the one among them that waits for the application */
    bool is_refused;       /* the device had no room for it ahead of its use */
    bool is_awaited;       /* it was decoded for a scene that has yet to be drawn */
    bool was_shown;        /* at the last upkeep */
} Texture;

static inline Texture *texture_at(Link *link)
{
    return CONTAINER_OF(link, Texture, link);
}

/* One counter for the process, so that no manager mistakes another's descriptor for its own. */
extern _Atomic RelumeTextureId last_descriptor;

/* Issues a descriptor. It takes over the content and the tag, also when it fails. */
RelumeStatus manager_add(TextureManager *manager, Content *content, const RelumeTextureOptions *options, Tag tag,
                         Texture **made, RelumeError *error);

RelumeStatus manager_find(const TextureManager *manager, RelumeTextureId id, Texture **texture, RelumeError *error);

/* Ends the descriptor, and with it one reference. */
void manager_retire(TextureManager *manager, Texture *texture);

/* Ends all descriptors, telling `retired` of each. */
void manager_finish(TextureManager *manager, void (*retired)(void *context, RelumeTextureId id), void *context);

Texture *texture_retain(Texture *texture);
void texture_release(Texture *texture);

/* Takes over `given`, which is NULL but for FROM_GIVEN. */
void texture_set_restore(Texture *texture, Restore restore, Content *given);
void texture_set_pinned(Texture *texture, bool pinned);

/* Makes its blank, unless it has one. False when memory has run out. */
bool texture_prepare_blank(Texture *texture);

/* Takes over the content. */
void texture_replace(Texture *texture, Content *content);

/* The content must be patchable, and the part must fit. */
void texture_patch(Texture *texture, RelumeOffset at, const Bitmap *part);

RelumeTextureInfo texture_info(const Texture *texture);
