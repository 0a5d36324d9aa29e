// Uses that move pixels in or out.
import * as GL from 'relume';
import { rasterise, readAll, toCanvas } from '../contenders/canvases.js';
import type { Context, Library } from '../contenders/libraries.js';
import { onScreen } from '../contenders/scenes.js';
import { BACKGROUND, COLORS } from '../drawings/drawing.js';
import { places } from '../drawings/shapes.js';
import { residentMiB } from '../memory.js';
import { makePhotograph } from '../photographs.js';
import type { Player } from '../race.js';
import { HEIGHT, openScreen, show, WIDTH } from '../screen.js';
import { forEachLibrary, sidesOf, type Trial, type Use } from './use.js';

const SCREEN_KILOPIXELS = 2074;
const SMALL = 16;

/** Gives an image that differs all over from the last frame's. */
function makeFilm(kilopixels: number): (frame: number) => GL.Pixels {
  const stills = [1, 2].map((seed) => makePhotograph(seed, ...sidesOf(kilopixels)));
  return (frame) => stills[frame % 2];
}

function putOnCanvas(library: Library, film: (frame: number) => GL.Pixels): Player {
  const { context } = library.createCanvas(film(0).width, film(0).height);
  return {
    prepare(frame) {
      const pixels = library.toImageData(film(frame));
      return { issue: () => context.putImageData(pixels, 0, 0), finish: () => rasterise(context) };
    },
    read: () => readAll(context),
  };
}

function put(kilopixels: number): Trial {
  const film = makeFilm(kilopixels);
  return { entries: forEachLibrary((library) => putOnCanvas(library, film)) };
}

async function streamToTexture(film: (frame: number) => GL.Pixels): Promise<Player> {
  const screen = await openScreen({ backend: 'cpu' }, film(0));
  const { textures } = screen.blender;
  const id = await textures.fromBitmapData(film(1));
  const draw = (): Promise<void> => show(screen, new GL.SceneBuilder().addTexture(id, 0, 0).build());
  let growth = 0;
  return {
    ...onScreen(screen),
    prepare(frame) {
      const before = residentMiB('VmRSS');
      return {
        finish: () => Promise.all([textures.update(id, film(frame)), draw()]),
        tidy: () => (growth += frame ? residentMiB('VmRSS') - before : 0),
      };
    },
    note: () => `resident memory grew by ${growth.toFixed(0)} MiB in its turns after the first`,
  };
}

/** A peer needs no texture: it puts the pixels straight on its canvas. */
function stream(kilopixels: number): Trial {
  const film = makeFilm(kilopixels);
  const peers = forEachLibrary((library) => putOnCanvas(library, film)).filter(({ isPeer }) => isPeer);
  return { entries: [...peers, { name: 'builder', open: () => streamToTexture(film) }] };
}

/** The canvas has a photograph, and a small draw before each reading, so that no reading can be the last one again. */
function getAll(kilopixels: number): Trial {
  const image = makePhotograph(1, ...sidesOf(kilopixels));
  const open = (library: Library): Player => {
    const { context } = toCanvas(library, image);
    let last: GL.Pixels;
    return {
      prepare(frame) {
        mark(context, frame, frame, frame);
        rasterise(context);
        return { finish: () => (last = context.getImageData(0, 0, image.width, image.height)) };
      },
      read: () => last,
    };
  };
  return { entries: forEachLibrary(open) };
}

function mark(context: Context, x: number, y: number, index: number): void {
  context.fillStyle = COLORS[index % COLORS.length];
  context.fillRect(x, y, SMALL, SMALL);
}

function getSmall(draws: boolean): Use['make'] {
  const open = (library: Library, count: number): Player => {
    const { context } = library.createCanvas(WIDTH, HEIGHT);
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, WIDTH, HEIGHT);
    const visit = (at: Float64Array): void => {
      for (let i = 0; i < count; i++) {
        if (draws) mark(context, at[2 * i], at[2 * i + 1], i);
        context.getImageData(at[2 * i], at[2 * i + 1], SMALL, SMALL);
      }
    };
    return {
      prepare: (frame) => ({ finish: visit.bind(undefined, places(frame, count, SMALL).map(Math.floor)) }),
      read: () => readAll(context),
    };
  };
  return (count) => ({ entries: forEachLibrary((library) => open(library, count)) });
}

export const PIXELS: Use[] = [
  { name: 'stream', title: 'kilopixels of a texture, replaced and drawn', size: SCREEN_KILOPIXELS, make: stream },
  { name: 'put', title: 'kilopixels through putImageData', size: SCREEN_KILOPIXELS, make: put },
  { name: 'get-all', title: 'kilopixels through getImageData', size: SCREEN_KILOPIXELS, make: getAll },
  { name: 'get-small', title: 'calls of getImageData for 16x16', size: 200, make: getSmall(false) },
  { name: 'draw-and-get', title: 'small draws, each read back', size: 200, make: getSmall(true) },
];
