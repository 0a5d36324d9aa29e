/* A blender: the calls that put a scene on a surface and read it back. */
#include "host/surface.h"
#include "host/textures.h"

/* Scenes wait side by side for textures that are being updated. More than these would only take up memory. */
#define MAX_WAITING_SCENES 4

struct RelumeBlender {
    RelumeObject object;
    RelumeTextures *textures;

    struct {
        List claims;     /* updates share it, and a read has it alone */
        Binding *latest; /* of the last update to arrive, which may still be waiting for a texture */
    } render;
};

/* An update or a read. */
typedef struct {
    Call call;
    RelumeScene *scene;
    Binding *binding;
    Bitmap bitmap;
} SceneCall;

static RelumeSurface *surface_of(const RelumeObject *blender)
{
    return (RelumeSurface *)blender->parent;
}

static void close_blender(RelumeObject *object)
{
    binding_release(((RelumeBlender *)object)->render.latest);
    surface_show(surface_of(object), NULL, NULL);
}

static void release_textures(RelumeObject *object)
{
    object_release(RELUME_OBJECT(((RelumeBlender *)object)->textures));
}

static const ObjectType blender_type = {
    .name = "blender", .size = sizeof(RelumeBlender), .close = close_blender, .freeing = release_textures};

static void open_blender(Call *call)
{
    RelumeBlender *blender = (RelumeBlender *)call->created;
    if (call->object->render.children.first) {
        (void)FAIL_ARGUMENT(&call->result.error, "the surface already has a blender; close that one first");
    } else {
        blender->textures->render.display = ((RelumeSurface *)call->object)->render.display;
        object_open(&blender->object);
        object_open(&blender->textures->object);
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

RelumeStatus relume_surface_create_blender(RelumeSurface *surface, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = arrive_create};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(surface), done, &call);
    if (status)
        return status;
    RelumeBlender *blender = (RelumeBlender *)call_create_object(call, &blender_type);
    if (blender) {
        blender->textures = (RelumeTextures *)object_create(&textures_type, call->host, &blender->object);
        call->created_child = RELUME_OBJECT(blender->textures);
        if (!blender->textures)
            (void)FAIL_MEMORY(&call->result.error);
    }
    return call_submit(call);
}

RelumeTextures *relume_blender_textures(const RelumeBlender *blender)
{
    return blender ? blender->textures : NULL;
}

static void clean_up(Call *call)
{
    SceneCall *own = (SceneCall *)call;
    relume_scene_release(own->scene);
    binding_release(own->binding);
    bitmap_finish(&own->bitmap);
}

/* Gets in line for the blender and for each texture of the call's binding. */
static void claim_scene(Call *call, ClaimMode on_blender, ClaimMode on_textures, CallStep *next)
{
    const Binding *binding = ((SceneCall *)call)->binding;
    call_claim(call, &((RelumeBlender *)call->object)->render.claims, on_blender);
    for (size_t i = 0; binding && i < binding->count; i++)
        call_claim(call, &binding->textures[i]->claims, on_textures);
    call_then(call, next);
}

static bool reserve_claims(Call *call)
{
    const Binding *binding = ((SceneCall *)call)->binding;
    if (call_reserve_claims(call, 1 + (binding ? binding->count : 0)))
        return true;
    (void)FAIL_MEMORY(&call->result.error);
    return false;
}

static void drop(Call *update)
{
    update->result.value.dropped = true;
    call_finish(update);
}

/* Whichever update has its textures first is shown, and overtakes those before it. */
static void show(Call *call)
{
    const List *line = &((RelumeBlender *)call->object)->render.claims;
    while (claim_at(line->first)->call != call)
        drop(claim_at(line->first)->call);
    call_release_claims(call);
    surface_show(surface_of(call->object), binding_retain(((SceneCall *)call)->binding), call);
}

/* The newest gives way. If the oldest did, textures that are updated out of step would let none through. */
static void make_room(const List *line)
{
    int waiting = 0;
    for (Link *link = line->last; link && claim_at(link)->mode == CLAIM_SHARED; link = link->previous)
        waiting++;
    if (waiting == MAX_WAITING_SCENES)
        drop(claim_at(line->last)->call);
}

static void arrive_update(Call *call)
{
    static const TextureManager none;
    SceneCall *update = (SceneCall *)call;
    RelumeBlender *blender = (RelumeBlender *)call->object;
    const TextureManager *manager =
        blender->textures->object.render.closing ? &none : &blender->textures->render.manager;
    if (binding_create(update->scene, manager, &update->binding, &call->result.error) || !reserve_claims(call)) {
        surface_of(call->object)->render.frame_wanted = true; /* one bad scene must not end an animation */
        call_finish(call);
        return;
    }
    make_room(&blender->render.claims);
    binding_release(blender->render.latest);
    blender->render.latest = binding_retain(update->binding);
    claim_scene(call, CLAIM_SHARED, CLAIM_PASSING, show);
}

RelumeStatus relume_blender_update(RelumeBlender *blender, RelumeScene *scene, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(SceneCall), .arrive = arrive_update, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(blender), done, &call);
    if (status)
        return status;
    ((SceneCall *)call)->scene = relume_scene_retain(scene);
    if (!scene && !call_failed(call))
        (void)FAIL_ARGUMENT(&call->result.error, "the scene is NULL; see the error of its build");
    return call_submit(call);
}

static void export_pixels(Call *call)
{
    call->result.value.pixels = bitmap_export(&((SceneCall *)call)->bitmap);
}

static void read_shown(Call *call)
{
    if (!surface_read(surface_of(call->object), &((SceneCall *)call)->bitmap, &call->result.error))
        call_start_job(call, call->host->workers, export_pixels);
    call_release_claims(call);
    call_then(call, call_finish);
}

static void arrive_read(Call *call)
{
    ((SceneCall *)call)->binding = binding_retain(((RelumeBlender *)call->object)->render.latest);
    if (reserve_claims(call))
        claim_scene(call, CLAIM_ALONE, CLAIM_SHARED, read_shown);
    else
        call_finish(call);
}

RelumeStatus relume_blender_read_pixels(RelumeBlender *blender, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(SceneCall), .arrive = arrive_read, .clean_up = clean_up, .gives_pixels = true};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(blender), done, &call);
    return status ? status : call_submit(call);
}
