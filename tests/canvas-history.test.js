// A canvas as a recorder: its pictures, its limits and its memory.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as GL from 'relume';
import { callAtRandom, canvasOf, colorAt, context, inkOf, pixelsOf } from './support/canvas.js';
import { assertPixels, BLACK, noise, pixelAt, solid } from './support/pixels.js';
import { LONG, run, script, seededRandom } from './support/system.js';

const LIMIT = { code: 'ERR_LIMIT' };
const SEEDS = LONG ? 5000 : 200;

function repeat(count, call) {
  for (let i = 0; i < count; i++) call(i);
}

function drawRandom(seed, after = () => {}) {
  const [ctx, random] = [context(40, 40, {}, { alpha: seed % 5 > 0 }), seededRandom(seed)];
  repeat(50, () => (callAtRandom(ctx, random), after(ctx)));
  return ctx;
}

/** A circle's edge stays sharp when it is enlarged only if it is still a path. */
async function isVector(canvas) {
  const pixels = await canvas.toPicture().toPixels({ scale: 8 });
  const alphas = Array.from({ length: 160 }, (_, x) => pixelAt(pixels, x, 160)[3]);
  assert.equal(alphas.at(-1), 255);
  return alphas.filter((alpha) => alpha > 0 && alpha < 255).length <= 2;
}

function circle(ctx) {
  ctx.beginPath();
  ctx.arc(20, 20, 10.3, 0, 7);
  ctx.fill();
  return ctx;
}

test('any drawing is the same read at the end, read all along, as a picture and stored', async () => {
  for (let seed = 0; seed < SEEDS; seed++) {
    const picture = drawRandom(seed).canvas.toPicture();
    const pixels = pixelsOf(drawRandom(seed));
    const watched = drawRandom(seed, (ctx) => colorAt(ctx, 0, 0));
    assertPixels(pixelsOf(watched), pixels, 0, `seed ${seed}, read all along,`);
    assertPixels(await picture.toPixels(), pixels, 0, `seed ${seed}, as a picture,`);
    const stored = GL.CkPicture.deserialize(watched.canvas.toPicture().serialize());
    assertPixels(await stored.toPixels(), pixels, 0, `seed ${seed}, stored,`);
  }
});

test('wild numbers never hang, crash or spoil what is drawn afterwards', () => {
  const wild = [
    0,
    -0,
    5e-324,
    1e-300,
    1e-30,
    1e-7,
    3e4,
    2 ** 31,
    1e12,
    1e19,
    4e38,
    1e150,
    1e300,
    1.7e308,
    Infinity,
    NaN,
  ];
  for (let seed = 0; seed < 2 * SEEDS; seed++) {
    const [ctx, random] = [context(), seededRandom(seed)];
    const number = (typical) =>
      random() < 0.8 ? typical : Math.sign(random() - 0.4) * wild[Math.floor(random() * wild.length)];
    for (let i = 0; i < 40; i++) {
      try {
        callAtRandom(ctx, random, number);
      } catch (error) {
        assert.equal(error.code, 'ERR_LIMIT', `seed ${seed}: ${error.stack}`);
      }
    }
    ctx.putImageData({ data: Uint8Array.from(BLACK), width: 1, height: 1 }, 0, 0);
    assert.deepEqual(colorAt(ctx, 0, 0), BLACK, `seed ${seed}`);
  }
});

test('a picture is sharp at any scale, whatever was read, and does not change with its canvas', async () => {
  const ctx = circle(context());
  const [picture, pixels] = [ctx.canvas.toPicture(), pixelsOf(ctx)];
  ctx.canvas.toBuffer();
  assert.ok(await isVector(ctx.canvas));
  ctx.fillRect(0, 0, 9, 9);
  assertPixels(await picture.toPixels(), pixels);
});

test('a picture taken after each of many small changes holds them all, in order', async () => {
  const ctx = context();
  repeat(700, (i) => {
    Object.assign(ctx, { fillStyle: `hsl(${i} 90% 50% / 0.6)` }).fillRect(i % 37, (i * 7) % 37, 4, 4);
    ctx.canvas.toPicture();
  });
  assertPixels(await GL.CkPicture.deserialize(ctx.canvas.toPicture().serialize()).toPixels(), pixelsOf(ctx));
});

test('a full clear or an opaque cover drops the history, and a translucent one does not', () => {
  const sizeAfter = (cover) => {
    const ctx = context();
    repeat(200, (i) => (ctx.translate(0.01 * (i % 2 ? i - 1 : -i), 0), circle(ctx)));
    cover(ctx);
    return ctx.canvas.toPicture().serialize().length;
  };
  const covers = [
    (ctx) => ctx.clearRect(0, 0, 40, 40),
    (ctx) => (ctx.rotate(1), ctx.fillRect(-99, -99, 200, 200)),
    (ctx) => ctx.putImageData(ctx.createImageData(40, 40), 0, 0),
    (ctx) => Object.assign(ctx, { globalCompositeOperation: 'copy' }).fillRect(0, 0, 1, 1),
  ];
  const kept = sizeAfter((ctx) => Object.assign(ctx, { globalAlpha: 0.99 }).fillRect(0, 0, 40, 40));
  for (const cover of covers) assert.ok(sizeAfter(cover) < kept / 4, `${cover}`);
});

