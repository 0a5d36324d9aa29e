/* Compares completions and signals with what the model expects. */
#include "model.h"

Expected *expect(const char *name, Thing *target)
{
    CHECK(world.call_count < MAX_THINGS);
    note("\n%*s#%d %s on %d", 2 * world.depth, "", world.call_count, name, target->number);
    Expected *expected = &world.calls[world.call_count++];
    *expected = (Expected){.name = name, .target = target, .status = has_ended(target) ? RELUME_ERR_CLOSED : RELUME_OK};
    world.pending++;
    return expected;
}

void check_collected(const Thing *owner)
{
    for (Thing *thing = world.things; thing < world.things + world.thing_count; thing++) {
        if (thing->kind != CRITICAL || !thing->delivered || ancestor(thing, owner->kind) != owner)
            continue;
        CHECK(!thing->armed && !relume_critical_is_valid(thing->handle));
        thing->ended = true;
    }
}

/* A dispose collects before it delivers anything. */
static bool is_being_disposed(Thing *thing)
{
    const Thing *host = ancestor(thing, HOST);
    if (host->ended)
        check_collected(host);
    return host->ended;
}

static void on_completion(const RelumeResult *result, void *user)
{
    Expected *expected = user;
    RelumeStatus status = result->error.code;
    note("\n%*s#%d gives %s", 2 * world.depth, "", (int)(expected - world.calls), relume_status_name(status));
    CHECK(expected->completions++ == 0);
    world.pending--;
    if (is_being_disposed(expected->target) && !expected->is_close)
        CHECK(status == RELUME_ERR_CLOSED || (status && status == expected->status));
    else if (status != expected->status)
        CHECK(status == RELUME_ERR_CLOSED && expected->may_be_cut_short && has_ended(expected->target));
    CHECK(!status || result->error.message[0]);

    if (status && expected->made)
        expected->made->ended = true;
    if (!status && expected->image) {
        image_check(expected->image, &result->value.pixels);
        relume_free(result->value.pixels.data);
    }
    if (!status && expected->check)
        expected->check(expected, result);
    /* A capture's signal is still to come, and takes the step in its place. */
    if (!expected->made || expected->made->kind != CRITICAL)
        step_sometimes();
}

RelumeCompletion completion(Expected *expected)
{
    return (RelumeCompletion){on_completion, expected};
}

static void on_closed(Thing *object)
{
    CHECK(has_ended(object));
    for (const Thing *child = world.things; child < world.things + world.thing_count; child++)
        if (child->parent == object && child->kind != CRITICAL && child->delivered)
            CHECK(child->end_signals == 1);
    object->end_signals++;
    if (object->kind == DISPLAY)
        check_collected(object);
}

static void on_deleted(const Thing *manager, RelumeTextureId id)
{
    for (Thing *texture = world.things; texture < world.things + world.thing_count; texture++) {
        if (texture->kind == TEXTURE && texture->id == id) {
            CHECK(texture->parent == manager && has_ended(texture) && texture->end_signals++ == 0);
            return;
        }
    }
    CHECK(!"a deleted texture is one that the application had");
}

static void on_captured(const RelumeCriticalPicture *critical)
{
    for (Thing *thing = world.things; thing < world.things + world.thing_count; thing++) {
        if (thing->kind == CRITICAL && thing->handle == critical) {
            CHECK(!thing->signalled && relume_critical_is_valid(critical));
            thing->signalled = true;
            return;
        }
    }
    CHECK(!"a capture's signal follows its completion");
}

static void on_signal(const RelumeSignal *signal, void *user)
{
    Thing *object = user;
    is_being_disposed(object);
    note("\n%*ssignal %d from %d", 2 * world.depth, "", signal->kind, object->number);
    CHECK(signal->object == object->handle && object->end_signals == 0);
    if (signal->kind == RELUME_SIGNAL_CLOSED) {
        on_closed(object);
    } else if (signal->kind == RELUME_SIGNAL_TEXTURE_DELETED) {
        on_deleted(object, signal->value.texture);
    } else if (signal->kind == RELUME_SIGNAL_PICTURE_CAPTURED) {
        on_captured(signal->value.critical);
    } else {
        CHECK(!has_ended(object));
        object->lost_signals += signal->kind == RELUME_SIGNAL_CONTEXT_LOST;
        object->created_signals += signal->kind == RELUME_SIGNAL_CONTEXT_CREATED;
    }
    if (signal->kind != RELUME_SIGNAL_FRAME)
        step_sometimes();
}

void adopt(Thing *object, void *handle)
{
    object->handle = handle;
    object->delivered = true;
    for (int kind = 0; kind <= RELUME_SIGNAL_PICTURE_CAPTURED; kind++)
        relume_object_connect(handle, (RelumeSignalKind)kind, on_signal, object);
}

static void check_report(void)
{
    static const char *const kinds[KINDS] = {
        [DISPLAY] = "display",         [SURFACE] = "surface", [BLENDER] = "blender",
        [MANAGER] = "texture-manager", [TEXTURE] = "texture", [CRITICAL] = "critical-picture"};
    RelumeResult result;
    relume_host_trace_resources(world.host->handle, relume_into(&result));
    CHECK(relume_await(world.host->handle, &result) == RELUME_OK);
    const RelumeReport *report = result.value.report;
    for (int kind = DISPLAY; kind <= CRITICAL; kind++) {
        int count = 0;
        for (size_t i = 0; i < report->count; i++)
            count += strcmp(report->resources[i].kind, kinds[kind]) == 0;
        CHECK(count == count_live((Kind)kind));
    }
    relume_report_free(result.value.report);
}

/* With no call pending, every signal must have come. */
void check_quiet(void)
{
    CHECK(world.pending == 0);
    for (const Thing *thing = world.things; thing < world.things + world.thing_count; thing++) {
        if (!thing->delivered)
            continue;
        if (thing->kind >= DISPLAY && thing->kind <= TEXTURE)
            CHECK(thing->end_signals == has_ended(thing));
        if (thing->kind == DISPLAY && !has_ended(thing))
            CHECK(thing->lost_signals == thing->losses && thing->created_signals == thing->losses);
        if (thing->kind == CRITICAL)
            CHECK(thing->signalled && (!thing->handle || relume_critical_is_valid(thing->handle) == !thing->ended));
    }
    if (world.host)
        check_report();
}
