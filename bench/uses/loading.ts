// Uses that start from nothing: a process, files, and new textures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import * as GL from 'relume';
import { drawFrame, rasterise, readAll, toCanvas } from '../contenders/canvases.js';
import { LIBRARIES, type Image, type Library } from '../contenders/libraries.js';
import { onScreen } from '../contenders/scenes.js';
import { BACKGROUND } from '../drawings/drawing.js';
import { makeSprite } from '../drawings/images.js';
import { collectGarbage } from '../memory.js';
import { pathOf, writePhotographs } from '../photographs.js';
import type { Player } from '../race.js';
import { HEIGHT, openScreen, show, WIDTH } from '../screen.js';
import { forEachLibrary, type Trial, type Use } from './use.js';

/** The clock stops at the child's word. The next turn waits for its end. */
function startUp(count: number): Trial {
  const program = fileURLToPath(new URL('first-frame.js', import.meta.url));
  let ended: Promise<unknown> = Promise.resolve();
  const launch = async (name: string): Promise<void> => {
    const child = spawn(process.execPath, [program, name, `${count}`], { stdio: ['ignore', 'pipe', 'ignore'] });
    ended = once(child, 'close');
    await Promise.race([once(child.stdout, 'data'), ended.then(() => Promise.reject(new Error(`${name} failed`)))]);
  };
  const kinds: { name: string; isPeer?: boolean }[] = [...LIBRARIES, { name: 'scene' }, { name: 'scene-auto' }];
  const open = (name: string): Player => ({
    prepare: () => ended.then(() => ({ finish: () => launch(name) })),
    note: () => "the CPU time is not the child's",
    close: () => ended,
  });
  return { entries: kinds.map(({ name, isPeer }) => ({ name, isPeer, open: () => open(name) })) };
}

/** Images that are made and then drawn in a grid, since some libraries decode only to draw. */
interface Sheet {
  count: number;
  /** Of a cell. A larger image is cut to it, so that no contender's way of shrinking is compared. */
  side: number;
  toImage(library: Library, index: number): Image | Promise<Image>;
  toTexture(textures: GL.TextureManager, index: number): Promise<GL.TextureId>;
}

function cellOf({ side }: Sheet, index: number, frame: number): [number, number] {
  const columns = Math.floor(WIDTH / side);
  return [(index % columns) * side + (frame % 8), (Math.floor(index / columns) * side) % (HEIGHT - side)];
}

const indicesOf = ({ count }: Sheet): number[] => Array.from({ length: count }, (_, index) => index);

function sheetOnCanvas(library: Library, sheet: Sheet): Player {
  const { context } = library.createCanvas(WIDTH, HEIGHT);
  const { side } = sheet;
  const finish = async (frame: number): Promise<void> => {
    const images = await Promise.all(indicesOf(sheet).map(async (index) => sheet.toImage(library, index)));
    drawFrame(context, () =>
      images.forEach((image, index) =>
        context.drawImage(image, 0, 0, side, side, ...cellOf(sheet, index, frame), side, side),
      ),
    );
    rasterise(context);
  };
  return {
    prepare(frame) {
      collectGarbage(); // the last turn's images may be gigabytes
      return { finish: () => finish(frame) };
    },
    read: () => readAll(context),
  };
}

async function sheetInScene(sheet: Sheet): Promise<Player> {
  const screen = await openScreen({ backend: 'cpu' });
  const { textures } = screen.blender;
  const { side } = sheet;
  const source = { x: 0, y: 0, width: side, height: side };
  let ids: GL.TextureId[] = [];
  const finish = async (frame: number): Promise<void> => {
    ids = await Promise.all(indicesOf(sheet).map((index) => sheet.toTexture(textures, index)));
    const builder = new GL.SceneBuilder().addColor(BACKGROUND);
    ids.forEach((id, index) => builder.addTexture(id, ...cellOf(sheet, index, frame), side, side, source));
    await show(screen, builder.build());
  };
  return {
    ...onScreen(screen),
    prepare: (frame) => ({
      finish: () => finish(frame),
      // Or their backups would be packed in another contender's time.
      tidy: () => Promise.all(ids.map((id) => textures.delete(id))),
    }),
  };
}

function compareSheets(sheet: Sheet): Trial {
  const libraries = forEachLibrary((library) => sheetOnCanvas(library, sheet));
  return { entries: [...libraries, { name: 'builder', open: () => sheetInScene(sheet) }] };
}

async function loadFiles(count: number, folder: string): Promise<Trial> {
  if (!existsSync(pathOf(folder, 0))) await writePhotographs(folder, 256);
  return compareSheets({
    count,
    side: 32,
    toImage: (library, index) => library.loadImage(pathOf(folder, index)),
    toTexture: (textures, index) => textures.fromBitmap(pathOf(folder, index)),
  });
}

function makeTiny(count: number): Trial {
  const all = Array.from({ length: count }, (_, seed) => makeSprite(16, seed));
  return compareSheets({
    count,
    side: 16,
    toImage: (library, index) => toCanvas(library, all[index]).image,
    toTexture: (textures, index) => textures.fromBitmapData(all[index]),
  });
}

export const LOADING: Use[] = [
  { name: 'start-up', title: 'labelled dots in the first frame of a new process', size: 100, make: startUp },
  { name: 'load', title: 'PNG files of 256x256, loaded and drawn', size: 200, frames: 3, make: loadFiles },
  { name: 'make-tiny', title: 'textures of 16x16, made from pixels and drawn', size: 1000, frames: 3, make: makeTiny },
];
