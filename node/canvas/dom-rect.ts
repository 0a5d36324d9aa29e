// DOMRect and DOMRectReadOnly, of Geometry Interfaces.
import { defineAttribute, defineInterface, showInConsole, toDictionary } from './idl.js';
import { toNumber } from './matrix-values.js';

export interface DOMRectInit {
  x?: number;
  y?: number;
  width?: number;
  height?: number;
}

const NUMBERS = Symbol('numbers');
const FIELDS = ['x', 'y', 'width', 'height'] as const;

function fromInit(other: DOMRectInit | undefined): (number | undefined)[] {
  const { x, y, width, height } = toDictionary(other, 'the rectangle') as DOMRectInit;
  return [x, y, width, height];
}

/** The web's DOMRectReadOnly: a plain value. A side may be negative. */
export class DOMRectReadOnly {
  /** @internal */
  readonly [NUMBERS]: number[];
  declare readonly x: number;
  declare readonly y: number;
  declare readonly width: number;
  declare readonly height: number;

  constructor(x = 0, y = 0, width = 0, height = 0) {
    this[NUMBERS] = [toNumber(x), toNumber(y), toNumber(width), toNumber(height)];
  }

  static fromRect(other?: DOMRectInit): DOMRectReadOnly {
    return new DOMRectReadOnly(...fromInit(other));
  }

  get top(): number {
    return Math.min(this.y, this.y + this.height);
  }

  get right(): number {
    return Math.max(this.x, this.x + this.width);
  }

  get bottom(): number {
    return Math.max(this.y, this.y + this.height);
  }

  get left(): number {
    return Math.min(this.x, this.x + this.width);
  }

  toJSON(): Record<keyof DOMRectInit | 'top' | 'right' | 'bottom' | 'left', number> {
    const { x, y, width, height, top, right, bottom, left } = this;
    return { x, y, width, height, top, right, bottom, left };
  }
}

/** The web's DOMRect, whose place and size may be set. */
export class DOMRect extends DOMRectReadOnly {
  declare x: number;
  declare y: number;
  declare width: number;
  declare height: number;

  static override fromRect(other?: DOMRectInit): DOMRect {
    return new DOMRect(...fromInit(other));
  }
}

FIELDS.forEach((name, place) => {
  function get(this: DOMRectReadOnly): number {
    return this[NUMBERS][place];
  }
  function set(this: DOMRect, value: unknown): void {
    this[NUMBERS][place] = toNumber(value);
  }
  defineAttribute([DOMRectReadOnly, DOMRect], name, get, set);
});

for (const each of [DOMRectReadOnly, DOMRect]) {
  defineInterface(each, each.name);
  showInConsole(each, FIELDS);
}
