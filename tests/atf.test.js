// ATF files of every kind: built ones, real ones and damaged ones.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { EMPTY, jpegXr, keepFamily, lzma, pack, packedTwins, randomBlocks } from './support/atf.js';
import { readAtf, sampleFiles, writeAtf } from './support/atf.js';
import { decodeElsewhere, flatBlocks, makeAtf } from './support/files.js';
import { SAMPLES } from './support/image-samples.js';
import { assertAgreement, assertPixels, crop, differences, noise, paint, pixelAt } from './support/pixels.js';
import { BLACK, BLUE, GREEN, premultiply, RED, solid, WHITE } from './support/pixels.js';
import { BACKENDS, open } from './support/renderers.js';
import { assertRuns, BUILD, CORPUS, needs, ROOT, seededRandom, temporaryFolder } from './support/system.js';

async function load(textures, file, options) {
  const id = await textures.fromAtfData(file, options);
  return (await Promise.all([textures.readPixels(id), textures.delete(id)]))[0];
}

function oneLevel(format, width, height, level) {
  return writeAtf({ width, height, format, faces: [[level]] });
}

function realFiles() {
  const names = readdirSync(join(CORPUS, 'atf')).filter((name) => name.endsWith('.atf'));
  assert.ok(names.length > 0);
  return names.map((name) => ({ name, file: readFileSync(join(CORPUS, 'atf', name)) }));
}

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

test('random ETC1, ETC2 and PVRTC blocks give the pixels that Texture2DDecoder gave', async (t) => {
  const { textures } = await open(t);
  const random = seededRandom(7);
  const digests = {};
  for (const family of ['etc1', 'etc2', 'pvrtc']) {
    for (const format of [3, 5]) {
      const blocks = randomBlocks(random, family, 128, 64, format === 5);
      const { data } = await load(textures, oneLevel(format, 128, 64, { [family]: blocks }));
      // Translucent colours are rounded when they are premultiplied.
      const exact = data.map((value, i) => (i % 4 === 3 || data[i | 3] === 255 ? value : 0));
      digests[`${family} ${format}`] = createHash('sha256').update(exact).digest('hex').slice(0, 16);
    }
  }
  assert.deepEqual(digests, {
    'etc1 3': '0be7cdb9e8c00ce2',
    'etc1 5': '68e935c590f403f3',
    'etc2 3': 'e32fc53f59a580de',
    'etc2 5': 'd7a9ae61eeef7ce3',
    'pvrtc 3': 'a85c502ef8fde49d',
    'pvrtc 5': '1318e4b1d451f218',
  });
});

test('levels smaller than a block are its corner', async (t) => {
  const { textures } = await open(t);
  for (const [family, side] of Object.entries({ etc1: 4, etc2: 4, pvrtc: 8 })) {
    const level = { [family]: randomBlocks(seededRandom(1), family, side, side, true) };
    const whole = await load(textures, oneLevel(5, side, side, level));
    assertPixels(await load(textures, oneLevel(5, 2, 1, level)), crop(whole, 0, 0, 2, 1), 0, family);
  }
});

test('JPEG XR files give their pixels', async (t) => {
  const { textures } = await open(t);
  for (const [format, name] of ['bgr', 'bgra'].entries()) {
    const pixels = noise(seededRandom(3), 32, 8, format === 0);
    const numbers = Array.from({ length: 32 * 8 }, (_, i) => {
      const [red, green, blue, alpha] = pixelAt(pixels, i, 0);
      return format * alpha * 2 ** 24 + (red << 16) + (green << 8) + blue;
    });
    const loaded = await load(textures, oneLevel(format, 32, 8, { jxr: jpegXr(name, 32, numbers) }));
    assertPixels(premultiply(loaded), premultiply(pixels), format, name);
  }
});

