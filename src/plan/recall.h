/*
 * What a planner remembers of the pictures that stay where they are. Such a picture becomes one item, from which its
 * share of the tiles' hashes and the key of its cached layer follow. It is planned again only when it has to be drawn.
 */
#pragma once

#include "base/array.h"
#include "base/map.h"
#include "base/rect.h"
#include "content/content.h"

/* What an item adds to the hashes of the tiles that it touches. */
typedef struct {
    PixelRect bounds;
    uint64_t hash;
} Stamp;

typedef struct {
    Content *content; /* the picture's */
    int level;
} Sampled;

/* Of one picture under one transform and clip. */
typedef struct {
    uint64_t key, used_in;
    uint64_t wanted_until; /* the last turn in which its items are needed */
    uint64_t layer_key;    /* 0 while the rest is not known */
    PixelRect area;
    size_t item_count;
    int64_t results; /* pixels of the layers that its items sample, each as often as it is */
    ARRAY(Stamp) stamps;
    ARRAY(Sampled) images; /* apart from the stock's */
} Memo;

/* Zeroed, it is empty. */
typedef struct {
    ARRAY(Memo) memos;
    Map indices;
    uint64_t turn;
    bool lacks_items; /* the plan has to be built again */
    ARRAY(uint64_t) hashes;
} Recall;

/* Starts a turn, and forgets the pictures that have moved or gone. */
void recall_begin(Recall *recall);

/* The plan that is built next has this picture's items. With `for_long`, so have some more. */
void recall_want(Recall *recall, uint32_t index, bool for_long);

/* The same, for long, of all that this turn has met. */
void recall_want_all(Recall *recall);

void recall_finish(Recall *recall);
