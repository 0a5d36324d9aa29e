/* Brings back content that has been evicted or lost: ahead of a scene where it can, and else just before a frame. */
#include "host/textures.h"

#include "base/thread.h"
#include "host/surface.h"

typedef struct {
    const Plan *plan;
    Backend *backend;
    const atomic_bool *interrupted;
} Loading;

static bool lacks(Backend *backend, const Content *content, int level)
{
    return content_is_unloaded(content) && !(backend->cache && backend->cache->holds(backend, content, level));
}

/* The executor opens it again, and reports any failure. */
static void load_image(void *context, int index, int seat)
{
    (void)seat;
    const Loading *loading = context;
    const PlanImage *image = &loading->plan->images.items[index];
    const atomic_bool *before = thread_watch(loading->interrupted);
    if (lacks(loading->backend, image->content, image->level))
        content_load(image->content, FORMATS_ALL_BLOCKS, NULL);
    thread_watch(before);
}

DrawResult display_load_plan(RelumeDisplay *display, Backend *backend, RelumeError *error)
{
    const Plan *plan = &display->render.plan;
    Backend *gpu = display->render.context.backend;
    int missing = 0;
    for (size_t i = 0; i < plan->images.count; i++) {
        Content *content = plan->images.items[i].content;
        if (!lacks(backend, content, plan->images.items[i].level))
            continue;
        missing++;
        upkeep_note(display, content->size);
        DrawResult result = content_is_stranded(content) ? gpu->cache->rescue(gpu, content, error) : DRAW_DONE;
        if (result != DRAW_DONE)
            return result;
    }
    if (missing > 1)
        pool_for(display->object.host->workers, (int)plan->images.count, MIN(missing, display->object.host->cores),
                 load_image, &(Loading){plan, backend, thread_interruption()});
    return DRAW_DONE;
}

static RelumeDisplay *display_of(const Call *call)
{
    return texture_display(((const TextureCall *)call)->texture);
}

static void decode(Call *call)
{
    const TextureCall *own = (TextureCall *)call;
    content_load(own->current, own->kept, &call->result.error);
}

static void upload(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    RelumeDisplay *display = display_of(call);
    Backend *backend = display->render.context.backend;
    Content *content = own->texture->content;
    RelumeError cause;
    upkeep_note(display, own->current ? content->size : 0);
    DrawResult result = DRAW_DONE;
    own->texture->is_awaited = call->type->is_internal;
    if (!backend->cache || own->only_decodes)
        content_touch(content);
    else if ((result = backend->cache->admit(backend, content, true, &cause)) == DRAW_LOST)
        display_recover(display, &cause);
    if (result == DRAW_FAILED)
        call->result.error = cause;
    else if (result == DRAW_FULL && own->pins)
        error_set(&call->result.error, RELUME_ERR_LIMIT, "the device has no room for another pinned texture");
    own->texture->is_refused = false;
    call_finish(call);
}

/* The call has the texture alone, so the scenes that name it wait, and nothing else does. */
static void fetch(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Backend *backend = display_of(call)->render.context.backend;
    if (lacks(backend, own->texture->content, ALL_LEVELS)) {
        own->current = content_retain(own->texture->content);
        own->kept = backend->block_formats;
        bool is_large = own->current->backup_size + own->current->spilled_size > SOURCE_LARGE_FILE;
        call_start_job(call, is_large ? call->host->large_decoders : call->host->small_decoders, decode);
    }
    call_then(call, upload);
}

static bool is_lacking_in_plan(const Plan *plan, Backend *backend, const Content *content)
{
    for (int level = 0; level < content->image.level_count; level++)
        if (map_find(&plan->image_indices, plan_image_key(content->id, level)) && lacks(backend, content, level))
            return true;
    return false;
}

void textures_fetch_for(RelumeSurface *surface, Binding *binding)
{
    static const CallType type = {.size = sizeof(TextureCall), .clean_up = texture_call_clean_up, .is_internal = true};
    RelumeDisplay *display = surface->render.display;
    Backend *backend = display->render.context.backend;
    size_t first = 0;
    while (first < binding->count && !lacks(backend, binding->textures[first]->content, ALL_LEVELS))
        first++;
    /* A scene may name far more than it shows. */
    if (first == binding->count || binding_plan(binding, surface->render.size, &display->render.plan, NULL))
        return;
    /* Any more than this on the device would evict one another. */
    uint64_t room = backend->budget / 2;
    for (size_t i = first; i < binding->count; i++) {
        Texture *texture = binding->textures[i];
        if (texture->claims.first || !is_lacking_in_plan(&display->render.plan, backend, texture->content))
            continue;
        Call *call = call_spawn(&type, &display->object);
        if (!call)
            return;
        ((TextureCall *)call)->texture = texture_retain(texture);
        ((TextureCall *)call)->only_decodes = texture->content->size > room;
        room -= MIN(room, texture->content->size);
        call_claim(call, &texture->claims, CLAIM_ALONE);
        call_then(call, fetch);
    }
}

static void arrive_prefetch(Call *call)
{
    if (texture_call_claim(call, CLAIM_ALONE))
        call_then(call, fetch);
}

RelumeStatus relume_textures_prefetch(RelumeTextures *textures, RelumeTextureId id, RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(TextureCall), .arrive = arrive_prefetch, .clean_up = texture_call_clean_up};
    return texture_call_make(&type, textures, id, done);
}

static void pin(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    if (!textures_reclaim(call, &own->texture, 1, pin))
        return;
    Backend *backend = display_of(call)->render.context.backend;
    const Content *content = own->texture->content;
    if (!content->pins && own->texture->usage->pinned + content->size > backend->budget) {
        error_set(&call->result.error, RELUME_ERR_LIMIT, "the pinned textures would pass the memory budget of %.1f MiB",
                  (double)backend->budget / (1 << 20));
        call_finish(call);
        return;
    }
    /* It is placed anew, since in an atlas it would pin its neighbours too. */
    if (!content->pins && backend->cache)
        backend->cache->forget(backend, content);
    own->pins = !own->texture->is_pinned;
    texture_set_pinned(own->texture, true);
    fetch(call);
}

static void unpin(Call *call)
{
    texture_set_pinned(((TextureCall *)call)->texture, false);
    upkeep_note(display_of(call), 0);
    call_finish(call);
}

static void arrive_pin(Call *call)
{
    if (texture_call_claim(call, CLAIM_ALONE))
        call_then(call, pin);
}

static void arrive_unpin(Call *call)
{
    if (texture_call_claim(call, CLAIM_ALONE))
        call_then(call, unpin);
}

/* A failed call changes nothing. */
static void clean_up_pin(Call *call)
{
    const TextureCall *own = (TextureCall *)call;
    if (own->pins && call_failed(call))
        texture_set_pinned(own->texture, false);
    texture_call_clean_up(call);
}

RelumeStatus relume_textures_set_pinned(RelumeTextures *textures, RelumeTextureId id, bool pinned,
                                        RelumeCompletion done)
{
    static const CallType types[] = {
        {.size = sizeof(TextureCall), .arrive = arrive_unpin, .clean_up = texture_call_clean_up},
        {.size = sizeof(TextureCall), .arrive = arrive_pin, .clean_up = clean_up_pin},
    };
    return texture_call_make(&types[pinned], textures, id, done);
}
