// What a canvas draws: paths, styles, compositing, shadows, clips, images and pixels.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { canvasOf, colorAt, context, inkOf, pixelsOf } from './support/canvas.js';
import {
  assertPixels,
  BLACK,
  BLUE,
  CLEAR,
  fromRows,
  GREEN,
  noise,
  pixelAt,
  premultiply,
  RED,
  solid,
  WHITE,
} from './support/pixels.js';
import { seededRandom } from './support/system.js';

function assertNear(actual, expected, allowed) {
  const isNear = [actual].flat().every((value, i) => Math.abs(value - [expected].flat()[i]) <= allowed);
  assert.ok(isNear, `${actual} is not within ${allowed} of ${expected}`);
}

function withStops(gradient, ...colors) {
  colors.forEach((color, i) => gradient.addColorStop(i / (colors.length - 1), color));
  return gradient;
}

test('an edge that overlapping polygons of one path share is covered once', () => {
  const ctx = context(10, 10);
  ctx.rect(2.5, 1, 5, 5);
  ctx.rect(2.5, 3, 3, 6);
  ctx.fill();
  for (let y = 1; y < 9; y++) assert.equal(pixelAt(pixelsOf(ctx), 2, y)[3], 128, `row ${y}`);

  const [once, twice] = [1, 2].map((times) => {
    const each = context(40, 40);
    for (let i = 0; i < times; i++) each.roundRect(3.3, 4.6, 30, 28, 12);
    each.fill();
    return premultiply(pixelsOf(each));
  });
  assertPixels(twice, once, 4);
});

test('polygons of one path that share edges leave no seam, whichever way each winds', () => {
  const random = seededRandom(7);
  const filled = (polygons, rule) => {
    const ctx = context(64, 64);
    for (const corners of polygons) {
      ctx.moveTo(...corners[0]);
      for (const corner of corners.slice(1)) ctx.lineTo(...corner);
    }
    ctx.fill(rule);
    return pixelsOf(ctx);
  };
  for (let round = 0; round < 60; round++) {
    // A mesh of triangles or of rectangles over a square that leaves the canvas, with a hole for one of its cells.
    const [cells, isUpright] = [3 + (round % 5), round % 2];
    const lines = () => Array.from({ length: cells + 1 }, (_, i) => 3 + (70 * (i + 0.4 * random())) / cells);
    const [xs, ys] = [lines(), lines()];
    const grid = ys.map((y) => xs.map((x) => [x, y].map((at) => at + (isUpright ? 0 : 3 * random()))));
    const cell = (x, y) => [grid[y][x], grid[y][x + 1], grid[y + 1][x + 1], grid[y + 1][x]];
    const pieces = [];
    for (let at = 0; at < cells * cells; at++) {
      const [a, b, c, d] = cell(at % cells, Math.floor(at / cells));
      if (at !== cells + 1)
        pieces.push(
          ...(isUpright
            ? [[a, b, c, d]]
            : [
                [a, b, c],
                [a, c, d],
              ]),
        );
    }
    const sides = [
      grid[0],
      grid.map((row) => row.at(-1)),
      [...grid.at(-1)].reverse(),
      grid.map(([first]) => first).reverse(),
    ];
    const whole = filled([sides.flat(), cell(1, 1).reverse()]);
    const mixed = pieces.map((corners) => (random() < 0.5 ? corners : [...corners].reverse()));
    for (const rule of ['nonzero', 'evenodd']) assertPixels(filled(mixed, rule), whole, 16, `mesh ${round}, ${rule}`);
  }
});

test('nor does a loop of a subpath that winds against the rest of it', () => {
  const ctx = context(64, 40);
  ctx.fill(new GL.Path2D('M2 2L40.5 20V10L2 30zM40.5 10h10v10h-10z'));
  ctx.fill(new GL.Path2D('M2 30L20.5 38V32L2 40zM20.5 32v6h10v-6z'));
  assert.deepEqual([colorAt(ctx, 40, 15), colorAt(ctx, 20, 35)], [BLACK, BLACK]);
});

