// ImageData.
import { types } from 'node:util';
import type { Pixels } from '../check.js';
import { relumeError } from '../errors.js';
import {
  COLOR_SPACES,
  defineInterface,
  isObject,
  requireCount,
  showInConsole,
  toChoice,
  toDictionary,
  type ColorSpace,
} from './idl.js';
import { LIMITS } from './native.js';

export interface ImageDataSettings {
  colorSpace?: ColorSpace;
  pixelFormat?: 'rgba-unorm8';
}

const MAX_AREA = LIMITS.side * LIMITS.side;

/** @internal The colour space that the settings ask for. */
export function spaceOfSettings(settings: unknown, fallback: number): number {
  if (settings === undefined) return fallback;
  const { colorSpace, pixelFormat = 'rgba-unorm8' } = toDictionary(settings, 'the settings');
  if (toChoice(pixelFormat, 'pixelFormat', ['rgba-unorm8', 'rgba-float16']) > 0) {
    throw relumeError('ERR_UNSUPPORTED', "the pixel format 'rgba-float16' is not supported");
  }
  return colorSpace === undefined ? fallback : toChoice(colorSpace, 'colorSpace', COLOR_SPACES);
}

function allocate(width: number, height: number): Uint8ClampedArray<ArrayBuffer> {
  if (width === 0 || height === 0 || (width | height) < 0) {
    throw new DOMException(`pixels cannot be ${width}x${height}`, 'IndexSizeError');
  }
  if (width * height > MAX_AREA) {
    // The standard asks for a RangeError.
    const error = new RangeError(`${width}x${height} pixels are too many; the limit is ${MAX_AREA}`);
    throw Object.assign(error, { code: 'ERR_LIMIT' });
  }
  return new Uint8ClampedArray(4 * width * height);
}

function countRows({ length }: Uint8ClampedArray, width: number, height: number | undefined): number {
  if (length === 0 || length % 4 !== 0) {
    throw new DOMException(`${length} bytes are not one or more whole pixels`, 'InvalidStateError');
  }
  const rows = length / 4 / width;
  if (!Number.isInteger(rows) || (height !== undefined && height >>> 0 !== rows)) {
    throw new DOMException(`${length} bytes are not ${height ?? 'whole'} rows of ${width} pixels`, 'IndexSizeError');
  }
  return rows;
}

/**
 * The web's ImageData: RGBA pixels with straight alpha, which the garbage collector frees. Relume copies them whenever
 * it is given them. To give them to another thread, send `data` and the size.
 */
export class ImageData {
  readonly #data: Uint8ClampedArray<ArrayBuffer>;
  readonly #width: number;
  readonly #height: number;
  readonly #space: number;

  constructor(width: number, height: number, settings?: ImageDataSettings);
  /** It uses the array itself, and not a copy. */
  constructor(data: Uint8ClampedArray, width: number, height?: number, settings?: ImageDataSettings);
  constructor(first: Uint8ClampedArray | number, second: number, third?: unknown, fourth?: ImageDataSettings) {
    requireCount(arguments.length, 2, 'ImageData');
    if (typeof first !== 'number' && types.isUint8ClampedArray(first)) {
      this.#data = first as Uint8ClampedArray<ArrayBuffer>;
      this.#width = second >>> 0;
      this.#space = spaceOfSettings(fourth, 0);
      this.#height = countRows(first, this.#width, third as number | undefined);
    } else {
      if (arguments.length > 3) throw new TypeError('the data must be a Uint8ClampedArray');
      this.#width = first >>> 0;
      this.#height = second >>> 0;
      this.#space = spaceOfSettings(third, 0);
      this.#data = allocate(this.#width, this.#height);
    }
  }

  get data(): Uint8ClampedArray<ArrayBuffer> {
    return this.#data;
  }

  get width(): number {
    return this.#width;
  }

  get height(): number {
    return this.#height;
  }

  get colorSpace(): ColorSpace {
    return COLOR_SPACES[this.#space];
  }

  get pixelFormat(): 'rgba-unorm8' {
    return 'rgba-unorm8';
  }
}

defineInterface(ImageData, 'ImageData');
showInConsole(ImageData, ['width', 'height', 'colorSpace', 'data']);

/** What the `canvas` package calls the constructor. */
export function createImageData(width: number, height: number): ImageData;
export function createImageData(data: Uint8ClampedArray, width: number, height?: number): ImageData;
export function createImageData(...values: unknown[]): ImageData {
  return new ImageData(...(values as [number, number]));
}

/** @internal An ImageData or other Pixels, as a plain copy of the fields, so that no getter can answer differently. */
export function toPixels(value: unknown): Pixels & { space: number } {
  const { data, width, height, colorSpace } = (isObject(value) ? value : {}) as Partial<ImageData>;
  const isBytes = types.isUint8ClampedArray(data) || types.isUint8Array(data);
  if (isBytes && Number.isInteger(width) && Number.isInteger(height) && width! > 0 && height! > 0) {
    if (data.length === 0) throw new DOMException("the pixels' buffer has been detached", 'InvalidStateError');
    const space = Math.max(COLOR_SPACES.indexOf(colorSpace!), 0);
    if (data.length === 4 * width! * height!) return { data, width: width!, height: height!, space };
  }
  throw new TypeError('the pixels must be an ImageData, or have its width, height and bytes of data');
}
