/* Records a prepared schedule. It walks the windows and items just as painter.c surveyed them. */
#include "backend/vulkan/painter.h"

/* A run of instances that one draw call takes. */
typedef struct {
    Painter *painter;
    Device *device;
    const Pipelines *pipelines;
    VkPipeline pipeline;
    const DeviceImage *sampled;
    uint32_t first, count;

    Item *items; /* these two are in the frame's buffer */
    Span *spans;
    uint32_t item_count, span_count;
    const Cut *next_cut;
} Batch;

static void flush(Batch *batch)
{
    if (batch->count)
        batch->device->vk.CmdDraw(batch->device->commands, 4, batch->count, 0, batch->first);
    batch->count = 0;
}

static void bind_set(const Batch *batch, uint32_t index, const Descriptor *descriptor)
{
    batch->device->vk.CmdBindDescriptorSets(batch->device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                            batch->pipelines->layout, index, 1, &descriptor->set, 0, NULL);
}

static void use_image(Batch *batch, const DeviceImage *image)
{
    if (image == batch->sampled)
        return;
    flush(batch);
    bind_set(batch, SET_IMAGE, &image->descriptor);
    batch->sampled = image;
}

/* Instances that follow one another under one pipeline also do so in the buffer. */
static void add_instances(Batch *batch, Variant variant, uint32_t first, uint32_t count)
{
    VkPipeline pipeline = batch->pipelines->variants[variant];
    if (pipeline != batch->pipeline) {
        flush(batch);
        batch->device->vk.CmdBindPipeline(batch->device->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
        batch->pipeline = pipeline;
    }
    if (!batch->count)
        batch->first = first;
    batch->count += count;
}

/* A device clears a whole image more quickly than a part of one, and the rest of a layer is never read. */
static VkRect2D choose_render_area(const Easel *easel)
{
    PixelRect whole = pixel_rect(0, 0, easel->image->width, easel->image->height);
    return easel->is_layer && pixel_rect_area(whole) <= 2 * pixel_rect_area(easel->window)
               ? rect_of(whole, 0, 0)
               : rect_of(easel->window, easel->area.x0, easel->area.y0);
}

/* With no `clear`, it draws over what the image has. */
static void begin_pass(Batch *batch, const Easel *easel, const Pixel *clear)
{
    Device *device = batch->device;
    PixelRect area = easel->area;
    VkRect2D window = rect_of(easel->window, area.x0, area.y0);
    VkClearValue value = {0};
    static const int shifts[4] = {16, 8, 0, 24};
    for (int i = 0; clear && i < 4; i++)
        value.color.float32[i] = (float)(*clear >> shifts[i] & 0xff) / 255;
    unsigned kind = (clear ? PASS_CLEARS : 0) | (easel->is_layer ? PASS_ON_LAYER : 0);
    VkRenderPassBeginInfo info = {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                  .renderPass = batch->pipelines->passes[kind],
                                  .framebuffer = easel->image->framebuffer,
                                  .renderArea = choose_render_area(easel),
                                  .clearValueCount = clear ? 1 : 0,
                                  .pClearValues = &value};
    VkViewport viewport = {0, 0, (float)pixel_rect_width(area), (float)pixel_rect_height(area), 0, 1};
    PassConstants constants = {{area.x0, area.y0}, {2 / viewport.width, 2 / viewport.height}};

    /* The image may still be bound from an earlier pass, and must not be while it is drawn into. */
    use_image(batch, &batch->painter->blank);
    if (easel->is_layer && clear)
        easel->image->use = USE_SAMPLE;
    else
        device_image_use(easel->image, device, easel->is_layer ? USE_SAMPLE : USE_DRAW);
    device->vk.CmdBeginRenderPass(device->commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    device->vk.CmdSetViewport(device->commands, 0, 1, &viewport);
    device->vk.CmdSetScissor(device->commands, 0, 1, &window);
    device->vk.CmdPushConstants(device->commands, batch->pipelines->layout, VK_SHADER_STAGE_ALL_GRAPHICS, 0,
                                sizeof constants, &constants);
}

static void end_pass(Batch *batch)
{
    flush(batch);
    batch->device->vk.CmdEndRenderPass(batch->device->commands);
}

/* Into the corner of `layer`. */
static void copy_part(const Batch *batch, const Easel *from, PixelRect part, DeviceImage *layer)
{
    Device *device = batch->device;
    VkRect2D rect = rect_of(part, from->area.x0, from->area.y0);
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    VkImageCopy region = {
        color, {rect.offset.x, rect.offset.y, 0}, color, {0}, {rect.extent.width, rect.extent.height, 1}};
    device_image_use(from->image, device, USE_READ);
    device_image_use(layer, device, USE_UPLOAD);
    device->vk.CmdCopyImage(device->commands, from->image->handle, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, layer->handle,
                            VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
}

/* For the next so many in the buffer, which are like `item`. */
static void add_written(Batch *batch, const Item *item, Variant variant, uint32_t count)
{
    uint32_t index = batch->item_count;
    batch->item_count += count;
    if (!item->is_shaped) {
        add_instances(batch, variant, index, count);
        return;
    }
    const Cut *cut = batch->next_cut++;
    coverage_write_spans(&batch->painter->coverage, cut, index, batch->spans + batch->span_count);
    if (needs_eraser(item))
        add_instances(batch, SHAPE_ERASER, batch->span_count, (uint32_t)cut->count);
    add_instances(batch, variant, batch->span_count, (uint32_t)cut->count);
    batch->span_count += (uint32_t)cut->count;
}

static void begin_group(Batch *batch, const Item *item, PixelRect part)
{
    Painter *painter = batch->painter;
    size_t depth = painter->easels.count++;
    Easel *group = &painter->easels.items[depth];
    *group = (Easel){&painter->layers.items[depth - 1], part, part, true};
    end_pass(batch);
    if (item->blend == RELUME_COPY)
        copy_part(batch, group - 1, part, group->image);
    begin_pass(batch, group, item->blend == RELUME_COPY ? NULL : &(Pixel){0});
}

static void end_group(Batch *batch, Item item)
{
    Painter *painter = batch->painter;
    const Easel *group = &painter->easels.items[--painter->easels.count];
    DeviceImage *target = group->image + 1;
    end_pass(batch);
    if (needs_target(&item)) {
        copy_part(batch, group - 1, group->area, target);
        device_image_use(target, batch->device, USE_SAMPLE);
        bind_set(batch, SET_TARGET, &target->descriptor);
    }
    begin_pass(batch, group - 1, NULL);
    use_image(batch, group->image);
    item.bounds = group->area;
    item.texels = pixel_rect(0, 0, pixel_rect_width(group->area), pixel_rect_height(group->area));
    item.du_dx = item.dv_dy = 1;
    batch->items[batch->item_count] = item;
    add_written(batch, &item, painter_variant(painter, &item), 1);
    if (needs_target(&item)) {
        flush(batch);
        bind_set(batch, SET_TARGET, &painter->blank.descriptor);
    }
}

/* `count` are alike. */
static void draw_items(Batch *batch, const Item *items, size_t count)
{
    const Painter *painter = batch->painter;
    Variant variant = painter_variant(painter, items);
    Item first = *items;
    int x = 0, y = 0;
    if (first.from_layer) {
        use_image(batch, &((const DeviceSheet *)schedule_sheet(&painter->schedule, items))->image);
    } else if (item_has_image(items)) {
        const Resident *resident = painter->residents.items[first.image];
        const Image *image = &resident->content->image;
        x = resident->place.x0;
        y = resident->place.y0;
        use_image(batch, &resident->page->image);
        if (resident->compressed)
            first.image = (image->premultiplied ? 0 : STRAIGHT_TEXELS) | image->format;
    }
    Item *written = batch->items + batch->item_count;
    for (size_t i = 0; i < count; i++) {
        PixelRect texels = items[i].texels;
        written[i] = items[i];
        written[i].texels = pixel_rect(texels.x0 + x, texels.y0 + y, texels.x1 + x, texels.y1 + y);
        item_set_mode(&written[i], item_mode(&first));
    }
    add_written(batch, items, variant, (uint32_t)count);
}

static void record_window(Batch *batch, const Pass *pass, PixelRect window, DeviceImage *target)
{
    Painter *painter = batch->painter;
    Easel *easel = painter->easels.items;
    *easel = (Easel){pass->sheet ? &((DeviceSheet *)pass->sheet)->image : target, pass->area, window, pass->sheet};
    painter->easels.count = 1;
    begin_pass(batch, easel, pass->sheet ? &(Pixel){0} : &painter->schedule.plan->background);
    for (size_t i = 0; i < pass->count; i++) {
        const Item *item = &pass->items[i];
        PixelRect part = pixel_rect_intersection(item->bounds, window);
        if (pixel_rect_is_empty(part))
            continue;
        size_t alike = count_alike(item, pass->items + pass->count, window);
        i += alike - 1;
        if (item->kind == ITEM_GROUP_BEGIN)
            begin_group(batch, item, part);
        else if (item->kind == ITEM_GROUP_END)
            end_group(batch, *item);
        else
            draw_items(batch, item, alike);
    }
    end_pass(batch);
}

void painter_record(Painter *painter, DeviceImage *target)
{
    Device *device = painter->cache->device;
    const Buffer *frame = &painter->frame;
    size_t alphas = painter->item_count * sizeof(Item), spans = alphas + painter->coverage.alpha_count;
    Batch batch = {.painter = painter,
                   .device = device,
                   .pipelines = painter->cache->pipelines,
                   .items = frame->data,
                   .spans = (void *)((uint8_t *)frame->data + spans),
                   .next_cut = painter->coverage.cuts.items};
    coverage_write_alphas(&painter->coverage, frame->data, alphas);
    device_image_use(&painter->blank, device, USE_SAMPLE);
    bind_set(&batch, SET_TARGET, &painter->blank.descriptor);
    if (painter->coverage.cuts.count)
        bind_set(&batch, SET_FRAME, &frame->descriptor);
    device->vk.CmdBindVertexBuffers(device->commands, 0, 2, (VkBuffer[]){frame->handle, frame->handle},
                                    (VkDeviceSize[]){[BINDING_SPANS] = painter->coverage.span_count ? spans : 0});
    for (size_t i = 0; i < count_windows(&painter->schedule); i++) {
        PixelRect window;
        const Pass *pass = window_at(&painter->schedule, i, &window);
        record_window(&batch, pass, window, target);
    }
}