test('under evenodd, a hole that is flush with an edge leaves no line there', () => {
  const [notched, plain] = [context(), context()];
  notched.fill(new GL.Path2D('M4.5 4.5h20v20h-20zM4.5 10h8v6h-8z'), 'evenodd');
  plain.fill(new GL.Path2D('M4.5 4.5h20v20h-20v-8.5h8v-6h-8z'));
  assertPixels(pixelsOf(notched), pixelsOf(plain));
});

test('fills and strokes cover the area that geometry gives them', () => {
  const line = (ctx, attributes) =>
    Object.assign(ctx, { lineWidth: 4, ...attributes }).stroke(new GL.Path2D('M10 20h20'));
  const corner = (ctx, lineJoin) =>
    Object.assign(ctx, { lineWidth: 4, lineJoin }).stroke(new GL.Path2D('M10 10h20v20'));
  const areas = [
    [15.75, (ctx) => ctx.fillRect(10.25, 10, -4.5, 3.5)],
    [100, (ctx) => (ctx.rotate(0.4), ctx.fillRect(15, 0, 10, 10))],
    [Math.PI * 225, (ctx) => (ctx.arc(20, 20, 15, 0, 7), ctx.fill())],
    [Math.PI * 25, (ctx) => (ctx.ellipse(20, 20, 10, 5, 1, 0, Math.PI, true), ctx.fill())],
    [900 - (4 - Math.PI) * 25, (ctx) => (ctx.roundRect(5, 5, 30, 30, 5), ctx.fill())],
    [300, (ctx) => ctx.fill(new GL.Path2D('M0 0h20v20h-20zM5 5h10v10h-10z'), 'evenodd')],
    [160, (ctx) => Object.assign(ctx, { lineWidth: 2 }).strokeRect(5, 5, 20, 20)],
    [80, (ctx) => line(ctx, {})],
    [96, (ctx) => line(ctx, { lineCap: 'square' })],
    [80 + 4 * Math.PI, (ctx) => line(ctx, { lineCap: 'round' })],
    [48, (ctx) => (ctx.setLineDash([3, 2]), line(ctx, {}))],
    [160, (ctx) => corner(ctx, 'miter')],
    [158, (ctx) => corner(ctx, 'bevel')],
  ];
  for (const [area, draw] of areas) {
    const ctx = context();
    draw(ctx);
    assertNear(inkOf(ctx), area, area / 100);
  }
});

test('a path takes the transform as it is built, and a stroke or a Path2D as it is drawn', () => {
  const ctx = context();
  ctx.translate(0, 10);
  ctx.moveTo(0, 0);
  ctx.lineTo(10, 0);
  ctx.scale(3, 4);
  ctx.stroke();
  assert.equal(inkOf(ctx), 40);
  ctx.fill(new GL.Path2D('M5 2h1v1h-1z'));
  assert.deepEqual([inkOf(ctx), colorAt(ctx, 15, 18)], [52, BLACK]);
  assert.deepEqual([...ctx.getTransform().toFloat64Array()], [3, 0, 0, 0, 0, 4, 0, 0, 0, 0, 1, 0, 0, 10, 0, 1]);
});

test('a Path2D is copied by its constructor and by addPath, also into itself', () => {
  const square = new GL.Path2D('M0 0h2v2h-2z then nonsense');
  const [copy, sum] = [new GL.Path2D(square), new GL.Path2D()];
  sum.addPath(square, { e: 10 });
  sum.addPath(sum, new GL.DOMMatrix().translate(0, 10).scale(2));
  sum.addPath(square, { e: NaN });
  square.rect(5, 5, 1, 1);
  copy.rect(5, 5, 3, 1);
  const areas = [square, copy, sum].map((path) => {
    const ctx = context();
    ctx.fill(path);
    return inkOf(ctx);
  });
  assert.deepEqual(areas, [5, 7, 20]);
});

