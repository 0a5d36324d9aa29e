// Uses that keep a frame: as a file, or as a picture.
import * as GL from 'relume';
import { drawFrame, rasterise, readAll, sceneOf, toCanvas } from '../contenders/canvases.js';
import { RELUME, wrapCanvas, type Library } from '../contenders/libraries.js';
import { variedCards } from '../drawings/cards.js';
import { paths } from '../drawings/shapes.js';
import { makePhotograph } from '../photographs.js';
import type { Player } from '../race.js';
import { HEIGHT, openScreen, show, WIDTH } from '../screen.js';
import { forEachLibrary, sidesOf, type Trial, type Use } from './use.js';

const QUALITY = 90;

/** A photograph with cards over its upper half, since codecs treat the two differently. */
function makeScreenshot(width: number, height: number): GL.Pixels {
  const { context } = toCanvas(RELUME, makePhotograph(1, width, height));
  context.setTransform(width / WIDTH, 0, 0, height / HEIGHT / 2, 0, 0);
  variedCards(300).paint(0)(context);
  return context.getImageData(0, 0, width, height);
}

async function decode(file: Buffer): Promise<GL.Pixels> {
  const image = await GL.loadImage(file);
  const context = GL.createCanvas(image.width, image.height).getContext('2d');
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, image.width, image.height);
}

function encoding(format: GL.ImageFormat): Use {
  const open = (library: Library, screenshot: GL.Pixels): Player => {
    const canvas = toCanvas(library, screenshot);
    let file: Buffer;
    return {
      prepare(frame) {
        canvas.context.fillRect(frame, 0, 1, 1); // or a library could hand back the last file
        rasterise(canvas.context);
        return { finish: async () => (file = await canvas.encode(format, QUALITY)) };
      },
      read: () => decode(file),
      note: () => `${(file.length / 1024).toFixed(0)} KiB`,
    };
  };
  return {
    name: format,
    title: `kilopixels, encoded${format === 'png' ? '' : ` at quality ${QUALITY}`}`,
    size: 922,
    frames: 3,
    make(kilopixels) {
      const screenshot = makeScreenshot(...sidesOf(kilopixels));
      const allowed = format === 'png' ? { mean: 0, tile: 0 } : { mean: 4, tile: 4 };
      return { entries: forEachLibrary((library) => open(library, screenshot)), allowed };
    },
  };
}

/** A peer's way to keep a frame is to copy its canvas. Drawing the frame is not timed. */
function copyCanvas(library: Library, count: number): Player {
  const { context, image } = library.createCanvas(WIDTH, HEIGHT);
  let copy = context;
  const finish = (): void => {
    copy = library.createCanvas(WIDTH, HEIGHT).context;
    copy.drawImage(image, 0, 0); // it is not rasterised, and neither is a picture
  };
  return {
    prepare(frame) {
      drawFrame(context, paths(count).paint(frame));
      rasterise(context);
      return { finish };
    },
    read: () => readAll(copy),
  };
}

async function captureScene(count: number): Promise<Player> {
  const screen = await openScreen({ backend: 'cpu' });
  const canvas = GL.createCanvas(WIDTH, HEIGHT);
  let picture: GL.CkPicture;
  const finish = async (): Promise<void> => {
    const critical = await screen.blender.capture();
    picture = await critical.sanitize();
    critical.discardOwnership();
  };
  return {
    async prepare(frame) {
      drawFrame(wrapCanvas(canvas).context, paths(count).paint(frame));
      await show(screen, sceneOf(canvas));
      return { finish };
    },
    read: () => picture.toPixels(),
    close: () => screen.display.close(),
  };
}

function capture(count: number): Trial {
  const peers = forEachLibrary((library) => copyCanvas(library, count)).filter(({ isPeer }) => isPeer);
  return { entries: [...peers, { name: 'scene', open: () => captureScene(count) }], allowed: paths(count).allowed };
}

export const SAVING: Use[] = [
  ...(['png', 'jpeg', 'webp'] as const).map(encoding),
  { name: 'capture', title: 'paths in a frame that is captured and sanitised, or copied', size: 200, make: capture },
];
