/* What the parts that read a picture file share. */
#pragma once

#include "picture/format.h"

#include <zstd.h>

/* It has one of the three. */
typedef struct {
    Content *content;
    RelumePicture *picture;
    Outline *outline;
} Record;

/* It keeps its first error, and from then on reads nothing, so the callers need check only before they use a value. */
typedef struct {
    ZSTD_DCtx *decompressor;
    ZSTD_inBuffer input;
    bool frame_ended;
    uint64_t left; /* of the body */
    ARRAY(Record) records;
    ARRAY(BoundTexture) slots; /* of the picture being read, whose descriptors count from 1 along them */
    ARRAY(uint8_t) scratch[3]; /* for the arrays of one operation */
    size_t scenes_size;
    RelumeBuilder *builder;
    RelumeError error;
} Reader;

/* Whether there is no error so far and the condition is true. If it is not, these set the error. */
bool reader_expect(Reader *reader, bool holds, const char *damage);
bool expect_memory(Reader *reader, bool allocated);
bool expect_bytes(Reader *reader, uint64_t size);

/* Fills as much of `out` as the frame still holds. */
void decompress(Reader *reader, ZSTD_outBuffer *out);

/* After an error these give false, zero or NULL. */
bool take(Reader *reader, void *bytes, size_t size);
uint8_t take_byte(Reader *reader);
uint32_t take_word(Reader *reader);
uint8_t take_up_to(Reader *reader, uint8_t most);
Record take_reference(Reader *reader);

/* Makes a scratch array that large, once the body is known to hold `size` bytes. */
void *reserve_scratch(Reader *reader, int index, uint64_t size, size_t memory);

/* It lies in the first scratch array. */
PathView take_path(Reader *reader);

/* In read_ops.c: gives one operation to the builder. */
void read_op(Reader *reader, uint8_t code);
