// The quicker ways of drawing give the bytes of the plain ways.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { CkPicture, createCanvas } from 'relume';
import { withFaults } from './support/faults.js';
import { assertPixels, noise, premultiply } from './support/pixels.js';
import { BACKENDS, build, INSTRUCTION_SETS, open, openReference } from './support/renderers.js';
import { randomPicture } from './support/scene-tree.js';
import { needs, seededRandom, VKFAULT } from './support/system.js';

const SIZE = { width: 300, height: 220 };

/** Its picture is drawn by a planner that remembers nothing. */
async function drawAfresh(t, backend, write) {
  const stage = await openReference(t, backend, SIZE);
  const pixels = await stage.draw(write);
  await stage.display.close();
  return pixels;
}

for (const backend of BACKENDS) {
  describe(`pictures that stay where they are, on ${backend}`, () => {
    const pictures = Array.from({ length: 12 }, (_, i) => randomPicture(i + 1));
    const grid = (b) => pictures.reduce((_, each, i) => b.addPicture(each, (i % 4) * 72, Math.floor(i / 4) * 72), b);
    const dot = (b, step) =>
      b
        .pushClipRect(step * 31, step * 23, 40, 30)
        .addColor('#f008')
        .pop();
    const scenes = {
      'under something that moves': (b, step) => dot(grid(b.addColor('tan')), step),
      'over something that moves': (b, step) => grid(dot(b, step)),
      'on a ground that comes and goes': (b, step) => grid(step % 5 < 3 ? b : dot(b, 0)),
      'in a group that fades': (b, step) => grid(b.pushOpacity(step < 4 ? 0.5 : 1 / step)),
      'in a round clip that moves': (b, step) => grid(b.pushClipRect(0, 0, 300, 220, 9 * Math.max(step, 3))),
      'when glass comes over them': (b, step) =>
        grid(b.addColor('tan'))
          .pushClipRect(step * 20, 50, 90, step < 4 ? 0 : 90)
          .addBackdropFilter('blur(3px)'),
      'when a filter comes round them': (b, step) => grid(step % 6 < 4 ? b : b.pushFilter('sepia(1)')),
    };
    for (const [name, write] of Object.entries(scenes)) {
      test(name, async (t) => {
        const stage = await open(t, backend, SIZE);
        for (let step = 0; step < 8; step++) {
          const shown = await stage.draw((b) => write(b, step));
          if (step > 2) assertPixels(shown, await drawAfresh(t, backend, (b) => write(b, step)), 0, `step ${step}`);
        }
      });
    }

    const stayTheSame = async (t, size, write) => {
      const stage = await open(t, backend, size);
      const first = await stage.draw((b) => write(b.addColor('tan')));
      for (const ground of ['red', 'blue', 'red']) await stage.show((b) => write(b.addColor(ground)));
      assertPixels(await stage.draw((b) => write(b.addColor('tan'))), first);
    };

    test('count as all their items in a group that does nothing', (t) => {
      const context = Object.assign(createCanvas(200, 200).getContext('2d'), { fillStyle: '#0a05' });
      for (let i = 0; i < 5000; i++) context.fillRect((i % 71) * 2, Math.floor(i / 71) * 2, 3, 3);
      const picture = context.canvas.toPicture();
      return stayTheSame(t, SIZE, (b) => {
        b.pushOpacity(1).addPicture(picture);
        for (let i = 0; i < 40; i++) b.addColor('#3080f00a');
      });
    });

    test('cause no damage, and come back after a loss', async (t) => {
      const stage = await open(t, backend, SIZE);
      const first = await stage.draw(grid);
      for (let step = 0; step < 5; step++) {
        await stage.show(grid);
        assert.deepEqual(stage.display.stats().surfaces[0].redrawn, { pixels: 0, layers: 0 });
      }
      await stage.display.loseContext();
      assertPixels(await stage.blender.readPixels(), first);
    });
  });
}

test('recalled pictures count towards the layers that are alive at once', async (t) => {
  const [side, count] = [1000, 14];
  const pictures = Array.from({ length: count }, (_, i) => {
    const context = createCanvas(side, side).getContext('2d');
    context.arc(50, 50, 20, 0, 7);
    context.fill();
    Object.assign(context, { filter: 'sepia(0.5)', fillStyle: `hsl(${i * 20} 80% 50% / 0.05)` });
    context.fillRect(0, 0, side, side - i);
    return context.canvas.toPicture();
  });
  const pile = (ground, end) => (b) =>
    pictures.slice(0, end).reduce((_, each) => b.addPicture(each), b.addColor(ground));
  const stage = await open(t, 'cpu', { width: side, height: side });
  for (const ground of ['red', 'blue', 'red']) await stage.show(pile(ground, count / 2));
  const fresh = await open(t, 'cpu', { width: side, height: side });
  assertPixels(await stage.draw(pile('tan', count)), await fresh.draw(pile('tan', count)));
});

