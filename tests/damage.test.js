// Only what has changed is drawn, and that changes no pixel.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { describe, test } from 'node:test';
import { createCanvas } from 'relume';
import { startSway } from './support/compositor.js';
import { assertAgreement, assertPixels, differences, noise, premultiply } from './support/pixels.js';
import { BACKENDS, build, INSTRUCTION_SETS, open, openReference } from './support/renderers.js';
import { randomPicture, SceneTree } from './support/scene-tree.js';
import { eventually, LONG, run, script, seededRandom } from './support/system.js';

const SIZE = { width: 270, height: 200 };
const AREA = SIZE.width * SIZE.height;
const SEEDS = Array.from({ length: LONG ? 200 : 8 }, (_, i) => i + 1);

const redrawn = ({ display }) => display.stats().surfaces[0].redrawn;

async function prepare(t, renderer, options, opener = open) {
  const stage = await opener(t, renderer, { ...SIZE, ...options, shares: true });
  const random = seededRandom(1);
  const ids = await Promise.all([9, 40].map((side) => stage.textures.fromBitmapData(noise(random, side, side))));
  return { ...stage, ids, drawTree: (tree) => stage.draw((builder) => tree.write(builder, ids)) };
}

/** A new surface has no frame and no layers to start from. */
async function drawFromNothing({ display, textures, ids }, tree) {
  const surface = await display.createSurface(SIZE);
  const blender = await surface.createBlender({ textures });
  await blender.update(build((builder) => tree.write(builder, ids)));
  assert.equal(display.stats().surfaces[1].redrawn.pixels, AREA);
  const pixels = await blender.readPixels();
  await surface.close();
  return pixels;
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('after random edits, a frame drawn from damage and caches is that frame drawn from nothing', async (t) => {
      const [stage, reference] = [await prepare(t, backend), await prepare(t, backend, {}, openReference)];
      const random = seededRandom(2);
      let [frames, pixels, layers] = [0, 0, 0];
      for (const seed of SEEDS) {
        const tree = new SceneTree(seed, SIZE);
        for (let step = 0; step < 20; step++, frames++) {
          for (let edits = Math.floor(random() * 3); edits > 0; edits--) tree.edit();
          if (random() < 0.15) {
            const patch = noise(random, 9, 9);
            for (const { textures, ids } of [stage, reference]) await textures.update(ids[1], patch, { x: step, y: 3 });
          }
          const edited = await stage.drawTree(tree);
          assert.equal(stage.display.stats().surfaces[0].backend, backend);
          pixels += redrawn(stage).pixels;
          layers += redrawn(stage).layers;
          // Now and then the new surface is on the same display, with the same planner and cache.
          assertPixels(
            edited,
            await drawFromNothing(step % 10 === 5 ? stage : reference, tree),
            0,
            `seed ${seed}, step ${step},`,
          );
        }
      }
      t.diagnostic(
        `${frames} frames redrew ${Math.round((100 * pixels) / frames / AREA)}% of their pixels, and ${layers} layers`,
      );
      assert.ok(pixels < (frames * AREA) / 2 && layers > frames, 'the frames did not exercise damage and layers');
    });

    test('the same scene draws nothing, and a small change little', async (t) => {
      const stage = await prepare(t, backend);
      const dots = (x) => (b) => b.addColor('tan').addTexture(stage.ids[0], x, 5).addTexture(stage.ids[1], 200, 130);
      await stage.show(dots(3));
      await stage.show(dots(3));
      assert.deepEqual(redrawn(stage), { pixels: 0, layers: 0 });
      await stage.show(dots(4));
      assert.equal(redrawn(stage).pixels, 32 * 32);
    });

    test('a picture and a filtered group are drawn once while they move, and again after a loss', async (t) => {
      const stage = await prepare(t, backend);
      const picture = randomPicture(3);
      const cards = (x) => (b) =>
        b.pushOffset(x, 9).addPicture(picture).pushFilter('blur(6px)').addPicture(picture, 90, 60);
      await stage.show(cards(20));
      assert.ok(redrawn(stage).layers > 0);
      await stage.show(cards(21));
      const moved = await stage.draw(cards(47));
      assert.equal(redrawn(stage).layers, 0);
      await stage.display.loseContext();
      assertPixels(await stage.blender.readPixels(), moved);
    });

    test('equal shadows are drawn once, whatever the place and the colour of what casts them', async (t) => {
      const stage = await prepare(t, backend);
      const layersOf = async (count, shadowBlur) => {
        const context = Object.assign(createCanvas(SIZE.width, SIZE.height).getContext('2d'), {
          shadowBlur,
          shadowColor: 'black',
        });
        for (let i = 0; i < count; i++) {
          context.fillStyle = `rgb(${20 * i} 0 0)`;
          context.beginPath();
          context.roundRect(20.3 + 19 * i, 20 + 13 * i, 30, 20, 7);
          context.fill();
        }
        await stage.show((b) => b.addPicture(context.canvas.toPicture()));
        return redrawn(stage).layers;
      };
      assert.deepEqual([await layersOf(1, 4), await layersOf(10, 6)], [3, 3]);
    });

    test('cached layers stay within the budget', async (t) => {
      const memoryBudget = 48 << 20;
      const size = { width: 2400, height: 150 }; // the validation layer's time goes by rows
      const stage = await prepare(t, backend, { ...size, memoryBudget });
      const roomy = await prepare(t, backend, size);
      const pictures = Array.from({ length: 30 }, (_, i) => randomPicture(i + 1));
      const pile = (x) => (b) =>
        pictures.reduce((_, picture, i) => b.addPicture(picture, x, i / 8), b.pushTransform(28, 0, 0, 1.75, 0, 0));
      for (const x of [0, 1, 2]) {
        assertPixels(await stage.draw(pile(x)), await roomy.draw(pile(x)));
        if (x === 1) assert.ok(redrawn(stage).layers < redrawn(roomy).layers, 'the budget has room for them all');
      }
      assert.equal(stage.display.stats().surfaces[0].backend, backend);
      assert.ok(stage.display.stats().memoryUsed <= memoryBudget);
    });

    test('a window shows each edit, whichever of its buffers is drawn in', async (t) => {
      const sway = await startSway(t, SIZE.width, SIZE.height);
      const stage = await prepare(t, backend, { socket: sway.socket });
      const tree = new SceneTree(5, SIZE);
      for (let step = 0; step < 30; step++) {
        tree.edit();
        await Promise.all([
          once(stage.surface, 'frame'),
          stage.show((b) => tree.write(b.addColor('gray').pushOpacity(1), stage.ids)),
        ]);
        if (step % 5 < 4) continue;
        const expected = await stage.blender.readPixels();
        await eventually(async () => assertPixels(await sway.screenshot(), expected, 0, `step ${step}`));
      }
    });
  });
}