test('old drawing is flattened past 32 MiB, and no pixel changes', async () => {
  const [ctx, plain] = [circle(context()), circle(context())];
  repeat(100_000, () => ctx.fillRect(0, 0, 1, 1));
  assert.ok(await isVector(ctx.canvas));
  repeat(1_500_000, () => ctx.fillRect(0, 0, 1, 1));
  plain.fillRect(0, 0, 1, 1);
  assert.ok(!(await isVector(ctx.canvas)));
  assertPixels(pixelsOf(ctx), pixelsOf(plain));
});

const storedSize = (ctx) => ctx.canvas.toPicture().serialize().length;

test('a clear or a cover of all that was drawn drops the history, and one that leaves a trace does not', () => {
  const after = (cover) => {
    const ctx = context();
    repeat(200, (i) => ctx.fillRect(10.5 + i / 100, 10.5, 9, 9));
    cover(ctx);
    return ctx;
  };
  const covers = [
    (ctx) => ctx.clearRect(10, 10, 12, 10),
    (ctx) => ctx.fillRect(10, 10, 12, 10),
    (ctx) => ctx.putImageData(ctx.createImageData(12, 10), 10, 10),
    (ctx) => (ctx.rect(5, 5, 30, 30), ctx.clip(), ctx.clearRect(0, 0, 40, 40)),
    (ctx) => (ctx.roundRect(0, 0, 40, 40, 4), ctx.clip(), ctx.clearRect(0, 0, 40, 40)),
  ];
  for (const cover of covers) assert.ok(storedSize(after(cover)) < storedSize(after(() => {})) / 4, `${cover}`);
  const partial = [
    (ctx) => ctx.clearRect(10.5, 10, 12, 10),
    (ctx) => (ctx.rect(11, 5, 30, 30), ctx.clip(), ctx.clearRect(0, 0, 40, 40)),
    (ctx) => (ctx.arc(20, 20, 9, 0, 7), ctx.clip(), ctx.clearRect(0, 0, 40, 40)),
  ];
  for (const clear of partial) assert.ok(colorAt(after(clear), 10, 12)[3] > 0, `${clear}`);
});

test('a partial clear leaves all that any drawing put outside it', () => {
  for (let seed = 0; seed < 5 * SEEDS; seed++) {
    const [dropped, kept] = [false, true].map((marksCorner) => {
      const [ctx, random] = [context(140, 140), seededRandom(seed)];
      ctx.translate(30, 30);
      repeat(12, () => callAtRandom(ctx, random));
      if (marksCorner) ctx.putImageData(solid(1, 1, BLACK), 139, 139);
      ctx.putImageData(ctx.createImageData(40 + (seed % 60), 40 + (seed % 60)), seed % 31, seed % 31);
      return ctx.getImageData(0, 0, 139, 139);
    });
    assertPixels(dropped, kept, 0, `seed ${seed}`);
  }
});

const ANIMATIONS = {
  fades: (ctx) => Object.assign(ctx, { fillStyle: '#ffffff20' }).fillRect(0, 0, 40, 40),
  'clears from half a pixel in': (ctx) => (ctx.clearRect(0.5, 0.5, 40, 40), ctx.fillRect(0.5, 0.5, 2, 2)),
  'clears within a rounded clip': (ctx) => {
    ctx.save();
    ctx.beginPath();
    ctx.roundRect(0, 0, 40, 40, 4);
    ctx.clip();
    ctx.clearRect(0, 0, 40, 40);
    ctx.fillRect(0, 0, 2, 2);
    ctx.restore();
  },
  'makes only small draws': (ctx) => repeat(4, (i) => ctx.fillRect(9 * i, 0, 9, 40)),
};

for (const [name, begin] of Object.entries(ANIMATIONS)) {
  test(`the pictures of an animation that ${name} do not grow, and no pixel changes`, () => {
    const [shown, plain, peaks] = [context(), context(), [0, 0]];
    repeat(600, (i) => {
      for (const ctx of [shown, plain]) (begin(ctx), circle(Object.assign(ctx, { fillStyle: `hsl(${i} 90% 50%)` })));
      peaks[Math.floor(i / 300)] = Math.max(peaks[Math.floor(i / 300)], storedSize(shown));
    });
    assert.ok(peaks[1] < 1.2 * peaks[0], `${peaks}`);
    assertPixels(pixelsOf(shown), pixelsOf(plain));
  });
}

