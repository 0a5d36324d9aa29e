/* The parts of a picture's images that it can draw. */
#include "picture/crops.h"

#include "geometry/areas.h"
#include "picture/shapes.h"

#include <math.h>
#include <stdlib.h>

/* The planner takes a source that starts a negligible way before a texel to start there. */
#define SNAP (10 * NEGLIGIBLE)

/* Of one content. The keys of the map are PixelRects of its first level. */
typedef struct {
    bool is_whole;
    Map rects;
} Parts;

_Static_assert(sizeof(PixelRect) == sizeof(uint64_t), "a rectangle is its own key");

static Parts *parts_of(Crops *crops, const Content *content)
{
    MapEntry *entry = map_find(&crops->parts, content->id);
    if (!entry && (entry = map_insert(&crops->parts, content->id)))
        entry->pointer = calloc(1, sizeof(Parts));
    return entry ? entry->pointer : NULL;
}

/* With no source, it is all of the content. */
static bool add_part(Crops *crops, const Content *content, const RelumeRect *source)
{
    Parts *parts = parts_of(crops, content);
    if (!parts)
        return false;
    parts->is_whole |= !source;
    if (parts->is_whole)
        return true;
    double x0 = MAX(0, source->x), x1 = MIN(content->width, source->x + source->width);
    double y0 = MAX(0, source->y), y1 = MIN(content->height, source->y + source->height);
    if (!(x0 < x1 && y0 < y1))
        return true;
    PixelRect rect = pixel_rect((int)x0, (int)y0, (int)MIN(content->width, MAX(ceil(x1), floor(x0 + SNAP) + 1)),
                                (int)MIN(content->height, MAX(ceil(y1), floor(y0 + SNAP) + 1)));
    parts->is_whole = pixel_rect_area(rect) == (int64_t)content->width * content->height;
    uint64_t key;
    memcpy(&key, &rect, sizeof key);
    return map_find(&parts->rects, key) || map_insert(&parts->rects, key);
}

static bool add_sprites(Crops *crops, const Content *content, RelumeSprites sprites)
{
    if (!sprites.sources)
        return add_part(crops, content, NULL);
    for (const float *at = sprites.sources; at < sprites.sources + 4 * sprites.count; at += 4)
        if (!add_part(crops, content, &(RelumeRect){at[0], at[1], at[2], at[3]}))
            return false;
    return true;
}

static bool add_op(Crops *crops, const Op *op, const Slots *slots)
{
    if (op->kind == OP_TEXTURE) {
        const TextureOp *texture = op_payload(op);
        return add_part(crops, slots_find(slots, texture->slot)->content,
                        texture->has_source ? &texture->source : NULL);
    }
    if (op->kind == OP_SPRITES) {
        const SpritesOp *sprites = op_payload(op);
        return add_sprites(crops, slots_find(slots, sprites->slot)->content, sprites_of(sprites));
    }
    const Paint *paint = op->kind == OP_SHAPE ? shape_parts(op_payload(op)).paint : NULL;
    return !paint || paint->kind != PAINT_PATTERN ||
           add_part(crops, slots_find(slots, (uint32_t)paint->texture)->content, NULL);
}

static bool add_scene(Crops *crops, const RelumePicture *owner, const RelumeScene *scene, const Slots *slots)
{
    uint64_t id = id_within(owner, scene);
    if (map_find(&crops->seen, id))
        return true;
    bool is_added = map_insert(&crops->seen, id);
    for (size_t i = 0; is_added && scene == owner->scene && i < scene->picture_count; i++)
        is_added = crops_find(crops, scene->pictures[i]);
    for (size_t i = 0; is_added && i < scene->child_count; i++)
        is_added = add_scene(crops, owner, scene->children[i].scene, &(Slots){NULL, slots, scene->children[i].slots});
    for (const Op *op = scene_begin(scene); is_added && scene->texture_count && op != scene_end(scene);
         op = op_next(op))
        is_added = add_op(crops, op, slots);
    return is_added;
}

bool crops_find(Crops *crops, const RelumePicture *picture)
{
    return add_scene(crops, picture, picture->scene, &(Slots){picture->textures, NULL, NULL});
}

