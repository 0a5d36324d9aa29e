// ATF files of every kind, made from the format's description and with jxrlib's encoder.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { BUILD } from './system.js';

export const EMPTY = Buffer.alloc(0);

/** For each format, where a level's records of each family start, and where they end in version 3. */
const RAW_SLOTS = { dxt: 0, pvrtc: 1, etc1: 2, etc2: 3, end: 4 };
const SLOTS = {
  0: { jxr: 0, end: 1 },
  1: { jxr: 0, end: 1 },
  2: { dxt: 0, pvrtc: 2, etc1: 5, etc2: 8, end: 11 },
  3: RAW_SLOTS,
  4: { dxt: 0, pvrtc: 4, etc1: 7, etc2: 10, end: 16 },
  5: RAW_SLOTS,
  12: { dxt: 0, pvrtc: 2, etc1: 5, etc2: 8, end: 12 },
  13: { dxt: 0, pvrtc: 4, etc1: 7, etc2: 10, end: 17 },
};

function slotCount(format, version) {
  return version === 3 ? SLOTS[format].end : (SLOTS[format].etc2 ?? 1);
}

/** `faces` holds each face's levels. A level has, by the name of a family, its record or its list of records. */
export function writeAtf({ width, height, format, faces, version = 3, hint = 0 }) {
  const record = (bytes) => {
    const length = Buffer.alloc(version ? 4 : 3);
    length.writeUIntBE(bytes.length, 0, length.length);
    return Buffer.concat([length, bytes]);
  };
  const records = faces.flat().flatMap((level) => {
    const slots = Array(slotCount(format, version)).fill(EMPTY);
    for (const [family, value] of Object.entries(level)) {
      [value].flat().forEach((bytes, i) => (slots[SLOTS[format][family] + i] = bytes));
    }
    return slots.map(record);
  });
  const shape = [format | (faces.length > 1 ? 0x80 : 0), Math.log2(width), Math.log2(height), faces[0].length];
  const head = [...Buffer.from('ATF'), ...(version ? [0, 0, hint, 0xff, version] : [])];
  return Buffer.concat([Buffer.from(head), record(Buffer.concat([Buffer.from(shape), ...records]))]);
}

/** The reverse of writeAtf. */
export function readAtf(file) {
  const version = file[6] === 0xff ? file[7] : 0;
  const [start, lengthSize] = version ? [12, 4] : [6, 3];
  const [code, widthLog2, heightLog2, length] = file.subarray(start);
  const format = code & 0x7f;
  let at = start + 4;
  const readLevel = () => {
    const level = {};
    for (let slot = 0, family; slot < slotCount(format, version); slot++) {
      family = Object.keys(SLOTS[format]).find((name) => SLOTS[format][name] === slot) ?? family;
      const size = file.readUIntBE(at, lengthSize);
      at += lengthSize + size;
      (level[family] ??= []).push(file.subarray(at - size, at));
    }
    return level;
  };
  const faces = Array.from({ length: code & 0x80 ? 6 : 1 }, () => Array.from({ length }, readLevel));
  return { width: 1 << widthLog2, height: 1 << heightLog2, format, version, faces };
}

/** The file with all its other families taken out. */
export function keepFamily(atf, family) {
  return writeAtf({ ...atf, faces: atf.faces.map((levels) => levels.map((level) => ({ [family]: level[family] }))) });
}

/** An LZMA record that has only literals. */
export function lzma(bytes, { lc = 3, lp = 0, pb = 2 } = {}) {
  const odds = new Map();
  let [low, range, length] = [0n, 0xffffffff, 5];
  const put = (context, bit) => {
    const chance = odds.get(context) ?? 1024;
    const bound = (range >>> 11) * chance;
    odds.set(context, bit ? chance - (chance >> 5) : chance + ((2048 - chance) >> 5));
    [low, range] = bit ? [low + BigInt(bound), range - bound] : [low, bound];
    if (range < 2 ** 24) [low, range, length] = [low << 8n, range * 256, length + 1];
  };
  bytes.forEach((byte, at) => {
    put(`match ${at % 2 ** pb}`, 0);
    const context = `${at % 2 ** lp} ${(bytes[at - 1] ?? 0) >> (8 - lc)}`;
    for (let i = 7; i >= 0; i--) put(`${context} ${(256 + byte) >> (i + 1)}`, (byte >> i) & 1);
  });
  const stream = Buffer.from(low.toString(16).padStart(2 * length, '0'), 'hex');
  return Buffer.concat([Buffer.from([(pb * 5 + lp) * 9 + lc, 0, 0, 16, 0]), stream]);
}

const PIXEL_SIZES = { bgr: 3, bgra: 4, gray: 1, 555: 2, 565: 2 };

/** A lossless JPEG XR file. Each pixel is a number, with blue in its low bits. */
export function jpegXr(format, width, pixels) {
  const size = PIXEL_SIZES[format];
  const input = Buffer.alloc(pixels.length * size);
  pixels.forEach((pixel, i) => input.writeUIntLE(pixel, i * size, size));
  return execFileSync(join(BUILD, 'tests/jxr_encode'), [format, width, pixels.length / width].map(String), { input });
}

