// PNG, GIF and BMP files and ICC profiles, written from their specifications.
import { deflateSync } from 'node:zlib';

const join = (...parts) => Buffer.concat(parts.flat().map((part) => Buffer.from(part)));
const numbers =
  (size, method) =>
  (...values) =>
    join(
      values.map((value) => {
        const bytes = Buffer.alloc(size);
        bytes[method](value < 0 ? value + 256 ** size : value, 0, size);
        return bytes;
      }),
    );
const [be16, be32] = [2, 4].map((size) => numbers(size, 'writeUIntBE'));
const [le16, le32] = [2, 4].map((size) => numbers(size, 'writeUIntLE'));
const bytes = (...values) => Buffer.from(values.flat());
export { be32, bytes, le16, le32 };

export function pngChunk(type, ...data) {
  const body = join(type, ...data);
  let crc = ~0;
  for (const byte of body) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return join(be32(body.length - 4), body, be32(~crc >>> 0));
}

export function pngData({ data, width, height }) {
  const rows = Array.from({ length: height }, (_, y) => bytes(0, ...data.subarray(y * width * 4, (y + 1) * width * 4)));
  return deflateSync(join(rows));
}

/** `before` and `after` are chunks around the pixels. `size` is what the header claims. */
export function makePng(pixels, before = [], after = [], size = pixels) {
  const header = pngChunk('IHDR', be32(size.width, size.height), bytes(8, 6, 0, 0, 0));
  const signature = Buffer.from('89504e470d0a1a0a', 'hex');
  return join(signature, header, before, pngChunk('IDAT', pngData(pixels)), after, pngChunk('IEND'));
}

export const iccChunk = (profile) => pngChunk('iCCP', 'name\0\0', deflateSync(profile, { level: 0 }));

/** Puts a profile into a JPEG file in two pieces, the second first. */
export function jpegWithProfile(jpeg, profile) {
  const piece = (number, part) => join(be16(0xffe2, part.length + 16), 'ICC_PROFILE\0', bytes(number, 2), part);
  return join(jpeg.subarray(0, 2), piece(2, profile.subarray(99)), piece(1, profile.subarray(0, 99)), jpeg.subarray(2));
}

export function jpegWithOrientation(jpeg, orientation) {
  const entry = be16(1, 0x112, 3, 0, 1, orientation, 0, 0, 0);
  return join(jpeg.subarray(0, 2), be16(0xffe1, 34), 'Exif\0\0MM\0*', be32(8), entry, jpeg.subarray(2));
}

/** A flat 8x8 JPEG file of four inks as they are stored, with no marker of Adobe's. */
export function makeCmykJpeg(inks) {
  const segment = (marker, ...values) => join(be16(0xff00 | marker, values.flat().length + 2), bytes(...values));
  const each = (make) => inks.flatMap((_, i) => make(i + 1));
  // Each block is the DC code 0, a difference of 8 bits, and the code 0 for its end. So no ink may be near 128.
  const bits = inks.map(
    (ink) => (ink > 128 ? 2 * (ink - 128) : 255 + 2 * (ink - 128)).toString(2).padStart(9, '0') + '0',
  );
  const table = (id, symbol) => segment(0xc4, id, 1, Array(15).fill(0), symbol);
  return join(
    be16(0xffd8),
    segment(0xdb, 0, Array(64).fill(4)),
    segment(
      0xc0,
      8,
      0,
      8,
      0,
      8,
      4,
      each((id) => [id, 0x11, 0]),
    ),
    table(0x00, 8),
    table(0x10, 0),
    segment(
      0xda,
      4,
      each((id) => [id, 0]),
      0,
      63,
      0,
    ),
    bytes(
      bits
        .join('')
        .match(/.{8}/g)
        .flatMap((byte) => (byte === '11111111' ? [255, 0] : parseInt(byte, 2))),
    ),
    be16(0xffd9),
  );
}

/** Puts a profile into a WebP file of the simple kind. */
export function webpWithProfile(webp, { width, height }, profile) {
  const size = [width, height].map((side) => le32(side - 1).subarray(0, 3));
  const body = join('WEBPVP8X', le32(10, 0x20), size, 'ICCP', le32(profile.length), profile, webp.subarray(12));
  return join('RIFF', le32(body.length), body);
}

const fixed = (...values) => be32(...values.map((value) => Math.round(value * 65536)));
const xyz = (values) => join('XYZ ', be32(0), fixed(...values));
const WHITE_D50 = [0.9642, 1, 0.8249];

export const SRGB_CURVE = join('para', be32(0), be16(3, 0), fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045));
export const gammaCurve = (gamma) => join('para', be32(0), be16(0, 0), fixed(gamma));

export const COLORANTS = {
  srgb: [
    [0.43607, 0.22249, 0.01392],
    [0.38515, 0.71687, 0.09708],
    [0.14307, 0.06061, 0.7141],
  ],
  p3: [
    [0.51512, 0.2412, -0.00105],
    [0.29198, 0.69225, 0.04189],
    [0.1571, 0.06657, 0.78407],
  ],
};

