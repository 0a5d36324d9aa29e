/*
 * A round of upkeep looks at each texture. With a GPU, decoded content stays in memory only while the CPU uses it, or
 * while it is on screen and within the recovery memory. Without one it stays within the budget, the most recent first.
 */
#include "host/surface.h"

/* Content counts as in use for this long. So a texture that changes on every frame never pays for a backup. */
#define QUIET MILLISECONDS(500)

/* Backups beyond this go to disk. */
#define BACKUP_ALLOWANCE ((size_t)1 << 20)

/* So much new content brings the next round forward, and no round uploads much more. */
#define STEP ((size_t)16 << 20)

#define FRESH_PER_TEXTURE 256

typedef struct {
    int64_t used_at;
    Content *content;
} Spare;

typedef struct {
    RelumeDisplay *display;
    int64_t now;
    Map seen; /* contents, which clones share */
    Chores *chores;
    size_t loaded, kept, backups, uploaded;
    bool is_unsettled;  /* something was too recent, and needs another round */
    ARRAY(Spare) spare; /* loaded content that the CPU executor could do without */
} Round;

typedef enum { OFF_SCREEN, SHOWN_BY_GPU, SHOWN_BY_CPU } Showing;

void upkeep_note(RelumeDisplay *display, size_t loaded)
{
    Upkeep *upkeep = &display->render.upkeep;
    const Backend *backend = display->render.context.backend;
    upkeep->loaded += loaded;
    upkeep->fresh += loaded;
    /* A round's time grows with the textures, and it may be unable to get within the budget. */
    bool is_worth_it = upkeep->fresh >= FRESH_PER_TEXTURE * display->render.usage.counts.count;
    bool is_pressed =
        is_worth_it && (backend->cache ? upkeep->fresh > STEP : loaded && upkeep->loaded > backend->budget);
    if (is_pressed || upkeep->due_at == NEVER)
        upkeep->due_at = is_pressed ? 0 : clock_now() + QUIET;
}

void upkeep_note_gone(RelumeDisplay *display, const Content *content)
{
    Upkeep *upkeep = &display->render.upkeep;
    size_t size = content->loaded_size;
    upkeep->loaded -= MIN(size, upkeep->loaded);
    upkeep->fresh -= MIN(size, upkeep->fresh);
    upkeep_note(display, 0);
}

static Showing showing_of(const RelumeDisplay *display, const Content *content)
{
    uint64_t frame = content->drawn_in;
    LIST_EACH(link, &display->render.surfaces) {
        const RelumeSurface *surface = surface_at(link);
        if (frame && surface->render.frame_id == frame)
            return surface->render.is_drawn_by_cpu ? SHOWN_BY_CPU : SHOWN_BY_GPU;
    }
    return OFF_SCREEN;
}

/* Uploads it into free room. True if the device then has all of it. */
static bool admit(RelumeDisplay *display, Content *content, bool evicts)
{
    Backend *backend = display->render.context.backend;
    if (backend->cache->holds(backend, content, ALL_LEVELS))
        return true;
    RelumeError cause;
    DrawResult result = backend->cache->admit(backend, content, evicts, &cause);
    if (result == DRAW_LOST)
        display_recover(display, &cause);
    return result == DRAW_DONE;
}

void upkeep_shed(RelumeDisplay *display, Texture *texture)
{
    const Backend *backend = display->render.context.backend;
    Content *content = texture->content;
    if (texture->restore == FROM_BACKUP || content->references > 1 || texture->claims.first ||
        content_is_color(content) || content_is_stranded(content))
        return;
    if (!backend->cache) {
        if (content->backup_is_file && content->loaded_size)
            content_drop_backup(content);
        return;
    }
    /* Blocks could not be had back from a device that gets only their pixels. */
    bool is_reversible =
        content->image.format == IMAGE_PIXELS || formats_have(backend->block_formats, content->image.format);
    bool is_at_hand =
        content->loaded_size || backend->cache->holds(display->render.context.backend, content, ALL_LEVELS);
    if (is_reversible && is_at_hand && showing_of(display, content) != SHOWN_BY_CPU && texture_prepare_blank(texture) &&
        admit(display, content, false)) {
        display->render.upkeep.freed += content->loaded_size;
        content_strand(content);
    }
}

RelumeStatus upkeep_reclaim(RelumeDisplay *display, Texture *texture, RelumeError *error)
{
    if (content_is_unloaded(texture->content))
        upkeep_note(display, texture->content->size);
    if (!content_is_stranded(texture->content))
        return RELUME_OK;
    Backend *backend = display->render.context.backend;
    RelumeError cause;
    DrawResult result = backend->cache->rescue(backend, texture->content, &cause);
    if (result == DRAW_LOST)
        display_recover(display, &cause);
    return result == DRAW_DONE || result == DRAW_LOST ? RELUME_OK : FAIL_MEMORY(error);
}

static bool is_quiet(Round *round, const Content *content)
{
    bool quiet = round->now >= content->used_at + QUIET;
    round->is_unsettled |= !quiet;
    return quiet;
}

static void unload(Round *round, Content *content)
{
    size_t size = content->loaded_size;
    if (!content_has_backup(content)) {
        chores_add(round->display, &round->chores, CHORE_PACK, content);
    } else if (content_unload(content)) {
        round->loaded -= MIN(size, round->loaded);
        round->display->render.upkeep.freed += size;
    } else {
        round->is_unsettled = true;
    }
}

