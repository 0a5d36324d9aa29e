/* Reads a picture's operations. They go through the builder, so a file can hold nothing that a program could not. */
#include "picture/reader.h"

static RelumeTextureId take_descriptor(Reader *reader)
{
    uint32_t slot = take_word(reader);
    return reader_expect(reader, slot < reader->slots.count, "an operation names a missing texture") ? slot + 1 : 0;
}

static void read_texture(Reader *reader)
{
    RelumeTextureId id = take_descriptor(reader);
    bool has_source = take_up_to(reader, HAS_SOURCES);
    RelumeRect rects[2] = {0};
    if (take(reader, rects, has_source ? sizeof rects : sizeof rects[0]))
        relume_builder_add_texture_rect(reader->builder, id, rects[0], has_source ? &rects[1] : NULL);
}

static void read_sprites(Reader *reader)
{
    RelumeTextureId id = take_descriptor(reader);
    uint8_t flags = take_up_to(reader, HAS_SOURCES | HAS_TINTS);
    SpritesOp head = {.count = take_word(reader), .has_sources = flags & HAS_SOURCES, .has_tints = flags & HAS_TINTS};
    size_t size = sprites_size(&head);
    reader_expect(reader, size, "a count of sprites is out of range");
    SpritesOp *op = reserve_scratch(reader, 0, size, sizeof head + size);
    if (op && take(reader, op + 1, size)) {
        *op = head;
        RelumeSprites sprites = sprites_of(op);
        relume_builder_add_sprites(reader->builder, id, &sprites);
    }
}

static const void *take_array(Reader *reader, int index, size_t *count, size_t item_size)
{
    *count = take_word(reader);
    void *items = reserve_scratch(reader, index, *count * item_size, *count * item_size);
    if (!items || !take(reader, items, *count * item_size))
        *count = 0;
    return items;
}

static Stroke take_stroke(Reader *reader)
{
    RelumeLineCap cap = take_up_to(reader, RELUME_CAP_SQUARE);
    RelumeLineJoin join = take_up_to(reader, RELUME_JOIN_BEVEL);
    double n[7] = {0};
    take(reader, n, sizeof n);
    Stroke stroke = {n[0], cap, join, n[1], {n[3], n[4], n[5], n[6], 0, 0}, n[2], NULL, 0};
    stroke.dashes = take_array(reader, 1, &stroke.dash_count, sizeof(double));
    return stroke;
}

static void take_paint(Reader *reader, Paint *paint)
{
    paint->kind = take_up_to(reader, PAINT_PATTERN);
    reader_expect(reader, paint->kind != PAINT_COLOR, "a field has an unknown value");
    take(reader, &paint->matrix, sizeof(Matrix));
    if (paint->kind == PAINT_PATTERN) {
        paint->texture = take_descriptor(reader);
        paint->pattern_flags = take_up_to(reader, PATTERN_REPEATS_X | PATTERN_REPEATS_Y | PATTERN_NEAREST);
        return;
    }
    take(reader, &paint->from, sizeof(Point));
    take(reader, &paint->to, sizeof(Point));
    take(reader, &paint->start, sizeof(double));
    take(reader, &paint->end, sizeof(double));
    paint->stops = take_array(reader, 2, &paint->stop_count, sizeof(ColorStop));
}

static void read_shape(Reader *reader, bool is_clip)
{
    uint8_t flags = take_up_to(reader, is_clip ? IS_EVENODD : IS_EVENODD | HAS_STROKE | HAS_PAINT);
    RelumeFillRule rule = flags & IS_EVENODD ? RELUME_EVENODD : RELUME_NONZERO;
    Paint paint = {.color = take_word(reader)};
    Stroke stroke = flags & HAS_STROKE ? take_stroke(reader) : (Stroke){0};
    if (flags & HAS_PAINT)
        take_paint(reader, &paint);
    PathView path = take_path(reader);
    if (reader->error.code)
        return;
    if (is_clip)
        builder_push_clip(reader->builder, path, rule);
    else
        builder_add_shape(reader->builder, path, rule, flags & HAS_STROKE ? &stroke : NULL, &paint);
}

static void read_glyphs(Reader *reader)
{
    Matrix matrix = {0};
    take(reader, &matrix, sizeof matrix);
    RelumeColor color = take_word(reader);
    size_t count = take_word(reader);
    PlacedGlyph *glyphs = reserve_scratch(reader, 0, count * 3 * sizeof(float), count * sizeof *glyphs);
    for (size_t i = 0; glyphs && i < count; i++) {
        glyphs[i].outline = take_reference(reader).outline;
        if (!reader_expect(reader, glyphs[i].outline, "an operation names a missing glyph") ||
            !take(reader, &glyphs[i].x, sizeof(float)) || !take(reader, &glyphs[i].y, sizeof(float)))
            return;
    }
    if (glyphs)
        builder_add_glyphs(reader->builder, &matrix, glyphs, count, color);
}

static void read_steps(Reader *reader, void (*add)(RelumeBuilder *, const FilterStep *, size_t))
{
    Filter filter = {.count = take_up_to(reader, MAX_FILTER_STEPS)};
    if (take(reader, filter.steps, filter.count * sizeof(FilterStep)))
        add(reader->builder, filter.steps, filter.count);
}

static void read_nested(Reader *reader, bool is_spliced)
{
    RelumePicture *picture = take_reference(reader).picture;
    Point at;
    if (!reader_expect(reader, picture, "an operation names a missing picture"))
        return;
    if (is_spliced)
        builder_splice_picture(reader->builder, picture);
    else if (take(reader, &at, sizeof at))
        relume_builder_add_picture(reader->builder, picture, at.x, at.y);
}

void read_op(Reader *reader, uint8_t code)
{
    RelumeBuilder *builder = reader->builder;
    double n[6] = {0};
    switch (code) {
    case STORED_TRANSFORM:
        if (take(reader, n, 6 * sizeof n[0]))
            relume_builder_push_transform(builder, n[0], n[1], n[2], n[3], n[4], n[5]);
        break;
    case STORED_SAMPLING:
        relume_builder_push_sampling(builder, take_up_to(reader, 1) ? RELUME_NEAREST : RELUME_LINEAR);
        break;
    case STORED_CLIP:
        if (take(reader, n, 4 * sizeof n[0]))
            relume_builder_push_clip_rect(builder, (RelumeRect){n[0], n[1], n[2], n[3]});
        break;
    case STORED_OPACITY:
        relume_builder_push_opacity(builder, take_byte(reader) / 255.0);
        break;
    case STORED_POP:
        relume_builder_pop(builder);
        break;
    case STORED_COLOR:
        relume_builder_add_color(builder, take_word(reader));
        break;
    case STORED_TEXTURE:
        read_texture(reader);
        break;
    case STORED_SPRITES:
        read_sprites(reader);
        break;
    case STORED_PICTURE:
    case STORED_SPLICE:
        read_nested(reader, code == STORED_SPLICE);
        break;
    case STORED_CLIP_PATH:
    case STORED_SHAPE:
        read_shape(reader, code == STORED_CLIP_PATH);
        break;
    case STORED_BLEND:
        relume_builder_push_blend(builder, take_up_to(reader, RELUME_LUMINOSITY));
        break;
    case STORED_FILTER:
    case STORED_BACKDROP:
        read_steps(reader, code == STORED_FILTER ? builder_push_filter : builder_add_backdrop);
        break;
    case STORED_GLYPHS:
        read_glyphs(reader);
        break;
    default:
        reader_expect(reader, false, "it has an unknown operation");
    }
}