function makeProfile(space, connection, tags) {
  const entries = Object.entries({ wtpt: xyz(WHITE_D50), ...tags });
  let size = 132 + 12 * entries.length;
  const table = entries.map(([name, tag]) => join(name, be32((size += tag.length) - tag.length, tag.length)));
  const kind = space === 'CMYK' ? 'prtr' : 'mntr';
  const header = join(be32(size, 0, 0x02400000), kind, space, connection, be32(0, 0, 0), 'acsp', Buffer.alloc(28));
  return join(
    header,
    fixed(...WHITE_D50),
    Buffer.alloc(48),
    be32(entries.length),
    table,
    entries.map(([, tag]) => tag),
  );
}

export function rgbProfile([red, green, blue], curve = SRGB_CURVE) {
  const tags = { rXYZ: xyz(red), gXYZ: xyz(green), bXYZ: xyz(blue), rTRC: curve, gTRC: curve, bTRC: curve };
  return makeProfile('RGB ', 'XYZ ', tags);
}

export const greyProfile = (curve) => makeProfile('GRAY', 'XYZ ', { kTRC: curve });

/** A profile of one table, which is grey: its lightness follows the first channel, down for an ink. */
export function tableProfile(space) {
  const inputs = space.trim().length;
  const straight = (count) => Array(count).fill(be16(0, 0xffff));
  const corners = Array.from({ length: 2 ** inputs }, (_, i) =>
    be16(i < 2 ** (inputs - 1) === (space === 'CMYK') ? 0xff00 : 0, 0x8000, 0x8000),
  );
  const start = join('mft2', be32(0), bytes(inputs, 3, 2, 0), fixed(1, 0, 0, 0, 1, 0, 0, 0, 1), be16(2, 2));
  return makeProfile(space, 'Lab ', { A2B0: join(start, straight(inputs), corners, straight(3)) });
}

function gifFrame({ left = 0, top = 0, width, height, indexAt, transparent, interlaced = false, palette }) {
  const pass = (y) => (y % 8 === 0 ? 0 : y % 4 === 0 ? 1 : y % 2 === 0 ? 2 : 3);
  const rows = Array.from({ length: height }, (_, y) => y).sort((a, b) => (interlaced ? pass(a) - pass(b) : 0));
  // With 7 bits an index, and the table cleared before it grows, every code is one byte.
  const codes = rows.flatMap((y) => Array.from({ length: width }, (_, x) => indexAt(x, y)));
  const blocks = [];
  for (let at = 0; at < codes.length; at += 100) blocks.push([128, ...codes.slice(at, at + 100)]);
  return join(
    bytes(0x21, 0xf9, 4, Number(transparent !== undefined), 10, 0, transparent ?? 0, 0, 0x2c),
    le16(left, top, width, height),
    bytes((interlaced ? 0x40 : 0) | (palette ? 0x81 : 0), ...(palette ?? []).map((color) => color.slice(0, 3)), 7),
    blocks.map((block) => bytes(block.length, block)),
    bytes(1, 129, 0),
  );
}

/** Every palette has four colours. */
export function makeGif(width, height, palette, ...frames) {
  const screen = join(le16(width, height), bytes(0x81, 0, 0, ...palette.map((color) => color.slice(0, 3))));
  return join(
    'GIF89a',
    screen,
    frames.map((frame) => gifFrame({ width, height, ...frame })),
    ';',
  );
}

/** Rows of numbers of `depth` bits, bottom first unless `height` is negative. */
function bmpRows(width, height, depth, valueAt) {
  const stride = Math.ceil((width * depth) / 32) * 4;
  const data = Buffer.alloc(stride * Math.abs(height));
  for (let y = 0; y < Math.abs(height); y++) {
    for (let x = 0; x < width; x++) {
      const at = (height < 0 ? y : height - 1 - y) * stride + ((x * depth) >> 3);
      if (depth < 8) data[at] |= valueAt(x, y) << (8 - depth - ((x * depth) % 8));
      else data.writeUIntLE(valueAt(x, y) >>> 0, at, depth / 8);
    }
  }
  return data;
}

/** It holds `data` as it is, or else what `valueAt` gives. */
export function makeBmp({ width, height, depth, header = 40, compression = 0, masks = [], palette = [], ...content }) {
  const { valueAt, data = bmpRows(width, height, depth, valueAt), profile = Buffer.alloc(0) } = content;
  const fields =
    header === 12
      ? join(le32(12), le16(width, height, 1, depth))
      : join(
          le32(header, width, height),
          le16(1, depth),
          le32(compression, data.length, 0, 0, palette.length, 0, ...masks),
        );
  const info = Buffer.concat([fields], Math.max(header, fields.length));
  const colors = join(palette.map(([r, g, b]) => bytes(b, g, r, header === 12 ? [] : 0)));
  const offset = 14 + info.length + colors.length;
  if (profile.length) {
    info.write('DEBM', 56);
    le32(offset - 14 + data.length, profile.length).copy(info, 112);
  }
  return join('BM', le32(offset + data.length + profile.length, 0, offset), info, colors, data, profile);
}
