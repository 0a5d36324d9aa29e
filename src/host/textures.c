/* A texture manager, and the calls that read or delete its textures. */
#include "host/textures.h"

#include "host/trace.h"

#include <inttypes.h>

static void emit_deleted(void *textures, RelumeTextureId id)
{
    object_emit(textures, (RelumeSignal){.kind = RELUME_SIGNAL_TEXTURE_DELETED, .value.texture = id});
}

/* Nobody can be asked for a texture whose descriptor has ended, and a scene may still show it. */
static void stop_asking(Texture *texture)
{
    if (texture->restore == FROM_APPLICATION && !upkeep_reclaim(texture_display(texture), texture, NULL))
        texture_set_restore(texture, FROM_BACKUP, NULL);
}

static void close_textures(RelumeObject *object)
{
    const Map *textures = &((RelumeTextures *)object)->render.manager.textures;
    /* If its parent is closing too, so are the scenes. */
    for (size_t i = 0; !object->parent->render.closing && i < textures->capacity; i++)
        if (textures->entries[i].key && ((Texture *)textures->entries[i].pointer)->references > 1)
            stop_asking(textures->entries[i].pointer);
    manager_finish(&((RelumeTextures *)object)->render.manager, emit_deleted, object);
}

static int compare_descriptors(const void *a, const void *b)
{
    uint64_t first = ((const RelumeResource *)a)->id, second = ((const RelumeResource *)b)->id;
    return (first > second) - (first < second);
}

static void list_textures(RelumeObject *object, Trace *trace)
{
    const Map *textures = &((RelumeTextures *)object)->render.manager.textures;
    size_t first = trace->resources.count;
    for (size_t i = 0; i < textures->capacity; i++) {
        const Texture *texture = textures->entries[i].pointer;
        if (textures->entries[i].key)
            trace_add(trace, "texture", texture->id, object, &texture->tag, sizeof *texture);
    }
    size_t count = trace->resources.count - first;
    if (!count)
        return;
    /* Oldest first, so that content counts for the original and not for its clones. */
    RelumeResource *listed = trace->resources.items + first;
    qsort(listed, count, sizeof *listed, compare_descriptors);
    bool has_gpu = ((RelumeTextures *)object)->render.display->render.context.backend->cache;
    for (size_t i = 0; i < count; i++) {
        const Texture *texture = map_find(textures, listed[i].id)->pointer;
        /* What the CPU executor draws from is a backup only if the texture wants one and has no other. */
        bool is_backup = has_gpu || (texture->restore == FROM_BACKUP && !content_has_backup(texture->content));
        listed[i].bytes += trace_count_content(trace, texture->content, is_backup);
        listed[i].bytes += texture->given ? trace_count_content(trace, texture->given, true) : 0;
    }
}

const ObjectType textures_type = {
    .name = "texture manager",
    .kind = "texture-manager",
    .size = sizeof(RelumeTextures),
    .signals =
        1U << RELUME_SIGNAL_TEXTURE_DELETED | 1U << RELUME_SIGNAL_TEXTURE_LOST | 1U << RELUME_SIGNAL_RESTORE_REQUESTED,
    .close = close_textures,
    .list = list_textures,
};

void textures_open(RelumeTextures *textures, RelumeDisplay *display)
{
    textures->render.display = display;
    textures->render.manager.usage = &display->render.usage;
    object_open(&textures->object);
}

static void open_shared(Call *call)
{
    call->result.value.textures = (RelumeTextures *)call->created;
    textures_open(call->result.value.textures, (RelumeDisplay *)call->object);
    call_finish(call);
}

RelumeStatus relume_display_create_textures(RelumeDisplay *display, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = open_shared};
    Call *call;
    RelumeStatus status = call_create(&type, RELUME_OBJECT(display), done, &call);
    if (status)
        return status;
    call_create_object(call, &textures_type, NULL);
    return call_submit(call);
}

RelumeStatus texture_call_create(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                                 RelumeCompletion done, Call **call)
{
    RelumeStatus status = call_create(type, RELUME_OBJECT(textures), done, call);
    if (!status)
        (*call)->id = id;
    return status;
}

