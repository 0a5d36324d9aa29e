// The addon's calls for the canvas. Enumerations cross as their places in relume/canvas.h.
import type { Pixels } from '../check.js';
import type { RelumeError } from '../errors.js';
import { native as addon, type HeldPicture } from '../native.js';

/** It owns a native canvas or image, until the garbage collector frees it. */
export interface Owned {
  readonly brand: unique symbol;
}

export interface OwnedImage {
  owned: Owned;
  width: number;
  height: number;
}

/** What a call's numbers refer to by index. */
export type Attachment = string | Float64Array | Owned | Pixels;

interface CanvasCalls {
  readonly canvasLimits: Record<'side' | 'saves' | 'shadowBlur' | 'colorStops' | 'pathPoints', number>;
  createCanvas(width: number, height: number, isOpaque: number, space: number): Owned;
  /** Runs all the calls, whatever fails, and gives the first failure. */
  replay(canvas: Owned, numbers: Float64Array, count: number, attachments: unknown[]): RelumeError | undefined;
  getSetting(canvas: Owned, setting: number): number;
  getStringSetting(canvas: Owned, setting: number): string;
  getDashes(canvas: Owned): number[];
  /** These two write the fields of their C struct, in order. */
  getTransform(canvas: Owned, results: Float64Array): void;
  measureText(canvas: Owned, text: string, results: Float64Array): void;
  /** Without a rule it tests the stroke. */
  hitTest(canvas: Owned, path: Float64Array | undefined, x: number, y: number, rule?: number): boolean;
  /** `into` must have room for all the pixels. */
  readCanvas(
    canvas: Owned,
    into: Uint8ClampedArray,
    x: number,
    y: number,
    width: number,
    height: number,
    space: number,
  ): void;
  toPicture(canvas: Owned): HeldPicture;
  toImage(canvas: Owned): Owned;
  encodeCanvas(canvas: Owned, format: number, quality: number): Buffer;

  /** From a file's bytes, or from checked pixels and their colour space. */
  createImage(source: Uint8Array | Pixels, space?: number): OwnedImage;
  /** Nothing else may use the bytes afterwards. */
  loadImage(file: string | Uint8Array): Promise<OwnedImage>;
  registerFont(file: string | Uint8Array, family?: string, weight?: string, style?: string): void;
  hasFontFamily(family: string): boolean;
  /** 0xRRGGBBAA, or -1 if it is not a colour. */
  colorValue(css: string, space: number): number;
  /** As a valid colour reads back. */
  colorText(css: string): string;
  /** Both give a path's numbers. */
  parsePath(svg: string): Float64Array;
  transformPath(path: Float64Array, ...matrix: number[]): Float64Array;
}

export const native = addon as unknown as CanvasCalls;
export const LIMITS = native.canvasLimits;