static int compare_tops(const void *a, const void *b)
{
    return ((const PixelRect *)a)->y0 - ((const PixelRect *)b)->y0;
}

/* A pass down one level, whose cells are texels or blocks. */
typedef struct {
    const PixelRect *rects; /* from the top down */
    size_t count;
    int16_t *ends; /* for each column, the row before which it is kept */
    uint8_t *row;
    ByteSink *sink;
    void *user;
} Sweep;

static void sweep_plane(const Sweep *sweep, const Image *image, int level, const uint8_t *bytes, size_t cell_size)
{
    const int side = image->format == IMAGE_PIXELS ? 1 : 4;
    const Bitmap *size = &image->levels[level].bitmap;
    int columns = (size->width + side - 1) / side, rows = (size->height + side - 1) / side;
    size_t row_size = (size_t)columns * cell_size, next = 0;
    memset(sweep->ends, 0, (size_t)columns * sizeof *sweep->ends);
    for (int y = 0; y < rows; y++, bytes += row_size) {
        for (; next < sweep->count; next++) {
            PixelRect texels = image_texels_within(image, sweep->rects[next], level);
            if (texels.y0 / side > y)
                break;
            int16_t end = (int16_t)(pixel_rect_is_empty(texels) ? 0 : (texels.y1 + side - 1) / side);
            for (int x = texels.x0 / side, right = (texels.x1 + side - 1) / side; x < right; x++)
                sweep->ends[x] = (int16_t)MAX(sweep->ends[x], end);
        }
        memcpy(sweep->row, bytes, row_size);
        for (int x = 0, first = 0; x <= columns; x++) {
            if (x < columns && sweep->ends[x] <= y)
                continue;
            if (first < x)
                memset(sweep->row + (size_t)first * cell_size, 0, (size_t)(x - first) * cell_size);
            first = x + 1;
        }
        sweep->sink(sweep->user, sweep->row, row_size);
    }
}

static void sweep_levels(const Sweep *sweep, const Image *image)
{
    size_t planes = image->format == IMAGE_ETC2_PAIR ? 2 : 1;
    size_t cell_size = image_level_size(image->format, 1, 1) / planes;
    for (int level = 0; level < image->level_count; level++) {
        RelumeBytes storage = image_storage(image, level);
        for (size_t plane = 0; plane < planes; plane++)
            sweep_plane(sweep, image, level, storage.data + plane * storage.size / planes, cell_size);
    }
}

bool crops_copy_levels(const Crops *crops, const Content *content, ByteSink *sink, void *user)
{
    const Image *image = &content->image;
    const MapEntry *entry = map_find(&crops->parts, content->id);
    const Parts *parts = entry ? entry->pointer : &(Parts){0};
    if (parts->is_whole) {
        for (int level = 0; level < image->level_count; level++)
            sink(user, image_storage(image, level).data, image_storage(image, level).size);
        return true;
    }
    PixelRect *rects = malloc((parts->rects.count + 1) * sizeof *rects);
    Sweep sweep = {rects,
                   0,
                   malloc((size_t)content->width * sizeof(int16_t)),
                   malloc(image_level_size(image->format, content->width, 1)),
                   sink,
                   user};
    bool has_memory = rects && sweep.ends && sweep.row;
    if (has_memory) {
        for (size_t i = 0; i < parts->rects.capacity; i++)
            if (parts->rects.entries[i].key)
                memcpy(&rects[sweep.count++], &parts->rects.entries[i].key, sizeof *rects);
        qsort(rects, sweep.count, sizeof *rects, compare_tops);
        sweep_levels(&sweep, image);
    }
    free(sweep.row);
    free(sweep.ends);
    free(rects);
    return has_memory;
}

void crops_finish(Crops *crops)
{
    for (size_t i = 0; i < crops->parts.capacity; i++) {
        Parts *parts = crops->parts.entries[i].key ? crops->parts.entries[i].pointer : NULL;
        if (parts)
            map_finish(&parts->rects);
        free(parts);
    }
    map_finish(&crops->parts);
    map_finish(&crops->seen);
}
