// Writes picture files as docs/picture-format.md describes them, with none of Relume's code.
// These bytes are version 1 of the format. Users have stored such files, so what they draw may never change.

const numbers =
  (Type) =>
  (...values) =>
    Buffer.from(Type.from(values).buffer);
export const [u8, u32, f32, f64] = [Uint8Array, Uint32Array, Float32Array, Float64Array].map(numbers);
const u64 = (value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const join = (...parts) => Buffer.concat(parts.flat(Infinity));

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** A Zstandard frame of blocks that are stored as they are. */
function store(body) {
  const blocks = [];
  for (let at = 0; at === 0 || at < body.length; at += 65536) {
    const block = body.subarray(at, at + 65536);
    blocks.push(u32((block.length << 3) | (at + 65536 >= body.length)).subarray(0, 3), block);
  }
  return join(u32(0xfd2fb528), u8(0, 0x38), blocks);
}

export function pictureFile(body, { version = 1, bodySize = join(body).length, frame = store(join(body)) } = {}) {
  const rest = join(u32(version), u64(32 + frame.length), u64(bodySize), frame);
  return join(Buffer.from('\x89RLM\r\n\x1a\n', 'latin1'), u32(crc32(rest)), rest);
}

export const record = {
  color: (width, height, argb) => [u8(1), u32(width, height, argb)],
  image: (width, height, format, premultiplied, ...levels) => [
    u8(2),
    u32(width, height),
    u8(format, premultiplied, levels.length),
    levels,
  ],
  glyph: (outline) => [u8(4), outline],
  /** Each texture is a record's number and a scale. */
  picture: (width, height, textures, ...operations) => [
    u8(3),
    u32(width, height, textures.length),
    textures.map(([number, scale]) => [u32(number), f64(scale)]),
    operations,
    u8(0),
  ],
};

export const path = (verbs, ...points) => [u32(points.length / 2, verbs.length), f64(...points), u8(...verbs)];
export const step = (kind, { color = 0, sigma = 0, offset = [0, 0], matrix = Array(9).fill(0), add = 0 }) => [
  u32(kind, color),
  f32(sigma, ...offset, ...matrix, add),
];

export const op = {
  transform: (...matrix) => [u8(1), f64(...matrix)],
  sampling: (nearest) => u8(2, nearest),
  clip: (...rect) => [u8(3), f64(...rect)],
  opacity: (level) => u8(4, level),
  pop: u8(5),
  color: (rgba) => [u8(6), u32(rgba)],
  texture: (slot, place, source = []) => [u8(7), u32(slot), u8(source.length > 0), f64(...place, ...source)],
  sprites: (slot, transforms, sources = [], tints = []) => [
    u8(8),
    u32(slot),
    u8((sources.length && 1) | (tints.length && 2)),
    u32(transforms.length / 6),
    f32(...transforms, ...sources),
    u32(...tints),
  ],
  picture: (number, x, y) => [u8(9), u32(number), f64(x, y)],
  scene: (number) => [u8(10), u32(number)],
  clipPath: (outline, evenOdd = 0) => [u8(11, evenOdd), u32(0), outline],
  blend: (number) => u8(12, number),
  filter: (...steps) => [u8(13, steps.length), steps],
  backdrop: (...steps) => [u8(14, steps.length), steps],
  shape: (rgba, outline, { evenOdd = 0, stroke = [], paint = [] } = {}) => [
    u8(15, evenOdd | (stroke.length && 2) | (paint.length && 4)),
    u32(rgba),
    stroke,
    paint,
    outline,
  ],
  /** Each glyph is a record's number, x and y. */
  text: (matrix, rgba, ...glyphs) => [
    u8(16),
    f64(...matrix),
    u32(rgba, glyphs.length),
    glyphs.map(([number, ...at]) => [u32(number), f32(...at)]),
  ],
};

const RED_BLOCK = u8(0, 0xf8, 0, 0xf8, 0, 0, 0, 0);

/** The records and operations for images, each drawing one pixel of a row of ten. */
export const SAMPLE_BODY = join(
  record.color(2, 2, 0xff0000ff),
  record.image(2, 2, 0, 1, u32(0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff), u32(0xff102030)),
  record.image(4, 4, 1, 0, RED_BLOCK),
  record.image(4, 4, 2, 0, join(u8(51, 51, 0, 0, 0, 0, 0, 0), RED_BLOCK)),
  record.picture(1, 1, [], op.color(0x00ffffff)),
  record.picture(
    10,
    1,
    [
      [0, 2],
      [1, 1],
      [2, 4],
      [3, 4],
    ],
    op.texture(0, [0, 0, NaN, NaN]),
    op.texture(1, [1, 0, 1, 1], [1, 0, 1, 1]),
    op.texture(1, [2, 0, 1, 1]),
    op.texture(2, [3, 0, NaN, NaN]),
    op.texture(3, [4, 0, NaN, NaN]),
    op.sprites(1, [1, 0, 0, 1, 5, 0], [1, 1, 1, 1], [0xffff00ff]),
    op.picture(4, 6, 0),
    [
      op.transform(1, 0, 0, 1, 7, 0),
      op.clip(0, 0, 1, 1),
      op.opacity(102),
      op.color(0x0000ffff),
      op.pop,
      op.pop,
      op.pop,
    ],
    [op.sampling(1), op.texture(1, [8, 0, 8, 1], [0, 1, 2, 1]), op.pop],
  ),
);

export const SAMPLE_ROW = [
  [0, 0, 255, 255],
  [0, 255, 0, 255],
  [16, 32, 48, 255],
  [255, 0, 0, 255],
  [255, 0, 0, 51],
  [255, 255, 0, 255],
  [0, 255, 255, 255],
  [0, 0, 255, 102],
  [0, 0, 255, 255],
  [0, 0, 255, 255],
];

const IDENTITY = [1, 0, 0, 1, 0, 0];
const UNIT = path([0, 1, 1, 1, 4], 0, 0, 1, 0, 1, 1, 0, 1);
const TWICE = path([0, 1, 1, 1, 4, 0, 1, 1, 4], 0, 0, 1, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 1);
const stroke = (cap, width, offset, ...dashes) => [
  u8(cap, 0),
  f64(width, 10, offset, 1, 0, 0, 1),
  u32(dashes.length),
  f64(...dashes),
];
const gradient = (kind, ...geometry) => [
  u8(kind),
  f64(...IDENTITY, ...geometry),
  u32(4),
  [
    [0, 0xff0000ff],
    [0.5, 0xff0000ff],
    [0.5, 0x00ff00ff],
    [1, 0x00ff00ff],
  ].map(([at, rgba]) => [f32(at), u32(rgba)]),
];
const RED_FILL = op.color(0xff0000ff);
const ROTATE_RGB = [0, 0, 1, 1, 0, 0, 0, 1, 0];

/** What is drawn within one pixel, and the colour that it gets. */
const SHAPES = [
  [op.scene(2), [0, 255, 255, 255]],
  [
    [op.clipPath(TWICE, 1), RED_FILL, op.pop],
    [255, 0, 0, 128],
  ],
  [
    [op.color(0xffff00ff), op.blend(13), op.color(0x00ffffff), op.pop],
    [0, 255, 0, 255],
  ],
  [op.shape(0x0000ffff, TWICE), [0, 0, 255, 255]],
  [op.shape(0x0000ffff, path([0, 2, 3, 4], -9, 0.25, 0, 0.25, 9, 0.25, 9, 9, -9, 9, -9, 0.25)), [0, 0, 255, 191]],
  [op.shape(0xff, path([0, 1], -2, 0.5, 5, 0.5), { stroke: stroke(0, 0.5, 1, 3.5, 4) }), [0, 0, 0, 64]],
  [op.shape(0xff, path([0, 1], 1.25, 0.5, 5, 0.5), { stroke: stroke(2, 1, 0) }), [0, 0, 0, 64]],
  [op.shape(0x66, UNIT, { paint: gradient(1, -3, 0, 1, 0, 0, 0) }), [0, 255, 0, 102]],
  [op.shape(0xff, UNIT, { paint: gradient(2, 4, 0, 4, 0, 2, 9) }), [255, 0, 0, 255]],
  [op.shape(0xff, UNIT, { paint: gradient(3, -5, 0, 0, 0, 1, 0) }), [0, 255, 0, 255]],
  [op.shape(0xff, UNIT, { paint: [u8(4), f64(1, 0, 0, 1, 3, 0), u32(0), u8(5)] }), [0, 0, 255, 255]],
  [op.text([0.5, 0, 0, 2, 0, 0], 0xff00ffff, [1, 1, 0]), [255, 0, 255, 128]],
  [
    [op.filter(step(0, { sigma: 1 })), op.clip(-9, -9, 9, 19), RED_FILL, op.pop, op.pop],
    [255, 0, 0, 77],
  ],
  [
    [op.filter(step(1, { matrix: ROTATE_RGB, add: 0.2 }), step(3, { color: 51 })), RED_FILL, op.pop],
    [50, 255, 50, 51],
  ],
  [
    [op.filter(step(2, { matrix: ROTATE_RGB, add: 0.2 })), RED_FILL, op.pop],
    [124, 255, 124, 255],
  ],
  [
    [op.filter(step(4, { color: 0x0000ffff, offset: [2, 0] })), op.clip(-2, 0, 1, 1), RED_FILL, op.pop, op.pop],
    [0, 0, 255, 255],
  ],
  [
    [op.filter(step(5, { color: 0x00ff00ff })), RED_FILL, op.pop],
    [0, 255, 0, 255],
  ],
  [
    [RED_FILL, op.backdrop(step(1, { matrix: ROTATE_RGB }))],
    [0, 255, 0, 255],
  ],
];

export const SHAPES_ROW = SHAPES.map(([, color]) => color);
export const SHAPES_BODY = join(
  record.image(2, 1, 0, 1, u32(0xffff0000, 0xff0000ff)),
  record.glyph(UNIT),
  record.picture(1, 1, [], op.color(0x00ffffff)),
  record.picture(
    SHAPES.length,
    1,
    [[0, 1]],
    SHAPES.map(([operations], x) => [op.transform(1, 0, 0, 1, x, 0), op.clip(0, 0, 1, 1), operations, op.pop, op.pop]),
  ),
);
