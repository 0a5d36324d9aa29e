// The variants of image files that the tests write themselves, and files that only look like images.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import * as GL from 'relume';
import { bytes, makeBmp, makeGif, makePng } from './support/image-files.js';
import { loadCuts, PALETTE, SAMPLES } from './support/image-samples.js';
import { assertPixels, noise, paint, RED, solid } from './support/pixels.js';
import { open } from './support/renderers.js';
import { assertRuns, seededRandom, temporaryFolder } from './support/system.js';

const load = async (textures, file) => textures.readPixels(await textures.fromBitmap(file));

for (const [name, [file, pixels]] of Object.entries(SAMPLES)) {
  test(`${name} loads, and survives cuts and wrong bytes`, async (t) => {
    const { textures } = await open(t);
    assertPixels(await load(textures, file), pixels);
    // Without its frames, an animated PNG file is a still one.
    const mayDiffer = name.includes('poster');
    await loadCuts(textures, file, (cut, size) => mayDiffer || assertPixels(cut, pixels, 0, `${size} bytes`));
    const random = seededRandom(7);
    for (let i = 0; i < 50; i++) {
      const changed = Buffer.from(file);
      changed[Math.floor(random() ** 2 * file.length)] ^= 1 + random() * 255;
      await textures.fromBitmap(changed).then(
        (id) => textures.delete(id),
        ({ code }) => assert.match(code, /BAD_DATA|UNSUPPORTED|LIMIT/),
      );
    }
  });
}

test('a large BMP file loads whole', async (t) => {
  const { textures } = await open(t);
  const file = makeBmp({ width: 1001, height: 700, depth: 24, valueAt: (x, y) => (y << 8) | (x & 255) });
  assertPixels(
    await load(textures, file),
    paint(1001, 700, (x, y) => [y >> 8, y & 255, x & 255, 255]),
  );
});

test("a file's name does not matter", async (t) => {
  const { textures } = await open(t);
  const [file, pixels] = SAMPLES['a GIF'];
  const folder = temporaryFolder(t);
  for (const name of ['a.png', 'PHOTO.JPG', 'none', 'two words #1 100%.gif', 'снимок 写真 صورة 🌅.webp']) {
    writeFileSync(join(folder, name), file);
    assertPixels(await load(textures, join(folder, name)), pixels, 0, name);
    assertPixels(await load(textures, pathToFileURL(join(folder, name))), pixels, 0, name);
  }
});

test('a canvas draws the poster of an animated PNG file', async () => {
  const [, poster] = SAMPLES['an animated PNG'];
  const context = GL.createCanvas(poster.width, poster.height).getContext('2d');
  context.drawImage(await GL.loadImage(SAMPLES['an animated PNG with a poster'][0]), 0, 0);
  assertPixels(context.getImageData(0, 0, poster.width, poster.height), poster);
});

test('a JPEG file that lacks only its end marker loads, and one that lacks more does not', async (t) => {
  const { textures } = await open(t);
  const file = Buffer.from(await GL.encodeImage(noise(seededRandom(1), 32, 32), 'jpeg'));
  assertPixels(await load(textures, file.subarray(0, -2)), await load(textures, file));
  await assert.rejects(textures.fromBitmap(file.subarray(0, -4)), { code: 'ERR_BAD_DATA' });
});

test('a format that Relume does not read is named', async (t) => {
  const { textures } = await open(t);
  for (const [name, ...starts] of [
    ['TIFF', 'II*\0', 'MM\0*'],
    ['AVIF', '\0\0\0\x14ftypavif\0\0\0\0mif1', '\0\0\0\x14ftypmif1\0\0\0\0avif'],
    ['HEIC', '\0\0\0\x14ftypheic\0\0\0\0mif1'],
    ['JPEG XL', '\xff\x0a', '\0\0\0\x0cJXL \r\n\x87\n'],
    ['JPEG 2000', '\0\0\0\x0cjP  \r\n\x87\n', '\xff\x4f\xff\x51'],
    ['JPEG XR', 'II\xbc\x01'],
    ['ICO', '\0\0\x01\0'],
    ['PSD', '8BPS'],
    ['PDF', '%PDF-1.7'],
    ['DDS', 'DDS |'],
    ['KTX', '\xabKTX 20\xbb'],
    ['QOI', 'qoif'],
    ['Netpbm', 'P6\n1 1 255 abc'],
    ['TGA', '\0\0\x02TRUEVISION-XFILE.\0'],
    ['SVG', '<svg>', '\xef\xbb\xbf<?xml version="1.0"?>\n<!-- A logo -->\n<svg>', '\xff\xfe<\0s\0v\0g\0>\0'],
  ]) {
    for (const start of starts) {
      const message = new RegExp(`does not read ${name} files; convert`);
      await assert.rejects(textures.fromBitmap(Buffer.from(start, 'latin1')), { code: 'ERR_UNSUPPORTED', message });
    }
  }
});

test('what is mistaken for an image is named', async (t) => {
  const { textures, snap } = await open(t);
  for (const [file, message] of [
    ['\n<!DOCTYPE html><html><svg></svg></html>', /HTML page/],
    ['version https://git-lfs.github.com/spec/v1\n', /git lfs pull/],
    [(await snap((b) => b.addColor('red'))).serialize(), /Relume picture/],
  ]) {
    await assert.rejects(textures.fromBitmap(Buffer.from(file)), { code: 'ERR_BAD_DATA', message });
  }
});

async function claiming(side) {
  const jpeg = Buffer.from(await GL.encodeImage(solid(8, 8, RED), 'jpeg'));
  const size = jpeg.indexOf('ffc0', 0, 'hex') + 5;
  for (const at of [size, size + 2]) jpeg.writeUInt16BE(side, at);
  const progressive = Buffer.from(jpeg).fill(0xc2, size - 4, size - 3);
  const gif = makeGif(1, 1, PALETTE, { indexAt: () => 0 });
  for (const at of [5, 7]) gif.writeUInt16LE(side, gif.indexOf(0x2c) + at);
  const square = { width: side, height: side };
  const bmps = [0, 1].map((compression) => makeBmp({ ...square, depth: 8, compression, data: bytes(9, 0) }));
  return [makePng(solid(1, 1, RED), [], [], square), jpeg, progressive, gif, ...bmps];
}

test('a file past the size limit is refused for that', async (t) => {
  const { textures } = await open(t);
  for (const file of await claiming(16385)) {
    await assert.rejects(textures.fromBitmap(file), { code: 'ERR_LIMIT', message: /16385x16385.*16384/ });
  }
});

test('a tiny file that claims a huge picture takes no memory for it', async (t) => {
  const webp = Buffer.from(await GL.encodeImage(solid(8, 8, RED), 'webp'));
  for (const at of [26, 28]) webp.writeUInt16LE(16383, at);
  const mostlyEmpty = makeGif(16384, 16384, PALETTE, { width: 1, height: 1, indexAt: () => 0 });
  const files = [...(await claiming(16384)), webp, mostlyEmpty].map((file) => file.toString('hex'));
  const body = async ({ loadImage }, files) => {
    const before = process.resourceUsage().maxRSS;
    for (const file of files) {
      console.log(
        await loadImage(Buffer.from(file, 'hex')).then(
          ({ width }) => `${width}`,
          ({ code }) => code,
        ),
      );
    }
    console.log(`${Math.round((process.resourceUsage().maxRSS - before) / 1024)} MiB`);
  };
  await assertRuns(t, body, /^(ERR_BAD_DATA\n){7}16384\n[1-4]?\d MiB/, { values: [files] });
});