for (const renderer of ['vulkan', ...INSTRUCTION_SETS]) {
  describe(renderer, () => {
    test('a picture is a group, whatever it starts with and lies on', async (t) => {
      const stage = await open(t, renderer, { width: 70, height: 70 });
      for (const [seed, ground] of ['#246', '#2468', '#0000'].flatMap((color) => [1, 2, 3].map((n) => [n, color]))) {
        const context = Object.assign(createCanvas(70, 70).getContext('2d'), { fillStyle: ground });
        context.fillRect(0, 0, 70, seed === 3 ? 40 : 70);
        context.globalCompositeOperation = seed === 2 ? 'xor' : 'source-over';
        context.fillStyle = '#fa08';
        for (const y of [5.5, 20.3]) context.fillRect(y, y, 40, 40);
        const picture = context.canvas.toPicture();
        const id = await stage.textures.fromPicture(picture);
        for (const below of ['#0000', '#0f08']) {
          const expected = await stage.draw((b) => b.addColor(below).addTexture(id, 0, 0));
          const actual = await stage.draw((b) => b.addColor(below).addPicture(picture));
          if (renderer === 'vulkan')
            assertPixels(premultiply(actual), premultiply(expected), 2, `${ground}, ${seed}, on ${below}`);
          else assertPixels(actual, expected, 0, `${ground}, ${seed}, on ${below}`);
        }
      }
    });

    test('sprites on whole pixels are those that are all but on them', async (t) => {
      const stage = await open(t, renderer, SIZE);
      const random = seededRandom(3);
      const between = (low, high) => low + Math.floor(random() * (high - low));
      const id = await stage.textures.fromBitmapData(noise(random, 90, 40));
      const list = (each) => Float32Array.from(Array.from({ length: 300 }, each).flat());
      const transforms = list(() => [1, 0, 0, 1, between(-90, 310), between(-40, 230)]);
      const sources = list(() => [between(-3, 40), between(-3, 20), between(0, 80), between(0, 30)]);
      const tints = Uint32Array.from({ length: 300 }, () => (random() < 0.5 ? 0xffffffff : between(0, 2 ** 32)));
      const moved = (offset) => (b) =>
        b.pushClipRect(3.5, 4, 280, 200.25).pushOffset(offset, 2).addSprites(id, { transforms, sources, tints });
      assertPixels(await stage.draw(moved(0)), await stage.draw(moved(1e-7)));
    });

    test('an upright image is one that is all but upright, at any scale', async (t) => {
      const stage = await open(t, renderer, SIZE);
      const id = await stage.textures.fromBitmapData(noise(seededRandom(4), 131, 67), { mipmaps: false });
      for (const scale of [0.2, 0.48, 0.5, 0.6, 0.95, 1, 1.1, 3, -0.3, -0.7, -2]) {
        const slanted = (slant) => (b) => b.pushTransform(scale, slant, 0, 1.3, 140.25, 9.5).addTexture(id, 0, 0);
        assertPixels(await stage.draw(slanted(0)), await stage.draw(slanted(1e-30)), 0, `at ${scale}`);
      }
    });
  });
}

test('many sprites outlast their scene and the garbage collector, in a picture and in its file', async (t) => {
  const stage = await open(t, 'cpu', SIZE);
  const random = seededRandom(6);
  const id = await stage.textures.fromBitmapData(noise(random, 5, 5));
  const [count, part] = [4000, 1000];
  const transforms = Float32Array.from({ length: 6 * count }, (_, i) => (i % 6 < 4 ? random() : 220 * random()));
  const sources = Float32Array.from({ length: 4 * count }, () => 3 * random());
  const tints = Uint32Array.from({ length: count }, () => random() * 2 ** 32);
  const picture = await stage.snap((b) => b.addSprites(id, { transforms, sources, tints }));
  const expected = await stage.draw((b) => {
    for (let i = 0; i < count; i += part) {
      const of = (array, each) => array.subarray(each * i, each * (i + part));
      b.addSprites(id, { transforms: of(transforms, 6), sources: of(sources, 4), tints: of(tints, 1) });
    }
  });
  const other = new Float32Array(6 * count).fill(7);
  for (let i = 0; i < 1500; i++) build((b) => b.addSprites(id, { transforms: other }));
  assertPixels(await picture.toPixels(), expected);
  assertPixels(await (await CkPicture.deserialize(await picture.serialize())).toPixels(), expected);
});

test('a steady frame of sprites from one atlas is one draw call, and allocates nothing', needs(VKFAULT), async (t) => {
  const body = async ({ pattern, stage }, frames) => {
    const { textures, show } = await stage('vulkan', { width: 200, height: 200 });
    const ids = await Promise.all([1, 2, 3].map((number) => textures.fromBitmapData(pattern(number, 8))));
    for (let frame = 0; frame < frames; frame++) {
      await show((b) => {
        for (let i = 0; i < 3000; i++) b.addTexture(ids[i % 3], (i * 7 + frame) % 199, (i * 13) % 197);
      });
    }
  };
  const [few, many] = [await withFaults(t, body, { values: [3] }), await withFaults(t, body, { values: [43] })];
  assert.deepEqual([many.draw_calls - few.draw_calls, many.allocations - few.allocations], [40, 0]);
});
