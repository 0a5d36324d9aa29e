// CanvasRenderingContext2D: the calls that draw, and those that read what was drawn. Calls wait in a batch. Those that
// can pass a limit end it at once, so that the one at fault is the one that throws.
import type { Pixels } from '../check.js';
import { INTERNAL } from '../internal.js';
import type { Canvas } from './canvas.js';
import { ContextState } from './context-state.js';
import * as idl from './idl.js';
import { requireCount, toFinite, toLong, type ColorSpace } from './idl.js';
import { ImageData, spaceOfSettings, toPixels, type ImageDataSettings } from './image-data.js';
import type { Image } from './image.js';
import { toNumber } from './matrix-values.js';
import { native, type Owned } from './native.js';
import { snapshotPath, toPath, type Path2D } from './path2d.js';
import { Use, type Recorder } from './recorder.js';
import { AS_SOURCE, toDrawable, type Drawable } from './sources.js';
import { CanvasGradient, CanvasPattern } from './styles.js';
import { Op, type CanvasTape } from './tape.js';
import { TextMetrics } from './text-metrics.js';

export type FillRule = 'nonzero' | 'evenodd';
export type ImageSource = Canvas | Image;

export interface ContextSettings {
  /** Default true. Without it the canvas starts black, and stays opaque. */
  alpha?: boolean;
  colorSpace?: ColorSpace;
  /** The rest are hints, and change nothing. */
  colorType?: 'unorm8' | 'float16';
  desynchronized?: boolean;
  willReadFrequently?: boolean;
}

/** Each in the order of its C enumeration. */
const RULES = ['nonzero', 'evenodd'];
const REPEATS = ['repeat', 'repeat-x', 'repeat-y', 'no-repeat'];
const enum Gradient {
  Linear,
  Radial,
  Conic,
}

const metrics = new Float64Array(12);

function areFinite(a: number, b: number, c: number, d: number): boolean {
  return a * 0 + b * 0 + c * 0 + d * 0 === 0;
}

function toRule(value: unknown): number {
  return value === undefined ? 0 : idl.toChoice(value, 'the fill rule', RULES);
}

function toCoordinates(...values: unknown[]): number[] {
  return values.map((value) => toFinite(value, "a gradient's number"));
}

function toRepeat(value: unknown): number {
  const text = value === null ? '' : idl.toText(value);
  const repeat = text === '' ? 0 : REPEATS.indexOf(text);
  if (repeat < 0) throw new DOMException(`a pattern cannot repeat as '${text}'`, 'SyntaxError');
  return repeat;
}

function patternImage(image: unknown): Owned | undefined {
  if (image instanceof ImageData) {
    const pixels = toPixels(image);
    return native.createImage(pixels, pixels.space).owned;
  }
  const source = toDrawable(image)[AS_SOURCE]();
  return source?.isCanvas ? native.toImage(source.owned) : source?.owned;
}

/**
 * The HTML standard's Canvas 2D, from a Canvas's getContext. Each member means what it does there; docs/canvas.md has
 * the differences and the limits. It belongs to its Canvas, stays on that thread, and ends with it. A call that passes
 * a limit throws ERR_LIMIT and has no effect.
 */
export class CanvasRenderingContext2D extends ContextState {
  readonly #canvas: Canvas;
  readonly #recorder: Recorder;
  readonly #tape: CanvasTape;
  readonly #settings: Required<ContextSettings>;

  /** Only Relume makes one. */
  constructor(...internal: never);
  /** @internal */
  constructor(key: typeof INTERNAL, canvas: Canvas, recorder: Recorder, settings: Required<ContextSettings>);
  constructor(key: typeof INTERNAL, canvas: Canvas, recorder: Recorder, settings: Required<ContextSettings>) {
    idl.requireInternal(key, 'getContext');
    super(recorder);
    this.#canvas = canvas;
    this.#recorder = recorder;
    this.#tape = recorder.tape;
    this.#settings = settings;
  }

  get canvas(): Canvas {
    return this.#canvas;
  }

