/* The images that one target's layers are drawn in: those that are kept for the next frame, and spare ones. */
#pragma once

#include "base/list.h"
#include "base/map.h"

/* An executor extends it with the pixels. It may be larger than the layer in its corner. */
typedef struct {
    Link link;
    int32_t width, height;
    uint64_t key; /* of the layer that it keeps, or 0 */
    uint64_t used_in;
} Sheet;

typedef struct Stash Stash;

typedef struct {
    Sheet *(*create)(Stash *stash, int32_t width, int32_t height); /* NULL if there is no room */
    void (*destroy)(Stash *stash, Sheet *sheet);
} SheetOps;

/* Zeroed and given its table and its budget, it is ready. */
struct Stash {
    const SheetOps *ops;
    uint64_t budget, size; /* of what stays between frames, and of all that it has now */
    uint64_t frame;
    Map keys;
    List kept, spare, lent;
    Map pictures, earlier_pictures; /* the keys of those in this frame and in the last */
};

/* The sheet that keeps a layer, which then stays for another frame, or NULL. */
Sheet *stash_find(Stash *stash, uint64_t key);

/* A sheet to draw in, or NULL. With a key, it is kept. */
Sheet *stash_take(Stash *stash, int32_t width, int32_t height, uint64_t key);

/* Lets a later layer of this frame have a sheet, unless it is kept. */
void stash_give_back(Stash *stash, Sheet *sheet);

/* Notes a picture of this frame, and says whether the last had it too. */
bool stash_note_picture(Stash *stash, uint64_t key);

/* Frees a sheet that this frame does not use, if there is one. */
bool stash_evict(Stash *stash);

/* Frees what the frame did not use, and what passes the budget. Unless it `was_drawn`, that is everything. */
void stash_end_frame(Stash *stash, bool was_drawn);

/* Frees everything, and leaves it ready. */
void stash_clear(Stash *stash);
