// Colour profiles, and what else a file can say of its colours.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { decodeElsewhere, gradient } from './support/files.js';
import * as files from './support/image-files.js';
import { be32, bytes, COLORANTS, iccChunk, makePng, pngChunk, rgbProfile } from './support/image-files.js';
import { assertPixels, noise, paint, pixelAt, premultiply, solid } from './support/pixels.js';
import { open } from './support/renderers.js';
import { seededRandom } from './support/system.js';

const P3 = rgbProfile(COLORANTS.p3);
const COLORS = noise(seededRandom(3), 40, 30, true);
const IN_P3 = await decodeElsewhere(makePng(COLORS, [iccChunk(P3)]));
const gamma = (value) => pngChunk('gAMA', be32(Math.round(1e5 / value)));
const CHRM = pngChunk('cHRM', be32(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000));

async function loader(t) {
  const { textures } = await open(t);
  return async (file, options) => textures.readPixels(await textures.fromBitmap(file, options));
}

test('a profile is applied in every format that can hold one', async (t) => {
  const load = await loader(t);
  assert.throws(() => assertPixels(IN_P3, COLORS, 20));
  const valueAt = (x, y) => Buffer.from(pixelAt(COLORS, x, y)).readUIntBE(0, 3);
  for (const file of [
    makePng(COLORS, [iccChunk(P3)]),
    files.webpWithProfile(await GL.encodeImage(COLORS, 'webp', 100), COLORS, P3),
    files.makeBmp({ width: 40, height: 30, depth: 24, header: 124, valueAt, profile: P3 }),
  ]) {
    assertPixels(await load(file), IN_P3, 1);
  }
  const jpeg = files.jpegWithProfile(await GL.encodeImage(COLORS, 'jpeg'), P3);
  assertPixels(await load(jpeg), await decodeElsewhere(jpeg), 1);
});

test('a profile leaves alpha alone, and applies to straight colour', async (t) => {
  const load = await loader(t);
  const fading = gradient(32, 32, (x) => 255 - 4 * x);
  const opaque = await load(makePng(gradient(32, 32), [iccChunk(P3)]));
  const expected = premultiply(paint(32, 32, (x, y) => [...pixelAt(opaque, x, y).slice(0, 3), 255 - 4 * x]));
  assertPixels(premultiply(await load(makePng(fading, [iccChunk(P3)]))), expected, 1);
  const multiplied = makePng(solid(1, 1, [100, 50, 25, 128]), [iccChunk(P3)]);
  const straight = makePng(solid(1, 1, [199, 100, 50, 128]), [iccChunk(P3)]);
  assertPixels(await load(multiplied, { premultiplied: true }), await load(straight));
});

test('a profile that is sRGB, broken or for other channels changes nothing', async (t) => {
  const load = await loader(t);
  const jpeg = await GL.encodeImage(COLORS, 'jpeg');
  for (const profile of [
    rgbProfile(COLORANTS.srgb),
    P3.subarray(0, 200),
    Buffer.alloc(300, 7),
    rgbProfile([[30000, 0, 0], ...COLORANTS.p3.slice(1)]),
    files.greyProfile(files.gammaCurve(1)),
    files.tableProfile('CMYK'),
  ]) {
    assertPixels(await load(makePng(COLORS, [iccChunk(profile)])), COLORS);
    assertPixels(await load(files.jpegWithProfile(jpeg, profile)), await load(jpeg));
  }
});

test('a profile of tables is applied', async (t) => {
  const load = await loader(t);
  const file = makePng(solid(1, 1, [128, 9, 200, 128]), [iccChunk(files.tableProfile('RGB '))]);
  assertPixels(await load(file), await decodeElsewhere(file), 2);
});

test('inks are inverted, and go through their profile if they have one', async (t) => {
  const load = await loader(t);
  const file = files.makeCmykJpeg([204, 51, 240, 200]);
  assertPixels(await load(file), solid(8, 8, [160, 40, 188, 255]));
  const lightness80 = solid(8, 8, [198, 198, 198, 255]);
  assertPixels(await load(files.jpegWithProfile(file, files.tableProfile('CMYK'))), lightness80, 2);
});

test("a PNG file's chunks of colour count in the order that browsers give them", async (t) => {
  const load = await loader(t);
  const encode = (level) => 255 * (level ? 1.055 * (level / 255) ** (1 / 2.4) - 0.055 : 0);
  const linear = paint(40, 30, (x, y) => pixelAt(COLORS, x, y).map(encode));
  const inP3WithGamma = await decodeElsewhere(
    makePng(COLORS, [iccChunk(rgbProfile(COLORANTS.p3, files.gammaCurve(2)))]),
  );
  for (const [name, chunks, expected, allowed] of [
    ['gAMA', [gamma(1)], linear, 1],
    ['gAMA of 2.2', [gamma(2.2)], COLORS, 0],
    ['cHRM alone', [CHRM], COLORS, 0],
    ['gAMA and cHRM', [gamma(2), CHRM], inP3WithGamma, 2],
    ['sRGB', [gamma(1), CHRM, pngChunk('sRGB', bytes(0))], COLORS, 0],
    ['iCCP', [gamma(1), pngChunk('sRGB', bytes(0)), iccChunk(P3)], IN_P3, 1],
    ['cICP', [iccChunk(rgbProfile(COLORANTS.srgb)), pngChunk('cICP', bytes(12, 13, 0, 1))], IN_P3, 2],
    ['an unknown cICP', [iccChunk(P3), pngChunk('cICP', bytes(2, 2, 0, 1))], IN_P3, 1],
    ['a cHRM of zeros', [gamma(2.2), pngChunk('cHRM', Buffer.alloc(32))], COLORS, 0],
  ]) {
    assertPixels(await load(makePng(COLORS, chunks)), expected, allowed, name);
  }
});

test('a PNG file of high dynamic range keeps its shadows, and has its highlights squeezed', async (t) => {
  const load = await loader(t);
  const greys = (...levels) => paint(levels.length, 1, (x) => [levels[x], levels[x], levels[x], 255]);
  // Black, the grey card (26 nits), paper (203) and 1,000 nits, as ITU-R BT.2408 has them.
  for (const [curve, signals] of [
    [16, greys(0, 97, 148, 192)],
    [18, greys(0, 97, 191, 255)],
  ]) {
    const chunk = pngChunk('cICP', bytes(9, curve, 0, 1));
    assertPixels(await load(makePng(signals, [chunk])), greys(0, 100, 225, 249), 1, `curve ${curve}`);
    assertPixels(await load(makePng(COLORS, [iccChunk(P3), chunk])), IN_P3, 1, 'with a profile');
  }
});
