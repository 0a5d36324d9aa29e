// Registering a test's fonts, writing with them and finding the ink.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as GL from 'relume';
import { temporaryFolder } from './system.js';

export function register(t, bytes, face) {
  const path = join(temporaryFolder(t), 'font.bin');
  writeFileSync(path, bytes);
  GL.registerFont(path, face);
}

/** The pixels of a 400x200 canvas, after `fillText` with those settings and arguments. */
export function write(settings, ...values) {
  const context = Object.assign(GL.createCanvas(400, 200).getContext('2d'), settings);
  context.fillText(...values);
  const { data, width, height } = context.getImageData(0, 0, 400, 200);
  return { data, width, height };
}

/** `[x0, y0, x1, y1]` around the pixels that are not clear. */
export function inkOf({ data, width, height }) {
  let box = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < width * height; i++) {
    const [x, y] = [i % width, Math.floor(i / width)];
    if (data[4 * i + 3])
      box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), Math.max(box[3], y + 1)];
  }
  return box;
}
