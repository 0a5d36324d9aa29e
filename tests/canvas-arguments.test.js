// How the canvas takes its arguments: Web IDL's conversions, the standard's exceptions, and what it ignores.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import * as GL from 'relume';
import { colorAt, COMPOSITES, context, inkOf } from './support/canvas.js';
import { CLEAR, RED, solid } from './support/pixels.js';

const NOT_FINITE = [NaN, Infinity, -Infinity];

/** For each attribute: its first value, some that it takes, and some that it ignores. */
const ATTRIBUTES = {
  globalAlpha: [1, [0, 0.25], [-0.1, 1.1, ...NOT_FINITE]],
  globalCompositeOperation: ['source-over', COMPOSITES, ['XOR', 'darker', 'xor\0', 3]],
  imageSmoothingEnabled: [true, [false], []],
  imageSmoothingQuality: ['low', ['medium', 'high'], ['Low', null]],
  lineWidth: [1, [0.001, 1e9], [0, -1, ...NOT_FINITE]],
  lineCap: ['butt', ['round', 'square'], ['ROUND', 'round ', '']],
  lineJoin: ['miter', ['round', 'bevel'], ['butt']],
  miterLimit: [10, [0.5], [0, -1, ...NOT_FINITE]],
  lineDashOffset: [0, [-3.5], NOT_FINITE],
  shadowOffsetX: [0, [-1e6], NOT_FINITE],
  shadowOffsetY: [0, [0.5], NOT_FINITE],
  shadowBlur: [0, [1e6, 2], [-1, ...NOT_FINITE]],
  shadowColor: ['rgba(0, 0, 0, 0)', ['#102030', 'rgba(1, 2, 3, 0.5)'], ['nope', {}]],
  fillStyle: ['#000000', ['#ff8000'], ['', 'red\0', 'red blue', undefined, null, { r: 1, g: 0, b: 0 }]],
  strokeStyle: ['#000000', ['rgba(0, 0, 255, 0.25)'], ['#12345']],
  filter: ['none', ['blur(2px)  sepia(50%)'], ['blur(2)', '', 'inherit', null]],
  font: ['10px sans-serif', ['italic bold 12px "A B", serif'], ['12px', 'serif', 'inherit', '']],
  textAlign: ['start', ['end', 'left', 'right', 'center'], ['middle']],
  textBaseline: ['alphabetic', ['top', 'hanging', 'middle', 'ideographic', 'bottom'], ['center']],
  direction: ['inherit', ['ltr', 'rtl'], ['RTL']],
  lang: ['inherit', ['ja'], []],
  letterSpacing: ['0px', ['-1px', '0.5em'], [3, '3', 'wide']],
  wordSpacing: ['0px', ['4px'], [NaN]],
  fontKerning: ['auto', ['normal', 'none'], ['Normal']],
  fontStretch: ['normal', ['ultra-condensed', 'semi-expanded'], ['50%']],
  fontVariantCaps: ['normal', ['small-caps', 'titling-caps'], ['Unicase']],
  textRendering: ['auto', ['optimizeSpeed', 'geometricPrecision'], ['optimizespeed']],
};

// prettier-ignore
const NEEDED = {
  scale: 2, rotate: 1, translate: 2, transform: 6, moveTo: 2, lineTo: 2, quadraticCurveTo: 4, bezierCurveTo: 6,
  arcTo: 5, rect: 4, roundRect: 4, arc: 5, ellipse: 7, clearRect: 4, fillRect: 4, strokeRect: 4, fillText: 3,
  strokeText: 3, measureText: 1, isPointInPath: 2, isPointInStroke: 2, createLinearGradient: 4,
  createRadialGradient: 6, createConicGradient: 3, createImageData: 2, getImageData: 4,
};

test('attributes read back what they take, ignore the rest, and follow save, restore and reset', () => {
  for (const [name, [first, taken, ignored]] of Object.entries(ATTRIBUTES)) {
    const ctx = context();
    assert.equal(ctx[name], first, name);
    ctx.save();
    for (const value of taken) assert.equal(Object.assign(ctx, { [name]: value })[name], value, name);
    for (const value of ignored) assert.equal(Object.assign(ctx, { [name]: value })[name], taken.at(-1), name);
    ctx.restore();
    assert.equal(ctx[name], first, name);
    for (const reset of [() => ctx.reset(), () => (ctx.canvas.width = 40)]) {
      ctx[name] = taken.at(-1);
      ctx.save();
      reset();
      ctx.restore();
      assert.equal(ctx[name], first, name);
    }
  }
});

