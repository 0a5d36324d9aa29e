// Reading and writing image files, whole and damaged.
import assert from 'node:assert/strict';
import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { createCanvas, ImageData } from '@napi-rs/canvas';
import * as GL from 'relume';
import { decodeElsewhere, flatBlocks, gradient, makeAtf, writeSamples } from './support/files.js';
import {
  assertAgreement,
  assertPixels,
  crop,
  differences,
  noise,
  paint,
  pixelAt,
  premultiply,
  solid,
} from './support/pixels.js';
import { BLACK, BLUE, GREEN, RED, WHITE } from './support/pixels.js';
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

test('ATF files of every version give their DXT data', async (t) => {
  const { textures } = await open(t);
  for (const version of [0, 1, 2, 3]) {
    for (const [format, name, channels] of [
      [3, 'bc1', 3],
      [5, 'bc3', 4],
    ]) {
      const colorAt = (x) => [RED, GREEN][x];
      const levels = [0, 1, 2, 3].map((i) =>
        flatBlocks(8 >> i, Math.max(4 >> i, 1), (x) => colorAt(x).slice(0, channels)),
      );
      const file = makeAtf({ width: 8, height: 4, faces: [levels], format, version });
      const id = await textures.fromAtfData(file);
      assert.deepEqual(await textures.info(id), { width: 8, height: 4, scale: 1, format: name, levels: 4 });
      assertPixels(
        await textures.readPixels(id),
        paint(8, 4, (x) => colorAt(x >> 2)),
      );
      assert.equal((await textures.info(await textures.fromAtfData(file, { mipmaps: false }))).levels, 1);
    }
  }
});

test('an ATF file with empty levels has mipmaps only when they are asked for', async (t) => {
  const { textures } = await open(t);
  const file = makeAtf({
    width: 4,
    height: 4,
    faces: [[flatBlocks(4, 4, () => RED), Buffer.alloc(0), Buffer.alloc(0)]],
  });
  assert.equal((await textures.info(await textures.fromAtfData(file))).levels, 1);
  assert.equal((await textures.info(await textures.fromAtfData(file, { mipmaps: true }))).levels, 3);
});

test('a cube map gives its first face, or the one asked for', async (t) => {
  const { textures } = await open(t);
  const colors = [RED, GREEN, BLUE, WHITE, BLACK, [255, 255, 0, 255]];
  const file = makeAtf({ width: 4, height: 4, faces: colors.map((color) => [flatBlocks(4, 4, () => color)]) });
  for (const face of [undefined, 1, 5]) {
    const pixels = await textures.readPixels(await textures.fromAtfData(file, { face }));
    assert.deepEqual(pixelAt(pixels, 0, 0), colors[face ?? 0]);
  }
});

test('DXT blocks blend their end points as the format defines', async (t) => {
  const { textures } = await open(t);
  const firstRow = async (format, hex) => {
    const pixels = await load(textures, makeAtf({ width: 4, height: 4, format, faces: [[Buffer.from(hex, 'hex')]] }));
    return [0, 1, 2, 3].map((x) => pixelAt(pixels, x, 0));
  };
  assert.deepEqual(await firstRow(3, '00f81f00e4000000'), [RED, BLUE, [170, 0, 85, 255], [85, 0, 170, 255]]);
  assert.deepEqual(await firstRow(3, '1f0000f8e4000000'), [BLUE, RED, [128, 0, 128, 255], BLACK]);
  const alphas = async (ends) => (await firstRow(5, `${ends}880e00000000ffff000000000000`)).map((pixel) => pixel[3]);
  assert.deepEqual(await alphas('d246'), [210, 70, 190, 90]);
  assert.deepEqual(await alphas('46d2'), [70, 210, 98, 255]);
});

test('the back ends agree on any DXT blocks', async (t) => {
  const random = seededRandom(4);
  const all = [];
  for (const [format, size] of [
    [3, 8],
    [5, 16],
  ]) {
    const blocks = Buffer.from(Array.from({ length: 32 * 32 * size }, () => random() * 256));
    const frames = ['cpu', 'vulkan'].map(async (backend) => {
      const { textures, draw } = await open(t, backend, { width: 300, height: 128 });
      const id = await textures.fromAtfData(makeAtf({ width: 128, height: 128, format, faces: [[blocks]] }));
      return draw((b) => b.addColor('teal').addTexture(id, 0, 0).addTexture(id, 128, 0, 172, 128));
    });
    const [cpu, vulkan] = await Promise.all(frames);
    if (format === 3) assertPixels(crop(vulkan, 0, 0, 128, 128), crop(cpu, 0, 0, 128, 128), 0, 'opaque blocks');
    all.push(...differences(cpu, vulkan));
  }
  t.diagnostic(assertAgreement(all, 'DXT'));
});

test('a file that cannot be loaded is refused with its cause', async (t) => {
  const { textures } = await open(t);
  const folder = temporaryFolder(t);
  const huge = join(folder, 'huge.png');
  writeFileSync(huge, '');
  truncateSync(huge, 2 ** 30 + 1);
  const atf = (change) => makeAtf({ width: 4, height: 4, faces: [[Buffer.alloc(16)]], ...change });
  for (const [file, code, message] of [
    [join(folder, 'absent.png'), 'ERR_IO', /absent\.png.*No such file/],
    [folder, 'ERR_IO', /a folder/],
    [huge, 'ERR_LIMIT', /1024 MiB/],
    [new URL('https://example.invalid/a.png'), 'ERR_INVALID_ARGUMENT', /pass its bytes/],
    [new Uint8Array(0), 'ERR_BAD_DATA', /empty/],
    [Buffer.from('<!doctype html>'), 'ERR_BAD_DATA', /not a PNG, JPEG, WebP or ATF file/],
    [Buffer.from('GIF89a'), 'ERR_UNSUPPORTED', /GIF.*convert/],
    [atf({ format: 1 }), 'ERR_UNSUPPORTED', /JPEG XR/],
    [atf({ format: 4 }), 'ERR_UNSUPPORTED', /packed/],
    [atf({ version: 4 }), 'ERR_UNSUPPORTED', /version 4/],
    [atf({ faces: [[Buffer.alloc(0)]] }), 'ERR_UNSUPPORTED', /no DXT data/],
    [atf({ width: 8 }), 'ERR_BAD_DATA', /wrong length/],
    [atf({ width: 32768 }), 'ERR_LIMIT', /16384/],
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
