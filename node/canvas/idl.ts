// How Web IDL converts arguments, and what it makes of an interface.
import { inspect, type InspectOptions } from 'node:util';
import { INTERNAL } from '../internal.js';

export const COLOR_SPACES = ['srgb', 'display-p3'] as const;
export type ColorSpace = (typeof COLOR_SPACES)[number];

export function requireCount(given: number, needed: number, name: string): void {
  if (given < needed) throw wrongCount(given, needed, name);
}

export function wrongCount(given: number, needed: number | string, name: string): TypeError {
  return new TypeError(`${name} takes ${needed} argument${needed === 1 ? '' : 's'}, but got ${given}`);
}

/** For the interfaces that have no constructor. */
export function requireInternal(key: unknown, source: string): void {
  if (key !== INTERNAL) throw new TypeError(`Illegal constructor: it comes from ${source}`);
}

/** Unlike `String`, it refuses a Symbol. */
export function toText(value: unknown): string {
  return `${value as string}`;
}

/** CSS reads a NUL as the replacement character, where C would stop. */
export function toCssText(value: unknown): string {
  const text = toText(value);
  return text.includes('\0') ? text.replaceAll('\0', '\ufffd') : text;
}

/** A `double`, which unlike an `unrestricted double` must be finite. */
export function toFinite(value: unknown, name: string): number {
  const number = +(value as number);
  if (!Number.isFinite(number)) throw new TypeError(`${name} must be a finite number, not ${number}`);
  return number;
}

/** An `[EnforceRange] long`. */
export function toLong(value: unknown, name: string): number {
  const number = Math.trunc(toFinite(value, name));
  if (number !== (number | 0)) throw new TypeError(`${name} must fit in 32 bits, and ${number} does not`);
  return number | 0;
}

/** The place of an enumeration's value among its choices. */
export function toChoice(value: unknown, name: string, choices: readonly string[]): number {
  const text = toText(value);
  const index = choices.indexOf(text);
  if (index < 0) throw new TypeError(`${name} must be '${choices.join("' or '")}', not '${text}'`);
  return index;
}

export function isObject(value: unknown): value is object {
  return (typeof value === 'object' && value !== null) || typeof value === 'function';
}

export function isSequence(value: unknown): value is Iterable<unknown> {
  return isObject(value) && (value as Partial<Iterable<unknown>>)[Symbol.iterator] != null;
}

export function toDictionary(value: unknown, name: string): Record<string, unknown> {
  if (value === undefined || value === null) return {};
  if (!isObject(value)) throw new TypeError(`${name} must be an object`);
  return value as Record<string, unknown>;
}

/** Names the class as browsers do, and gives its prototype all members as its own, enumerable ones, as they have. */
export function defineInterface({ prototype }: { prototype: object }, tag: string): void {
  const members: PropertyDescriptorMap = {};
  for (let level = prototype; level !== Object.prototype; level = Object.getPrototypeOf(level) as object) {
    for (const [name, member] of Object.entries(Object.getOwnPropertyDescriptors(level))) {
      if (!Object.hasOwn(members, name)) members[name] = { ...member, enumerable: name !== 'constructor' };
    }
  }
  Object.defineProperties(prototype, { ...members, [Symbol.toStringTag]: { value: tag, configurable: true } });
}

type Class = { prototype: object; name: string };

/** An attribute that a read-only class can get, and its subclass can also set. */
export function defineAttribute(
  [readOnly, writable]: readonly [Class, Class],
  name: string,
  get: () => number,
  set: (value: unknown) => void,
): void {
  Object.defineProperty(readOnly.prototype, name, { get, enumerable: true, configurable: true });
  Object.defineProperty(writable.prototype, name, { get, set, enumerable: true, configurable: true });
}

/** Node's console leaves out getters, so without this it would show an empty object. */
export function showInConsole({ prototype, name }: Class, members: readonly string[]): void {
  function value(this: Record<string, unknown>, _depth: number, options: InspectOptions): object | string {
    if (this === prototype) return this;
    return `${name} ${inspect(Object.fromEntries(members.map((member) => [member, this[member]])), options)}`;
  }
  Object.defineProperty(prototype, inspect.custom, { value, configurable: true });
}