test('the compositor is told the damage', async (t) => {
  const sway = await startSway(t, 200, 100);
  const blink = async (GL) => {
    const display = await GL.RenderHost.Connect(undefined, { backend: 'cpu' });
    const blender = await (await display.createSurface({ width: 200, height: 100 })).createBlender();
    for (const color of ['red', 'lime', 'blue', 'white']) {
      await blender.update(new GL.SceneBuilder().addColor('tan').pushClipRect(70, 40, 9, 9).addColor(color).build());
    }
    await display.close();
  };
  const { output } = await run(t, script(blink), { env: { ...sway.env, WAYLAND_DEBUG: 'client' } });
  const damage = [...output.matchAll(/wl_surface[@#]\d+\.damage_buffer\((.*)\)/g)].map((match) => match[1]);
  assert.deepEqual(damage, ['0, 0, 200, 100', ...Array(3).fill('64, 32, 32, 32')]);
});

test('every instruction set and any number of threads draw the same bytes', async (t) => {
  const stages = [await prepare(t, 'cpu', { threads: 1 })];
  for (const set of INSTRUCTION_SETS) stages.push(await prepare(t, set));
  for (let seed = 1; seed <= 5 * SEEDS.length; seed++) {
    const tree = new SceneTree(seed, SIZE);
    const [first, ...others] = await Promise.all(stages.map((stage) => stage.drawTree(tree)));
    others.forEach((other, i) => assertPixels(other, first, 0, `seed ${seed} on ${INSTRUCTION_SETS[i]}`));
  }
});

test('the back ends agree on text, paths, clips, blends and filters', async (t) => {
  const [cpu, vulkan] = [await prepare(t, 'cpu'), await prepare(t, 'vulkan')];
  const seeds = 5 * SEEDS.length;
  const all = new Float32Array(seeds * AREA);
  for (let seed = 0; seed < seeds; seed++) {
    const tree = new SceneTree(seed, SIZE, { steep: false });
    all.set(differences(premultiply(await cpu.drawTree(tree)), premultiply(await vulkan.drawTree(tree))), seed * AREA);
  }
  t.diagnostic(assertAgreement(all, vulkan.display.device));
});
