/* The things that the model knows of, and its random choices. */
#include "model.h"

#include <inttypes.h>
#include <stdio.h>

World world;

void world_begin(uint64_t seed, RelumeBackend backend)
{
    world.seed = seed;
    world.random = seed * 0x9e3779b97f4a7c15U;
    world.backend = backend;
    world.thing_count = world.call_count = 0;
    world.log_size = 0;
}

void world_end(void)
{
    world.depth = 99; /* no more steps from callbacks */
    dispose_host();
    check_quiet();
    world.depth = 0;
    for (Thing *thing = world.things; thing < world.things + world.thing_count; thing++) {
        if (thing->kind == CRITICAL)
            relume_critical_release(thing->handle);
        else if (thing->kind == PICTURE)
            relume_picture_release(thing->handle);
    }
    CHECK(relume_picture_memory() == 0);
    while (world.block_count)
        free(world.blocks[--world.block_count]);
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (world.log_size + 200 < sizeof world.log)
        world.log_size += (size_t)vsnprintf(world.log + world.log_size, 200, format, arguments);
    va_end(arguments);
}

/* Not cmocka's failure, which would jump out of Relume's own frames. */
void world_fail(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s\n%s:%d: expected %s\nRELUME_MODEL_SEED=%" PRIu64 " on %s\n", world.log, file, line, condition,
            world.seed, world.backend == RELUME_BACKEND_CPU ? "the CPU" : "Vulkan");
    _Exit(1);
}

int roll(int count)
{
    return (int)random_below(&world.random, (uint32_t)count);
}

Thing *thing_add(Kind kind, Thing *parent)
{
    CHECK(world.thing_count < MAX_THINGS);
    Thing *thing = &world.things[world.thing_count];
    *thing = (Thing){.kind = kind, .number = world.thing_count++, .parent = parent};
    return thing;
}

Thing *ancestor(Thing *thing, Kind kind)
{
    while (thing && thing->kind != kind)
        thing = thing->parent;
    return thing;
}

bool has_ended(const Thing *thing)
{
    return thing->ended || (thing->kind != CRITICAL && thing->parent && has_ended(thing->parent));
}

int count_live(Kind kind)
{
    int count = 0;
    for (const Thing *thing = world.things; thing < world.things + world.thing_count; thing++)
        count += thing->kind == kind && !has_ended(thing);
    return count;
}

Thing *pick(Kind kind, const Thing *parent)
{
    bool wants_live = roll(12) > 0;
    Thing *chosen = NULL;
    int seen = 0;
    for (Thing *thing = world.things; thing < world.things + world.thing_count; thing++) {
        /* An object's handle goes with its host. A descriptor is only a number. */
        bool usable = thing->handle && (kind >= TEXTURE || ancestor(thing, HOST) == world.host);
        if (thing->kind == kind && usable && (!parent || thing->parent == parent) &&
            !(wants_live && has_ended(thing)) && roll(++seen) == 0)
            chosen = thing;
    }
    return chosen;
}
