/* Records a plan as render passes of instanced quads. Instance i is item i. */
#include "backend/vulkan/painter.h"

#include <stdlib.h>

/* Layers grow in steps, so that a group that moves or swells does not remake its image on every frame. */
#define LAYER_STEP 128
#define FRAMES_PER_TRIM 120

/* A run of items that one draw call takes. */
typedef struct {
    Painter *painter;
    Device *device;
    const Pipelines *pipelines;
    VkPipeline pipeline;
    const DeviceImage *sampled;
    uint32_t first;
} Batch;

static bool fit_layer(Painter *painter, DeviceImage *layer, PixelRect bounds)
{
    Cache *cache = painter->cache;
    int width = bounds.x1 - bounds.x0, height = bounds.y1 - bounds.y0;
    if (width <= layer->width && height <= layer->height)
        return true;
    ImageShape shape = {MAX(ROUND_UP(width, LAYER_STEP), layer->width),
                        MAX(ROUND_UP(height, LAYER_STEP), layer->height), PIXEL_FORMAT,
                        VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT, VK_NULL_HANDLE};
    device_image_finish(layer, cache->device);
    return device_image_init(layer, cache->device, cache->pipelines, &shape);
}

static bool prepare_layers(Painter *painter, const Plan *plan)
{
    for (; painter->layers.count < (size_t)plan->group_depth; painter->layers.count++)
        painter->layers.items[painter->layers.count] = (DeviceImage){0};
    size_t depth = 0;
    for (size_t i = 0; plan->group_depth && i < plan->items.count; i++) {
        const Item *item = &plan->items.items[i];
        if (item->kind == ITEM_GROUP_END)
            depth--;
        else if (item->kind == ITEM_GROUP_BEGIN && !fit_layer(painter, &painter->layers.items[depth++], item->bounds))
            return false;
    }
    return true;
}

/* A software device runs every branch of a shader, so it gets one with only those that the plan takes. */
static uint64_t choose_variants(Painter *painter, const Plan *plan)
{
    static const unsigned needs[] = {
        [ITEM_BOX] = TRAIT_EDGES,
        [ITEM_MASK] = TRAIT_MASK,
        [ITEM_BLIT] = TRAIT_UNFILTERED,
        [ITEM_NEAREST] = TRAIT_UNFILTERED | TRAIT_EDGES,
        [ITEM_LINEAR] = TRAIT_FILTERED | TRAIT_EDGES,
        [ITEM_GROUP_END] = TRAIT_UNFILTERED,
    };
    Device *device = painter->cache->device;
    bool is_software = gpu_is_software(device->gpu), has_blocks = false;
    unsigned traits = is_software ? 0 : TRAIT_UNFILTERED | TRAIT_FILTERED | TRAIT_EDGES;
    for (size_t i = 0; (is_software || plan->group_depth) && i < plan->items.count; i++)
        traits |= needs[plan->items.items[i].kind];
    for (size_t i = 0; i < plan->images.count; i++)
        has_blocks |= cache_keeps_blocks(painter->cache, plan->images.items[i].content);
    painter->traits = traits & ~(unsigned)TRAIT_MASK;
    return (uint64_t)(plan->items.count > 0) << painter->traits |
           (uint64_t)has_blocks << (painter->traits | TRAIT_BLOCKS) |
           (uint64_t)(traits != painter->traits) << (TRAIT_MASK | TRAIT_EDGES);
}

bool painter_prepare(Painter *painter, const Plan *plan)
{
    Cache *cache = painter->cache;
    Device *device = cache->device;
    size_t depth = (size_t)plan->group_depth;
    if (!ARRAY_RESERVE(&painter->layers, depth) || !ARRAY_RESERVE(&painter->passes, depth + 1) ||
        !ARRAY_RESERVE(&painter->residents, plan->images.count))
        return device_fail_full(device);
    if (++painter->frames == FRAMES_PER_TRIM)
        painter_trim(painter);
    painter->layers_used = MAX(painter->layers_used, depth);
    cache_begin(cache, plan);
    ImageShape blank = {1, 1, PIXEL_FORMAT, VK_IMAGE_USAGE_SAMPLED_BIT, VK_NULL_HANDLE};
    /* Shaders are compiled while the textures are uploaded. */
    bool compiles = pipelines_begin(cache->pipelines, device, choose_variants(painter, plan));
    bool is_ready = (painter->blank.handle || device_image_init(&painter->blank, device, cache->pipelines, &blank)) &&
                    prepare_layers(painter, plan) &&
                    buffer_reserve(&painter->instances, device, MAX(plan->items.count, 1024) * sizeof(Item),
                                   VK_BUFFER_USAGE_VERTEX_BUFFER_BIT) &&
                    cache_prepare(cache, plan, painter->residents.items);
    return (!compiles || pipelines_await(device)) && is_ready;
}

/* Draws the items before `next`. */
static void flush(Batch *batch, uint32_t next)
{
    if (next > batch->first)
        batch->device->vk.CmdDraw(batch->device->commands, 4, next - batch->first, 0, batch->first);
    batch->first = next;
}

