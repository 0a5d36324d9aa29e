/* Textures that keep no backup of their own: what a loss does to them, and asking the application for their content. */
#include "host/textures.h"

#include "base/id.h"

#define ANSWER_TIME MILLISECONDS(1000)

typedef struct {
    TextureCall base;
    RelumeRestore restore;
    uint64_t ticket;
} RestoreCall;

/* It has the texture alone until the application answers. Its content, once it has one, is that answer. */
typedef struct {
    TextureCall base;
    int64_t deadline; /* 0 once it is answered */
} Restorer;

static void emit(const Texture *texture, RelumeSignal signal)
{
    if (texture->manager)
        object_emit(&CONTAINER_OF(texture->manager, RelumeTextures, render.manager)->object, signal);
}

static void report_lost(const Texture *texture)
{
    emit(texture, (RelumeSignal){RELUME_SIGNAL_TEXTURE_LOST, .value.texture = texture->id});
}

static void clean_up_restorer(Call *call)
{
    Texture *texture = ((TextureCall *)call)->texture;
    texture->restorer = NULL;
    texture_display(texture)->render.restoring--;
    texture_call_clean_up(call);
}

static void conclude(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture = own->texture;
    if (texture->ticket && own->content) {
        texture->ticket = 0;
        texture_call_replace(call);
        return;
    }
    if (texture->ticket)
        report_lost(texture);
    call_finish(call);
}

static void await_answer(Call *call)
{
    const Restorer *restorer = (Restorer *)call;
    if (!restorer->deadline || !restorer->base.texture->ticket)
        conclude(call);
    else
        call_park(call, &((RelumeDisplay *)call->object)->render.restorers);
}

/* At a loss it goes first, or the calls that already wait for the texture would get the blank. */
static Restorer *start_restorer(RelumeDisplay *display, Texture *texture, bool goes_first)
{
    static const CallType type = {.size = sizeof(Restorer), .clean_up = clean_up_restorer, .is_internal = true};
    Call *call = call_spawn(&type, &display->object);
    if (!call)
        return NULL;
    ((Restorer *)call)->deadline = clock_now() + ANSWER_TIME;
    ((TextureCall *)call)->texture = texture_retain(texture);
    texture->restorer = call;
    display->render.restoring++;
    if (goes_first)
        call_claim_first(call, &texture->claims);
    else
        call_claim(call, &texture->claims, CLAIM_ALONE);
    call_then(call, await_answer);
    return (Restorer *)call;
}

int64_t display_watch_restorers(RelumeDisplay *display)
{
    int64_t now = clock_now(), deadline = NEVER;
    LIST_EACH(link, &display->render.restorers) {
        Restorer *restorer = (Restorer *)CONTAINER_OF(link, Call, waiting);
        const TextureManager *manager = restorer->base.texture->manager;
        /* Nobody can answer for a descriptor that has ended, or whose manager is closing. */
        if (now >= restorer->deadline || !manager ||
            CONTAINER_OF(manager, RelumeTextures, render.manager)->object.render.closing)
            conclude(&restorer->base.call);
        else
            deadline = MIN(deadline, restorer->deadline);
    }
    return deadline;
}

static void lose(RelumeDisplay *display, Texture *texture)
{
    if (texture->restore == FROM_GIVEN) {
        if (texture->content != texture->given)
            texture_replace(texture, content_retain(texture->given));
        return;
    }
    bool was_lost = texture->is_lost;
    if (!texture_prepare_blank(texture))
        return;
    texture_replace(texture, content_retain(texture->blank));
    texture->is_lost = true;
    if (texture->restore == FROM_APPLICATION && texture->manager) {
        texture->ticket = texture->ticket ? texture->ticket : id_next();
        emit(texture, (RelumeSignal){RELUME_SIGNAL_RESTORE_REQUESTED, .value.request = {texture->id, texture->ticket}});
        if (texture->restorer || start_restorer(display, texture, true))
            return;
    }
    if (!was_lost)
        report_lost(texture);
}

/* So that a rehearsal is true to life, content goes even if it is in memory. But not from under a call that uses it. */
void display_lose_textures(RelumeDisplay *display)
{
    LIST_EACH(link, &display->render.usage.textures) {
        Texture *texture = texture_at(link);
        if (texture->restore != FROM_BACKUP && (!texture->claims.first || content_is_stranded(texture->content)))
            lose(display, texture);
    }
}

