// The calls that build a path, which a context and a Path2D both have.
import { isObject, isSequence, requireCount } from './idl.js';
import { pointFromInit, toNumber, type DOMPointInit } from './matrix-values.js';
import { Op, type Tape } from './tape.js';

export type Radius = number | DOMPointInit;

/** For each count of radii, which of them the corners take, clockwise from the top left. */
const CORNERS = [
  [0, 0, 0, 0],
  [0, 1, 0, 1],
  [0, 1, 2, 1],
  [0, 1, 2, 3],
];

function toRadius(value: unknown): number[] {
  if (value === undefined || value === null || isObject(value)) return pointFromInit(value).slice(0, 2);
  const radius = toNumber(value);
  return [radius, radius];
}

/** A call with a number that is not finite is ignored before its radius is looked at. */
function refuseRadius(radius: number, ...others: number[]): void {
  if (Number.isFinite(radius) && others.every(Number.isFinite)) {
    throw new DOMException(`a radius cannot be negative, and ${radius} is`, 'IndexSizeError');
  }
}

export class CanvasPath {
  readonly #tape: Tape;

  /** @internal */
  constructor(tape: Tape) {
    this.#tape = tape;
  }

  closePath(): void {
    this.#tape.write(Op.ClosePath);
  }

  moveTo(x: number, y: number): void {
    requireCount(arguments.length, 2, 'moveTo');
    this.#tape.writeTwo(Op.MoveTo, +x, +y);
  }

  lineTo(x: number, y: number): void {
    requireCount(arguments.length, 2, 'lineTo');
    this.#tape.writeTwo(Op.LineTo, +x, +y);
  }

  quadraticCurveTo(controlX: number, controlY: number, x: number, y: number): void {
    requireCount(arguments.length, 4, 'quadraticCurveTo');
    this.#tape.writeFour(Op.QuadraticTo, +controlX, +controlY, +x, +y);
  }

  bezierCurveTo(x1: number, y1: number, x2: number, y2: number, x: number, y: number): void {
    requireCount(arguments.length, 6, 'bezierCurveTo');
    this.#tape.writeSix(Op.CubicTo, +x1, +y1, +x2, +y2, +x, +y);
  }

  arcTo(x1: number, y1: number, x2: number, y2: number, radius: number): void {
    requireCount(arguments.length, 5, 'arcTo');
    [x1, y1, x2, y2, radius] = [+x1, +y1, +x2, +y2, +radius];
    if (radius < 0) refuseRadius(radius, x1, y1, x2, y2);
    else this.#tape.write(Op.ArcTo, x1, y1, x2, y2, radius);
  }

  rect(x: number, y: number, width: number, height: number): void {
    requireCount(arguments.length, 4, 'rect');
    this.#tape.writeFour(Op.Rect, +x, +y, +width, +height);
  }

  roundRect(x: number, y: number, width: number, height: number, radii: Radius | Iterable<Radius> = 0): void {
    requireCount(arguments.length, 4, 'roundRect');
    if (typeof radii === 'number' && radii >= 0) {
      this.#tape.write(Op.RoundRect, +x, +y, +width, +height, radii, radii, radii, radii, radii, radii, radii, radii);
      return;
    }
    const rect = [+x, +y, +width, +height];
    const list = isSequence(radii) ? Array.from(radii, toRadius) : [toRadius(radii)];
    if (!rect.every(Number.isFinite)) return;
    if (list.length < 1 || list.length > 4) throw new RangeError(`roundRect takes 1 to 4 radii, not ${list.length}`);
    for (const radius of list) {
      if (!radius.every(Number.isFinite)) return;
      if (radius[0] < 0 || radius[1] < 0) throw new RangeError('a radius cannot be negative');
    }
    for (const corner of CORNERS[list.length - 1]) rect.push(list[corner][0], list[corner][1]);
    this.#tape.write(Op.RoundRect, ...rect);
  }

  arc(x: number, y: number, radius: number, start: number, end: number, counterclockwise = false): void {
    requireCount(arguments.length, 5, 'arc');
    x = +x;
    y = +y;
    radius = +radius;
    if (radius < 0) refuseRadius(radius, x, y, +start, +end);
    else this.#tape.writeSix(Op.Arc, x, y, radius, +start, +end, counterclockwise ? 1 : 0);
  }

  ellipse(
    x: number,
    y: number,
    radiusX: number,
    radiusY: number,
    rotation: number,
    start: number,
    end: number,
    counterclockwise = false,
  ): void {
    requireCount(arguments.length, 7, 'ellipse');
    const numbers = [+x, +y, +radiusX, +radiusY, +rotation, +start, +end];
    if (numbers[2] < 0 || numbers[3] < 0) refuseRadius(Math.min(numbers[2], numbers[3]), ...numbers);
    else this.#tape.write(Op.Ellipse, ...numbers, counterclockwise ? 1 : 0);
  }
}