test('colours and fonts read back in their standard form', () => {
  const ctx = context(1, 1, { fillStyle: 'HSL(120 100% 50%)', strokeStyle: '#0008', font: '400 1.5em/2 SERIF' });
  assert.deepEqual([ctx.fillStyle, ctx.strokeStyle, ctx.font], ['#00ff00', 'rgba(0, 0, 0, 0.533)', '15px serif']);
});

test('a call with too few arguments is a TypeError', () => {
  const ctx = context();
  for (const [name, count] of Object.entries(NEEDED)) {
    assert.throws(() => ctx[name](...Array(count - 1).fill(1)), TypeError, name);
    ctx[name](...Array(count).fill(1));
  }
  for (const count of [0, 1, 3, 5, 7])
    assert.throws(() => ctx.drawImage(ctx.canvas, ...Array(count).fill(1)), TypeError);
  assert.throws(() => ctx.setTransform(1, 0, 0, 1), TypeError);
  assert.throws(() => ctx.putImageData(solid(1, 1, RED), 0, 0, 0), TypeError);
});

test('arguments are converted once each, in order, and may draw while they are', () => {
  const [ctx, other] = [context(4, 4, { fillStyle: { toString: () => 'red' } }), context(4, 4)];
  const seen = [];
  const number = (value) => ({ valueOf: () => (seen.push(value), other.fillRect(0, 0, 1, 1), value) });
  ctx.fillRect(number(0), '1', number(2), number(3));
  assert.deepEqual([seen, inkOf(ctx), colorAt(ctx, 1, 3), inkOf(other)], [[0, 2, 3], 6, RED, 1]);
  for (const bad of [1n, Symbol()]) assert.throws(() => ctx.fillRect(0, 0, 4, bad), TypeError);
  assert.equal(inkOf(ctx), 6);
});

test('a call with a number that is not finite does nothing', () => {
  const image = context(4, 4, { fillStyle: 'red' });
  image.fillRect(0, 0, 4, 4);
  for (const bad of NOT_FINITE) {
    const ctx = context();
    ctx.translate(bad, 0);
    ctx.rotate(bad);
    ctx.setTransform(1, 0, 0, 1, 0, bad);
    ctx.arc(bad, 0, -1, 0, 1);
    ctx.roundRect(0, 0, 9, 9, [bad, -1]);
    ctx.rect(0, 0, 2, 2);
    ctx.lineTo(9, bad);
    ctx.fill();
    ctx.strokeRect(0, 0, bad, 9);
    ctx.clearRect(0, 0, 9, bad);
    ctx.fillText('W', 5, 20, bad);
    ctx.fillText('W', bad, 20);
    ctx.drawImage(image.canvas, 0, 0, 9, bad);
    ctx.setLineDash([1, bad]);
    assert.deepEqual([inkOf(ctx), ctx.getTransform().isIdentity, ctx.getLineDash()], [4, true, []]);
    assert.equal(ctx.isPointInPath(bad, 1), false);
  }
});

