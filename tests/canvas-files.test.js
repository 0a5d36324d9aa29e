// Images into a canvas, and files out of it.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import * as GL from 'relume';
import { canvasOf, context, inkOf, pixelsOf } from './support/canvas.js';
import { decodeElsewhere, gradient } from './support/files.js';
import { assertPixels, RED, solid } from './support/pixels.js';
import { assertRuns, temporaryFolder } from './support/system.js';

const PIXELS = gradient(48, 32);
const PNG = await GL.encodeImage(PIXELS, 'png');
const DATA_URL = `data:image/png;base64,${PNG.toString('base64')}`;

function drawn(image) {
  const ctx = context(48, 32);
  ctx.drawImage(image, 0, 0);
  return ctx;
}

function writePng(t) {
  const path = join(temporaryFolder(t), 'a b.png');
  writeFileSync(path, PNG);
  return path;
}

test('loadImage takes paths, URLs and bytes', async (t) => {
  const path = writePng(t);
  const escaped = `data:image/png,${[...PNG].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join('')}`;
  const blob = URL.createObjectURL(new Blob([PNG]));
  for (const file of [
    path,
    pathToFileURL(path),
    `${pathToFileURL(path)}`,
    DATA_URL,
    escaped,
    blob,
    new Uint8Array(PNG).buffer,
  ]) {
    assertPixels(pixelsOf(drawn(await GL.loadImage(file))), PIXELS);
  }
  const bytes = Buffer.from(PNG);
  const loading = GL.loadImage(bytes);
  bytes.fill(0);
  assertPixels(pixelsOf(drawn(await loading)), PIXELS);
});

test('loadImage says why it fails', async () => {
  await assert.rejects(GL.loadImage('absent.png'), { code: 'ERR_IO', message: /absent\.png/ });
  await assert.rejects(GL.loadImage(PNG.subarray(0, 60)), { code: 'ERR_BAD_DATA' });
  for (const file of [7, '', undefined]) await assert.rejects(GL.loadImage(file), { code: 'ERR_INVALID_ARGUMENT' });
});

test('bytes and data: URLs are ready at once, and onload is called once, whenever in that turn it is set', async () => {
  const loads = [];
  const images = [
    Object.assign(new GL.Image(), { onload: () => loads.push('URL'), src: DATA_URL }),
    Object.assign(new GL.Image(), { src: PNG, onload: () => loads.push('late') }),
    Object.assign(new GL.Image(), { onload: () => loads.push('early'), src: PNG }),
  ];
  assert.deepEqual(loads, ['early']);
  for (const image of images) assertPixels(pixelsOf(drawn(image)), PIXELS);
  await nextTurn();
  assert.deepEqual(loads, ['early', 'URL', 'late']);
});

test('an image draws nothing while it loads, and only its last src counts', async (t) => {
  const image = new GL.Image();
  const loaded = new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
  image.src = 'absent.png';
  image.src = writePng(t);
  assert.deepEqual([image.complete, inkOf(drawn(image)), context().createPattern(image, '')], [false, 0, null]);
  await loaded;
  assertPixels(pixelsOf(drawn(image)), PIXELS);
});

test('a damaged image draws nothing, and a missing one throws', async () => {
  const fail = (src) =>
    new Promise((resolve) => {
      const image = Object.assign(new GL.Image(), { src, onerror: ({ code }) => resolve([image, code]) });
    });
  const [[damaged, damage], [missing, absence]] = await Promise.all([PNG.subarray(0, 60), 'absent.png'].map(fail));
  assert.deepEqual([damage, absence, inkOf(drawn(damaged))], ['ERR_BAD_DATA', 'ERR_IO', 0]);
  assert.throws(() => drawn(missing), { name: 'InvalidStateError' });
});

