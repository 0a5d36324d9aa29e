// A canvas's size, and the little of its state that JavaScript must know. C has all the rest.
import { relumeError } from '../errors.js';
import { toText } from './idl.js';
import { LIMITS } from './native.js';
import { brushOf, colorValue, type Brush, type Style } from './styles.js';
import { CanvasTape, Op } from './tape.js';

/** In the order of RelumeUse. */
export const enum Use {
  Fill,
  Stroke,
}

/** A colour is kept as it was given, and only put into its standard form if it is read back. */
interface State {
  styles: Style[];
  brushes: (Brush | undefined)[];
  /** Of each brush, as C has it. */
  versions: number[];
  shadowColor: string;
  hasExcessiveBlur: boolean;
  hasFilter: boolean;
}

const FIRST_STATE: State = {
  styles: ['#000', '#000'],
  brushes: [undefined, undefined],
  versions: [0, 0],
  shadowColor: 'transparent',
  hasExcessiveBlur: false,
  hasFilter: false,
};

function copyOf({ styles, brushes, versions, shadowColor, hasExcessiveBlur, hasFilter }: State): State {
  return {
    styles: [styles[0], styles[1]],
    brushes: [brushes[0], brushes[1]],
    versions: [versions[0], versions[1]],
    shadowColor,
    hasExcessiveBlur,
    hasFilter,
  };
}

export class Recorder {
  tape: CanvasTape;
  state = copyOf(FIRST_STATE);
  #saved: State[] = [];

  constructor(
    public width: number,
    public height: number,
  ) {
    this.tape = new CanvasTape(width, height);
  }

  get isEmpty(): boolean {
    return this.width === 0 || this.height === 0;
  }

  /** Before anything is drawn. */
  configure(isOpaque: boolean, space: number): void {
    if (isOpaque || space) this.tape = new CanvasTape(this.width, this.height, isOpaque, space);
  }

  #forgetState(): void {
    this.state = copyOf(FIRST_STATE);
    this.#saved = [];
  }

  reset(): void {
    this.tape.write(Op.Reset);
    this.#forgetState();
  }

  resize(width: number, height: number): void {
    this.tape.flush();
    this.tape.write(Op.Resize, width, height);
    this.tape.flush();
    [this.width, this.height] = [width, height];
    this.#forgetState();
  }

  save(): void {
    if (this.#saved.length === LIMITS.saves) {
      throw relumeError('ERR_LIMIT', `more than ${LIMITS.saves} states are saved; is a restore missing?`);
    }
    this.tape.write(Op.Save);
    this.#saved.push(copyOf(this.state));
  }

  restore(): void {
    this.tape.write(Op.Restore);
    this.state = this.#saved.pop() ?? this.state;
  }

  setStyle(use: Use, value: unknown): void {
    const brush = brushOf(value);
    const style = brush ? (value as Style) : toText(value);
    if (typeof style === 'string') {
      const color = colorValue(style, this.tape.space);
      if (color < 0) return;
      this.tape.writeTwo(Op.SetColor, use, color);
    }
    const { styles, brushes, versions } = this.state;
    if (brush !== brushes[use]) versions[use] = -1;
    styles[use] = style;
    brushes[use] = brush;
  }

  setShadowColor(css: string): void {
    const color = colorValue(css, this.tape.space);
    if (color < 0) return;
    this.tape.write(Op.SetShadowColor, color);
    this.state.shadowColor = css;
  }

  /** The tape, ready for a call that draws with the style. */
  using(use: Use): CanvasTape {
    const { brushes, versions } = this.state;
    const brush = brushes[use];
    if (brush && brush.version !== versions[use]) {
      brush.send(this.tape, use);
      versions[use] = brush.version;
    }
    return this.tape;
  }

  /** After a draw that may wait in the batch: it does not if it may throw. */
  settle(): void {
    if (this.state.hasExcessiveBlur || this.state.hasFilter) this.tape.flush();
  }
}
