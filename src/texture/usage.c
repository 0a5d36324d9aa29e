/* Counts what uses each content. A picture that many scenes draw counts once for what is in it. */
#include "texture/usage.h"

#include "picture/picture.h"

/* Whether this is the first use. */
static bool count_up(Usage *usage, uint64_t id)
{
    MapEntry *entry = map_find(&usage->counts, id);
    if (!entry)
        entry = map_insert(&usage->counts, id);
    return !entry || entry->index++ == 0;
}

/* Whether this was the last. */
static bool count_down(Usage *usage, uint64_t id)
{
    MapEntry *entry = map_find(&usage->counts, id);
    if (entry && --entry->index)
        return false;
    if (entry)
        map_remove(&usage->counts, entry);
    return true;
}

void usage_add_content(Usage *usage, const Content *content)
{
    count_up(usage, content->id);
}

void usage_remove_content(Usage *usage, const Content *content)
{
    if (count_down(usage, content->id))
        usage->unused(usage, content);
}

void usage_add_pictures(Usage *usage, const RelumeScene *scene)
{
    for (size_t i = 0; i < scene->picture_count; i++) {
        const RelumePicture *picture = scene->pictures[i];
        if (!count_up(usage, picture->id))
            continue;
        for (size_t slot = 0; slot < picture->scene->texture_count; slot++)
            usage_add_content(usage, picture->textures[slot].content);
        usage_add_pictures(usage, picture->scene);
    }
}

void usage_remove_pictures(Usage *usage, const RelumeScene *scene)
{
    for (size_t i = 0; i < scene->picture_count; i++) {
        const RelumePicture *picture = scene->pictures[i];
        if (!count_down(usage, picture->id))
            continue;
        for (size_t slot = 0; slot < picture->scene->texture_count; slot++)
            usage_remove_content(usage, picture->textures[slot].content);
        usage_remove_pictures(usage, picture->scene);
    }
}
