/* What tells one resource from another in a report. */
#pragma once

#include <stdlib.h>

/* Either may be NULL. */
typedef struct {
    char *label;
    char *origin; /* where the application made it */
} Tag;

/* Gives the strings up to a new owner. */
static inline Tag tag_take(Tag *tag)
{
    Tag taken = *tag;
    *tag = (Tag){0};
    return taken;
}

static inline void tag_finish(Tag *tag)
{
    free(tag->label);
    free(tag->origin);
    *tag = (Tag){0};
}
