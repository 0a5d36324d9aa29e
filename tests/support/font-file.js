// Writes small fonts whose glyphs are rectangles, so that a test knows every pixel. An em has 100 units, and y is up.
import { brotliCompressSync, deflateSync } from 'node:zlib';

const bytes = (...parts) => Buffer.concat(parts.flat(Infinity).map((part) => Buffer.from(part)));
const integers =
  (size) =>
  (...values) =>
    bytes(values.flat().map((value) => Uint8Array.from({ length: size }, (_, i) => value >> (8 * (size - 1 - i)))));
const [u8, u16, u24, u32] = [1, 2, 3, 4].map(integers);
const fraction = (...values) => u16(values.map((value) => Math.round(value * 16384)));
const padded = (buffer) => bytes(buffer, Buffer.alloc(-buffer.length & 3));

/** Where each part starts, and the last ends, when they follow one another from `first`. */
function offsets(first, parts) {
  return parts.reduce((all, part) => [...all, all.at(-1) + part.length], [first]);
}

function rectangle([x0, y0, x1, y1]) {
  return padded(bytes(u16(1, x0, y0, x1, y1, 3, 0), u8(1, 1, 1, 1), u16(x0, 0, x1 - x0, 0, y0, y1 - y0, 0, y0 - y1)));
}

/** `glyphs` maps characters to `[x0, y0, x1, y1]`; they are numbered from 1, and each is an em wide. */
export function fontTables(family, glyphs, weight = 400) {
  const boxes = [[0, 0, 0, 0], ...Object.values(glyphs)];
  const outlines = boxes.map((box) => (box[2] > box[0] ? rectangle(box) : bytes()));
  const groups = Object.keys(glyphs)
    .map((character, i) => [character.codePointAt(0), character.codePointAt(0), i + 1])
    .sort(([a], [b]) => a - b);
  const name = Buffer.from(family, 'utf16le').swap16();
  return {
    'OS/2': bytes(u16(0, 100, weight, 5), Buffer.alloc(54), u16(0x40, 32, 0xffff, 70, -30, 0, 90, 40)),
    cmap: bytes(u16(0, 1, 3, 10), u32(12), u16(12, 0), u32(16 + 12 * groups.length, 0, groups.length, ...groups)),
    glyf: bytes(outlines),
    loca: u32(offsets(0, outlines)),
    head: bytes(u32(0x10000, 0, 0, 0x5f0f3cf5), u16(0, 100), Buffer.alloc(16), u16(0, 0, 100, 100, 0, 8, 2, 1, 0)),
    hhea: bytes(u16(1, 0, 90, -40, 0, 100, 0, 0, 100, 1), Buffer.alloc(14), u16(boxes.length)),
    hmtx: u16(boxes.flatMap((box) => [100, box[0]])),
    maxp: bytes(u16(1, 0, boxes.length, 4, 1, 0, 0, 2), Buffer.alloc(16)),
    name: bytes(u16(0, 1, 18, 3, 1, 0x409, 1, name.length, 0), name),
    post: bytes(u32(0x30000), Buffer.alloc(28)),
  };
}

const sorted = (tables) => Object.entries(tables).sort(([a], [b]) => (a < b ? -1 : 1));

export function ttf(tables, start = 0) {
  const entries = sorted(tables);
  const bodies = entries.map(([, table]) => padded(table));
  const places = offsets(start + 12 + 16 * entries.length, bodies);
  const directory = entries.map(([tag, table], i) => [tag, u32(0, places[i], table.length)]);
  return bytes(u16(1, 0, entries.length, 128, 3, entries.length * 16 - 128), directory, bodies);
}

export function ttc(...fonts) {
  const places = offsets(
    12 + 4 * fonts.length,
    fonts.map((tables) => ttf(tables)),
  );
  return bytes(
    'ttcf',
    u32(0x10000, fonts.length, places.slice(0, -1)),
    fonts.map((tables, i) => ttf(tables, places[i])),
  );
}

export function woff(tables) {
  const entries = sorted(tables);
  const packed = entries.map(([, table]) => (deflateSync(table).length < table.length ? deflateSync(table) : table));
  const places = offsets(44 + 20 * entries.length, packed.map(padded));
  const directory = entries.map(([tag, table], i) => [tag, u32(places[i], packed[i].length, table.length, 0)]);
  const header = [
    'wOFF',
    u32(0x10000, places.at(-1)),
    u16(entries.length, 0),
    u32(ttf(tables).length, 0, 0, 0, 0, 0, 0),
  ];
  return bytes(header, directory, packed.map(padded));
}

