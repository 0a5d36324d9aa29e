/* Makes the pipelines, layers, strips and uploads that a schedule needs. */
#include "backend/vulkan/painter.h"

#include "base/error.h"
#include "base/thread.h"

#include <stdlib.h>
#include <string.h>

/* Layers grow in steps, so that a group that moves or swells does not remake its image on every frame. */
#define LAYER_STEP 128
#define FRAMES_PER_TRIM 120
#define LEAST_BUFFER (1024 * sizeof(Item))

/* A frame with more is left to the CPU executor, which holds only one band's strips at a time. */
#define MAX_COVERAGE ((uint64_t)256 << 20)

static bool fit_layer(Painter *painter, size_t depth, PixelRect area)
{
    Cache *cache = painter->cache;
    if (!ARRAY_RESERVE(&painter->layers, depth + 1) || !ARRAY_RESERVE(&painter->easels, depth + 2))
        return device_fail_full(cache->device);
    while (painter->layers.count <= depth)
        painter->layers.items[painter->layers.count++] = (DeviceImage){0};
    painter->layers_used = MAX(painter->layers_used, depth + 1);
    DeviceImage *layer = &painter->layers.items[depth];
    int width = pixel_rect_width(area), height = pixel_rect_height(area);
    if (width <= layer->width && height <= layer->height)
        return true;
    ImageShape shape = {MAX(ROUND_UP(width, LAYER_STEP), layer->width),
                        MAX(ROUND_UP(height, LAYER_STEP), layer->height), PIXEL_FORMAT, LAYER_USAGE, VK_NULL_HANDLE};
    device_image_finish(layer, cache->device);
    return device_image_init(layer, cache->device, cache->pipelines, &shape);
}

/* What an item needs of its shader. */
static unsigned traits_of(const Item *item)
{
    static const unsigned traits[] = {
        [ITEM_BOX] = TRAIT_EDGES,
        [ITEM_BLIT] = TRAIT_UNFILTERED,
        [ITEM_NEAREST] = TRAIT_UNFILTERED | TRAIT_EDGES,
        [ITEM_LINEAR] = TRAIT_FILTERED | TRAIT_EDGES,
        [ITEM_PATTERN] = TRAIT_PATTERNS,
        [ITEM_AXIAL] = TRAIT_RAMPS,
        [ITEM_RADIAL] = TRAIT_RAMPS,
        [ITEM_CONIC] = TRAIT_RAMPS,
        [ITEM_BLUR] = TRAIT_BLURS,
        [ITEM_RECOLOR] = TRAIT_RECOLORS,
        [ITEM_RECOLOR_LINEAR] = TRAIT_RECOLORS,
        [ITEM_GROUP_END] = TRAIT_UNFILTERED | TRAIT_LAYERS,
        [ITEM_PICTURE] = 0,
    };
    return traits[item->kind];
}

static Shader shader_of(const Item *item)
{
    bool is_effect = needs_target(item) || (item->kind >= ITEM_BLUR && item->kind <= ITEM_RECOLOR_LINEAR);
    return item->is_shaped ? SHADER_SHAPES : is_effect ? SHADER_EFFECTS : SHADER_BOXES;
}

/* A software device runs every branch of a shader, so it gets one with only those that are taken. */
static unsigned choose_box_traits(const Painter *painter)
{
    const Schedule *schedule = &painter->schedule;
    if (!gpu_is_software(painter->cache->device->gpu))
        return ALL_OTHER_TRAITS;
    unsigned traits = 0;
    for (size_t i = 0; i <= schedule->passes.count; i++) {
        const Pass *pass = i < schedule->passes.count ? &schedule->passes.items[i] : &schedule->frame;
        for (size_t j = 0; j < pass->count; j++)
            if (!j || item_mode(&pass->items[j]) != item_mode(&pass->items[j - 1]))
                traits |= shader_of(&pass->items[j]) == SHADER_BOXES ? traits_of(&pass->items[j]) : 0;
    }
    return traits;
}

Variant painter_variant(const Painter *painter, const Item *item)
{
    const Cache *cache = painter->cache;
    Shader shader = shader_of(item);
    if (shader == SHADER_EFFECTS)
        return variant_of(shader, needs_target(item) ? 0 : traits_of(item), RELUME_COPY);
    unsigned traits = shader == SHADER_BOXES                ? painter->box_traits
                      : gpu_is_software(cache->device->gpu) ? traits_of(item)
                                                            : ALL_OTHER_TRAITS;
    if (item_has_image(item) && !item->from_layer &&
        cache_keeps_blocks(cache, painter->schedule.plan->images.items[item->image].content))
        traits |= TRAIT_BLOCKS;
    return variant_of(shader, traits, needs_eraser(item) ? RELUME_LIGHTER : item->blend);
}

