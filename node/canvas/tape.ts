// Calls as numbers in a typed array, which cross into C together.
import { relumeError, type RelumeError } from '../errors.js';
import { LIMITS, native, type Attachment, type Owned } from './native.js';

/** addon/canvas_replay.c has the same codes. */
export const enum Op {
  MoveTo, // x, y
  LineTo, // x, y
  QuadraticTo, // two points
  CubicTo, // three points
  ClosePath,
  ArcTo, // two points, radius
  Arc, // x, y, radius, two angles, whether counterclockwise
  Ellipse, // x, y, two radii, rotation, two angles, whether counterclockwise
  Rect, // x, y, width, height
  RoundRect, // the same, then x and y of four radii

  BeginPath,
  Save,
  Restore,
  Reset,
  Resize, // width, height
  Transform, // a, b, c, d, e, f
  SetTransform, // the same
  Rotate, // angle
  Set, // RelumeSetting, value
  SetColor, // RelumeUse, 0xRRGGBBAA
  SetShadowColor, // 0xRRGGBBAA
  FillRect, // x, y, width, height
  StrokeRect, // the same
  ClearRect, // the same

  // These begin with the index of what is in brackets.
  SetString, // [value], RelumeStringSetting
  SetDashes, // [lengths]
  SetGradient, // [offsets and colours], RelumeUse, then the fields of RelumeGradient up to its stops
  SetPattern, // [image], RelumeUse, RelumeRepeat, a to f
  Fill, // [path, or -1 for the context's own], RelumeFillRule
  Stroke, // [likewise]
  Clip, // as Fill
  Text, // [text], RelumeUse, x, y, the most width
  Image, // [image or canvas], the place's rectangle
  ImagePart, // the same, then the source's
  Pixels, // [pixels], RelumeColorSpace, x, y, the part's rectangle
}

/** A call's first number is its code, plus this times the count of the numbers that follow. */
const PER_NUMBER = 64;
const LONGEST_CALL = 13;

/**
 * The values must be numbers already: converting one could run the application's code in the middle of a call. The
 * calls that come by the thousand have methods of a fixed length, which make no array.
 */
export abstract class Tape {
  protected abstract numbers: Float64Array;

  /** Makes room for so many numbers, and gives their place. */
  protected abstract take(count: number): number;

  protected begin(op: Op, count: number): number {
    const at = this.take(1 + count);
    this.numbers[at] = op + PER_NUMBER * count;
    return at + 1;
  }

  write(op: Op, ...values: number[]): void {
    const at = this.begin(op, values.length);
    for (let i = 0; i < values.length; i++) this.numbers[at + i] = values[i];
  }

  writeTwo(op: Op, a: number, b: number): void {
    this.putTwo(this.begin(op, 2), a, b);
  }

  writeFour(op: Op, a: number, b: number, c: number, d: number): void {
    this.putFour(this.begin(op, 4), a, b, c, d);
  }

  writeSix(op: Op, a: number, b: number, c: number, d: number, e: number, f: number): void {
    const at = this.begin(op, 6);
    this.putFour(at, a, b, c, d);
    this.putTwo(at + 4, e, f);
  }

  protected putTwo(at: number, a: number, b: number): void {
    const { numbers } = this;
    numbers[at] = a;
    numbers[at + 1] = b;
  }

  putFour(at: number, a: number, b: number, c: number, d: number): void {
    const { numbers } = this;
    numbers[at] = a;
    numbers[at + 1] = b;
    numbers[at + 2] = c;
    numbers[at + 3] = d;
  }
}

const NO_NUMBERS = new Float64Array(0);
/** No call that adds a point takes more than three numbers for it, unless it is degenerate. */
const MAX_PATH_NUMBERS = 4 * LIMITS.pathPoints;

/** A Path2D's calls. They stay in the engine's memory, so the garbage collector can free them at any time. */
export class PathTape extends Tape {
  protected numbers: Float64Array = NO_NUMBERS;
  #length = 0;
  #snapshot: Float64Array = NO_NUMBERS;

