// Draws through Canvas 2D.
import * as GL from 'relume';
import {
  BACKGROUND,
  imagesOf,
  INK,
  Placing,
  type Batch,
  type Drawing,
  type RetainedDrawing,
} from '../drawings/drawing.js';
import type { Player } from '../race.js';
import { HEIGHT, openScreen, show, WIDTH } from '../screen.js';
import { RELUME, wrapCanvas, type Canvas, type Context, type Image, type Library } from './libraries.js';
import { onScreen } from './scenes.js';

const files = new WeakMap<Drawing, Promise<Buffer[]>>();

/** The images as PNG files. */
export function filesOf(drawing: Drawing): Promise<Buffer[]> {
  const made = files.get(drawing) ?? Promise.all(imagesOf(drawing).map((image) => GL.encodeImage(image, 'png')));
  files.set(drawing, made);
  return made;
}

export function toCanvas(library: Library, pixels: GL.Pixels): Canvas {
  const canvas = library.createCanvas(pixels.width, pixels.height);
  canvas.context.putImageData(library.toImageData(pixels), 0, 0);
  return canvas;
}

/** The peers draw a loaded image at least as fast as a canvas or an ImageData, as long as they keep it decoded. */
async function loadImages(library: Library, drawing: Drawing): Promise<Image[]> {
  const images = imagesOf(drawing);
  const bytes = images.reduce((sum, { data }) => sum + data.length, 0);
  if (bytes > (library.decodedLimit ?? Infinity)) return images.map((pixels) => toCanvas(library, pixels).image);
  return Promise.all((await filesOf(drawing)).map((file) => library.loadImage(file)));
}

/** They all put off drawing until pixels are asked for. */
export const rasterise = (context: Context): unknown => context.getImageData(0, 0, 1, 1);
export const readAll = (context: Context): GL.Pixels =>
  context.getImageData(0, 0, context.canvas.width, context.canvas.height);

/** Draws over the background, and leaves the state as it was. */
export function drawFrame(context: Context, draw: (context: Context) => void): void {
  context.clearRect(0, 0, WIDTH, HEIGHT); // lets a library forget the frames that it has recorded
  context.save();
  context.fillStyle = BACKGROUND;
  context.fillRect(0, 0, WIDTH, HEIGHT);
  context.fillStyle = context.strokeStyle = INK;
  draw(context);
  context.restore();
}

function drawBatches(context: Context, images: Image[], batches: Batch[]): void {
  context.imageSmoothingQuality = 'low'; // bilinear
  for (const { image, placing, transforms: m } of batches) {
    const source = images[image];
    if (placing === Placing.OnWholePixels) {
      for (let i = 0; i < m.length; i += 6) context.drawImage(source, m[i + 4], m[i + 5]);
      continue;
    }
    for (let i = 0; i < m.length; i += 6) {
      context.setTransform(m[i], m[i + 1], m[i + 2], m[i + 3], m[i + 4], m[i + 5]);
      context.drawImage(source, 0, 0);
    }
    context.setTransform(1, 0, 0, 1, 0, 0);
  }
}

/** Redraws only where the moving piece was and is, with the pieces that touch that. */
function repair(context: Context, drawing: RetainedDrawing, frame: number): () => void {
  const { still, moving } = drawing;
  const [from, to] = [drawing.place(frame - 1), drawing.place(frame)];
  const [x, y] = frame ? [Math.min(from.x, to.x), Math.min(from.y, to.y)] : [0, 0];
  const width = frame ? moving.width + Math.abs(to.x - from.x) : WIDTH;
  const height = frame ? moving.height + Math.abs(to.y - from.y) : HEIGHT;
  return () => {
    context.save();
    context.beginPath();
    context.rect(x, y, width, height);
    context.clip();
    context.fillStyle = BACKGROUND;
    context.fillRect(x, y, width, height);
    for (const piece of still) {
      if (piece.x < x + width && x < piece.x + piece.width && piece.y < y + height && y < piece.y + piece.height)
        piece.paint(context, piece);
    }
    moving.paint(context, to);
    context.restore();
  };
}

/** Gives what makes a frame's inputs, which in turn gives its drawing calls. */
async function makeIssuer(
  library: Library,
  context: Context,
  drawing: Drawing,
): Promise<(frame: number) => () => void> {
  const images = await loadImages(library, drawing);
  if (drawing.kind === 'retained') drawing.setUp(context);
  return (frame) => {
    if (drawing.kind === 'retained') return repair(context, drawing, frame);
    if (drawing.kind === 'vector') return drawFrame.bind(undefined, context, drawing.paint(frame));
    const [batches, filter] = [drawing.batches(frame), drawing.filter?.(frame)];
    return () =>
      drawFrame(context, () => {
        if (filter) context.filter = filter;
        drawBatches(context, images, batches);
      });
  };
}

export async function playAlone(library: Library, drawing: Drawing): Promise<Player> {
  const { context } = library.createCanvas(WIDTH, HEIGHT);
  const issuer = await makeIssuer(library, context, drawing);
  return {
    prepare: (frame) => ({ issue: issuer(frame), finish: () => rasterise(context) }),
    read: () => readAll(context),
  };
}

/** The scene keeps what it needs of the picture. */
export function sceneOf(canvas: GL.Canvas): GL.Scene {
  const picture = canvas.toPicture();
  const scene = new GL.SceneBuilder().addPicture(picture).build();
  picture[Symbol.dispose]();
  return scene;
}

export async function playInScene(drawing: Drawing, options: GL.ConnectOptions): Promise<Player> {
  const screen = await openScreen(options);
  const canvas = GL.createCanvas(WIDTH, HEIGHT);
  const issuer = await makeIssuer(RELUME, wrapCanvas(canvas).context, drawing);
  return {
    ...onScreen(screen),
    prepare: (frame) => ({ issue: issuer(frame), finish: () => show(screen, sceneOf(canvas)) }),
  };
}
