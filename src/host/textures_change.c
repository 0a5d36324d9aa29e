/* The calls that change a texture. Each has it alone, and so may patch its content unless that is shared. */
#include "host/textures.h"

#include "backend/cpu/offscreen.h"
#include "base/clock.h"

/*
 * The render thread paints a small stroke itself, since a worker's round trip takes ten times as long. But it plans no
 * scene of more bytes than this, and keeps no frame waiting for longer than this.
 */
#define SMALL_SCENE 4096
#define LONGEST_TURN MILLISECONDS(2)

typedef struct {
    TextureCall base;
    bool partial;
    RelumeOffset at;
    Content *copy; /* of the texture's content, to be patched in its place */

    /* Of a draw. */
    RelumeScene *scene;
    Binding *binding;
    Overdraw overdraw;
} ChangeCall;

static void clean_up(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    content_release(own->copy);
    relume_scene_release(own->scene);
    binding_release(own->binding);
    overdraw_finish(&own->overdraw);
    texture_call_clean_up(call);
}

/* A source that was given for restoring it, or a late answer, would now bring back the past. */
static void outdate_restoring(Texture *texture)
{
    texture->ticket = 0;
    if (texture->restore == FROM_GIVEN)
        texture_set_restore(texture, FROM_BACKUP, NULL);
}

static void replace(Call *call)
{
    Texture *texture = ((TextureCall *)call)->texture;
    outdate_restoring(texture);
    texture_call_replace(call);
}

static void copy_current(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    const Texture *texture = own->base.texture;
    bool mipmaps = texture->options.mipmaps == RELUME_MIPMAPS_ON || texture->content->image.level_count > 1;
    source_copy_content(texture->content, mipmaps, &own->copy, &call->result.error);
}

static void patch(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    Texture *texture = own->base.texture;
    const Bitmap *part = own->scene ? &own->overdraw.part : &own->base.content->image.levels[0].bitmap;
    if (own->copy) {
        texture_replace(texture, own->copy);
        upkeep_note(texture_display(texture), own->copy->size);
    }
    own->copy = NULL;
    if (!textures_reclaim(call, &texture, 1, patch))
        return;

    const Content *whole = texture->content;
    if (own->at.x < 0 || own->at.y < 0 || own->at.x > whole->width - part->width ||
        own->at.y > whole->height - part->height) {
        (void)FAIL_ARGUMENT(&call->result.error, "a %dx%d part at (%d, %d) does not fit in the %dx%d texture",
                            part->width, part->height, own->at.x, own->at.y, whole->width, whole->height);
    } else if (content_is_patchable(whole)) {
        outdate_restoring(texture);
        texture_patch(texture, own->at, part);
        upkeep_note(texture_display(texture), 0);
    } else {
        call_start_job(call, call->host->workers, copy_current);
        call_then(call, patch);
        return;
    }
    call_finish(call);
}

static void arrive_update(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    if (!texture_call_claim(call, CLAIM_ALONE))
        return;
    texture_call_load_next(call, own->partial);
    call_then(call, own->partial ? patch : replace);
}

RelumeStatus relume_textures_update(RelumeTextures *textures, RelumeTextureId id, const RelumeSource *source,
                                    const RelumeOffset *at, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(ChangeCall), .arrive = arrive_update, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = texture_call_create(&type, textures, id, done, &call);
    if (status)
        return status;
    ChangeCall *own = (ChangeCall *)call;
    own->partial = at;
    own->at = at ? *at : (RelumeOffset){0};
    if (!call_failed(call))
        source_init(&own->base.source, source, &call->result.error);
    call->backlog = source_size(&own->base.source);
    return call_submit(call);
}

/* The claims keep every texture that these two read as it is. */
static void plan(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    const Texture *texture = own->base.texture;
    overdraw_plan(&own->overdraw, own->scene, own->binding->contents,
                  (BoundTexture){texture->content, texture->options.scale}, &call->result.error);
}

static void paint(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    if (!own->overdraw.target)
        plan(call);
    if (!call_failed(call))
        overdraw_paint(&own->overdraw, textures_of(call)->render.display->render.painters, &call->result.error);
    own->at = (RelumeOffset){own->overdraw.place.x0, own->overdraw.place.y0};
}

static void keep_painting(Call *call)
{
    if (((ChangeCall *)call)->overdraw.part.pixels)
        patch(call);
    else
        call_finish(call);
}

static void start_painting(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    if (!textures_reclaim(call, &own->base.texture, 1, start_painting) ||
        !textures_reclaim(call, own->binding->textures, own->binding->count, start_painting))
        return;
    binding_contents(own->binding);
    bool may_be_small = own->scene->weight <= SMALL_SCENE && clock_now() < call->host->busy_since + LONGEST_TURN;
    if (may_be_small)
        plan(call);
    if (may_be_small && overdraw_is_small(&own->overdraw))
        paint(call);
    else
        call_start_job(call, call->host->painters, paint);
    call_then(call, keep_painting);
}

static void arrive_draw(Call *call)
{
    ChangeCall *own = (ChangeCall *)call;
    if (binding_create(own->scene, &textures_of(call)->render.manager, &own->binding, &call->result.error) ||
        !binding_reserve_claims(own->binding, call)) {
        call_finish(call);
        return;
    }
    const Texture *texture = texture_call_claim(call, CLAIM_ALONE);
    if (!texture)
        return;
    binding_claim(own->binding, call, CLAIM_SHARED, texture);
    call_then(call, start_painting);
}

RelumeStatus relume_textures_draw(RelumeTextures *textures, RelumeTextureId id, RelumeScene *scene,
                                  RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(ChangeCall), .arrive = arrive_draw, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = texture_call_create(&type, textures, id, done, &call);
    if (status)
        return status;
    ((ChangeCall *)call)->scene = call_bring_scene(call, scene);
    return call_submit(call);
}