test("hit tests take points in the canvas's pixels, edges included", () => {
  const ctx = context(40, 40, { lineWidth: 2 });
  const ring = new GL.Path2D('M0 0h10v10h-10zM2 2h6v6h-6z');
  ctx.scale(2, 2);
  ctx.rect(0, 0, 5, 5);
  assert.deepEqual([ctx.isPointInPath(10, 10), ctx.isPointInPath(10.1, 10)], [true, false]);
  assert.deepEqual([ctx.isPointInPath(ring, 10, 10), ctx.isPointInPath(ring, 10, 10, 'evenodd')], [true, false]);
  assert.deepEqual([ctx.isPointInStroke(11.9, 5), ctx.isPointInStroke(5, 5)], [true, false]);
  assert.deepEqual([ctx.isPointInStroke(ring, 21, 5), ctx.isPointInStroke(ring, 23, 5)], [true, false]);
});

test('gradients blend their stops with straight alpha, and degenerate ones draw nothing', () => {
  const fill = (make, ...colors) => {
    const ctx = context();
    ctx.fillStyle = withStops(make(ctx), ...colors);
    ctx.fillRect(0, 0, 40, 40);
    return ctx;
  };
  const linear = fill((ctx) => ctx.createLinearGradient(10.5, 0, 30.5, 0), '#f000', '#00f');
  assertNear(
    [2, 20, 35].flatMap((x) => colorAt(linear, x, 9)),
    [...CLEAR, 128, 0, 128, 128, ...BLUE],
    2,
  );
  const radial = fill((ctx) => ctx.createRadialGradient(20.5, 20.5, 5, 20.5, 20.5, 15), 'red', 'blue');
  assertNear(
    [20, 30, 39].flatMap((y) => colorAt(radial, 20, y)),
    [...RED, 128, 0, 128, 255, ...BLUE],
    2,
  );
  const conic = fill((ctx) => ctx.createConicGradient(Math.PI / 2, 20.5, 20.5), 'red', 'blue');
  assertNear(colorAt(conic, 5, 20), [191, 0, 64, 255], 2);
  assert.equal(inkOf(fill((ctx) => ctx.createLinearGradient(5, 5, 5, 5), 'red', 'blue')), 0);
  assert.equal(inkOf(fill((ctx) => ctx.createRadialGradient(5, 5, 3, 5, 5, 3), 'red', 'blue')), 0);
  assert.equal(inkOf(fill((ctx) => ctx.createLinearGradient(0, 0, 9, 9))), 0);
});

test('a gradient or a pattern that changes after it is set changes later drawing only', () => {
  const ctx = context(4, 1);
  const gradient = (ctx.fillStyle = withStops(ctx.createLinearGradient(0, 0, 4, 0), 'red', 'red'));
  ctx.fillRect(0, 0, 1, 1);
  ctx.save();
  gradient.addColorStop(0.1, 'blue');
  gradient.addColorStop(0.9, 'blue');
  ctx.fillRect(1, 0, 1, 1);
  ctx.restore();
  ctx.fillRect(2, 0, 1, 1);
  assert.equal(ctx.fillStyle, gradient);
  const pattern = (ctx.fillStyle = ctx.createPattern(canvasOf(fromRows([GREEN, WHITE])), 'repeat'));
  pattern.setTransform({ e: 1 });
  ctx.fillRect(3, 0, 1, 1);
  assertPixels(pixelsOf(ctx), fromRows([RED, BLUE, BLUE, GREEN]));
});

test('a pattern repeats as it is told, and keeps the pixels that its canvas had', () => {
  for (const [repeat, area] of Object.entries({ '': 1600, 'repeat-x': 120, 'repeat-y': 80, 'no-repeat': 6 })) {
    const [ctx, tile] = [context(), canvasOf(solid(2, 3, RED))];
    ctx.fillStyle = ctx.createPattern(tile, repeat);
    tile.width = 9;
    ctx.fillRect(0, 0, 40, 40);
    assert.equal(inkOf(ctx), area, repeat);
  }
});