test('a packed file of one family gives the picture of its raw twin', async (t) => {
  const { textures } = await open(t);
  const random = seededRandom(5);
  for (const family of ['dxt', 'etc1', 'pvrtc']) {
    for (const [format, options] of [
      [2, { version: 0 }],
      [2, { width: 2, height: 1 }],
      [4, { version: 2, width: 8, height: 64 }],
      [4, {}],
      [12, {}],
      [13, {}],
    ]) {
      const [packed, raw] = packedTwins(random, family, format, options);
      assertPixels(await load(textures, packed), await load(textures, raw), 0, `${family} in format ${format}`);
    }
  }
});

test('LZMA records may have up to eight bits of literal context', async (t) => {
  const { textures } = await open(t);
  for (let lc = 0; lc <= 8; lc++) {
    const options = { width: 128, height: 64, lc, lp: (lc + 1) % 5, pb: lc % 5 };
    const [packed, raw] = packedTwins(seededRandom(lc), 'dxt', 2, options);
    assertPixels(await load(textures, packed), await load(textures, raw), 0, `lc ${lc}`);
  }
});

test('lossy ends that have changed places leave no black specks', async (t) => {
  const { textures } = await open(t);
  const firstRow = async (hex) => {
    const pixels = await load(textures, oneLevel(2, 4, 4, { dxt: pack.dxt(Buffer.from(hex, 'hex'), 1, false) }));
    return [0, 1, 2, 3].map((x) => pixelAt(pixels, x, 0));
  };
  assert.deepEqual(await firstRow('1f0000f8e4000000'), [BLUE, RED, [85, 0, 170, 255], [170, 0, 85, 255]]);
  assert.deepEqual(await firstRow('00f800f8e4000000'), [RED, RED, RED, RED]);
  assert.deepEqual(await firstRow('1f0000f824000000'), [BLUE, RED, [128, 0, 128, 255], BLUE]);
});

test('a file that lacks its first levels keeps its size', async (t) => {
  const { textures } = await open(t);
  const levels = [{}, {}, { dxt: flatBlocks(8, 4, (x) => [RED, BLUE][x]) }, { dxt: flatBlocks(4, 2, () => GREEN) }];
  const id = await textures.fromAtfData(writeAtf({ width: 32, height: 16, format: 5, faces: [levels] }));
  const { width, height, levels: count } = await textures.info(id);
  assert.deepEqual([width, height, count], [32, 16, 4]);
  const pixels = await textures.readPixels(id);
  assertPixels(crop(pixels, 0, 0, 13, 16), solid(13, 16, RED));
  assertPixels(crop(pixels, 19, 0, 13, 16), solid(13, 16, BLUE));
});

test('the family with the largest level is taken, and DXT among equals', async (t) => {
  const { textures } = await open(t);
  const [dxt, etc1] = [flatBlocks(4, 4, () => [255, 0, 0]), Buffer.from('0000f80200000000', 'hex')];
  const colorOf = async (...levels) =>
    pixelAt(await load(textures, writeAtf({ width: 4, height: 4, format: 3, faces: [levels] })), 0, 0);
  assert.deepEqual(await colorOf({ dxt, etc1 }), RED);
  assert.deepEqual(await colorOf({ etc1 }, { dxt, etc1 }), [2, 2, 255, 255]);
});

test('levels that the header calls blank are left out', async (t) => {
  const { textures } = await open(t);
  const faces = [Array(3).fill({ dxt: flatBlocks(4, 4, () => RED) })];
  const id = await textures.fromAtfData(writeAtf({ width: 4, height: 4, format: 5, hint: 1, faces }));
  assert.equal((await textures.info(id)).levels, 1);
});

test('each face of a packed cube map is its own', async (t) => {
  const { textures } = await open(t);
  const colors = [RED, GREEN, BLUE, WHITE, BLACK, [255, 255, 0, 255]];
  const faces = colors.map((color) => [
    {
      dxt: pack.dxt(
        flatBlocks(4, 4, () => color),
        1,
        true,
      ),
    },
    {},
  ]);
  const file = writeAtf({ width: 4, height: 4, format: 13, faces });
  for (const [face, color] of colors.entries()) assertPixels(await load(textures, file, { face }), solid(4, 4, color));
  await assert.rejects(load(textures, oneLevel(13, 4, 4, faces[0][0]), { face: 1 }), {
    code: 'ERR_INVALID_ARGUMENT',
    message: /not a cube map/,
  });
});