test('every way out gives a file that another decoder reads', async () => {
  const canvas = canvasOf(PIXELS);
  const fromUrl = (url) => Buffer.from(url.split(',')[1], 'base64');
  const fromBlob = async (blob) => Buffer.from(await (await blob).arrayBuffer());
  const files = {
    PNG: [
      canvas.toBuffer(),
      canvas.encode('png'),
      promisify(canvas.toBuffer).call(canvas),
      promisify(canvas.toDataURL).call(canvas, 'image/png').then(fromUrl),
      buffer(canvas.createPNGStream()),
      fromUrl(canvas.toDataURL('image/unknown')),
      fromBlob(canvas.convertToBlob()),
      fromBlob(new Promise((resolve) => canvas.toBlob(resolve))),
    ],
    JFIF: [
      canvas.toBuffer('image/jpeg'),
      fromUrl(canvas.toDataURL('IMAGE/JPEG', 0.95)),
      buffer(canvas.createJPEGStream()),
    ],
    WEBP: [canvas.encodeSync('webp', 100), canvas.toDataURLAsync('image/webp', 1).then(fromUrl)],
  };
  canvas.getContext('2d').fillRect(0, 0, 48, 32);
  for (const [magic, list] of Object.entries(files)) {
    for (const file of await Promise.all(list)) {
      assert.ok(file.subarray(0, 12).includes(magic));
      assertPixels(await decodeElsewhere(file), PIXELS, magic === 'JFIF' ? 16 : 0);
    }
  }
});

test("quality is read on the web's scale and on those of both packages", () => {
  const canvas = canvasOf(PIXELS);
  const low = canvas.toBuffer('image/jpeg', 20);
  assert.deepEqual(canvas.toBuffer('image/jpeg', { quality: 0.2 }), low);
  assert.equal(canvas.toDataURL('image/jpeg', 0.2), `data:image/jpeg;base64,${low.toString('base64')}`);
  assert.equal(canvas.toDataURL('image/jpeg', 20), canvas.toDataURL('image/jpeg'));
  assert.ok(low.length < canvas.toBuffer('image/jpeg').length);
  assert.throws(() => canvas.toBuffer('image/jpeg', 101), { code: 'ERR_INVALID_ARGUMENT' });
  assert.throws(() => canvas.toBuffer('application/pdf'), { code: 'ERR_INVALID_ARGUMENT' });
});

test('raw pixels come in the layouts of both packages', () => {
  const canvas = canvasOf(solid(1, 1, [...RED.slice(0, 3), 128]));
  assert.deepEqual(
    [[...canvas.data()], [...canvas.toBuffer('raw')]],
    [
      [255, 0, 0, 128],
      [0, 0, 128, 128],
    ],
  );
});

test('a canvas with no pixels can be drawn on, and gives no file', async () => {
  const ctx = context(0, 5);
  ctx.fillRect(0, 0, 5, 5);
  assert.equal(ctx.canvas.toDataURL(), 'data:,');
  await assert.rejects(ctx.canvas.convertToBlob(), { name: 'IndexSizeError' });
  assert.throws(() => ctx.canvas.toBuffer(), { code: 'ERR_INVALID_ARGUMENT' });
  assert.throws(() => ctx.canvas.toPicture(), { code: 'ERR_INVALID_ARGUMENT' });
});

test('workers draw at the same time, and may end in the middle of it', (t) => {
  const program = async () => {
    const { Worker } = await import('node:worker_threads');
    const { once } = await import('node:events');
    const source = `import('relume').then((GL) => {
      const ctx = GL.createCanvas(200, 200).getContext('2d');
      for (let i = 0; ; i++) {
        ctx.fillText('frame ' + i, 9, 9);
        GL.loadImage(ctx.canvas.toBuffer());
        if (i === 9) require('node:worker_threads').parentPort.postMessage(0);
      }
    });`;
    const workers = [0, 1, 2].map(() => new Worker(source, { eval: true, execArgv: [] }));
    await Promise.all(workers.map((worker) => once(worker, 'message').then(() => worker.terminate())));
    console.log('ended');
  };
  return assertRuns(t, program, /^ended\n$/);
});

test('loadImage reads a stream, and rejects with its failure', async () => {
  assertPixels(
    pixelsOf(drawn(await GL.loadImage(Readable.from([PNG.subarray(0, 9), PNG.subarray(9)])))),
    pixelsOf(drawn(await GL.loadImage(PNG))),
  );
  const broken = new Readable({ read: () => broken.destroy(new Error('cut off')) });
  await assert.rejects(GL.loadImage(broken), /cut off/);
});

test('toDataURL with a callback takes its quality from an object too', async () => {
  const canvas = canvasOf(PIXELS);
  const url = await promisify(canvas.toDataURL).call(canvas, 'image/jpeg', { quality: 0.1 });
  assert.equal(url, canvas.toDataURL('image/jpeg', 0.1));
});

test('a PDF or SVG canvas is refused', () => {
  for (const kind of ['pdf', 'svg']) assert.throws(() => GL.createCanvas(9, 9, kind), { code: 'ERR_UNSUPPORTED' });
});
