// Textures like photographs, and a screen that shows 20 of them.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as GL from 'relume';
import { seededRandom } from '../examples/demo/random.js';
import { HEIGHT, WIDTH, type Screen } from './screen.js';

export const FILES = 200;
const SIDE = 512;
const [COLUMNS, ROWS] = [5, 4];

/** Soft waves of colour under a sensor's noise. */
export function makePhotograph(seed: number, width: number, height: number): GL.Pixels {
  const random = seededRandom(seed);
  const wave = (length: number): number[] => {
    const [frequency, phase] = [random() / 30, random() * 7];
    return Array.from({ length }, (_, at) => 55 * Math.sin(at * frequency + phase));
  };
  const data = new Uint8ClampedArray(width * height * 4).fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const [across, down] = [wave(width), wave(height)];
    for (let y = 0, at = channel; y < height; y++) {
      for (let x = 0; x < width; x++, at += 4) data[at] = 124 + across[x] + down[y] + 8 * random();
    }
  }
  return { data, width, height };
}

export const pathOf = (folder: string, index: number): string => join(folder, `${index % FILES}.png`);

/** Gives the size of the smallest. */
export async function writePhotographs(folder: string, side = SIDE): Promise<number> {
  const write = async (index: number): Promise<number> => {
    writeFileSync(pathOf(folder, index), await GL.encodeImage(makePhotograph(index + 1, side, side), 'png'));
    return statSync(pathOf(folder, index)).size;
  };
  return Math.min(...(await Promise.all(Array.from({ length: FILES }, (_, index) => write(index)))));
}

/** Past 200 the files are loaded again, as textures of their own. */
export function loadPhotographs(
  { blender }: Screen,
  folder: string,
  count: number,
  options?: GL.TextureOptions,
): Promise<number[]> {
  return Promise.all(
    Array.from({ length: count }, (_, index) => blender.textures.fromBitmap(pathOf(folder, index), options)),
  );
}

/** The first 20 fill the screen. With `touchesAll`, each of the others has a pixel underneath them. */
export function gallery(ids: number[], touchesAll = false): GL.Scene {
  const builder = new GL.SceneBuilder();
  if (touchesAll) ids.forEach((id, x) => builder.addTexture(id, x, 1, 1, 1));
  const [width, height] = [WIDTH / COLUMNS, HEIGHT / ROWS];
  ids
    .slice(0, COLUMNS * ROWS)
    .forEach((id, i) => builder.addTexture(id, (i % COLUMNS) * width, Math.floor(i / COLUMNS) * height, width, height));
  return builder.build();
}

/** `keeper` is who keeps all the pixels: 'application', 'renderer' or, as by default, nobody. */
export function optionsFor(keeper: string): GL.ConnectOptions {
  return { backend: 'vulkan', recoveryMemory: keeper === 'renderer' ? 2 ** 40 : undefined };
}

export async function showPhotographs(
  screen: Screen,
  folder: string,
  count: number,
  keeper: string,
): Promise<number[]> {
  const { textures } = screen.blender;
  const ids = await loadPhotographs(screen, folder, count);
  for (const id of keeper === 'application' ? ids : []) {
    const pixels = await textures.readPixels(id);
    await textures.restoreOnLostContext(id, () => pixels);
  }
  await screen.blender.update(gallery(ids, keeper !== ''));
  return ids;
}
