// DOMMatrix and DOMMatrixReadOnly, of Geometry Interfaces.
import { DOMPoint } from './dom-point.js';
import { defineAttribute, defineInterface, showInConsole } from './idl.js';
import * as math from './matrix-values.js';
import { type DOMMatrixInit, type DOMPointInit, type Matrix, toNumber } from './matrix-values.js';
import { parseTransformList } from './transform-list.js';

export type { DOMMatrixInit };

const MATRIX = Symbol('matrix');

function fromNumbers(numbers: Iterable<unknown>): Matrix {
  const values = Array.from(numbers, toNumber);
  if (values.length === 6) return math.fromSix(values);
  if (values.length === 16) return { values, is2D: false };
  throw new TypeError(`a matrix takes 6 or 16 numbers, and not ${values.length}`);
}

function fromTypedArray(array: Float32Array | Float64Array, type: string): Matrix {
  if (!ArrayBuffer.isView(array) || array[Symbol.toStringTag] !== type)
    throw new TypeError(`the numbers must be in a ${type}`);
  return fromNumbers(array);
}

function assign<Target extends DOMMatrixReadOnly>(target: Target, matrix: Matrix): Target {
  target[MATRIX] = matrix;
  return target;
}

function append<Target extends DOMMatrix>(target: Target, ...matrices: Matrix[]): Target {
  return assign(target, matrices.reduce(math.multiply, target[MATRIX]));
}

function copyOf({ [MATRIX]: { values, is2D } }: DOMMatrixReadOnly): DOMMatrix {
  return assign(new DOMMatrix(), { values: [...values], is2D });
}

/** The web's DOMMatrixReadOnly: a plain value, whose methods give new matrices. Angles are in degrees. */
export class DOMMatrixReadOnly {
  /** @internal */
  [MATRIX]: Matrix;
  declare readonly a: number;
  declare readonly b: number;
  declare readonly c: number;
  declare readonly d: number;
  declare readonly e: number;
  declare readonly f: number;
  declare readonly m11: number;
  declare readonly m12: number;
  declare readonly m13: number;
  declare readonly m14: number;
  declare readonly m21: number;
  declare readonly m22: number;
  declare readonly m23: number;
  declare readonly m24: number;
  declare readonly m31: number;
  declare readonly m32: number;
  declare readonly m33: number;
  declare readonly m34: number;
  declare readonly m41: number;
  declare readonly m42: number;
  declare readonly m43: number;
  declare readonly m44: number;

  /** Takes a CSS transform list, the six numbers a to f, or all sixteen column by column. */
  constructor(init: string | Iterable<number> = math.IDENTITY) {
    if (init === math.IDENTITY) this[MATRIX] = math.identity();
    else if (typeof init === 'object' && init?.[Symbol.iterator]) this[MATRIX] = fromNumbers(init);
    else this[MATRIX] = parseTransformList(`${init as string}`);
  }

  static fromMatrix(other?: DOMMatrixInit): DOMMatrixReadOnly {
    return assign(new DOMMatrixReadOnly(), math.matrixFromInit(other));
  }

  static fromFloat32Array(array: Float32Array): DOMMatrixReadOnly {
    return assign(new DOMMatrixReadOnly(), fromTypedArray(array, 'Float32Array'));
  }

  static fromFloat64Array(array: Float64Array): DOMMatrixReadOnly {
    return assign(new DOMMatrixReadOnly(), fromTypedArray(array, 'Float64Array'));
  }

  get is2D(): boolean {
    return this[MATRIX].is2D;
  }

  get isIdentity(): boolean {
    return this[MATRIX].values.every((value, place) => value === math.IDENTITY[place]);
  }

  translate(x?: number, y?: number, z?: number): DOMMatrix {
    return copyOf(this).translateSelf(x, y, z);
  }

  scale(x?: number, y?: number, z?: number, originX?: number, originY?: number, originZ?: number): DOMMatrix {
    return copyOf(this).scaleSelf(x, y, z, originX, originY, originZ);
  }

  scaleNonUniform(x = 1, y = 1): DOMMatrix {
    return copyOf(this).scaleSelf(x, y);
  }

  scale3d(scale?: number, originX?: number, originY?: number, originZ?: number): DOMMatrix {
    return copyOf(this).scale3dSelf(scale, originX, originY, originZ);
  }

  rotate(aboutX?: number, aboutY?: number, aboutZ?: number): DOMMatrix {
    return copyOf(this).rotateSelf(aboutX, aboutY, aboutZ);
  }

  rotateFromVector(x?: number, y?: number): DOMMatrix {
    return copyOf(this).rotateFromVectorSelf(x, y);
  }

  rotateAxisAngle(x?: number, y?: number, z?: number, angle?: number): DOMMatrix {
    return copyOf(this).rotateAxisAngleSelf(x, y, z, angle);
  }

  skewX(angle?: number): DOMMatrix {
    return copyOf(this).skewXSelf(angle);
  }

  skewY(angle?: number): DOMMatrix {
    return copyOf(this).skewYSelf(angle);
  }

  multiply(other?: DOMMatrixInit): DOMMatrix {
    return copyOf(this).multiplySelf(other);
  }

  flipX(): DOMMatrix {
    return copyOf(this).scaleSelf(-1, 1);
  }

  flipY(): DOMMatrix {
    return copyOf(this).scaleSelf(1, -1);
  }

  inverse(): DOMMatrix {
    return copyOf(this).invertSelf();
  }