  #reserve(count: number): void {
    const needed = this.#length + count;
    if (needed > MAX_PATH_NUMBERS) {
      throw relumeError('ERR_LIMIT', `the path has more than ${LIMITS.pathPoints} points; draw it in parts`);
    }
    const grown = new Float64Array(Math.min(Math.max(needed, 2 * this.#length, 32), MAX_PATH_NUMBERS));
    grown.set(this.snapshot());
    this.numbers = grown;
  }

  protected take(count: number): number {
    if (this.#length + count > this.numbers.length) this.#reserve(count);
    return (this.#length += count) - count;
  }

  append(snapshot: Float64Array): void {
    if (this.#length === 0) {
      // It has no room to spare, so the next write leaves it for a copy.
      this.numbers = this.#snapshot = snapshot;
    } else {
      if (this.#length + snapshot.length > this.numbers.length) this.#reserve(snapshot.length);
      this.numbers.set(snapshot, this.#length);
    }
    this.#length += snapshot.length;
  }

  /** Calls are only ever added, so it needs no copy to stay as it is. */
  snapshot(): Float64Array {
    if (this.#snapshot.length !== this.#length) this.#snapshot = this.numbers.subarray(0, this.#length);
    return this.#snapshot;
  }
}

/** What waits in a batch cannot be freed, and an image may be large. */
const MAX_ATTACHMENTS = 8;

/**
 * All canvases share one batch, which holds the calls of one at a time. So their calls keep their order, and a canvas
 * that is drawn into another is seen as it was at that moment.
 */
const batch = {
  numbers: new Float64Array(4096),
  length: 0,
  attachments: new Array<Attachment | undefined>(MAX_ATTACHMENTS).fill(undefined),
  attached: 0,
  writer: undefined as CanvasTape | undefined,
};

export class CanvasTape extends Tape {
  protected numbers = batch.numbers;
  readonly #canvas: Owned;
  #failure: RelumeError | undefined;

  constructor(
    width: number,
    height: number,
    isOpaque = false,
    readonly space = 0,
  ) {
    super();
    this.#canvas = native.createCanvas(width, height, +isOpaque, space);
  }

  /** A failure waits for the canvas that it belongs to. */
  static #run(): void {
    const { writer, length, attachments, attached } = batch;
    if (!writer) return;
    batch.writer = undefined;
    batch.length = batch.attached = 0;
    const failure = native.replay(writer.#canvas, batch.numbers, length, attachments);
    writer.#failure ??= failure;
    for (let i = 0; i < attached; i++) attachments[i] = undefined;
  }

  #startBatch(): void {
    CanvasTape.#run();
    batch.writer = this;
  }

  #hasRoom(): boolean {
    return batch.writer === this && batch.length + LONGEST_CALL <= batch.numbers.length;
  }

  protected take(count: number): number {
    if (!this.#hasRoom()) this.#startBatch();
    return (batch.length += count) - count;
  }

  /** Gives the place for the source's rectangle, if the call has one. */
  writeImage(op: Op, image: Owned, x: number, y: number, width: number, height: number): number {
    const index = this.attach(image);
    const at = this.begin(op, op === Op.Image ? 5 : 9);
    this.numbers[at] = index;
    this.putFour(at + 1, x, y, width, height);
    return at + 5;
  }

  /** Gives the index that the very next write is to begin with. */
  attach(attachment: Attachment): number {
    if (!this.#hasRoom() || batch.attached === MAX_ATTACHMENTS) this.#startBatch();
    if (batch.attached === 0 || batch.attachments[batch.attached - 1] !== attachment) {
      batch.attachments[batch.attached++] = attachment;
    }
    return batch.attached - 1;
  }

  /** For another canvas's call, which runs after all that this one has been given. */
  get source(): Owned {
    return this.#canvas;
  }

  /** Runs what waits, throws the first failure since the last flush, and gives the native canvas. */
  flush(): Owned {
    CanvasTape.#run();
    const failure = this.#failure;
    this.#failure = undefined;
    if (failure) throw failure;
    return this.#canvas;
  }
}
