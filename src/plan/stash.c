/* Keeps, lends and frees the sheets of one target. */
#include "plan/stash.h"

/* Sheets come in steps, so that a layer that swells or shrinks can have the last frame's. */
#define SHEET_STEP 32
#define MAX_SPARES_SEARCHED 128

static Sheet *sheet_at(Link *link)
{
    return CONTAINER_OF(link, Sheet, link);
}

static uint64_t size_of(const Sheet *sheet)
{
    return (uint64_t)sheet->width * (uint64_t)sheet->height * 4;
}

static void unlist(Stash *stash, List *list, Sheet *sheet)
{
    list_remove(list, &sheet->link);
    if (sheet->key)
        map_remove(&stash->keys, map_find(&stash->keys, sheet->key));
    sheet->key = 0;
}

static void destroy(Stash *stash, List *list, Sheet *sheet)
{
    unlist(stash, list, sheet);
    stash->size -= size_of(sheet);
    stash->ops->destroy(stash, sheet);
}

Sheet *stash_find(Stash *stash, uint64_t key)
{
    const MapEntry *entry = map_find(&stash->keys, key);
    Sheet *sheet = entry ? entry->pointer : NULL;
    if (sheet) {
        sheet->used_in = stash->frame;
        list_remove(&stash->kept, &sheet->link);
        list_append(&stash->kept, &sheet->link);
    }
    return sheet;
}

/* The smallest that fits. One that is to be kept counts towards the budget, and so must fit exactly. */
static Sheet *take_spare(Stash *stash, int32_t width, int32_t height, bool is_exact)
{
    Sheet *best = NULL;
    Link *link = stash->spare.last;
    for (int i = 0; link && i < MAX_SPARES_SEARCHED; i++, link = link->previous) {
        Sheet *sheet = sheet_at(link);
        if (sheet->width == width && sheet->height == height) {
            best = sheet;
            break;
        }
        if (!is_exact && sheet->width >= width && sheet->height >= height && (!best || size_of(sheet) < size_of(best)))
            best = sheet;
    }
    if (best)
        list_remove(&stash->spare, &best->link);
    return best;
}

Sheet *stash_take(Stash *stash, int32_t width, int32_t height, uint64_t key)
{
    width = ROUND_UP(width, SHEET_STEP);
    height = ROUND_UP(height, SHEET_STEP);
    Sheet *sheet = take_spare(stash, width, height, key);
    if (!sheet) {
        if (!(sheet = stash->ops->create(stash, width, height)))
            return NULL;
        *sheet = (Sheet){.width = width, .height = height};
        stash->size += size_of(sheet);
    }
    MapEntry *entry = key && !map_find(&stash->keys, key) ? map_insert(&stash->keys, key) : NULL;
    if (entry)
        entry->pointer = sheet;
    sheet->key = entry ? key : 0;
    sheet->used_in = stash->frame;
    list_append(entry ? &stash->kept : &stash->lent, &sheet->link);
    return sheet;
}

void stash_give_back(Stash *stash, Sheet *sheet)
{
    if (sheet->key)
        return;
    list_remove(&stash->lent, &sheet->link);
    list_append(&stash->spare, &sheet->link);
}

bool stash_note_picture(Stash *stash, uint64_t key)
{
    if (!map_find(&stash->pictures, key))
        map_insert(&stash->pictures, key);
    return map_find(&stash->earlier_pictures, key);
}

/* Both lists are in the order of use. */
bool stash_evict(Stash *stash)
{
    List *lists[] = {&stash->spare, &stash->kept};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (lists[i]->first && sheet_at(lists[i]->first)->used_in != stash->frame) {
            destroy(stash, lists[i], sheet_at(lists[i]->first));
            return true;
        }
    }
    return false;
}

void stash_end_frame(Stash *stash, bool was_drawn)
{
    LIST_EACH(link, &stash->spare)
        if (sheet_at(link)->used_in != stash->frame)
            destroy(stash, &stash->spare, sheet_at(link));
    LIST_EACH(link, &stash->lent)
        stash_give_back(stash, sheet_at(link));
    /* A layer that has changed is likely to change again, and its sheet to fit the next. */
    LIST_EACH(link, &stash->kept) {
        if (sheet_at(link)->used_in != stash->frame) {
            unlist(stash, &stash->kept, sheet_at(link));
            list_append(&stash->spare, link);
        }
    }
    stash->frame++;
    while (stash->size > (was_drawn ? stash->budget : 0) && stash_evict(stash))
        continue;
    Map emptied = stash->earlier_pictures;
    map_clear(&emptied);
    stash->earlier_pictures = stash->pictures;
    stash->pictures = emptied;
}

void stash_clear(Stash *stash)
{
    stash_end_frame(stash, false);
    map_finish(&stash->pictures);
    map_finish(&stash->earlier_pictures);
    map_finish(&stash->keys);
}
