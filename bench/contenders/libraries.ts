// The three Canvas 2D libraries, behind one interface.
import * as Napi from '@napi-rs/canvas';
import * as GL from 'relume';
import * as Skia from 'skia-canvas';
import type { Pen } from '../drawings/drawing.js';

/** A library's own kind of image. */
export type Image = object;

export interface Context extends Pen {
  filter: string;
  imageSmoothingQuality: string;
  setTransform(a: number, b: number, c: number, d: number, e: number, f: number): void;
  rect(x: number, y: number, width: number, height: number): void;
  clearRect(x: number, y: number, width: number, height: number): void;
  drawImage(image: Image, x: number, y: number): void;
  drawImage(image: Image, ...sourceAndPlace: number[]): void;
  canvas: { width: number; height: number };
  getImageData(x: number, y: number, width: number, height: number): GL.Pixels;
  putImageData(pixels: GL.Pixels, x: number, y: number): void;
}

export interface Canvas {
  context: Context;
  /** The canvas as something to draw. */
  image: Image;
  /** `quality` is from 1 to 100. */
  encode(format: GL.ImageFormat, quality: number): Promise<Buffer>;
}

export interface Library {
  name: string;
  isPeer?: boolean;
  /** The bytes of loaded images past which it decodes them again for every draw. */
  decodedLimit?: number;
  createCanvas(width: number, height: number): Canvas;
  loadImage(file: string | Buffer): Promise<Image>;
  /** It shares the bytes. */
  toImageData(pixels: GL.Pixels): GL.Pixels;
}

const clamped = ({ data }: GL.Pixels): Uint8ClampedArray =>
  new Uint8ClampedArray(data.buffer, data.byteOffset, data.length);

export const NAPI: Library = {
  name: 'napi',
  isPeer: true,
  createCanvas(width, height) {
    const canvas = Napi.createCanvas(width, height);
    return {
      context: canvas.getContext('2d') as unknown as Context,
      image: canvas,
      encode: (format, quality) => (format === 'png' ? canvas.encode(format) : canvas.encode(format, quality)),
    };
  },
  loadImage: (file) => Napi.loadImage(file),
  toImageData: (pixels) => new Napi.ImageData(clamped(pixels), pixels.width, pixels.height),
};

export const SKIA_CANVAS: Library = {
  name: 'skia-canvas',
  isPeer: true,
  decodedLimit: 32 * 2 ** 20,
  createCanvas(width, height) {
    const canvas = new Skia.Canvas(width, height, { gpu: false });
    return {
      context: canvas.getContext('2d') as unknown as Context,
      image: canvas,
      encode: (format, quality) => canvas.toBuffer(format, format === 'png' ? {} : { quality: quality / 100 }),
    };
  },
  loadImage: (file) => Skia.loadImage(file as Buffer),
  toImageData: (pixels) => new Skia.ImageData(clamped(pixels), pixels.width, pixels.height),
};

export function wrapCanvas(canvas: GL.Canvas): Canvas {
  return {
    context: canvas.getContext('2d') as unknown as Context,
    image: canvas,
    encode: (format, quality) => canvas.encode(format, quality),
  };
}

export const RELUME: Library = {
  name: 'canvas',
  createCanvas: (width, height) => wrapCanvas(GL.createCanvas(width, height)),
  loadImage: (file) => GL.loadImage(file),
  toImageData: (pixels) => new GL.ImageData(clamped(pixels), pixels.width, pixels.height),
};

export const LIBRARIES = [NAPI, SKIA_CANVAS, RELUME];
