/* The cache of shaped words. */
#include "text/words.h"

#include "text/characters.h"
#include "text/runs.h"
#include "text/store.h"

#include <stdlib.h>
#include <string.h>

/* Words go into the young half until that is this large; it then replaces the old half. One that is used moves over. */
#define HALF_SIZE ((size_t)2 << 20)

#define SHARP_S 0xdf

typedef struct {
    Map offsets;
    ARRAY(uint8_t) bytes;
} Half;

static Half young, old;
static hb_buffer_t *buffer;

void words_forget(void)
{
    for (Half *half = &young; half; half = half == &young ? &old : NULL) {
        map_finish(&half->offsets);
        free(half->bytes.items);
        *half = (Half){0};
    }
    hb_buffer_destroy(buffer);
    buffer = NULL;
}

static size_t word_size(size_t length, size_t glyph_count)
{
    return ROUND_UP(sizeof(Word) + glyph_count * sizeof(WordGlyph) + length * sizeof(uint32_t), _Alignof(Word));
}

static const Word *find(const Half *half, uint64_t key, const Shaping *shaping, const uint32_t *text, size_t length)
{
    const MapEntry *entry = map_find(&half->offsets, key);
    const Word *word = entry ? (const Word *)(const void *)(half->bytes.items + entry->index) : NULL;
    return word && word->length == length && !memcmp(&word->shaping, shaping, sizeof *shaping) &&
                   !memcmp(word->glyphs + word->glyph_count, text, length * sizeof *text)
               ? word
               : NULL;
}

/* Room for a word in the young half. */
static Word *insert(uint64_t key, size_t size)
{
    if (!store_check(ARRAY_RESERVE(&young.bytes, young.bytes.count + size)))
        return NULL;
    MapEntry *entry = map_find(&young.offsets, key);
    entry = entry ? entry : map_insert(&young.offsets, key);
    if (!store_check(entry))
        return NULL;
    entry->index = young.bytes.count;
    young.bytes.count += size;
    return (Word *)(void *)(young.bytes.items + entry->index);
}

static void age(void)
{
    Half emptied = old;
    map_clear(&emptied.offsets);
    emptied.bytes.count = 0;
    old = young;
    young = emptied;
}

static void fill_buffer(const Shaping *shaping, const uint32_t *text, size_t length)
{
    unsigned start = shaping->before, end = (unsigned)length - shaping->after;
    hb_buffer_clear_contents(buffer);
    hb_buffer_set_flags(buffer, HB_BUFFER_FLAG_REMOVE_DEFAULT_IGNORABLES);
    hb_buffer_set_direction(buffer, shaping->flags & SHAPES_RTL ? HB_DIRECTION_RTL : HB_DIRECTION_LTR);
    hb_buffer_set_script(buffer, shaping->script);
    hb_buffer_set_language(buffer, shaping->language);
    if (!(shaping->flags & SHAPES_UPPERCASED)) {
        hb_buffer_add_codepoints(buffer, text, (int)length, start, (int)(end - start));
        return;
    }
    hb_buffer_set_content_type(buffer, HB_BUFFER_CONTENT_TYPE_UNICODE);
    for (unsigned i = start; i < end; i++) {
        uint32_t upper = text[i] == SHARP_S ? 'S' : character_to_upper(text[i]);
        hb_buffer_add(buffer, face_covers(shaping->face, upper) ? upper : text[i], i);
        if (text[i] == SHARP_S)
            hb_buffer_add(buffer, upper, i);
    }
}

static bool shape_buffer(const Shaping *shaping)
{
    hb_tag_t tags[6];
    size_t enabled = shaping->flags & SHAPES_UPPERCASED ? 0 : caps_features(shaping->face, shaping->caps, tags),
           count = enabled;
    if (shaping->flags & SHAPES_UNKERNED)
        tags[count++] = HB_TAG('k', 'e', 'r', 'n');
    if (shaping->flags & SHAPES_UNLIGATED) {
        tags[count++] = HB_TAG('l', 'i', 'g', 'a');
        tags[count++] = HB_TAG('c', 'l', 'i', 'g');
        tags[count++] = HB_TAG('c', 'a', 'l', 't');
    }
    hb_feature_t features[COUNT_OF(tags)];
    for (size_t i = 0; i < count; i++)
        features[i] = (hb_feature_t){tags[i], i < enabled, HB_FEATURE_GLOBAL_START, HB_FEATURE_GLOBAL_END};
    if (!store_check(hb_buffer_allocation_successful(buffer)))
        return false;
    /* It also gives up on a font whose rules go on and on, and the text is then left out. */
    if (!hb_shape_full(shaping->face->hb, buffer, features, (unsigned)count, NULL) ||
        !hb_buffer_allocation_successful(buffer))
        hb_buffer_clear_contents(buffer);
    return true;
}

/* The letters of a cursive script join, but not the digits and signs among them. Letters and marks come first in the
 * categories. */
static bool may_join(const Shaping *shaping, uint32_t character)
{
    hb_unicode_general_category_t category = hb_unicode_general_category(hb_unicode_funcs_get_default(), character);
    return script_is_cursive(shaping->script) && category <= HB_UNICODE_GENERAL_CATEGORY_NON_SPACING_MARK;
}

static const Word *shape(uint64_t key, const Shaping *shaping, const uint32_t *text, size_t length)
{
    buffer = buffer ? buffer : hb_buffer_create();
    fill_buffer(shaping, text, length);
    if (!shape_buffer(shaping))
        return NULL;
    unsigned count;
    const hb_glyph_info_t *infos = hb_buffer_get_glyph_infos(buffer, &count);
    const hb_glyph_position_t *positions = hb_buffer_get_glyph_positions(buffer, NULL);
    Word *word = insert(key, word_size(length, count));
    if (!word)
        return NULL;
    *word = (Word){*shaping, (uint32_t)length, count};
    memcpy(word->glyphs + count, text, length * sizeof *text);
    for (unsigned i = 0; i < count; i++) {
        Glyph *glyph = face_glyph(shaping->face, infos[i].codepoint, 0);
        uint32_t character = text[infos[i].cluster];
        bool ends_cluster = i + 1 == count || infos[i + 1].cluster != infos[i].cluster;
        word->glyphs[i] = (WordGlyph){glyph && (glyph->outline || glyph->color.picture) ? glyph : NULL,
                                      positions[i].x_offset,
                                      positions[i].y_offset,
                                      positions[i].x_advance,
                                      ends_cluster && !may_join(shaping, character),
                                      ends_cluster && (character == ' ' || character == 0xa0)};
    }
    return word;
}

const Word *word_shape(const Shaping *shaping, const uint32_t *text, size_t length)
{
    uint64_t key = store_hash(text, length * sizeof *text, store_hash(shaping, sizeof *shaping, 0));
    const Word *word = find(&young, key, shaping, text, length);
    if (word)
        return word;
    if (young.bytes.count + word_size(length, length) > HALF_SIZE)
        age();
    if (!(word = find(&old, key, shaping, text, length)))
        return shape(key, shaping, text, length);
    size_t size = word_size(length, word->glyph_count);
    Word *copy = insert(key, size);
    return copy ? memcpy(copy, word, size) : NULL;
}
