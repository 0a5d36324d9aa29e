// Making pixels and comparing them.
import assert from 'node:assert/strict';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
export const BLACK = [0, 0, 0, 255];
export const CLEAR = [0, 0, 0, 0];

export function paint(width, height, colorAt) {
  const data = new Uint8ClampedArray(width * height * 4);
  for (let i = 0; i < width * height; i++) {
    const color = colorAt(i % width, Math.floor(i / width));
    for (let channel = 0; channel < 4; channel++) data[i * 4 + channel] = color[channel];
  }
  return { data, width, height };
}

export function solid(width, height, color) {
  return paint(width, height, () => color);
}

export function fromRows(...rows) {
  return paint(rows[0].length, rows.length, (x, y) => rows[y][x]);
}

export function noise(random, width, height, opaque = false) {
  const byte = () => Math.floor(random() * 256);
  return paint(width, height, () => [byte(), byte(), byte(), opaque || random() < 0.3 ? 255 : byte()]);
}

export function pixelAt({ data, width }, x, y) {
  const at = (y * width + x) * 4;
  return [data[at], data[at + 1], data[at + 2], data[at + 3]];
}

export function crop(pixels, left, top, width, height) {
  return paint(width, height, (x, y) => pixelAt(pixels, left + x, top + y));
}

/** What a translucent pixel adds to a screen. Straight colour magnifies rounding where the alpha is low. */
export function premultiply({ data, width, height }) {
  return { data: data.map((value, i) => (i % 4 === 3 ? value : (value * data[i | 3]) / 255)), width, height };
}

/** For each pixel, the largest difference in a channel. */
export function differences(actual, expected) {
  assert.deepEqual([actual.width, actual.height], [expected.width, expected.height], 'the sizes differ');
  const result = new Float32Array(actual.width * actual.height);
  for (let i = 0; i < result.length * 4; i++) {
    result[i >> 2] = Math.max(result[i >> 2], Math.abs(actual.data[i] - expected.data[i]));
  }
  return result;
}

/** `allowed` is in levels: one number, or one for each pixel. */
export function assertPixels(actual, expected, allowed = 0, what = 'the picture') {
  const all = differences(actual, expected);
  const isUniform = typeof allowed === 'number';
  let wrong = 0;
  while (wrong < all.length && !(all[wrong] > (isUniform ? allowed : allowed[wrong]))) wrong++;
  if (wrong === all.length) return;
  const [x, y] = [wrong % actual.width, Math.floor(wrong / actual.width)];
  assert.fail(`${what} has ${pixelAt(actual, x, y)} at (${x}, ${y}), not ${pixelAt(expected, x, y).map(Math.round)}`);
}

/** The promise between back ends: 99.9% of pixels within 2 levels, and none beyond 8. Gives the two figures. */
export function assertAgreement(all, what) {
  const close = all.reduce((count, difference) => count + (difference <= 2), 0) / all.length;
  const worst = all.reduce((a, b) => Math.max(a, b));
  const figures = `${what}: ${(close * 100).toFixed(4)}% of ${all.length} pixels within 2 levels, the worst ${worst}`;
  assert.ok(close >= 0.999 && worst <= 8, figures);
  return figures;
}
