// DOMPoint and DOMPointReadOnly, of Geometry Interfaces.
import { defineAttribute, defineInterface, showInConsole } from './idl.js';
import type { DOMMatrixInit, DOMPointInit, Four } from './matrix-values.js';
import { matrixFromInit, pointFromInit, toNumber, transform } from './matrix-values.js';

export type { DOMPointInit };

const COORDINATES = Symbol('coordinates');
const FIELDS = ['x', 'y', 'z', 'w'];

/** The web's DOMPointReadOnly: a plain value. */
export class DOMPointReadOnly {
  /** @internal */
  readonly [COORDINATES]: Four;
  declare readonly x: number;
  declare readonly y: number;
  declare readonly z: number;
  declare readonly w: number;

  constructor(x = 0, y = 0, z = 0, w = 1) {
    this[COORDINATES] = [toNumber(x), toNumber(y), toNumber(z), toNumber(w)];
  }

  static fromPoint(other?: DOMPointInit): DOMPointReadOnly {
    return new DOMPointReadOnly(...pointFromInit(other));
  }

  matrixTransform(matrix?: DOMMatrixInit): DOMPoint {
    return new DOMPoint(...transform(matrixFromInit(matrix), this[COORDINATES]));
  }

  toJSON(): Required<DOMPointInit> {
    const [x, y, z, w] = this[COORDINATES];
    return { x, y, z, w };
  }
}

/** The web's DOMPoint, whose coordinates may be set. */
export class DOMPoint extends DOMPointReadOnly {
  declare x: number;
  declare y: number;
  declare z: number;
  declare w: number;

  static override fromPoint(other?: DOMPointInit): DOMPoint {
    return new DOMPoint(...pointFromInit(other));
  }
}

FIELDS.forEach((name, place) => {
  function get(this: DOMPointReadOnly): number {
    return this[COORDINATES][place];
  }
  function set(this: DOMPoint, value: unknown): void {
    this[COORDINATES][place] = toNumber(value);
  }
  defineAttribute([DOMPointReadOnly, DOMPoint], name, get, set);
});

for (const each of [DOMPointReadOnly, DOMPoint]) {
  defineInterface(each, each.name);
  showInConsole(each, FIELDS);
}