test('each Porter-Duff operation weighs source and destination as it should, also where nothing is drawn', () => {
  const weights = {
    'source-over': (s) => [1, 1 - s],
    'source-in': (s, d) => [d, 0],
    'source-out': (s, d) => [1 - d, 0],
    'source-atop': (s, d) => [d, 1 - s],
    'destination-over': (s, d) => [1 - d, 1],
    'destination-in': (s) => [0, s],
    'destination-out': (s) => [0, 1 - s],
    'destination-atop': (s, d) => [1 - d, s],
    xor: (s, d) => [1 - d, 1 - s],
    copy: () => [1, 0],
    clear: () => [0, 0],
  };
  for (const [globalCompositeOperation, weigh] of Object.entries(weights)) {
    const ctx = context(3, 1, { fillStyle: 'rgb(0 0 255 / 0.6)' });
    ctx.fillRect(0, 0, 3, 1);
    ctx.clip(new GL.Path2D('M0 0h2v1h-2z'));
    Object.assign(ctx, { globalCompositeOperation, fillStyle: 'red', globalAlpha: 0.8 }).fillRect(0, 0, 1, 1);
    [0.8, 0].forEach((alpha, x) => {
      const [red, blue] = weigh(alpha, 0.6).map((weight, i) => 255 * weight * (i ? 0.6 : alpha));
      const [r, , b, a] = colorAt(ctx, x, 0);
      assertNear([(r * a) / 255, (b * a) / 255, a], [red, blue, red + blue], 2);
    });
    assert.deepEqual(colorAt(ctx, 2, 0), [0, 0, 255, 153], globalCompositeOperation);
  }
});

test('a shadow lies under its shape, ignores the transform and follows the alpha', () => {
  const ctx = context(40, 40, { fillStyle: 'red', shadowColor: 'blue', shadowOffsetX: 6 });
  ctx.scale(2, 2);
  ctx.fillRect(0, 0, 5, 5);
  assert.deepEqual(
    [9, 15, 16].map((x) => colorAt(ctx, x, 5)),
    [RED, BLUE, CLEAR],
  );
  Object.assign(ctx, { shadowOffsetX: 1000, shadowBlur: 6, globalAlpha: 0.5 });
  ctx.clearRect(0, 0, 20, 20);
  ctx.drawImage(canvasOf(solid(5, 5, RED)), -492, 8);
  assertNear(inkOf(ctx), 50, 2);
  assertNear(colorAt(ctx, 12, 20).slice(0, 3), [0, 0, 255], 0);
});

test('the global alpha comes before the filter', () => {
  const ctx = context(40, 40, { fillStyle: 'red', globalAlpha: 0.5, filter: 'drop-shadow(10px 0 0 blue)' });
  ctx.fillRect(0, 0, 20, 20);
  assertNear(colorAt(ctx, 5, 5), [255, 0, 0, 128], 1);
  assertNear(colorAt(ctx, 15, 5), [170, 0, 85, 191], 1);
  assertNear(colorAt(ctx, 25, 5), [0, 0, 255, 128], 1);
});

test('a filter applies to each draw by itself, in pixels', () => {
  const ctx = context(40, 40, { fillStyle: 'red', filter: 'invert(1) drop-shadow(4px 0 0 blue)' });
  ctx.scale(2, 2);
  ctx.fillRect(0, 0, 2, 2);
  assert.deepEqual(
    [3, 7, 8].map((x) => colorAt(ctx, x, 0)),
    [[0, 255, 255, 255], BLUE, CLEAR],
  );
});

test('clips intersect, hold for clearRect, and end with restore', () => {
  const ctx = context();
  ctx.fillRect(0, 0, 40, 40);
  ctx.save();
  ctx.clip(new GL.Path2D('M0 0h40L0 40z'));
  ctx.clip(new GL.Path2D('M0 0h20v40h-20z'));
  ctx.clearRect(0, 0, 40, 40);
  assertNear(inkOf(ctx), 1000, 1);
  ctx.beginPath();
  ctx.clip();
  ctx.fillRect(0, 0, 40, 40);
  assertNear(inkOf(ctx), 1000, 1);
  ctx.restore();
  ctx.fillRect(0, 0, 39, 40);
  assert.equal(inkOf(ctx), 1600);
});

