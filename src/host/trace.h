/* A report of what a host holds. The render thread adds the objects, and the application's the critical pictures. */
#pragma once

#include "base/map.h"
#include "host/object.h"
#include "picture/scene.h"

#include <relume/resources.h>

/* Zeroed, it is empty. */
struct Trace {
    RelumeReport report; /* its resources are set when it is handed over */
    ARRAY(RelumeResource) resources;
    Map counted; /* the ids of contents, scenes and pictures */
    bool out_of_memory;
};

/* With `only_leaks`, it leaves out what is closing and what the application never asked for. */
void trace_objects(Trace *trace, RelumeHost *host, bool only_leaks);
void trace_critical(Trace *trace, RelumeHost *host);

void trace_finish(Trace *trace);

/* The rest is for the objects' own hooks. `owner` may be NULL. */
void trace_add(Trace *trace, const char *kind, uint64_t id, const RelumeObject *owner, const Tag *tag, size_t bytes);

/* These give the bytes that the trace has not counted before. */
size_t trace_count_content(Trace *trace, const Content *content, bool counts_loaded);
size_t trace_count_scene(Trace *trace, const RelumeScene *scene, const BoundTexture *textures);
