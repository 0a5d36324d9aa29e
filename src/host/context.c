/* The recovery ladder: a new device, then a new instance and perhaps another GPU, then the CPU until a retry works. */
#include "host/context.h"

#include "backend/cpu/cpu.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/thread.h"

#include <unistd.h>

/* So many devices in a row may die without finishing a frame before the CPU takes over. */
#define PATIENCE 3

/* The wait before a retry doubles from 125 ms to 16 s. */
#define FIRST_RETRY MILLISECONDS(125)
#define MAX_DOUBLINGS 7

/* How long a window keeps its last frame for a new device. A software one competes for the cores, and may be slow. */
#define RETURN_TIME MILLISECONDS(250)
#define SOFTWARE_RETURN_TIME MILLISECONDS(2000)

#define HUNG_CHECK_INTERVAL MILLISECONDS(1000)

/* The courier's parcel. */
typedef struct {
    Backend *dead;
    Gpu *gpu;
    bool closes_gpu, creates;
    struct wl_display *compositor;
    bool allow_software;
    Crew crew;
    uint64_t budget;
    Backend *made;
    RelumeError error;
} Order;

static void destroy_dead(Order *order)
{
    for (Backend *next; order->dead; order->dead = next) {
        next = order->dead->next_dead;
        order->dead->ops->destroy(order->dead);
    }
}

static void close_gpu(Order *order)
{
    destroy_dead(order);
    gpu_close(order->gpu);
    order->gpu = NULL;
}

static void carry_out(void *parcel)
{
    Order *order = parcel;
    /* A budget that the application set has no room for two devices. */
    if (order->closes_gpu)
        close_gpu(order);
    else if (!order->creates || order->budget)
        destroy_dead(order);
    if (!order->creates ||
        (order->gpu && (order->made = vulkan_backend_create(order->gpu, order->crew, order->budget, &order->error))))
        return;
    close_gpu(order);
    order->gpu = gpu_open(order->compositor, order->allow_software, &order->error);
    if (order->gpu && !(order->made = vulkan_backend_create(order->gpu, order->crew, order->budget, &order->error)))
        close_gpu(order);
}

static void add_dead(Backend **list, Backend *dead)
{
    for (Backend *next; dead; dead = next) {
        next = dead->next_dead;
        dead->next_dead = *list;
        *list = dead;
    }
}

/* For a courier that was left behind, and has come back after all. */
static void clear_away(void *parcel)
{
    Order *order = parcel;
    add_dead(&order->dead, order->made);
    close_gpu(order);
}

/* The courier is idle. */
static void send(Context *context, bool creates)
{
    bool takes_gpu = creates || context->gives_up_gpu;
    *(Order *)courier_parcel(context->courier) = (Order){
        .dead = context->dead,
        .gpu = takes_gpu ? context->gpu : NULL,
        .closes_gpu = context->gives_up_gpu,
        .creates = creates,
        .compositor = context->compositor,
        .allow_software = context->allow_software,
        .crew = context->crew,
        .budget = context->budget,
    };
    context->dead = NULL;
    context->gpu = takes_gpu ? NULL : context->gpu;
    context->gives_up_gpu = false;
    context->sent_at = clock_now();
    courier_send(context->courier, carry_out);
}

/* Whether the courier is idle by then. If its order was to create, that stays marked until the answer is taken. */
static bool take_back(Context *context, int64_t deadline)
{
    if (!context->sent_at || !courier_wait(context->courier, deadline))
        return !context->sent_at;
    const Order *order = courier_parcel(context->courier);
    add_dead(&context->dead, order->dead);
    context->gpu = order->gpu ? order->gpu : context->gpu;
    context->is_software = context->gpu ? gpu_is_software(context->gpu) : context->is_software;
    context->sent_at = 0;
    return true;
}

/* The order that asked for a device, once it has been carried out. Otherwise NULL, and a time to look again. */
static const Order *ask_for_device(Context *context, int64_t deadline)
{
    Order *order = courier_parcel(context->courier);
    if (take_back(context, deadline) && !order->creates)
        send(context, true);
    if (!take_back(context, deadline)) {
        int64_t now = clock_now();
        context->retry_at = now + CLAMP((now - context->sent_at) / 8, MILLISECONDS(5), MILLISECONDS(1000));
        return NULL;
    }
    order->creates = false;
    context->retry_at = NEVER;
    return order;
}

static void retire(Context *context, Backend *vulkan)
{
    vulkan->next_dead = NULL;
    add_dead(vulkan->cache->wind_down(vulkan) ? &context->dead : &context->hung, vulkan);
    context->hung_check_at = clock_now() + HUNG_CHECK_INTERVAL;
}