static bool survey_window(Painter *painter, const Pass *pass, PixelRect window)
{
    bool *is_wanted = painter->cache->pipelines->is_wanted;
    size_t depth = 0;
    for (size_t i = 0; i < pass->count; i++) {
        const Item *item = &pass->items[i];
        PixelRect part = pixel_rect_intersection(item->bounds, window);
        if (pixel_rect_is_empty(part))
            continue;
        if (item->kind == ITEM_GROUP_BEGIN) {
            if (!fit_layer(painter, depth++, part))
                return false;
            continue;
        }
        if (needs_target(item) && !fit_layer(painter, depth, part))
            return false;
        depth -= item->kind == ITEM_GROUP_END;
        size_t alike = count_alike(item, pass->items + pass->count, window);
        painter->item_count += alike;
        i += alike - 1;
        is_wanted[painter_variant(painter, item)] = true;
        if (!item->is_shaped)
            continue;
        is_wanted[SHAPE_ERASER] |= needs_eraser(item);
        Cut *cut = ARRAY_PUSH(&painter->coverage.cuts);
        if (!cut)
            return device_fail_full(painter->cache->device);
        *cut = (Cut){.item = item, .part = part};
    }
    return true;
}

static bool survey(Painter *painter)
{
    Pipelines *pipelines = painter->cache->pipelines;
    memset(pipelines->is_wanted, 0, sizeof pipelines->is_wanted);
    painter->box_traits = choose_box_traits(painter);
    painter->item_count = painter->coverage.cuts.count = 0;
    for (size_t i = 0; i < count_windows(&painter->schedule); i++) {
        PixelRect window;
        const Pass *pass = window_at(&painter->schedule, i, &window);
        if (!survey_window(painter, pass, window))
            return false;
    }
    return true;
}

static bool prepare_buffer(Painter *painter)
{
    Cache *cache = painter->cache;
    Device *device = cache->device;
    Coverage *coverage = &painter->coverage;
    size_t size = painter->item_count * sizeof(Item);
    uint64_t most = MIN(MIN(device->budget, MAX_COVERAGE), device->gpu->properties.limits.maxStorageBufferRange);
    if ((coverage->cuts.count && size > most) ||
        !coverage_make(coverage, &painter->schedule, painter->crew, (size_t)(most - MIN(size, most))))
        return thread_is_interrupted() ? !FAIL_INTERRUPTED(&cache->failure) : device_fail_full(device);
    size += coverage->alpha_count + coverage->span_count * sizeof(Span);
    return buffer_reserve(&painter->frame, device, MAX(size, LEAST_BUFFER),
                          VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) &&
           (!coverage->cuts.count || buffer_describe(&painter->frame, device, cache->pipelines));
}

bool painter_prepare(Painter *painter)
{
    Cache *cache = painter->cache;
    Device *device = cache->device;
    const Plan *plan = painter->schedule.plan;
    if (!ARRAY_RESERVE(&painter->easels, 1) || !ARRAY_RESERVE(&painter->residents, plan->images.count))
        return device_fail_full(device);
    if (++painter->frames == FRAMES_PER_TRIM)
        painter_trim(painter);
    if (!survey(painter))
        return false;
    ImageShape blank = {1, 1, PIXEL_FORMAT, VK_IMAGE_USAGE_SAMPLED_BIT, VK_NULL_HANDLE};
    /* Shaders are compiled while the shapes are rasterised and the textures uploaded. */
    bool compiles = pipelines_begin(cache->pipelines, device);
    bool is_ready = (painter->blank.handle || device_image_init(&painter->blank, device, cache->pipelines, &blank)) &&
                    prepare_buffer(painter) && cache_prepare(cache, plan, painter->residents.items);
    return (!compiles || pipelines_await(device)) && is_ready;
}

void painter_trim(Painter *painter)
{
    while (painter->layers.count > painter->layers_used)
        device_image_finish(&painter->layers.items[--painter->layers.count], painter->cache->device);
    painter->layers_used = 0;
    painter->frames = 0;
}

void painter_shed(Painter *painter)
{
    painter->layers_used = 0;
    painter_trim(painter);
    buffer_finish(&painter->frame, painter->cache->device);
    coverage_finish(&painter->coverage);
}

void painter_finish(Painter *painter)
{
    painter_shed(painter);
    device_image_finish(&painter->blank, painter->cache->device);
    schedule_finish(&painter->schedule);
    free(painter->layers.items);
    free(painter->easels.items);
    free(painter->residents.items);
}
