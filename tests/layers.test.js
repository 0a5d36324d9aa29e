// Shaped clips, blend modes, filters, backdrops and shared scenes, on each back end.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import * as GL from 'relume';
import { BLEND_MODES, composite } from './support/compositing.js';
import {
  assertPixels,
  BLACK,
  BLUE,
  CLEAR,
  crop,
  fromRows,
  GREEN,
  noise,
  paint,
  pixelAt,
  premultiply,
  RED,
  solid,
  WHITE,
} from './support/pixels.js';
import { BACKENDS, build, open } from './support/renderers.js';
import { seededRandom } from './support/system.js';

const INVALID = { code: 'ERR_INVALID_ARGUMENT' };
const LIMIT = { code: 'ERR_LIMIT' };

const rect = (b, x, y, width, height, color) => b.pushClipRect(x, y, width, height).addColor(color).pop();
const alphaSum = ({ data }) => data.reduce((sum, value, i) => (i % 4 === 3 ? sum + value / 255 : sum), 0);

/** How much of a Gaussian around the centre of pixel `at` lies between two edges. */
function bellBetween(low, high, at, deviation) {
  let [inside, all] = [0, 0];
  for (let x = -Math.ceil(5 * deviation); x <= 5 * deviation; x++) {
    const height = Math.exp((-x * x) / (2 * deviation ** 2));
    all += height;
    if (at + x >= low && at + x < high) inside += height;
  }
  return inside / all;
}

