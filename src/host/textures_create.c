/* The calls that make a texture. */
#include "host/textures.h"

#include <string.h>

static void load(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    if (call->pool == call->host->small_decoders && source_is_large(&own->source))
        call->move_to = call->host->large_decoders;
    else
        source_load(&own->source, &own->options, own->kept, &own->content, &call->result.error);
}

/* Starts the job that makes the call's content of its source. */
static void start_loading(Call *call, bool expand)
{
    TextureCall *own = (TextureCall *)call;
    const RelumeDisplay *display = textures_of(call)->render.display;
    own->kept = expand ? 0 : display->render.context.backend->block_formats;
    own->source.crew = display->render.painters;
    RelumeHost *host = call->host;
    call_start_job(call,
                   own->source.picture       ? host->painters
                   : own->source.rgba.pixels ? host->workers
                                             : host->small_decoders,
                   load);
}

void texture_call_load_next(Call *call, bool is_part)
{
    TextureCall *own = (TextureCall *)call;
    own->options = own->texture->options;
    own->options.face = 0;
    if (is_part) {
        own->options.mipmaps = RELUME_MIPMAPS_OFF;
        own->options.max_width = own->options.max_height = 0;
    }
    start_loading(call, is_part);
}

static void issue_descriptor(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Texture *made;
    size_t loaded = own->texture ? 0 : own->content->loaded_size;
    RelumeStatus status = manager_add(&textures_of(call)->render.manager, own->content, &own->options,
                                      tag_take(&call->tag), &made, &call->result.error);
    own->content = NULL;
    if (status) {
        call_finish(call);
        return;
    }
    made->is_lost = own->texture && own->texture->is_lost;
    call->result.value.texture = made->id;
    texture_call_finish(call, made, loaded);
}

static void deliver(Call *call)
{
    if (call_failed(call) && call->result.value.texture && call->host->app.disposed)
        map_insert(&call->host->app.unheard, call->result.value.texture);
    call_complete(call);
}

static void arrive_create(Call *call)
{
    if (!((TextureCall *)call)->content)
        start_loading(call, false);
    call_then(call, issue_descriptor);
}

static RelumeStatus begin_create(RelumeTextures *textures, const RelumeTextureOptions *options, RelumeCompletion done,
                                 Call **call)
{
    static const CallType type = {.size = sizeof(TextureCall),
                                  .arrive = arrive_create,
                                  .clean_up = texture_call_clean_up,
                                  .deliver = deliver,
                                  .cancellable = true};
    RelumeStatus status = call_create(&type, RELUME_OBJECT(textures), done, call);
    if (status)
        return status;
    call_tag(*call, options ? options->label : NULL);
    RelumeTextureOptions *checked = &((TextureCall *)*call)->options;
    if (!call_failed(*call))
        source_check_options(options, checked, &(*call)->result.error);
    if (checked->handle_lost_context == RELUME_BACKUP_DEFAULT && (*call)->host->app.drops_backups)
        checked->handle_lost_context = RELUME_BACKUP_OFF;
    return RELUME_OK;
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
    TextureCall *own = (TextureCall *)call;
    if (!call_failed(call) && !bitmap_check_size(width, height, "the texture", &call->result.error)) {
        PixelSize size = size_fit((PixelSize){width, height}, source_size_limit(&own->options));
        if (!(own->content = content_from_color(size.width, size.height, pixel_from_color(color))))
            (void)FAIL_MEMORY(&call->result.error);
    }
    return call_submit(call);
}

RelumeStatus relume_textures_from_picture(RelumeTextures *textures, RelumePicture *picture,
                                          const RelumeTextureOptions *options, RelumeCompletion done)
{
    return create_from(textures, &(RelumeSource){.picture = picture}, false, options, done);
}

static void share_content(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    if (!textures_reclaim(call, &own->texture, 1, share_content))
        return;
    const char *label = own->texture->tag.label;
    if (label && !(call->tag.label = strdup(label))) {
        (void)FAIL_MEMORY(&call->result.error);
        call_finish(call);
        return;
    }
    own->options = own->texture->options;
    /* What restores the original is of no use to the clone, which then needs a backup of its own. */
    own->options.handle_lost_context = own->texture->restore == FROM_NOTHING ? RELUME_BACKUP_OFF : RELUME_BACKUP_ON;
    own->content = content_retain(own->texture->content);
    issue_descriptor(call);
}

static void arrive_clone(Call *call)
{
    if (texture_call_claim(call, CLAIM_SHARED))
        call_then(call, share_content);
}

RelumeStatus relume_textures_clone(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_clone, .clean_up = texture_call_clean_up, .deliver = deliver};
    Call *call;
    RelumeStatus status = texture_call_create(&type, textures, id, done, &call);
    if (status)
        return status;
    call_tag(call, NULL);
    return call_submit(call);
}