test("bad arguments get the standard's exceptions", () => {
  const ctx = context();
  const gradient = ctx.createLinearGradient(0, 0, 1, 1);
  const detached = new GL.ImageData(1, 1);
  structuredClone(detached.data.buffer, { transfer: [detached.data.buffer] });
  const calls = {
    IndexSizeError: [
      () => ctx.arc(0, 0, -1, 0, 1),
      () => ctx.arcTo(0, 0, 1, 1, -1),
      () => new GL.Path2D().ellipse(0, 0, 1, -1, 0, 0, 1),
      () => ctx.createRadialGradient(0, 0, -1, 0, 0, 1),
      () => gradient.addColorStop(1.01, 'red'),
      () => ctx.getImageData(0, 0, 0.9, 1),
      () => new GL.ImageData(new Uint8ClampedArray(12), 2),
    ],
    SyntaxError: [() => gradient.addColorStop(0, 'nope'), () => ctx.createPattern(ctx.canvas, undefined)],
    InvalidStateError: [
      () => ctx.drawImage(GL.createCanvas(0, 1), 0, 0),
      () => ctx.createPattern(GL.createCanvas(1, 0), ''),
      () => new GL.ImageData(new Uint8ClampedArray(5), 1),
      () => ctx.putImageData(detached, 0, 0),
    ],
    RangeError: [() => ctx.roundRect(0, 0, 1, 1, []), () => ctx.roundRect(0, 0, 1, 1, { x: 1, y: -1 })],
    TypeError: [
      () => ctx.createLinearGradient(0, 0, NaN, 1),
      () => gradient.addColorStop(NaN, 'red'),
      () => ctx.getImageData(0, 2 ** 31, 1, 1),
      () => ctx.fill('odd'),
      () => ctx.clip({}, 'evenodd'),
      () => ctx.stroke(undefined),
      () => ctx.isPointInPath(null, 0, 0, 'nonzero'),
      () => ctx.drawImage({ width: 1, height: 1 }, 0, 0),
      () => ctx.putImageData({ width: 1, height: 1, data: RED }, 0, 0),
      () => ctx.setLineDash('1'),
      () => ctx.setTransform({ a: 1, m11: 2 }),
      () => GL.createCanvas(1, 1).getContext('2d', { colorSpace: 'rec2020' }),
      () => new GL.CanvasRenderingContext2D(),
      () => new GL.CanvasGradient(),
    ],
  };
  for (const [name, list] of Object.entries(calls)) for (const call of list) assert.throws(call, { name }, `${call}`);
});

test('objects have the tags that they have in browsers', () => {
  const ctx = context();
  const objects = {
    HTMLCanvasElement: ctx.canvas,
    HTMLImageElement: new GL.Image(),
    CanvasRenderingContext2D: ctx,
    CanvasGradient: ctx.createConicGradient(0, 0, 0),
    CanvasPattern: ctx.createPattern(ctx.canvas, null),
    TextMetrics: ctx.measureText(''),
    ImageData: ctx.createImageData(1, 1),
    Path2D: new GL.Path2D(),
  };
  for (const [tag, object] of Object.entries(objects)) assert.equal(`${object}`, `[object ${tag}]`);
  assert.ok(Object.keys(GL.CanvasRenderingContext2D.prototype).includes('lineTo'));
  assert.equal(inspect(ctx.canvas), 'Canvas { width: 40, height: 40 }');
});

test('a canvas has one context, and sides that convert as attributes do', () => {
  const canvas = GL.createCanvas();
  const ctx = canvas.getContext('2d', { willReadFrequently: 1 });
  assert.deepEqual([canvas.width, canvas.height, canvas.getContext('webgl')], [300, 150, null]);
  assert.equal(canvas.getContext('2d', { alpha: false }), ctx);
  assert.equal(ctx.getContextAttributes().willReadFrequently, true);
  assert.deepEqual(colorAt(ctx, 0, 0), CLEAR);
  const sides = ['7', 8.9, -1, NaN].map((width) => Object.assign(canvas, { width }).width);
  assert.deepEqual(sides, [7, 8, 300, 0]);
  assert.throws(() => GL.createCanvas(-1, 1), { code: 'ERR_INVALID_ARGUMENT' });
});

test('a list of dashes is copied, doubled if it is odd, and ignored if one is negative', () => {
  const ctx = context();
  ctx.setLineDash(new Set([1, '2', 3]));
  ctx.getLineDash().pop();
  ctx.setLineDash([1, -1]);
  assert.deepEqual(ctx.getLineDash(), [1, 2, 3, 1, 2, 3]);
});

test('the default export has all the named ones', () => {
  assert.deepEqual({ ...GL.default, default: GL.default }, { ...GL });
});

test('a DOMRect has its edges in order, whatever the signs of its sides', () => {
  const rect = Object.assign(GL.DOMRect.fromRect({ x: 5, width: -2, height: 4 }), { y: '1' });
  assert.deepEqual(rect.toJSON(), { x: 5, y: 1, width: -2, height: 4, top: 1, right: 5, bottom: 5, left: 3 });
  assert.throws(() => (new GL.DOMRectReadOnly().x = 1), TypeError);
});
