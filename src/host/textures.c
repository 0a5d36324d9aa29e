/* The calls of a texture manager. */
#include "host/textures.h"

#include "host/call.h"
#include "texture/source.h"

typedef struct {
    Call call;
    RelumeTextureId id;
    Texture *texture;
    RelumeTextureOptions options;
    Source source;
    bool expand;      /* the executor needs pixels for compressed blocks */
    Content *content; /* what was loaded */
    bool partial;
    RelumePoint at;
    Content *current; /* the texture's, held while a worker reads it */
    Content *copy;    /* of that, to be patched */
} TextureCall;

static void emit_deleted(void *textures, RelumeTextureId id)
{
    object_emit(textures, (RelumeSignal){.kind = RELUME_SIGNAL_TEXTURE_DELETED, .value.texture = id});
}

static void close_textures(RelumeObject *object)
{
    manager_finish(&((RelumeTextures *)object)->render.manager, emit_deleted, object);
}

const ObjectType textures_type = {.name = "texture manager",
                                  .size = sizeof(RelumeTextures),
                                  .signals = 1U << RELUME_SIGNAL_TEXTURE_DELETED,
                                  .close = close_textures};

static RelumeTextures *textures_of(const Call *call)
{
    return (RelumeTextures *)call->object;
}

static void clean_up(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    source_finish(&own->source);
    content_release(own->content);
    content_release(own->current);
    content_release(own->copy);
    texture_release(own->texture);
}

static void load(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    if (call->pool == call->host->small_decoders && source_is_large(&own->source))
        call->move_to = call->host->large_decoders;
    else
        source_load(&own->source, &own->options, own->expand, &own->content, &call->result.error);
}

static void start_loading(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    own->expand = own->partial || !textures_of(call)->render.display->render.context.backend->samples_blocks;
    call_start_job(call, own->source.rgba.pixels ? call->host->workers : call->host->small_decoders, load);
}

static void issue_descriptor(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    RelumeTextures *textures = textures_of(call);
    manager_add(&textures->render.manager, own->content, &own->options, &textures->render.display->render.observer,
                &call->result.value.texture, &call->result.error);
    own->content = NULL;
    call_finish(call);
}

static void arrive_create(Call *call)
{
    if (!((TextureCall *)call)->content)
        start_loading(call);
    call_then(call, issue_descriptor);
}

static RelumeStatus begin_create(RelumeTextures *textures, const RelumeTextureOptions *options, RelumeCompletion done,
                                 Call **call)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_create, .clean_up = clean_up, .cancellable = true};
    RelumeStatus status = call_create(&type, RELUME_OBJECT(textures), done, call);
    if (!status && !call_failed(*call))
        source_check_options(options, &((TextureCall *)*call)->options, &(*call)->result.error);
    return status;
}

static RelumeStatus create_from(RelumeTextures *textures, const RelumeSource *source, bool only_atf,
                                const RelumeTextureOptions *options, RelumeCompletion done)
{
    Call *call;
    RelumeStatus status = begin_create(textures, options, done, &call);
    if (status)
        return status;
    ((TextureCall *)call)->source.only_atf = only_atf;
    if (!call_failed(call))
        source_init(&((TextureCall *)call)->source, source, &call->result.error);
    return call_submit(call);
}

RelumeStatus relume_textures_from_bitmap(RelumeTextures *textures, const RelumeSource *source,
                                         const RelumeTextureOptions *options, RelumeCompletion done)
{
    return create_from(textures, source, false, options, done);
}

RelumeStatus relume_textures_from_bitmap_data(RelumeTextures *textures, const RelumePixels *pixels,
                                              const RelumeTextureOptions *options, RelumeCompletion done)
{
    return create_from(textures, &(RelumeSource){.pixels = pixels}, false, options, done);
}

RelumeStatus relume_textures_from_atf_data(RelumeTextures *textures, const void *bytes, size_t size,
                                           const RelumeTextureOptions *options, RelumeCompletion done)
{
    return create_from(textures, &(RelumeSource){.bytes = bytes, .size = size}, true, options, done);
}

RelumeStatus relume_textures_from_color(RelumeTextures *textures, int32_t width, int32_t height, RelumeColor color,
                                        const RelumeTextureOptions *options, RelumeCompletion done)
{
    Call *call;
    RelumeStatus status = begin_create(textures, options, done, &call);
    if (status)
        return status;
    RelumeError *error = &call->result.error;
    if (!call_failed(call) && !bitmap_check_size(width, height, "the texture", error) &&
        !(((TextureCall *)call)->content = content_from_color(width, height, pixel_from_color(color))))
        (void)FAIL_MEMORY(error);
    return call_submit(call);
}

