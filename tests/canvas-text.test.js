// Text on a canvas: where it lands, what measureText says of it, and registered fonts.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import * as GL from 'relume';
import { context, inkOf, pixelsOf } from './support/canvas.js';
import { assertPixels, paint, pixelAt } from './support/pixels.js';
import { assertRuns, temporaryFolder } from './support/system.js';

const FONT = '30px sans-serif';
const MONOSPACE = execFileSync('fc-match', ['--format=%{file}', 'monospace'], { encoding: 'utf8' });

/** Left, top, right and bottom. */
function inkBounds(ctx) {
  const pixels = pixelsOf(ctx);
  const bounds = [Infinity, Infinity, 0, 0];
  paint(pixels.width, pixels.height, (x, y) => {
    const [left, top, right, bottom] = bounds;
    if (pixelAt(pixels, x, y)[3])
      bounds.splice(0, 4, Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1));
    return [];
  });
  return bounds;
}

test('the ink lies where measureText says, for every alignment, baseline and direction', () => {
  const variants = [
    ...['start', 'end', 'left', 'right', 'center'].flatMap((textAlign) => [
      { textAlign },
      { textAlign, direction: 'rtl' },
    ]),
    ...['top', 'hanging', 'middle', 'ideographic', 'bottom'].map((textBaseline) => ({ textBaseline })),
    { letterSpacing: '4px', wordSpacing: '0.2em' },
  ];
  const places = variants.map((attributes) => {
    const ctx = context(240, 100, { font: FONT, ...attributes });
    ctx.fillText('Hy go', 120, 50);
    const m = ctx.measureText('Hy go');
    const [left, right] = [120 - m.actualBoundingBoxLeft, 120 + m.actualBoundingBoxRight];
    const said = [left, 50 - m.actualBoundingBoxAscent, right, 50 + m.actualBoundingBoxDescent];
    const seen = inkBounds(ctx);
    assert.ok(
      seen.every((edge, i) => Math.abs(edge - said[i]) < 1.5),
      `${JSON.stringify(attributes)}: ${seen}, not ${said}`,
    );
    return Math.sign(Math.round((left + right - 240) / 40));
  });
  assert.deepEqual(places.slice(0, 10), [1, -1, -1, 1, 1, 1, -1, -1, 0, 0]);
});

test('spacing adds to the width, and white space is neither collapsed nor broken', () => {
  const width = (text, attributes) => context(1, 1, { font: FONT, ...attributes }).measureText(text).width;
  assert.ok(Math.abs(width('a b', { letterSpacing: '2px', wordSpacing: '1em' }) - width('a b') - 36) < 1e-3);
  assert.equal(width('\ta\n\rb '), width(' a  b '));
  assert.ok(width(' a  b ') > width('a b'));
  assert.ok(width('AVAV', { fontKerning: 'none' }) > width('AVAV'));
  assert.equal(width(''), 0);
});

test("a font's ascent and descent are whole pixels, and follow the baseline", () => {
  const [plain, top] = ['alphabetic', 'top'].map((textBaseline) =>
    context(1, 1, { font: '17.3px serif', textBaseline }).measureText(''),
  );
  assert.ok([plain.fontBoundingBoxAscent, plain.fontBoundingBoxDescent].every(Number.isInteger));
  assert.ok(Math.abs(top.fontBoundingBoxDescent - plain.fontBoundingBoxDescent - plain.emHeightAscent) < 1e-4);
  assert.deepEqual([top.emHeightAscent, top.alphabeticBaseline], [0, -plain.emHeightAscent]);
});

test('a most width narrows the text and leaves its height', () => {
  const draw = (...most) => {
    const ctx = context(200, 50, { font: FONT });
    ctx.fillText('HHHHHH', 0, 40, ...most);
    return inkBounds(ctx);
  };
  const [free, narrow] = [draw(), draw(50)];
  assert.deepEqual([draw(190), draw(undefined), draw(0)[2]], [free, free, 0]);
  assert.ok(narrow[2] > 45 && narrow[2] <= 50 && narrow[1] === free[1]);
});

test('text takes gradients, strokes and shadows', () => {
  const ink = (attributes, draw = 'fillText') => {
    const ctx = context(100, 100, { font: '60px sans-serif' });
    Object.assign(ctx, attributes)[draw]('H', 5, 60);
    return inkOf(ctx);
  };
  const gradient = context().createLinearGradient(0, 0, 9, 0);
  gradient.addColorStop(0, 'red');
  const plain = ink({});
  assert.ok(Math.abs(ink({ fillStyle: gradient }) / plain - 1) < 0.03);
  assert.ok(Math.abs(ink({ shadowColor: 'blue', shadowOffsetX: 45, shadowBlur: 2 }) / plain - 2) < 0.05);
  assert.ok(Math.abs(ink({ lineWidth: 2 }, 'strokeText') / ink({}, 'strokeText') - 2) < 0.05);
});