test('an ATF file that cannot be loaded is refused with its cause', async (t) => {
  const { textures } = await open(t);
  const raw = (change) => makeAtf({ width: 4, height: 4, faces: [[Buffer.alloc(16)]], ...change });
  const [indices, ends] = pack.dxt(Buffer.alloc(8), 1, false);
  const packed = (...dxt) => oneLevel(2, 4, 4, { dxt });
  for (const [file, code, message] of [
    [raw({ version: 4 }), 'ERR_UNSUPPORTED', /version 4/],
    [oneLevel(2, 4, 4, { etc2: [indices, indices, ends] }), 'ERR_UNSUPPORTED', /only packed ETC2/],
    [raw({ width: 32768 }), 'ERR_LIMIT', /16384/],
    [raw({ format: 6 }), 'ERR_BAD_DATA', /format code/],
    [raw({ width: 8 }), 'ERR_BAD_DATA', /wrong length/],
    [raw({ faces: [Array(4).fill(Buffer.alloc(16))] }), 'ERR_BAD_DATA', /count of levels/],
    [oneLevel(5, 4, 4, {}), 'ERR_BAD_DATA', /levels are empty/],
    [packed(EMPTY, ends), 'ERR_BAD_DATA', /LZMA/],
    [packed(lzma([1]), ends), 'ERR_BAD_DATA', /LZMA/],
    [packed(lzma([1, 2, 3, 4], { pb: 5 }), ends), 'ERR_BAD_DATA', /LZMA/],
    [packed(indices, indices), 'ERR_BAD_DATA', /JPEG XR record cannot be decoded/],
    [packed(indices, ends.subarray(0, -4)), 'ERR_BAD_DATA', /JPEG XR record cannot be decoded/],
    [packed(indices, jpegXr(565, 2, [0, 0, 0, 0])), 'ERR_BAD_DATA', /wrong size or pixel format/],
    [packed(indices, jpegXr('bgr', 1, [0, 0])), 'ERR_BAD_DATA', /wrong size or pixel format/],
  ]) {
    await assert.rejects(textures.fromAtfData(file), { code, message });
  }
});

test('damage inside a JPEG XR record gives a picture or an error, and harms nothing else', async (t) => {
  const { textures } = await open(t);
  const random = seededRandom(8);
  const jxr = jpegXr('bgra', 32, [...new Uint32Array(noise(random, 32, 32).data.buffer)]);
  const before = await load(textures, oneLevel(1, 32, 32, { jxr }));
  const outcomes = new Set();
  for (let at = 0; at < jxr.length; at += at < 200 ? 1 : 97) {
    const changed = Buffer.from(jxr);
    changed[at] ^= 1 + random() * 255;
    const { code, width } = await load(textures, oneLevel(1, 32, 32, { jxr: changed })).catch((error) => error);
    outcomes.add(code ?? width);
  }
  assert.deepEqual(outcomes, new Set([32, 'ERR_BAD_DATA']));
  assertPixels(await load(textures, oneLevel(1, 32, 32, { jxr })), before);
});

test('the helper is looked for beside the addon, and named if it does not start', async (t) => {
  const folder = realpathSync(temporaryFolder(t));
  for (const name of ['package.json', 'dist', 'build/relume.node']) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  writeFileSync(join(folder, 'build/relume-jxr'), '#!/bin/sh\n', { mode: 0o755 });
  writeFileSync(join(folder, 'a.atf'), oneLevel(0, 1, 1, { jxr: jpegXr('bgr', 1, [0]) }));
  const program = (GL) => GL.loadImage('a.atf').catch(({ code, message }) => console.log(code, message));
  await assertRuns(t, program, new RegExp(`ERR_UNSUPPORTED .*${folder}/build/relume-jxr`), { cwd: folder });
});

function describeIn(folder, file, before = '') {
  const env = { ...process.env, PATH: `${join(folder, 'bin')}:${process.env.PATH}` };
  return execFileSync('sh', ['-c', `${before} describe`], { cwd: folder, env, input: file, encoding: 'utf8' });
}

