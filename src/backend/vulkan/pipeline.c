/* The render passes and pipelines that draw items. */
#include "backend/vulkan/pipeline.h"

#include "shaders.h"

static bool create_pass(Device *device, unsigned kind, VkRenderPass *pass)
{
    const VkImageLayout drawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkImageLayout resting = kind & PASS_ON_LAYER ? VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL : drawn;
    const VkPipelineStageFlags drawing = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
                               sampling = VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT;
    const VkAccessFlags written = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
                        blended = VK_ACCESS_COLOR_ATTACHMENT_READ_BIT | written;
    const VkSubpassDependency dependencies[] = {
        {VK_SUBPASS_EXTERNAL, 0, drawing | sampling | VK_PIPELINE_STAGE_TRANSFER_BIT, drawing,
         written | VK_ACCESS_TRANSFER_WRITE_BIT, blended, 0},
        {0, VK_SUBPASS_EXTERNAL, drawing, drawing | sampling, written, blended | VK_ACCESS_SHADER_READ_BIT, 0},
    };
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments =
            &(VkAttachmentDescription){
                .format = PIXEL_FORMAT,
                .samples = VK_SAMPLE_COUNT_1_BIT,
                .loadOp = kind & PASS_CLEARS ? VK_ATTACHMENT_LOAD_OP_CLEAR : VK_ATTACHMENT_LOAD_OP_LOAD,
                .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                .initialLayout = kind == (PASS_CLEARS | PASS_ON_LAYER) ? VK_IMAGE_LAYOUT_UNDEFINED : resting,
                .finalLayout = resting},
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                              .colorAttachmentCount = 1,
                                              .pColorAttachments = &(VkAttachmentReference){0, drawn}},
        .dependencyCount = COUNT_OF(dependencies),
        .pDependencies = dependencies,
    };
    return VK_CREATE(device, CreateRenderPass, &info, pass);
}

static bool create_set_layout(Device *device, VkDescriptorSetLayoutBinding binding, VkDescriptorSetLayout *made)
{
    VkDescriptorSetLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = 1, .pBindings = &binding};
    return VK_CREATE(device, CreateDescriptorSetLayout, &info, made);
}

static bool create_layout(Pipelines *pipelines, Device *device)
{
    const VkShaderStageFlags both = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkDescriptorSetLayoutBinding image = {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_FRAGMENT_BIT,
                                          &pipelines->sampler};
    VkDescriptorSetLayoutBinding frame = {0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, both, NULL};
    if (!VK_CREATE(device, CreateSampler, &sampler, &pipelines->sampler) ||
        !create_set_layout(device, image, &pipelines->image_layout) ||
        !create_set_layout(device, frame, &pipelines->frame_layout))
        return false;
    const VkDescriptorSetLayout sets[] = {[SET_IMAGE] = pipelines->image_layout,
                                          [SET_TARGET] = pipelines->image_layout,
                                          [SET_FRAME] = pipelines->frame_layout};
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = COUNT_OF(sets),
        .pSetLayouts = sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(PassConstants)},
    };
    return VK_CREATE(device, CreatePipelineLayout, &layout, &pipelines->layout);
}

static VkPipelineVertexInputStateCreateInfo input_of(Shader shader)
{
    static const VkVertexInputBindingDescription bindings[] = {
        {BINDING_ITEMS, sizeof(Item), VK_VERTEX_INPUT_RATE_INSTANCE},
        {BINDING_SPANS, sizeof(Span), VK_VERTEX_INPUT_RATE_INSTANCE},
    };
    static const VkVertexInputAttributeDescription of_item[] = {
        {0, BINDING_ITEMS, VK_FORMAT_R16G16B16A16_SINT, offsetof(Item, bounds)},
        {1, BINDING_ITEMS, VK_FORMAT_R16G16B16A16_SINT, offsetof(Item, texels)},
        {2, BINDING_ITEMS, VK_FORMAT_R32G32_SFLOAT, offsetof(Item, u)},
        {3, BINDING_ITEMS, VK_FORMAT_R32G32_UINT, offsetof(Item, color)},
        {4, BINDING_ITEMS, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Item, du_dx)},
        {5, BINDING_ITEMS, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Item, u0)},
    };
    static const VkVertexInputAttributeDescription of_span[] = {
        {0, BINDING_SPANS, VK_FORMAT_R16G16B16A16_SINT, offsetof(Span, strip.x)},
        {1, BINDING_SPANS, VK_FORMAT_R32G32B32_UINT, offsetof(Span, strip.alphas)},
    };
    bool takes_spans = shader == SHADER_SHAPES;
    return (VkPipelineVertexInputStateCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                  .vertexBindingDescriptionCount = 1,
                                                  .pVertexBindingDescriptions = &bindings[takes_spans],
                                                  .vertexAttributeDescriptionCount =
                                                      takes_spans ? COUNT_OF(of_span) : COUNT_OF(of_item),
                                                  .pVertexAttributeDescriptions = takes_spans ? of_span : of_item};
}

static VkPipelineColorBlendAttachmentState blending_of(RelumeBlend blend)
{
    /* For the source, and then for the target. */
    static const VkBlendFactor names[][2] = {
        [TIMES_ZERO] = {VK_BLEND_FACTOR_ZERO, VK_BLEND_FACTOR_ZERO},
        [TIMES_ONE] = {VK_BLEND_FACTOR_ONE, VK_BLEND_FACTOR_ONE},
        [TIMES_OTHER_ALPHA] = {VK_BLEND_FACTOR_DST_ALPHA, VK_BLEND_FACTOR_SRC_ALPHA},
        [TIMES_OTHER_CLEARNESS] = {VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA},
        [TIMES_OTHER_INVERSE] = {VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR, VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR},
    };
    BlendFactors factors = blend_factors(blend);
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = blend != RELUME_COPY,
        .srcColorBlendFactor = names[factors.source][0],
        .dstColorBlendFactor = names[factors.target][1],
        .srcAlphaBlendFactor = names[factors.source][0],
        .dstAlphaBlendFactor = names[factors.target][1],
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
}

