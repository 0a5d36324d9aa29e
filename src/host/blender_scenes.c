/* The calls that put a scene on a surface, read it back and capture it. */
#include "host/blender.h"

#include "picture/picture.h"

/* Scenes wait side by side for textures that are being updated. More than these would only take up memory. */
#define MAX_WAITING_SCENES 4

typedef struct {
    Call call;
    RelumeScene *scene;
    Binding *binding;
    Bitmap bitmap;                   /* of a read */
    RelumeCriticalPicture *critical; /* of a capture, like the picture */
    RelumePicture *picture;
} SceneCall;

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
    call_claim(call, &((RelumeBlender *)call->object)->render.claims, on_blender);
    binding_claim(((SceneCall *)call)->binding, call, on_textures, NULL);
    call_then(call, next);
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
    SceneCall *update = (SceneCall *)call;
    RelumeBlender *blender = (RelumeBlender *)call->object;
    const TextureManager *manager = &blender->textures->render.manager, none = {.usage = manager->usage};
    if (blender->textures->object.render.closing)
        manager = &none;
    if (binding_create(update->scene, manager, &update->binding, &call->result.error) ||
        !binding_reserve_claims(update->binding, call)) {
        if (manager == &none && call->result.error.code == RELUME_ERR_BAD_DESCRIPTOR)
            error_set(&call->result.error, RELUME_ERR_BAD_DESCRIPTOR,
                      "the scene names a texture, but its manager is closed");
        surface_of(call->object)->render.frame_wanted = true; /* one bad scene must not end an animation */
        call_finish(call);
        return;
    }
    textures_fetch_for(surface_of(call->object), update->binding);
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
    ((SceneCall *)call)->scene = call_bring_scene(call, scene);
    return call_submit(call);
}

static void export_pixels(Call *call)
{
    call->result.value.pixels = bitmap_export(&((SceneCall *)call)->bitmap);
}

static void read_shown(Call *call)
{
    surface_read(surface_of(call->object), &((SceneCall *)call)->bitmap, &call->result.error);
    if (call_must_retry(call, read_shown))
        return;
    call_start_job(call, call->host->workers, export_pixels);
    call_release_claims(call);
    call_then(call, call_finish);
}

/* Takes the scene that is shown at this place in the call order, or else finishes the call. */
static bool take_latest(Call *call)
{
    SceneCall *own = (SceneCall *)call;
    own->binding = binding_retain(((RelumeBlender *)call->object)->render.latest);
    if (binding_reserve_claims(own->binding, call))
        return true;
    call_finish(call);
    return false;
}

static void arrive_read(Call *call)
{
    if (take_latest(call))
        claim_scene(call, CLAIM_ALONE, CLAIM_SHARED, read_shown);
}

RelumeStatus relume_blender_read_pixels(RelumeBlender *blender, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(SceneCall), .arrive = arrive_read, .clean_up = clean_up, .deliver = call_deliver_pixels};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(blender), done, &call);
    return status ? status : call_submit(call);
}

static void capture_shown(Call *call)
{
    SceneCall *own = (SceneCall *)call;
    RelumeSurface *surface = surface_of(call->object);
    if (own->binding && !textures_reclaim(call, own->binding->textures, own->binding->count, capture_shown))
        return;
    surface_refresh(surface);
    RelumeSize size = own->critical->size = surface->render.size;
    own->picture = picture_create(binding_scene(own->binding), binding_contents(own->binding), size.width, size.height);
    if (!own->picture)
        (void)FAIL_MEMORY(&call->result.error);
    call_finish(call);
}

/* It needs nothing drawn, so it holds up no later scene. */
static void arrive_capture(Call *call)
{
    if (!take_latest(call))
        return;
    binding_claim(((SceneCall *)call)->binding, call, CLAIM_SHARED, NULL);
    call_then(call, capture_shown);
}

static void deliver_capture(Call *call)
{
    const SceneCall *own = (SceneCall *)call;
    bool captured = !call_failed(call);
    if (captured) {
        RelumeObject *display = call->object->parent->parent;
        critical_fill(own->critical, own->picture, &((RelumeDisplay *)display)->app.keeper, display);
        own->critical->tag = tag_take(&call->tag);
    } else {
        relume_picture_release(own->picture);
    }
    if (call_is_taken(call))
        call->result.value.critical = relume_critical_retain(own->critical);
    call_complete(call);
    if (captured)
        object_signal(call->object, (RelumeSignal){RELUME_SIGNAL_PICTURE_CAPTURED, .value.critical = own->critical});
    relume_critical_release(own->critical);
}

RelumeStatus relume_blender_capture(RelumeBlender *blender, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(SceneCall), .arrive = arrive_capture, .clean_up = clean_up, .deliver = deliver_capture};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(blender), done, &call);
    if (status)
        return status;
    call_tag(call, NULL);
    if (!call_failed(call) && !(((SceneCall *)call)->critical = critical_create()))
        (void)FAIL_MEMORY(&call->result.error);
    return call_submit(call);
}
