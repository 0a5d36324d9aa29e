// Each operation of a scene, with pixels that can be worked out by hand, on every back end and instruction set.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { flatBlocks, makeAtf } from './support/files.js';
import { assertPixels, fromRows, noise, paint, pixelAt, solid } from './support/pixels.js';
import { BLACK, BLUE, CLEAR, GREEN, RED, WHITE } from './support/pixels.js';
import { INSTRUCTION_SETS, open } from './support/renderers.js';
import { seededRandom } from './support/system.js';

const QUARTERS = fromRows([RED, GREEN], [BLUE, WHITE]);
const grey = (level) => [level, level, level, 255];

for (const renderer of ['vulkan', ...INSTRUCTION_SETS]) {
  describe(renderer, () => {
    /** `write` gets a builder and a descriptor for each of `sources`. */
    const draws = (name, expected, sources, write) =>
      test(name, async (t) => {
        const { textures, draw } = await open(t, renderer, expected);
        const ids = await Promise.all(sources.map((source) => textures.fromBitmapData(source, source.options)));
        assertPixels(await draw((builder) => write(builder, ...ids)), expected);
      });

    draws('an empty scene is transparent', solid(3, 2, CLEAR), [], () => {});
    draws('colours blend source-over', solid(3, 2, [127, 0, 128, 255]), [], (b) =>
      b.addColor('red').addColor('#0000ff80'),
    );
    draws('a translucent colour is read back straight', solid(1, 1, [255, 0, 0, 64]), [], (b) =>
      b.addColor('#ff000040'),
    );
    draws('a clip ends with its pop', fromRows([BLUE, RED, BLUE]), [], (b) => {
      b.pushClipRect(9, 9, 1, 1).pop().addColor('blue').pushClipRect(1, 0, 1, 1).addColor('red');
    });
    draws('a sliver of one texel can fill the frame', solid(3, 2, GREEN), [QUARTERS], (b, id) => {
      b.addTexture(id, 0, 0, 3, 2, { x: 1, y: 0, width: 1e-4, height: 1e-4 });
    });
    draws('clips intersect', fromRows([CLEAR, RED, CLEAR]), [], (b) => {
      b.pushClipRect(0, 0, 2, 1).pushClipRect(1, 0, 2, 1).addColor('red');
    });
    draws('an edge inside a pixel fades it', fromRows([grey(191), WHITE, grey(64)]), [], (b) => {
      b.addColor('black').pushClipRect(0.25, 0, 2, 1).addColor('white');
    });
    draws(
      'opacity fades a group as one',
      fromRows([
        [128, 0, 0, 255],
        [0, 0, 128, 255],
      ]),
      [],
      (b) => {
        b.addColor('black').pushOpacity(0.5).addColor('red').pushClipRect(1, 0, 1, 1).addColor('blue');
      },
    );
    draws('opacity is clamped', solid(1, 1, RED), [], (b) => {
      b.pushOpacity(7).addColor('red').pop().pushOpacity(-1).addColor('blue');
    });
    draws('groups nest deeply', solid(2, 2, grey(255 - 60)), [], (b) => {
      b.addColor('black');
      for (let i = 0; i < 60; i++) b.pushOpacity(254 / 255).addColor('black');
      b.addColor('white');
    });

    draws(
      'a texture on whole pixels is copied',
      fromRows([CLEAR, RED, GREEN], [CLEAR, BLUE, WHITE]),
      [QUARTERS],
      (b, id) => b.addTexture(id, 1, 0),
    );
    draws('a texture may hang over the edge', fromRows([WHITE, CLEAR]), [QUARTERS], (b, id) =>
      b.addTexture(id, -1, -1),
    );
    draws('a negative width mirrors', fromRows([GREEN, RED], [WHITE, BLUE]), [QUARTERS], (b, id) =>
      b.addTexture(id, 2, 0, -2, 2),
    );
    draws('inner transforms apply first', fromRows([BLUE, RED], [WHITE, GREEN]), [QUARTERS], (b, id) => {
      b.pushOffset(2, 0).pushTransform(0, 1, -1, 0, 0, 0).addTexture(id, 0, 0);
    });
    draws(
      'linear sampling blends neighbours',
      fromRows([BLACK, grey(64), grey(191), WHITE]),
      [fromRows([BLACK, WHITE])],
      (b, id) => b.addTexture(id, 0, 0, 4, 1),
    );
    draws('nearest sampling does not', fromRows([BLACK, BLACK, WHITE, WHITE]), [fromRows([BLACK, WHITE])], (b, id) => {
      b.pushSampling('nearest').addTexture(id, 0, 0, 4, 1);
    });
    draws(
      'the colour of a transparent texel does not show',
      fromRows([RED, [255, 0, 0, 191], [255, 0, 0, 64], CLEAR]),
      [fromRows([RED, [0, 255, 0, 0]])],
      (b, id) => b.addTexture(id, 0, 0, 4, 1),
    );
    draws('nothing outside the source bleeds in', solid(9, 9, GREEN), [QUARTERS], (b, id) => {
      b.addTexture(id, 0, 0, 9, 9, { x: 1, y: 0, width: 1, height: 1 });
    });
    draws('what a source has outside its texture is transparent', fromRows([GREEN, CLEAR]), [QUARTERS], (b, id) => {
      b.addTexture(id, 0, 0, 2, 1, { x: 1, y: 0, width: 2, height: 1 });
    });
    draws(
      "a texture's scale sets its size",
      fromRows([RED, CLEAR], [CLEAR, CLEAR]),
      [{ ...solid(2, 2, RED), options: { scale: 2 } }],
      (b, id) => b.addTexture(id, 0, 0),
    );
    draws(
      'premultiplied pixels are not multiplied again',
      solid(1, 1, grey(100)),
      [{ ...solid(1, 1, [100, 100, 100, 128]), options: { premultiplied: true } }],
      (b, id) => b.addColor('black').addTexture(id, 0, 0),
    );

    const stripes = paint(64, 64, (x) => (x % 8 ? BLACK : WHITE));
    draws(
      'mipmaps average what shrinking would skip',
      solid(8, 8, grey(32)),
      [{ ...stripes, options: { mipmaps: true } }],
      (b, id) => b.addTexture(id, 0, 0, 8, 8),
    );
    const bordered = paint(64, 64, (x, y) => (Math.min(x, y) > 4 && Math.max(x, y) < 58 ? GREEN : RED));
    draws(
      'mipmaps let nothing bleed in either',
      solid(3, 3, GREEN),
      [{ ...bordered, options: { mipmaps: true } }],
      (b, id) => {
        b.addTexture(id, 0, 0, 3, 3, { x: 5, y: 5, width: 53, height: 53 });
      },
    );

    draws(
      'sprites have their own place, source and tint',
      fromRows([GREEN, [255, 128, 0, 255], [255, 128, 0, 255]]),
      [QUARTERS],
      (b, id) => {
        b.addSprites(id, {
          transforms: Float32Array.of(1, 0, 0, 1, 0, 0, 2, 0, 0, 1, 1, 0),
          sources: Float32Array.of(1, 0, 1, 1, 1, 1, 1, 1),
          tints: Uint32Array.of(0xffffffff, 0xff8000ff),
        });
      },
    );
    draws('sprites that make no sense draw nothing', fromRows([RED, CLEAR]), [solid(1, 1, RED)], (b, id) => {
      const odd = [
        [NaN, 0, 0, 1, 1, 0],
        [1, 0, 0, 1, Infinity, 0],
        [0, 0, 0, 0, 1, 0],
        [1, 1, 1, 1, 1, 0],
        [1, 0, 0, 1, 3e38, 3e38],
      ];
      b.addSprites(id, { transforms: Float32Array.from([...odd, [1, 0, 0, 1, 0, 0]].flat()) });
      b.addSprites(id, { transforms: new Float32Array(0) });
    });
    draws('huge shapes keep exact edges', fromRows([RED, BLUE], [GREEN, GREEN]), [solid(2, 2, GREEN)], (b, id) => {
      b.pushClipRect(-1e12, -1e12, 2e12, 2e12).addColor('red').pushClipRect(1, -1e9, 1e9, 2e9).addColor('blue').pop();
      b.addTexture(id, -1e5, 1, 2e5, 1e5);
    });
    const wide = noise(seededRandom(3), 16384, 2, true);
    draws('a texture and a surface may be as wide as the limit', wide, [wide], (b, id) => b.addTexture(id, 0, 0));

    test('numbers of any size neither hang nor harm the next frame', async (t) => {
      const { textures, draw } = await open(t, renderer, { width: 40, height: 40 });
      const id = await textures.fromBitmapData(QUARTERS, { mipmaps: true });
      const random = seededRandom(5);
      const sizes = [0, 1, 1, 1, 20, 1e-320, 1e-30, 1e-5, 32768, 65536, 2 ** 31, 1e20, 3e38, 1e300, Number.MAX_VALUE];
      const numbers = (length) =>
        Array.from({ length }, () => sizes[Math.floor(random() ** 2 * 15)] * (random() < 0.3 ? -1 : 1));
      await draw((b) => {
        for (let i = 0; i < 3000; i++) {
          const [x, y, width, height] = numbers(4).map(Math.abs);
          b.pushTransform(...numbers(6))
            .addTexture(id, ...numbers(4))
            .pushClipRect(...numbers(4))
            .addColor('#f008');
          b.addTexture(id, ...numbers(4), { x, y, width, height })
            .pop()
            .pop();
          b.addSprites(id, { transforms: Float32Array.from(numbers(6)), sources: Float32Array.from(numbers(4)) });
        }
      });
      assert.deepEqual(pixelAt(await draw((b) => b.addTexture(id, 0, 0)), 1, 0), GREEN);
    });

    test('a colour texture is drawn like any other', async (t) => {
      const { textures, draw } = await open(t, renderer, { width: 3, height: 1 });
      const id = await textures.fromColor(2, 16384, 'lime');
      assertPixels(await draw((b) => b.addTexture(id, 1, 0)), fromRows([CLEAR, GREEN, GREEN]));
    });

    test("an ATF file's own mip levels are drawn", async (t) => {
      const { textures, draw } = await open(t, renderer, { width: 4, height: 1 });
      const levels = [RED, GREEN, BLUE, WHITE].map((color, i) => flatBlocks(8 >> i, 8 >> i, () => color));
      const id = await textures.fromAtfData(makeAtf({ width: 8, height: 8, faces: [levels] }));
      const frame = await draw((b) => [8, 4, 2, 1].forEach((side, x) => b.addTexture(id, x, 0, side, side)));
      assertPixels(frame, fromRows([RED, GREEN, BLUE, WHITE]));
    });

    test('hundreds of textures keep their own pixels as others come and go', async (t) => {
      const { textures, draw } = await open(t, renderer, { width: 30, height: 10 });
      const random = seededRandom(9);
      const cells = [];
      for (let round = 0; round < 4; round++) {
        for (let i = 0; i < 300; i++) {
          if (cells[i] && random() < 0.3) continue;
          if (cells[i]) textures.delete(cells[i].id);
          const color = pixelAt(noise(random, 1, 1, true), 0, 0);
          const [width, height] = [1 + Math.floor(random() * 270), 1 + Math.floor(random() * 60)];
          const data = new Uint8Array(new Uint32Array(width * height).fill(Buffer.from(color).readUInt32LE()).buffer);
          cells[i] = { color, id: await textures.fromBitmapData({ data, width, height }) };
        }
        const frame = await draw((b) =>
          cells.forEach(({ id }, i) => b.addTexture(id, i % 30, Math.floor(i / 30), 1, 1)),
        );
        assertPixels(
          frame,
          paint(30, 10, (x, y) => cells[y * 30 + x].color),
        );
      }
    });
  });
}