test('a clip shows the same of many small draws as of one large one', () => {
  for (let seed = 0; seed < 60; seed++) {
    const random = seededRandom(seed);
    const places = (count) => Array.from({ length: count }, () => random() * 100 - 20);
    const path = new GL.Path2D();
    path.rect(...places(4));
    path.arc(...places(2), 25, 0, 5, random() < 0.5);
    path.moveTo(...places(2));
    path.bezierCurveTo(...places(6));
    const [whole, tiled] = [context(60, 60), context(60, 60)];
    for (const ctx of [whole, tiled]) ctx.clip(path, seed % 2 ? 'evenodd' : 'nonzero');
    whole.fillRect(0, 0, 60, 60);
    for (let i = 0; i < 400; i++) tiled.fillRect((i % 20) * 3, Math.floor(i / 20) * 3, 3, 3);
    assertPixels(pixelsOf(tiled), pixelsOf(whole), 0, `seed ${seed}`);
  }
});

test('drawImage crops its source to the image, and a negative size does not mirror', () => {
  const image = canvasOf(fromRows([RED, GREEN]));
  const ctx = context(4, 2, { imageSmoothingEnabled: false });
  ctx.drawImage(image, 4, 0, -4, 1);
  ctx.drawImage(image, -1, 0, 4, 1, 0, 1, 4, 1);
  assertPixels(pixelsOf(ctx), fromRows([RED, RED, GREEN, GREEN], [CLEAR, RED, GREEN, CLEAR]));
});

test('a canvas is drawn as it was at that moment, also into itself', () => {
  const [first, second] = [context(3, 1, { fillStyle: 'red' }), context(3, 1)];
  first.fillRect(0, 0, 1, 1);
  second.drawImage(first.canvas, 0, 0);
  Object.assign(first, { fillStyle: 'blue' }).fillRect(0, 0, 1, 1);
  second.drawImage(first.canvas, 1, 0);
  second.drawImage(second.canvas, 1, 0);
  assertPixels(pixelsOf(second), fromRows([RED, RED, BLUE]));
});

test('putImageData replaces pixels whatever the state, and getImageData is transparent outside', () => {
  const ctx = context(3, 1, { fillStyle: 'blue' });
  ctx.fillRect(0, 0, 3, 1);
  Object.assign(ctx, { globalAlpha: 0.5, shadowColor: 'red', shadowOffsetX: 1 }).scale(2, 2);
  ctx.clip();
  ctx.putImageData(fromRows([WHITE, GREEN, CLEAR, WHITE]), -1, 0, 3, 0, -2, 9);
  assertPixels(ctx.getImageData(4, 0, -5, 1), fromRows([CLEAR, GREEN, CLEAR, BLUE, CLEAR]));
  const random = canvasOf(noise(seededRandom(1), 30, 20)).getContext('2d');
  assertPixels(pixelsOf(canvasOf(pixelsOf(random)).getContext('2d')), pixelsOf(random));
});

test('a canvas without alpha starts black and stays opaque', () => {
  const ctx = context(4, 1, { fillStyle: 'white' }, { alpha: false });
  ctx.fillRect(1, 0, 3, 1);
  ctx.clearRect(1, 0, 1, 1);
  Object.assign(ctx, { globalCompositeOperation: 'destination-out' }).fillRect(2, 0, 1, 1);
  ctx.putImageData(solid(1, 1, [255, 0, 0, 10]), 3, 0);
  assertPixels(pixelsOf(ctx), fromRows([BLACK, BLACK, BLACK, RED]));
});

test('a Display P3 canvas holds colours beyond sRGB, and converts what comes and goes', async () => {
  const ctx = context(3, 1, { fillStyle: 'color(display-p3 1 0 0)' }, { colorSpace: 'display-p3' });
  ctx.fillRect(0, 0, 1, 1);
  Object.assign(ctx, { fillStyle: 'red' }).fillRect(1, 0, 1, 1);
  ctx.drawImage(canvasOf(solid(1, 1, RED)), 2, 0);
  const duller = [234, 51, 35, 255];
  assert.equal(pixelsOf(ctx).colorSpace, 'display-p3');
  assertPixels(pixelsOf(ctx), fromRows([RED, duller, duller]), 1);
  assertPixels(ctx.getImageData(0, 0, 3, 1, { colorSpace: 'srgb' }), solid(3, 1, RED), 3);
  assertPixels(await ctx.canvas.toPicture().toPixels(), solid(3, 1, RED), 3);
});