test('a program with Relume linked in takes the helper beside itself, and minds its limits', (t) => {
  const folder = realpathSync(temporaryFolder(t));
  cpSync(join(BUILD, 'tests/describe'), join(folder, 'bin/describe'));
  const level = { jxr: jpegXr('bgr', 1, [0]) };
  const file = oneLevel(0, 1, 1, level);
  // What the working folder holds does not count, even under the program's name.
  for (const name of ['describe', 'relume-jxr']) writeFileSync(join(folder, name), '#!/bin/sh\n', { mode: 0o755 });
  assert.equal(describeIn(folder, file), 'atf\n');
  assert.equal(describeIn(folder, SAMPLES['a BMP of 24 bits'][0]), 'bmp\n');
  assert.match(describeIn(folder, file, 'ulimit -f 0;'), /File too large/);
  const faces = Array.from({ length: 6 }, (_, i) => [i < 5 ? level : { jxr: Buffer.from('no picture') }]);
  assert.match(describeIn(folder, writeAtf({ width: 1, height: 1, format: 0, faces })), /damaged/);
  cpSync(join(folder, 'relume-jxr'), join(folder, 'bin/relume-jxr'));
  assert.match(describeIn(folder, file), /bin\/relume-jxr, which did not start/);
});

/** Each cut is tried as it is, and with the header's length made to fit it. */
async function assertCutsRefused(textures, file) {
  const [start, size] = file[6] === 0xff ? [8, 4] : [3, 3];
  for (let i = 0; i < 100; i++) {
    const cut = Buffer.from(file.subarray(0, (i * file.length) / 100));
    await assert.rejects(textures.fromAtfData(cut), { code: 'ERR_BAD_DATA' });
    if (cut.length < start + size) continue;
    cut.writeUIntBE(cut.length - start - size, start, size);
    await assert.rejects(textures.fromAtfData(cut), { code: 'ERR_BAD_DATA' });
  }
}

test('a file of any kind is refused when it is cut short', async (t) => {
  const { textures } = await open(t);
  for (const file of sampleFiles(seededRandom(9))) {
    await textures.fromAtfData(file);
    await assertCutsRefused(textures, file);
  }
});

test('real files are refused when they are cut short', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  for (const { file } of realFiles()) await assertCutsRefused(textures, file);
});

for (const backend of BACKENDS) {
  test(`real files are drawn as other decoders give them, on ${backend}`, needs(CORPUS), async (t) => {
    const { textures, draw } = await open(t, backend, { width: 512, height: 512 });
    for (const { name, file } of realFiles()) {
      const reference = await decodeElsewhere(join(CORPUS, 'atf', name.replace(/atf$/, 'expected.png')));
      const expected = premultiply(reference);
      const id = await textures.fromAtfData(file);
      assertPixels(premultiply(await textures.readPixels(id)), expected, 2, name);
      const frame = await draw((b) => b.addColor('black').addTexture(id, 0, 0));
      const onBlack = { ...expected, data: expected.data.map((value, i) => (i % 4 === 3 ? 255 : value)) };
      assertPixels(crop(frame, 0, 0, expected.width, expected.height), onBlack, 2, `${name}, drawn,`);
    }
  });
}

test('the ETC and PVRTC data of real files look like their DXT data', needs(CORPUS), async (t) => {
  const { textures } = await open(t);
  const seen = new Set();
  for (const { name, file } of realFiles()) {
    const atf = readAtf(file);
    for (const family of ['etc1', 'etc2', 'pvrtc'].filter((family) => atf.faces[0][0][family]?.at(-1).length)) {
      const pictures = [await load(textures, keepFamily(atf, family)), await load(textures, file)];
      const all = differences(...pictures.map(premultiply));
      const mean = all.reduce((sum, difference) => sum + difference) / all.length;
      assert.ok(mean < 20, `the ${family} data of ${name} is ${mean} levels away on average`);
      seen.add(family);
    }
  }
  assert.equal(seen.size, 3);
});
