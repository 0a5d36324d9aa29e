// What the signals of pointers and keyboards carry, and how a test makes them up.
import * as check from './check.js';

export interface Modifiers {
  ctrlKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
  metaKey: boolean;
}

/** Places are in points. The names and numbers are those of the web's PointerEvent. */
export interface PointerInput extends Modifiers {
  x: number;
  y: number;
  /** That changed: 0 main, 1 middle, 2 secondary, 3 back, 4 forward; or -1. */
  button: number;
  /** That are down now: 1 main, 2 secondary, 4 middle, 8 back, 16 forward. */
  buttons: number;
  /** Each touch has a new one. */
  pointerId: number;
  pointerType: 'mouse' | 'touch';
  /** It is up because the compositor took the gesture or the device went, and is no click. */
  cancelled: boolean;
}

export interface WheelInput extends Modifiers {
  x: number;
  y: number;
  /** Positive to the right and down. A notch of a wheel is 120. */
  deltaX: number;
  deltaY: number;
  /** From a touchpad or the like, which has no notches. */
  smooth: boolean;
}

export interface KeyInput extends Modifiers {
  /** What it means: 'a', 'A', 'Enter', 'Dead'. */
  key: string;
  /** Where it is, in any layout: 'KeyA', 'Space'. */
  code: string;
  repeat: boolean;
}

/** Every down is followed by its up. Motion and scrolling that still wait for a busy application are merged. */
export interface InputSignals {
  /** A touch neither enters nor leaves. */
  'pointer-enter': [PointerInput];
  'pointer-leave': [PointerInput];
  'pointer-down': [PointerInput];
  'pointer-move': [PointerInput];
  'pointer-up': [PointerInput];
  wheel: [WheelInput];
  'key-down': [KeyInput];
  'key-up': [KeyInput];
  /** What a key has typed, after its 'key-down'. */
  text: [string];
  /** It has the keyboard. */
  focus: [];
  blur: [];
}

export const INPUT_SIGNALS = [
  'pointer-enter',
  'pointer-leave',
  'pointer-down',
  'pointer-move',
  'pointer-up',
  'wheel',
  'key-down',
  'key-up',
  'text',
  'focus',
  'blur',
] as const;

const MODIFIERS = { ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const POINTER = { x: 0, y: 0, button: 0, pointerId: 1, pointerType: 'mouse', cancelled: false, ...MODIFIERS };
const WHEEL = { x: 0, y: 0, deltaX: 0, deltaY: 0, smooth: false, ...MODIFIERS };
const KEY = { key: '', code: '', repeat: false, ...MODIFIERS };

type Fields = Record<string, number | string | boolean>;

function complete(given: unknown, defaults: Fields): Fields {
  const fields = check.options(given ?? {}, Object.keys(defaults), 'the input') as Record<string, unknown>;
  const entries = Object.entries(defaults).map(([name, usual]) => {
    const checker = typeof usual === 'number' ? check.finite : typeof usual === 'string' ? check.text : check.boolean;
    return [name, checker(fields[name] ?? usual, name)] as const;
  });
  return Object.fromEntries(entries);
}

/** @internal All the fields of an injected signal, each of its right type. */
export function completeSignal(name: string, value: unknown, size: Fields): Fields | string | undefined {
  check.choice(name, 'an injected signal', [...INPUT_SIGNALS, 'resize', 'close-requested']);
  if (name === 'text') return check.text(value, 'the text');
  if (name === 'wheel') return complete(value, WHEEL);
  if (name.startsWith('key')) return complete(value, KEY);
  if (name === 'resize') {
    const wanted = complete(value, size);
    for (const side of ['width', 'height']) check.integer(wanted[side], side);
    return wanted;
  }
  if (!name.startsWith('pointer')) return undefined;
  const pointer = complete(value, POINTER);
  check.integer(pointer['button'], 'button');
  if (!Number.isSafeInteger(pointer['pointerId']) || (pointer['pointerId'] as number) < 0) {
    throw check.invalid('pointerId', 'a whole number from 0', pointer['pointerId']);
  }
  return { ...pointer, pointerType: check.choice(pointer['pointerType'], 'pointerType', ['mouse', 'touch']) };
}