void texture_call_clean_up(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    source_finish(&own->source);
    content_release(own->content);
    content_release(own->current);
    texture_release(own->texture);
}

Texture *texture_call_claim(Call *call, ClaimMode mode)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture;
    if (manager_find(&textures_of(call)->render.manager, call->id, &texture, &call->result.error)) {
        call_finish(call);
        return NULL;
    }
    own->texture = texture_retain(texture);
    call_claim(call, &texture->claims, mode);
    return texture;
}

RelumeStatus texture_call_make(const CallType *type, RelumeTextures *textures, RelumeTextureId id,
                               RelumeCompletion done)
{
    Call *call;
    RelumeStatus status = texture_call_create(type, textures, id, done, &call);
    return status ? status : call_submit(call);
}

/* The result goes first, so that the application has a new descriptor before it could hear of its loss. */
void texture_call_finish(Call *call, Texture *texture, size_t loaded)
{
    texture_retain(texture);
    call_finish(call);
    upkeep_shed(texture_display(texture), texture);
    upkeep_note(texture_display(texture), content_is_stranded(texture->content) ? 0 : loaded);
    texture_release(texture);
}

void texture_call_replace(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    size_t loaded = own->content->loaded_size;
    content_touch(own->content);
    texture_replace(own->texture, own->content);
    own->content = NULL;
    texture_call_finish(call, own->texture, loaded);
}

bool textures_reclaim(Call *call, Texture *const *textures, size_t count, CallStep *again)
{
    for (size_t i = 0; i < count && !call_failed(call); i++)
        upkeep_reclaim(texture_display(textures[i]), textures[i], &call->result.error);
    return !call_must_retry(call, again);
}

static void describe(Call *call)
{
    call->result.value.info = texture_info(((TextureCall *)call)->texture);
    call_finish(call);
}

static void arrive_info(Call *call)
{
    if (texture_call_claim(call, CLAIM_SHARED))
        call_then(call, describe);
}

RelumeStatus relume_textures_info(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_info, .clean_up = texture_call_clean_up};
    return texture_call_make(&type, textures, id, done);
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
    if (!textures_reclaim(call, &own->texture, 1, read_current))
        return;
    if (own->texture->is_lost)
        error_set(&call->result.error, RELUME_ERR_TEXTURE_LOST,
                  "texture %" PRIu64 " was lost with the device, and %s; update it", call->id,
                  own->texture->restore == FROM_APPLICATION ? "was not restored when asked for" : "had no backup");
    own->current = content_retain(own->texture->content);
    if (!call_failed(call))
        call_start_job(call, call->host->workers, export_current);
    call_then(call, call_finish);
}

static void arrive_read(Call *call)
{
    if (texture_call_claim(call, CLAIM_SHARED))
        call_then(call, read_current);
}

RelumeStatus relume_textures_read_pixels(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(TextureCall),
                                  .arrive = arrive_read,
                                  .clean_up = texture_call_clean_up,
                                  .deliver = call_deliver_pixels};
    return texture_call_make(&type, textures, id, done);
}

/* The descriptor is gone even if the call was cancelled, so the application hears of it either way. */
static void clean_up_delete(Call *call)
{
    const TextureCall *own = (TextureCall *)call;
    if (own->texture)
        emit_deleted(call->object, call->id);
    texture_call_clean_up(call);
}

static void finish_deleting(Call *call)
{
    Texture *texture = ((TextureCall *)call)->texture;
    if (texture->references > 1)
        stop_asking(texture);
    call_finish(call);
}

/* The descriptor ends at this place in the call order. Earlier calls hold the texture itself. */
static void arrive_delete(Call *call)
{
    Texture *texture = texture_call_claim(call, CLAIM_ALONE);
    if (!texture)
        return;
    manager_retire(&textures_of(call)->render.manager, texture);
    call_then(call, finish_deleting);
}

RelumeStatus relume_textures_delete(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_delete, .clean_up = clean_up_delete, .tidies = true};
    return texture_call_make(&type, textures, id, done);
}
