/* The viewer's files, in a ring. */
#include "gallery.h"

#include "input.h"
#include "report.h"

#include <relume/picture.h>

#include <stdlib.h>

bool gallery_init(Gallery *gallery, char *const *paths, size_t count, RelumeTextures *textures)
{
    *gallery = (Gallery){.paths = paths, .count = count, .is_bad = calloc(count, sizeof(bool)), .textures = textures};
    return gallery->is_bad;
}

void gallery_finish(Gallery *gallery)
{
    for (int i = 0; i < GALLERY_SLIDES; i++)
        relume_picture_release(gallery->slides[i].picture);
    free(gallery->is_bad);
}

/* The nearest file that is not known to be bad, or else the one it started from. */
static size_t neighbour(const Gallery *gallery, size_t from, bool goes_back)
{
    size_t index = from;
    do
        index = (index + (goes_back ? gallery->count - 1 : 1)) % gallery->count;
    while (gallery->is_bad[index] && index != from);
    return index;
}

void gallery_step(Gallery *gallery, bool goes_back)
{
    gallery->goes_back = goes_back;
    gallery->current = neighbour(gallery, gallery->current, goes_back);
}

void gallery_go_to_end(Gallery *gallery, bool is_last)
{
    gallery->current = is_last ? 0 : gallery->count - 1;
    gallery_step(gallery, is_last);
}

static bool is_ready(const Gallery *gallery, const Slide *slide)
{
    return slide != gallery->loading && (slide->texture || slide->picture);
}

static const Slide *find(const Gallery *gallery, size_t index)
{
    for (const Slide *slide = gallery->slides; slide < gallery->slides + GALLERY_SLIDES; slide++)
        if (slide->index == index && is_ready(gallery, slide))
            return slide;
    return NULL;
}

const Slide *gallery_current(const Gallery *gallery)
{
    return find(gallery, gallery->current);
}

static void drop(Gallery *gallery, Slide *slide)
{
    if (slide->texture)
        relume_textures_delete(gallery->textures, slide->texture, (RelumeCompletion){0});
    relume_picture_release(slide->picture);
    *slide = (Slide){0};
}

/* `error` is NULL after a success. */
static void end_loading(Gallery *gallery, const RelumeError *error)
{
    Slide *slide = gallery->loading;
    gallery->loading = NULL;
    /* The user may quit while a good file is loading. */
    if (!error || error->code == RELUME_ERR_CLOSED)
        return;
    report("%s: %s", gallery->paths[slide->index], error->message);
    gallery->is_bad[slide->index] = true;
    gallery->bad_count++;
    if (slide->index == gallery->current)
        gallery_step(gallery, gallery->goes_back);
    drop(gallery, slide);
}

static void on_measured(const RelumeResult *result, void *user)
{
    Gallery *gallery = user;
    gallery->loading->width = result->value.info.width;
    gallery->loading->height = result->value.info.height;
    end_loading(gallery, result->error.code ? &result->error : NULL);
}

static const RelumeError no_memory = {RELUME_ERR_OUT_OF_MEMORY, "out of memory"};

static void on_decoded(const RelumeResult *result, void *user)
{
    Gallery *gallery = user;
    if (result->error.code) {
        end_loading(gallery, &result->error);
        return;
    }
    gallery->loading->texture = result->value.texture;
    if (relume_textures_info(gallery->textures, result->value.texture, (RelumeCompletion){on_measured, gallery}))
        end_loading(gallery, &no_memory);
}

static void load(Gallery *gallery, size_t index)
{
    Slide *slide = gallery->slides;
    while (is_ready(gallery, slide))
        slide++;
    slide->index = index;
    gallery->loading = slide;
    RelumeBytes file;
    RelumeError error;
    if (!input_read(gallery->paths[index], false, &file, &error)) {
        end_loading(gallery, &error);
    } else if (input_is_picture(&file)) {
        slide->picture = relume_picture_deserialize(file.data, file.size, &error);
        slide->width = relume_picture_width(slide->picture);
        slide->height = relume_picture_height(slide->picture);
        end_loading(gallery, slide->picture ? NULL : &error);
    } else if (relume_textures_from_bitmap(gallery->textures, &(RelumeSource){.bytes = file.data, .size = file.size},
                                           &(RelumeTextureOptions){.mipmaps = RELUME_MIPMAPS_ON},
                                           (RelumeCompletion){on_decoded, gallery})) {
        end_loading(gallery, &no_memory);
    }
    free(file.data);
}

void gallery_tend(Gallery *gallery)
{
    while (!gallery->loading && gallery->bad_count < gallery->count) {
        size_t wanted[GALLERY_SLIDES] = {gallery->current, neighbour(gallery, gallery->current, gallery->goes_back),
                                         neighbour(gallery, gallery->current, !gallery->goes_back)};
        for (Slide *slide = gallery->slides; slide < gallery->slides + GALLERY_SLIDES; slide++)
            if (slide->index != wanted[0] && slide->index != wanted[1] && slide->index != wanted[2])
                drop(gallery, slide);
        int missing = 0;
        while (missing < GALLERY_SLIDES && find(gallery, wanted[missing]))
            missing++;
        if (missing == GALLERY_SLIDES)
            return;
        load(gallery, wanted[missing]);
    }
}
