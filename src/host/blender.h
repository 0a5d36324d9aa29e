/* A blender: what puts scenes on a surface. */
#pragma once

#include "host/surface.h"
#include "host/textures.h"

struct RelumeBlender {
    RelumeObject object;
    RelumeTextures *textures; /* its own or a shared one; it has a reference to either */

    struct {
        List claims;     /* updates share it, and a read has it alone */
        Binding *latest; /* of the last update to arrive, which may still be waiting for a texture */
    } render;
};

static inline RelumeSurface *surface_of(const RelumeObject *blender)
{
    return (RelumeSurface *)blender->parent;
}
