// CSS transform lists, such as 'translate(10px) rotate(1turn)'.
import { fromSix, identity, type Matrix, multiply, rotation, scaling, skew, translation } from './matrix-values.js';

/** What each unit is worth. A plain zero also passes for a length or an angle. */
type Units = ReadonlyMap<string, number>;
const units = (worth: Record<string, number>): Units => new Map(Object.entries(worth));

const NUMBER = units({ '': 1 });
const FACTOR = units({ '': 1, '%': 0.01 });
const ANGLE = units({ deg: 1, grad: 0.9, rad: 180 / Math.PI, turn: 360 });
const LENGTH = units({ px: 1, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, q: 96 / 101.6, pt: 96 / 72, pc: 16 });
const DEPTH = new Map(LENGTH);

const solid = ({ values }: Matrix): Matrix => ({ values, is2D: false });

function perspective(depth: number): Matrix {
  const matrix = solid(identity());
  matrix.values[11] -= 1 / Math.max(depth, 1);
  return matrix;
}

/** The kinds of the arguments, how many of them must be given, and the matrix. */
type Definition = [kinds: Units[], required: number, make: (...numbers: number[]) => Matrix];

const FUNCTIONS = new Map<string, Definition>([
  ['matrix', [Array<Units>(6).fill(NUMBER), 6, (...values) => fromSix(values)]],
  ['matrix3d', [Array<Units>(16).fill(NUMBER), 16, (...values) => ({ values, is2D: false })]],
  ['translate', [[LENGTH, LENGTH], 1, (x, y = 0) => translation(x, y, 0)]],
  ['translatex', [[LENGTH], 1, (x) => translation(x, 0, 0)]],
  ['translatey', [[LENGTH], 1, (y) => translation(0, y, 0)]],
  ['translatez', [[LENGTH], 1, (z) => solid(translation(0, 0, z))]],
  ['translate3d', [[LENGTH, LENGTH, LENGTH], 3, (x, y, z) => solid(translation(x, y, z))]],
  ['scale', [[FACTOR, FACTOR], 1, (x, y = x) => scaling(x, y, 1)]],
  ['scalex', [[FACTOR], 1, (x) => scaling(x, 1, 1)]],
  ['scaley', [[FACTOR], 1, (y) => scaling(1, y, 1)]],
  ['scalez', [[FACTOR], 1, (z) => solid(scaling(1, 1, z))]],
  ['scale3d', [[FACTOR, FACTOR, FACTOR], 3, (x, y, z) => solid(scaling(x, y, z))]],
  ['rotate', [[ANGLE], 1, (angle) => rotation(0, 0, 1, angle)]],
  ['rotatex', [[ANGLE], 1, (angle) => rotation(1, 0, 0, angle)]],
  ['rotatey', [[ANGLE], 1, (angle) => rotation(0, 1, 0, angle)]],
  ['rotatez', [[ANGLE], 1, (angle) => solid(rotation(0, 0, 1, angle))]],
  ['rotate3d', [[NUMBER, NUMBER, NUMBER, ANGLE], 4, (x, y, z, angle) => solid(rotation(x, y, z, angle))]],
  ['skew', [[ANGLE, ANGLE], 1, (x, y = 0) => skew(x, y)]],
  ['skewx', [[ANGLE], 1, (x) => skew(x, 0)]],
  ['skewy', [[ANGLE], 1, (y) => skew(0, y)]],
  ['perspective', [[DEPTH], 1, perspective]],
]);

function parseArgument(text: string, kind: Units): number | undefined {
  if (kind === DEPTH && text === 'none') return Infinity;
  const [, digits, unit] = /^([+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)([a-z]*|%)$/.exec(text) ?? [];
  const value = Number(digits);
  const worth = kind.get(unit) ?? (value === 0 && unit === '' ? 1 : undefined);
  return worth === undefined || (kind === DEPTH && value < 0) ? undefined : value * worth;
}

function parseFunction(text: string): Matrix | undefined {
  const [, name, rest] = /^\s*([a-z3]+)\((.*)$/s.exec(text) ?? [];
  const definition = FUNCTIONS.get(name);
  if (!definition) return undefined;
  const [kinds, required, make] = definition;
  const parts = rest.split(',');
  if (parts.length < required || parts.length > kinds.length) return undefined;
  const numbers = parts.map((part, index) => parseArgument(part.trim(), kinds[index]));
  return numbers.includes(undefined) ? undefined : make(...(numbers as number[]));
}

export function parseTransformList(css: string): Matrix {
  const text = css
    .replace(/\/\*.*?(?:\*\/|$)/gs, ' ')
    .trim()
    .toLowerCase();
  if (css === '' || text === 'none') return identity();
  // The end of the text closes the last bracket too.
  const functions = text.replace(/\)$/, '').split(')').map(parseFunction);
  if (functions.includes(undefined))
    throw new DOMException(`'${css.slice(0, 80)}' is not a CSS transform list with absolute lengths`, 'SyntaxError');
  return (functions as Matrix[]).reduce(multiply);
}
