// TextMetrics.
import type { INTERNAL } from '../internal.js';
import { defineInterface, requireInternal, showInConsole } from './idl.js';

/** In the order of RelumeTextMetrics. */
const NAMES = [
  'width',
  'actualBoundingBoxLeft',
  'actualBoundingBoxRight',
  'actualBoundingBoxAscent',
  'actualBoundingBoxDescent',
  'fontBoundingBoxAscent',
  'fontBoundingBoxDescent',
  'emHeightAscent',
  'emHeightDescent',
  'hangingBaseline',
  'alphabeticBaseline',
  'ideographicBaseline',
];

/** The web's TextMetrics, from measureText: a plain value, in pixels. */
export class TextMetrics {
  readonly #values: number[] = [];
  declare readonly width: number;
  declare readonly actualBoundingBoxLeft: number;
  declare readonly actualBoundingBoxRight: number;
  declare readonly actualBoundingBoxAscent: number;
  declare readonly actualBoundingBoxDescent: number;
  declare readonly fontBoundingBoxAscent: number;
  declare readonly fontBoundingBoxDescent: number;
  declare readonly emHeightAscent: number;
  declare readonly emHeightDescent: number;
  declare readonly hangingBaseline: number;
  declare readonly alphabeticBaseline: number;
  declare readonly ideographicBaseline: number;

  /** Only Relume makes one. */
  constructor(...internal: never);
  /** @internal */
  constructor(key: typeof INTERNAL, values: Float64Array);
  constructor(key: typeof INTERNAL, values: Float64Array) {
    requireInternal(key, 'measureText');
    for (let i = 0; i < NAMES.length; i++) this.#values.push(values[i]);
  }

  static {
    NAMES.forEach((name, place) => {
      function get(this: TextMetrics): number {
        return this.#values[place];
      }
      Object.defineProperty(this.prototype, name, { get, configurable: true });
    });
  }
}

defineInterface(TextMetrics, 'TextMetrics');
showInConsole(TextMetrics, NAMES);