/** With no table transformed, and none as long as 16 KiB. */
export function woff2(tables) {
  const entries = Object.entries(tables);
  const directory = entries.map(([tag, { length }]) => [
    u8(tag === 'glyf' || tag === 'loca' ? 0xff : 0x3f),
    tag,
    length < 128 ? u8(length) : u8(0x80 | (length >> 7), length & 0x7f),
  ]);
  const packed = brotliCompressSync(bytes(Object.values(tables)));
  const body = padded(bytes(directory, packed));
  const sizes = u32(ttf(tables).length, packed.length, 0, 0, 0, 0, 0, 0);
  return bytes('wOF2', u32(0x10000, 48 + body.length), u16(entries.length, 0), sizes, body);
}

/** A BASE table with the hanging and ideographic baselines. */
export function baselines(hanging, ideographic) {
  const script = u16(6, 0, 0, 0, 2, 8, 12, 1, hanging, 1, ideographic);
  return bytes(u16(1, 0, 8, 0, 4, 14, 2), 'hangideo', u16(1), 'DFLT', u16(8), script);
}

/** A CPAL table of `[r, g, b, a]` colours. */
export function palette(...colors) {
  return bytes(
    u16(0, colors.length, 1, colors.length),
    u32(14),
    u16(0),
    colors.map(([r, g, b, a]) => u8(b, g, r, a)),
  );
}

/** An sbix table with a PNG file for glyph 1 of 1. */
export function bitmapGlyph(pixelsPerEm, png) {
  return bytes(u16(1, 1), u32(1, 12), u16(pixelsPerEm, 72), u32(16, 16, 24 + png.length), u16(0, 0), 'png ', png);
}

/** A COLR table of version 0, in which glyph 1 is these `[glyph, colour]` layers. */
export function colorLayers(...layers) {
  return bytes(u16(0, 1), u32(14, 20), u16(layers.length, 1, 0, layers.length, ...layers));
}

/** A COLR table of version 1, in which glyph 1 is the root and `paints.layers` names the others. */
export function colorGraph(root, layers = [], clipBox) {
  const glyphs = bytes(u32(1), u16(1), u32(10), root);
  const list = bytes(u32(layers.length, offsets(4 + 4 * layers.length, layers).slice(0, -1)), layers);
  const clips = clipBox ? bytes(u8(1), u32(1), u16(1, 1), u24(12), u8(1), u16(clipBox)) : [];
  const places = offsets(34, [glyphs, list]);
  return bytes(
    u16(1, 0),
    u32(0, 0),
    u16(0),
    u32(places[0], places[1], clipBox ? places[2] : 0, 0, 0),
    glyphs,
    list,
    clips,
  );
}

const parent = (format, fields, child) => bytes(u8(format), u24(4 + fields.length), fields, child);

function colorLine(extend, stops) {
  const mode = ['pad', 'repeat', 'reflect'].indexOf(extend);
  return bytes(
    u8(mode),
    u16(stops.length),
    stops.map(([offset, color]) => [fraction(offset), u16(color), fraction(1)]),
  );
}

/** Stops are `[offset, colour]`, and angles are in degrees. */
export const paints = {
  layers: (first, count) => bytes(u8(1, count), u32(first)),
  solid: (color, alpha = 1) => bytes(u8(2), u16(color), fraction(alpha)),
  linear: (points, extend, ...stops) => parent(4, u16(points), colorLine(extend, stops)),
  radial: (circles, extend, ...stops) => parent(6, u16(circles), colorLine(extend, stops)),
  sweep: ([x, y, start, end], extend, ...stops) =>
    parent(8, bytes(u16(x, y), fraction(start / 180 - 1, end / 180 - 1)), colorLine(extend, stops)),
  outline: (glyph, paint) => parent(10, u16(glyph), paint),
  glyph: (glyph) => bytes(u8(11), u16(glyph)),
  translate: (x, y, paint) => parent(14, u16(x, y), paint),
  scale: (x, y, center, paint) => parent(18, bytes(fraction(x, y), u16(center)), paint),
  rotate: (angle, center, paint) => parent(26, bytes(fraction(angle / 180), u16(center)), paint),
  affine: (matrix, paint) => bytes(u8(12), u24(31, 7), u32(matrix.map((value) => value * 65536)), paint),
  skew: (x, y, paint) => parent(28, fraction(x / 180, y / 180), paint),
  composite: (mode, source, backdrop) => bytes(u8(32), u24(8), u8(mode), u24(8 + source.length), source, backdrop),
};
