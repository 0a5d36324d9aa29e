// Drawing into textures, cloning them, and managers that several blenders share.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { flatBlocks, makeAtf } from './support/files.js';
import { assertPixels, BLUE, CLEAR, fromRows, GREEN, noise, paint, RED, solid } from './support/pixels.js';
import { randomTextures, writeRandomScene } from './support/random-scene.js';
import { BACKENDS, build, open, record } from './support/renderers.js';
import { seededRandom } from './support/system.js';

const BAD = { code: 'ERR_BAD_DESCRIPTOR' };
const INVALID = 'ERR_INVALID_ARGUMENT';

test('drawing any scene into a texture is the same as showing it over that texture', async (t) => {
  const size = { width: 70, height: 45 };
  const { textures, draw } = await open(t, 'cpu', size);
  const sources = randomTextures(2);
  const ids = await Promise.all(sources.map(({ pixels, scale }) => textures.fromBitmapData(pixels, { scale })));
  for (let seed = 0; seed < 150; seed++) {
    const id = await textures.fromBitmapData(noise(seededRandom(seed), size.width, size.height));
    // The target takes the place of one source.
    const write = (b) => writeRandomScene(b, seed, size, sources, [id, ...ids.slice(1)]);
    const shown = await draw((b) => write(b.addTexture(id, 0, 0)));
    await textures.draw(id, build(write));
    assertPixels(await textures.readPixels(id), shown, 0, `seed ${seed}`);
  }
});

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a draw repaints the shown scene, sees its own target as it was, and survives a loss', async (t) => {
      const { display, blender, textures, draw } = await open(t, backend, { width: 4, height: 1 });
      const id = await textures.fromBitmapData(fromRows([RED, GREEN, BLUE, CLEAR]));
      await draw((b) => b.addTexture(id, 0, 0));
      textures.draw(
        id,
        build((b) => b.addTexture(id, 1, 0).addTexture(id, -2, 0)),
      );
      assertPixels(await blender.readPixels(), fromRows([BLUE, RED, GREEN, BLUE]));
      await display.loseContext();
      assertPixels(await blender.readPixels(), fromRows([BLUE, RED, GREEN, BLUE]));
    });

    test('any kind of texture may be drawn into, at its scale, and its mip levels follow', async (t) => {
      const { textures, draw } = await open(t, backend, { width: 2, height: 1 });
      const options = { scale: 4, mipmaps: true };
      for (const id of [
        await textures.fromColor(8, 4, 'red', options),
        await textures.fromBitmapData(solid(8, 4, RED), options),
        await textures.fromAtfData(makeAtf({ width: 8, height: 4, faces: [[flatBlocks(8, 4, () => RED)]] }), {
          scale: 4,
        }),
      ]) {
        await draw((b) => b.addTexture(id, 0, 0));
        textures.draw(
          id,
          build(() => {}),
        );
        textures.draw(
          id,
          build((b) => b.pushClipRect(1, 0, 1, 1).addColor('blue')),
        );
        assertPixels(
          await textures.readPixels(id),
          paint(8, 4, (x) => (x < 4 ? RED : BLUE)),
        );
        assertPixels(await draw((b) => b.addTexture(id, 0, 0)), fromRows([RED, BLUE]));
      }
    });

    test('a clone and its original change apart, and either outlives the other', async (t) => {
      const { textures, draw } = await open(t, backend, { width: 3, height: 1 });
      const id = await textures.fromBitmapData(solid(2, 2, RED), { scale: 2 });
      const cloning = [textures.clone(id), textures.clone(id)];
      textures.update(id, solid(2, 2, GREEN), { x: 0, y: 0 });
      const ids = [...(await Promise.all(cloning)), await textures.clone(id)];
      const all = (b) => ids.forEach((each, x) => b.addTexture(each, x, 0));
      assertPixels(await draw(all), fromRows([RED, RED, GREEN]));
      textures.draw(
        ids[1],
        build((b) => b.addColor('blue')),
      );
      textures.delete(id);
      assertPixels(await draw(all), fromRows([RED, BLUE, GREEN]));
    });

    test('blenders that share a manager follow its textures, and it outlives them', async (t) => {
      const { display } = await open(t, backend);
      const textures = await display.createTextureManager();
      const join = async () => (await display.createSurface({ width: 1, height: 1 })).createBlender({ textures });
      const blenders = [await join(), await join()];
      const id = await textures.fromColor(1, 1, 'red');
      for (const blender of blenders) blender.update(build((b) => b.addTexture(id, 0, 0)));
      textures.update(id, solid(1, 1, GREEN));
      display.loseContext();
      for (const blender of blenders) {
        assert.equal(blender.textures, textures);
        assertPixels(await blender.readPixels(), solid(1, 1, GREEN));
        await blender.close();
      }
      assertPixels(await textures.readPixels(id), solid(1, 1, GREEN));
    });
  });
}

