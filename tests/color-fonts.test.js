// Glyphs with colours of their own: bitmaps, and both versions of COLR.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { bitmapGlyph, colorGraph, colorLayers, fontTables, paints, palette, ttf } from './support/font-file.js';
import { inkOf, register, write } from './support/lettering.js';
import { assertPixels, BLUE, CLEAR, fromRows, GREEN, pixelAt, RED, solid as plain } from './support/pixels.js';
import { seededRandom } from './support/system.js';

const { affine, composite, glyph, layers, linear, outline, radial, rotate, scale, skew, solid, sweep, translate } =
  paints;

// The numbers of the glyphs, and of the palette's colours.
const [WHOLE, LEFT, MIDDLE] = [1, 2, 3];
const [R, G, B] = [0, 1, 2];
const OUTLINES = fontTables('Colored', { A: [0, 0, 100, 100], B: [0, 0, 50, 100], C: [25, 25, 75, 75] });
const COLORED = { ...OUTLINES, CPAL: palette(RED, GREEN, BLUE) };
// prettier-ignore
const RED_TO_BLUE = [[0, R], [1, B]];
const mixed = (share) => [255 * (1 - share), 0, 255 * share, 255];

function drawGlyph(t, tables) {
  register(t, ttf(tables));
  return write({ font: '100px Colored' }, 'A', 0, 100);
}

/** Each probe is `[x, y, colour]`, in the font's units. */
function assertGlyph(t, tables, ...probes) {
  const pixels = drawGlyph(t, tables);
  const found = fromRows(probes.map(([x, y]) => pixelAt(pixels, x, 99 - y)));
  assertPixels(found, fromRows(probes.map(([, , color]) => color)), 8, 'the row of probes');
}

const graph = (root, ...others) => ({ ...COLORED, COLR: colorGraph(root, others) });
const filled = (paint) => graph(outline(WHOLE, paint));

test('a bitmap glyph is scaled from its strike', async (t) => {
  const sbix = bitmapGlyph(20, await GL.encodeImage(plain(10, 16, GREEN), 'png'));
  const tables = { ...fontTables('Colored', { A: [0, 0, 0, 0] }), sbix };
  assertGlyph(t, tables, [25, 40, GREEN]);
  assert.deepEqual(inkOf(drawGlyph(t, tables)), [0, 20, 50, 100]);
});

test('an italic bitmap glyph leans, and keeps its width', async (t) => {
  const sbix = bitmapGlyph(20, await GL.encodeImage(plain(10, 16, GREEN), 'png'));
  register(t, ttf({ ...fontTables('Colored', { A: [0, 0, 0, 0] }), sbix }));
  assert.deepEqual(inkOf(write({ font: 'italic 100px Colored' }, 'A', 0, 100)), [0, 20, 70, 100]);
});

test('the layers of COLR version 0 are drawn in order', (t) => {
  const COLR = colorLayers([LEFT, R], [MIDDLE, B]);
  assertGlyph(t, { ...COLORED, COLR }, [10, 50, RED], [40, 50, BLUE], [90, 50, CLEAR]);
});

test("a layer that asks for the text's colour gets it", (t) => {
  const TEXT = 0xffff;
  const both = [outline(LEFT, solid(TEXT)), outline(MIDDLE, solid(B))];
  for (const COLR of [colorLayers([LEFT, TEXT], [MIDDLE, B]), colorGraph(layers(0, 2), both)]) {
    register(t, ttf({ ...COLORED, COLR }));
    for (const [fillStyle, color] of Object.entries({ red: RED, lime: GREEN, black: [0, 0, 0, 255] })) {
      const pixels = write({ font: '100px Colored', fillStyle }, 'A', 0, 100);
      assert.deepEqual([pixelAt(pixels, 10, 50), pixelAt(pixels, 40, 50)], [color, BLUE]);
    }
  }
});

test('an outline clips the layers under it', (t) => {
  const tables = graph(outline(LEFT, layers(0, 2)), outline(WHOLE, solid(R, 0.5)), outline(MIDDLE, solid(G)));
  assertGlyph(t, tables, [10, 50, [255, 0, 0, 128]], [40, 50, GREEN], [60, 50, CLEAR]);
});

test('a gradient is padded, repeated or reflected', (t) => {
  for (const [extend, share] of Object.entries({ pad: 1, repeat: 0.275, reflect: 0.725 })) {
    const probes = [
      [55, 50, mixed(0.775)],
      [65, 50, mixed(share)],
    ];
    assertGlyph(t, filled(linear([40, 0, 60, 0, 40, 100], extend, ...RED_TO_BLUE)), ...probes);
    assertGlyph(t, filled(radial([30, 50, 10, 30, 50, 30], extend, ...RED_TO_BLUE)), ...probes);
  }
});

