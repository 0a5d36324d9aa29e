// Files that other programs really wrote, where a collection of them is at hand.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decodeElsewhere, withoutColorSpace } from './support/files.js';
import { assertAgreement, assertPixels, differences, paint, pixelAt, premultiply } from './support/pixels.js';
import { open } from './support/renderers.js';
import { CORPUS, needs } from './support/system.js';

function list(folder, pattern) {
  const names = readdirSync(join(CORPUS, folder)).filter((name) => pattern.test(name));
  assert.ok(names.length > 0);
  return names.map((name) => join(CORPUS, folder, name));
}

async function assertLoads(textures, path, reference, allowed) {
  const pixels = await textures.readPixels(await textures.fromBitmap(path));
  assertPixels(premultiply(pixels), premultiply(await decodeElsewhere(reference)), allowed, path);
}

test('PNG, JPEG and WebP files load as in another decoder', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  for (const path of [
    ...list('png', /^[^x].*\.png$/),
    ...list('jpeg', /\.jpe?g$/),
    ...list('webp', /(?<!orientation_6)\.webp$/),
  ]) {
    await assertLoads(textures, path, withoutColorSpace(path), 2);
  }
});

test('a WebP file is turned as its EXIF data says, which the other decoder ignores', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  const [path] = list('webp', /orientation_6/);
  const stored = await decodeElsewhere(readFileSync(path));
  const upright = paint(stored.height, stored.width, (x, y) => pixelAt(stored, y, stored.height - 1 - x));
  assertPixels(await textures.readPixels(await textures.fromBitmap(path)), upright);
});

test('invalid PNG files are refused', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  for (const path of list('png', /^x/)) await assert.rejects(textures.fromBitmap(path), { code: 'ERR_BAD_DATA' }, path);
});

test('the back ends agree on real files at every size', needs(CORPUS), async (t) => {
  const size = { width: 200, height: 160 };
  const renderers = [await open(t, 'cpu', size), await open(t, 'vulkan', size)];
  const all = [];
  for (const path of [...list('atf', /\.atf$/), ...list('webp', /\.webp$/), ...list('png', /^basn/)]) {
    const frames = renderers.map(async ({ textures, draw }) => {
      const id = await textures.fromBitmap(path, { mipmaps: true });
      return draw((b) => {
        b.addColor('#567').addTexture(id, 0, 0).pushTransform(0.96, 0.28, -0.28, 0.96, 70, 0);
        for (const side of [130, 60, 25, 9, 3]) b.addTexture(id, 130 - side, 0, side, side);
      });
    });
    all.push(...differences(...(await Promise.all(frames))));
  }
  t.diagnostic(assertAgreement(all, 'real files'));
});
