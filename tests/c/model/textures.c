/* The model's steps on textures. */
#include "model.h"

/* A source of any kind, and what it must give. */
typedef struct {
    RelumeSource source;
    RelumePixels pixels;
    RelumeBytes file;
    uint8_t atf[27];
    const Image *image; /* NULL if it is damaged */
} Source;

/* One DXT1 block, of red or of blue. */
static void use_blocks(Source *source)
{
    bool red = roll(2);
    uint8_t low = red ? 0 : 0x1f, high = red ? 0xf8 : 0;
    const uint8_t file[sizeof source->atf] = {'A', 'T', 'F', 0, 0, 21, 3, 2, 2, 1, 0, 0, 8, low, high, low, high};
    source->source = (RelumeSource){.bytes = memcpy(source->atf, file, sizeof file), .size = sizeof file};
    source->image = image_fill(4, 4, red ? 0xff0000ff : 0x0000ffff);
}

static void source_init(Source *source, int largest)
{
    *source = (Source){0};
    int choice = roll(12);
    const Thing *picture = choice == 0 ? pick(PICTURE, NULL) : NULL;
    if (picture) {
        source->source.picture = picture->handle;
        source->image = picture->image;
    } else if (choice == 1) {
        source->source = (RelumeSource){.bytes = "\x89PNG and no more", .size = 16};
    } else if (choice == 2) {
        use_blocks(source);
    } else {
        /* A wide one is too large for an atlas. */
        int width = largest > 4 && roll(8) == 0 ? 260 : 1 + roll(largest);
        source->image = image_random(width, 1 + roll(largest));
        source->pixels = image_pixels(source->image);
        if (choice < 6)
            CHECK(relume_encode_image(&source->pixels, RELUME_PNG, 0, &source->file, NULL) == RELUME_OK);
        source->source = choice < 6 ? (RelumeSource){.bytes = source->file.data, .size = source->file.size}
                                    : (RelumeSource){.pixels = &source->pixels};
    }
}

static void source_finish(const Source *source)
{
    free(source->pixels.data);
    relume_free(source->file.data);
}

static void note_descriptor(const Expected *expected, const RelumeResult *result)
{
    for (const Thing *other = world.things; other < world.things + world.thing_count; other++)
        CHECK(other->id != result->value.texture);
    expected->made->id = result->value.texture;
    expected->made->handle = expected->made;
    expected->made->delivered = true;
}

static void expect_texture(Expected *expected, const Image *image)
{
    expected->made = thing_add(TEXTURE, expected->target);
    expected->made->image = image;
    expected->check = note_descriptor;
    note(" makes %d", expected->made->number);
}

void create_texture(void)
{
    Thing *manager = pick(MANAGER, NULL);
    if (!manager)
        return;
    Expected *expected = expect("create", manager);
    expected->may_be_cut_short = true;
    RelumeTextureOptions options = {.mipmaps = (RelumeMipmaps)roll(3), .label = roll(2) ? "a label" : NULL};
    if (roll(5) == 0) {
        RelumeColor color = random_color();
        int width = 1 + roll(12), height = 1 + roll(12);
        expect_texture(expected, image_fill(width, height, color));
        relume_textures_from_color(manager->handle, width, height, color, &options, completion(expected));
        return;
    }
    Source source;
    source_init(&source, 12);
    expect_texture(expected, source.image);
    if (!expected->status && !source.image)
        expected->status = RELUME_ERR_BAD_DATA;
    relume_textures_from_bitmap(manager->handle, &source.source, &options, completion(expected));
    source_finish(&source);
}

/* A call on a manager that mostly names one of its own textures. NULL if there is none to name. */
static Expected *expect_on_texture(const char *name, Thing **texture)
{
    Thing *manager = pick(MANAGER, NULL);
    *texture = manager ? pick(TEXTURE, roll(20) ? manager : NULL) : NULL;
    if (!*texture)
        return NULL;
    Expected *expected = expect(name, manager);
    note(" of %d", (*texture)->number);
    if (!expected->status && ((*texture)->parent != manager || has_ended(*texture)))
        expected->status = RELUME_ERR_BAD_DESCRIPTOR;
    return expected;
}

void clone_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("clone", &texture);
    if (!expected)
        return;
    expect_texture(expected, texture->image);
    relume_textures_clone(expected->target->handle, texture->id, completion(expected));
}

void update_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("update", &texture);
    if (!expected)
        return;
    bool partial = roll(3);
    RelumeOffset at = {roll(4), 0};
    at.y = roll(3);
    Source source;
    source_init(&source, partial ? 3 : 12);
    const Image *part = source.image, *whole = texture->image;
    if (!expected->status && !part)
        expected->status = RELUME_ERR_BAD_DATA;
    else if (!expected->status && partial && (at.x + part->width > whole->width || at.y + part->height > whole->height))
        expected->status = RELUME_ERR_INVALID_ARGUMENT;
    else if (!expected->status)
        texture->image = partial ? image_patch(whole, part, at.x, at.y) : part;
    relume_textures_update(expected->target->handle, texture->id, &source.source, partial ? &at : NULL,
                           completion(expected));
    source_finish(&source);
}

void draw_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("draw", &texture);
    if (!expected)
        return;
    Scene scene;
    RelumeScene *built = scene_random(&scene, expected->target, &expected->status);
    if (!expected->status)
        texture->image = image_draw(texture->image, &scene);
    relume_textures_draw(expected->target->handle, texture->id, built, completion(expected));
    relume_scene_release(built);
}

void read_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("readPixels", &texture);
    if (!expected)
        return;
    expected->image = texture->image;
    relume_textures_read_pixels(expected->target->handle, texture->id, completion(expected));
}

void delete_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("delete", &texture);
    if (!expected)
        return;
    texture->ended |= !expected->status;
    relume_textures_delete(expected->target->handle, texture->id, completion(expected));
}

void prefetch_texture(void)
{
    Thing *texture;
    Expected *expected = expect_on_texture("prefetch", &texture);
    if (expected)
        relume_textures_prefetch(expected->target->handle, texture->id, completion(expected));
}
