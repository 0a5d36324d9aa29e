// Saving pixels as an image file.
import * as check from './check.js';
import type { Pixels } from './check.js';
import { native } from './native.js';
import { inTurn } from './work.js';

export type ImageFormat = 'png' | 'jpeg' | 'webp';

/** @internal In the order of RelumeImageFormat. */
export const FORMATS: ImageFormat[] = ['png', 'jpeg', 'webp'];

/** @internal A format and a quality, as C takes them. */
export function toEncoding(format: ImageFormat, quality?: number): [number, number] {
  return [
    check.choice(format, 'the format', FORMATS),
    quality === undefined ? 0 : check.positive(check.integer(quality, 'the quality'), 'the quality'),
  ];
}

/** @internal Nothing else may use the pixels afterwards. */
export function encodeOwnPixels(pixels: Pixels, encoding: [number, number]): Promise<Buffer> {
  return inTurn(() => native.encodeImage(pixels, ...encoding));
}

/**
 * `quality` is a whole number from 1 to 100, by default 90. PNG ignores it, and WebP is lossless at 100. JPEG has no
 * alpha: the picture is put on black. The pixels are the caller's again as soon as this returns.
 */
export async function encodeImage(pixels: Pixels, format: ImageFormat, quality?: number): Promise<Buffer> {
  const { data, width, height } = check.pixels(pixels);
  return encodeOwnPixels({ data: new Uint8Array(data), width, height }, toEncoding(format, quality));
}
