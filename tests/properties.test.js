// What holds for every scene, tried on seeded random ones.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Model } from './support/model.js';
import { assertAgreement, assertPixels, differences, premultiply } from './support/pixels.js';
import { randomTextures, writeRandomScene } from './support/random-scene.js';
import { BACKENDS, INSTRUCTION_SETS, open } from './support/renderers.js';

const SIZE = { width: 75, height: 70 };
const TEXTURES = randomTextures(1);

const seeds = (count) => Array.from({ length: count }, (_, i) => i + 1);

/** Gives a function that draws the scene of a seed. */
async function prepare(t, renderer, { mipmaps, nearest, under, ...options } = {}) {
  const { display, textures, draw } = await open(t, renderer, { ...SIZE, ...options });
  const ids = await Promise.all(
    TEXTURES.map(({ pixels, scale }) => textures.fromBitmapData(pixels, { scale, mipmaps })),
  );
  const drawSeed = (seed) =>
    draw((builder) => {
      under?.(builder);
      writeRandomScene(builder, seed, SIZE, TEXTURES, ids, { nearest });
    });
  return Object.assign(drawSeed, { display });
}

test('both back ends draw what the model says', async (t) => {
  const renderers = [await prepare(t, 'cpu'), await prepare(t, 'vulkan')];
  let strict = 0;
  for (const seed of seeds(120)) {
    const model = new Model(SIZE.width, SIZE.height);
    writeRandomScene(model, seed, SIZE, TEXTURES, TEXTURES);
    strict += model.allowed.filter((allowed) => allowed < 10).length / model.allowed.length / 120;
    for (const draw of renderers) {
      assertPixels(premultiply(await draw(seed)), model, model.allowed, `scene ${seed} on ${draw.display.backend}`);
    }
  }
  assert.ok(strict > 0.9, `the model held only ${strict} of the pixels to under 10 levels`);
});

test('every instruction set draws the same bytes', async (t) => {
  const renderers = [];
  for (const set of INSTRUCTION_SETS) renderers.push(await prepare(t, set, { mipmaps: true }));
  assert.match(renderers[0].display.device, /portable/);
  for (const seed of seeds(300)) {
    const [first, ...others] = await Promise.all(renderers.map((draw) => draw(seed)));
    others.forEach((other, i) => assertPixels(other, first, 0, `scene ${seed} on ${INSTRUCTION_SETS[i + 1]}`));
  }
});

test('the number of threads changes nothing', async (t) => {
  const options = { width: 900, height: 700, under: (builder) => builder.pushTransform(12, 0, 0, 10, 0, 0) };
  const [one, all] = [await prepare(t, 'cpu', { ...options, threads: 1 }), await prepare(t, 'cpu', options)];
  for (const seed of seeds(12)) assertPixels(await all(seed), await one(seed), 0, `scene ${seed}`);
});

for (const [name, options] of Object.entries({
  'on an opaque colour': { under: (builder) => builder.addColor('#345') },
  'on nothing': {},
  'with mipmaps': { mipmaps: true, under: (builder) => builder.addColor('tan').pushTransform(0.5, 0, 0, 0.6, 9, 9) },
})) {
  test(`the back ends agree ${name}`, async (t) => {
    const settings = { ...options, nearest: false };
    const [cpu, vulkan] = [await prepare(t, 'cpu', settings), await prepare(t, 'vulkan', settings)];
    const all = [];
    for (const seed of seeds(300)) all.push(...differences(await cpu(seed), await vulkan(seed)));
    t.diagnostic(assertAgreement(all, `${vulkan.display.device}, ${name}`));
  });
}

for (const backend of BACKENDS) {
  test(`on ${backend}, a frame depends neither on earlier frames nor on a loss`, async (t) => {
    const [forwards, backwards] = [await prepare(t, backend), await prepare(t, backend)];
    const frames = [];
    for (const seed of seeds(24)) frames[seed] = await forwards(seed);
    for (const seed of seeds(24).reverse()) {
      if (seed % 4 === 0) await backwards.display.loseContext();
      assertPixels(await backwards(seed), frames[seed], 0, `scene ${seed}`);
    }
  });
}
