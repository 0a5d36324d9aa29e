/* The recovery ladder: a new device, then a new instance and perhaps another GPU, then the CPU until a retry works. */
#include "host/context.h"

#include "backend/cpu/cpu.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"

/* So many devices in a row may die without finishing a frame before the CPU takes over. */
#define PATIENCE 3

/* The wait before a retry doubles from 125 ms to 16 s. */
#define FIRST_RETRY MILLISECONDS(125)
#define MAX_DOUBLINGS 7

static void close_gpu(Context *context)
{
    gpu_close(context->gpu);
    context->gpu = NULL;
}

static Backend *create_vulkan(Context *context, RelumeError *error)
{
    Backend *backend = context->gpu ? vulkan_backend_create(context->gpu, error) : NULL;
    if (backend)
        return backend;
    close_gpu(context);
    context->gpu = gpu_open(context->compositor, context->allow_software, error);
    backend = context->gpu ? vulkan_backend_create(context->gpu, error) : NULL;
    if (!backend)
        close_gpu(context);
    return backend;
}

static void destroy_vulkan(Context *context)
{
    if (context->backend != context->cpu)
        context->backend->ops->destroy(context->backend);
    context->backend = context->cpu;
}

RelumeStatus context_init(Context *context, const RelumeConnectOptions *options, struct wl_display *compositor,
                          Pool *pool, RelumeError *error)
{
    *context = (Context){
        .compositor = compositor, .allow_software = options->backend == RELUME_BACKEND_VULKAN, .retry_at = NEVER};
    context->backend = context->cpu = cpu_backend_create((Crew){pool, options->threads});
    if (!context->cpu)
        return FAIL_MEMORY(error);
    RelumeError cause = {0};
    Backend *vulkan = options->backend == RELUME_BACKEND_CPU ? NULL : create_vulkan(context, &cause);
    if (vulkan)
        context->backend = vulkan;
    else if (cause.code == RELUME_ERR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    else if (options->backend == RELUME_BACKEND_VULKAN)
        return FAIL(error, RELUME_ERR_NO_DEVICE, "%s; install a Vulkan driver, or choose the back end 'auto' or 'cpu'",
                    cause.message);
    return RELUME_OK;
}

void context_finish(Context *context)
{
    destroy_vulkan(context);
    close_gpu(context);
    if (context->cpu)
        context->cpu->ops->destroy(context->cpu);
}

void context_fall_back(Context *context)
{
    destroy_vulkan(context);
    close_gpu(context);
    context->failures = CLAMP(context->failures + 1, PATIENCE, PATIENCE + MAX_DOUBLINGS);
    context->retry_at = clock_now() + (FIRST_RETRY << (context->failures - PATIENCE));
}

Backend *context_retry(Context *context)
{
    Backend *vulkan = create_vulkan(context, NULL);
    context->retry_at = NEVER;
    if (!vulkan)
        context_fall_back(context);
    return vulkan;
}

void context_replace(Context *context, bool faulty)
{
    if (context->backend == context->cpu)
        return;
    if ((faulty && context->failures + 1 >= PATIENCE) || thread_is_interrupted()) {
        context_fall_back(context);
        return;
    }
    context->failures += faulty;
    destroy_vulkan(context);
    Backend *vulkan = context_retry(context);
    if (vulkan)
        context->backend = vulkan;
}
