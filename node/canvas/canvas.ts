// Canvas: its size, its context, and the ways to get its drawing out.
import { Readable } from 'node:stream';
import * as check from '../check.js';
import type { Pixels } from '../check.js';
import { encodeOwnPixels, FORMATS, toEncoding, type ImageFormat } from '../encode.js';
import { callApplication, relumeError, type RelumeError } from '../errors.js';
import { INTERNAL } from '../internal.js';
import { CkPicture } from '../picture.js';
import { CanvasRenderingContext2D, type ContextSettings } from './context.js';
import {
  COLOR_SPACES,
  defineInterface,
  isObject,
  requireCount,
  showInConsole,
  toChoice,
  toDictionary,
  toText,
} from './idl.js';
import { native } from './native.js';
import { Recorder } from './recorder.js';
import { AS_SOURCE, type Source } from './sources.js';

export type MimeType = `image/${ImageFormat}`;

/** A number is from 1 to 100. In an object it may also be from 0 to 1, as the `canvas` package has it. */
export type Quality = number | { quality?: number };

type Callback<Result> = (error: RelumeError | null, result?: Result) => void;

const [DEFAULT_WIDTH, DEFAULT_HEIGHT] = [300, 150];
const MIME_TYPES = FORMATS.map((format) => `image/${format}`);

function toFirstSide(value: number, name: string): number {
  const side = Math.trunc(value);
  if (!(side >= 0)) throw check.invalid(name, 'a number that is not negative', value);
  return side;
}

/** As an element's attribute, except that a side too long for it goes on to be refused. */
function toSide(value: number, fallback: number): number {
  const side = Math.trunc(value);
  return !Number.isFinite(side) ? 0 : side < 0 ? fallback : Math.min(side, 2 ** 31 - 1) | 0;
}

function toSettings(options: unknown): Required<ContextSettings> {
  const { alpha, colorSpace, desynchronized, willReadFrequently } = isObject(options)
    ? (options as ContextSettings)
    : {};
  return {
    alpha: alpha === undefined || Boolean(alpha),
    colorSpace: COLOR_SPACES[colorSpace === undefined ? 0 : toChoice(colorSpace, 'colorSpace', COLOR_SPACES)],
    colorType: 'unorm8',
    desynchronized: Boolean(desynchronized),
    willReadFrequently: Boolean(willReadFrequently),
  };
}

/** The web takes a type that it does not know for PNG. */
function webFormat(type: unknown): ImageFormat {
  return FORMATS[MIME_TYPES.indexOf(toText(type).toLowerCase())] ?? 'png';
}

/** And it ignores a quality that is out of range. */
function webQuality(quality: unknown): number | undefined {
  return typeof quality === 'number' && quality >= 0 && quality <= 1
    ? Math.max(Math.round(quality * 100), 1)
    : undefined;
}

function packageQuality(quality: Quality | undefined): number | undefined {
  if (isObject(quality)) return webQuality(quality.quality) ?? quality.quality;
  return quality !== undefined && quality > 0 && quality < 1 ? webQuality(quality) : quality;
}

function packageFormat(type: unknown = 'image/png'): ImageFormat {
  return FORMATS[check.choice(type, 'the type', MIME_TYPES)];
}

function toDataUrl(format: ImageFormat, file: Buffer): string {
  return `data:image/${format};base64,${file.toString('base64')}`;
}

function toPremultipliedBgra(pixels: Buffer): Buffer {
  for (let at = 0; at < pixels.length; at += 4) {
    const [red, alpha] = [pixels[at], pixels[at + 3] / 255];
    pixels[at] = pixels[at + 2] * alpha + 0.5;
    pixels[at + 1] = pixels[at + 1] * alpha + 0.5;
    pixels[at + 2] = red * alpha + 0.5;
  }
  return pixels;
}

function callBack<Result>(callback: Callback<Result>, promise: Promise<Result>): void {
  promise.then(
    (result) => callApplication(() => callback(null, result)),
    (error: RelumeError) => callApplication(() => callback(error)),
  );
}

/**
 * The web's canvas, as a recorder: it rasterises only when pixels are asked for, and needs no host. It stays on the
 * JavaScript thread that made it, and the garbage collector frees it. docs/canvas.md says how long its drawing stays
 * vector.
 */
export class Canvas {
  readonly #recorder: Recorder;
  #context: CanvasRenderingContext2D | undefined;
  #source: Source | undefined;

  /** With a third argument, other packages make a PDF or SVG canvas. */
  constructor(width = DEFAULT_WIDTH, height = DEFAULT_HEIGHT, kind?: 'image') {
    if (/^(?:pdf|svg)$/i.test(String(kind))) {
      throw relumeError('ERR_UNSUPPORTED', 'a canvas gives pixels and pictures, and cannot make PDF or SVG');
    }
    this.#recorder = new Recorder(toFirstSide(width, 'the width'), toFirstSide(height, 'the height'));
  }

  /** Setting either side, even to what it is, erases the drawing and resets the context. */
  get width(): number {
    return this.#recorder.width;
  }
  set width(value: number) {
    this.#resize(toSide(value, DEFAULT_WIDTH), this.#recorder.height);
  }

  get height(): number {
    return this.#recorder.height;
  }
  set height(value: number) {
    this.#resize(this.#recorder.width, toSide(value, DEFAULT_HEIGHT));
  }

