// What a drawing is. Each is defined once, and every contender draws it in its own way.
import type * as GL from 'relume';
import { seededRandom } from '../../examples/demo/random.js';
import type { Difference } from '../figures.js';

export const BACKGROUND = '#f4f1ea';
export const INK = '#222233';
export const COLORS = ['#e4572ec0', '#29335cc0', '#f3a712c0', '#a8c686c0', '#669bbcc0', '#8e5572c0', '#1b998bc0'];
export const FONT = '14px "DejaVu Sans"';

/** For a picture that is all edges, which each renderer shades in its own way. */
export const ALL_EDGES: Difference = { mean: 4, tile: 16 };

export interface Gradient {
  addColorStop(offset: number, color: string): void;
}

/** The part of Canvas 2D that a tape can hold. Colours are #rrggbb or #rrggbbaa. */
export interface Pen {
  fillStyle: string | Gradient;
  strokeStyle: string | Gradient;
  lineWidth: number;
  font: string;
  shadowColor: string;
  shadowBlur: number;
  shadowOffsetY: number;
  save(): void;
  restore(): void;
  setLineDash(lengths: number[]): void;
  createLinearGradient(x0: number, y0: number, x1: number, y1: number): Gradient;
  createRadialGradient(x0: number, y0: number, r0: number, x1: number, y1: number, r1: number): Gradient;
  beginPath(): void;
  moveTo(x: number, y: number): void;
  lineTo(x: number, y: number): void;
  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void;
  arc(x: number, y: number, radius: number, start: number, end: number): void;
  roundRect(x: number, y: number, width: number, height: number, radius: number): void;
  fill(): void;
  stroke(): void;
  clip(): void;
  fillRect(x: number, y: number, width: number, height: number): void;
  fillText(text: string, x: number, y: number): void;
}

/** Only drawing calls: its numbers and strings have been made beforehand. */
export type Paint = (pen: Pen) => void;

/** Lets a contender use its plainest call. native/painter.h has the same numbers. */
export enum Placing {
  OnWholePixels,
  Scaled,
  Turned,
}

/** Copies of one image, each with the six numbers of a transform. */
export interface Batch {
  image: number;
  placing: Placing;
  transforms: Float32Array;
}

interface Compared {
  allowed?: Difference;
}

export interface ImageDrawing extends Compared {
  kind: 'images';
  images: GL.Pixels[];
  batches(frame: number): Batch[];
  filter?: (frame: number) => string;
}

export interface VectorDrawing extends Compared {
  kind: 'vector';
  hasShadows?: boolean;
  isText?: boolean;
  paint(frame: number): Paint;
}

export interface Point {
  x: number;
  y: number;
}

/** It paints within its own size, from the corner that it is given. */
export interface Piece extends GL.Rect {
  paint(pen: Pen, corner: Point): void;
}

export interface RetainedDrawing extends Compared {
  kind: 'retained';
  /** The state that every piece needs. */
  setUp: Paint;
  still: Piece[];
  moving: Piece;
  place(frame: number): Point;
}

export type Drawing = ImageDrawing | VectorDrawing | RetainedDrawing;

export const imagesOf = (drawing: Drawing): GL.Pixels[] => (drawing.kind === 'images' ? drawing.images : []);

/** For a canvas of the piece's own. */
export function paintAlone({ setUp }: RetainedDrawing, piece: Piece): Paint {
  return (pen) => {
    setUp(pen);
    piece.paint(pen, { x: 0, y: 0 });
  };
}

/** Seeded numbers from 0 up to 1. */
export function randomNumbers(frame: number, count: number): Float64Array {
  return new Float64Array(count).map(seededRandom(frame + 1));
}
