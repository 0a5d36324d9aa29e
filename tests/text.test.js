// Text on a canvas. Most tests use fonts of rectangles at 100px, where a font unit is a pixel.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import * as GL from 'relume';
import { baselines, fontTables, ttc, ttf, woff, woff2 } from './support/font-file.js';
import { inkOf, register, write } from './support/lettering.js';
import { assertPixels, BLUE, CLEAR, pixelAt, RED } from './support/pixels.js';
import { assertRuns, temporaryFolder } from './support/system.js';

const GLYPHS = { A: [10, -20, 60, 50], B: [0, 0, 100, 10], ' ': [0, 0, 0, 0], א: [0, 0, 20, 80] };
const BOXES = fontTables('Boxes', GLYPHS);

/** Around what is drawn at (200, 100), relative to that point. */
function inkAround(text, settings = {}, ...rest) {
  const [x0, y0, x1, y1] = inkOf(write({ font: '100px Boxes', ...settings }, text, 200, 100, ...rest));
  return [x0 - 200, y0 - 100, x1 - 200, y1 - 100];
}

function measure(text, settings) {
  return Object.assign(GL.createCanvas(1, 1).getContext('2d'), settings).measureText(text);
}

test('fonts are registered from TTF, TTC, WOFF and WOFF2 files', (t) => {
  for (const pack of [ttf, ttc, woff, woff2]) {
    register(t, pack(BOXES), { family: pack.name });
    assert.deepEqual(inkAround('A', { font: `100px ${pack.name}` }), [10, -50, 60, 20], pack.name);
  }
});

test('a weight picks among the fonts of a collection', (t) => {
  register(t, ttc(BOXES, fontTables('Boxes', { A: [0, 0, 90, 90] }, 700)), { family: 'Pair' });
  assert.deepEqual(inkAround('A', { font: '100px Pair' }), [10, -50, 60, 20]);
  assert.deepEqual(inkAround('A', { font: 'bold 100px Pair' }), [0, -90, 90, 0]);
});

test('a bad font file is refused with its name and a reason', (t) => {
  const face = { family: 'Bad' };
  assert.throws(() => GL.registerFont('absent.ttf', face), { code: 'ERR_IO', message: /absent\.ttf.*No such file/ });
  assert.throws(() => GL.registerFont(temporaryFolder(t), face), { code: 'ERR_IO' });
  assert.throws(() => register(t, '<html>Not found</html>'.repeat(9), face), {
    code: 'ERR_BAD_DATA',
    message: /font\.bin.*not a TTF/,
  });
  for (const pack of [ttf, woff, woff2])
    for (const size of [0, 3, 60, 200])
      assert.throws(() => register(t, pack(BOXES).subarray(0, size), face), { code: 'ERR_BAD_DATA' });
  assert.throws(() => register(t, ttf(BOXES), { ...face, weight: 'heavy' }), {
    code: 'ERR_INVALID_ARGUMENT',
    message: /heavy/,
  });
});

test('alignment follows the direction', (t) => {
  register(t, ttf(BOXES));
  for (const [direction, textAlign, left] of [
    ['ltr', 'start', 0],
    ['ltr', 'end', -100],
    ['rtl', 'start', -100],
    ['rtl', 'end', 0],
    ['rtl', 'left', 0],
    ['ltr', 'right', -100],
    ['ltr', 'center', -50],
  ])
    assert.equal(inkAround('B', { direction, textAlign })[0], left, `${direction} ${textAlign}`);
});

test('baselines come from the em square and the BASE table, and measureText agrees with the pixels', (t) => {
  register(t, ttf({ ...BOXES, BASE: baselines(60, -12) }), { family: 'Based' });
  const drops = { top: 70, hanging: 60, middle: 20, alphabetic: 0, ideographic: -12, bottom: -30 };
  for (const [textBaseline, drop] of Object.entries(drops)) {
    const settings = { font: '100px Based', textBaseline, textAlign: 'center' };
    const ink = [-40, drop - 50, 10, drop + 20];
    assert.deepEqual(inkAround('A', settings), ink, textBaseline);
    const m = measure('A', settings);
    assert.deepEqual(
      [-m.actualBoundingBoxLeft, -m.actualBoundingBoxAscent, m.actualBoundingBoxRight, m.actualBoundingBoxDescent],
      ink,
    );
    assert.deepEqual([m.width, m.fontBoundingBoxAscent, m.fontBoundingBoxDescent], [100, 90 - drop, 40 + drop]);
    assert.deepEqual([m.emHeightAscent, m.hangingBaseline, m.ideographicBaseline], [70 - drop, 60 - drop, -12 - drop]);
  }
});

test('spacing widens a line, and maxWidth only ever narrows it', (t) => {
  register(t, ttf(BOXES));
  const spaced = { font: '50px Boxes', letterSpacing: '0.1em', wordSpacing: '-20px' };
  assert.equal(measure('B B', spaced).width, 145);
  assert.deepEqual(inkAround('B B', spaced), [0, -5, 140, 0]);
  assert.deepEqual(inkAround('BB', { textAlign: 'center' }, 50), [-25, -10, 25, 0]);
  assert.deepEqual(inkAround('B', {}, 150), [0, -10, 100, 0]);
});

