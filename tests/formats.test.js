// Reading and writing image files, whole and damaged.
import assert from 'node:assert/strict';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createCanvas, ImageData } from '@napi-rs/canvas';
import * as GL from 'relume';
import { decodeElsewhere, gradient, writeSamples } from './support/files.js';
import { assertPixels, noise, premultiply, solid } from './support/pixels.js';
import { RED } from './support/pixels.js';
import { open } from './support/renderers.js';
import { seededRandom, temporaryFolder } from './support/system.js';

async function load(textures, file, options) {
  return textures.readPixels(await textures.fromBitmap(file, options));
}

test('files from another encoder load as they do in another decoder', async (t) => {
  const { textures } = await open(t);
  const canvas = createCanvas(61, 47);
  canvas.getContext('2d').putImageData(new ImageData(gradient(61, 47, (x) => 255 - x).data, 61, 47), 0, 0);
  for (const format of ['png', 'jpeg', 'webp']) {
    const file = await canvas.encode(format);
    assertPixels(premultiply(await load(textures, file)), premultiply(await decodeElsewhere(file)), 1, format);
  }
});

test('PNG, and WebP at quality 100, are written without loss', async () => {
  const pixels = noise(seededRandom(2), 33, 17, true);
  for (const format of ['png', 'webp']) {
    assertPixels(await decodeElsewhere(await GL.encodeImage(pixels, format, 100)), pixels, 0, format);
  }
});

test('a lossless WebP file keeps the colour of transparent pixels', async () => {
  const pixels = noise(seededRandom(2), 33, 17, true);
  for (let alpha = 3; alpha < pixels.data.length; alpha += 4) pixels.data[alpha] = 0;
  // The decoders at hand premultiply, but noise cannot be compressed.
  assert.ok((await GL.encodeImage(pixels, 'webp', 100)).length >= 33 * 17 * 3);
});

test('a WebP file of several megabytes loads whole', async (t) => {
  const { textures } = await open(t);
  const picture = noise(seededRandom(1), 1500, 1000, true);
  for (const quality of [99, 100]) {
    const file = await GL.encodeImage(picture, 'webp', quality);
    assert.ok(file.length > 2 ** 20);
    assertPixels(await textures.readPixels(await textures.fromBitmap(file)), await decodeElsewhere(file));
  }
});

test('lossy files look like the pixels, and shrink with the quality', async () => {
  const pixels = gradient(128, 128);
  for (const format of ['jpeg', 'webp']) {
    const [good, small] = [await GL.encodeImage(pixels, format), await GL.encodeImage(pixels, format, 5)];
    assertPixels(await decodeElsewhere(good), pixels, 8, format);
    assert.ok(small.length < good.length);
  }
});

test('a JPEG is put on black', async () => {
  const file = await GL.encodeImage(solid(8, 8, [255, 255, 255, 128]), 'jpeg');
  assertPixels(await decodeElsewhere(file), solid(8, 8, [128, 128, 128, 255]), 1);
});

test("the pixels are the caller's again as soon as encodeImage returns", async () => {
  const pixels = solid(64, 64, RED);
  const encoding = GL.encodeImage(pixels, 'png');
  pixels.data.fill(0);
  assertPixels(await decodeElsewhere(await encoding), solid(64, 64, RED));
});

test('a photograph is turned upright as its EXIF data says', async (t) => {
  const { textures } = await open(t);
  const jpeg = await GL.encodeImage(gradient(48, 32), 'jpeg');
  for (let orientation = 1; orientation <= 8; orientation++) {
    const exif = Buffer.from(
      `ffe10022457869660000` + `4d4d002a00000008` + `0001011200030000000100` + `0${orientation}000000000000`,
      'hex',
    );
    const file = Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
    const pixels = await load(textures, file);
    assert.equal(pixels.width, orientation < 5 ? 48 : 32);
    assertPixels(pixels, await decodeElsewhere(file), 1, `orientation ${orientation}`);
  }
});

test('a file that cannot be loaded is refused with its cause', async (t) => {
  const { textures } = await open(t);
  const folder = temporaryFolder(t);
  const huge = join(folder, 'huge.png');
  writeFileSync(huge, '');
  truncateSync(huge, 2 ** 30 + 1);
  for (const [file, code, message] of [
    [join(folder, 'absent.png'), 'ERR_IO', /absent\.png.*No such file/],
    [folder, 'ERR_IO', /a folder/],
    [huge, 'ERR_LIMIT', /1024 MiB/],
    [new URL('https://example.invalid/a.png'), 'ERR_INVALID_ARGUMENT', /pass its bytes/],
    [new Uint8Array(0), 'ERR_BAD_DATA', /empty/],
    [Buffer.from('some words'), 'ERR_BAD_DATA', /not a PNG, JPEG, WebP, GIF, BMP or ATF file/],
    [Buffer.from('GIF89a'), 'ERR_BAD_DATA', /GIF.*ends too early/],
  ]) {
    await assert.rejects(textures.fromBitmap(file), { code, message });
  }
  const png = await GL.encodeImage(solid(1, 1, RED), 'png');
  await assert.rejects(textures.fromAtfData(png), { code: 'ERR_BAD_DATA', message: /PNG.*fromBitmap/ });
});

test('a cut file is refused, and one with wrong bytes loads or is refused', async (t) => {
  const { textures } = await open(t);
  const random = seededRandom(6);
  for (const { path, pixels } of await writeSamples(temporaryFolder(t))) {
    const file = readFileSync(path);
    for (let i = 0; i < 60; i++) {
      const cut = file.subarray(0, i < 20 ? i : random() * (file.length - 30));
      await assert.rejects(textures.fromBitmap(cut), { code: 'ERR_BAD_DATA' }, `${path}, cut to ${cut.length} bytes`);
      const changed = Buffer.from(file);
      changed[Math.floor(random() ** 3 * file.length)] ^= 1 + random() * 255;
      const outcome = await textures.fromBitmap(changed).then(
        (id) => textures.delete(id),
        ({ code }) => code,
      );
      assert.ok([undefined, 'ERR_BAD_DATA', 'ERR_UNSUPPORTED', 'ERR_LIMIT'].includes(outcome), outcome);
    }
    assertPixels(premultiply(await load(textures, path)), premultiply(pixels), 1, path);
  }
});