  getContextAttributes(): Required<ContextSettings> {
    return { ...this.#settings };
  }

  /** A canvas keeps nothing on a GPU, so it is never lost. */
  isContextLost(): boolean {
    return false;
  }

  createLinearGradient(x0: number, y0: number, x1: number, y1: number): CanvasGradient {
    requireCount(arguments.length, 4, 'createLinearGradient');
    return new CanvasGradient(INTERNAL, toCoordinates(Gradient.Linear, x0, y0, x1, y1, 0, 0));
  }

  createRadialGradient(x0: number, y0: number, r0: number, x1: number, y1: number, r1: number): CanvasGradient {
    requireCount(arguments.length, 6, 'createRadialGradient');
    [x0, y0, r0, x1, y1, r1] = toCoordinates(x0, y0, r0, x1, y1, r1);
    if (r0 < 0 || r1 < 0) throw new DOMException("a gradient's radius cannot be negative", 'IndexSizeError');
    return new CanvasGradient(INTERNAL, [Gradient.Radial, x0, y0, x1, y1, r0, r1]);
  }

  createConicGradient(startAngle: number, x: number, y: number): CanvasGradient {
    requireCount(arguments.length, 3, 'createConicGradient');
    [startAngle, x, y] = toCoordinates(startAngle, x, y);
    return new CanvasGradient(INTERNAL, [Gradient.Conic, x, y, 0, 0, startAngle, 0]);
  }

  /** Null for an image that has not loaded. */
  createPattern(image: ImageSource | ImageData, repetition: string | null): CanvasPattern | null {
    requireCount(arguments.length, 2, 'createPattern');
    this.#tape.flush();
    const owned = patternImage(image);
    return owned ? new CanvasPattern(INTERNAL, owned, toRepeat(repetition)) : null;
  }

  clearRect(x: number, y: number, width: number, height: number): void {
    requireCount(arguments.length, 4, 'clearRect');
    this.#tape.writeFour(Op.ClearRect, +x, +y, +width, +height);
  }

  fillRect(x: number, y: number, width: number, height: number): void {
    requireCount(arguments.length, 4, 'fillRect');
    this.#recorder.using(Use.Fill).writeFour(Op.FillRect, +x, +y, +width, +height);
    this.#recorder.settle();
  }

  strokeRect(x: number, y: number, width: number, height: number): void {
    requireCount(arguments.length, 4, 'strokeRect');
    this.#recorder.using(Use.Stroke).write(Op.StrokeRect, +x, +y, +width, +height);
    this.#tape.flush();
  }

  beginPath(): void {
    this.#tape.write(Op.BeginPath);
  }

  #usePath(op: Op, path: Float64Array | undefined, rule: number): void {
    const tape = op === Op.Clip ? this.#tape : this.#recorder.using(op === Op.Fill ? Use.Fill : Use.Stroke);
    tape.writeTwo(op, path ? tape.attach(path) : -1, rule);
    tape.flush();
  }