static void retire_vulkan(Context *context)
{
    if (context->backend != context->cpu)
        retire(context, context->backend);
    context->backend = context->cpu;
}

static void check_hung(Context *context)
{
    Backend *vulkan = context->hung;
    context->hung = NULL;
    for (Backend *next; vulkan; vulkan = next) {
        next = vulkan->next_dead;
        retire(context, vulkan);
    }
}

RelumeStatus context_init(Context *context, const RelumeConnectOptions *options, struct wl_display *compositor,
                          Pool *pool, RelumeError *error)
{
    *context = (Context){.compositor = compositor,
                         .allow_software = options->backend == RELUME_BACKEND_VULKAN,
                         .crew = {pool, options->threads},
                         .budget = options->memory_budget,
                         .retry_at = NEVER};
    context->backend = context->cpu = cpu_backend_create(context->crew, options->memory_budget);
    if (!context->cpu)
        return FAIL_MEMORY(error);
    context->cpu->budget = context->budget ? context->budget : (uint64_t)(sysconf(_SC_PHYS_PAGES) / 4 * getpagesize());
    if (options->backend == RELUME_BACKEND_CPU)
        return RELUME_OK;
    if (!(context->courier = courier_create(sizeof(Order))))
        return FAIL_MEMORY(error);
    const Order *order = ask_for_device(context, clock_now() + DRIVER_TIME);
    if (order && order->made) {
        context->backend = order->made;
        return RELUME_OK;
    }
    if (order && order->error.code == RELUME_ERR_OUT_OF_MEMORY)
        return FAIL_MEMORY(error);
    error_set(&context->refusal, RELUME_ERR_NO_DEVICE, "%s", order ? order->error.message : DRIVER_SILENCE);
    if (options->backend == RELUME_BACKEND_VULKAN)
        return FAIL(error, RELUME_ERR_NO_DEVICE, "%s; install a Vulkan driver, or choose the back end 'auto' or 'cpu'",
                    context->refusal.message);
    return RELUME_OK;
}

bool context_finish(Context *context)
{
    check_hung(context);
    retire_vulkan(context);
    int64_t deadline = clock_now() + DRIVER_TIME;
    bool is_idle = take_back(context, context->retry_at == NEVER ? deadline : clock_now() + SOFTWARE_RETURN_TIME);
    if (is_idle && context->courier) {
        const Order *order = courier_parcel(context->courier);
        add_dead(&context->dead, order->creates ? order->made : NULL);
        context->gives_up_gpu = true;
        send(context, false);
        is_idle = take_back(context, deadline);
    }
    courier_destroy(context->courier, clear_away);
    if (context->cpu)
        context->cpu->ops->destroy(context->cpu);
    return is_idle;
}

void context_fall_back(Context *context)
{
    retire_vulkan(context);
    context->gives_up_gpu = true;
    context->failures = CLAMP(context->failures + 1, PATIENCE, PATIENCE + MAX_DOUBLINGS);
    context->retry_at = clock_now() + (FIRST_RETRY << (context->failures - PATIENCE));
}

static Backend *retry_until(Context *context, int64_t deadline)
{
    const Order *order = ask_for_device(context, deadline);
    Backend *vulkan = order ? order->made : NULL;
    if (order && !vulkan)
        context_fall_back(context);
    return vulkan;
}

Backend *context_retry(Context *context)
{
    return retry_until(context, 0);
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
    retire_vulkan(context);
    Backend *vulkan = retry_until(context, clock_now() + (context->is_software ? SOFTWARE_RETURN_TIME : RETURN_TIME));
    if (vulkan)
        context->backend = vulkan;
}

bool context_is_creating(Context *context)
{
    return !take_back(context, 0) && context->retry_at != NEVER;
}

int64_t context_tidy(Context *context)
{
    if (context->hung && clock_now() >= context->hung_check_at)
        check_hung(context);
    /* Taking an order back may bring the executors that it had no time for. */
    if (context->courier && take_back(context, 0) && context->dead &&
        !((const Order *)courier_parcel(context->courier))->creates)
        send(context, false);
    return context->hung ? context->hung_check_at : context->dead ? clock_now() + HUNG_CHECK_INTERVAL : NEVER;
}

bool context_free_dead(Context *context)
{
    if (!context->dead && !context->sent_at)
        return false;
    int64_t deadline = clock_now() + SOFTWARE_RETURN_TIME;
    take_back(context, deadline);
    context_tidy(context);
    return take_back(context, deadline);
}
