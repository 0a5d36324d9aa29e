// Image files made from their specifications, and a decoder that is not Relume's.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as GL from 'relume';
import { paint } from './pixels.js';

export async function decodeElsewhere(file) {
  // It takes long to load, and most of the many processes that import this file never need it.
  const { createCanvas, loadImage } = await import('@napi-rs/canvas');
  const image = await loadImage(file);
  const context = createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data, width, height } = context.getImageData(0, 0, image.width, image.height);
  return { data, width, height };
}

function bigEndian(value, size) {
  const bytes = Buffer.alloc(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

/** `faces` holds, for each face, the DXT data of each level. An empty buffer is an absent level. */
export function makeAtf({ width, height, faces, format = 5, version = 3 }) {
  const record = (bytes) => Buffer.concat([bigEndian(bytes.length, version ? 4 : 3), bytes]);
  const otherFamilies = Array.from({ length: version === 3 ? 3 : 2 }, (_, i) => record(Buffer.alloc(i * 8, 0xee)));
  const shape = [format | (faces.length > 1 ? 0x80 : 0), Math.log2(width), Math.log2(height), faces[0].length];
  const body = Buffer.concat([Buffer.from(shape), ...faces.flat().flatMap((dxt) => [record(dxt), ...otherFamilies])]);
  return Buffer.concat([Buffer.from('ATF'), Buffer.from(version ? [0, 0, 0, 0xff, version] : []), record(body)]);
}

/** DXT data whose blocks are each of one colour. With an alpha it is DXT5, and without DXT1. */
export function flatBlocks(width, height, colorOfBlock) {
  const blocks = [];
  for (let y = 0; y < height / 4; y++) {
    for (let x = 0; x < width / 4; x++) {
      const [red, green, blue, alpha] = colorOfBlock(x, y);
      const color = Buffer.alloc(8);
      color.writeUInt16LE(((red >> 3) << 11) | ((green >> 2) << 5) | (blue >> 3));
      blocks.push(alpha === undefined ? color : Buffer.from([alpha, 0, 0, 0, 0, 0, 0, 0, ...color]));
    }
  }
  return Buffer.concat(blocks);
}

/** A smooth picture, which survives lossy formats. */
export function gradient(width, height, alphaAt = () => 255) {
  return paint(width, height, (x, y) => [(255 * x) / width, (255 * y) / height, 160, alphaAt(x, y)]);
}

/** One file of each format, with the pixels that it holds. */
export async function writeSamples(folder) {
  const fading = gradient(96, 80, (x) => 255 - 2 * x);
  const checker = (x, y) => [x % 2 ? 255 : 0, y % 3 ? 255 : 0, 255, 255 - 8 * y];
  const files = {
    'a.png': await GL.encodeImage(fading, 'png'),
    'b.jpg': await GL.encodeImage(gradient(300, 70), 'jpeg'),
    'c.webp': await GL.encodeImage(fading, 'webp'),
    'd.atf': makeAtf({ width: 64, height: 64, faces: [[flatBlocks(64, 64, checker)]] }),
  };
  return Promise.all(
    Object.entries(files).map(async ([name, bytes]) => {
      writeFileSync(join(folder, name), bytes);
      const blocks = name.endsWith('.atf') && paint(64, 64, (x, y) => checker(x >> 2, y >> 2));
      return { path: join(folder, name), pixels: blocks || (await decodeElsewhere(bytes)) };
    }),
  );
}