function split(bytes, size) {
  return Array.from({ length: bytes.length / size }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
}

function column(blocks, start, end) {
  return Buffer.concat(blocks.map((block) => block.subarray(start, end)));
}

/** All the first ends of the blocks, and then all the second. */
function ends(blocks, endOf) {
  return [0, 1].flatMap((end) => blocks.map((block) => endOf(block, end)));
}

function packDxt(bytes, columns, hasAlpha, options) {
  const blocks = split(bytes, hasAlpha ? 16 : 8);
  const colors = ends(blocks, (block, end) => block.readUInt16LE(block.length - 8 + 2 * end));
  const records = [lzma(column(blocks, -4), options), jpegXr(565, columns, colors)];
  if (!hasAlpha) return records;
  const alphas = ends(blocks, (block, end) => block[end]);
  return [lzma(column(blocks, 2, 8), options), jpegXr('gray', columns, alphas), ...records];
}

function packEtc1(bytes, columns, hasAlpha, options) {
  const blocks = split(bytes, 8);
  const colors = ends(blocks, (block, end) => {
    const differential = (byte) => (byte >> 3) + end * ((byte & 3) - (byte & 4));
    const individual = (byte) => ((end ? byte : byte >> 4) & 15) << 1;
    const [red, green, blue] = [...block].map(block[3] & 2 ? differential : individual);
    return (red << 10) | (green << 5) | blue;
  });
  return [lzma(column(blocks, 3, 4), options), lzma(column(blocks, 4), options), jpegXr(555, columns, colors)];
}

function packPvrtc(bytes, columns, hasAlpha, options) {
  const blocks = split(bytes, 8);
  const inRows = blocks.map((_, i) => {
    let [x, y, index, weight] = [i % columns, Math.floor(i / columns), 0, 1];
    for (let side = Math.min(columns, blocks.length / columns); side > 1; side /= 2) {
      [x, y, index, weight] = [x >> 1, y >> 1, index + weight * ((y & 1) + 2 * (x & 1)), weight * 4];
    }
    return blocks[index + weight * (x + y)];
  });
  const flags = blocks.map(
    (block) => (block[4] & 1) | (hasAlpha ? ((block[5] >> 7) << 1) | ((block[7] >> 7) << 2) : 0),
  );
  const colors = ends(inRows, (block, end) => block.readUInt16LE(4 + 2 * end) & 0x7fff);
  return [lzma(flags, options), lzma(column(blocks, 0, 4), options), jpegXr(555, columns, colors)];
}

/** Each takes a level's blocks apart into the records of a packed format. The options are those of lzma. */
export const pack = { dxt: packDxt, etc1: packEtc1, pvrtc: packPvrtc };

/** Random blocks for one level, with none of the kinds that an encoder never writes. */
export function randomBlocks(random, family, width, height, hasAlpha) {
  const least = family === 'pvrtc' ? 2 : 1;
  const count = Math.max(width / 4, least) * Math.max(height / 4, least);
  const length = count * (hasAlpha && family !== 'pvrtc' ? 16 : 8);
  const bytes = Buffer.from(Array.from({ length }, () => random() * 256));
  for (const block of split(bytes, 8)) {
    if (family === 'etc1' && block[3] & 2) for (let i = 0; i < 3; i++) block[i] = 32 + (block[i] % 192);
    if (family === 'pvrtc' && !hasAlpha) [block[5], block[7]] = [block[5] | 0x80, block[7] | 0x80];
    if (family === 'dxt' && !hasAlpha) [block[1], block[3]] = [block[1] | 0x80, block[3] & 0x7f];
  }
  return bytes;
}

/** A file with a random first level, and the raw file that has the same blocks. */
export function packedTwins(random, family, format, { width = 32, height = 16, version, ...options } = {}) {
  const hasAlpha = format === 4 || format === 13;
  const blocks = randomBlocks(random, family, width, height, hasAlpha);
  const records = pack[family](blocks, Math.max(width / 4, family === 'pvrtc' ? 2 : 1), hasAlpha, options);
  return [
    writeAtf({ width, height, version, format, faces: [[{ [family]: records }]] }),
    writeAtf({ width, height, version, format: hasAlpha ? 5 : 3, faces: [[{ [family]: blocks }]] }),
  ];
}

/** A small file of each kind. */
export function sampleFiles(random) {
  const pixels = (bits) => Array.from({ length: 32 * 16 }, () => Math.floor(random() * 2 ** bits));
  const file = (format, level) => writeAtf({ width: 32, height: 16, format, faces: [[level]] });
  const small = { dxt: randomBlocks(random, 'dxt', 4, 4, true) };
  return [
    file(0, { jxr: jpegXr('bgr', 32, pixels(24)) }),
    file(1, { jxr: jpegXr('bgra', 32, pixels(32)) }),
    file(5, { etc2: randomBlocks(random, 'etc2', 32, 16, true) }),
    writeAtf({ width: 8, height: 8, format: 5, version: 0, faces: Array(6).fill([{}, small, small]) }),
    ...Object.keys(pack).flatMap((family) => [2, 13].flatMap((format) => packedTwins(random, family, format))),
  ];
}