  #useInside(op: Op, count: number, first: unknown, second: unknown): void {
    const path = count > 1 ? toPath(first) : snapshotPath(first);
    this.#usePath(op, path, toRule(path ? second : first));
  }

  fill(fillRule?: FillRule): void;
  fill(path: Path2D, fillRule?: FillRule): void;
  fill(first?: unknown, second?: unknown): void {
    this.#useInside(Op.Fill, arguments.length, first, second);
  }

  clip(fillRule?: FillRule): void;
  clip(path: Path2D, fillRule?: FillRule): void;
  clip(first?: unknown, second?: unknown): void {
    this.#useInside(Op.Clip, arguments.length, first, second);
  }

  stroke(path?: Path2D): void {
    this.#usePath(Op.Stroke, arguments.length > 0 ? toPath(path) : undefined, 0);
  }

  isPointInPath(x: number, y: number, fillRule?: FillRule): boolean;
  isPointInPath(path: Path2D, x: number, y: number, fillRule?: FillRule): boolean;
  isPointInPath(...values: unknown[]): boolean {
    requireCount(values.length, 2, 'isPointInPath');
    const path =
      values.length > 3 || (values.length === 3 && snapshotPath(values[0])) ? toPath(values.shift()) : undefined;
    const [x, y, rule] = [toNumber(values[0]), toNumber(values[1]), toRule(values[2])];
    return native.hitTest(this.#tape.flush(), path, x, y, rule);
  }

  isPointInStroke(x: number, y: number): boolean;
  isPointInStroke(path: Path2D, x: number, y: number): boolean;
  isPointInStroke(...values: unknown[]): boolean {
    requireCount(values.length, 2, 'isPointInStroke');
    const path = values.length > 2 ? toPath(values.shift()) : undefined;
    const [x, y] = [toNumber(values[0]), toNumber(values[1])];
    return native.hitTest(this.#tape.flush(), path, x, y);
  }

  /** Only an element of a document can have the focus, so there is never a ring to draw. */
  drawFocusIfNeeded(...values: [element: object] | [path: Path2D, element: object]): void {
    if (values.length > 1) toPath(values[0]);
    if (!idl.isObject(values.at(-1))) throw new TypeError('drawFocusIfNeeded needs an element');
  }

  #drawText(use: Use, text: string, x: number, y: number, maxWidth: number | undefined): void {
    const width = maxWidth === undefined ? Infinity : +maxWidth;
    if (maxWidth !== undefined && width === Infinity) return;
    const tape = this.#recorder.using(use);
    tape.write(Op.Text, tape.attach(text), use, x, y, width);
    tape.flush();
  }

  fillText(text: string, x: number, y: number, maxWidth?: number): void {
    requireCount(arguments.length, 3, 'fillText');
    this.#drawText(Use.Fill, idl.toText(text), +x, +y, maxWidth);
  }

  strokeText(text: string, x: number, y: number, maxWidth?: number): void {
    requireCount(arguments.length, 3, 'strokeText');
    this.#drawText(Use.Stroke, idl.toText(text), +x, +y, maxWidth);
  }

  measureText(text: string): TextMetrics {
    requireCount(arguments.length, 1, 'measureText');
    text = idl.toText(text);
    native.measureText(this.#tape.flush(), text, metrics);
    return new TextMetrics(INTERNAL, metrics);
  }

  drawImage(image: ImageSource, x: number, y: number): void;
  drawImage(image: ImageSource, x: number, y: number, width: number, height: number): void;
  drawImage(
    image: ImageSource,
    sourceX: number,
    sourceY: number,
    sourceWidth: number,
    sourceHeight: number,
    x: number,
    y: number,
    width: number,
    height: number,
  ): void;
  drawImage(image: ImageSource, x: number, y: number, width?: number, height?: number, ...place: number[]): void {
    const count = arguments.length;
    if (count !== 3 && count !== 5 && count < 9) throw idl.wrongCount(count, '3, 5 or 9', 'drawImage');
    const drawable = toDrawable(image);
    x = +x;
    y = +y;
    width = count > 3 ? +(width as number) : 0;
    height = count > 3 ? +(height as number) : 0;
    if (count > 5) this.#drawPart(drawable, x, y, width, height, +place[0], +place[1], +place[2], +place[3]);
    else if (areFinite(x, y, width, height)) {
      const source = drawable[AS_SOURCE]();
      if (source)
        this.#tape.writeImage(
          Op.Image,
          source.owned,
          x,
          y,
          count > 3 ? width : source.width,
          count > 3 ? height : source.height,
        );
    }
    this.#recorder.settle();
  }

  #drawPart(
    drawable: Drawable,
    left: number,
    top: number,
    across: number,
    down: number,
    x: number,
    y: number,
    width: number,
    height: number,
  ): void {
    const source = areFinite(left, top, across, down) && areFinite(x, y, width, height) && drawable[AS_SOURCE]();
    if (source)
      this.#tape.putFour(
        this.#tape.writeImage(Op.ImagePart, source.owned, x, y, width, height),
        left,
        top,
        across,
        down,
      );
  }

  #createPixels(width: number, height: number, space: number): ImageData {
    return new ImageData(
      Math.abs(width),
      Math.abs(height),
      space ? { colorSpace: idl.COLOR_SPACES[space] } : undefined,
    );
  }

  createImageData(width: number, height: number, settings?: ImageDataSettings): ImageData;
  createImageData(other: Pixels): ImageData;
  createImageData(first: unknown, height?: number, settings?: ImageDataSettings): ImageData {
    requireCount(arguments.length, 1, 'createImageData');
    if (arguments.length === 1) {
      const other = toPixels(first);
      return this.#createPixels(other.width, other.height, other.space);
    }
    const width = toLong(first, 'the width');
    return this.#createPixels(width, toLong(height, 'the height'), spaceOfSettings(settings, this.#tape.space));
  }

  getImageData(x: number, y: number, width: number, height: number, settings?: ImageDataSettings): ImageData {
    requireCount(arguments.length, 4, 'getImageData');
    [x, y, width, height] = [toLong(x, 'x'), toLong(y, 'y'), toLong(width, 'the width'), toLong(height, 'the height')];
    const space = spaceOfSettings(settings, this.#tape.space);
    const pixels = this.#createPixels(width, height, space);
    const [left, top] = [x + Math.min(width, 0), y + Math.min(height, 0)];
    native.readCanvas(this.#tape.flush(), pixels.data, left, top, pixels.width, pixels.height, space);
    return pixels;
  }

  putImageData(pixels: Pixels, x: number, y: number): void;
  putImageData(
    pixels: Pixels,
    x: number,
    y: number,
    dirtyX: number,
    dirtyY: number,
    dirtyWidth: number,
    dirtyHeight: number,
  ): void;
  putImageData(pixels: Pixels, ...values: number[]): void {
    if (values.length !== 2 && values.length < 6) throw idl.wrongCount(arguments.length, '3 or 7', 'putImageData');
    const place = values.slice(0, 6).map((value) => toLong(value, 'a coordinate'));
    const checked = toPixels(pixels);
    if (place.length === 2) place.push(0, 0, checked.width, checked.height);
    this.#tape.write(Op.Pixels, this.#tape.attach(checked), checked.space, ...place);
    this.#tape.flush();
  }
}

idl.defineInterface(CanvasRenderingContext2D, 'CanvasRenderingContext2D');
