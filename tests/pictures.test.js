// Pictures as values: in scenes, as textures and as pixels.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { assertPixels, BLUE, CLEAR, fromRows, GREEN, paint, premultiply, RED, solid, WHITE } from './support/pixels.js';
import { randomTextures, writeRandomScene } from './support/random-scene.js';
import { BACKENDS, build, open } from './support/renderers.js';
import { SceneTree } from './support/scene-tree.js';

const SIZE = { width: 70, height: 45 };
const CLOSED = { code: 'ERR_CLOSED' };

/** Gives a function that writes the random scene of a seed. */
async function loadRandom(manager) {
  const textures = randomTextures(1);
  const ids = await Promise.all(
    textures.map(({ pixels, scale }, i) => manager.fromBitmapData(pixels, { scale, mipmaps: i % 2 > 0 })),
  );
  return (seed) => (builder) => writeRandomScene(builder, seed, SIZE, textures, ids);
}

test('any scene is the same shown, rasterised, stored, added to a scene and made a texture', async (t) => {
  const { textures, draw, snap } = await open(t, 'cpu', SIZE);
  const random = await loadRandom(textures);
  for (let seed = 0; seed < 150; seed++) {
    const [shown, picture] = [await draw(random(seed)), await snap(random(seed))];
    const stored = GL.CkPicture.deserialize(picture.serialize());
    assertPixels(await picture.toPixels(), shown, 0, `seed ${seed}, rasterised,`);
    assertPixels(await stored.toPixels(), shown, 0, `seed ${seed}, stored,`);
    assertPixels(await draw((b) => b.addPicture(stored)), shown, 0, `seed ${seed}, added,`);
    assertPixels(
      await textures.readPixels(await textures.fromPicture(picture)),
      shown,
      0,
      `seed ${seed}, as a texture,`,
    );
  }
});

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a capture with text, paths, clips and filters outlives a loss and its textures, and is stored whole', async (t) => {
      const size = { width: 160, height: 130 };
      const [stage, cpu] = [await open(t, backend, size), await open(t, 'cpu', size)];
      for (let seed = 1; seed <= 10; seed++) {
        const tree = new SceneTree(seed, size);
        const [{ pixels }] = randomTextures(seed).slice(3);
        const [id, twin] = await Promise.all([stage, cpu].map(({ textures }) => textures.fromBitmapData(pixels)));
        const [shown, exact] = [
          await stage.draw((b) => tree.write(b, [id])),
          await cpu.draw((b) => tree.write(b, [twin])),
        ];
        const critical = await stage.blender.capture();
        await Promise.all([
          stage.show(() => {}),
          stage.textures.update(id, solid(1, 1, RED)),
          stage.textures.delete(id),
        ]);
        if (seed % 5 === 0) await stage.display.loseContext();
        const stored = GL.CkPicture.deserialize((await critical.sanitize()).serialize());
        critical.discardOwnership();
        assertPixels(await stored.toPixels(), exact, 0, `seed ${seed}, stored,`);
        assertPixels(
          await stage.textures.readPixels(await stage.textures.fromPicture(stored)),
          exact,
          0,
          `seed ${seed}, as a texture,`,
        );
        assertPixels(await stage.draw((b) => b.addPicture(stored)), shown, 0, `seed ${seed}, added,`);
      }
    });

    test('a picture draws as one group: like its own pixels, and unlike its operations', async (t) => {
      const { textures, draw, snap } = await open(t, backend, SIZE);
      const random = await loadRandom(textures);
      for (let seed = 0; seed < 30; seed++) {
        const picture = await snap(random(seed));
        const id = await textures.fromPicture(picture);
        const under = (b) =>
          b
            .addColor('#8c4a')
            .pushOpacity(seed % 2 || 0.6)
            .pushSampling('nearest');
        const added = await draw((b) => under(b).addPicture(picture, 6, -5));
        const placed = await draw((b) => under(b).addTexture(id, 6, -5));
        // A fade of one draw is rounded before its edges are, and a fade of its pixels after.
        assertPixels(premultiply(added), premultiply(placed), backend === 'cpu' ? 1 - (seed % 2) : 3, `seed ${seed}`);
      }
    });

    test('it is clipped to its size, follows the transform and leaves the state as it was', async (t) => {
      const small = await open(t, backend, { width: 2, height: 1 });
      const picture = await small.snap((b) => b.addColor('red').pushClipRect(1, -9, 9, 99).addColor('lime'));
      const { draw } = await open(t, backend, { width: 3, height: 3 });
      const turned = (b) => b.pushTransform(0, 1, -1, 0, 3, 0).addPicture(picture, 1, 0).pop();
      const frame = await draw((b) =>
        turned(b.addColor('white').addPicture(picture)).pushClipRect(0, 2, 1, 1).addColor('blue'),
      );
      assertPixels(frame, fromRows([RED, GREEN, WHITE], [WHITE, WHITE, RED], [BLUE, WHITE, GREEN]));

      const slanted = (b) => b.pushTransform(0.8, 0.6, -0.6, 0.8, 1, 0.3);
      const clipped = await draw((b) => slanted(b).pushClipRect(0, 0, 2, 1).addColor('blue').addColor('red'));
      const plain = await small.snap((b) => b.addColor('red'));
      assertPixels(premultiply(await draw((b) => slanted(b).addPicture(plain))), premultiply(clipped), 1);
    });

    test('it outlives its host, and draws on the next one before and after a loss', async (t) => {
      const first = await open(t, backend);
      const id = await first.textures.fromBitmapData(solid(4, 4, GREEN));
      const picture = await first.snap((b) => b.addTexture(id, 0, 0));
      GL.RenderHost.Dispose();
      assertPixels(await picture.toPixels(), solid(4, 4, GREEN));
      const { display, blender, draw } = await open(t, backend);
      assertPixels(await draw((b) => b.addPicture(picture)), solid(4, 4, GREEN));
      await display.loseContext();
      assertPixels(await blender.readPixels(), solid(4, 4, GREEN));
    });
  });
}