test('an outline fits its fill, whatever their styles and wherever the baseline', () => {
  const gradient = context().createLinearGradient(0, 0, 9, 0);
  gradient.addColorStop(0, 'black');
  const draw = (call, style) => {
    const ctx = context(80, 50, { font: FONT, fillStyle: style, strokeStyle: style, lineWidth: 2, lineJoin: 'round' });
    ctx[call]('Hog', 5, 30.45);
    return pixelsOf(ctx);
  };
  // Plain glyphs move by up to an eighth of a pixel along their row.
  for (const call of ['fillText', 'strokeText']) assertPixels(draw(call, gradient), draw(call, 'black'), 70, call);
});

test('a registered font serves the canvases that already name it', () => {
  const width = (ctx) => ctx.measureText('iiii').width;
  const contexts = ['"By path", serif', 'ByBytes, serif', 'monospace'].map((name) =>
    context(1, 1, { font: `20px ${name}` }),
  );
  const before = contexts.map(width);
  GL.registerFont(MONOSPACE, { family: 'By path' });
  assert.equal(GL.GlobalFonts.register(readFileSync(MONOSPACE), 'ByBytes'), true);
  assert.ok(before[0] < before[2]);
  assert.deepEqual(contexts.map(width), Array(3).fill(before[2]));
  assert.throws(() => GL.registerFont('absent.ttf', { family: 'A' }), { code: 'ERR_IO' });
  assert.throws(() => GL.registerFont(Buffer.from('no font'), { family: 'A' }), { code: 'ERR_BAD_DATA' });
  assert.equal(GL.GlobalFonts.registerFromPath('absent.ttf'), false);
  const installed = execFileSync('fc-match', ['-f', '%{family[0]}', 'serif'], { encoding: 'utf8' });
  assert.deepEqual(['ByBytes', installed, 'Absent', ''].map(GL.GlobalFonts.has), [true, true, false, false]);
});

test('a stored picture with text replays in a process that has no fonts', async (t) => {
  const ctx = context(300, 80, { font: FONT, fillStyle: 'teal' });
  ctx.fillText('Text \u05e9\u05dc\u05d5\u05dd \u6f22\u5b57 \u{1f600}', 5, 30);
  ctx.strokeText('Stroked', 5, 70);
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, 'fonts.conf'), '<fontconfig></fontconfig>');
  writeFileSync(join(folder, 'picture'), ctx.canvas.toPicture().serialize());
  const replay = async (GL, folder) => {
    const { readFileSync, writeFileSync } = await import('node:fs');
    const { data } = await GL.CkPicture.deserialize(readFileSync(`${folder}/picture`)).toPixels();
    writeFileSync(`${folder}/pixels`, data);
    const fresh = GL.createCanvas(40, 20);
    fresh.getContext('2d').fillText('Text', 0, 15);
    console.log(`has fonts: ${fresh.data().some(Boolean)}`);
  };
  await assertRuns(t, replay, /has fonts: false/, {
    values: [folder],
    env: { FONTCONFIG_FILE: join(folder, 'fonts.conf') },
  });
  assert.ok(inkOf(ctx) > 1000);
  assertPixels({ data: readFileSync(join(folder, 'pixels')), width: 300, height: 80 }, pixelsOf(ctx));
});

test('on a machine with the Liberation fonts alone, each generic family is of its kind', async (t) => {
  const folder = temporaryFolder(t);
  const fonts = dirname(execFileSync('fc-match', ['--format=%{file}', 'Liberation Mono'], { encoding: 'utf8' }));
  const config = `<dir>${fonts}</dir><cachedir>${folder}</cachedir><include>/etc/fonts/conf.d</include>`;
  writeFileSync(join(folder, 'fonts.conf'), `<fontconfig>${config}</fontconfig>`);
  const compare = (GL) => {
    const ctx = GL.createCanvas(1, 1).getContext('2d');
    const width = (family) => Object.assign(ctx, { font: `20px ${family}` }).measureText('Mimi').width;
    const kind = (family) => ['Mono', 'Sans', 'Serif'].find((each) => width(`Liberation ${each}`) === width(family));
    console.log(
      ['monospace', 'ui-monospace', 'Absent, monospace', 'system-ui', 'sans-serif', 'serif'].map(kind).join(),
    );
  };
  await assertRuns(t, compare, /^Mono,Mono,Mono,Sans,Sans,Serif\n$/, {
    env: { FONTCONFIG_FILE: join(folder, 'fonts.conf') },
  });
});
