/* Counts what uses each content on one display, so that its cache can drop the rest. Only the render thread uses it. */
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "picture/scene.h"

/* Zeroed and given `unused`, it is ready. It ends with map_finish of its counts. */
typedef struct Usage {
    void (*unused)(struct Usage *usage, const Content *content);
    Map counts;       /* by the id of a content or a picture */
    uint64_t changes; /* counts every change to a texture of the display */
    List textures;    /* all of them, also those that only a scene or a call keeps */
    size_t pinned;    /* the bytes of those that are */
} Usage;

/* If memory runs out, `unused` comes early and again, which costs only an upload. */
void usage_add_content(Usage *usage, const Content *content);
void usage_remove_content(Usage *usage, const Content *content);

/* The same for all the contents within a scene's pictures. */
void usage_add_pictures(Usage *usage, const RelumeScene *scene);
void usage_remove_pictures(Usage *usage, const RelumeScene *scene);
