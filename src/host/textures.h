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
    bool expand;      /* the executor needs pixels for compressed blocks */
    Content *content; /* what was loaded */
    Content *current; /* the texture's, held while a worker reads it */
} TextureCall;

static inline RelumeTextures *textures_of(const Call *call)
{
    return (RelumeTextures *)call->object;
}

/* Application thread: makes a call that names a texture. */
RelumeStatus texture_call_create(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                                 RelumeCompletion done, Call **call);

void texture_call_clean_up(Call *call);

/* The rest is for the render thread. */
void textures_open(RelumeTextures *textures, RelumeDisplay *display);

/* Looks the descriptor up and gets in line for its texture, or else finishes the call. */
Texture *texture_call_claim(Call *call, ClaimMode mode);

/* In textures_create.c: starts the job that makes the call's content of its source. */
void texture_call_load(Call *call, bool expand);
