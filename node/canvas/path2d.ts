// Path2D.
import { CanvasPath } from './canvas-path.js';
import { defineInterface, isObject, requireCount, toCssText } from './idl.js';
import { matrixFrom2DInit, type DOMMatrixInit } from './matrix-values.js';
import { native } from './native.js';
import { PathTape } from './tape.js';

/** @internal The path as it is now, for the addon's replay_path; undefined if the value is not a Path2D. */
export let snapshotPath: (path: unknown) => Float64Array | undefined;

/** @internal */
export function toPath(path: unknown): Float64Array {
  const snapshot = snapshotPath(path);
  if (!snapshot) throw new TypeError('the path must be a Path2D');
  return snapshot;
}

/**
 * The web's Path2D. Whatever draws it or clips to it takes it as it is then. It needs no canvas. It stays on the
 * JavaScript thread that made it, and the garbage collector frees it.
 */
export class Path2D extends CanvasPath {
  readonly #tape: PathTape;

  /** Copies another path, or reads SVG path data up to its first error. */
  constructor(path?: Path2D | string) {
    const tape = new PathTape();
    super(tape);
    this.#tape = tape;
    if (path !== undefined) tape.append(snapshotPath(path) ?? native.parsePath(toCssText(path)));
  }

  static {
    snapshotPath = (path) => (isObject(path) && #tape in path ? path.#tape.snapshot() : undefined);
  }

  addPath(path: Path2D, transform?: DOMMatrixInit): void {
    requireCount(arguments.length, 1, 'addPath');
    this.#tape.append(native.transformPath(toPath(path), ...matrixFrom2DInit(transform)));
  }
}

defineInterface(Path2D, 'Path2D');
