/* What the parts of the builder share. */
#pragma once

#include "base/map.h"
#include "picture/drawing.h"

struct RelumeBuilder {
    ARRAY(uint8_t) ops;
    ARRAY(RelumeTextureId) textures;
    Map slots;               /* descriptor to its index in `textures` */
    RelumeTextureId last_id; /* these two spare a run of one texture that map */
    uint32_t last_slot;
    ARRAY(BoundTexture) bound; /* for each of those, if they come from builder_bind */
    ARRAY(RelumePicture *) pictures;
    ARRAY(ChildScene) children;
    ARRAY(Outline *) outlines;
    Map kept; /* the id of each of those, to its index */
    ARRAY(Loan) loans;
    size_t weight, bulk;
    int depth, deepest;
    RelumePath scratch;
    RelumeError error;
};

/* Whether the call may go on: there is a builder, it has no error yet, and `valid` holds. */
bool builder_require(RelumeBuilder *builder, bool valid, const char *complaint);

/* These give false or NULL once they have set the builder's error. */
bool builder_require_memory(RelumeBuilder *builder, bool allocated);
bool builder_add_weight(RelumeBuilder *builder, size_t weight);
bool builder_find_slot(RelumeBuilder *builder, RelumeTextureId id, uint32_t *slot);

/* Appends an operation, which may be a push, and returns the `extra` bytes that follow its payload. */
uint8_t *builder_append(RelumeBuilder *builder, OpKind kind, const void *payload, size_t payload_size, size_t extra);
