/* Decides in which forms a display's textures are held, so that their backups take little memory. Render thread. */
#pragma once

#include "texture/manager.h"

typedef struct {
    uint64_t recovery_memory;
    int64_t due_at; /* NEVER once all is as it should be */
    size_t loaded;  /* about how many bytes of its textures are decoded in memory */
    size_t fresh;   /* those among them that have come since the last round */
    size_t freed;   /* since memory was last given back to the system */
    bool has_chores;
} Upkeep;

/* Something has changed, and `loaded` more bytes are decoded in memory. */
void upkeep_note(RelumeDisplay *display, size_t loaded);

/* The reverse, for content that nothing on the display uses any more. */
void upkeep_note_gone(RelumeDisplay *display, const Content *content);

/* Does a round if one is due, and returns when the next is. */
int64_t upkeep_tick(RelumeDisplay *display);

/* Frees the memory of a texture that wants no backup, if the device can hold it alone. It may recover from a loss. */
void upkeep_shed(RelumeDisplay *display, Texture *texture);

/* Undoes that, for a call that has its claim. If the device is lost first, the texture is blank. */
RelumeStatus upkeep_reclaim(RelumeDisplay *display, Texture *texture, RelumeError *error);

/* In chores.c: the slow parts, which the host's keeper does in batches. */
typedef enum { CHORE_LOAD, CHORE_PACK, CHORE_SPILL } ChoreKind;
typedef struct Chores Chores;

/* Starts `*chores` if it is NULL. A batch that is full leaves the rest to the round after it. */
void chores_add(RelumeDisplay *display, Chores **chores, ChoreKind kind, Content *content);

/* `chores` may be NULL. With `trims`, freed memory then goes back to the system. */
void chores_start(RelumeDisplay *display, Chores *chores, bool trims);