  #resize(width: number, height: number): void {
    this.#recorder.resize(width, height);
    this.#source = undefined;
  }

  /** There is one context, and only the first call's settings count. */
  getContext(kind: '2d', settings?: ContextSettings): CanvasRenderingContext2D;
  getContext(kind: string, settings?: ContextSettings): CanvasRenderingContext2D | null;
  getContext(kind: string, settings?: unknown): CanvasRenderingContext2D | null {
    requireCount(arguments.length, 1, 'getContext');
    if (toText(kind) !== '2d') return null;
    const chosen = this.#context ? undefined : toSettings(settings);
    if (chosen && !this.#context) {
      this.#recorder.configure(!chosen.alpha, COLOR_SPACES.indexOf(chosen.colorSpace));
      this.#source = undefined;
      this.#context = new CanvasRenderingContext2D(INTERNAL, this, this.#recorder, chosen);
    }
    return this.#context!;
  }

  /** What has been drawn so far, without rasterising it. */
  toPicture(): CkPicture {
    return new CkPicture(INTERNAL, native.toPicture(this.#recorder.tape.flush()));
  }

  #readPixels(): Pixels {
    const { width, height, tape } = this.#recorder;
    const data = new Uint8ClampedArray(4 * width * height);
    native.readCanvas(tape.flush(), data, 0, 0, width, height, 0);
    return { data, width, height };
  }

  /** All its pixels as sRGB RGBA, with straight alpha. */
  data(): Buffer {
    return Buffer.from(this.#readPixels().data.buffer);
  }

  /** An image file, made on the caller's thread. */
  encodeSync(format: ImageFormat, quality?: Quality): Buffer {
    const encoding = toEncoding(format, packageQuality(quality));
    return native.encodeCanvas(this.#recorder.tape.flush(), ...encoding);
  }

  /** The drawing as it is now. It is rasterised before this returns, and encoded on another thread. */
  async encode(format: ImageFormat, quality?: Quality): Promise<Buffer> {
    const encoding = toEncoding(format, packageQuality(quality));
    return encodeOwnPixels(this.#readPixels(), encoding);
  }

  /** An image file, by default a PNG. 'raw' gives premultiplied BGRA, as the `canvas` package does. */
  toBuffer(type?: MimeType | 'raw', quality?: Quality): Buffer;
  /** The same, encoded on another thread. */
  toBuffer(callback: Callback<Buffer>, type?: MimeType, quality?: Quality): void;
  toBuffer(first?: unknown, second?: unknown, third?: Quality): Buffer | undefined {
    if (first === 'raw') return toPremultipliedBgra(this.data());
    if (typeof first !== 'function') return this.encodeSync(packageFormat(first), second as Quality);
    callBack(first as Callback<Buffer>, this.encode(packageFormat(second), third));
  }

  /** As in the `canvas` package. The file is made before this returns. */
  createPNGStream(): Readable {
    return Readable.from(this.encodeSync('png'));
  }

  /** As createPNGStream. The quality is from 0 to 1, or from 1 to 100. */
  createJPEGStream(options?: { quality?: number }): Readable {
    return Readable.from(this.encodeSync('jpeg', options));
  }

  /** The quality is the web's, from 0 to 1. An unknown type gives PNG. */
  toDataURL(type?: string, quality?: number): string;
  toDataURL(...values: [...options: (string | Quality)[], callback: Callback<string>]): void;
  toDataURL(...values: unknown[]): string | undefined {
    const callback = typeof values.at(-1) === 'function' && (values.pop() as Callback<string>);
    const [type, quality] = values as [string?, Quality?];
    if (callback) {
      return void callBack(callback, this.toDataURLAsync(type, isObject(quality) ? quality.quality : quality));
    }
    const format = webFormat(type);
    return this.#recorder.isEmpty ? 'data:,' : toDataUrl(format, this.encodeSync(format, webQuality(quality)));
  }

  /** toDataURL, encoded on another thread. */
  async toDataURLAsync(type = 'image/png', quality?: number): Promise<string> {
    const format = webFormat(type);
    return this.#recorder.isEmpty ? 'data:,' : toDataUrl(format, await this.encode(format, webQuality(quality)));
  }

  /** As an OffscreenCanvas's. The quality is from 0 to 1. */
  async convertToBlob(options?: { type?: string; quality?: number }): Promise<Blob> {
    const { type, quality } = toDictionary(options, 'the options');
    if (this.#recorder.isEmpty) throw new DOMException('the canvas has no pixels', 'IndexSizeError');
    const format = webFormat(type);
    return new Blob([await this.encode(format, webQuality(quality))], { type: `image/${format}` });
  }

  /** The quality is from 0 to 1. The callback gets null if no file can be made. */
  toBlob(callback: (blob: Blob | null) => void, type?: string, quality?: number): void {
    if (typeof callback !== 'function') throw new TypeError('toBlob needs a callback');
    const deliver = (blob: Blob | null) => callApplication(() => callback(blob));
    this.convertToBlob({ type, quality }).then(deliver, () => deliver(null));
  }

  /** @internal */
  [AS_SOURCE](): Source {
    const { width, height, tape, isEmpty } = this.#recorder;
    if (isEmpty) throw new DOMException(`a canvas of ${width}x${height} has no pixels to draw`, 'InvalidStateError');
    return (this.#source ??= { owned: tape.source, width, height, isCanvas: true });
  }
}

defineInterface(Canvas, 'HTMLCanvasElement');
showInConsole(Canvas, ['width', 'height']);

/** The same as `new Canvas`. By default it is 300 by 150 pixels. */
export function createCanvas(width?: number, height?: number, kind?: 'image'): Canvas {
  return new Canvas(width, height, kind);
}