static RelumeStatus check_size(const Texture *texture, const Content *content, RelumeError *error)
{
    const Content *own = texture->content;
    if (content->width == own->width && content->height == own->height)
        return RELUME_OK;
    return FAIL_ARGUMENT(error, "a %dx%d source cannot restore a %dx%d texture", content->width, content->height,
                         own->width, own->height);
}

static void set_restore(Call *call)
{
    static const Restore restores[] = {[RELUME_RESTORE_NOTHING] = FROM_NOTHING,
                                       [RELUME_RESTORE_SOURCE] = FROM_GIVEN,
                                       [RELUME_RESTORE_ASK] = FROM_APPLICATION};
    TextureCall *own = (TextureCall *)call;
    size_t loaded = own->content ? own->content->size : 0;
    if (!own->content || !check_size(own->texture, own->content, &call->result.error)) {
        texture_set_restore(own->texture, restores[((RestoreCall *)call)->restore], own->content);
        own->texture->ticket = 0;
        own->content = NULL;
    }
    texture_call_finish(call, own->texture, loaded);
}

static void arrive_restore(Call *call)
{
    if (!texture_call_claim(call, CLAIM_ALONE))
        return;
    if (((RestoreCall *)call)->restore == RELUME_RESTORE_SOURCE)
        texture_call_load_next(call, false);
    call_then(call, set_restore);
}

static RelumeStatus submit(const CallType *type, RelumeTextures *textures, RelumeRestoreRequest request,
                           RelumeRestore restore, const RelumeSource *source, RelumeCompletion done)
{
    Call *call;
    RelumeStatus status = texture_call_create(type, textures, request.texture, done, &call);
    if (status)
        return status;
    RestoreCall *own = (RestoreCall *)call;
    own->restore = restore;
    own->ticket = request.ticket;
    if (!call_failed(call) && (unsigned)restore > RELUME_RESTORE_ASK)
        (void)FAIL_ARGUMENT(&call->result.error, "restore must be one of the RELUME_RESTORE values");
    if (!call_failed(call) && restore == RELUME_RESTORE_SOURCE)
        source_init(&own->base.source, source, &call->result.error);
    return call_submit(call);
}

RelumeStatus relume_textures_restore_on_lost_context(RelumeTextures *textures, RelumeTextureId id,
                                                     RelumeRestore restore, const RelumeSource *source,
                                                     RelumeCompletion done)
{
    static const CallType type = {
        .size = sizeof(RestoreCall), .arrive = arrive_restore, .clean_up = texture_call_clean_up};
    return submit(&type, textures, (RelumeRestoreRequest){id, 0}, restore, source, done);
}

/* However the call ends, the restorer has its answer. A late one that is good gets a restorer for its place in line. */
static void clean_up_supply(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture = own->texture;
    if (texture && !call->cancelled && texture->ticket && texture->ticket == ((RestoreCall *)call)->ticket) {
        bool is_good = !call_failed(call) && own->content && !check_size(texture, own->content, &call->result.error);
        RelumeDisplay *display = textures_of(call)->render.display;
        Restorer *restorer =
            texture->restorer || !is_good ? (Restorer *)texture->restorer : start_restorer(display, texture, false);
        if (restorer && is_good && !restorer->base.content) {
            restorer->base.content = own->content;
            own->content = NULL;
        }
        if (restorer)
            restorer->deadline = 0;
    }
    texture_call_clean_up(call);
}

/* It takes no place in the texture's line, where it would wait for the restorer that waits for it. */
static void arrive_supply(Call *call)
{
    TextureCall *own = (TextureCall *)call;
    Texture *texture;
    if (!manager_find(&textures_of(call)->render.manager, call->id, &texture, &call->result.error)) {
        own->texture = texture_retain(texture);
        if (((RestoreCall *)call)->restore == RELUME_RESTORE_SOURCE)
            texture_call_load_next(call, false);
    }
    call_then(call, call_finish);
}

RelumeStatus relume_textures_supply(RelumeTextures *textures, RelumeRestoreRequest request, const RelumeSource *source,
                                    RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(RestoreCall), .arrive = arrive_supply, .clean_up = clean_up_supply};
    return submit(&type, textures, request, source ? RELUME_RESTORE_SOURCE : RELUME_RESTORE_NOTHING, source, done);
}
