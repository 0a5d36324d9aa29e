// The texture manager: sources, options, updates and descriptors.
import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as GL from 'relume';
import { flatBlocks, makeAtf } from './support/files.js';
import { assertPixels, BLUE, CLEAR, fromRows, GREEN, noise, paint, pixelAt, RED, solid } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { seededRandom, temporaryFolder } from './support/system.js';

const PICTURE = noise(seededRandom(1), 5, 3, true);
const BAD_DESCRIPTOR = { code: 'ERR_BAD_DESCRIPTOR' };

test('a file may be a path in any script, a URL or bytes, whatever its extension', async (t) => {
  const { textures } = await open(t);
  const bytes = await GL.encodeImage(PICTURE, 'png');
  const path = join(temporaryFolder(t), 'été 写真 #1 %20.JPG');
  writeFileSync(path, bytes);
  const inLargerBuffer = Buffer.concat([Buffer.from('abc'), bytes, Buffer.from('xyz')]).subarray(3, -3);
  for (const file of [path, pathToFileURL(path), pathToFileURL(path).href, inLargerBuffer]) {
    assertPixels(await textures.readPixels(await textures.fromBitmap(file)), PICTURE);
  }
});

test('info gives the size, scale, format and levels', async (t) => {
  const { textures } = await open(t);
  const infos = [
    await textures.fromBitmapData(PICTURE),
    await textures.fromBitmapData(PICTURE, { scale: 1.5, mipmaps: true }),
    await textures.fromColor(7, 9, 'red', { scale: 2 }),
  ].map((id) => textures.info(id));
  assert.deepEqual(await Promise.all(infos), [
    { width: 5, height: 3, scale: 1, format: 'rgba', levels: 1 },
    { width: 5, height: 3, scale: 1.5, format: 'rgba', levels: 4 },
    { width: 7, height: 9, scale: 2, format: 'rgba', levels: 1 },
  ]);
});

test('reading a texture and loading the result changes nothing more', async (t) => {
  const { textures } = await open(t);
  const all = paint(256, 256, (x, y) => [x, 255 - x, x ^ y, y]);
  const once = await textures.readPixels(await textures.fromBitmapData(all));
  assertPixels(await textures.readPixels(await textures.fromBitmapData(once)), once);
  assertPixels(
    once,
    all,
    Array.from({ length: 65536 }, (_, i) => 0.5 + 127.5 / (i >> 8)),
  );
});