for (const backend of BACKENDS) {
  describe(backend, () => {
    test('a rounded clip keeps its exact area, with one draw inside or many', async (t) => {
      const { draw } = await open(t, backend, { width: 70, height: 50 });
      const clip = (b, radius) => b.pushClipRect(5.5, 4, 60, 40.25, radius);
      const one = await draw((b) => clip(b, 12).addColor('red'));
      assert.ok(Math.abs(alphaSum(one) - (60 * 40.25 - (4 - Math.PI) * 144)) < 3, `${alphaSum(one)}`);
      assert.deepEqual([pixelAt(one, 7, 5), pixelAt(one, 30, 4)], [CLEAR, RED]);
      assertPixels(await draw((b) => clip(b, 12).addColor('blue').addColor('red')), one);
      assertPixels(await draw((b) => clip(b, 1e9).addColor('red')), await draw((b) => clip(b, 20.125).addColor('red')));
    });

    test('a path clip follows the transform, and is the path as it was at the call', async (t) => {
      const { draw } = await open(t, backend, { width: 3, height: 2 });
      const path = new GL.Path2D('M0 0 H2 V1 H1 V2 H0 Z');
      const shown = await draw((b) => {
        b.pushOffset(1, 0).pushClipPath(path).addColor('red');
        path.rect(-9, -9, 99, 99);
      });
      assertPixels(shown, fromRows([CLEAR, RED, RED], [CLEAR, RED, CLEAR]));
      assertPixels(await draw((b) => b.pushClipPath(new GL.Path2D()).addColor('red')), solid(3, 2, CLEAR));
      const ring = new GL.Path2D('M0 0 H3 V2 H0 Z M1 0 H2 V1 H1 Z');
      assertPixels(
        await draw((b) => b.pushClipPath(ring, 'evenodd').addColor('red')),
        fromRows([RED, CLEAR, RED], [RED, RED, RED]),
      );
    });

    test('each blend mode gives what the standard says, for one draw and for a group', async (t) => {
      const { textures, draw } = await open(t, backend, { width: 37, height: 20 });
      const ids = await Promise.all([1, 2].map((seed) => textures.fromBitmapData(noise(seededRandom(seed), 37, 20))));
      const [below, above] = await Promise.all(ids.map((id) => textures.readPixels(id)));
      for (const mode of BLEND_MODES) {
        const expected = composite(mode, above, below);
        const begin = (b) => b.addTexture(ids[0], 0, 0).pushBlend(mode);
        const half = (b, y) => b.addTexture(ids[1], 0, y, 37, 10, { x: 0, y, width: 37, height: 10 });
        // These divide by a small number, which magnifies the rounding of the pixels that were read back.
        const allowed = /dodge|burn|hue|saturation/.test(mode) ? 9 : 2;
        assertPixels(premultiply(await draw((b) => begin(b).addTexture(ids[1], 0, 0))), expected, allowed, mode);
        assertPixels(
          premultiply(await draw((b) => half(half(begin(b), 0), 10))),
          expected,
          allowed,
          `a group's ${mode}`,
        );
      }
    });

    test('a blend reaches through a clip, stops at its edge, and stays within a group', async (t) => {
      const { draw } = await open(t, backend, { width: 4, height: 1 });
      const copyDot = (b) => rect(b.pushBlend('copy'), 1, 0, 1, 1, 'blue');
      const faded = [255, 0, 0, 128];
      assertPixels(
        await draw((b) => copyDot(b.addColor('red').pushClipRect(1, 0, 2.5, 1))),
        fromRows([RED, BLUE, CLEAR, faded]),
        1,
      );
      const wedge = new GL.Path2D('M1 0 H4 L3 1 H1 Z');
      assertPixels(
        await draw((b) => copyDot(b.addColor('red').pushClipPath(wedge))),
        fromRows([RED, BLUE, CLEAR, faded]),
        1,
      );
      assertPixels(await draw((b) => copyDot(b.addColor('red').pushOpacity(1))), fromRows([RED, BLUE, RED, RED]));
      assertPixels(await draw((b) => b.addColor('red').pushBlend('destination-in')), solid(4, 1, CLEAR));
    });

    test('a blur is a Gaussian at any width, and sees what lies outside the surface', async (t) => {
      const { draw } = await open(t, backend, { width: 90, height: 70 });
      for (const deviation of [0.6, 1, 2.5, 4, 4.1, 7, 13, 40]) {
        const shown = await draw((b) =>
          rect(b.addColor('black').pushFilter(`blur(${deviation}px)`), -31, 21, 80, 30, 'white'),
        );
        const level = (x, y) => 255 * bellBetween(-31, 49, x, deviation) * bellBetween(21, 51, y, deviation);
        assertPixels(
          shown,
          paint(90, 70, (x, y) => [...Array(3).fill(level(x, y)), 255]),
          deviation > 4 ? 5 : 2,
          `blur(${deviation}px)`,
        );
      }
    });

    test('a skew slants a blur, a shadow and a backdrop', async (t) => {
      const { draw } = await open(t, backend, { width: 90, height: 70 });
      for (const [matrix, deviation] of [
        [[1, 0, 1, 1], 3],
        [[1, -1.5, 0, 1], 6],
        [[2, 2, -0.5, 0.5], 4],
        [[1, 0, 0.4, 1], 11],
      ]) {
        const [a, b, c, d] = matrix;
        const filter = `blur(${deviation}px)`;
        const place = (builder) => builder.addColor('black').pushTransform(...matrix, 45, 35);
        const square = (builder, x = -10) => rect(builder, x, -10, 20, 20, 'white');
        const level = (x, y) => {
          const [dx, dy] = [x + 0.5 - 45, y + 0.5 - 35];
          const local = [d * dx - c * dy, a * dy - b * dx].map((each) => each / (a * d - b * c));
          return local.reduce((all, at) => all * bellBetween(-100, 100, at * 10, deviation * 10), 255);
        };
        const expected = paint(90, 70, (x, y) => [...Array(3).fill(level(x, y)), 255]);
        const check = async (what, write) => assertPixels(await draw(write), expected, 6, `${what} under ${matrix}`);
        await check('a blur', (builder) => square(place(builder).pushFilter(filter)));
        await check('a shadow', (builder) =>
          square(place(builder).pushFilter(`drop-shadow(200px 0 ${deviation}px white)`), -210),
        );
        await check('a backdrop', (builder) => square(place(builder)).addBackdropFilter(filter));
      }
    });

    test('a skew leaves the blur of level lines as it is, up to the edge of a backdrop', async (t) => {
      const { draw } = await open(t, backend, { width: 90, height: 70 });
      for (const [deviation, skew] of [
        [0.3, 0.5],
        [0.5, 0.5],
        [2, 0.5],
        [6, 1],
      ]) {
        const under = (c) =>
          draw((b) =>
            rect(b.addColor('black'), 0, 0, 90, 35, 'white')
              .pushTransform(1, 0, c, 1, 45, 35)
              .addBackdropFilter(`blur(${deviation}px)`),
          );
        assertPixels(await under(skew), await under(0), 6, `blur(${deviation}px)`);
      }
    });

    test("a filter's lengths follow the transform, and the clip around it cuts its result", async (t) => {
      const { draw } = await open(t, backend, { width: 40, height: 40 });
      const small = await draw((b) =>
        rect(b.pushTransform(2, 0, 0, 2, 0, 0).pushFilter('drop-shadow(3px 1px 1px blue)'), 4, 4, 6, 6, 'red'),
      );
      const shadowed = (b) => rect(b.pushFilter('drop-shadow(6px 2px 2px blue)'), 8, 8, 12, 12, 'red');
      assertPixels(small, await draw(shadowed));
      assert.deepEqual([pixelAt(small, 9, 9), pixelAt(small, 21, 16).slice(0, 3)], [RED, [0, 0, 255]]);
      const cut = await draw((b) => shadowed(b.pushClipRect(21, 0, 19, 40)));
      assertPixels(
        cut,
        paint(40, 40, (x, y) => (x < 21 ? CLEAR : pixelAt(small, x, y))),
      );
    });

    test('a chain of filters shows through a small clip what it shows there without one', async (t) => {
      const { draw } = await open(t, backend, { width: 120, height: 90 });
      const random = seededRandom(4);
      const below = (limit) => Math.floor(random() * limit);
      const steps = [
        () => `blur(${1 + below(3)}px)`,
        () => `drop-shadow(${below(80) / 2 - 20}px ${below(80) / 2 - 20}px ${below(2) * below(4)}px teal)`,
        () => 'sepia(1)',
        () => 'opacity(0.8)',
      ];
      const bars = (b) => [0, 1, 2, 3, 4].reduce((_, i) => rect(b, 25 * i, 14 * i, 9, 50, i % 2 ? 'red' : '#00f8'), b);
      for (let round = 0; round < 30; round++) {
        const filter = Array.from({ length: 2 + below(3) }, () => steps[below(steps.length)]()).join(' ');
        const part = [below(100), below(70), 20, 20];
        for (const write of [
          (b, clip) => bars(b.pushClipRect(...clip).pushFilter(filter)),
          (b, clip) =>
            bars(b)
              .pushClipRect(...clip)
              .addBackdropFilter(filter),
        ]) {
          const see = async (clip) => crop(await draw((b) => write(b, clip)), ...part);
          assertPixels(await see(part), await see([0, 0, 120, 90]), 0, `${filter} at ${part}`);
        }
      }
    });

    test('shadows at fractions of a pixel bring in all that lies beyond the surface', async (t) => {
      const filter = 'drop-shadow(-4.5px 0 black) '.repeat(2);
      const [narrow, wide] = [await open(t, backend, { width: 60 }), await open(t, backend, { width: 99 })];
      const write = (b) => rect(b.pushFilter(filter), 69, 0, 30, 4, 'red');
      const shown = await narrow.draw(write);
      assert.deepEqual(pixelAt(shown, 59, 1), [0, 0, 0, 64]);
      assertPixels(shown, crop(await wide.draw(write), 0, 0, 60, 4));
    });

    test('colour filters apply in order', async (t) => {
      const { draw } = await open(t, backend, { width: 1, height: 1 });
      for (const [filter, color] of [
        ['none', [200, 100, 50, 255]],
        ['invert(1)', [55, 155, 205, 255]],
        ['brightness(0.5)', [100, 50, 25, 255]],
        ['contrast(200%)', [255, 73, 0, 255]],
        ['grayscale(1)', [118, 118, 118, 255]],
        ['sepia(1)', [165, 147, 114, 255]],
        ['hue-rotate(180deg)', [35, 135, 185, 255]],
        ['brightness(2) invert(1)', [0, 55, 155, 255]],
        ['invert(1) brightness(2)', [110, 255, 255, 255]],
        ['opacity(40%)', [200, 100, 50, 102]],
      ]) {
        assertPixels(await draw((b) => b.pushFilter(filter).addColor('rgb(200 100 50)')), fromRows([color]), 1, filter);
      }
    });

    test('a backdrop filter changes what its group has drawn, within the clip', async (t) => {
      const { draw } = await open(t, backend, { width: 4, height: 1 });
      const invert = (b) => b.pushClipRect(1, 0, 2, 1).addBackdropFilter('invert(1)').pop();
      const [cyan, magenta] = [[0, 255, 255, 255], [255, 0, 255, 255]]; // prettier-ignore
      const dot = (b) => rect(b, 2, 0, 2, 1, 'lime');
      assertPixels(await draw((b) => invert(dot(b.addColor('red')))), fromRows([RED, cyan, magenta, GREEN]));
      assertPixels(
        await draw((b) => invert(dot(b.addColor('red').pushOpacity(1)))),
        fromRows([RED, RED, magenta, GREEN]),
      );
      assertPixels(await draw((b) => invert(invert(dot(b.addColor('red'))))), fromRows([RED, RED, GREEN, GREEN]));
    });

    test('frosted glass blurs what lies beside it, and does not darken at the edge of the surface', async (t) => {
      const { draw } = await open(t, backend, { width: 60, height: 24 });
      for (const deviation of [3, 9]) {
        const shown = await draw((b) =>
          rect(b.addColor('white'), 0, 0, 20, 24, 'black')
            .pushClipRect(22, -20, 99, 99, 6)
            .addBackdropFilter(`blur(${deviation}px)`),
        );
        const frosted = (x) => [...Array(3).fill(255 * bellBetween(20, 999, x, deviation)), 255];
        assertPixels(
          shown,
          paint(60, 24, (x) => (x < 20 ? BLACK : x < 22 ? WHITE : frosted(x))),
          5,
        );
      }
    });

    test('a backdrop is what the clips that are still open have let through', async (t) => {
      const { draw } = await open(t, backend, { width: 40, height: 40 });
      const clip = (b) => b.pushClipRect(0, 0, 40, 40, 20).pushOffset(0, 0);
      const frosted = await draw((b) =>
        rect(clip(b.addColor('white')), 0, 0, 5, 5, 'black').addBackdropFilter('blur(4px)'),
      );
      assertPixels(frosted, solid(40, 40, WHITE));
      const within = await draw((b) => clip(b.addColor('white')).addColor('red').addBackdropFilter('blur(4px)'));
      const after = await draw((b) =>
        clip(clip(b.addColor('white')).addColor('red').pop().pop()).addBackdropFilter('blur(4px)'),
      );
      assertPixels(crop(within, 7, 7, 26, 26), crop(after, 7, 7, 26, 26), 1);
    });

    test('many large shadows do not all take memory at once', async (t) => {
      const size = { width: 2000, height: 100 }; // the validation layer's time goes by rows
      const { draw, display } = await open(t, backend, { ...size, memoryBudget: 96 << 20 });
      const context = GL.createCanvas(size.width, size.height).getContext('2d');
      Object.assign(context, { shadowColor: 'red', shadowBlur: 0.5, shadowOffsetX: 2 });
      for (let i = 0; i < 160; i++) context.stroke(new GL.Path2D(`M${i} ${i >> 4} L${1999 - (i % 7)} ${99 - (i % 3)}`));
      const shown = await draw((b) => b.addColor('white').addPicture(context.canvas.toPicture()));
      assert.equal(display.stats().surfaces[0].backend, backend);
      Object.assign(context, {
        globalCompositeOperation: 'destination-over',
        fillStyle: 'white',
        shadowColor: '#0000',
      }).fillRect(0, 0, size.width, size.height);
      assertPixels(shown, context.getImageData(0, 0, size.width, size.height), 3);
    });

    test('a pattern shrinks through mipmaps, and a squeezed image keeps the detail of its other side', async (t) => {
      const { draw } = await open(t, backend, { width: 16, height: 16 });
      const stripes = GL.createCanvas(256, 16).getContext('2d');
      const rows = paint(256, 16, (x, y) => (y % 2 ? WHITE : BLACK));
      stripes.putImageData(rows, 0, 0);
      const context = Object.assign(GL.createCanvas(16, 16).getContext('2d'), { imageSmoothingQuality: 'high' });
      const shown = () => draw((b) => b.addPicture(context.canvas.toPicture()));
      context.drawImage(stripes.canvas, 0, 0, 16, 16);
      assertPixels(await shown(), crop(rows, 0, 0, 16, 16));
      context.fillStyle = context.createPattern(stripes.canvas, 'repeat');
      context.scale(0.23, 0.23);
      context.fillRect(0, 0, 99, 99);
      assertPixels(await shown(), solid(16, 16, [128, 128, 128, 255]), 1);
    });

    test('a hard stop is in its place however long its gradient is', async (t) => {
      const { draw } = await open(t, backend, { width: 40, height: 2 });
      for (const half of [100, 2 ** 14, 2 ** 20, 2 ** 40]) {
        const context = GL.createCanvas(40, 2).getContext('2d');
        context.fillStyle = context.createLinearGradient(17 + half, 0, 17 - 3 * half, 0);
        for (const color of ['blue', 'red']) context.fillStyle.addColorStop(0.25, color);
        context.fillRect(0, 0, 40, 2);
        assertPixels(
          await draw((b) => b.addPicture(context.canvas.toPicture())),
          paint(40, 2, (x) => (x < 17 ? RED : BLUE)),
          0,
          `${half}`,
        );
      }
    });

    test('a backdrop filter in a draw sees the texture', async (t) => {
      const { textures } = await open(t, backend);
      const id = await textures.fromBitmapData(fromRows([WHITE, BLACK, WHITE]));
      await textures.draw(
        id,
        build((b) => b.pushClipRect(1, 0, 2, 1).addBackdropFilter('invert(1)')),
      );
      assertPixels(await textures.readPixels(id), fromRows([WHITE, WHITE, BLACK]));
    });

    test('a shared scene draws as its calls would, follows its textures and outlives its handle', async (t) => {
      const { blender, textures, draw } = await open(t, backend, { width: 4, height: 1 });
      const [red, blue] = await Promise.all([RED, BLUE].map((color) => textures.fromBitmapData(solid(1, 1, color))));
      const inner = build((b) => b.pushBlend('lighter').addTexture(red, 0, 0));
      const outer = build((b) => b.addTexture(blue, 0, 0).addScene(inner).pushOffset(1, 0).addScene(inner));
      inner[Symbol.dispose]();
      const magenta = [255, 0, 255, 255];
      assertPixels(
        await draw((b) => b.addScene(outer).pushOffset(2, 0).addScene(outer)),
        fromRows([magenta, RED, magenta, RED]),
      );
      await textures.update(red, solid(1, 1, BLUE));
      assertPixels(await blender.readPixels(), solid(4, 1, BLUE));
      await textures.delete(red);
      await assert.rejects(
        draw((b) => b.addScene(outer)),
        { code: 'ERR_BAD_DESCRIPTOR' },
      );
      assert.throws(() => new GL.SceneBuilder().addScene(inner), { code: 'ERR_CLOSED' });
    });

    test('extreme numbers neither hang nor harm the next frame', async (t) => {
      const { draw } = await open(t, backend, { width: 40, height: 40 });
      const path = new GL.Path2D('M-1e300 5 Q 1e308 -1e308 20 30 A 1e200 1e-200 0 1 1 3 3 Z');
      for (const scale of [0, 1e-300, 1e-9, 1e5, 1e18, 1e300, -1e300]) {
        const side = Math.min(20 / Math.abs(scale), 1e308);
        for (const write of [
          (b) => b.pushClipPath(path),
          (b) => b.pushClipRect(-1e-3, -1e300, 1e300, 1e301, 1e299),
          (b) =>
            b.pushFilter('blur(3px) drop-shadow(1e30px -2px 1000px red) contrast(1e30)').pushClipRect(0, 0, side, side),
          (b) => b.addColor('red').addBackdropFilter('blur(2px) drop-shadow(1px 1px)'),
        ]) {
          await draw((b) =>
            write(b.pushTransform(scale, scale / 3, 0, scale, 9, 9))
              .addColor('blue')
              .addColor('#0f08'),
          );
        }
      }
      assertPixels(await draw((b) => b.addColor('red')), solid(40, 40, RED));
    });
  });
}

