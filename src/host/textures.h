/* A texture manager as an async object. */
#pragma once

#include "host/display.h"

struct RelumeTextures {
    RelumeObject object;

    struct {
        RelumeDisplay *display;
        TextureManager manager;
    } render;
};

extern const ObjectType textures_type;
