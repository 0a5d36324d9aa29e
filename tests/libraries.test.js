// Chart.js and Konva draw through Relume what they draw through Skia.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as Skia from '@napi-rs/canvas';
import Chart from 'chart.js/auto';
import * as GL from 'relume';
import { CHARTS } from './support/chart-configs.js';
import { SCENES } from './support/konva-scenes.js';
import { drawChart, makeStage } from './support/libraries.js';
import { assertPixels, differences, paint, premultiply } from './support/pixels.js';

// The two packages choose differently where a family is missing.
Chart.defaults.font.family = 'Liberation Sans';

const BLOCK = 5;

const pixelsOf = (canvas) => canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);

/** The mean of each block, in which hinting and ways of anti-aliasing matter little and anything misplaced shows. */
function squint(canvas) {
  const { data, width, height } = premultiply(pixelsOf(canvas));
  return paint(width / BLOCK, height / BLOCK, (x, y) => {
    const mean = [0, 0, 0, 0];
    for (let row = y * BLOCK; row < (y + 1) * BLOCK; row++)
      for (let i = 0; i < BLOCK * 4; i++) mean[i % 4] += data[(row * width + x * BLOCK) * 4 + i] / BLOCK ** 2;
    return mean;
  });
}

/** Skia hints its glyphs, which moves the edges of large letters by up to a pixel. That sets `allowed`. */
async function assertLooksAsInSkia(draw, allowed = 50) {
  const [actual, expected] = [squint(await draw(GL)), squint(await draw(Skia))];
  assert.ok(expected.data.filter((value) => value > 50).length > 200, 'the reference is blank');
  assertPixels(actual, expected, allowed);
  const all = differences(actual, expected);
  assert.ok(all.filter((difference) => difference > 16).length < all.length / 20);
}

for (const name of Object.keys(CHARTS))
  test(`Chart.js: ${name}`, () => assertLooksAsInSkia((kit) => drawChart(kit, name)));

for (const name of Object.keys(SCENES))
  test(`Konva: ${name}`, () =>
    assertLooksAsInSkia(async (kit) => (await makeStage(kit, name)).toCanvas(), name === 'text' ? 75 : undefined));

test('a chart that is updated for ever has a picture of one frame', async () => {
  const canvas = await drawChart(GL, 'fills');
  const [first, size] = [pixelsOf(canvas), canvas.toPicture().serialize().length];
  for (let frame = 0; frame < 20; frame++) Chart.getChart(canvas).update();
  assertPixels(await canvas.toPicture().toPixels(), first);
  assert.ok(canvas.toPicture().serialize().length < size * 1.5);
});

test('a layer that is drawn for ever has a picture of one frame', async () => {
  const [layer] = (await makeStage(GL, 'text')).getLayers();
  const redraw = () => layer.draw().getNativeCanvasElement().toPicture().serialize().length;
  const sizes = Array.from({ length: 20 }, redraw);
  assert.ok(sizes[0] > 1000 && sizes[19] === sizes[0], `${sizes}`);
});

test('Konva finds the shape under a point', async () => {
  const stage = await makeStage(GL, 'shapes');
  const found = (x, y) => stage.getIntersection({ x, y })?.className;
  assert.deepEqual(
    [found(50, 50), found(50, 150), found(177, 150), found(150, 150)],
    ['Rect', 'Star', 'Ring', undefined],
  );
});
