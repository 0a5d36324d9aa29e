// The arithmetic under DOMMatrix and DOMPoint, and the reading of the dictionaries that stand for them.
import { toDictionary } from './idl.js';

/** The elements in the order m11, m12, m13, m14, m21 and so on, which is column by column. */
export interface Matrix {
  values: number[];
  is2D: boolean;
}

export type Six = [number, number, number, number, number, number];
export type Four = [number, number, number, number];

export const LETTERS = ['a', 'b', 'c', 'd', 'e', 'f'] as const;
/** Where the letters are among the elements. */
export const LETTER_PLACES = [0, 1, 4, 5, 12, 13];
// prettier-ignore
export const ELEMENTS = [
  'm11', 'm12', 'm13', 'm14', 'm21', 'm22', 'm23', 'm24', 'm31', 'm32', 'm33', 'm34', 'm41', 'm42', 'm43', 'm44',
] as const;
export const IDENTITY: readonly number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export type ElementName = (typeof LETTERS)[number] | (typeof ELEMENTS)[number];
export type DOMMatrixInit = Partial<Record<ElementName, number>> & { is2D?: boolean };
export type DOMPointInit = Partial<Record<'x' | 'y' | 'z' | 'w', number>>;

/** As Web IDL converts, which unlike `Number` refuses a BigInt. */
export function toNumber(value: unknown): number {
  return +(value as number);
}

function member<Fallback>(dictionary: Record<string, unknown>, name: string, fallback: Fallback): number | Fallback {
  const value = dictionary[name];
  return value === undefined ? fallback : toNumber(value);
}

/** Whether an element with this value keeps a matrix in the plane. */
export function isFlat(value: number, place: number): boolean {
  return value === IDENTITY[place] || LETTER_PLACES.includes(place);
}

export function fromSix([a, b, c, d, e, f]: ArrayLike<number> & Iterable<number>): Matrix {
  return { values: [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1], is2D: true };
}

export function identity(): Matrix {
  return { values: [...IDENTITY], is2D: true };
}

/** Validates and fixes up a DOMMatrix2DInit, and gives its a to f. */
export function matrixFrom2DInit(init: unknown): Six {
  const dictionary = toDictionary(init, 'a matrix');
  const letters = LETTERS.map((name) => member(dictionary, name, undefined));
  return LETTER_PLACES.map((place, index) => {
    const letter = letters[index] ?? IDENTITY[place];
    const element = member(dictionary, ELEMENTS[place], letter);
    if (letters[index] !== undefined && letter !== element && !Object.is(letter, element))
      throw new TypeError(`the matrix's ${LETTERS[index]} and ${ELEMENTS[place]} are the same element, and must agree`);
    return element;
  }) as Six;
}

export function matrixFromInit(init: unknown): Matrix {
  const dictionary = toDictionary(init, 'a matrix');
  const flat = fromSix(matrixFrom2DInit(dictionary));
  const values = flat.values.map((value, place) =>
    LETTER_PLACES.includes(place) ? value : member(dictionary, ELEMENTS[place], value),
  );
  const fitsPlane = values.every(isFlat);
  const is2D = dictionary.is2D === undefined ? fitsPlane : Boolean(dictionary.is2D);
  if (is2D && !fitsPlane) throw new TypeError('the matrix has is2D set, and an element that leaves the plane');
  return is2D ? flat : { values, is2D };
}

export function pointFromInit(init: unknown): Four {
  const dictionary = toDictionary(init, 'a point');
  const w = member(dictionary, 'w', 1);
  return [member(dictionary, 'x', 0), member(dictionary, 'y', 0), member(dictionary, 'z', 0), w];
}

export function transform({ values: m, is2D }: Matrix, [x, y, z, w]: readonly number[]): Four {
  if (is2D) return [m[0] * x + m[4] * y + m[12] * w, m[1] * x + m[5] * y + m[13] * w, z, w];
  return [0, 1, 2, 3].map((row) => m[row] * x + m[4 + row] * y + m[8 + row] * z + m[12 + row] * w) as Four;
}

/** The matrix that applies `inner` first. */
export function multiply(outer: Matrix, inner: Matrix): Matrix {
  if (outer.is2D && inner.is2D) {
    const [a, b, , , c, d, , , , , , , e, f] = outer.values;
    const m = inner.values;
    // prettier-ignore
    return fromSix([
      a * m[0] + c * m[1], b * m[0] + d * m[1],
      a * m[4] + c * m[5], b * m[4] + d * m[5],
      a * m[12] + c * m[13] + e, b * m[12] + d * m[13] + f,
    ]);
  }
  return { values: [0, 4, 8, 12].flatMap((at) => transform(outer, inner.values.slice(at, at + 4))), is2D: false };
}

function cofactor(values: number[], place: number): number {
  const [column, row] = [place >> 2, place & 3];
  const [a, b, c, d, e, f, g, h, i] = values.filter((_, other) => other >> 2 !== column && (other & 3) !== row);
  return ((column + row) % 2 ? -1 : 1) * (a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g));
}

/** One that has no inverse gives NaN throughout. */
export function invert({ values, is2D }: Matrix): Matrix {
  const [a, b, , , c, d, , , , , , , e, f] = values;
  const determinant = is2D ? a * d - b * c : [0, 1, 2, 3].reduce((sum, i) => sum + values[i] * cofactor(values, i), 0);
  if (!determinant || !values.every(Number.isFinite)) return { values: values.map(() => NaN), is2D: false };
  // Adding zero turns a negative zero into a plain one.
  const divide = (value: number) => value / determinant + 0;
  if (is2D) return fromSix([d, -b, -c, a, c * f - d * e, b * e - a * f].map(divide));
  return { values: values.map((_, place) => divide(cofactor(values, (place & 3) * 4 + (place >> 2)))), is2D };
}

export function translation(x: number, y: number, z: number): Matrix {
  return { values: [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1], is2D: z === 0 };
}

export function scaling(x: number, y: number, z: number): Matrix {
  return { values: [x, 0, 0, 0, 0, y, 0, 0, 0, 0, z, 0, 0, 0, 0, 1], is2D: z === 1 };
}

/** Exact for right angles, which keeps a turned picture on the grid of pixels. */
function sine(degrees: number): number {
  const turned = degrees % 360;
  const value = Math.sin((turned * Math.PI) / 180);
  return turned % 90 === 0 ? Math.round(value) + 0 : value;
}

export function rotation(axisX: number, axisY: number, axisZ: number, degrees: number): Matrix {
  const length = Math.hypot(axisX, axisY, axisZ);
  if (length === 0) return identity();
  const [x, y, z] = [axisX / length, axisY / length, axisZ / length];
  const [s, c] = [sine(degrees), sine(90 - (degrees % 360))];
  if (x === 0 && y === 0) return fromSix([c, z * s + 0, 0 - z * s, c, 0, 0]);
  const k = 1 - c;
  // prettier-ignore
  const values = [
    x * x * k + c, x * y * k + z * s, x * z * k - y * s, 0,
    x * y * k - z * s, y * y * k + c, y * z * k + x * s, 0,
    x * z * k + y * s, y * z * k - x * s, z * z * k + c, 0,
    0, 0, 0, 1,
  ];
  return { values, is2D: false };
}

export function skew(degreesX: number, degreesY: number): Matrix {
  return fromSix([1, Math.tan((degreesY * Math.PI) / 180), Math.tan((degreesX * Math.PI) / 180), 1, 0, 0]);
}
