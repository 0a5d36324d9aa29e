// A context's drawing state: the stack, the transform and the attributes.
import { CanvasPath } from './canvas-path.js';
import { DOMMatrix } from './dom-matrix.js';
import { isSequence, requireCount, toCssText, toText, wrongCount } from './idl.js';
import { matrixFrom2DInit, toNumber, type DOMMatrixInit } from './matrix-values.js';
import { LIMITS, native } from './native.js';
import { Use, type Recorder } from './recorder.js';
import { CHOICES, Setting, STRETCH_PERCENTS, StringSetting, SYNONYMS, type Choice } from './settings.js';
import type { Style } from './styles.js';
import { Op, type CanvasTape } from './tape.js';

const matrix = new Float64Array(6);

function readStyle(style: Style): Style {
  return typeof style === 'string' ? native.colorText(style) : style;
}

/** A value that an attribute does not take is ignored. */
export class ContextState extends CanvasPath {
  readonly #recorder: Recorder;
  readonly #tape: CanvasTape;

  /** @internal */
  constructor(recorder: Recorder) {
    super(recorder.tape);
    this.#recorder = recorder;
    this.#tape = recorder.tape;
  }

  save(): void {
    this.#recorder.save();
  }

  restore(): void {
    this.#recorder.restore();
  }

  reset(): void {
    this.#recorder.reset();
  }

  scale(x: number, y: number): void {
    requireCount(arguments.length, 2, 'scale');
    this.#tape.writeSix(Op.Transform, +x, 0, 0, +y, 0, 0);
  }

  rotate(angle: number): void {
    requireCount(arguments.length, 1, 'rotate');
    this.#tape.write(Op.Rotate, +angle);
  }

  translate(x: number, y: number): void {
    requireCount(arguments.length, 2, 'translate');
    this.#tape.writeSix(Op.Transform, 1, 0, 0, 1, +x, +y);
  }

  transform(a: number, b: number, c: number, d: number, e: number, f: number): void {
    requireCount(arguments.length, 6, 'transform');
    this.#tape.writeSix(Op.Transform, +a, +b, +c, +d, +e, +f);
  }

  setTransform(transform?: DOMMatrixInit): void;
  setTransform(a: number, b: number, c: number, d: number, e: number, f: number): void;
  setTransform(a?: unknown, b?: number, c?: number, d?: number, e?: number, f?: number): void {
    if (arguments.length >= 6) this.#tape.writeSix(Op.SetTransform, toNumber(a), +b!, +c!, +d!, +e!, +f!);
    else if (arguments.length <= 1) this.#tape.write(Op.SetTransform, ...matrixFrom2DInit(a));
    else throw wrongCount(arguments.length, '0, 1 or 6', 'setTransform');
  }

  resetTransform(): void {
    this.#tape.writeSix(Op.SetTransform, 1, 0, 0, 1, 0, 0);
  }

  getTransform(): DOMMatrix {
    native.getTransform(this.#tape.flush(), matrix);
    return new DOMMatrix(matrix);
  }

  setLineDash(segments: Iterable<number>): void {
    requireCount(arguments.length, 1, 'setLineDash');
    if (!isSequence(segments)) throw new TypeError('the dashes must be a sequence of numbers');
    const lengths = new Float64Array([...segments]);
    this.#tape.write(Op.SetDashes, this.#tape.attach(lengths));
    this.#tape.flush();
  }

  getLineDash(): number[] {
    return native.getDashes(this.#tape.flush());
  }

  #get(setting: Setting): number {
    return native.getSetting(this.#tape.flush(), setting);
  }

  #set(setting: Setting, value: number): void {
    this.#tape.writeTwo(Op.Set, setting, +value);
  }

  #getChoice<Which extends keyof typeof CHOICES>(setting: Which): Choice<Which> {
    return CHOICES[setting][this.#get(setting)];
  }

  #setChoice(setting: keyof typeof CHOICES, value: string): void {
    this.#set(setting, (CHOICES[setting] as readonly string[]).indexOf(toText(value)));
  }

  #getString(setting: StringSetting): string {
    return native.getStringSetting(this.#tape.flush(), setting);
  }

