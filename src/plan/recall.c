/* Remembers pictures from one plan to the next. */
#include "base/id.h"
#include "plan/hashes.h"
#include "plan/planner.h"

#include <stdlib.h>

/* A picture that is drawn again and again would else have each plan built twice. */
#define LONG_WANT 60

static void finish_memo(Memo *memo)
{
    free(memo->stamps.items);
    free(memo->images.items);
}

void recall_begin(Recall *recall)
{
    recall->turn++;
    for (size_t i = recall->memos.count; i-- > 0;) {
        Memo *memo = &recall->memos.items[i];
        if (memo->used_in + TURNS_KEPT >= recall->turn)
            continue;
        finish_memo(memo);
        uint64_t key = memo->key;
        *memo = recall->memos.items[--recall->memos.count];
        map_find(&recall->indices, memo->key)->index = i;
        map_remove(&recall->indices, map_find(&recall->indices, key));
    }
}

void recall_want(Recall *recall, uint32_t index, bool for_long)
{
    recall->memos.items[index].wanted_until = recall->turn + (for_long ? LONG_WANT : 0);
    recall->lacks_items = true;
}

void recall_want_all(Recall *recall)
{
    for (size_t i = 0; i < recall->memos.count; i++)
        if (recall->memos.items[i].used_in == recall->turn)
            recall_want(recall, (uint32_t)i, true);
}

void recall_finish(Recall *recall)
{
    for (size_t i = 0; i < recall->memos.count; i++)
        finish_memo(&recall->memos.items[i]);
    free(recall->memos.items);
    free(recall->hashes.items);
    map_finish(&recall->indices);
}

/* All that its items depend on. The rest of a clip follows from its area. */
static uint64_t key_of(const Planner *planner, const PictureOp *op)
{
    const DrawState *state = &planner->state;
    const struct {
        Matrix matrix;
        Area clip;
        double x, y;
        uint64_t picture, frame;
    } all = {state->matrix,
             state->clip.area,
             op->x,
             op->y,
             op->picture->id * 2 + planner_is_blank(planner),
             pack_pair(planner->frame.width, planner->frame.height)};
    return hash_key(hash_bytes(0, &all, sizeof all));
}

/* NULL the first time. */
static Memo *find_memo(Recall *recall, uint64_t key)
{
    MapEntry *entry = map_find(&recall->indices, key);
    if (entry) {
        recall->memos.items[entry->index].used_in = recall->turn;
        return &recall->memos.items[entry->index];
    }
    size_t count = recall->memos.count;
    if (!(count >> ITEM_IMAGE_BITS) && ARRAY_RESERVE(&recall->memos, count + 1) &&
        (entry = map_insert(&recall->indices, key))) {
        entry->index = recall->memos.count++;
        recall->memos.items[count] = (Memo){.key = key, .used_in = recall->turn};
    }
    return NULL;
}

bool recall_picture(Planner *planner, const PictureOp *op)
{
    Recall *recall = &planner->plan->recall;
    if (!planner->frame.is_repeated || planner_find_scope(planner, SCOPE_PICTURE))
        return false;
    Memo *memo = find_memo(recall, key_of(planner, op));
    if (!memo || memo->wanted_until >= recall->turn)
        return false;
    if (!memo->layer_key) {
        memo->images.count = 0;
        planner->noting = (Noting){memo, planner->plan->items.count, planner->scopes.count, id_next(), planner->folds};
        return false;
    }
    for (const Sampled *image = memo->images.items; image && image < memo->images.items + memo->images.count; image++)
        planner_find_image(planner, image->content, image->level, &(uint32_t){0});
    planner_append(
        planner, &(Item){.kind = ITEM_RECALLED, .bounds = memo->area, .image = (uint32_t)(memo - recall->memos.items)});
    planner->drawn.bounds = pixel_rect_union(planner->drawn.bounds, memo->area);
    planner->drawn.draws += 2;
    planner->drawn.recalled += memo->item_count - 1;
    planner->recalled_results += memo->results;
    planner->plan->has_pictures = true;
    filter_fold(planner);
    return true;
}

void recall_note_image(Planner *planner, PlanImage *image)
{
    Memo *memo = planner->noting.memo;
    if (!memo || image->noted_in == planner->noting.id)
        return;
    image->noted_in = planner->noting.id;
    if (planner_require_memory(planner, ARRAY_RESERVE(&memo->images, memo->images.count + 1)))
        memo->images.items[memo->images.count++] = (Sampled){image->content, image->level};
}

static void fill_memo(Plan *plan, Memo *memo, const Item *first, size_t count)
{
    if (!ARRAY_RESERVE(&plan->recall.hashes, count) || !ARRAY_RESERVE(&memo->stamps, count))
        return;
    uint64_t *hashes = plan->recall.hashes.items;
    memo->stamps.count = 0;
    memo->item_count = count;
    memo->results = 0;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = plan_hash_item(plan, first + i);
        memo->results += first[i].from_layer ? pixel_rect_area(plan->layers.items[first[i].image].area) : 0;
        if (first[i].kind != ITEM_PICTURE)
            memo->stamps.items[memo->stamps.count++] =
                (Stamp){first[i].bounds, plan_hash_place(hashes[i], first + i, plan->area)};
    }
    memo->area = first->area;
    memo->layer_key = plan_hash_picture(first, hashes);
}

void recall_note_picture(Planner *planner)
{
    const Noting noting = planner->noting;
    Plan *plan = planner->plan;
    if (!noting.memo || noting.scopes != planner->scopes.count || planner->error.code)
        return;
    planner->noting.memo = NULL;
    const Item *first = plan->items.count > noting.begin ? &plan->items.items[noting.begin] : NULL;
    if (first && planner->folds == noting.folds && item_begins_picture(first) &&
        picture_item_count(first) == plan->items.count - noting.begin)
        fill_memo(plan, noting.memo, first, picture_item_count(first));
    if (!noting.memo->layer_key)
        noting.memo->wanted_until = plan->recall.turn + LONG_WANT;
}
