/* The report of what a host holds, and the call that asks for it. */
#include "host/trace.h"

#include "host/call.h"
#include "host/critical.h"
#include "picture/picture.h"

#include <string.h>

static char *copy_text(Trace *trace, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    trace->out_of_memory |= text && !copy;
    return copy;
}

void trace_add(Trace *trace, const char *kind, uint64_t id, const RelumeObject *owner, const Tag *tag, size_t bytes)
{
    RelumeResource *added = ARRAY_PUSH(&trace->resources);
    trace->out_of_memory |= !added;
    if (added)
        *added = (RelumeResource){.kind = kind,
                                  .id = id,
                                  .owner_kind = owner ? owner->type->kind : NULL,
                                  .owner_id = owner ? owner->serial : 0,
                                  .label = copy_text(trace, tag->label),
                                  .origin = copy_text(trace, tag->origin),
                                  .bytes = bytes};
}

static bool is_new(Trace *trace, uint64_t id)
{
    if (map_find(&trace->counted, id))
        return false;
    trace->out_of_memory |= !map_insert(&trace->counted, id);
    return !trace->out_of_memory;
}

size_t trace_count_content(Trace *trace, const Content *content, bool counts_loaded)
{
    if (!is_new(trace, content->id))
        return 0;
    trace->report.backup_bytes_in_memory += content->backup_size + (counts_loaded ? content->loaded_size : 0);
    trace->report.backup_bytes_on_disk += content->spilled_size;
    return sizeof *content + content->size;
}

static size_t count_picture(Trace *trace, const RelumePicture *picture)
{
    return is_new(trace, picture->id)
               ? picture_size(picture) + trace_count_scene(trace, picture->scene, picture->textures)
               : 0;
}

/* Its children's textures and pictures are its own too. */
static size_t count_operations(Trace *trace, const RelumeScene *scene)
{
    if (!is_new(trace, scene->id))
        return 0;
    size_t bytes = scene_size(scene);
    for (size_t i = 0; i < scene->picture_count; i++)
        bytes += count_picture(trace, scene->pictures[i]);
    for (size_t i = 0; i < scene->child_count; i++)
        bytes += count_operations(trace, scene->children[i].scene);
    return bytes;
}

size_t trace_count_scene(Trace *trace, const RelumeScene *scene, const BoundTexture *textures)
{
    size_t bytes = 0;
    for (size_t i = 0; i < scene->texture_count; i++)
        bytes += trace_count_content(trace, textures[i].content, true);
    return bytes + count_operations(trace, scene);
}

/* An object's entry in the report. */
typedef struct {
    RelumeObject *object;
    size_t index;
} Entry;

typedef ARRAY(Entry) Entries;

static void list_objects(Trace *trace, const List *objects, bool only_leaks, Entries *entries)
{
    LIST_EACH(link, objects) {
        RelumeObject *object = object_at(link);
        if (only_leaks && object->render.closing)
            continue;
        if (!only_leaks || !object->is_part) {
            Entry *entry = ARRAY_PUSH(entries);
            trace->out_of_memory |= !entry;
            if (entry)
                *entry = (Entry){object, trace->resources.count};
            trace_add(trace, object->type->kind, object->serial, object->parent, &object->tag, object->type->size);
        }
        if (object->type->list)
            object->type->list(object, trace);
        list_objects(trace, &object->render.children, only_leaks, entries);
    }
}

/* Objects are measured last, so that content counts for its texture and not for a scene that shows it. */
void trace_objects(Trace *trace, RelumeHost *host, bool only_leaks)
{
    Entries entries = {0};
    list_objects(trace, &host->render.displays, only_leaks, &entries);
    for (size_t i = 0; i < entries.count && !trace->out_of_memory; i++) {
        RelumeObject *object = entries.items[i].object;
        if (object->type->measure)
            trace->resources.items[entries.items[i].index].bytes += object->type->measure(object, trace);
    }
    free(entries.items);
}

static void list_critical(Trace *trace, const List *pictures)
{
    LIST_EACH(link, pictures) {
        const RelumeCriticalPicture *critical = critical_at(link);
        trace_add(trace, "critical-picture", critical->serial, critical->keeper->display, &critical->tag,
                  sizeof *critical + count_picture(trace, critical->picture));
    }
}

void trace_critical(Trace *trace, RelumeHost *host)
{
    LIST_EACH(link, &host->app.keepers) {
        list_critical(trace, &keeper_at(link)->armed);
        list_critical(trace, &keeper_at(link)->plain);
    }
}

/* Sets the report's resources. False if some are missing for want of memory. */
static bool conclude(Trace *trace)
{
    map_finish(&trace->counted);
    trace->report.resources = trace->resources.items;
    trace->report.count = trace->resources.count;
    return !trace->out_of_memory;
}

void trace_finish(Trace *trace)
{
    for (size_t i = 0; i < trace->resources.count; i++) {
        free((char *)trace->resources.items[i].label);
        free((char *)trace->resources.items[i].origin);
    }
    free(trace->resources.items);
    map_finish(&trace->counted);
}

void relume_report_free(RelumeReport *report)
{
    if (report)
        trace_finish(CONTAINER_OF(report, Trace, report));
    free(report);
}

static void arrive(Call *call)
{
    Trace *trace = calloc(1, sizeof *trace);
    if (trace) {
        trace_objects(trace, call->host, false);
        call->result.value.report = &trace->report;
    } else {
        (void)FAIL_MEMORY(&call->result.error);
    }
    call_finish(call);
}

static void deliver(Call *call)
{
    RelumeReport *report = call->result.value.report;
    if (call_is_taken(call)) {
        Trace *trace = CONTAINER_OF(report, Trace, report);
        trace_critical(trace, call->host);
        if (!conclude(trace))
            (void)FAIL_MEMORY(&call->result.error);
    }
    if (!call_is_taken(call))
        relume_report_free(report);
    call_complete(call);
}

RelumeStatus relume_host_trace_resources(RelumeHost *host, RelumeCompletion done)
{
    static const CallType type = {.size = sizeof(Call), .arrive = arrive, .deliver = deliver};
    Call *call;
    RelumeStatus status = call_create_on_host(&type, host, done, &call);
    return status ? status : call_submit(call);
}
