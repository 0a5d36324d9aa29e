// Textures like photographs, and a screen that shows 20 of them.
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as GL from 'relume';
import { seededRandom } from '../examples/demo/random.js';
import { HEIGHT, WIDTH } from './workloads.js';

export const FILES = 200;
const SIDE = 512;
const [COLUMNS, ROWS] = [5, 4];

/** Soft waves of colour under a sensor's noise. */
function makePhotograph(seed: number): GL.Pixels {
  const random = seededRandom(seed);
  const wave = (): number[] => {
    const [frequency, phase] = [random() / 30, random() * 7];
    return Array.from({ length: SIDE }, (_, at) => 55 * Math.sin(at * frequency + phase));
  };
  const data = new Uint8ClampedArray(SIDE * SIDE * 4).fill(255);
  for (let channel = 0; channel < 3; channel++) {
    const [across, down] = [wave(), wave()];
    for (let i = 0; i < SIDE * SIDE; i++)
      data[4 * i + channel] = 124 + across[i % SIDE] + down[Math.floor(i / SIDE)] + 8 * random();
  }
  return { data, width: SIDE, height: SIDE };
}

export const pathOf = (folder: string, index: number): string => join(folder, `${index % FILES}.png`);

/** Gives the size of the smallest. */
export async function writePhotographs(folder: string): Promise<number> {
  const write = async (index: number): Promise<number> => {
    writeFileSync(pathOf(folder, index), await GL.encodeImage(makePhotograph(index + 1), 'png'));
    return statSync(pathOf(folder, index)).size;
  };
  return Math.min(...(await Promise.all(Array.from({ length: FILES }, (_, index) => write(index)))));
}

export interface Screen {
  display: GL.Display;
  blender: GL.Blender;
}

export async function openScreen(options: GL.ConnectOptions): Promise<Screen> {
  const display = await GL.RenderHost.Connect('headless', options);
  return { display, blender: await (await display.createSurface({ width: WIDTH, height: HEIGHT })).createBlender() };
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
