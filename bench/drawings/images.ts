// Drawings made of images.
import type { Pixels } from 'relume';
import { seededRandom } from '../../examples/demo/random.js';
import { makePhotograph } from '../photographs.js';
import { HEIGHT, WIDTH } from '../screen.js';
import { Placing, type Batch, type ImageDrawing } from './drawing.js';

/** A soft, striped blob. No texel is opaque or empty, so there is nothing for a renderer to skip. */
export function makeSprite(side: number, seed = 0): Pixels {
  const data = new Uint8Array(side * side * 4);
  const [middle, step] = [(side - 1) / 2, 256 / side];
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      const reach = Math.max(0, 1 - Math.hypot(x - middle, y - middle) / (side / 2 + 1));
      const [red, green, blue] = [x * step + seed, y * step + (seed >> 4), 128 + 120 * Math.sin(x + y + seed)];
      data.set([red, green, blue, 4 + 240 * Math.sqrt(reach)], (y * side + x) * 4);
    }
  }
  return { data, width: side, height: side };
}

/** Every sprite is somewhere new in each frame. */
export function scatter(count: number, side: number, placing: Placing, frame: number): Float32Array {
  const random = seededRandom(frame + 1);
  const transforms = new Float32Array(count * 6);
  for (let i = 0; i < count; i++) {
    const [x, y] = [random() * (WIDTH - side), random() * (HEIGHT - side)];
    if (placing === Placing.OnWholePixels) {
      transforms.set([1, 0, 0, 1, Math.floor(x), Math.floor(y)], i * 6);
    } else {
      const [angle, scale] = [random() * 2 * Math.PI, 0.5 + random()];
      const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
      transforms.set([cos, sin, -sin, cos, x + (side / 2) * (1 - cos + sin), y + (side / 2) * (1 - sin - cos)], i * 6);
    }
  }
  return transforms;
}

export function sprites(count: number, side: number, placing: Placing): ImageDrawing {
  return {
    kind: 'images',
    images: [makeSprite(side)],
    batches: (frame) => [{ image: 0, placing, transforms: scatter(count, side, placing, frame) }],
  };
}

/** Each is drawn once. */
export function tinyTextures(count: number): ImageDrawing {
  const [side, placing] = [16, Placing.OnWholePixels];
  const images = Array.from({ length: count }, (_, seed) => makeSprite(side, seed));
  return {
    kind: 'images',
    images,
    batches(frame) {
      const all = scatter(count, side, placing, frame);
      return images.map((_, image) => ({ image, placing, transforms: all.subarray(6 * image, 6 * image + 6) }));
    },
  };
}

/** A few pixels from the corner, and never where it was in the last frame. */
function shifted(image: number, frame: number): Batch {
  const [x, y] = [((frame + 3 * image) % 11) - 5, ((2 * frame + image) % 7) - 3];
  return { image, placing: Placing.OnWholePixels, transforms: Float32Array.of(1, 0, 0, 1, x, y) };
}

function makeVeil(seed: number): Pixels {
  const veil = makePhotograph(seed, WIDTH, HEIGHT);
  for (let at = 0; at < veil.data.length; at += 4) veil.data[at + 3] = 32 + (veil.data[at + (seed % 3)] >> 1);
  return veil;
}

export function layers(): ImageDrawing {
  const images = Array.from({ length: 8 }, (_, index) => makeVeil(index + 1));
  const zoomed = (image: number, frame: number): Batch => {
    const scale = 1.25 + (frame % 50) / 200;
    const [x, y] = [WIDTH, HEIGHT].map((side) => Math.round((side * (1 - scale)) / 2));
    return { image, placing: Placing.Scaled, transforms: Float32Array.of(scale, 0, 0, scale, x, y) };
  };
  return {
    kind: 'images',
    images,
    batches: (frame) => images.map((_, image) => (image === 5 ? zoomed : shifted)(image, frame)),
  };
}

/** It has hard edges, without which a blur of the wrong width would pass for the right one. */
function makeChequered(seed: number): Pixels {
  const image = makePhotograph(seed, WIDTH, HEIGHT);
  for (let i = 0; i < WIDTH * HEIGHT; i++) {
    if ((Math.floor((i % WIDTH) / 90) + Math.floor(i / WIDTH / 70)) % 2) image.data[4 * i + 1] ^= 255;
  }
  return image;
}

export function blur(): ImageDrawing {
  return {
    kind: 'images',
    images: [1, 2].map(makeChequered),
    batches: (frame) => [shifted(frame % 2, frame)],
    // A blur that has only moved could come from a cache.
    filter: (frame) => `blur(${20 + frame / 10_000}px)`,
  };
}