static VkResult create_pipeline(const Pipelines *pipelines, const Device *device,
                                const VkPipelineShaderStageCreateInfo stages[2], Shader shader, RelumeBlend blend_mode,
                                VkPipeline *made)
{
    static const VkPipelineInputAssemblyStateCreateInfo assembly = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP};
    static const VkPipelineViewportStateCreateInfo viewport = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1, .scissorCount = 1};
    static const VkPipelineRasterizationStateCreateInfo rasterization = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    static const VkPipelineMultisampleStateCreateInfo multisample = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    static const VkDynamicState states[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    static const VkPipelineDynamicStateCreateInfo dynamic = {.sType =
                                                                 VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                             .dynamicStateCount = COUNT_OF(states),
                                                             .pDynamicStates = states};

    VkPipelineVertexInputStateCreateInfo input = input_of(shader);
    VkPipelineColorBlendAttachmentState attachment = blending_of(blend_mode);
    VkPipelineColorBlendStateCreateInfo blend = {.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                 .attachmentCount = 1,
                                                 .pAttachments = &attachment};
    VkGraphicsPipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = 2,
        .pStages = stages,
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &rasterization,
        .pMultisampleState = &multisample,
        .pColorBlendState = &blend,
        .pDynamicState = &dynamic,
        .layout = pipelines->layout,
        .renderPass = pipelines->passes[0],
    };
    return device->vk.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, made);
}

bool pipelines_init(Pipelines *pipelines, Device *device)
{
    for (unsigned kind = 0; kind < PASS_KINDS; kind++)
        if (!create_pass(device, kind, &pipelines->passes[kind]))
            return false;
    return create_layout(pipelines, device);
}

typedef struct {
    const uint32_t *words;
    size_t size;
} Code;

static VkResult create_stage(const Device *device, Code code, VkShaderStageFlagBits stage,
                             VkPipelineShaderStageCreateInfo *made)
{
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size, .pCode = code.words};
    VkShaderModule module;
    VkResult result = device->vk.CreateShaderModule(device->handle, &info, NULL, &module);
    *made = (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = stage,
                                              .module = result == VK_SUCCESS ? module : VK_NULL_HANDLE,
                                              .pName = "main"};
    return result;
}

static VkResult create_variant(const Device *device, Pipelines *pipelines, Variant variant)
{
    static const Code boxes = {box_vert, sizeof box_vert}, shapes = {shape_vert, sizeof shape_vert};
    static const Code fragments[SHADER_COUNT][TRAIT_SETS] = {FRAGMENT_SHADERS};
    Shader shader = variant / TRAIT_SETS % SHADER_COUNT;
    VkPipelineShaderStageCreateInfo stages[2] = {0};
    VkResult result =
        create_stage(device, shader == SHADER_SHAPES ? shapes : boxes, VK_SHADER_STAGE_VERTEX_BIT, &stages[0]);
    if (result == VK_SUCCESS)
        result =
            create_stage(device, fragments[shader][variant % TRAIT_SETS], VK_SHADER_STAGE_FRAGMENT_BIT, &stages[1]);
    if (result == VK_SUCCESS)
        result = create_pipeline(pipelines, device, stages, shader, variant / TRAIT_SETS / SHADER_COUNT,
                                 &pipelines->variants[variant]);
    for (int i = 0; i < 2; i++)
        device->vk.DestroyShaderModule(device->handle, stages[i].module, NULL);
    return result;
}

static bool is_missing(const Pipelines *pipelines, Variant variant)
{
    return pipelines->is_wanted[variant] && !pipelines->variants[variant];
}

static VkResult create_variants(const Device *device, void *pipelines)
{
    VkResult result = VK_SUCCESS;
    for (Variant variant = 0; variant < VARIANT_COUNT && result == VK_SUCCESS; variant++)
        if (is_missing(pipelines, variant))
            result = create_variant(device, pipelines, variant);
    return result;
}

bool pipelines_begin(Pipelines *pipelines, Device *device)
{
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++) {
        if (is_missing(pipelines, variant)) {
            device_send(device, create_variants, pipelines);
            return true;
        }
    }
    return false;
}

bool pipelines_await(Device *device)
{
    const char *call = "vkCreateGraphicsPipelines";
    VkResult result = device_receive(device, call);
    return result == VK_ERROR_OUT_OF_HOST_MEMORY ? device_fail_full(device) : device_check(device, result, call);
}

void pipelines_finish(Pipelines *pipelines, Device *device)
{
    for (Variant variant = 0; variant < VARIANT_COUNT; variant++)
        VK_DESTROY(device, DestroyPipeline, pipelines->variants[variant]);
    VK_DESTROY(device, DestroyPipelineLayout, pipelines->layout);
    VK_DESTROY(device, DestroyDescriptorSetLayout, pipelines->frame_layout);
    VK_DESTROY(device, DestroyDescriptorSetLayout, pipelines->image_layout);
    VK_DESTROY(device, DestroySampler, pipelines->sampler);
    for (unsigned kind = 0; kind < PASS_KINDS; kind++)
        VK_DESTROY(device, DestroyRenderPass, pipelines->passes[kind]);
}