test('bad arguments throw at the call, and leave the builder as it was', () => {
  const b = new GL.SceneBuilder();
  assert.throws(() => b.pushBlend('plus'), { ...INVALID, message: /source-over/ });
  assert.throws(() => b.pushFilter('blur(3)'), { ...INVALID, message: /blur\(3\)/ });
  assert.throws(() => b.addBackdropFilter(7), INVALID);
  assert.throws(() => b.pushClipPath('M0 0'), { ...INVALID, message: /Path2D/ });
  assert.throws(() => b.pushClipPath(new GL.Path2D(), 'odd'), INVALID);
  assert.throws(() => b.addScene({}), INVALID);
  assert.throws(() => b.pushFilter('blur(1025px)'), LIMIT);
  assert.throws(() => b.pushFilter('invert(1) '.repeat(33)), LIMIT);
  assert.throws(() => b.pop(), /no push/);
});

test('a small scene that stands for an endless job is refused', async (t) => {
  const { show, draw } = await open(t, 'cpu', { width: 2000, height: 2000 });
  const doubled = (count) => {
    let scene = build((b) => b.addColor('#f001'));
    for (let i = 0; i < count; i++) scene = build((b) => b.addScene(scene).addScene(scene));
  };
  assert.throws(() => doubled(64), LIMIT);
  await assert.rejects(
    show((b) => Array.from({ length: 400 }, () => b.addColor('#f001').addBackdropFilter('sepia(1)'))),
    LIMIT,
  );
  assert.deepEqual(pixelAt(await draw((b) => b.addColor('red')), 9, 9), RED);
});
