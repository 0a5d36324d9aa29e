// Colours, gradients and patterns.
import { relumeError } from '../errors.js';
import type { INTERNAL } from '../internal.js';
import { COLOR_SPACES, defineInterface, isObject, requireCount, requireInternal, toFinite, toText } from './idl.js';
import { matrixFrom2DInit, type DOMMatrixInit } from './matrix-values.js';
import { LIMITS, native, type Owned } from './native.js';
import { Op, type CanvasTape } from './tape.js';

export type Style = string | CanvasGradient | CanvasPattern;

const MAX_REMEMBERED = 1024;
const MAX_REMEMBERED_LENGTH = 64;
const remembered = COLOR_SPACES.map(() => new Map<string, number>());

/** @internal 0xRRGGBBAA in that colour space, or -1 if it is not a colour. */
export function colorValue(css: string, space: number): number {
  const known = remembered[space];
  let value = known.get(css);
  if (value === undefined) {
    value = css.includes('\0') ? -1 : native.colorValue(css, space);
    if (known.size === MAX_REMEMBERED) known.clear();
    if (css.length <= MAX_REMEMBERED_LENGTH) known.set(css, value);
  }
  return value;
}

/**
 * @internal What is behind a gradient or a pattern. Those stay live after they become a style, while C takes a copy; so
 * a context sends one again whenever its version has changed.
 */
export interface Brush {
  version: number;
  send(tape: CanvasTape, use: number): void;
}

let brushOfGradient: (value: object) => Brush | undefined;
let brushOfPattern: typeof brushOfGradient;

/** @internal */
export function brushOf(value: unknown): Brush | undefined {
  return isObject(value) ? (brushOfGradient(value) ?? brushOfPattern(value)) : undefined;
}

class GradientBrush implements Brush {
  readonly stops: { offset: number; css: string }[] = [];

  constructor(readonly fields: number[]) {}

  get version(): number {
    return this.stops.length;
  }

  send(tape: CanvasTape, use: number): void {
    const pairs = new Float64Array(2 * this.stops.length);
    this.stops.forEach(({ offset, css }, i) => {
      pairs[2 * i] = offset;
      pairs[2 * i + 1] = colorValue(css, tape.space);
    });
    tape.write(Op.SetGradient, tape.attach(pairs), use, ...this.fields);
  }
}

/**
 * The web's gradient, from a context. Any canvas may use it, and a new stop counts for later draws. It stays on the
 * JavaScript thread that made it, and the garbage collector frees it.
 */
export class CanvasGradient {
  readonly #brush: GradientBrush;

  /** @internal The fields are those of RelumeGradient, up to its stops. */
  constructor(key: typeof INTERNAL, fields: number[]) {
    requireInternal(key, 'a context');
    this.#brush = new GradientBrush(fields);
  }

  static {
    brushOfGradient = (value) => (#brush in value ? value.#brush : undefined);
  }

  addColorStop(offset: number, color: string): void {
    requireCount(arguments.length, 2, 'addColorStop');
    const stop = { offset: toFinite(offset, 'the offset'), css: toText(color) };
    if (stop.offset < 0 || stop.offset > 1) {
      throw new DOMException(`the offset must be from 0 to 1, not ${stop.offset}`, 'IndexSizeError');
    }
    if (colorValue(stop.css, 0) < 0) throw new DOMException(`'${stop.css}' is not a colour`, 'SyntaxError');
    if (this.#brush.stops.length === LIMITS.colorStops) {
      throw relumeError('ERR_LIMIT', `a gradient may have up to ${LIMITS.colorStops} stops`);
    }
    this.#brush.stops.push(stop);
  }
}

class PatternBrush implements Brush {
  version = 0;
  matrix = [1, 0, 0, 1, 0, 0];

  constructor(
    readonly image: Owned,
    readonly repeat: number,
  ) {}

  send(tape: CanvasTape, use: number): void {
    tape.write(Op.SetPattern, tape.attach(this.image), use, this.repeat, ...this.matrix);
  }
}

/**
 * The web's pattern, from createPattern. It keeps the pixels that its image had then, and any canvas may use it. It
 * stays on the JavaScript thread that made it, and the garbage collector frees it.
 */
export class CanvasPattern {
  readonly #brush: PatternBrush;

  /** Only Relume makes one. */
  constructor(...internal: never);
  /** @internal */
  constructor(key: typeof INTERNAL, image: Owned, repeat: number);
  constructor(key: typeof INTERNAL, image: Owned, repeat: number) {
    requireInternal(key, 'createPattern');
    this.#brush = new PatternBrush(image, repeat);
  }

  static {
    brushOfPattern = (value) => (#brush in value ? value.#brush : undefined);
  }

  setTransform(transform?: DOMMatrixInit): void {
    const matrix = matrixFrom2DInit(transform);
    if (!matrix.every(Number.isFinite)) return;
    this.#brush.matrix = matrix;
    this.#brush.version++;
  }
}

defineInterface(CanvasGradient, 'CanvasGradient');
defineInterface(CanvasPattern, 'CanvasPattern');
