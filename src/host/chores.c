/* Loading, packing and spilling, off the render thread. */
#include "host/display.h"

#include "base/thread.h"
#include "host/call.h"

#include <malloc.h>

/* Memory is freed only between batches. */
#define BATCH_SIZE ((size_t)16 << 20)

typedef struct {
    ChoreKind kind;
    Content *content;
} Chore;

struct Chores {
    Call call;
    ARRAY(Chore) list;
    size_t size;
    bool trims, has_helped;
};

static void clean_up(Call *call)
{
    Chores *chores = (Chores *)call;
    for (size_t i = 0; i < chores->list.count; i++)
        content_release(chores->list.items[i].content);
    free(chores->list.items);
}

static Chores *create(RelumeDisplay *display)
{
    static const CallType type = {
        .size = sizeof(Chores), .clean_up = clean_up, .cancellable = true, .is_internal = true};
    return display->render.upkeep.has_chores ? NULL : (Chores *)call_spawn(&type, &display->object);
}

void chores_add(RelumeDisplay *display, Chores **chores, ChoreKind kind, Content *content)
{
    if (!*chores)
        *chores = create(display);
    Chore *added = *chores && (*chores)->size < BATCH_SIZE ? ARRAY_PUSH(&(*chores)->list) : NULL;
    if (!added)
        return;
    *added = (Chore){kind, content_retain(content)};
    /* Where no disk takes them, spills must not crowd out the rest. */
    (*chores)->size += kind == CHORE_SPILL ? 0 : content->size;
}

static void work(Call *call)
{
    Chores *chores = (Chores *)call;
    bool has_disk = true;
    for (size_t i = 0; i < chores->list.count && !thread_is_interrupted(); i++) {
        Content *content = chores->list.items[i].content;
        if (chores->list.items[i].kind == CHORE_LOAD)
            chores->has_helped |= !content_load(content, FORMATS_ALL_BLOCKS, NULL);
        else if (chores->list.items[i].kind == CHORE_PACK)
            chores->has_helped |= content_pack(content);
        else if (has_disk)
            chores->has_helped |= has_disk = content_spill(content);
    }
    if (chores->trims)
        malloc_trim(0);
}

/* Chores that all failed are not tried again until something else changes. */
static void conclude(Call *call)
{
    const Chores *chores = (Chores *)call;
    Upkeep *upkeep = &((RelumeDisplay *)call->object)->render.upkeep;
    upkeep->has_chores = false;
    if (chores->has_helped || !chores->list.count)
        upkeep->due_at = 0;
    for (size_t i = 0; chores->has_helped && i < chores->list.count; i++)
        upkeep->freed += chores->list.items[i].content->spilled_size;
    call_finish(call);
}

void chores_start(RelumeDisplay *display, Chores *chores, bool trims)
{
    if (!chores && (!trims || !(chores = create(display))))
        return;
    display->render.upkeep.has_chores = true;
    if ((chores->trims = trims))
        display->render.upkeep.freed = 0;
    call_start_job(&chores->call, display->object.host->keeper, work);
    call_then(&chores->call, conclude);
}
