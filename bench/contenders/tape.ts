// Records Canvas calls for the contenders in C.
import { INK, type Gradient, type Paint, type Pen } from '../drawings/drawing.js';

/** native/painter.h has the same codes, and says what follows each. */
const enum Op {
  Save,
  Restore,
  BeginPath,
  Move,
  Line,
  Cubic,
  Arc,
  RoundRect,
  Fill,
  Stroke,
  Clip,
  FillRect,
  Text,
  Color,
  Gradient,
  LineWidth,
  Dashes,
  Shadow,
  Font,
}

const [FILL, STROKE] = [0, 1];
const [LINEAR, RADIAL] = [0, 1];

export interface Tape {
  numbers: Float64Array;
  strings: Uint8Array;
}

export const packColor = (hex: string): number => parseInt(hex.slice(1).padEnd(8, 'f'), 16);

class TapeGradient implements Gradient {
  constructor(readonly numbers: number[]) {}

  addColorStop(offset: number, color: string): void {
    this.numbers.push(offset, packColor(color));
  }
}

/** A style is written before the draw that uses it, since Cairo has one source for fills and strokes. */
class Recorder implements Pen {
  readonly numbers: number[] = [];
  strings = '';
  fillStyle: string | Gradient = INK;
  strokeStyle: string | Gradient = INK;
  /** These two take effect with the next shadowColor. */
  shadowBlur = 0;
  shadowOffsetY = 0;
  #saved: (string | Gradient)[][] = [];
  #written?: { use: number; style: string | Gradient };

  #write(op: Op, ...numbers: number[]): void {
    this.numbers.push(op, numbers.length, ...numbers);
  }

  /** Only ASCII, so that lengths are bytes. */
  #keep(text: string): number {
    this.strings += `${text}\0`;
    return this.strings.length - text.length - 1;
  }

  #draw(use: number, op: Op, ...numbers: number[]): void {
    const style = use === FILL ? this.fillStyle : this.strokeStyle;
    if (this.#written?.use !== use || this.#written.style !== style) {
      if (typeof style === 'string') this.#write(Op.Color, use, packColor(style));
      else this.#write(Op.Gradient, use, ...(style as TapeGradient).numbers);
    }
    this.#written = { use, style };
    this.#write(op, ...numbers);
  }

  set lineWidth(width: number) {
    this.#write(Op.LineWidth, width);
  }

  set font(css: string) {
    this.#write(Op.Font, this.#keep(css), this.#keep(css.split('"')[1]), parseFloat(css));
  }

  set shadowColor(color: string) {
    this.#write(Op.Shadow, packColor(color), this.shadowBlur, this.shadowOffsetY);
  }

  save(): void {
    this.#saved.push([this.fillStyle, this.strokeStyle]);
    this.#write(Op.Save);
  }

  restore(): void {
    [this.fillStyle, this.strokeStyle] = this.#saved.pop() ?? [];
    this.#written = undefined;
    this.#write(Op.Restore);
  }

  createLinearGradient = (x0: number, y0: number, x1: number, y1: number): Gradient =>
    new TapeGradient([LINEAR, x0, y0, 0, x1, y1, 0]);
  createRadialGradient = (...circles: number[]): Gradient => new TapeGradient([RADIAL, ...circles]);
  setLineDash = (lengths: number[]): void => this.#write(Op.Dashes, ...lengths);
  beginPath = (): void => this.#write(Op.BeginPath);
  moveTo = (...numbers: number[]): void => this.#write(Op.Move, ...numbers);
  lineTo = (...numbers: number[]): void => this.#write(Op.Line, ...numbers);
  bezierCurveTo = (...numbers: number[]): void => this.#write(Op.Cubic, ...numbers);
  arc = (...numbers: number[]): void => this.#write(Op.Arc, ...numbers);
  roundRect = (...numbers: number[]): void => this.#write(Op.RoundRect, ...numbers);
  clip = (): void => this.#write(Op.Clip);
  fill = (): void => this.#draw(FILL, Op.Fill);
  stroke = (): void => this.#draw(STROKE, Op.Stroke);
  fillRect = (...numbers: number[]): void => this.#draw(FILL, Op.FillRect, ...numbers);
  fillText = (text: string, x: number, y: number): void =>
    this.#draw(FILL, Op.Text, this.#keep(text), text.length, x, y);
}

export function record(paint: Paint): Tape {
  const recorder = new Recorder();
  paint(recorder);
  return { numbers: new Float64Array(recorder.numbers), strings: Buffer.from(recorder.strings) };
}
