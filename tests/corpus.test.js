// Files that other programs really wrote, where a collection of them is at hand.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { decodeElsewhere } from './support/files.js';
import { loadCuts } from './support/image-samples.js';
import { assertAgreement, assertPixels, crop, differences, premultiply } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { BUILD, CORPUS, needs } from './support/system.js';

function list(folder, pattern) {
  const names = readdirSync(join(CORPUS, folder)).filter((name) => pattern.test(name));
  assert.ok(names.length > 0);
  return names.map((name) => join(CORPUS, folder, name));
}

const validFiles = () => [...list('png', /^[^x].*\.png$/), ...list('jpeg', /\.jpe?g$/), ...list('webp', /\.webp$/)];

/** Checks a whole texture, and its middle as it is drawn. */
async function assertShows({ textures, draw }, file, reference, what, { skipsTranslucent = false } = {}) {
  const expected = premultiply(await decodeElsewhere(reference));
  const allowed = Array.from({ length: expected.width * expected.height }, (_, i) =>
    skipsTranslucent && expected.data[i * 4 + 3] % 255 ? Infinity : 2,
  );
  const id = await textures.fromBitmap(file);
  const pixels = await textures.readPixels(id);
  assertPixels(premultiply(pixels), expected, allowed, what);
  const size = [pixels.width, pixels.height].map((side) => Math.min(side, 32));
  const [x, y] = [(pixels.width - size[0]) >> 1, (pixels.height - size[1]) >> 1];
  assertPixels(crop(await draw((b) => b.addTexture(id, -x, -y)), 0, 0, ...size), crop(pixels, x, y, ...size), 0, what);
  await textures.delete(id);
}

for (const backend of BACKENDS) {
  test(`PNG, JPEG and WebP files are drawn as another decoder reads them, on ${backend}`, needs(CORPUS), async (t) => {
    const stage = await open(t, backend, { width: 32, height: 32 });
    for (const path of validFiles()) {
      const file = readFileSync(path);
      const at = path.endsWith('.png') ? file.indexOf('gAMA') : -1;
      if (at < 0) {
        await assertShows(stage, file, file, path);
        continue;
      }
      // Unlike a browser, the other decoder does not take a lone gamma of about 2.2 for sRGB. And it applies a gamma
      // after it has premultiplied and rounded, so translucent pixels are compared only in a copy that has none.
      const plain = Buffer.concat([file.subarray(0, at - 4), file.subarray(at + 12)]);
      const meansSrgb = Math.abs(file.readUInt32BE(at + 4) - 45455) < 1000 && !file.includes('cHRM');
      await assertShows(stage, file, meansSrgb ? plain : file, path, { skipsTranslucent: !meansSrgb });
      await assertShows(stage, plain, plain, path);
    }
  });

  test(
    `C draws every valid file as JavaScript does, and refuses the others, on ${backend}`,
    needs(CORPUS),
    async (t) => {
      const [valid, invalid] = [[...validFiles(), ...list('atf', /\.atf$/)], list('png', /^x/)];
      const size = { width: 64, height: 48 };
      const bytes = size.width * size.height * 4;
      const words = [backend, ...invalid, ...valid];
      const { status, stdout, stderr } = spawnSync(join(BUILD, 'tests/show_files'), words, { maxBuffer: Infinity });
      assert.deepEqual([status, stdout.length], [0, valid.length * bytes]);
      assert.equal(`${stderr}`.match(/\/x\w+\.png: .*PNG file is damaged: \w/g).length, invalid.length);
      const { textures, draw } = await open(t, backend, size);
      for (const [i, path] of valid.entries()) {
        const id = await textures.fromBitmap(path);
        const frame = await draw((b) => b.addTexture(id, 0, 0, size.width, size.height));
        assertPixels({ ...size, data: stdout.subarray(i * bytes, (i + 1) * bytes) }, frame, 0, path);
      }
    },
  );
}

test('a file that is cut short is refused, or has lost no pixel', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  for (const path of validFiles()) {
    const whole = await textures.readPixels(await textures.fromBitmap(path));
    await loadCuts(textures, readFileSync(path), (pixels, size) => assertPixels(pixels, whole, 0, `${path}, ${size}`));
  }
});

test('invalid PNG files are refused with a reason', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  assert.equal(list('png', /^x/).length, 14);
  for (const path of list('png', /^x/)) {
    await assert.rejects(textures.fromBitmap(path), { code: 'ERR_BAD_DATA', message: /PNG file is damaged: \w/ }, path);
  }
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