test('a right-to-left line starts at the right', (t) => {
  register(t, ttf(BOXES));
  assert.deepEqual(inkAround('Bא'), [0, -80, 120, 0]);
  assert.deepEqual(inkAround('Bא', { direction: 'rtl', textAlign: 'left' }), [0, -80, 200, 0]);
});

test('each character comes from the first family that has it', (t) => {
  register(t, ttf(BOXES));
  register(t, ttf(fontTables('Spare', { A: [0, 0, 5, 5], C: [0, 0, 30, 90] })));
  assert.deepEqual(inkAround('AC', { font: '100px Nowhere, Boxes, Spare' }), [10, -90, 130, 20]);
});

test("stroked text has the canvas's pen, whatever the size and maxWidth", (t) => {
  register(t, ttf(BOXES));
  const context = GL.createCanvas(100, 100).getContext('2d');
  Object.assign(context, { font: '100px Boxes', lineWidth: 4, strokeStyle: 'blue' }).strokeText('A', 0, 60, 50);
  const pixels = context.getImageData(0, 0, 100, 100);
  assert.deepEqual(inkOf(pixels), [3, 8, 32, 82]);
  assert.deepEqual([pixelAt(pixels, 3, 8), pixelAt(pixels, 6, 40), pixelAt(pixels, 7, 40)], [BLUE, BLUE, CLEAR]);
});

test('a picture of small text is sharp when it is enlarged', async (t) => {
  register(t, ttf(BOXES));
  const canvas = GL.createCanvas(10, 10);
  Object.assign(canvas.getContext('2d'), { font: '10px Boxes', fillStyle: 'red' }).fillText('A', 0, 6);
  const pixels = await canvas.toPicture().toPixels({ scale: 10 });
  assert.deepEqual([inkOf(pixels), pixelAt(pixels, 10, 10)], [[10, 10, 60, 80], RED]);
});

test('real fonts measure as they do in Chromium', () => {
  for (const [font, text, width] of [
    ['40px sans-serif', 'AVATAR To Wave', 312.68],
    ['italic bold 40px serif', 'Quite a fine office', 298.09],
    ['small-caps 40px "Noto Sans"', 'Small Caps', 202.2],
    ['40px "Noto Naskh Arabic"', 'السلام عليكم', 181.2],
    ['40px "DejaVu Sans"', 'abc (שָׁלוֹם 12) def', 344.75],
    ['40px "Noto Sans Devanagari"', 'क्षत्रिय हिन्दी', 169.64],
    ['40px "Noto Sans CJK JP"', '日本語の漢字', 240],
  ]) {
    const found = measure(text, { font, fontKerning: 'normal' }).width;
    assert.ok(Math.abs(found - width) < 0.05, `${text} is ${found} wide`);
  }
});

test("a font's ascent and descent are whole pixels, unless it is tiny", (t) => {
  register(t, ttf(BOXES));
  const ascents = ['13px Boxes', '2.5px Boxes'].map((font) => measure('', { font }).fontBoundingBoxAscent);
  assert.deepEqual(ascents, [12, 2.25]);
});

test('a picture replays where there are no fonts', async (t) => {
  const canvas = GL.createCanvas(300, 40);
  Object.assign(canvas.getContext('2d'), { font: '24px serif' }).fillText('Text عربي हिन्दी 漢字 🦊', 0, 30);
  const [picture, pixels, config] = ['picture', 'pixels', 'fonts.conf'].map((name) => join(temporaryFolder(t), name));
  writeFileSync(picture, canvas.toPicture().serialize());
  writeFileSync(pixels, canvas.getContext('2d').getImageData(0, 0, 300, 40).data);
  writeFileSync(config, '<fontconfig><cachedir>/nonexistent</cachedir></fontconfig>');
  async function replay({ CkPicture, createCanvas }, picture, pixels) {
    const { readFileSync } = await import('node:fs');
    const { data } = await CkPicture.deserialize(readFileSync(picture)).toPixels();
    const { width } = createCanvas(1, 1).getContext('2d').measureText('iiii');
    console.log(data.some(Boolean), readFileSync(pixels).equals(Buffer.from(data)), width);
  }
  await assertRuns(t, replay, /^true true 20\n$/, { values: [picture, pixels], env: { FONTCONFIG_FILE: config } });
});

test('a text of a million letters is drawn, and a longer one is refused', (t) => {
  register(t, ttf(BOXES));
  assert.deepEqual(inkAround('B'.repeat(2 ** 20)), [0, -10, 200, 0]);
  assert.throws(() => measure('B'.repeat(2 ** 20 + 1)), { code: 'ERR_LIMIT', message: /1 MiB/ });
});

test('worker threads draw text at the same time, with the fonts of the process', async (t) => {
  register(t, ttf(BOXES));
  const call = [{ font: '20px Boxes, serif' }, 'AB office שלום 漢字 🦊', 5, 50];
  const source = `import(${JSON.stringify(new URL('support/lettering.js', import.meta.url))}).then(({ write }) => {
    const { parentPort, workerData } = require('node:worker_threads');
    for (let i = 0; i < 100; i++) write({ font: i + 'px serif' }, workerData[1] + i, 0, 50);
    parentPort.postMessage(write(...workerData));
  })`;
  const workers = [1, 2, 3].map(() => once(new Worker(source, { eval: true, workerData: call }), 'message'));
  for (const [pixels] of await Promise.all(workers)) assertPixels(pixels, write(...call));
});
