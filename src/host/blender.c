/* Creating and closing a blender. */
#include "host/blender.h"

#include "host/trace.h"

static void close_blender(RelumeObject *object)
{
    binding_release(((RelumeBlender *)object)->render.latest);
    surface_show(surface_of(object), NULL, NULL);
}

static size_t measure_blender(RelumeObject *object, Trace *trace)
{
    Binding *shown = surface_of(object)->render.shown;
    return trace_count_scene(trace, binding_scene(shown), binding_contents(shown));
}

static void release_textures(RelumeObject *object)
{
    object_release(RELUME_OBJECT(((RelumeBlender *)object)->textures));
}

static const ObjectType blender_type = {
    .name = "blender",
    .kind = "blender",
    .size = sizeof(RelumeBlender),
    .signals = 1U << RELUME_SIGNAL_PICTURE_CAPTURED,
    .close = close_blender,
    .measure = measure_blender,
    .freeing = release_textures,
};

static void open_blender(Call *call)
{
    RelumeBlender *blender = (RelumeBlender *)call->created;
    if (call->object->render.children.first) {
        (void)FAIL_ARGUMENT(&call->result.error, "the surface already has a blender; close that one first");
    } else {
        object_open(&blender->object);
        if (call->created_child)
            textures_open(blender->textures, ((RelumeSurface *)call->object)->render.display);
        call->result.value.blender = blender;
    }
    call_finish(call);
}

/* The surface's blender may be closing, and only waiting for its earlier calls. */
static void arrive_create(Call *call)
{
    call_claim(call, &call->object->render.child_closes, CLAIM_ALONE);
    call_then(call, open_blender);
}

static RelumeStatus check_shared(const RelumeObject *textures, const RelumeObject *surface, RelumeError *error)
{
    if (textures->host == surface->host && object_is_closed(textures))
        return FAIL(error, RELUME_ERR_CLOSED, "the texture manager is closed");
    if (textures->is_part)
        return FAIL_ARGUMENT(error, "a blender's own texture manager cannot be shared; make one with "
                                    "createTextureManager");
    if (textures->host != surface->host || textures->parent != surface->parent)
        return FAIL_ARGUMENT(error, "the texture manager belongs to another display");
    return RELUME_OK;
}

RelumeStatus relume_surface_create_blender(RelumeSurface *surface, const RelumeBlenderOptions *options,
                                           RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = arrive_create};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(surface), done, &call);
    if (status)
        return status;
    RelumeObject *shared = options ? RELUME_OBJECT(options->textures) : NULL;
    if (shared && !call_failed(call))
        check_shared(shared, call->object, &call->result.error);
    RelumeBlender *blender = (RelumeBlender *)call_create_object(call, &blender_type, NULL);
    if (blender && shared) {
        blender->textures = (RelumeTextures *)object_retain(shared);
    } else if (blender) {
        call->created_child = object_create(&textures_type, call->host, &blender->object);
        blender->textures = (RelumeTextures *)call->created_child;
        if (call->created_child)
            call->created_child->is_part = true;
        else
            (void)FAIL_MEMORY(&call->result.error);
    }
    return call_submit(call);
}

RelumeTextures *relume_blender_textures(const RelumeBlender *blender)
{
    return blender ? blender->textures : NULL;
}
