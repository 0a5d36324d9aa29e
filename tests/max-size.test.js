// Shrinking a texture's source as it loads.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { flatBlocks, gradient, makeAtf } from './support/files.js';
import { jpegWithOrientation } from './support/image-files.js';
import { assertPixels, BLACK, BLUE, crop, GREEN, paint, pixelAt, RED, solid, WHITE } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';

const within = (width, height, more) => ({ maxSize: { width, height }, ...more });

async function sizeOf(textures, making) {
  const { width, height } = await textures.info(await making);
  return [width, height];
}

/** The same picture at any size. */
function waves(width, height) {
  const wave = (at) => 128 + 100 * Math.sin(at * 6);
  return paint(width, height, (x, y) => [wave((x + 0.5) / width), wave((y + 0.5) / height), 90, 255]);
}

test('every kind of source fits, keeps its aspect and is never enlarged', async (t) => {
  const { textures, snap } = await open(t, 'cpu', { width: 90, height: 60 });
  const pixels = gradient(90, 60);
  const picture = await snap((b) => b.addColor('red'));
  const files = await Promise.all(['png', 'jpeg', 'webp'].map((format) => GL.encodeImage(pixels, format)));
  for (const make of [
    (options) => textures.fromBitmapData(pixels, options),
    (options) => textures.fromColor(90, 60, 'red', options),
    (options) => textures.fromPicture(picture, options),
    ...files.map((file) => (options) => textures.fromBitmap(file, options)),
  ]) {
    assert.deepEqual(await sizeOf(textures, make(within(30, 30))), [30, 20]);
    assert.deepEqual(await sizeOf(textures, make(within(Infinity, 10.5))), [15, 10]);
    assert.deepEqual(await sizeOf(textures, make(within(1, 1))), [1, 1]);
    assert.deepEqual(await sizeOf(textures, make(within(900, 600))), [90, 60]);
  }
});

test('a shrunk file is the same picture, in the same place', async (t) => {
  const { textures } = await open(t);
  for (const [format, quality, allowed] of [
    ['png', 100, 2],
    ['webp', 100, 2],
    ['jpeg', 100, 6],
    ['webp', 99, 6],
  ]) {
    const file = await GL.encodeImage(waves(1001, 801), format, quality);
    for (const width of [700, 400, 200, 100]) {
      const pixels = await textures.readPixels(await textures.fromBitmap(file, within(width, 999)));
      assertPixels(pixels, waves(width, width * 0.8), allowed, `${format} at ${width}`);
    }
  }
});

test('the limit applies to the upright picture', async (t) => {
  const { textures } = await open(t);
  const file = jpegWithOrientation(await GL.encodeImage(gradient(400, 200), 'jpeg'), 6);
  assert.deepEqual(await sizeOf(textures, textures.fromBitmap(file, within(100, 60))), [30, 60]);
});

test('fine detail averages out, and hidden colour stays hidden', async (t) => {
  const { textures } = await open(t);
  const shrink = async (file) => textures.readPixels(await textures.fromBitmap(file, within(23, 23)));
  for (const [other, mean] of [
    [BLACK, [128, 128, 128, 255]],
    [
      [255, 0, 0, 0],
      [255, 255, 255, 128],
    ],
  ]) {
    const stripes = paint(200, 200, (x) => (x % 2 ? WHITE : other));
    for (const format of ['png', 'webp']) {
      assertPixels(
        crop(await shrink(await GL.encodeImage(stripes, format, 100)), 2, 2, 19, 19),
        solid(19, 19, mean),
        2,
      );
    }
  }
});

test('an update is shrunk too, but not a part', async (t) => {
  const { textures } = await open(t);
  const id = await textures.fromColor(1, 1, 'red', within(20, 20));
  await textures.update(id, solid(100, 50, GREEN));
  assertPixels(await textures.readPixels(id), solid(20, 10, GREEN));
  await assert.rejects(textures.update(id, solid(40, 2, RED), { x: 0, y: 0 }), { message: /40x2 part/ });
});

test('an ATF file keeps its blocks if a level has just the size', async (t) => {
  const { textures } = await open(t);
  const levels = [RED, GREEN, BLUE, RED, RED, RED].map((color, i) => flatBlocks(32 >> i, 32 >> i, () => color));
  const file = makeAtf({ width: 32, height: 32, faces: [levels] });
  for (const [side, format, count, color] of [
    [8, 'bc3', 4, BLUE],
    [12, 'rgba', 5, GREEN],
  ]) {
    const id = await textures.fromAtfData(file, within(side, 99));
    assert.deepEqual(await textures.info(id), { width: side, height: side, scale: 1, format, levels: count });
    assert.deepEqual(pixelAt(await textures.readPixels(id), 0, 0), color);
  }
});

for (const backend of BACKENDS) {
  test(`a shrunk file comes back the same after a loss, on ${backend}`, async (t) => {
    const { textures, display, draw, blender } = await open(t, backend, { width: 70, height: 56 });
    const id = await textures.fromBitmap(await GL.encodeImage(waves(500, 400), 'jpeg'), within(70, 70));
    const before = await draw((b) => b.addTexture(id, 0, 0));
    await display.loseContext();
    assertPixels(await blender.readPixels(), before);
    assertPixels(await textures.readPixels(id), before);
  });
}