/* Looks the descriptor up and gets in line for its texture, or else finishes the call. */
static Texture *claim_texture(Call *call, ClaimMode mode)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture;
    if (manager_find(&textures_of(call)->render.manager, own->id, &texture, &call->result.error)) {
        call_finish(call);
        return NULL;
    }
    own->texture = texture_retain(texture);
    call_claim(call, &texture->claims, mode);
    return texture;
}

static void replace(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    texture_replace(own->texture, own->content);
    own->content = NULL;
    call_finish(call);
}

static void copy_current(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    bool mipmaps = own->options.mipmaps == RELUME_MIPMAPS_ON;
    source_copy_content(own->current, mipmaps, &own->copy, &call->result.error);
}

static void patch(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture = own->texture;
    const Content *part = own->content;
    if (own->copy)
        texture_replace(texture, own->copy);
    own->copy = NULL;

    Content *whole = texture->content;
    if (own->at.x < 0 || own->at.y < 0 || own->at.x > whole->width - part->width ||
        own->at.y > whole->height - part->height) {
        (void)FAIL_ARGUMENT(&call->result.error, "a %dx%d part at (%d, %d) does not fit in the %dx%d texture",
                            part->width, part->height, own->at.x, own->at.y, whole->width, whole->height);
    } else if (content_is_patchable(whole)) {
        texture_patch(texture, own->at, &part->image.levels[0].bitmap);
    } else {
        bool mipmaps = texture->options.mipmaps == RELUME_MIPMAPS_ON || whole->image.level_count > 1;
        own->options.mipmaps = mipmaps ? RELUME_MIPMAPS_ON : RELUME_MIPMAPS_OFF;
        own->current = content_retain(whole);
        call_start_job(call, call->host->workers, copy_current);
        call_then(call, patch);
        return;
    }
    call_finish(call);
}

static void arrive_update(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    const Texture *texture = claim_texture(call, CLAIM_ALONE);
    if (!texture)
        return;
    own->options = texture->options;
    own->options.face = 0;
    if (own->partial)
        own->options.mipmaps = RELUME_MIPMAPS_OFF;
    start_loading(call);
    call_then(call, own->partial ? patch : replace);
}

RelumeStatus relume_textures_update(RelumeTextures *textures, RelumeTextureId id, const RelumeSource *source,
                                    const RelumePoint *at, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(TextureCall), .arrive = arrive_update, .clean_up = clean_up};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(textures), done, &call);
    if (status)
        return status;
    TextureCall *own = (TextureCall *)call;
    own->id = id;
    own->partial = at;
    own->at = at ? *at : (RelumePoint){0};
    if (!call_failed(call))
        source_init(&own->source, source, &call->result.error);
    return call_submit(call);
}

static RelumeStatus call_on_texture(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                                    RelumeCompletion done)
{
    Call *call;
    RelumeStatus status = call_create(type, RELUME_OBJECT(textures), done, &call);
    if (status)
        return status;
    ((TextureCall *)call)->id = id;
    return call_submit(call);
}

static void describe(Call *call)
{
    call->result.value.info = texture_info(((TextureCall *)call)->texture);
    call_finish(call);
}

static void arrive_info(Call *call)
{
    if (claim_texture(call, CLAIM_SHARED))
        call_then(call, describe);
}

RelumeStatus relume_textures_info(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(TextureCall), .arrive = arrive_info, .clean_up = clean_up};
    return call_on_texture(&type, textures, id, done);
}

static void export_current(Call *call)
{
    Bitmap copy;
    if (!content_copy_pixels(((TextureCall *)call)->current, &copy, &call->result.error))
        call->result.value.pixels = bitmap_export(&copy);
}

/* It keeps its claim, so that a partial update after it need not copy the whole texture. */
static void read_current(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    own->current = content_retain(own->texture->content);
    call_start_job(call, call->host->workers, export_current);
    call_then(call, call_finish);
}

static void arrive_read(Call *call)
{
    if (claim_texture(call, CLAIM_SHARED))
        call_then(call, read_current);
}

RelumeStatus relume_textures_read_pixels(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_read, .clean_up = clean_up, .gives_pixels = true};
    return call_on_texture(&type, textures, id, done);
}

/* The descriptor is gone even if the call was cancelled, so the application hears of it either way. */
static void clean_up_delete(Call *call)
{
    const TextureCall *own = (TextureCall *)call;
    if (own->texture)
        emit_deleted(call->object, own->id);
    clean_up(call);
}

/* The descriptor ends at this place in the call order. Earlier calls hold the texture itself. */
static void arrive_delete(Call *call)
{
    Texture *texture = claim_texture(call, CLAIM_ALONE);
    if (!texture)
        return;
    manager_retire(&textures_of(call)->render.manager, texture);
    call_then(call, call_finish);
}

RelumeStatus relume_textures_delete(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(TextureCall), .arrive = arrive_delete, .clean_up = clean_up_delete};
    return call_on_texture(&type, textures, id, done);
}
