// A file of each variant that no encoder at hand writes, with the pixels that it holds.
import { be32, bytes, makeBmp, makeGif, makePng, pngChunk, pngData } from './image-files.js';
import { BLUE, CLEAR, fromRows, GREEN, paint, RED, solid, WHITE } from './pixels.js';

export const PALETTE = [RED, GREEN, BLUE, WHITE];
const [width, height] = [13, 11];
const indexAt = (x, y) => (x + y * y + (y >> 2)) % 4;
const picture = paint(width, height, (x, y) => PALETTE[indexAt(x, y)]);
const shown = (colorAt) => paint(width, height, (x, y) => colorAt(indexAt(x, y), x, y));

const gif = (...frames) => makeGif(width, height, PALETTE, ...frames);
const bmp = (depth, values, more) =>
  makeBmp({ width, height, depth, valueAt: (x, y) => values[indexAt(x, y)], ...more });
const indexed = (depth, more) => bmp(depth, [0, 1, 2, 3], { palette: PALETTE, ...more });
const masked = (depth, masks, more) =>
  bmp(depth, [...masks.slice(0, 3), masks[0] | masks[1] | masks[2]], { compression: 3, masks, ...more });
const runs = (depth, ...data) =>
  makeBmp({ width: 4, height: 3, depth, compression: depth === 8 ? 1 : 2, palette: PALETTE, data: bytes(...data) });

const RGB = [0xff0000, 0xff00, 0xff, 0xffffff];
const ARGB = [0xff0000, 0xff00, 0xff, 0xff000000];
const RUNS = fromRows([CLEAR, CLEAR, WHITE, WHITE], [CLEAR, CLEAR, CLEAR, CLEAR], [RED, GREEN, BLUE, GREEN]);
const isInside = (x, y) => x >= 2 && x < 7 && y >= 3 && y < 7;
const inset = shown((_, x, y) => (isInside(x, y) ? GREEN : CLEAR));

const frameControl = (number, ...place) => pngChunk('fcTL', be32(number, ...place), bytes(0, 1, 0, 9, 0, 0));
const frame = (number) => [
  frameControl(number, 5, 4, 2, 3),
  pngChunk('fdAT', be32(number + 1), pngData(solid(5, 4, GREEN))),
];

export const SAMPLES = {
  'a GIF': [gif({ indexAt }), picture],
  'an interlaced GIF': [gif({ indexAt, interlaced: true }), picture],
  'an animated GIF': [gif({ indexAt }, { indexAt: () => 0 }), picture],
  'a transparent GIF': [gif({ indexAt, transparent: 2 }), shown((i) => (i === 2 ? CLEAR : PALETTE[i]))],
  'a GIF with a local palette': [gif({ indexAt, palette: [...PALETTE].reverse() }), shown((i) => PALETTE[3 - i])],
  'a GIF with a small frame': [gif({ left: 2, top: 3, width: 5, height: 4, indexAt: () => 1 }), inset],
  'a GIF with a small screen': [makeGif(2, 2, PALETTE, { width, height, indexAt }), picture],
  'a BMP of 1 bit': [bmp(1, [0, 1, 0, 1], { palette: [RED, GREEN] }), shown((i) => PALETTE[i % 2])],
  'a BMP of 4 bits': [indexed(4), picture],
  'a BMP of 8 bits': [indexed(8), picture],
  'a BMP of 16 bits': [bmp(16, [0x7c00, 0x3e0, 0x1f, 0x7fff]), picture],
  'a BMP of 24 bits': [bmp(24, RGB), picture],
  'a BMP of 32 bits': [bmp(32, [0x10ff0000, ...RGB.slice(1)]), picture],
  'a BMP from the top down': [bmp(24, RGB, { height: -height }), picture],
  'a BMP of OS/2': [bmp(1, [0, 1, 0, 1], { header: 12, palette: [RED, GREEN] }), shown((i) => PALETTE[i % 2])],
  'a BMP with 5-6-5 masks': [masked(16, [0xf800, 0x7e0, 0x1f]), picture],
  'a BMP with 10-bit masks': [masked(32, [0x3ff, 0xffc00, 0x3ff00000], { header: 52 }), picture],
  'a BMP with alpha': [
    bmp(32, [0xffff0000, 0x8000ff00, 0xff, 0xffffffff], { header: 124, compression: 3, masks: ARGB }),
    shown((i) => [RED, [0, 255, 0, 128], CLEAR, WHITE][i]),
  ],
  'a BMP of 8-bit runs': [runs(8, [0, 3, 0, 1, 2, 0], [1, 1], [0, 0], [0, 2, 2, 1], [2, 3], [0, 1]), RUNS],
  'a BMP of 4-bit runs': [runs(4, [0, 3, 0x01, 0x20], [1, 0x12], [0, 0], [0, 2, 2, 1], [2, 0x33], [0, 1]), RUNS],
  'an animated PNG': [
    makePng(picture, [pngChunk('acTL', be32(2, 0)), frameControl(0, width, height, 0, 0)], frame(1)),
    picture,
  ],
  'an animated PNG with a poster': [
    makePng(picture, [pngChunk('acTL', be32(2, 0))], [...frame(0), ...frame(2)]),
    inset,
  ],
};

/** Loads a file cut at a hundred places. Each cut must be refused as damaged, or give the whole picture. */
export async function loadCuts(textures, file, check) {
  for (let i = 0; i < 100; i++) {
    const cut = file.subarray(0, Math.floor((file.length * i) / 100));
    const id = await textures.fromBitmap(cut).catch((error) => {
      if (error.code !== 'ERR_BAD_DATA') throw error;
    });
    if (id === undefined) continue;
    check(await textures.readPixels(id), cut.length);
    await textures.delete(id);
  }
}