test('a draw with a bad descriptor changes nothing', async (t) => {
  const [{ textures }, other] = [await open(t), await open(t)];
  const [id, foreign] = [await textures.fromColor(1, 1, 'red'), await other.textures.fromColor(1, 1, 'blue')];
  await assert.rejects(
    textures.draw(
      id,
      build((b) => b.addColor('lime').addTexture(foreign, 0, 0)),
    ),
    BAD,
  );
  await assert.rejects(
    textures.draw(
      foreign,
      build((b) => b.addColor('lime')),
    ),
    BAD,
  );
  await assert.rejects(textures.clone(foreign), BAD);
  assertPixels(await textures.readPixels(id), solid(1, 1, RED));
});

test('a long draw holds up only what names its textures, and Dispose cuts it short', async (t) => {
  const { blender, textures, show, draw } = await open(t);
  const [id, other] = [await textures.fromColor(4096, 4096, 'red'), await textures.fromColor(4, 4, 'red')];
  await show((b) => b.addTexture(id, 0, 0));
  // Some minutes of work.
  const endless = build((b) => Array.from({ length: 50_000 }, () => b.addColor('#0001')));
  const drawing = assert.rejects(textures.draw(id, endless), { code: 'ERR_CLOSED' });
  const capturing = assert.rejects(blender.capture(), { code: 'ERR_CLOSED' });
  await textures.update(other, solid(600, 600, GREEN));
  await textures.draw(
    other,
    build((b) => b.addColor('blue')),
  );
  assertPixels(await draw((b) => b.addTexture(other, 0, 0)), solid(4, 4, BLUE));
  GL.RenderHost.Dispose();
  await Promise.all([drawing, capturing]);
});

test('closing a shared manager retires its descriptors, and leaves its blenders showing', async (t) => {
  const { display } = await open(t);
  const textures = await display.createTextureManager();
  const surface = await display.createSurface({ width: 1, height: 1 });
  const blender = await surface.createBlender({ textures });
  const id = await textures.fromColor(1, 1, 'red');
  const [scene, seen] = [build((b) => b.addTexture(id, 0, 0)), record(textures, 'texture-deleted', 'closed')];
  await Promise.all([blender.update(scene), textures.close(), assert.rejects(blender.update(scene), BAD)]);
  assert.deepEqual(seen, ['texture-deleted', 'closed']);
  assert.throws(() => textures.connect('closed', () => {}), { code: 'ERR_CLOSED' });
  assertPixels(await blender.readPixels(), solid(1, 1, RED));
  await blender.close();
  await assert.rejects(surface.createBlender({ textures }), { code: 'ERR_CLOSED' });
});

test("only a manager made by the blender's own display can be shared", async (t) => {
  const [one, other] = [await open(t), await open(t)];
  const surface = await one.display.createSurface({ width: 1, height: 1 });
  const foreign = await other.display.createTextureManager();
  await assert.rejects(surface.createBlender({ textures: foreign }), { code: INVALID, message: /another display/ });
  await assert.rejects(surface.createBlender({ textures: one.textures }), {
    code: INVALID,
    message: /createTextureManager/,
  });
});