  #setString(setting: StringSetting, value: string): void {
    this.#tape.write(Op.SetString, this.#tape.attach(toCssText(value)), setting);
    this.#tape.flush();
  }

  get fillStyle(): Style {
    return readStyle(this.#recorder.state.styles[Use.Fill]);
  }
  set fillStyle(value: Style) {
    this.#recorder.setStyle(Use.Fill, value);
  }

  get strokeStyle(): Style {
    return readStyle(this.#recorder.state.styles[Use.Stroke]);
  }
  set strokeStyle(value: Style) {
    this.#recorder.setStyle(Use.Stroke, value);
  }

  get shadowColor(): string {
    return native.colorText(this.#recorder.state.shadowColor);
  }
  set shadowColor(value: string) {
    this.#recorder.setShadowColor(toText(value));
  }

  get shadowBlur(): number {
    return this.#get(Setting.ShadowBlur);
  }
  set shadowBlur(value: number) {
    this.#set(Setting.ShadowBlur, (value = +value));
    if (value >= 0 && value < Infinity) this.#recorder.state.hasExcessiveBlur = value > LIMITS.shadowBlur;
  }

  get globalCompositeOperation(): Choice<Setting.Composite> {
    return this.#getChoice(Setting.Composite);
  }
  set globalCompositeOperation(value: Choice<Setting.Composite>) {
    const name = toText(value);
    this.#setChoice(Setting.Composite, SYNONYMS.get(name) ?? name);
  }

  get imageSmoothingEnabled(): boolean {
    return this.#get(Setting.Smoothing) !== 0;
  }
  set imageSmoothingEnabled(value: boolean) {
    this.#set(Setting.Smoothing, value ? 1 : 0);
  }

  get fontStretch(): Choice<Setting.FontStretch> {
    return CHOICES[Setting.FontStretch][STRETCH_PERCENTS.indexOf(this.#get(Setting.FontStretch))];
  }
  set fontStretch(value: Choice<Setting.FontStretch>) {
    this.#set(Setting.FontStretch, STRETCH_PERCENTS[CHOICES[Setting.FontStretch].indexOf(`${value}`)]);
  }

  get globalAlpha(): number {
    return this.#get(Setting.GlobalAlpha);
  }
  set globalAlpha(value: number) {
    this.#set(Setting.GlobalAlpha, value);
  }

  get lineWidth(): number {
    return this.#get(Setting.LineWidth);
  }
  set lineWidth(value: number) {
    this.#set(Setting.LineWidth, value);
  }

  get miterLimit(): number {
    return this.#get(Setting.MiterLimit);
  }
  set miterLimit(value: number) {
    this.#set(Setting.MiterLimit, value);
  }

  get lineDashOffset(): number {
    return this.#get(Setting.DashOffset);
  }
  set lineDashOffset(value: number) {
    this.#set(Setting.DashOffset, value);
  }

  get shadowOffsetX(): number {
    return this.#get(Setting.ShadowOffsetX);
  }
  set shadowOffsetX(value: number) {
    this.#set(Setting.ShadowOffsetX, value);
  }

  get shadowOffsetY(): number {
    return this.#get(Setting.ShadowOffsetY);
  }
  set shadowOffsetY(value: number) {
    this.#set(Setting.ShadowOffsetY, value);
  }

  get imageSmoothingQuality(): Choice<Setting.SmoothingQuality> {
    return this.#getChoice(Setting.SmoothingQuality);
  }
  set imageSmoothingQuality(value: Choice<Setting.SmoothingQuality>) {
    this.#setChoice(Setting.SmoothingQuality, value);
  }

  get lineCap(): Choice<Setting.LineCap> {
    return this.#getChoice(Setting.LineCap);
  }
  set lineCap(value: Choice<Setting.LineCap>) {
    this.#setChoice(Setting.LineCap, value);
  }

  get lineJoin(): Choice<Setting.LineJoin> {
    return this.#getChoice(Setting.LineJoin);
  }
  set lineJoin(value: Choice<Setting.LineJoin>) {
    this.#setChoice(Setting.LineJoin, value);
  }

  get textAlign(): Choice<Setting.TextAlign> {
    return this.#getChoice(Setting.TextAlign);
  }
  set textAlign(value: Choice<Setting.TextAlign>) {
    this.#setChoice(Setting.TextAlign, value);
  }

  get textBaseline(): Choice<Setting.TextBaseline> {
    return this.#getChoice(Setting.TextBaseline);
  }
  set textBaseline(value: Choice<Setting.TextBaseline>) {
    this.#setChoice(Setting.TextBaseline, value);
  }

  get direction(): Choice<Setting.Direction> {
    return this.#getChoice(Setting.Direction);
  }
  set direction(value: Choice<Setting.Direction>) {
    this.#setChoice(Setting.Direction, value);
  }

  get fontKerning(): Choice<Setting.FontKerning> {
    return this.#getChoice(Setting.FontKerning);
  }
  set fontKerning(value: Choice<Setting.FontKerning>) {
    this.#setChoice(Setting.FontKerning, value);
  }

  get fontVariantCaps(): Choice<Setting.FontCaps> {
    return this.#getChoice(Setting.FontCaps);
  }
  set fontVariantCaps(value: Choice<Setting.FontCaps>) {
    this.#setChoice(Setting.FontCaps, value);
  }

  get textRendering(): Choice<Setting.TextRendering> {
    return this.#getChoice(Setting.TextRendering);
  }
  set textRendering(value: Choice<Setting.TextRendering>) {
    this.#setChoice(Setting.TextRendering, value);
  }

  get font(): string {
    return this.#getString(StringSetting.Font);
  }
  set font(value: string) {
    this.#setString(StringSetting.Font, value);
  }

  get filter(): string {
    return this.#getString(StringSetting.Filter);
  }
  set filter(value: string) {
    this.#setString(StringSetting.Filter, value);
    this.#recorder.state.hasFilter = this.#getString(StringSetting.Filter) !== 'none';
  }

  get letterSpacing(): string {
    return this.#getString(StringSetting.LetterSpacing);
  }
  set letterSpacing(value: string) {
    this.#setString(StringSetting.LetterSpacing, value);
  }

  get wordSpacing(): string {
    return this.#getString(StringSetting.WordSpacing);
  }
  set wordSpacing(value: string) {
    this.#setString(StringSetting.WordSpacing, value);
  }

  get lang(): string {
    return this.#getString(StringSetting.Language);
  }
  set lang(value: string) {
    this.#setString(StringSetting.Language, value);
  }
}