static void use_pipeline(Batch *batch, uint32_t item, VkPipeline pipeline)
{
    if (pipeline == batch->pipeline)
        return;
    flush(batch, item);
    batch->device->vk.CmdBindPipeline(batch->device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
    batch->pipeline = pipeline;
}

static void use_image(Batch *batch, uint32_t item, const DeviceImage *image)
{
    if (image == batch->sampled)
        return;
    flush(batch, item);
    batch->device->vk.CmdBindDescriptorSets(batch->device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                            batch->pipelines->layout, 0, 1, &image->set, 0, NULL);
    batch->sampled = image;
}

/* With no `clear`, it carries on where the image's last pass stopped. */
static void begin_pass(Batch *batch, const Pass *pass, const Pixel *clear)
{
    Device *device = batch->device;
    PixelRect bounds = pass->bounds;
    VkRect2D area = {{0, 0}, {(uint32_t)(bounds.x1 - bounds.x0), (uint32_t)(bounds.y1 - bounds.y0)}};
    VkClearValue value = {0};
    static const int shifts[4] = {16, 8, 0, 24};
    for (int i = 0; clear && i < 4; i++)
        value.color.float32[i] = (float)(*clear >> shifts[i] & 0xff) / 255;
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = clear ? batch->pipelines->clearing : batch->pipelines->resuming,
                                  .framebuffer = pass->image->framebuffer,
                                  .renderArea = area,
                                  .clearValueCount = clear ? 1 : 0,
                                  .pClearValues = &value};
    VkViewport viewport = {0, 0, (float)area.extent.width, (float)area.extent.height, 0, 1};
    PassConstants constants = {{bounds.x0, bounds.y0}, {2 / viewport.width, 2 / viewport.height}};

    device_image_use(pass->image, device, USE_DRAW);
    device->vk.CmdBeginRenderPass(device->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    device->vk.CmdSetViewport(device->commands, 0, 1, &viewport);
    device->vk.CmdSetScissor(device->commands, 0, 1, &area);
    device->vk.CmdPushConstants(device->commands, batch->pipelines->layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                                sizeof constants, &constants);
}

static void end_pass(Batch *batch, uint32_t next)
{
    flush(batch, next);
    batch->device->vk.CmdEndRenderPass(batch->device->commands);
}

static void begin_group(Batch *batch, uint32_t index, const Item *item)
{
    Painter *painter = batch->painter;
    end_pass(batch, index);
    batch->first = index + 1;
    /* The layer may still be bound from the last group, and must not be while it is drawn into. */
    use_image(batch, index + 1, &painter->blank);
    size_t depth = painter->passes.count++;
    painter->passes.items[depth] = (Pass){&painter->layers.items[depth - 1], item->bounds};
    begin_pass(batch, &painter->passes.items[depth], &(Pixel){0});
}

/* Turns the item into a blit of the layer. */
static void end_group(Batch *batch, uint32_t index, Item *item)
{
    Painter *painter = batch->painter;
    const Pass *group = &painter->passes.items[--painter->passes.count];
    end_pass(batch, index);
    device_image_use(group->image, batch->device, USE_SAMPLE);
    begin_pass(batch, group - 1, NULL);
    use_image(batch, index, group->image);
    item->texels = pixel_rect(0, 0, item->bounds.x1 - item->bounds.x0, item->bounds.y1 - item->bounds.y0);
    item->du_dx = item->dv_dy = 1;
}

void painter_record(Painter *painter, const Plan *plan, DeviceImage *target)
{
    Device *device = painter->cache->device;
    Batch batch = {.painter = painter, .device = device, .pipelines = painter->cache->pipelines};
    painter->passes.items[0] = (Pass){target, pixel_rect(0, 0, plan->width, plan->height)};
    painter->passes.count = 1;
    device_image_use(&painter->blank, device, USE_SAMPLE);
    begin_pass(&batch, painter->passes.items, &plan->background);
    use_image(&batch, 0, &painter->blank);
    device->vk.CmdBindVertexBuffers(device->commands, 0, 1, &painter->instances.handle, &(VkDeviceSize){0});

    Item *instances = painter->instances.data;
    uint32_t count = (uint32_t)plan->items.count;
    for (uint32_t i = 0; i < count; i++) {
        Item item = plan->items.items[i];
        unsigned traits = item.kind == ITEM_MASK ? TRAIT_MASK | TRAIT_EDGES : painter->traits;
        if (item_has_image(&item)) {
            const Resident *resident = painter->residents.items[item.image];
            int x = resident->place.x0, y = resident->place.y0;
            use_image(&batch, i, &resident->page->image);
            item.texels = pixel_rect(item.texels.x0 + x, item.texels.y0 + y, item.texels.x1 + x, item.texels.y1 + y);
            if (resident->compressed) {
                const Image *image = &plan->images.items[item.image].content->image;
                item.image =
                    (image->premultiplied ? 0 : STRAIGHT_TEXELS) | (image->format == IMAGE_BC3 ? ALPHA_BLOCKS : 0);
                traits |= TRAIT_BLOCKS;
            }
        } else if (item.kind == ITEM_GROUP_BEGIN) {
            begin_group(&batch, i, &item);
            continue;
        } else if (item.kind == ITEM_GROUP_END) {
            end_group(&batch, i, &item);
        }
        use_pipeline(&batch, i, batch.pipelines->variants[traits]);
        instances[i] = item;
    }
    end_pass(&batch, count);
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
    buffer_finish(&painter->instances, painter->cache->device);
}

void painter_finish(Painter *painter)
{
    painter_shed(painter);
    device_image_finish(&painter->blank, painter->cache->device);
    free(painter->layers.items);
    free(painter->passes.items);
    free(painter->residents.items);
}
