/* The render passes and pipelines that draw items. */
#include "backend/vulkan/pipeline.h"

#include "item.frag.h"
#include "item.vert.h"

static bool create_pass(Device *device, VkAttachmentLoadOp load, VkRenderPass *pass)
{
    const VkImageLayout layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    VkRenderPassCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &(VkAttachmentDescription){.format = PIXEL_FORMAT,
                                                   .samples = VK_SAMPLE_COUNT_1_BIT,
                                                   .loadOp = load,
                                                   .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                                                   .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                                   .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                                   .initialLayout = layout,
                                                   .finalLayout = layout},
        .subpassCount = 1,
        .pSubpasses = &(VkSubpassDescription){.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                              .colorAttachmentCount = 1,
                                              .pColorAttachments = &(VkAttachmentReference){0, layout}},
    };
    return VK_CREATE(device, CreateRenderPass, &info, pass);
}

static bool create_layout(Pipelines *pipelines, Device *device)
{
    VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    VkDescriptorSetLayoutCreateInfo set = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
        .bindingCount = 1,
        .pBindings = &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1,
                                                     VK_SHADER_STAGE_FRAGMENT_BIT, &pipelines->sampler},
    };
    VkPipelineLayoutCreateInfo layout = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = 1,
        .pSetLayouts = &pipelines->set_layout,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(PassConstants)},
    };
    return VK_CREATE(device, CreateSampler, &sampler, &pipelines->sampler) &&
           VK_CREATE(device, CreateDescriptorSetLayout, &set, &pipelines->set_layout) &&
           VK_CREATE(device, CreatePipelineLayout, &layout, &pipelines->layout);
}

static bool create_shader(Device *device, const uint32_t *code, size_t size, VkShaderStageFlagBits stage,
                          VkPipelineShaderStageCreateInfo *made)
{
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code};
    *made = (VkPipelineShaderStageCreateInfo){
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = stage, .pName = "main"};
    return VK_CREATE(device, CreateShaderModule, &info, &made->module);
}

static VkResult create_pipeline(const Pipelines *pipelines, const Device *device,
                                const VkPipelineShaderStageCreateInfo stages[2], VkBlendFactor source,
                                VkBlendFactor destination, VkPipeline *made)
{
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R16G16B16A16_SINT, offsetof(Item, bounds)},
        {1, 0, VK_FORMAT_R16G16B16A16_SINT, offsetof(Item, texels)},
        {2, 0, VK_FORMAT_R32G32_SFLOAT, offsetof(Item, u)},
        {3, 0, VK_FORMAT_R32G32_UINT, offsetof(Item, color)},
        {4, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Item, du_dx)},
        {5, 0, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(Item, u0)},
    };
    static const VkVertexInputBindingDescription binding = {0, sizeof(Item), VK_VERTEX_INPUT_RATE_INSTANCE};
    static const VkPipelineVertexInputStateCreateInfo input = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .vertexBindingDescriptionCount = 1,
        .pVertexBindingDescriptions = &binding,
        .vertexAttributeDescriptionCount = COUNT_OF(attributes),
        .pVertexAttributeDescriptions = attributes};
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

    VkPipelineColorBlendAttachmentState attachment = {
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = source,
        .dstColorBlendFactor = destination,
        .srcAlphaBlendFactor = source,
        .dstAlphaBlendFactor = destination,
        .colorWriteMask =
            VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT,
    };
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
        .renderPass = pipelines->clearing,
    };
    return device->vk.CreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, &info, NULL, made);
}

bool pipelines_init(Pipelines *pipelines, Device *device)
{
    return create_pass(device, VK_ATTACHMENT_LOAD_OP_CLEAR, &pipelines->clearing) &&
           create_pass(device, VK_ATTACHMENT_LOAD_OP_LOAD, &pipelines->resuming) && create_layout(pipelines, device) &&
           create_shader(device, item_vert, sizeof item_vert, VK_SHADER_STAGE_VERTEX_BIT, &pipelines->stages[0]) &&
           create_shader(device, item_frag, sizeof item_frag, VK_SHADER_STAGE_FRAGMENT_BIT, &pipelines->stages[1]);
}

static VkResult create_variant(const Device *device, Pipelines *pipelines, unsigned traits)
{
    VkBool32 constants[4];
    VkSpecializationMapEntry entries[COUNT_OF(constants)];
    for (uint32_t i = 0; i < COUNT_OF(constants); i++) {
        constants[i] = traits >> i & 1;
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(VkBool32), sizeof(VkBool32)};
    }
    VkPipelineShaderStageCreateInfo stages[2] = {pipelines->stages[0], pipelines->stages[1]};
    stages[1].pSpecializationInfo = &(VkSpecializationInfo){COUNT_OF(entries), entries, sizeof constants, constants};
    bool masks = traits & TRAIT_MASK;
    return create_pipeline(pipelines, device, stages, masks ? VK_BLEND_FACTOR_ZERO : VK_BLEND_FACTOR_ONE,
                           masks ? VK_BLEND_FACTOR_SRC_ALPHA : VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
                           &pipelines->variants[traits]);
}

static VkResult create_variants(const Device *device, void *pipelines, uint64_t variants)
{
    VkResult result = VK_SUCCESS;
    for (unsigned traits = 0; traits < PIPELINE_VARIANTS && result == VK_SUCCESS; traits++)
        if (variants >> traits & 1)
            result = create_variant(device, pipelines, traits);
    return result;
}

bool pipelines_begin(Pipelines *pipelines, Device *device, uint64_t variants)
{
    for (unsigned traits = 0; traits < PIPELINE_VARIANTS; traits++)
        if (pipelines->variants[traits])
            variants &= ~((uint64_t)1 << traits);
    if (variants)
        device_send(device, create_variants, pipelines, variants);
    return variants;
}

bool pipelines_await(Device *device)
{
    const char *call = "vkCreateGraphicsPipelines";
    VkResult result = device_receive(device, call);
    return result == VK_ERROR_OUT_OF_HOST_MEMORY ? device_fail_full(device) : device_check(device, result, call);
}

void pipelines_finish(Pipelines *pipelines, Device *device)
{
    for (int traits = 0; traits < PIPELINE_VARIANTS; traits++)
        VK_DESTROY(device, DestroyPipeline, pipelines->variants[traits]);
    VK_DESTROY(device, DestroyShaderModule, pipelines->stages[1].module);
    VK_DESTROY(device, DestroyShaderModule, pipelines->stages[0].module);
    VK_DESTROY(device, DestroyPipelineLayout, pipelines->layout);
    VK_DESTROY(device, DestroyDescriptorSetLayout, pipelines->set_layout);
    VK_DESTROY(device, DestroySampler, pipelines->sampler);
    VK_DESTROY(device, DestroyRenderPass, pipelines->resuming);
    VK_DESTROY(device, DestroyRenderPass, pipelines->clearing);
}