  transformPoint(point?: DOMPointInit): DOMPoint {
    return new DOMPoint(...math.transform(this[MATRIX], math.pointFromInit(point)));
  }

  toFloat32Array(): Float32Array {
    return new Float32Array(this[MATRIX].values);
  }

  toFloat64Array(): Float64Array {
    return new Float64Array(this[MATRIX].values);
  }

  toJSON(): Required<DOMMatrixInit> & { isIdentity: boolean } {
    const elements = Object.fromEntries([...math.LETTERS, ...math.ELEMENTS].map((name) => [name, this[name]]));
    return { ...(elements as Record<math.ElementName, number>), is2D: this.is2D, isIdentity: this.isIdentity };
  }

  toString(): string {
    const { values, is2D } = this[MATRIX];
    if (!values.every(Number.isFinite))
      throw new DOMException('CSS cannot write a matrix that is not finite', 'InvalidStateError');
    if (is2D) return `matrix(${math.LETTER_PLACES.map((place) => values[place]).join(', ')})`;
    return `matrix3d(${values.join(', ')})`;
  }
}

/** The web's DOMMatrix. Its elements may be set, and the methods that end in Self change it in place. */
export class DOMMatrix extends DOMMatrixReadOnly {
  declare a: number;
  declare b: number;
  declare c: number;
  declare d: number;
  declare e: number;
  declare f: number;
  declare m11: number;
  declare m12: number;
  declare m13: number;
  declare m14: number;
  declare m21: number;
  declare m22: number;
  declare m23: number;
  declare m24: number;
  declare m31: number;
  declare m32: number;
  declare m33: number;
  declare m34: number;
  declare m41: number;
  declare m42: number;
  declare m43: number;
  declare m44: number;

  static override fromMatrix(other?: DOMMatrixInit): DOMMatrix {
    return assign(new DOMMatrix(), math.matrixFromInit(other));
  }

  static override fromFloat32Array(array: Float32Array): DOMMatrix {
    return assign(new DOMMatrix(), fromTypedArray(array, 'Float32Array'));
  }

  static override fromFloat64Array(array: Float64Array): DOMMatrix {
    return assign(new DOMMatrix(), fromTypedArray(array, 'Float64Array'));
  }

  multiplySelf(other?: DOMMatrixInit): this {
    return append(this, math.matrixFromInit(other));
  }

  preMultiplySelf(other?: DOMMatrixInit): this {
    return assign(this, math.multiply(math.matrixFromInit(other), this[MATRIX]));
  }

  translateSelf(x = 0, y = 0, z = 0): this {
    return append(this, math.translation(toNumber(x), toNumber(y), toNumber(z)));
  }

  scaleSelf(x = 1, y = x, z = 1, originX = 0, originY = 0, originZ = 0): this {
    const scaling = math.scaling(toNumber(x), toNumber(y), toNumber(z));
    const [left, top, front] = [originX, originY, originZ].map(toNumber);
    if (left === 0 && top === 0 && front === 0) return append(this, scaling);
    return append(this, math.translation(left, top, front), scaling, math.translation(-left, -top, -front));
  }

  scale3dSelf(scale = 1, originX?: number, originY?: number, originZ?: number): this {
    return this.scaleSelf(scale, scale, scale, originX, originY, originZ);
  }

  /** One angle alone turns about z. */
  rotateSelf(aboutX = 0, aboutY?: number, aboutZ?: number): this {
    const isFlat = aboutY === undefined && aboutZ === undefined;
    const [x, y, z] = (isFlat ? [0, 0, aboutX] : [aboutX, aboutY ?? 0, aboutZ ?? 0]).map(toNumber);
    append(this, math.rotation(0, 0, 1, z));
    if (y !== 0) append(this, math.rotation(0, 1, 0, y));
    return x !== 0 ? append(this, math.rotation(1, 0, 0, x)) : this;
  }

  rotateFromVectorSelf(x = 0, y = 0): this {
    // Adding zero keeps the vector (-0, 0) from pointing backwards.
    return this.rotateSelf((Math.atan2(toNumber(y), toNumber(x) + 0) * 180) / Math.PI);
  }

  rotateAxisAngleSelf(x = 0, y = 0, z = 0, angle = 0): this {
    return append(this, math.rotation(toNumber(x), toNumber(y), toNumber(z), toNumber(angle)));
  }

  skewXSelf(angle = 0): this {
    return append(this, math.skew(toNumber(angle), 0));
  }

  skewYSelf(angle = 0): this {
    return append(this, math.skew(0, toNumber(angle)));
  }

  invertSelf(): this {
    return assign(this, math.invert(this[MATRIX]));
  }

  setMatrixValue(transformList: string): this {
    return assign(this, parseTransformList(`${transformList}`));
  }
}

function defineElement(name: string, place: number): void {
  function get(this: DOMMatrixReadOnly): number {
    return this[MATRIX].values[place];
  }
  function set(this: DOMMatrix, value: unknown): void {
    const number = toNumber(value);
    this[MATRIX].values[place] = number;
    this[MATRIX].is2D &&= math.isFlat(number, place);
  }
  defineAttribute([DOMMatrixReadOnly, DOMMatrix], name, get, set);
}

math.LETTERS.forEach((name, index) => defineElement(name, math.LETTER_PLACES[index]));
math.ELEMENTS.forEach(defineElement);

for (const each of [DOMMatrixReadOnly, DOMMatrix]) {
  defineInterface(each, each.name);
  showInConsole(each, [...math.LETTERS, ...math.ELEMENTS, 'is2D']);
}
