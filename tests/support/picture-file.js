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
  /** Each texture is a record's number and a scale. */
  picture: (width, height, textures, ...operations) => [
    u8(3),
    u32(width, height, textures.length),
    textures.map(([number, scale]) => [u32(number), f64(scale)]),
    operations,
    u8(0),
  ],
};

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
};

const RED_BLOCK = u8(0, 0xf8, 0, 0xf8, 0, 0, 0, 0);

/** Every kind of record and operation, each drawing one pixel of a row of ten. */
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