test('a scale draws the operations again, so edges stay sharp', async (t) => {
  const { textures, snap } = await open(t, 'cpu', { width: 3, height: 2 });
  const picture = await snap((b) => b.pushClipRect(0.5, 0, 1, 1.5).addColor('red'));
  const doubled = paint(6, 4, (x, y) => (x >= 1 && x < 3 && y < 3 ? RED : CLEAR));
  assertPixels(await picture.toPixels({ scale: 2 }), doubled);
  const sizes = await Promise.all([1e-9, 0.5, 1.1, 10 / 3].map((scale) => picture.toPixels({ scale })));
  assert.deepEqual(
    sizes.map(({ width, height }) => `${width}x${height}`),
    ['1x1', '2x1', '4x3', '10x7'],
  );

  const [made, updated] = [
    await textures.fromPicture(picture, { scale: 2 }),
    await textures.fromColor(1, 1, 'red', { scale: 2 }),
  ];
  await textures.update(updated, picture);
  for (const id of [made, updated]) assertPixels(await textures.readPixels(id), doubled);
});

test('disposing of a picture or a scene harms nothing that already uses it', async (t) => {
  const { blender, textures, snap } = await open(t);
  const picture = await snap((b) => b.addColor('blue'));
  const [scene, pixels, id] = [build((b) => b.addPicture(picture)), picture.toPixels(), textures.fromPicture(picture)];
  picture[Symbol.dispose]();
  picture[Symbol.dispose]();
  assert.throws(() => picture.serialize(), CLOSED);
  assert.throws(() => build((b) => b.addPicture(picture)), CLOSED);
  await assert.rejects(picture.toPixels(), CLOSED);

  blender.update(scene);
  scene[Symbol.dispose]();
  scene[Symbol.dispose]();
  await assert.rejects(blender.update(scene), CLOSED);
  for (const result of [pixels, blender.readPixels(), textures.readPixels(await id)])
    assertPixels(await result, solid(4, 4, BLUE));
});

test('a frame that is fed back into itself for ever is refused at the limit, and stays as it was', async (t) => {
  const { blender, snap } = await open(t);
  let [picture, depth] = [await snap((b) => b.addColor('red')), 0];
  await assert.rejects(
    async () => {
      for (; ; depth++) picture = await snap((b) => b.addPicture(picture));
    },
    { code: 'ERR_LIMIT', message: /fromPicture/ },
  );
  assert.equal(depth, 1024);
  assertPixels(await blender.readPixels(), solid(4, 4, RED));
});
