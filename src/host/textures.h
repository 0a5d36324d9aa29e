/* A texture manager as an async object, and what its calls share. */
#pragma once

#include "host/binding.h"
#include "host/display.h"
#include "texture/source.h"

struct RelumeTextures {
    RelumeObject object;

    struct {
        RelumeDisplay *display;
        TextureManager manager;
    } render;
};

extern const ObjectType textures_type;

typedef struct {
    Call call;
    Texture *texture;
    RelumeTextureOptions options;
    Source source;
    ImageFormats kept; /* blocks of other formats need their pixels */
    bool only_decodes; /* of a fetch, for which the device has no room before its frame */
    bool pins;
    Content *content; /* what was loaded */
    Content *current; /* the texture's, held while a worker reads it */
} TextureCall;

static inline RelumeTextures *textures_of(const Call *call)
{
    return (RelumeTextures *)call->object;
}

static inline RelumeDisplay *texture_display(const Texture *texture)
{
    return CONTAINER_OF(texture->usage, RelumeDisplay, render.usage);
}

/* Application thread: makes a call that names a texture. */
RelumeStatus texture_call_create(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                                 RelumeCompletion done, Call **call);

/* The same, for one that has no other argument. It submits it too. */
RelumeStatus texture_call_make(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                               RelumeCompletion done);

void texture_call_clean_up(Call *call);

/* The rest is for the render thread. */
void textures_open(RelumeTextures *textures, RelumeDisplay *display);

/* Looks the descriptor up and gets in line for its texture, or else finishes the call. */
Texture *texture_call_claim(Call *call, ClaimMode mode);

/* Finishes a call that has made or changed the texture, and has brought `loaded` more bytes into memory. */
void texture_call_finish(Call *call, Texture *texture, size_t loaded);

/* Gives the call's content to its texture, and finishes it. */
void texture_call_replace(Call *call);

/*
 * Brings the content of each texture into system memory, if it lives only on the device. If that fails, or finds the
 * device lost and the application must first be asked, it gives false and has arranged for the call's end or `again`.
 */
bool textures_reclaim(Call *call, Texture *const *textures, size_t count, CallStep *again);

/*
 * In textures_create.c: starts the job that makes the next content of the call's texture, of the call's source and with
 * that texture's options. A part has no mip levels.
 */
void texture_call_load_next(Call *call, bool is_part);

/* In loading.c: makes calls that decode what the scene shows and the executor lacks. The scene waits for them. */
void textures_fetch_for(RelumeSurface *surface, Binding *binding);
