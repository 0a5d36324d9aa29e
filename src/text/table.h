/* Reading the big-endian tables of a font. Whatever lies outside a table reads as zero. */
#pragma once

#include <hb.h>
#include <stddef.h>

/* From the start of a table, or of a record within it, to the table's end. */
typedef struct {
    const uint8_t *bytes;
    size_t size;
} Table;

static inline Table table_of(hb_blob_t *blob)
{
    unsigned size;
    const char *bytes = hb_blob_get_data(blob, &size);
    return (Table){(const uint8_t *)bytes, size};
}

static inline Table table_skip(Table table, size_t count)
{
    return count < table.size ? (Table){table.bytes + count, table.size - count} : (Table){0};
}

/* An unsigned number of `width` bytes. */
static inline uint32_t table_number(Table table, size_t at, size_t width)
{
    table = table_skip(table, at);
    uint32_t number = 0;
    for (size_t i = 0; i < width && width <= table.size; i++)
        number = number << 8 | table.bytes[i];
    return number;
}

/* What the offset at `at` points to. An offset of zero points to nothing. */
static inline Table table_follow(Table table, size_t at, size_t width)
{
    uint32_t offset = table_number(table, at, width);
    return offset ? table_skip(table, offset) : (Table){0};
}

/* A signed distance in font units. */
static inline double table_units(Table table, size_t at)
{
    return (int16_t)table_number(table, at, 2);
}

/* A signed number with 14 bits after the point. */
static inline double table_fraction(Table table, size_t at)
{
    return table_units(table, at) / 16384;
}