test('a frame that is redrawn whole, a drawing that is shown once and a whiteboard all stay vector', async () => {
  const [animation, once, board] = [context(), circle(context()), circle(context(200, 200))];
  for (let i = 0; i < 40; i++) {
    ANIMATIONS['clears from half a pixel in'](animation);
    circle(animation).clearRect(0, 25, 40, 15);
    assert.ok(await isVector(animation.canvas), `frame ${i}`);
  }
  repeat(1000, () => once.clearRect(0, 25, 40, 15));
  assert.ok(await isVector(once.canvas));
  repeat(500, (i) => (board.stroke(new GL.Path2D(`M40 ${40 + (i % 9)}L199 199`)), board.canvas.toPicture()));
  assert.ok(await isVector(board.canvas));
});

test('a stroke with a flat pen costs no other drawing', async () => {
  for (const thickness of [1e-9, Math.cos(Math.PI / 2), 1e-30]) {
    const ctx = context();
    ctx.fillRect(0, 0, 2, 2);
    repeat(8, (i) => ctx.arc(20, 20, 15 - i, 0, 7));
    ctx.scale(thickness, 1);
    ctx.stroke();
    assert.deepEqual(pixelAt(await ctx.canvas.toPicture().toPixels(), 1, 1), BLACK);
    assert.ok(colorAt(ctx, 20, 5)[3] > 100);
  }
});

/** Before compression, so that it counts what a file leaves blank of an image. */
const bodySize = (ctx) => Number(Buffer.from(ctx.canvas.toPicture().serialize()).readBigUInt64LE(24));

test('a small part of a canvas is drawn as from an image of it all, and only that part is kept', async () => {
  const atlas = canvasOf(noise(seededRandom(1), 256, 256));
  const image = await GL.loadImage(atlas.toBuffer());
  const whole = context(256, 256);
  const sources = [
    [100, 90, 20, 20],
    [100.5, 90.25, 10, 40],
    [-5, 240, 20, 20],
  ];
  for (const source of sources) {
    for (const imageSmoothingQuality of ['low', 'high']) {
      const [ctx, expected] = [0, 1].map(() => context(40, 40, { imageSmoothingQuality }));
      for (const each of [atlas.getContext('2d'), whole]) (each.reset(), each.drawImage(image, 0, 0));
      whole.createPattern(whole.canvas, null);
      ctx.drawImage(atlas, ...source, 3, 3, 30, 30);
      expected.drawImage(whole.canvas, ...source, 3, 3, 30, 30);
      assertPixels(pixelsOf(ctx), pixelsOf(expected), 0, `${source}`);
      if (imageSmoothingQuality === 'low') assert.ok(bodySize(ctx) < bodySize(expected) / 20);
    }
  }
});

test('the call that passes a limit throws ERR_LIMIT, and the canvas goes on', () => {
  const triangle = new GL.Path2D('M0 0h99L0 99z');
  const excesses = [
    (ctx) => (ctx.canvas.width = 16_385),
    (ctx) => (ctx.canvas.height = 2 ** 32 + 1),
    () => GL.createCanvas(1, Infinity),
    (ctx) => ctx.getImageData(0, 0, 20_000, 20_000),
    (ctx) => repeat(65_537, () => ctx.save()),
    (ctx) => repeat(513, () => ctx.clip(triangle)),
    (ctx) => Object.assign(ctx, { shadowColor: 'red', shadowBlur: 2049 }).fillRect(0, 0, 9, 9),
    (ctx) => (ctx.filter = 'blur(1025px)'),
    (ctx) => (ctx.filter = 'invert(1) '.repeat(33)),
    (ctx) => {
      ctx.filter = 'blur(1024px) '.repeat(32);
      ctx.fill(new GL.Path2D('M-1e5 -1e5h2e5L0 1e5z'));
    },
    (ctx) => Object.assign(ctx, { filter: 'blur(1024px) '.repeat(32) }).fillRect(-1e5, -1e5, 2e5, 2e5),
    (ctx) => Object.assign(ctx, { filter: 'blur(1024px) '.repeat(32) }).drawImage(ctx.canvas, -1e5, -1e5, 2e5, 2e5),
    (ctx) => ctx.setLineDash(Array(32_769).fill(1)),
    (ctx) => (ctx.setLineDash([1]), repeat(200_000, (i) => ctx.lineTo((i % 2) * 40, 9)), ctx.stroke()),
    (ctx) => (
      Object.assign(ctx, { lineWidth: 1e5, lineCap: 'round' }).setLineDash([2]),
      ctx.lineTo(-5e4, 5e4),
      ctx.lineTo(5e4, 5e4),
      ctx.stroke()
    ),
    (ctx) => ctx.fillText('x'.repeat(2 ** 20 + 1), 0, 9),
    (ctx) => (repeat(2 ** 23 + 1, (i) => ctx.lineTo(i % 9, 9)), ctx.fill()),
    (ctx, path = new GL.Path2D(triangle)) => repeat(64, () => path.addPath(path)),
    (ctx, made = ctx.createLinearGradient(0, 0, 1, 1)) => repeat(65_537, () => made.addColorStop(0, 'red')),
  ];
  for (const excess of excesses) {
    const ctx = context();
    ctx.fillRect(0, 0, 2, 2);
    assert.throws(() => excess(ctx), LIMIT, `${excess}`);
    Object.assign(ctx, { shadowBlur: 0, filter: 'none' }).fillRect(4, 4, 1, 1);
    assert.equal(inkOf(ctx), 5, `${excess}`);
  }
});

