/*
 * Random sequences of calls of every kind, compared with model/model.h. The seed fixes the choices, but what is
 * delivered between two calls depends on timing too.
 *
 *     RELUME_MODEL_SECONDS=600  runs for that long
 *     RELUME_MODEL_SEED=N       starts from that seed
 */
#include "model/model.h"

#include "base/clock.h"

#include <poll.h>

#define CALLS_PER_SEQUENCE 150
#define MAX_DEPTH 3

void step(void)
{
    static const struct {
        void (*run)(void);
        int weight;
    } steps[] = {
        {connect_display, 6}, {create_surface, 12}, {create_blender, 24},
        {create_manager, 6},  {close_object, 4},    {lose_context, 3},
        {dispose_host, 1},    {update_blender, 36}, {read_blender, 24},
        {create_texture, 24}, {clone_texture, 12},  {update_texture, 36},
        {draw_texture, 30},   {read_texture, 18},   {delete_texture, 8},
        {capture, 24},        {sanitize, 12},       {arm, 16},
        {discard, 4},         {drop_critical, 4},   {collect, 4},
        {replay, 4},          {drop_picture, 6},    {prefetch_texture, 6},
    };
    int total = 0, at = 0;
    for (size_t i = 0; i < sizeof steps / sizeof steps[0]; i++)
        total += steps[i].weight;
    for (int left = roll(total); (left -= steps[at].weight) >= 0;)
        at++;
    steps[at].run();
}

void step_sometimes(void)
{
    if (world.depth >= MAX_DEPTH || roll(5))
        return;
    world.depth++;
    step();
    world.depth--;
}

static void settle(void)
{
    while (world.pending) {
        CHECK(world.host);
        CHECK(poll(&(struct pollfd){.fd = relume_host_fd(world.host->handle), .events = POLLIN}, 1, 60000) == 1);
        relume_host_dispatch(world.host->handle);
    }
    check_quiet();
}

static void run_sequence(uint64_t seed, RelumeBackend backend)
{
    world_begin(seed, backend);
    while (world.call_count < CALLS_PER_SEQUENCE) {
        /* Without something to draw on, most steps would do nothing. */
        void (*const openers[])(void) = {connect_display, create_surface, create_blender};
        for (int kind = DISPLAY; kind <= BLENDER; kind++) {
            if (!count_live((Kind)kind)) {
                openers[kind - DISPLAY]();
                settle();
            }
        }
        for (int burst = 1 + roll(16); burst > 0; burst--)
            step();
        if (roll(3))
            settle();
        else if (world.host)
            relume_host_dispatch(world.host->handle);
    }
    world_end();
}

static uint64_t setting(const char *name)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : 0;
}

static void run(RelumeBackend backend, uint64_t least)
{
    /* Each back end has half of the time. */
    int64_t end = clock_now() + MILLISECONDS(500) * (int64_t)setting("RELUME_MODEL_SECONDS");
    uint64_t first = setting("RELUME_MODEL_SEED"), count = 0;
    for (; count < least || clock_now() < end; count++)
        run_sequence(first + count, backend);
    print_message("%llu sequences of at least %d calls\n", (unsigned long long)count, CALLS_PER_SEQUENCE);
}

static void the_cpu_follows_the_model(void **state)
{
    (void)state;
    run(RELUME_BACKEND_CPU, 200);
}

static void vulkan_follows_the_model(void **state)
{
    (void)state;
    run(RELUME_BACKEND_VULKAN, 25);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cpu_follows_the_model),
        cmocka_unit_test(vulkan_follows_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