test('a deleted, foreign or made-up descriptor is an error, and never another texture', async (t) => {
  const [{ textures, show }, other] = [await open(t), await open(t)];
  const deleted = await textures.fromColor(1, 1, 'red');
  const told = [];
  textures.connect('texture-deleted', (id) => told.push(id));
  await textures.delete(deleted);
  assert.deepEqual(told, [deleted]);
  const live = await textures.fromColor(1, 1, 'red');
  for (const id of [deleted, await other.textures.fromColor(1, 1, 'red'), 0, -1, live + 0.5, NaN, 2 ** 53, Infinity]) {
    await assert.rejects(textures.info(id), BAD_DESCRIPTOR);
    await assert.rejects(textures.readPixels(id), BAD_DESCRIPTOR);
    await assert.rejects(textures.update(id, PICTURE), BAD_DESCRIPTOR);
    await assert.rejects(textures.delete(id), BAD_DESCRIPTOR);
    await assert.rejects(
      show((b) => b.addTexture(id, 0, 0)),
      BAD_DESCRIPTOR,
    );
  }
});

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('bytes, pixels and files are not needed once they are loaded', async (t) => {
      const { display, textures, blender, draw } = await open(t, backend, { width: 3, height: 1 });
      const path = join(temporaryFolder(t), 'red.png');
      writeFileSync(path, await GL.encodeImage(solid(1, 1, RED), 'png'));
      const bytes = new Uint8Array(await GL.encodeImage(solid(1, 1, GREEN), 'png'));
      const pixels = solid(1, 1, BLUE);
      const loading = [textures.fromBitmap(path), textures.fromBitmap(bytes), textures.fromBitmapData(pixels)];
      for (const { buffer } of [bytes.fill(9), pixels.data.fill(9)]) structuredClone(buffer, { transfer: [buffer] });
      const ids = await Promise.all(loading);
      rmSync(path);
      await draw((b) => ids.forEach((id, x) => b.addTexture(id, x, 0)));
      await display.loseContext();
      assertPixels(await blender.readPixels(), fromRows([RED, GREEN, BLUE]));
    });

    test('an update replaces the content and the size, and repaints the shown scene', async (t) => {
      const { textures, blender, draw } = await open(t, backend, { width: 3, height: 1 });
      const id = await textures.fromColor(1, 1, 'red');
      await draw((b) => b.addTexture(id, 0, 0));
      textures.update(id, await GL.encodeImage(fromRows([GREEN, BLUE]), 'png'));
      assertPixels(await blender.readPixels(), fromRows([GREEN, BLUE, CLEAR]));
    });

    test('deleting a texture leaves the shown scene as it is, even after a loss', async (t) => {
      const { display, textures, blender, draw } = await open(t, backend, PICTURE);
      const id = await textures.fromBitmapData(PICTURE);
      await draw((b) => b.addTexture(id, 0, 0));
      await textures.delete(id);
      await display.loseContext();
      assertPixels(await blender.readPixels(), PICTURE);
    });

    test('a part may be put into any kind of texture', async (t) => {
      const { textures, blender, draw } = await open(t, backend);
      const atf = makeAtf({ width: 4, height: 4, faces: [[flatBlocks(4, 4, () => RED)]] });
      for (const id of [await textures.fromColor(4, 4, 'red'), await textures.fromAtfData(atf)]) {
        await draw((b) => b.addTexture(id, 0, 0));
        await textures.update(id, solid(1, 1, CLEAR), { x: 3, y: 2 });
        assertPixels(
          await blender.readPixels(),
          paint(4, 4, (x, y) => (x === 3 && y === 2 ? CLEAR : RED)),
        );
      }
    });

    test('a failed update leaves the content as it was', async (t) => {
      const { textures } = await open(t, backend);
      const id = await textures.fromBitmapData(PICTURE);
      await assert.rejects(textures.update(id, Buffer.from('junk')), { code: 'ERR_BAD_DATA' });
      for (const at of [
        { x: 4, y: 0 },
        { x: -1, y: 0 },
        { x: 0, y: 2 ** 31 },
        { x: 2 ** 32, y: 0 },
      ]) {
        await assert.rejects(textures.update(id, solid(2, 1, RED), at), {
          code: 'ERR_INVALID_ARGUMENT',
          message: /does not fit/,
        });
      }
      assertPixels(await textures.readPixels(id), PICTURE);
    });

    for (const [width, height] of [
      [37, 21],
      [301, 40],
    ]) {
      test(`any run of partial updates draws like the ${width}x${height} texture that they add up to`, async (t) => {
        const { textures, draw } = await open(t, backend, { width: 320, height: 90 });
        const random = seededRandom(width);
        const below = (count) => Math.floor(random() * count);
        const whole = noise(random, width, height);
        const patched = await textures.fromBitmapData(whole, { mipmaps: true });
        const drawLevels = (id) =>
          draw((b) => [1, 2, 4, 8].forEach((k) => b.addTexture(id, 0, 80 - 80 / k, width / k, height / k)));
        for (let round = 0; round < 12; round++) {
          for (let count = 1 + below(round * 4); count > 0; count--) {
            const [x, y] = [below(width), below(height)];
            const part = noise(random, 1 + below(Math.min(20, width - x)), 1 + below(height - y));
            textures.update(patched, part, { x, y });
            for (let i = 0; i < part.width * part.height; i++) {
              const [u, v] = [i % part.width, Math.floor(i / part.width)];
              whole.data.set(pixelAt(part, u, v), ((y + v) * width + x + u) * 4);
            }
          }
          assertPixels(
            await drawLevels(patched),
            await drawLevels(await textures.fromBitmapData(whole, { mipmaps: true })),
          );
        }
      });
    }
  });
}