test('a sweep goes anticlockwise from its first angle to its second', (t) => {
  assertGlyph(t, filled(sweep([50, 50, 0, 180], 'pad', ...RED_TO_BLUE)), [80, 80, mixed(0.25)], [50, 10, BLUE]);
  assertGlyph(t, filled(sweep([50, 50, 180, 0], 'pad', ...RED_TO_BLUE)), [80, 80, mixed(0.75)], [50, 10, RED]);
});

test('paints are moved, scaled, turned and skewed', (t) => {
  const half = outline(LEFT, solid(R));
  assertGlyph(t, graph(translate(30, 0, half)), [70, 50, RED], [20, 50, CLEAR]);
  assertGlyph(t, graph(scale(1, 0.5, [50, 50], half)), [20, 70, RED], [20, 80, CLEAR]);
  assertGlyph(t, graph(rotate(90, [50, 50], half)), [80, 20, RED], [20, 80, CLEAR]);
  assertGlyph(t, graph(affine([0, 0.5, 1, 0, 0, 40], half)), [80, 50, RED], [20, 70, CLEAR]);
  assertGlyph(t, graph(skew(-45, 0, half)), [90, 60, RED], [20, 60, CLEAR]);
});

test('a clip box bounds a paint that has no outline', (t) => {
  const COLR = colorGraph(solid(G), [], [25, 0, 75, 50]);
  assert.deepEqual(inkOf(drawGlyph(t, { ...COLORED, COLR })), [25, 50, 75, 100]);
});

test('a composite paint combines its two parts', (t) => {
  const [SOURCE_IN, SCREEN] = [5, 13];
  const parts = [outline(LEFT, solid(R)), outline(MIDDLE, solid(B))];
  assertGlyph(t, graph(composite(SOURCE_IN, ...parts)), [10, 50, CLEAR], [40, 50, RED], [60, 50, CLEAR]);
  assertGlyph(t, graph(composite(SCREEN, ...parts)), [10, 50, RED], [40, 50, [255, 0, 255, 255]], [60, 50, BLUE]);
});

test('a composite paint of an unknown mode is clear', (t) => {
  const parts = [outline(LEFT, solid(R)), outline(MIDDLE, solid(B))];
  assertGlyph(t, graph(composite(200, ...parts)), [10, 50, CLEAR], [40, 50, CLEAR], [60, 50, CLEAR]);
});

test('a graph with cycles comes to an end', (t) => {
  assertGlyph(t, graph(layers(0, 3), outline(LEFT, solid(R)), glyph(WHOLE), layers(0, 3)), [10, 50, RED]);
});

test('a damaged graph leaves the canvas working', (t) => {
  const random = seededRandom(1);
  const fills = [
    linear([0, 0, 9, 0, 0, 9], 'repeat', ...RED_TO_BLUE),
    radial([9, 9, 1, 9, 9, 30], 'reflect', ...RED_TO_BLUE),
    sweep([50, 50, 0, 90], 'repeat', ...RED_TO_BLUE),
  ];
  const tables = graph(
    composite(13, layers(0, 3), scale(1, 1, [0, 0], outline(LEFT, solid(G)))),
    ...fills.map((fill) => outline(MIDDLE, rotate(10, [5, 5], fill))),
  );
  for (let round = 0; round < 150; round++) {
    const COLR = Buffer.from(tables.COLR);
    for (let change = 0; change < 3; change++) COLR[Math.floor(random() * COLR.length)] = random() * 256;
    register(t, ttf({ ...tables, COLR }));
    const context = GL.createCanvas(100, 100).getContext('2d');
    Object.assign(context, { font: '100px Colored', fillStyle: 'blue' }).fillText('A', 0, 100);
    context.fillRect(0, 0, 1, 1);
    assert.deepEqual(pixelAt(context.getImageData(0, 0, 100, 100), 0, 0), BLUE, `round ${round}`);
  }
});

test("the system's emoji are in colour, join up, and take the alpha of the fill", () => {
  const settings = { font: '64px sans-serif' };
  const middle = (text, more) => pixelAt(write({ ...settings, ...more }, text, 0, 70), 38, 48);
  const [red, green, blue, alpha] = middle('🟩');
  assert.ok(green > red + 30 && green > blue + 30 && alpha === 255);
  assert.ok(Math.abs(middle('🟩', { fillStyle: '#f008' })[3] - 0x88) <= 1);
  for (const sequence of ['👩‍👩‍👧', '🇯🇵', '👍🏽', '1️⃣'])
    assert.ok(inkOf(write(settings, sequence, 0, 70))[2] <= 82, sequence);
  const isColored = (text) => write(settings, text, 0, 70).data.some((value, i) => i % 4 < 3 && value);
  assert.deepEqual([isColored('❤\ufe0f'), isColored('❤\ufe0e'), isColored('1')], [true, false, false]);
});
