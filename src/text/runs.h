/* Dividing a line into runs that can each be shaped at once. */
#pragma once

#include "text/face.h"

typedef struct {
    Face *face; /* NULL if the machine has no font */
    uint32_t start, end;
    hb_script_t script;
    int8_t level;       /* of embedding: an odd one runs from right to left */
    bool is_uppercased; /* for made-up small capitals */
} Run;

typedef ARRAY(Run) Runs;

/* Replaces the runs with those of the text, from left to right. */
void runs_find(Runs *runs, Font *font, const TextStyle *style, const uint32_t *text, size_t count);

/* The features that give the face such capitals. There are none if it lacks them, and never more than two. */
size_t caps_features(const Face *face, FontCaps caps, hb_tag_t features[2]);