/** Runs `step` in a loop that never yields. Gives how far memory rose in each half, in MiB. */
async function measure(t, count, step) {
  const loop = (GL, count, source) => {
    const step = (0, eval)(source);
    const [ctx, other] = [0, 1].map(() => GL.createCanvas(256, 256).getContext('2d'));
    ctx.fillRect(0, 0, 99, 99);
    const png = ctx.canvas.toBuffer();
    const [before, peaks] = [process.memoryUsage.rss(), [0, 0]];
    for (let i = 0; i < count; i++) {
      step({ GL, ctx, other, png, i });
      const half = Math.floor((2 * i) / count);
      if (i % Math.ceil(count / 500) === 0) peaks[half] = Math.max(peaks[half], process.memoryUsage.rss() - before);
    }
    console.log(JSON.stringify(peaks.map((peak) => Math.round(peak / 2 ** 20))));
  };
  const { status, output } = await run(t, script(loop, count, `${step}`), { timeout: 600_000 });
  assert.equal(status, 0, output);
  t.diagnostic(`peaks of ${output.trim()} MiB`);
  return JSON.parse(output);
}

const MADE = {
  images: ({ GL, png }) => Object.assign(new GL.Image(), { onload() {}, src: png }),
  canvases: ({ GL }) => {
    const ctx = GL.createCanvas(256, 256).getContext('2d');
    ctx.fillRect(0, 0, 200, 200);
    ctx.getImageData(0, 0, 1, 1);
  },
  'patterns and pictures': ({ ctx, i }) => {
    ctx.clearRect(0, 0, 256, 256);
    ctx.fillRect(0, 0, i % 256, 256);
    ctx.fillStyle = ctx.createPattern(ctx.canvas, 'repeat');
    ctx.canvas.toPicture();
  },
};

for (const [name, step] of Object.entries(MADE)) {
  test(`10,000 ${name} made in a loop that never yields do not pile up`, async (t) => {
    assert.ok(Math.max(...(await measure(t, 10_000, step))) < 400); // of 2,500
  });
}

const ENDLESS = {
  rectangles: [4_000_000, ({ ctx, i }) => ctx.fillRect(i % 250, 9, 2, 2)],
  'clipped curves and text': [
    200_000,
    ({ ctx, i }) => {
      ctx.save();
      ctx.beginPath();
      ctx.arc(i % 250, 9, 4, 0, 7);
      ctx.clip();
      ctx.fillText(`${i}`, i % 250, 12);
      ctx.restore();
    },
  ],
  'large shapes': [
    20_000,
    ({ ctx, i }) => (
      ctx.beginPath(),
      ctx.arc(128, 128, 100 + (i % 20), 0, 7),
      ctx.stroke(),
      i % 10_000 === 9999 && ctx.canvas.data()
    ),
  ],
  shadows: [10_000, ({ ctx }) => Object.assign(ctx, { shadowColor: 'red', shadowBlur: 4 }).fillRect(9, 9, 150, 150)],
  'draws that are each read': [300_000, ({ ctx, i }) => (ctx.fillRect(i % 250, 9, 2, 2), ctx.getImageData(0, 0, 1, 1))],
  pixels: [4000, ({ ctx }) => ctx.putImageData(ctx.createImageData(250, 250), 0, 0)],
  itself: [4000, ({ ctx }) => ctx.drawImage(ctx.canvas, 1, 0)],
  'another canvas, and that with it': [
    2000,
    ({ ctx, other }) => (ctx.drawImage(other.canvas, 1, 0), other.drawImage(ctx.canvas, 0, 1)),
  ],
};

for (const [name, [count, step]] of Object.entries(ENDLESS)) {
  test(`a canvas that is drawn on for ever stays bounded: ${name}`, async (t) => {
    const [early, late] = await measure(t, LONG ? 10 * count : count, step);
    assert.ok(late < 250 && late < early + 40);
  });
}