/* False if this round has seen it already, or there is nothing to it. */
static bool take_stock(Round *round, Content *content)
{
    if (content_is_color(content) ||
        (content->references > 1 && (map_find(&round->seen, content->id) || !map_insert(&round->seen, content->id))))
        return false;
    round->loaded += content->loaded_size;
    size_t backup = content->backup_size;
    if (round->backups + backup <= BACKUP_ALLOWANCE)
        round->backups += backup;
    else if (backup && (!round->display->render.context.backend->cache || is_quiet(round, content)))
        chores_add(round->display, &round->chores, CHORE_SPILL, content);
    return true;
}

static void tend_beside_gpu(Round *round, Texture *texture, Showing showing)
{
    RelumeDisplay *display = round->display;
    Backend *backend = display->render.context.backend;
    Content *content = texture->content;
    bool stays = showing == SHOWN_BY_GPU && texture->restore == FROM_BACKUP &&
                 round->kept + content->size <= display->render.upkeep.recovery_memory;
    round->kept += stays ? content->size : 0;
    if (!content->loaded_size) {
        /* What only flashes by is not worth decoding. */
        round->is_unsettled |= stays && !texture->was_shown;
        if ((stays && texture->was_shown) ||
            (content->pins && !backend->cache->holds(backend, content, ALL_LEVELS) && !texture->is_refused))
            chores_add(display, &round->chores, CHORE_LOAD, content);
        return;
    }
    if (stays || showing == SHOWN_BY_CPU || !is_quiet(round, content))
        return;
    if (!texture->is_refused && !backend->cache->holds(backend, content, ALL_LEVELS)) {
        /* The device takes it while it is decoded, or its first frame would have to decode it again. */
        round->uploaded += content->size;
        uint64_t losses = display->render.losses;
        bool is_held = admit(display, content, content->pins);
        if (display->render.losses != losses)
            return;
        texture->is_refused = !is_held;
    }
    unload(round, content);
}

static void tend(Round *round, Texture *texture)
{
    RelumeDisplay *display = round->display;
    bool has_gpu = display->render.context.backend->cache;
    if (texture->given && texture->given != texture->content && take_stock(round, texture->given) &&
        texture->given->loaded_size)
        unload(round, texture->given);
    uint64_t losses = display->render.losses;
    if (has_gpu && texture->restore != FROM_BACKUP && is_quiet(round, texture->content)) {
        size_t before = texture->content->loaded_size;
        upkeep_shed(display, texture);
        round->uploaded += content_is_stranded(texture->content) ? before : 0;
    }
    Content *content = texture->content;
    if (display->render.losses != losses || !take_stock(round, content) || content_is_stranded(content))
        return;
    Showing showing = showing_of(display, content);
    texture->is_awaited = texture->is_awaited && showing == OFF_SCREEN && !is_quiet(round, content);
    if (has_gpu) {
        tend_beside_gpu(round, texture, showing);
    } else if (content->pins && !content->loaded_size) {
        chores_add(display, &round->chores, CHORE_LOAD, content);
    } else if (content->loaded_size && !content->pins && !texture->is_awaited && showing == OFF_SCREEN &&
               ARRAY_RESERVE(&round->spare, round->spare.count + 1)) {
        round->spare.items[round->spare.count++] = (Spare){content->used_at, content};
    }
    texture->was_shown = showing != OFF_SCREEN;
}

static int compare_use(const void *a, const void *b)
{
    int64_t first = ((const Spare *)a)->used_at, second = ((const Spare *)b)->used_at;
    return (first > second) - (first < second);
}

/* It goes some way below the budget, so that the next texture does not need a round of its own. */
static void keep_to_budget(Round *round)
{
    uint64_t budget = round->display->render.context.cpu->budget;
    if (round->loaded <= budget || !round->spare.count)
        return;
    qsort(round->spare.items, round->spare.count, sizeof *round->spare.items, compare_use);
    size_t left = round->loaded;
    for (size_t i = 0; i < round->spare.count && left > budget - budget / 8; i++) {
        left -= MIN(left, round->spare.items[i].content->loaded_size);
        unload(round, round->spare.items[i].content);
    }
}

int64_t upkeep_tick(RelumeDisplay *display)
{
    Upkeep *upkeep = &display->render.upkeep;
    Round round = {.display = display, .now = clock_now()};
    if (display->object.render.closing || round.now < upkeep->due_at)
        return display->object.render.closing ? NEVER : upkeep->due_at;

    uint64_t losses = display->render.losses;
    Link *link = display->render.usage.textures.first;
    for (; link && round.uploaded <= 2 * STEP && display->render.losses == losses; link = link->next)
        tend(&round, texture_at(link));
    bool is_whole = !link && display->render.losses == losses;
    if (is_whole)
        keep_to_budget(&round);
    map_finish(&round.seen);
    free(round.spare.items);

    bool waits_for_chores = upkeep->has_chores;
    upkeep->loaded = round.loaded;
    upkeep->fresh = 0;
    upkeep->due_at = !is_whole ? 0 : round.is_unsettled || waits_for_chores ? round.now + QUIET : NEVER;
    chores_start(display, round.chores, is_whole && !round.chores && upkeep->freed > BACKUP_ALLOWANCE);
    return upkeep->due_at;
}
